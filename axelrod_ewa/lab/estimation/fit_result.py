"""What ``fit`` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from axelrod_ewa.lab.estimation.rules import as_agent
from axelrod_ewa.results.result import Canvas, Result, Shown
from axelrod_ewa.simulation.saved_strategies import (
    SavedStrategy,
    strategy_from_json,
    strategy_to_json,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Result):
    """Rules with the parameters that ``fit`` estimated, and their scores on held-out subjects.

    Attributes
    ----------
    estimates : pandas.DataFrame
        By rule and parameter, the ``estimate`` and the ``low`` and ``high`` ends of its 95%
        profile-likelihood interval.
    scores : pandas.DataFrame
        By rule, the best first. ``log_likelihood``, ``aic`` and ``bic`` are for all the subjects.
        ``held_out`` is the log-likelihood of subjects left out of the estimate, which
        ``per_choice`` divides by the choices. ``behind`` is how far it falls short of the best
        rule's, with the standard error ``behind_error``. Where the likelihood is not ``exact``,
        ``approximation`` is how much ``held_out`` changes when it is computed more finely.
    rules : dict
        Each rule by name, with its estimates filled in. The tremble is no part of a rule.
    settings : dict
        The arguments of ``fit``, with rules and games in words, and the seed used.

    Examples
    --------
    Half of these subjects cooperate in one period of five, and the others never do.

    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> ewa.fit(plays, "ALLD", "prisoners-dilemma", folds=2, seed=1).save("fit.npz")
    >>> fit = ewa.Fit.load("fit.npz")
    >>> fit.best, round(fit.parameters["tremble"], 2)
    ('ALLD', 0.1)
    >>> ax = fit.plot()
    """

    estimates: pd.DataFrame
    scores: pd.DataFrame
    rules: Mapping[str, Any]
    settings: dict[str, Any]

    @property
    def best(self) -> str:
        """The name of the rule that best predicts held-out subjects."""
        return str(self.scores.index[0])

    @property
    def rule(self) -> Any:
        """The best rule, with its estimates filled in."""
        return self.rules[self.best]

    @property
    def parameters(self) -> dict[str, float]:
        """The best rule's estimates by name, the tremble included."""
        return self.estimates.loc[self.best, "estimate"].to_dict()

    @property
    def log_likelihood(self) -> float:
        """The best rule's log-likelihood for all the subjects."""
        return float(self.scores.log_likelihood.iloc[0])

    @property
    def seed(self) -> int:
        """The seed that was used, even if none was given."""
        return int(self.settings["seed"])

    def plot(self, ax: Canvas = None) -> Axes:
        """Draw how far each rule is behind the best, with two standard errors either way.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes drawn on.
        """
        from axelrod_ewa.plots.human_play import plot_held_out

        return plot_held_out(self.scores, ax)

    def _contents(self) -> dict[str, Any]:
        rules = {
            name: strategy_to_json(rule, rule if type(rule) is SavedStrategy else as_agent(rule))
            for name, rule in self.rules.items()
        }
        return super()._contents() | {"rules": rules}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        rules = {name: strategy_from_json(each) for name, each in dict(contents["rules"]).items()}
        return cls(contents["estimates"], contents["scores"], rules, contents["settings"])

    def __repr__(self) -> str:
        tables = (self.estimates, self.scores)
        return "\n\n".join(table.round(4).to_string() for table in tables)

    def _shown(self) -> Shown:
        return f"Fitted rules, of which {self.best} is best", self.estimates, self.scores

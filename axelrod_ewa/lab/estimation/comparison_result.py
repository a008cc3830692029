"""What ``compare_plays`` returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.estimation.labels import saveable_label
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.results.result import Canvas, ResultOfSubjects, Shown

if TYPE_CHECKING:
    from matplotlib.figure import Figure


SUBJECTS = "subjects"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(ResultOfSubjects):
    """How far each model's final payoffs are from the subjects', as ``compare_plays`` finds.

    Attributes
    ----------
    distances : pandas.DataFrame
        A row for each treatment and model. ``distance`` is the energy distance, in payoff per
        turn, with the ``low`` and ``high`` ends of its 95% interval. Its unbiased estimate can be
        negative, and is then shown as 0. ``behind`` is that estimate less the nearest model's, with
        ``behind_low`` and ``behind_high``. ``model_payoff`` and ``human_payoff`` are the mean final
        payoffs per turn, ``human_pairs`` counts the subjects' pairs, and ``units`` says what was
        resampled.
    payoffs : dict
        ``payoffs[treatment][model]`` is an array with a row of two final payoffs per turn for each
        pair and supergame. The data are under ``"subjects"``, with a row for each subject and
        supergame, unless the comparison was saved without them.
    games : dict
        Each treatment's ``Payoffs``.
    settings : dict
        The arguments of ``compare_plays``, with rules and games in words, and the seed used.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> options = {"game": "prisoners-dilemma", "pairs": 10, "resamples": 10}
    >>> ewa.compare_plays(plays, "ALLC", **options, seed=1).save("comparison.npz")
    >>> loaded = ewa.Comparison.load("comparison.npz")
    >>> loaded.distances.model_payoff.tolist()
    [3.0]
    >>> figure = loaded.plot()
    """

    distances: pd.DataFrame
    payoffs: Mapping[Any, Mapping[str, Floats]]
    games: Mapping[Any, Payoffs]
    settings: dict[str, Any]

    @property
    def seed(self) -> int:
        """The seed that was used, even if none was given."""
        return int(self.settings["seed"])

    def plot(self, ax: Canvas = None, *, figure: Figure | None = None) -> Figure:
        """Draw each model's final payoffs beside the subjects', in a row for each treatment.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.
        figure : matplotlib.figure.Figure, optional
            An empty figure, in place of ``ax``.

        Returns
        -------
        matplotlib.figure.Figure
            The figure drawn in.
        """
        from axelrod_ewa.plots.human_play import plot_comparison

        return plot_comparison(self.payoffs, self.games, self.distances, figure or ax)

    def _contents(self, with_subjects: bool = False) -> dict[str, Any]:
        payoffs = {
            saveable_label(treatment): {
                name: points for name, points in each.items() if with_subjects or name != SUBJECTS
            }
            for treatment, each in self.payoffs.items()
        }
        return {
            "settings": self.settings,
            "distances": self.distances.rename(index=saveable_label),
            "payoffs": payoffs,
            "games": {saveable_label(name): (g.row, g.column) for name, g in self.games.items()},
        }

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        games = {name: Payoffs(*each) for name, each in dict(contents["games"]).items()}
        return cls(contents["distances"], contents["payoffs"], games, contents["settings"])

    def __repr__(self) -> str:
        return self.distances.round(3).to_string()

    def _shown(self) -> Shown:
        return "Distances from the subjects' final payoffs per turn", self.distances

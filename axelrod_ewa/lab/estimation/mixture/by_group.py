"""What ``strategy_frequencies`` returns for several groups of subjects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from axelrod_ewa.lab.estimation.labels import saveable_label
from axelrod_ewa.lab.estimation.mixture import resampling, results
from axelrod_ewa.lab.estimation.mixture.results import MixtureEstimate, StrategyFrequencies
from axelrod_ewa.results.result import Canvas, Shown
from axelrod_ewa.runs.chunks import RunOptions, part_of
from axelrod_ewa.runs.folders import resolve_seed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_SUMMARY = "subjects choices tremble gamma log_likelihood aic bic icl free_parameters"


class FrequenciesByGroup(MixtureEstimate, dict[Any, StrategyFrequencies]):
    """A dict of each group's ``StrategyFrequencies``, which also treats all of them together.

    ``strategy_frequencies`` returns one if it is given ``by``. Once it is saved and loaded, it
    needs to have been saved ``with_subjects`` for ``bootstrap``, ``test_fit`` and ``simulate``, and
    for each group's ``posterior``.

    Attributes
    ----------
    summary : pandas.DataFrame
        For each group, its size, its tremble and its measures of fit.
    log_likelihood, aic, bic, icl : float
        The measures of fit for all the subjects.
    free_parameters : int
        How many parameters were estimated. A pooled one counts once.
    settings : dict
        The arguments of ``strategy_frequencies``, with the strategies by name.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> plays["treatment"] = ["early" if subject <= 4 else "late" for subject in plays.subject]
    >>> estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="treatment")
    >>> estimates["late"].shares.round(3).to_dict()
    {'ALLD': 0.5, 'TFT': 0.5}
    >>> figure = estimates.plot(intervals=estimates.bootstrap(10, seed=1))
    >>> list(estimates.test_fit(2, seed=1).index.names)
    ['treatment', 'strategy']
    >>> estimates.save("shares.npz", with_subjects=True)
    >>> len(ewa.FrequenciesByGroup.load("shares.npz").simulate(seed=1)) == len(plays)
    True
    """

    def __init__(
        self, estimates: Mapping[Any, StrategyFrequencies], free_parameters: int | None = None
    ) -> None:
        super().__init__(estimates)
        self.settings = dict(next(iter(self.values())).settings)
        self.summary = pd.DataFrame(
            [{name: getattr(each, name) for name in _SUMMARY.split()} for each in self.values()],
            pd.Index(list(self), name=self.settings["by"]),
        )
        self.log_likelihood = sum(each.log_likelihood for each in self.values())
        if free_parameters is None:
            mixtures = results.mixtures_of(self.values())
            free_parameters = sum(model.free_parameters for model, _ in mixtures)
        self.free_parameters = free_parameters
        subjects = sum(each.subjects for each in self.values())
        self.aic = 2 * self.free_parameters - 2 * self.log_likelihood
        self.bic = float(np.log(subjects)) * self.free_parameters - 2 * self.log_likelihood
        self.icl = self.bic + sum(each.icl - each.bic for each in self.values())

    def simulate(self, seed: int | None = None) -> pd.DataFrame:
        """Play the whole experiment again, with each group following its own estimate.

        Parameters
        ----------
        seed : int, optional
            Fixes the strategies drawn and the trembles.

        Returns
        -------
        pandas.DataFrame
            Plays, as ``read_plays`` gives them.
        """
        random = np.random.default_rng(resolve_seed(seed))
        return pd.concat(
            [each._simulated(None, random) for each in self.values()], ignore_index=True
        )

    def plot(
        self,
        ax: Canvas = None,
        intervals: pd.DataFrame | None = None,
        *,
        figure: Figure | None = None,
    ) -> Figure:
        """Draw each group's shares as bars, in a panel of its own.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.
        intervals : pandas.DataFrame, optional
            The table from ``bootstrap``, whose intervals are drawn as lines.
        figure : matplotlib.figure.Figure, optional
            An empty figure, in place of ``ax``.

        Returns
        -------
        matplotlib.figure.Figure
            The figure drawn in.
        """
        from axelrod_ewa.plots.human_play import plot_shares_by_group

        shares = {label: each.shares for label, each in self.items()}
        return plot_shares_by_group(shares, intervals, figure or ax)

    def _contents(self, with_subjects: bool = False) -> dict[str, Any]:
        if with_subjects:
            return results.whole_values(list(self.values()))
        estimates = {
            saveable_label(label): results.anonymous_values(each) for label, each in self.items()
        }
        return {"estimates": estimates, "free_parameters": self.free_parameters}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        if "mixtures" in contents:
            return cls(results.from_whole_values(contents))
        saved = dict(contents["estimates"]).items()
        estimates = {label: results.from_anonymous_values(each) for label, each in saved}
        return cls(estimates, contents["free_parameters"])

    def __repr__(self) -> str:
        table = self._parameters().round(4).to_string()
        return "\n".join([table, self._measures(), *ties_by_group(self)])

    def _shown(self) -> Shown:
        title = "; ".join([f"Strategy frequencies: {self._measures()}", *ties_by_group(self)])
        return title, self._parameters(), self.summary

    def _parameters(self) -> pd.DataFrame:
        table = pd.concat([each.parameters for each in self.values()], axis=1, sort=False)
        return table.set_axis(self.summary.index, axis=1)

    def _measures(self) -> str:
        fit = f"log-likelihood {self.log_likelihood:.3f}, BIC {self.bic:.3f}"
        return f"{self.summary.subjects.sum():,} subjects, {fit}"

    def _resampled(
        self,
        job: resampling.Job,
        resamples: int,
        seed: int | None,
        running: RunOptions,
    ) -> pd.DataFrame:
        seed = resolve_seed(seed, running.get("checkpoint"))
        tables = [
            table
            for number, fitted in enumerate(results.mixtures_of(self.values()))
            for table in job(*fitted, resamples, seed, part_of(running, str(number)))
        ]
        return pd.concat(tables, keys=list(self), names=[self.settings["by"]])


def ties_by_group(estimates: FrequenciesByGroup) -> list[str]:
    return [f"In {label}, {tie}" for label, each in estimates.items() for tie in results.ties(each)]

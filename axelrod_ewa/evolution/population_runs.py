"""Independent runs of a finite population."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.matrix_input import checked_array
from axelrod_ewa.intervals import SHARE, Limits, mean_interval, share_interval
from axelrod_ewa.results.result import Canvas, Result, Shown
from axelrod_ewa.runs.files import json_ready

if TYPE_CHECKING:
    from matplotlib.axes import Axes


MAX_RUNS = 10_000_000
_ARRAYS = ("steps", "counts", "mean_shares", "fixation_steps")


def recorded_intervals(runs: int, strategies: int) -> int:
    """Into how many parts the record divides a run: an even number, and fewer if runs are many."""
    checks.fits_in_memory("the runs", 100 * runs * strategies, "use fewer of them")
    return 2 * int(np.clip(5_000_000 // (runs * strategies), 5, 500))


class PopulationRuns(Result):
    """The numbers of each strategy over time, in independent runs of a finite population.

    ``PayoffMatrix.simulate`` and ``MoranProcess.play_many`` return one, and ``MoranProcess.save``
    writes one.

    Attributes
    ----------
    names : list of str
        The strategies.
    settings : dict
        What the runs were made with, including the seed.
    steps : numpy.ndarray
        The steps after which the population was recorded, from 0 to the last.
    counts : numpy.ndarray
        The number of individuals, ``[run, recorded step, strategy]``.
    mean_shares : numpy.ndarray
        The mean share over every step after the burn-in, ``[run, strategy]``. For a run that was
        played until one strategy was left, it is the final share.
    fixation_steps : numpy.ndarray
        For each run, the first step at which one strategy was left, or -1 if that never happened.

    Examples
    --------
    Without mutation, defectors who start as half of the population take it over.

    >>> import axelrod_ewa as ewa
    >>> matrix = ewa.PayoffMatrix([[3, 0], [5, 1]], names=["C", "D"])
    >>> runs = matrix.simulate(20, 5, mutation_rate=0, steps=2000, start=[10, 10], seed=1)
    >>> runs.to_frame().iloc[[0, -1]]
            C    D
    step
    0     0.5  0.5
    2000  0.0  1.0
    >>> runs.fixation()["fixation"].to_dict()
    {'C': 0.0, 'D': 1.0}
    >>> runs.save("runs.npz")
    >>> ewa.PopulationRuns.load("runs.npz").summary()["share"].idxmax()
    'D'
    >>> ax = runs.plot(run=0)
    """

    def __init__(
        self,
        names: Sequence[str],
        settings: Mapping[str, Any],
        steps: NDArray[np.int64],
        counts: NDArray[Any],
        mean_shares: NDArray[np.float64],
        fixation_steps: NDArray[np.int64],
    ) -> None:
        shape = np.size(fixation_steps), np.size(steps), len(names)
        if counts.shape != shape or counts.dtype.kind not in "iu" or not counts.size:
            raise InputError(f"counts must be whole numbers of shape {shape}, not {counts.shape}")
        self.names, self.settings = checks.distinct_names(names, len(names)), dict(settings)
        self.steps, self.counts, self.fixation_steps = steps, counts, fixation_steps
        self.mean_shares = checked_array("mean_shares", mean_shares, shape[::2], 0)

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Estimate each strategy's share over time, as a mean over the runs.

        Runs that are too short to forget their start are biased, and the interval does not show
        that.

        Parameters
        ----------
        level : float, default 0.95
            The confidence of the interval, which is over the runs. A single run has none.

        Returns
        -------
        pandas.DataFrame
            The columns ``share``, ``low`` and ``high``, by strategy. For runs that were played
            until one strategy was left, they hold the figures of ``fixation``.
        """
        if self.settings.get("steps") is None:
            return self.fixation(level).rename(columns={"fixation": "share"})
        return self._by_strategy("share", mean_interval(self.mean_shares.T, level, self._limits()))

    def fixation(self, level: float = 0.95) -> pd.DataFrame:
        """Find the share of the runs that each strategy ended as the only one left.

        Parameters
        ----------
        level : float, default 0.95
            The confidence of the interval, which is Clopper and Pearson's.

        Returns
        -------
        pandas.DataFrame
            The columns ``fixation``, ``low`` and ``high``, by strategy.
        """
        final = self.counts[:, -1]
        wins = (final == final.sum(axis=1, keepdims=True)).sum(axis=0)
        interval = np.clip(share_interval(wins, len(final), level), *self._limits())
        return self._by_strategy("fixation", interval)

    def to_frame(self, run: int | None = None) -> pd.DataFrame:
        """Tabulate the shares at each recorded step.

        Parameters
        ----------
        run : int, optional
            One run, counting from 0; by default, the mean of all.

        Returns
        -------
        pandas.DataFrame
            A row for each recorded step, and a column for each strategy.
        """
        counts = self.counts
        if run is not None:
            counts = counts[[checks.count("run", run, 0, len(counts) - 1)]]
        totals = counts.sum(axis=0, dtype=float)
        shares = totals / totals.sum(axis=1, keepdims=True)
        return pd.DataFrame(shares, pd.Index(self.steps, name="step"), self.names)

    def plot(self, ax: Canvas = None, run: int | None = None) -> Axes:
        """Draw the shares over time, stacked.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.
        run : int, optional
            One run, counting from 0; by default, the mean of all.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn on.
        """
        from axelrod_ewa.plots.evolution import plot_shares

        return plot_shares(self.to_frame(run), ax)

    def _contents(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return {"names": self.names, "made_with": json_ready(self.settings), **arrays}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        return cls(contents["names"], contents["made_with"], *(contents[name] for name in _ARRAYS))

    def _shown(self) -> Shown:
        return self._title(), self.summary()

    def _title(self) -> str:
        runs, _, strategies = self.counts.shape
        sizes = f"{strategies:,} strategies, {self.steps[-1]:,} steps"
        return f"PopulationRuns: {runs:,} run{'s' * (runs > 1)}, {sizes}"

    def _limits(self) -> Limits:
        """Without mutation, a strategy that the given start lacks never has a share."""
        if self.settings.get("mutation_rate") or self.settings.get("start") is None:
            return SHARE
        start = self.counts[0, 0]
        return np.array([start == start.sum(), start > 0], float)

    def _by_strategy(self, measure: str, interval: Any) -> pd.DataFrame:
        columns = dict(zip((measure, "low", "high"), interval, strict=True))
        return pd.DataFrame(columns, pd.Index(self.names, name="strategy"))

"""Independent runs of a finite population."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.evolution.matrix_input import checked_array, distinct_names
from axelrod_ewa.intervals import SHARE, mean_interval, share_interval
from axelrod_ewa.runs.files import PathLike, fields_of, json_ready, load_arrays, save_arrays

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_RUNS = 10_000_000
_ARRAYS = ("steps", "counts", "mean_shares", "fixation_steps")


def recorded_intervals(runs: int, strategies: int) -> int:
    """Into how many parts the record divides a run: an even number, and fewer if runs are many."""
    checks.fits_in_memory("the runs", 100 * runs * strategies, "use fewer of them")
    return 2 * int(np.clip(5_000_000 // (runs * strategies), 5, 500))


class PopulationRuns:
    """The result of ``PayoffMatrix.simulate`` and of ``MoranProcess.play_many``.

    Parameters
    ----------
    names : list of str
        The strategies.
    settings : dict
        What the runs were made with, including the seed.
    steps : array
        The steps after which the population was recorded, from 0 to the last.
    counts : array
        ``[run, recorded step, strategy]``: the number of individuals.
    mean_shares : array
        ``[run, strategy]``: the mean share over every step after the burn-in. For a run that was
        played until fixation, it is the final share.
    fixation_steps : array
        ``[run]``: the first step at which one strategy was left, or -1 if that never happened.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> matrix = ewa.PayoffMatrix([[3, 0], [5, 1]], names=["C", "D"])
    >>> runs = matrix.simulate(50, selection=1, mutation_rate=0.01, seed=1)
    >>> runs.summary()["share"].round(1).to_dict()
    {'C': 0.0, 'D': 1.0}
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
            raise ValueError(f"counts must be whole numbers of shape {shape}, not {counts.shape}")
        self.names, self.settings = distinct_names(names, len(names)), dict(settings)
        self.steps, self.counts, self.fixation_steps = steps, counts, fixation_steps
        self.mean_shares = checked_array("mean_shares", mean_shares, shape[::2], 0)

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Each strategy's share over time, as a mean over the runs.

        Parameters
        ----------
        level : float
            The confidence of the interval, which is Student's. A single run has none.

        Returns
        -------
        pandas.DataFrame
            ``share``, ``low`` and ``high``, by strategy. For runs until fixation, it is
            ``fixation``'s result.
        """
        if self.settings.get("steps") is None:
            return self.fixation(level).rename(columns={"fixation": "share"})
        return self._by_strategy("share", mean_interval(self.mean_shares.T, level, SHARE))

    def fixation(self, level: float = 0.95) -> pd.DataFrame:
        """The share of the runs that ended with only one strategy, for each strategy.

        Parameters
        ----------
        level : float
            The confidence of the interval, which is Clopper and Pearson's.

        Returns
        -------
        pandas.DataFrame
            ``fixation``, ``low`` and ``high``, by strategy.
        """
        final = self.counts[:, -1]
        wins = (final == final.sum(axis=1, keepdims=True)).sum(axis=0)
        return self._by_strategy("fixation", share_interval(wins, len(final), level))

    def to_frame(self, run: int | None = None) -> pd.DataFrame:
        """The shares at each recorded step.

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

    def plot(self, run: int | None = None, ax: Axes | None = None) -> Axes:
        """Draw ``to_frame(run)`` as shares over time, on ``ax`` or a new figure's axes."""
        from axelrod_ewa.plots.evolution import plot_shares

        return plot_shares(self.to_frame(run), ax)

    def save(self, path: PathLike) -> None:
        """Write an npz file with the settings and the seed."""
        content = json_ready({"names": self.names, "made_with": self.settings})
        save_arrays(path, "population-runs", content, {n: getattr(self, n) for n in _ARRAYS})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what ``save`` wrote."""
        content, arrays = load_arrays(path, "population-runs")
        with fields_of(path):
            return cls(content["names"], content["made_with"], *(arrays[n] for n in _ARRAYS))

    def __repr__(self) -> str:
        runs, _, strategies = self.counts.shape
        return (
            f"<PopulationRuns: {runs:,} runs, {strategies:,} strategies, {self.steps[-1]:,} steps>"
        )

    def _by_strategy(self, measure: str, interval: tuple[Any, Any, Any]) -> pd.DataFrame:
        columns = dict(zip((measure, "low", "high"), interval, strict=True))
        return pd.DataFrame(columns, pd.Index(self.names, name="strategy"))

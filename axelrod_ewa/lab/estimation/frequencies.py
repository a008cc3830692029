"""The strategy frequency estimation method of Dal Bó and Fréchette (2011)."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.lab.estimation.mixture import best_mixture, climb
from axelrod_ewa.lab.reading.histories import Floats, as_histories
from axelrod_ewa.lab.strategies import Strategies, named_strategies
from axelrod_ewa.runs.chunks import RunOptions, run_chunks, split
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.streams import resolve_seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

OwnAction = Literal["observed", "prescribed"]


@dataclass(frozen=True, eq=False)
class StrategyFrequencies:
    """The share of subjects who follow each strategy, and their chance of departing from it."""

    shares: pd.Series
    tremble: float
    log_likelihood: float
    posterior: pd.DataFrame = field(repr=False)
    _mismatches: Floats = field(repr=False)  # [subject, class of strategies that fit alike]
    _choices: Floats = field(repr=False)
    _classes: np.ndarray = field(repr=False)  # [strategy]

    @property
    def subjects(self) -> int:
        return len(self._choices)

    @property
    def choices(self) -> int:
        return int(self._choices.sum())

    @property
    def gamma(self) -> float:
        """The tremble as the literature reports it: 1 / ln((1 - tremble) / tremble)."""
        with np.errstate(divide="ignore"):
            return float(1 / np.log(1 / np.float64(self.tremble) - 1))

    @property
    def indistinguishable(self) -> list[list[str]]:
        """Sets of strategies that fit every subject alike. Each set's share is split evenly."""
        sets = self.shares.index.groupby(self._classes).values()
        return [list(names) for names in sets if len(names) > 1]

    @property
    def aic(self) -> float:
        return 2 * self._mismatches.shape[1] - 2 * self.log_likelihood

    @property
    def bic(self) -> float:
        return math.log(self.subjects) * self._mismatches.shape[1] - 2 * self.log_likelihood

    def bootstrap(
        self, resamples: int = 1000, seed: int | None = None, **running: Unpack[RunOptions]
    ) -> pd.DataFrame:
        """Each share and the tremble, with a standard error and a 95% interval over subjects."""
        resamples, seed = checks.count("resamples", resamples, 2, 1_000_000), resolve_seed(seed)
        if self.subjects < 2:
            raise ValueError("a bootstrap needs at least 2 subjects")
        work = partial(_resample, self._mismatches, self._choices, self.tremble, seed)
        size = min(max(200_000 // self._mismatches.size, 1), 50)
        data = pd.util.hash_array(np.append(self._mismatches, self._choices)).cumsum().sum()
        settings = {"resamples": resamples, "seed": seed, "data": int(data)}
        parts = run_chunks(work, split(resamples, size), "Resampling", settings, **running)
        draws = np.vstack([part["draws"] for part in parts])
        draws = np.column_stack([_split_evenly(draws[:, :-1], self._classes), draws[:, -1]])
        low, high = np.quantile(draws, [0.025, 0.975], axis=0)
        return pd.DataFrame(
            {
                "estimate": [*self.shares, self.tremble],
                "error": draws.std(axis=0, ddof=1),
                "low": low,
                "high": high,
            },
            index=pd.Index([*self.shares.index, "tremble"], name="strategy"),
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        from axelrod_ewa.plots.human_play import plot_shares

        return plot_shares(self.shares.to_frame("estimate"), ax)


@overload
def strategy_frequencies(
    plays: pd.DataFrame, strategies: Strategies | None = None, *, own_action: OwnAction = ...
) -> StrategyFrequencies: ...
@overload
def strategy_frequencies(
    plays: pd.DataFrame,
    strategies: Strategies | None = None,
    *,
    own_action: OwnAction = ...,
    by: str,
) -> dict[Any, StrategyFrequencies]: ...
def strategy_frequencies(
    plays: pd.DataFrame,
    strategies: Strategies | None = None,
    *,
    own_action: OwnAction = "observed",
    by: str | None = None,
) -> StrategyFrequencies | dict[Any, StrategyFrequencies]:
    """Estimate the mixture in which each subject keeps one strategy, with trembles.

    ``strategies`` holds machines, or names among the 20 of the literature, which are the default.
    A machine that reads its own last move reads the subject's (``"observed"``) or the one it
    called for (``"prescribed"``). With ``by="treatment"``, each treatment gets its own estimate.
    """
    machines = named_strategies(strategies)
    prescribed = checks.option("own_action", own_action, ("observed", "prescribed")) != "observed"
    histories = as_histories(plays)
    if by is not None:
        groups = plays.groupby(checks.option("column", by, plays), observed=True, dropna=False)
        return {
            label: strategy_frequencies(part, machines, own_action=own_action)
            for label, part in groups
        }
    counts = histories.mismatches(
        list(machines.values()), histories.subject, histories.period == 0, prescribed
    )
    classes = pd.factorize(np.array([column.tobytes() for column in counts.T], object))[0]
    mismatches = counts[:, np.unique(classes, return_index=True)[1]].astype(float)
    choices = np.bincount(histories.subject).astype(float)
    mixture = best_mixture(mismatches, choices)
    names = pd.Index(list(machines), name="strategy")
    subjects = histories.subjects
    return StrategyFrequencies(
        pd.Series(_split_evenly(mixture.shares, classes), names, name="share"),
        mixture.tremble,
        mixture.log_likelihood,
        pd.DataFrame(
            _split_evenly(mixture.posterior, classes),
            subjects.set_index(list(subjects)).index,
            names,
        ),
        mismatches,
        choices,
        classes,
    )


def _split_evenly(by_class: Floats, classes: np.ndarray) -> Floats:
    return (by_class / np.bincount(classes))[..., classes]


def _resample(
    mismatches: Floats, choices: Floats, tremble: float, seed: int, runs: range
) -> Arrays:
    draws = []
    for run in runs:
        picks = np.random.default_rng([seed, run]).integers(len(choices), size=len(choices))
        kept, times = np.unique(picks, return_counts=True)
        peak = climb(mismatches[kept], choices[kept], times.astype(float), tremble)
        draws.append([*peak.shares, peak.tremble])
    return {"draws": np.array(draws)}

"""Estimates from a study's runs, shared by the claims and the figures."""

from collections.abc import Callable
from dataclasses import asdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.intervals import Limits
from axelrod_ewa.papers.claims import Estimate
from axelrod_ewa.papers.pipes.thesis import STATES

Measure = Callable[[pd.DataFrame], Estimate]

SINK_COUNTS = ("0", "1", "2", "3 or more")
_RESAMPLES = 2000


def against_random(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.defection.notna()]


def against_tit_for_tat(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.defection.isna()]


def mean_sinks(runs: pd.DataFrame, column: str = "sinks") -> Estimate:
    if not runs[column].any():
        # Student's interval would have no width. Such rare sinks come one to a run.
        return Estimate.share(runs[column])
    return Estimate.mean(runs[column], (0, np.inf))


def sinks_between(runs: pd.DataFrame, least: int, most: int) -> Estimate:
    """Mean sinks against the random players who defect from ``least`` to ``most`` percent."""
    return mean_sinks(runs[runs.defection.between(least, most)])


def share_with(count: int, runs: pd.DataFrame) -> Estimate:
    """The share of runs in one of ``SINK_COUNTS``."""
    return Estimate.share(runs.sinks.clip(upper=3) == count)


def fitness(
    column: str, with_sinks: bool, runs: pd.DataFrame, limits: Limits | None = None
) -> Estimate:
    return Estimate.mean(runs[column][(runs.sinks > 0) == with_sinks], limits)


def sink_advantage(column: str, runs: pd.DataFrame) -> Estimate:
    """How much fitter the machines with sinks are, against one opponent."""
    return fitness(column, True, runs) - fitness(column, False, runs)


def curve(measure: Measure, runs: pd.DataFrame, by: str = "defection") -> pd.DataFrame:
    """The columns level, value, low and high. Tit-for-Tat has no level of defection."""
    points = _points(measure, runs, by)
    # Runs that all agree show nothing of how far chance can move the measure.
    points.loc[points.low == points.high, ["low", "high"]] = np.nan
    return points


def _points(measure: Measure, runs: pd.DataFrame, by: str = "defection") -> pd.DataFrame:
    return pd.DataFrame({"level": at, **asdict(measure(some))} for at, some in runs.groupby(by))


def mean_over_opponents(measure: Measure, runs: pd.DataFrame) -> Estimate:
    """The mean over the random players for whom there are runs enough to measure it."""
    points = _points(measure, runs).dropna()
    value, margin = (
        points.value.mean(),
        (((points.high - points.value) ** 2).mean() / max(len(points), 1)) ** 0.5,
    )
    margin = margin or np.nan
    return Estimate(value, value - margin, value + margin)


def chi_square(runs: pd.DataFrame, means: NDArray[np.float64], their_runs: int) -> float:
    """Our mean sinks against theirs, each difference over the sampling error of both."""
    ours = runs.groupby("defection").sinks.agg(["mean", "var", "size"])
    variance = ours["var"] * (1 / ours["size"] + 1 / their_runs)
    return float(((ours["mean"] - means) ** 2 / variance).sum(skipna=False))


def defection_where(choose: Callable[[np.ndarray], np.intp], runs: pd.DataFrame) -> Estimate:
    """The level that ``choose`` picks from the shares [level, sinks], with a bootstrap interval."""
    counts = pd.crosstab(runs.defection, runs.sinks).reindex(
        columns=range(STATES + 1), fill_value=0
    )
    sizes = counts.sum(axis=1).to_numpy()
    shares = counts.to_numpy() / sizes[:, None]
    resampled = np.random.default_rng(0).multinomial(sizes, shares, (_RESAMPLES, len(sizes)))
    chosen = counts.index[[choose(each / sizes[:, None]) for each in resampled]]
    low, high = np.quantile(chosen, [0.025, 0.975], method="nearest")
    value = counts.index[choose(shares)]
    return Estimate(value, min(low, value), max(high, value))

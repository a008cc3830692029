"""The package's confidence intervals, for a mean and for a share of trials."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtrit

from axelrod_ewa import checks

Floats = NDArray[np.float64]
UNLIMITED = (-math.inf, math.inf)
SHARE = (0.0, 1.0)


def checked_level(level: float) -> float:
    return checks.number("level", level, 0.01, 0.999999)


def mean_interval(
    samples: ArrayLike,
    level: float = 0.95,
    limits: tuple[float, float] = UNLIMITED,
    rare_extremes: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """The mean of independent samples along the last axis, and the ends of Student's interval.

    The interval stays within the ``limits`` of a sample, and is NaN for a single one. Student's
    is far too narrow where a few samples differ from all the rest, since a run may see none of
    them. With ``rare_extremes``, each end allows for one more sample at its limit.
    """
    values, tail = np.asarray(samples, float), (1 + checked_level(level)) / 2
    mean, count = values.mean(axis=-1).clip(*limits), values.shape[-1]
    if count < 2:
        return mean, mean * np.nan, mean * np.nan
    ends = []
    for side, limit in zip((-1, 1), limits, strict=True):
        taken = np.insert(values, count, limit, axis=-1) if rare_extremes else values
        size = taken.shape[-1]
        margin = stdtrit(size - 1, tail) * taken.std(axis=-1, ddof=1) / math.sqrt(size)
        ends.append((taken.mean(axis=-1) + side * margin).clip(*limits))
    return mean, ends[0], ends[1]


def share_interval(
    successes: ArrayLike, trials: int, level: float = 0.95
) -> tuple[Floats, Floats, Floats]:
    """The share of independent trials that succeeded, and Clopper and Pearson's exact interval."""
    won, tail = np.asarray(successes), (1 - checked_level(level)) / 2
    low = np.where(won > 0, betaincinv(won, trials - won + 1, tail), 0)
    high = np.where(won < trials, betaincinv(won + 1, trials - won, 1 - tail), 1)
    return won / trials, low, high

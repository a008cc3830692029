"""The package's confidence intervals and standard errors, for a mean and for a share of trials.

They are Student's, unless most samples agree exactly. Chance then acts through rare events, of
which a run may have seen only the mildest, or none. So each end allows for one *unseen* sample
more, as far off as a sample can be. Where a player has a trap, small differences are no sign that
it has been seen, so samples that are merely close count as agreeing.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv, stdtrit

from axelrod_ewa import checks

Floats = NDArray[np.float64]
# The least and the most that a sample can be, for all the rows of samples or for each.
Limits: TypeAlias = tuple[ArrayLike, ArrayLike] | Floats
UNLIMITED = (-math.inf, math.inf)
SHARE = (0.0, 1.0)

# Once more than so many samples differ from the rest, their own spread begins to serve.
_FEW = 5
# Samples agree if they differ by less than this share of their size.
_ROUNDING = 1e-11
# With a trap, they also agree within this share of the distance between the limits.
_CLOSE = 0.1


def checked_level(level: float) -> float:
    return checks.number("level", level, 0.01, 0.999999)


def mean_interval(
    samples: ArrayLike,
    level: float = 0.95,
    limits: Limits | None = None,
    unseen: Floats | None = None,
) -> tuple[Floats, Floats, Floats]:
    """The mean of independent samples along the last axis, and the ends of its interval.

    The interval stays within the ``limits``, and without any it is plain Student's. It is NaN for a
    single sample, and where all agree but have no finite limit. ``unseen`` is for samples that are
    sums of parts, and stands in for their own ``unseen_departures``.
    """
    values, tail = np.asarray(samples, float), (1 + checked_level(level)) / 2
    mean, count = values.mean(axis=-1), values.shape[-1]
    if count < 2:
        return mean, mean * np.nan, mean * np.nan
    if unseen is None:
        unseen = np.zeros(2) if limits is None else unseen_departures(values, limits)
    below, above = (_margin(_variance(values), count, each, tail) for each in unseen)
    lowest, highest = UNLIMITED if limits is None else limits
    low, high = np.maximum(mean - below, lowest), np.minimum(mean + above, highest)
    return mean, np.minimum(low, mean), np.maximum(high, mean)  # a mean can round past a limit


def unseen_departures(samples: ArrayLike, limits: Limits, has_trap: ArrayLike = False) -> Floats:
    """How far below the mean, and how far above, to allow for one more sample: ``[2, ...]``."""
    values = np.asarray(samples, float)
    mean, count = values.mean(axis=-1), values.shape[-1]
    apart = abs(values - np.median(values, axis=-1, keepdims=True))
    close = np.where(has_trap, _CLOSE * np.subtract(limits[1], limits[0]), 0)
    tolerance = np.maximum(close, _ROUNDING * abs(values).max(axis=-1))
    differing = (apart > tolerance[..., None]).sum(axis=-1)
    furthest_seen = np.where(differing, apart.max(axis=-1), np.nan)
    distances = [np.where(np.isinf(each), furthest_seen, abs(each - mean)) for each in limits]
    return unseen_reach(differing, count) * np.array(distances)


def standard_error(variance: ArrayLike, count: int, unseen: Floats) -> Floats:
    """The error of a mean, such that Student's 95% interval from it holds ``mean_interval``'s."""
    if count < 2:
        return np.multiply(variance, np.nan)
    return _margin(variance, count, unseen.max(axis=0), 0.975) / stdtrit(count - 1, 0.975)


def share_error(successes: ArrayLike, trials: int) -> Floats:
    """The ``standard_error`` of the share of independent trials that succeeded."""
    won = np.asarray(successes)
    share, reach = won / trials, unseen_reach(np.minimum(won, trials - won), trials)
    variance = share * (1 - share) * trials / max(trials - 1, 1)
    return standard_error(variance, trials, reach * np.array([share, 1 - share]))


def share_interval(
    successes: ArrayLike, trials: ArrayLike, level: float = 0.95
) -> tuple[Floats, Floats, Floats]:
    """The share of independent trials that succeeded, and Clopper and Pearson's exact interval."""
    won, tail = np.asarray(successes), (1 - checked_level(level)) / 2
    lost = trials - won
    low = np.where(won > 0, betaincinv(won, lost + 1, tail), 0)
    high = np.where(lost > 0, betaincinv(won + 1, lost, 1 - tail), 1)
    return won / trials, low, high


def unseen_reach(differing: ArrayLike, count: int) -> Floats:
    """The part of the way to a limit at which the unseen sample stands, from 0 to 1."""
    return (np.multiply(2, differing) < count) * (_FEW / np.maximum(differing, _FEW)) ** 2


def _variance(values: Floats) -> Floats:
    """It is exactly 0 for equal values, whose mean may be rounded."""
    return (values - values[..., :1]).var(axis=-1, ddof=1)


def _margin(variance: ArrayLike, count: int, unseen: Floats, tail: float) -> Floats:
    """Student's margin or, if it reaches further, that with one more sample so far off."""
    plain = stdtrit(count - 1, tail) * np.sqrt(np.divide(variance, count))
    squares = np.multiply(variance, count - 1) + unseen**2 * count / (count + 1)
    widened = unseen / (count + 1) + stdtrit(count, tail) * np.sqrt(squares / count / (count + 1))
    return np.maximum(plain, widened)

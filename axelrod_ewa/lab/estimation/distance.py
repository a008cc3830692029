"""The energy distance between distributions of pairs' payoffs (Székely and Rizzo 2013).

It is 2 E|X − Y| − E|X − X′| − E|Y − Y′|: in units of payoff, and 0 only for equal distributions.
Unlike a transport distance it has an unbiased estimate, so small samples do not look far off.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from axelrod_ewa import checks
from axelrod_ewa.lab.reading.histories import Floats


class Sample(NamedTuple):
    """The distinct kinds of pair. Row 0 of ``mass`` is the sample; the others are resamples."""

    points: Floats  # [kind, 2]
    mass: Floats  # [draw, kind], each row summing to 1
    within: Floats  # [draw]: the mean distance between two independent pairs
    centre: float  # what ``within`` is on average in a resample, where pairs repeat


def resampled(
    points: Floats, weights: Floats, resamples: int, random: np.random.Generator
) -> Sample:
    """A point and a weight for each independent pair, with its bootstrap."""
    kinds, counts = np.unique(
        np.column_stack([points, weights]).round(12), axis=0, return_counts=True
    )
    _check_size(len(kinds), resamples)
    points, weights = kinds[:, :2], kinds[:, 2]
    times = np.vstack([counts, random.multinomial(counts.sum(), counts / counts.sum(), resamples)])
    return _sample(points, times * weights, times @ weights**2, 0, cdist(points, points))


def resampled_by_unit(
    points: Floats, unit: NDArray[np.int64], resamples: int, random: np.random.Generator
) -> Sample:
    """Points that are independent only between units, such as sessions, which are resampled."""
    kind, kinds = pd.factorize(points.round(12) @ [1, 1j])
    units = int(unit.max()) + 1
    _check_size(len(kinds) + units, resamples)
    points = np.column_stack([kinds.real, kinds.imag])
    holds = np.bincount(unit * len(kinds) + kind, minlength=units * len(kinds)).reshape(units, -1)
    times = np.vstack([np.ones(units), random.multinomial(units, [1 / units] * units, resamples)])
    apart = cdist(points, points)
    inside = times @ (holds @ apart * holds).sum(axis=1)
    return _sample(points, times @ holds, times @ holds.sum(axis=1) ** 2, inside, apart)


def _sample(
    points: Floats, weights: Floats, together: Floats, inside: Floats | float, apart: Floats
) -> Sample:
    """``together`` weighs the couples from one unit, whose distances sum to ``inside``."""
    totals = weights.sum(axis=1)
    mass = weights / totals[:, None]
    plug_in = (mass @ apart * mass).sum(axis=1)
    within = (plug_in - inside / totals**2) / (1 - together / totals**2)
    return Sample(points, mass, within, plug_in[0])


def _check_size(kinds: int, resamples: int) -> None:
    size = 8.0 * kinds * (kinds + 4 * resamples)
    checks.fits_in_memory("the distances between pairs", size, "lower last, pairs or resamples")


def energy_distance(first: Sample, second: Sample) -> Floats:
    """The estimate, then its bootstrap values, centred on it."""
    between = (first.mass @ cdist(first.points, second.points) * second.mass).sum(axis=1)
    values = 2 * between - first.within - second.within
    values[1:] += values[0] - (2 * between[0] - first.centre - second.centre)
    return values


def with_unseen(first: Sample, second: Sample, extremes: Floats, part: float) -> Floats:
    """The distance if this ``part`` of the first sample were at each of the ``extremes``."""
    to_first, to_second = (
        2 * cdist(extremes, each.points) @ each.mass[0] - each.within[0] for each in (first, second)
    )
    between = first.mass[0] @ cdist(first.points, second.points) @ second.mass[0]
    distance = 2 * between - first.within[0] - second.within[0]
    return (1 - part) * distance + part * to_second - part * (1 - part) * to_first

"""The energy distance between distributions of pairs' payoffs (Székely and Rizzo 2013).

It is 2 E|X − Y| − E|X − X′| − E|Y − Y′|: in units of payoff, and 0 only for equal distributions.
Unlike a transport distance it has an unbiased estimate, so small samples do not look far off.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from axelrod_ewa import checks
from axelrod_ewa.lab.reading.histories import Floats


class Sample(NamedTuple):
    """The distinct kinds of pair. Row 0 of ``mass`` is the sample; the others are resamples."""

    points: Floats  # [kind, 2]
    mass: Floats  # [draw, kind], each row summing to 1
    within: Floats  # [draw]: the mean distance between two different pairs
    centre: float  # what ``within`` is on average in a resample, where pairs repeat


def resampled(
    points: Floats, weights: Floats, resamples: int, random: np.random.Generator
) -> Sample:
    """A point and a weight for each independent pair, with its bootstrap."""
    kinds, counts = np.unique(
        np.column_stack([points, weights]).round(12), axis=0, return_counts=True
    )
    size = 8.0 * len(kinds) * (len(kinds) + 4 * resamples)
    checks.fits_in_memory("the distances between pairs", size, "lower last, pairs or resamples")
    points, weights = kinds[:, :2], kinds[:, 2]
    times = np.vstack([counts, random.multinomial(counts.sum(), counts / counts.sum(), resamples)])
    totals = times @ weights
    mass = times * weights / totals[:, None]
    plug_in = (mass @ cdist(points, points) * mass).sum(axis=1)
    return Sample(points, mass, plug_in / (1 - times @ weights**2 / totals**2), plug_in[0])


def energy_distance(first: Sample, second: Sample) -> Floats:
    """The estimate, then its bootstrap values, centred on it."""
    between = (first.mass @ cdist(first.points, second.points) * second.mass).sum(axis=1)
    values = 2 * between - first.within - second.within
    values[1:] += values[0] - (2 * between[0] - first.centre - second.centre)
    return values

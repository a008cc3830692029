"""The energy distance between distributions of pairs' payoffs (Székely and Rizzo 2013).

It is 2 E|X − Y| − E|X − X′| − E|Y − Y′|: in units of payoff, and 0 only for equal distributions.
Unlike a transport distance it has an unbiased estimate, so small samples do not look far off.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.spatial.distance import cdist

from axelrod_ewa import checks
from axelrod_ewa.lab.reading.histories import Floats


class PayoffSample(NamedTuple):
    """The distinct kinds of pair. Row 0 of ``mass`` is the sample; the others are resamples."""

    points: Floats  # [kind, 2]
    mass: Floats  # [draw, kind], each row summing to 1
    within: Floats  # [draw]: the mean distance between two independent pairs
    centre: float  # what ``within`` is on average in a resample, where pairs repeat


def resampled(
    points: Floats,
    unit: NDArray[np.int64],
    resamples: int,
    random: np.random.Generator,
    copies: NDArray[np.int64] | None = None,
) -> PayoffSample:
    """Points that are independent only between units, such as sessions, which are resampled.

    A unit may stand for several ``copies`` of itself.
    """
    kind, kinds = pd.factorize(points.round(12) @ [1, 1j])
    copies = np.ones(unit.max() + 1, np.int64) if copies is None else copies
    size = 8.0 * (len(kinds) + len(copies)) * (len(kinds) + 2 * resamples)
    checks.fits_in_memory("the distances between pairs", size, "lower last, pairs or resamples")
    points = np.column_stack([kinds.real, kinds.imag])
    apart, holds = cdist(points, points), coo_array((np.ones(len(kind)), (unit, kind))).tocsr()
    times = np.vstack([copies, random.multinomial(copies.sum(), copies / copies.sum(), resamples)])
    totals = times @ holds.sum(axis=1)
    mass = times @ holds / totals[:, None]
    plug_in = (mass @ apart * mass).sum(axis=1)
    # Two points of one unit are not independent, so their weight and their distance are taken out.
    together = times @ holds.sum(axis=1) ** 2 / totals**2
    inside = times @ (holds * (holds @ apart)).sum(axis=1) / totals**2
    return PayoffSample(points, mass, (plug_in - inside) / (1 - together), plug_in[0])


def resampled_pairs(
    points: Floats, records: Floats, resamples: int, random: np.random.Generator
) -> PayoffSample:
    """Each pair is a unit, which has its point once for each of its ``records``."""
    pairs = np.column_stack([points, records]).round(12)
    distinct, copies = np.unique(pairs, axis=0, return_counts=True)
    unit = np.arange(len(distinct)).repeat(distinct[:, 2].astype(int))
    return resampled(distinct[unit, :2], unit, resamples, random, copies)


def energy_distance(first: PayoffSample, second: PayoffSample) -> Floats:
    """The estimate, then its bootstrap values, centred on it."""
    between = (first.mass @ cdist(first.points, second.points) * second.mass).sum(axis=1)
    values = 2 * between - first.within - second.within
    values[1:] += values[0] - (2 * between[0] - first.centre - second.centre)
    return values


def with_unseen(
    first: PayoffSample, second: PayoffSample, distance: float, extremes: Floats, part: float
) -> Floats:
    """Their ``distance`` if this ``part`` of the first sample were at each of the ``extremes``."""
    to_first, to_second = (
        2 * cdist(extremes, each.points) @ each.mass[0] - each.within[0] for each in (first, second)
    )
    return (1 - part) * distance + part * to_second - part * (1 - part) * to_first

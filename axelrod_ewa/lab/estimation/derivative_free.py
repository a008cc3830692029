"""Differential evolution, for a log-likelihood with jumps and many local maxima."""

import numpy as np
from scipy.optimize import differential_evolution

from axelrod_ewa.lab.estimation.gradient_search import ByUnit
from axelrod_ewa.lab.reading.histories import Floats


def maximise_globally(
    by_unit: ByUnit, guess: Floats, box: Floats, random: np.random.Generator
) -> Floats:
    """The highest point found anywhere in ``box``."""
    points = np.vstack([guess, random.uniform(box[:, 0], box[:, 1], (40 * len(box), len(box)))])
    order = np.argsort([-by_unit(point).sum() for point in points], kind="stable")
    return _evolve(by_unit, points[order[: 5 + 8 * len(box)]], box, random, 30, 0.01)


def maximise(
    by_unit: ByUnit, start: Floats, scale: Floats, box: Floats, random: np.random.Generator
) -> Floats:
    """The highest point found near ``start``, or near where one parameter is moved to a bound.

    A rule can fall back on a coin toss by its tremble, however poor its other parameters are.
    """
    size, axes = 3 + 3 * int((box[:, 0] < box[:, 1]).sum()), np.eye(len(box), dtype=bool)
    near = start + 3 * scale * random.normal(size=(size - 2, len(box)))
    at_bounds = np.vstack([np.where(axes, ends, start) for ends in box.T]).clip(*box.T)
    far = max(at_bounds, key=lambda point: by_unit(point).sum())
    return _evolve(by_unit, np.vstack([start, far, near]).clip(*box.T), box, random, 8, 0.1)


def widths(by_unit: ByUnit, maximum: Floats, box: Floats) -> Floats:
    """A third of each parameter's longest move, alone, that costs the log-likelihood under 8.

    At a smooth maximum that is about the standard error. A short move would measure only one step.
    """
    log_likelihood, found = by_unit(maximum).sum(), np.ptp(box, axis=1)
    for at, direction in enumerate(np.eye(len(maximum))):
        for _ in range(20):
            moved = [maximum + side * found[at] * direction for side in (-1, 1)]
            inside = [point for point in moved if box[at, 0] <= point[at] <= box[at, 1]]
            if any(by_unit(point).sum() > log_likelihood - 8 for point in inside):
                break
            found[at] /= 2
    return found / 3


def is_smooth(by_unit: ByUnit, maximum: Floats, scale: Floats, box: Floats) -> bool:
    """Whether, all round the maximum, the slope over a tiny step is that over a modest one."""
    for shift in np.vstack([np.diag(scale), -np.diag(scale)]):
        point = (maximum + 2 * shift).clip(box[:, 0] + 0.2 * scale, box[:, 1] - 0.2 * scale)
        tiny, modest = (
            (by_unit(point + step * shift) - by_unit(point - step * shift)).sum() / step
            for step in (1e-6, 0.1)
        )
        if abs(tiny - modest) > 0.2 * abs(modest) + 1e-3:
            return False
    return True


def _evolve(
    by_unit: ByUnit,
    points: Floats,
    box: Floats,
    random: np.random.Generator,
    generations: int,
    tolerance: float,
) -> Floats:
    """For at most this many ``generations`` for each parameter that is free to move."""
    free = box[:, 0] < box[:, 1]
    if not free.any():
        return points[0]

    def whole(coordinates: Floats) -> Floats:
        point = points[0].copy()
        point[free] = coordinates
        return point.clip(*box.T)

    # A trial beyond a bound is taken at the bound, so that an estimate can be exactly there.
    margin = 0.05 * np.ptp(box[free], axis=1, keepdims=True) * [-1, 1]
    found = differential_evolution(
        lambda coordinates: -by_unit(whole(coordinates)).sum(),
        box[free] + margin,
        strategy="randtobest1bin",
        maxiter=generations * int(free.sum()),
        tol=0,
        atol=tolerance,
        recombination=0.9,
        init=points[:, free],
        polish=False,
        seed=random,
    )
    return whole(found.x)

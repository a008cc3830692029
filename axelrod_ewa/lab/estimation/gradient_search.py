"""The maximum of a log-likelihood that is a sum over independent units, and its intervals."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import stdtrit

from axelrod_ewa.lab.reading.histories import Floats

ByUnit = Callable[[Floats], Floats]


def maximise(by_unit: ByUnit, start: Floats, scale: Floats, box: Floats) -> Floats:
    """A local maximum in ``box``, [parameter, (low, high)], sought in steps of ``scale``."""
    free = box[:, 0] < box[:, 1]
    start = start.clip(*box.T)
    if not free.any():
        return start

    def moved(steps: Floats) -> Floats:
        point = start.copy()
        point[free] += steps * scale[free]
        return point.clip(*box.T)

    found = minimize(
        lambda steps: -by_unit(moved(steps)).sum(),
        np.zeros(free.sum()),
        method="L-BFGS-B",
        bounds=((box - start[:, None]) / scale[:, None])[free],
        options={"eps": 1e-6, "gtol": 2e-3, "ftol": 1e-11, "maxfun": 1000},
    )
    return moved(found.x)


def widths(by_unit: ByUnit, point: Floats, box: Floats) -> Floats:
    """How far each parameter moves, alone, before the log-likelihood falls by a half."""
    step = 1e-3
    centre = point.clip(box[:, 0] + 2 * step, box[:, 1] - 2 * step)
    log_likelihood = by_unit(centre).sum()
    curvatures = [
        2 * log_likelihood - by_unit(centre + shift).sum() - by_unit(centre - shift).sum()
        for shift in step * np.eye(len(point))
    ]
    return np.maximum(np.abs(curvatures) / step**2, 1) ** -0.5


def interval_end(
    by_unit: ByUnit,
    maximum: Floats,
    scale: Floats,
    box: Floats,
    parameter: int,
    side: int,
    maximise: Callable[[ByUnit, Floats, Floats, Floats], Floats] = maximise,
    tolerance: float = 0.02,
) -> float:
    """The low (``side`` 0) or high (1) end of a 95% profile-likelihood interval.

    Where units differ more than the model allows, as people do, the likelihood ratio overstates
    the evidence. It is then scaled by its spread over units, which to second order gives the
    sandwich interval. ``tolerance`` is in units of ``scale``.
    """
    at_maximum, origin, limit = by_unit(maximum), maximum[parameter], box[parameter, side]
    units = len(at_maximum)
    critical = stdtrit(units - 1, 0.975)
    profile = {origin: maximum}

    @cache
    def excess(value: float) -> float:
        if value == origin:
            return -critical
        pinned = box.copy()
        pinned[parameter] = value
        nearest = min(profile, key=lambda known: abs(known - value))
        profile[value] = maximise(by_unit, profile[nearest], scale, pinned)
        losses = at_maximum - by_unit(profile[value])
        ratio = 2 * losses.sum()
        if ratio <= 1e-9:
            return -critical
        return ratio / np.sqrt(max(ratio, units * losses.var(ddof=1))) - critical

    inner, reach = origin, np.copysign(2.5 * scale[parameter], side - 0.5)
    while inner != limit:
        outer = float(np.clip(origin + reach, *box[parameter]))
        if excess(outer) > 0:
            return float(brentq(excess, inner, outer, xtol=tolerance * scale[parameter]))
        inner, reach = outer, 2.5 * reach
    return float(limit)

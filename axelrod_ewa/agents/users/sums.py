"""An array's sum and mean, added up in NumPy's order.

Numba adds from left to right. That changes only the last digit, but the last digit breaks ties.
"""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from axelrod_ewa.agents.extensions import extending
from axelrod_ewa.agents.users.sites import Operand, Site

FUNCTIONS = {"sum": np.sum, "mean": np.mean}
# NumPy halves an array until its parts fit a block, and keeps eight running totals in each.
_BLOCK, _LANES = 128, 8


def result_type(function: Any, site: Site, values: Operand) -> Any:
    return site.signature(function, values).return_type


def calculate(function: Any, site: Site, values: Operand) -> Any:
    kind = values.type
    is_one_run = values.is_array and (kind.ndim == 1 or kind.layout == "C")
    if not (is_one_run and kind.dtype == types.float64):
        return site.call(lambda given: function(given), result_type(function, site, values), values)
    return site.call(_sum if function is np.sum else _mean, types.float64, values)


@extending.register_jitable
def _block_sum(flat: Any, start: int, count: int) -> float:
    total, rest = 0.0, start + count - count % _LANES
    if count >= _LANES:
        first_half = _two_lanes(flat, start, rest) + _two_lanes(flat, start + 2, rest)
        total += first_half + (
            _two_lanes(flat, start + 4, rest) + _two_lanes(flat, start + 6, rest)
        )
    for at in range(rest, start + count):
        total += flat[at]
    return total


@extending.register_jitable
def _two_lanes(flat: Any, start: int, stop: int) -> float:
    left = right = 0.0
    for at in range(start, stop, _LANES):
        left, right = left + flat[at], right + flat[at + 1]
    return left + right


@extending.register_jitable
def _sum(values: NDArray[np.float64]) -> float:
    if values.size <= _BLOCK:
        return _block_sum(values.flat, 0, values.size)
    # The sizes of the parts still to do, where 0 stands for adding the last two sums.
    pending, sums, start = [values.size], [0.0], 0
    while pending:
        count = pending.pop()
        if count > _BLOCK:
            half = count // 2 - count // 2 % _LANES
            pending += [0, count - half, half]
        elif count:
            sums.append(_block_sum(values.flat, start, count))
            start += count
        else:
            sums.append(sums.pop() + sums.pop())
    return sums[-1]


def _mean(values: NDArray[np.float64]) -> float:
    return _sum(values) / values.size if values.size else np.nan

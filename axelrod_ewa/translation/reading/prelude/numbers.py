"""Functions of numbers, from Python, NumPy and SciPy."""

import math
from typing import Any, NamedTuple

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives
from axelrod_ewa.translation.running.pure_functions import chi_squared_tail

_PYTHONS_OWN = op.BOOL, op.INT, op.FLOAT


def check_divisor(number: Any, divisor: Any) -> None:
    is_pythons = primitives.has_kind(number, *_PYTHONS_OWN)
    if is_pythons and primitives.has_kind(divisor, *_PYTHONS_OWN) and divisor == 0:
        raise ZeroDivisionError


def ceiling(number: Any, /) -> Any:
    return -math.floor(-number)


def quotient_and_remainder(number: Any, divisor: Any, /) -> Any:
    return number // divisor, number % divisor


def as_numpy(value: Any) -> Any:
    """An item as an array would hand it back."""
    if primitives.has_kind(value, op.OBJECT, op.OPAQUE, op.TEXT):
        return value
    if primitives.has_kind(value, op.BOOL, op.BOOL | op.NUMPY):
        return np.True_ if value else np.False_
    return value + np.int64(0)


def exact_mean(data: Any) -> Any:
    """``statistics.mean`` adds without rounding, so it gives up unless floats can do so too."""
    total = count = 0
    for item in data:
        primitives.expect_kind(item, *_PYTHONS_OWN)
        primitives.expect(abs(total) < 2**30 and abs(item) < 2**30 and item * 2**20 % 1 == 0)
        total, count = total + item, count + 1
    primitives.expect(count)
    is_whole = primitives.has_kind(total, op.INT) and total % count == 0
    return total // count if is_whole else total / count


def step_function(number: Any, at_zero: Any, /) -> Any:
    return np.float64(0 if number < 0 else 1 if number > 0 else at_zero)


def clipped(number: Any, low: Any, high: Any, /) -> Any:
    return np.minimum(np.maximum(number, low), high)


class ChiSquared(NamedTuple):
    statistic: float
    pvalue: float


def chi_squared_test(observed: Any, /) -> ChiSquared:
    """Of two counts against equal ones."""
    first, second = observed
    expected = np.float64(first + second) / 2
    first, second = first - expected, second - expected
    statistic = first * first / expected + second * second / expected
    return ChiSquared(statistic, chi_squared_tail(1.0, statistic))

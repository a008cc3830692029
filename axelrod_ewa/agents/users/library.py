"""The library functions that a user's compiled code may call. Anything else is refused.

Each is one that numba works out as Python does, or that ``functions.py`` makes it work out so.
"""

import math
import random
from typing import Any

import numpy as np


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# NumPy's functions, and arrays' methods, by what they return.
VIEWS = _names(
    "asarray ascontiguousarray atleast_1d atleast_2d diag expand_dims flip fliplr flipud ravel "
    "reshape swapaxes transpose"
)
COUNTS = _names(
    "all allclose any argmax argmin argsort argwhere array_equal bincount count_nonzero digitize "
    "flatnonzero isclose isin nonzero searchsorted"
)
MAYBE_PYTHONS = _names("allclose array_equal count_nonzero")
SUMS = _names("cumprod cumsum nanprod nansum prod sum trace")
WRITES = _names("fill fill_diagonal sort")
# NumPy itself works these out, and any ufunc that is not exact. Most of them round as they go.
LEFT_TO_NUMPY = _names(
    "arange argsort average clip convolve corrcoef cov det dot interp inv linspace matrix_power "
    "mean median nanmean nanstd nansum nanvar norm percentile pinv quantile solve std sum trace "
    "var vdot"
)
_EXACT_UFUNCS = _names(
    "absolute add bitwise_and bitwise_or bitwise_xor ceil copysign divide equal fabs floor fmax "
    "fmin gcd greater greater_equal invert isfinite isinf isnan lcm left_shift less less_equal "
    "logical_and logical_not logical_or logical_xor maximum minimum multiply negative not_equal "
    "positive right_shift rint sign signbit sqrt square subtract trunc"
)
_LACKING_AXIS = _names("all amax amin any cumprod cumsum max min prod ptp")  # in numba
_OTHERS = _names(
    "amax amin append around array astype column_stack concatenate copy delete diff empty "
    "empty_like eye flatten full full_like hstack identity kron max min nanmax nanmin ones "
    "ones_like outer ptp repeat roll round stack take tril triu unique vstack where "
    "zeros zeros_like"
)
NUMPY = VIEWS | COUNTS | SUMS | WRITES | LEFT_TO_NUMPY | _OTHERS
TRANSPOSING = _names("T swapaxes transpose")
LIST_WRITES = _names("append extend insert")
METHODS = NUMPY | LIST_WRITES | _names("clear count get index item items keys pop reverse values")

ROUNDINGS = (int, math.floor, math.ceil, math.trunc)
REAL_FUNCTIONS = tuple(
    getattr(math, name)
    for name in _names(
        "acos acosh asin asinh atan atan2 atanh copysign cos cosh degrees erf erfc exp expm1 fabs "
        "gamma hypot lgamma log log10 log1p log2 pow radians sin sinh sqrt tan tanh"
    )
)
PYTHONS_OWN = (math.gamma, math.hypot, math.lgamma)  # which are not the C library's
# These give Python's own numbers, whatever they are given.
TO_PYTHON = (
    *(bool, float, len, range, slice, str, math.gcd, math.isfinite, math.isinf, math.isnan),
    *ROUNDINGS,
    *REAL_FUNCTIONS,
)
# These give back what they are given, or parts of it.
PASSING_ON = (abs, enumerate, list, max, min, print, round, sorted, zip)


def numpy_name(callee: Any) -> str | None:
    """The name of one of the NumPy functions above."""
    name = getattr(callee, "__name__", "")
    is_numpys = name in NUMPY and any(callee is vars(each).get(name) for each in (np, np.linalg))
    return name if is_numpys else None


def is_left_to_numpy(callee: Any, name: str, has_axis: bool, has_float32: bool) -> bool:
    if isinstance(callee, np.ufunc):
        return name not in _EXACT_UFUNCS
    if name in ("around", "round"):
        return has_float32
    return name in LEFT_TO_NUMPY or (has_axis and name in _LACKING_AXIS)


def is_number_type(callee: Any) -> bool:
    return isinstance(callee, type) and issubclass(callee, np.bool_ | np.integer | np.floating)


def is_allowed(callee: Any) -> bool:
    return bool(
        callee in TO_PYTHON + PASSING_ON
        or numpy_name(callee)
        or is_number_type(callee)
        or isinstance(callee, np.ufunc)
        or (isinstance(callee, type) and issubclass(callee, Exception))
        or (isinstance(callee, type) and issubclass(callee, tuple) and _is_plain_record(callee))
    )


def _is_plain_record(kind: type) -> bool:
    """Numba would pass over the constructor of a named tuple's subclass."""
    return "_fields" in vars(kind)


def is_unseeded(value: Any) -> bool:
    owner = getattr(value, "__self__", value) if callable(value) else value
    generators = random.Random | np.random.RandomState | np.random.Generator
    return value is random or value is np.random or isinstance(owner, generators)


def written_out(callee: Any, arguments: int) -> Any:
    """A built-in in plain Python, which is compiled with the same checks as the user's code."""
    return _WRITTEN_OUT.get((callee, arguments))


def _sum(values: Any, total: Any = 0) -> Any:
    for value in values:
        total = total + value
    return total


def _max(values: Any) -> Any:
    best = values[0]
    for value in values:
        best = max(best, value)
    return best


def _min(values: Any) -> Any:
    best = values[0]
    for value in values:
        best = min(best, value)
    return best


def _any(values: Any) -> bool:
    return len([value for value in values if value]) > 0


def _all(values: Any) -> bool:
    return len([value for value in values if not value]) == 0


def _divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


def _pow(base: Any, exponent: Any) -> Any:
    return base**exponent


def _clip(values: Any, least: Any, most: Any) -> Any:
    if most is None:
        return np.maximum(values, least)
    if least is None:
        return np.minimum(values, most)
    return np.minimum(np.maximum(values, least), most)


_WRITTEN_OUT = {
    (np.clip, 3): _clip,
    (sum, 1): _sum,
    (sum, 2): _sum,
    (max, 1): _max,
    (min, 1): _min,
    (any, 1): _any,
    (all, 1): _all,
    (divmod, 2): _divmod,
    (pow, 2): _pow,
}

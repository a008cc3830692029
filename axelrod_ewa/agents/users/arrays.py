"""Checks on indices, on stores, and on operations with whole arrays."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba import types
from numpy.typing import NDArray

from axelrod_ewa.agents.users.arithmetic import dtype_of, narrowed
from axelrod_ewa.agents.users.facts import PYTHON, united
from axelrod_ewa.agents.users.flow import COMPARISONS
from axelrod_ewa.agents.users.sites import NUMBERS, Operand, Site
from axelrod_ewa.checks import InputError

TUPLES: Any = types.BaseTuple
OUT_OF_RANGE = IndexError, "uses an index that is out of range"
_POWERS = (operator.pow, np.power)
_SHIFTS = (operator.lshift, operator.rshift, np.left_shift, np.right_shift)
_BREADTHS = ("truth value", "whole number", "fraction")


def check_index(site: Site, target: Operand, index: Operand) -> None:
    """Numba checks only a plain index into an array or a tuple."""
    builder = site.builder
    if isinstance(target.type, types.List | types.NumpyFlatType) and index.is_number:
        position, length = site.whole(index), site.usual(len, target).value
        is_low = builder.icmp_signed("<", position, builder.neg(length))
        is_high = builder.icmp_signed(">=", position, length)
        site.stop_if(builder.or_(is_low, is_high), *OUT_OF_RANGE)
        if isinstance(target.type, types.NumpyFlatType):
            is_negative = builder.icmp_signed("<", position, position.type(0))
            site.stop_if(is_negative, IndexError, "uses a negative index into flat; use ravel()")
    if not target.is_array:
        return
    parts = _members(site, index) if isinstance(index.type, TUPLES) else [index]
    is_plain = all(each.type not in (types.none, types.ellipsis) for each in parts)
    for axis, part in enumerate(parts):
        if part.is_bool:
            site.refuse("uses a truth value as an index, which to NumPy is a mask; use int()")
        if isinstance(part.type, (types.List, TUPLES)) or (part.is_array and not is_plain):
            site.refuse("uses a kind of index that compiled code cannot check; use a loop")
        if part.is_array:
            if any(isinstance(each.type, types.SliceType) for each in parts[:axis]):
                site.findings.reordering = site.line  # NumPy makes the chosen axis the outermost
            check = _misfits if part.type.dtype == types.boolean else _overruns
            place = Operand(types.intp, value=site.context.get_constant(types.intp, axis))
            site.stop_if(site.call(check, types.boolean, target, part, place), *OUT_OF_RANGE)


def _members(site: Site, held: Operand) -> list[Operand]:
    values = (site.builder.extract_value(held.value, at) for at in range(len(held.type)))
    return [Operand(kind, held.facts, each) for kind, each in zip(held.type, values, strict=True)]


def _misfits(array: NDArray[Any], mask: NDArray[np.bool_], axis: int) -> bool:
    is_misfit = False
    for inner in range(mask.ndim):
        is_misfit |= mask.shape[inner] != array.shape[axis + inner]
    return is_misfit


def _overruns(array: NDArray[Any], indices: NDArray[np.int64], axis: int) -> bool:
    is_outside = False
    for index in indices.flat:
        is_outside |= not -array.shape[axis] <= index < array.shape[axis]
    return is_outside


def check_write(site: Site, target: Operand) -> None:
    if isinstance(target.type, types.Array | types.NumpyFlatType):
        if not getattr(target.type, "array_type", target.type).mutable:
            site.refuse("writes to an array that is a constant, a global or read-only; use a copy")
        for origin in target.facts.origins:
            site.findings.written.setdefault(origin, site.line)


def check_item_store(site: Site, target: Operand, value: Operand) -> None:
    check_write(site, target)
    held = getattr(target.type, "array_type", target.type)
    what = "an array" if isinstance(held, types.Array) else "a list"
    check_store(site, what, getattr(held, "value_type", getattr(held, "dtype", None)), value)


def check_store(site: Site, what: str, held: Any, value: Operand) -> None:
    """Refuse to round a number that is stored, and stop if it does not fit."""
    if not isinstance(held, NUMBERS):
        return
    _check_breadth(site, what, held, _breadth(value.type))
    if value.is_number:
        narrowed(site, value, dtype_of(held))


def _check_breadth(site: Site, what: str, held: Any, stored: int) -> None:
    if stored > _breadth(held):
        site.refuse(
            f"stores a {_BREADTHS[stored]} in {what} that began as a {_BREADTHS[_breadth(held)]}, "
            "which would round it; begin with 0.0 rather than 0 or False, or convert it with "
            "int() or bool()"
        )


def _breadth(kind: Any) -> int:
    if isinstance(kind, TUPLES):
        return max(map(_breadth, kind), default=0)
    kind = getattr(kind, "dtype", kind)
    return 0 if isinstance(kind, types.Boolean) else 1 if isinstance(kind, types.Integer) else 2


def result_type(site: Site, function: Any, in_place: Any, *operands: Operand) -> Any:
    """Of an operator on arrays, lists or tuples. ``in_place`` is its form with ``=``, if used."""
    if in_place and operands[0].is_array:
        stored = 2 if function is operator.truediv else _breadth(operands[1].type)
        _check_breadth(site, "an array", operands[0].type, stored)
        return operands[0].type
    adapted = [
        each._replace(type=numba.from_dtype(dtype)) if dtype else each
        for each, dtype in zip(operands, _adapted_types(function, operands), strict=True)
    ]
    return site.signature(_chosen(function, in_place, operands[0]), *adapted).return_type


def calculate(site: Site, function: Any, in_place: Any, *operands: Operand) -> Any:
    adapted = [
        narrowed(site, each, dtype) if dtype else each
        for each, dtype in zip(operands, _adapted_types(function, operands), strict=True)
    ]
    check_second_operand(function, site, *operands)
    if in_place and isinstance(operands[0].type, types.List) and function is operator.add:
        check_item_store(site, *operands)
    if in_place:
        check_write(site, operands[0])
        _check_broadcast(site, *operands)
    result = site.usual(_chosen(function, in_place, operands[0]), *adapted)
    if not in_place and result.is_array:
        check_same_type(site, function, result, *operands)
        note_order(site, result, *operands)
    return result.value


def _check_broadcast(site: Site, target: Operand, value: Operand) -> None:
    """Numba does not check that an array fits the one that it changes in place."""
    if not (target.is_array and value.is_array):
        return
    if value.type.ndim > target.type.ndim:
        site.refuse("changes an array by one that has more dimensions")
    builder = site.builder
    for own, other in zip(site.shape(target)[::-1], site.shape(value)[::-1], strict=False):
        misfits = (builder.icmp_signed("!=", other, each) for each in (own, own.type(1)))
        site.stop_if(builder.and_(*misfits), InputError, "changes an array by one of another shape")


def _chosen(function: Any, in_place: Any, first: Operand) -> Any:
    return in_place if in_place and isinstance(first.type, types.Array | types.List) else function


def _adapted_types(function: Any, operands: Sequence[Operand]) -> list[np.dtype[Any] | None]:
    """NumPy takes a Python number to be of the type of the narrow array beside it."""
    arrays = [each for each in operands if each.is_array and each.facts.narrow]
    if not arrays or (function in COMPARISONS and _breadth(arrays[0].type) < 2):
        return [None] * len(operands)
    return [
        np.result_type(sample_of(arrays[0]), sample_of(each))
        if each.is_number and each.facts.is_python
        else None
        for each in operands
    ]


def check_second_operand(function: Any, site: Site, *operands: Operand) -> None:
    """Of a power or a shift, on whole numbers."""
    if function not in _POWERS + _SHIFTS or _breadth(operands[0].type) == 2:
        return
    first, second = operands
    if _breadth(second.type) == 1:
        most = 8 * dtype_of(first.type).itemsize - 1 if function in _SHIFTS else 2**63 - 1
        bound = Operand(types.int64, value=site.context.get_constant(types.int64, most))
        reason = "raises whole numbers to a negative power, or shifts them out of range"
        site.stop_if(site.call(_is_outside, types.boolean, second, bound), InputError, reason)


def _is_outside(numbers: Any, most: int) -> bool:
    is_outside = False
    for number in np.asarray(numbers).flat:
        is_outside |= not 0 <= number <= most
    return is_outside


def check_sorted(site: Site, values: Operand) -> None:
    """Where NaN ends up in a list depends on the way of sorting."""
    if isinstance(values.type, types.List) and _breadth(values.type.dtype) == 2:
        has_nan = site.call(_has_nan, types.boolean, values)
        site.stop_if(has_nan, InputError, "sorts a list that holds NaN")


def _has_nan(values: Any) -> bool:
    has_nan = False
    for value in values:
        has_nan |= value != value
    return has_nan


def check_diagonal(site: Site, array: Operand) -> None:
    if array.is_array and array.type.ndim > 1:
        site.refuse("takes a diagonal, which NumPy shares and numba copies; use a loop")


def check_same_type(site: Site, function: Callable[..., Any], result: Operand, *given: Any) -> None:
    """Numba widens NumPy's narrow types by rules of its own, so NumPy is tried on a sample."""
    if not united(each.facts for each in given).narrow or not (result.is_number or result.is_array):
        return
    try:
        with np.errstate(all="ignore"):
            expected = np.asarray(function(*map(sample_of, given))).dtype
    except Exception:  # The sample may be of the wrong shape.
        return
    if expected != dtype_of(result.type):
        site.refuse(
            f"would compute in {dtype_of(result.type)} where NumPy computes in {expected}; "
            "use arrays of float64 or int64"
        )


def sample_of(operand: Operand) -> Any:
    """A value of this type that suits most of NumPy's functions."""
    kind = operand.type
    if isinstance(kind, TUPLES):
        return tuple(sample_of(operand._replace(type=each)) for each in kind)
    if isinstance(kind, types.List):
        return [sample_of(operand._replace(type=kind.dtype))] * 2
    if operand.is_array:
        pattern = np.eye(2) if kind.ndim > 1 else np.ones(())
        return np.broadcast_to(pattern, (2,) * kind.ndim).astype(dtype_of(kind))
    if not operand.is_number:
        return dtype_of(kind)
    number = dtype_of(kind).type(1)
    return number.item() if PYTHON in operand.facts.kinds else number


def note_order(site: Site, made: Operand, *operands: Operand) -> None:
    """NumPy lays a new table out as its operands lie, and later adds it up in that order."""
    turned = "FA" if site.findings.transposes else "F"
    tables = (each for each in operands if each.is_array and each.type.ndim > 1)
    if made.is_array and made.type.ndim > 1 and any(x.type.layout in turned for x in tables):
        site.findings.reordering = site.line


def unshared_type(site: Site, operand: Operand) -> Any:
    return site.signature(np.copy, operand).return_type if operand.is_array else operand.type


def unshared(site: Site, operand: Operand) -> Any:
    """NumPy allows for an array that overlaps the one that it is changing, and numba does not."""
    if operand.is_array:
        return site.usual(np.copy, operand).value
    return site.returned(operand, operand.type)

"""Python's operators on numbers. Each gives what Python gives, or stops."""

import math
import operator
from functools import reduce
from typing import Any

import numba
import numpy as np
from numba import types

from axelrod_ewa.agents.users import numpy_loops
from axelrod_ewa.agents.users.facts import promoted
from axelrod_ewa.agents.users.flow import COMPARISONS
from axelrod_ewa.agents.users.sites import OVERFLOW, Operand, Site
from axelrod_ewa.checks import InputError

_BITWISE = (operator.and_, operator.or_, operator.xor)
_DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
_FOR_WHOLE_NUMBERS = (*_BITWISE, operator.lshift, operator.rshift, operator.invert)
_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_OPERATORS = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.square: operator.mul,
    np.power: operator.pow,
}
_ZERO_DIVISION = ZeroDivisionError, "divides by zero"
_EXACT = 2.0**53


def working_type(site: Site, function: Any, *operands: Operand) -> Any:
    """The type in which an operation is carried out."""
    result = promoted(*(each.facts for each in operands))
    if all(each.is_bool for each in operands) and (function in _BITWISE or not result.is_python):
        if function in (*_BITWISE, operator.add, operator.mul, abs):
            return types.boolean
        if function is operator.invert and result.is_numpy:
            return types.boolean
        if function in (operator.sub, operator.neg, operator.pos, operator.invert):
            site.refuse("does arithmetic on NumPy's truth values; convert them with int()")
    if function is not operator.truediv and not any(each.is_float for each in operands):
        return types.int64
    if function in _FOR_WHOLE_NUMBERS:
        site.refuse("uses the bits of a number that is not always whole")
    if "float32" not in result.kinds:
        return types.float64
    if len(result.kinds) > 1:
        site.refuse("may work in float32 or in float64; convert with float(), or use float64 alone")
    return types.float32


def result_type(site: Site, function: Any, *operands: Operand) -> Any:
    return types.boolean if function in COMPARISONS else working_type(site, function, *operands)


def calculate(site: Site, function: Any, *operands: Operand) -> Any:
    kind, result = working_type(site, function, *operands), promoted(*(x.facts for x in operands))
    if function is operator.pow and kind == types.float64:
        return _power(site, result.is_numpy, *operands)
    if kind == types.int64:
        operands = tuple(Operand(kind, each.facts, site.whole(each)) for each in operands)
    operands = tuple(site.converted(each, kind) for each in operands)
    if function in COMPARISONS:
        return site.usual(function, *operands).value
    if kind == types.boolean:
        return _on_truths(site, function, *(each.value for each in operands))
    if kind != types.int64:
        return _on_floats(site, function, result.is_numpy, *operands)
    value = _on_whole_numbers(site, function, *operands)
    for narrow in sorted(result.narrow - {"float32"}):
        site.check_fits(value, narrow)
    return value


def check_ufunc(ufunc: Any, site: Site, *operands: Operand) -> None:
    """Numba's result is undefined if whole numbers overflow, so they stop as with an operator."""
    if ufunc in _OPERATORS and all(each.is_number and not each.is_float for each in operands):
        wholes = [Operand(types.int64, value=site.whole(each)) for each in operands]
        _on_whole_numbers(site, _OPERATORS[ufunc], *wholes)


def _on_truths(site: Site, function: Any, first: Any, second: Any = None) -> Any:
    builder = site.builder
    if second is None:
        return builder.not_(first) if function is operator.invert else first
    if function is operator.add:
        reason = "adds two of NumPy's truth values, which makes True and not 2; use int() on one"
        site.stop_if(builder.and_(first, second), InputError, reason)
    name = {operator.add: "or_", operator.mul: "and_"}.get(function, function.__name__)
    return getattr(builder, name)(first, second)


def _on_whole_numbers(site: Site, function: Any, *operands: Operand) -> Any:
    builder = site.builder
    first, second = operands[0].value, operands[-1].value
    number = first.type

    def compared(value: Any, relation: str, bound: int) -> Any:
        return builder.icmp_signed(relation, value, number(bound))

    if function in _WITH_OVERFLOW:
        result = getattr(builder, f"{_WITH_OVERFLOW[function]}_with_overflow")(first, second)
        site.stop_if(builder.extract_value(result, 1), *OVERFLOW)
        return builder.extract_value(result, 0)
    if function in (operator.lshift, operator.rshift):
        site.stop_if(compared(second, "<", 0), InputError, "shifts by a negative count")
        count = builder.select(compared(second, ">", 63), number(63), second)
        if function is operator.rshift:
            return builder.ashr(first, count)
        shifted = builder.shl(first, count)
        is_lost = builder.icmp_signed("!=", builder.ashr(shifted, count), first)
        is_far = builder.and_(compared(second, ">", 63), compared(first, "!=", 0))
        site.stop_if(builder.or_(is_lost, is_far), *OVERFLOW)
        return shifted
    if function in _DIVISIONS:
        site.stop_if(compared(second, "==", 0), *_ZERO_DIVISION)
    if function in (operator.neg, abs, operator.floordiv):
        site.stop_if(compared(first, "==", -(2**63)), *OVERFLOW)
    if function is operator.pow:
        reason = "raises a whole number to a negative power; write the base as a float, as in 2.0"
        site.stop_if(compared(second, "<", 0), InputError, reason)
        rough = site.native("pow", *(site.cast(each, types.float64) for each in operands))
        site.stop_if(builder.not_(site.is_below(rough, 2.0**63)), *OVERFLOW)
    return site.cast(site.usual(function, *operands), types.int64)


def _on_floats(site: Site, function: Any, is_numpy: bool, *operands: Operand) -> Any:
    """NumPy's floats give an infinity or NaN where Python's raise an error."""
    builder, kind = site.builder, operands[0].type
    first, second = operands[0].value, operands[-1].value
    if function is operator.pow:
        return site.power(first, second)
    if function in _DIVISIONS and not (is_numpy and function is operator.truediv):
        site.stop_if(builder.fcmp_ordered("==", second, second.type(0)), *_ZERO_DIVISION)
    if function in (operator.floordiv, operator.mod):
        # Numba holds a variable as a float throughout if it is ever one, and so rounds large ones.
        is_large = builder.fcmp_ordered(">", site.native("fabs", first), first.type(_EXACT))
        site.stop_if(
            is_large, OverflowError, "divides a float too large to have an exact remainder"
        )
    return site.cast(site.usual(function, *operands), kind)


def _power(site: Site, is_numpy: bool, *operands: Operand) -> Any:
    """NumPy gives its own whole number beside Python's float to ``np.power``, not to C's."""
    floats = [site.cast(each, types.float64) for each in operands]
    power = site.power(*floats)
    if not is_numpy:
        check_real(site, "a power", power, *floats)
    whole, other = sorted(operands, key=lambda each: each.is_float)
    if whole.is_float or whole.facts.is_python or other.facts.is_numpy:
        return power
    numpys = numpy_loops.elementwise(np.power, site, *operands)
    if not (whole.facts.is_numpy and other.facts.is_python):
        reason = "takes a power that NumPy and Python round apart; convert both with float()"
        site.stop_if(site.builder.fcmp_ordered("!=", power, numpys), InputError, reason)
    return numpys


def check_real(site: Site, what: str, result: Any, *arguments: Any) -> None:
    """Stop where Python's ``math`` would raise an error."""
    builder = site.builder
    with builder.if_then(builder.not_(site.is_below(result, math.inf)), likely=False):
        are_numbers = (builder.fcmp_ordered("ord", each, each) for each in arguments)
        is_nan = builder.fcmp_unordered("uno", result, result)
        is_undefined = reduce(builder.and_, are_numbers, is_nan)
        site.stop_if(is_undefined, InputError, f"takes {what} outside its domain")
        are_finite = reduce(builder.and_, (site.is_below(each, math.inf) for each in arguments))
        is_pole = builder.fcmp_ordered("==", arguments[0], result.type(0))
        site.stop_if(builder.and_(are_finite, is_pole), InputError, f"takes {what} of zero")
        reason = f"takes {what} whose result is too large; NumPy's function would give infinity"
        site.stop_if(are_finite, OverflowError, reason)


def dtype_of(kind: Any) -> np.dtype[Any]:
    """NumPy's type for numba's type of a number, or of an array's numbers."""
    return np.dtype(str(getattr(kind, "dtype", kind)))


def narrowed(site: Site, operand: Operand, dtype: np.dtype[Any]) -> Operand:
    """A number as one of NumPy's types, into which it must fit."""
    if dtype.kind in "iu":
        operand = Operand(types.int64, operand.facts, site.whole(operand))
        if dtype != np.int64:
            site.check_fits(operand.value, dtype)
    return site.converted(operand, numba.from_dtype(dtype))

"""The built-in and ``math`` functions that numba would work out otherwise than Python."""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from numba import types

from axelrod_ewa.agents.users import arithmetic, arrays, library, numpy_loops
from axelrod_ewa.agents.users.numpy_calls import NumpyCall
from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.checks import InputError

# What generates an operation's code, and what gives its type. Both take a site and the operands.
Operation = tuple[Callable[..., Any], Callable[..., Any]]
_MOST_DIGITS = 22  # beyond this, a power of ten is not exact


def operator_for(function: Any, in_place: Any = None) -> Operation:
    def generate(site: Site, *operands: Operand) -> Any:
        if all(each.is_number for each in operands):
            return arithmetic.calculate(site, function, *operands)
        if not _needs_numpy(function, *operands):
            return arrays.calculate(site, function, in_place, *operands)
        if not (in_place and operands[0].is_array):
            return NumpyCall(function).generate(site, *operands)
        arrays.check_write(site, operands[0])
        call = NumpyCall(in_place)
        kind = call.result_type(site, *operands)
        site.release(Operand(kind, value=call.generate(site, *operands)))
        return site.returned(operands[0], operands[0].type)

    def result_type(site: Site, *operands: Operand) -> Any:
        if all(each.is_number for each in operands):
            return arithmetic.result_type(site, function, *operands)
        if _needs_numpy(function, *operands) and not (in_place and operands[0].is_array):
            return NumpyCall(function).result_type(site, *operands)
        return arrays.result_type(site, function, in_place, *operands)

    return generate, result_type


def _needs_numpy(function: Any, *operands: Operand) -> bool:
    kinds = (getattr(each.type, "dtype", each.type) for each in operands)
    has_floats = any(isinstance(each, types.Float) for each in kinds)
    return function is operator.matmul or (function in numpy_loops.UFUNCS and has_floats)


def replacement_for(callee: Any, arguments: int) -> Operation | None:
    if callee is abs:
        return operator_for(abs)
    if callee in (max, min):
        return partial(_extreme, ">" if callee is max else "<"), _common_type
    if callee is round and arguments == 2:
        return _round_to_digits, lambda site, number, _: _common_type(site, number)
    if callee is round or callee in library.ROUNDINGS:
        return partial(_whole, callee), lambda *_: types.int64
    if callee in library.REAL_FUNCTIONS:
        return partial(_real, callee), lambda *_: types.float64
    if callee is float or library.is_number_type(callee):
        return partial(_converted, np.dtype(callee)), lambda *_: getattr(types, _name(callee))
    return None


def _name(kind: Any) -> str:
    return np.dtype(kind).name.replace("bool", "boolean")


def _check_numbers(site: Site, *operands: Operand) -> None:
    for each in operands:
        if not each.is_number:
            site.refuse(f"gives {each.type} to a function that takes a number")


def _common_type(site: Site, *operands: Operand) -> Any:
    _check_numbers(site, *operands)
    if all(each.is_bool for each in operands):
        return types.boolean
    return types.float64 if any(each.is_float for each in operands) else types.int64


def _extreme(relation: str, site: Site, *operands: Operand) -> Any:
    """Python keeps the first unless a later one beats it, which decides what becomes of NaN."""
    builder, kind = site.builder, _common_type(site, *operands)
    values = [site.whole(x) if kind == types.int64 else site.cast(x, kind) for x in operands]
    compare = {types.float64: builder.fcmp_ordered, types.int64: builder.icmp_signed}.get(
        kind, builder.icmp_unsigned
    )
    return reduce(lambda best, x: builder.select(compare(relation, x, best), x, best), values)


def _whole(function: Any, site: Site, number: Operand) -> Any:
    _check_numbers(site, number)
    if not number.is_float:
        return site.whole(number)
    name = {int: "trunc", round: "rint"}.get(function, function.__name__)
    builder, rounded = site.builder, site.native(name, site.cast(number, types.float64))
    site.stop_if(builder.fcmp_unordered("uno", rounded, rounded), InputError, "rounds NaN")
    reason = "rounds a number that is infinite, or too large for 64 bits"
    site.stop_if(builder.not_(site.is_below(rounded, 2.0**63)), OverflowError, reason)
    return site.cast(Operand(types.float64, value=rounded), types.int64)


def _converted(dtype: np.dtype[Any], site: Site, number: Operand) -> Any:
    _check_numbers(site, number)
    if dtype.kind in "iu":
        number = Operand(types.int64, value=_whole(int, site, number))
    return arithmetic.narrowed(site, number, dtype).value


def _real(function: Any, site: Site, *operands: Operand) -> Any:
    _check_numbers(site, *operands)
    floats = [site.converted(each, types.float64) for each in operands]
    if function is math.log and len(floats) == 2:
        logarithms = (Operand(types.float64, value=_real(math.log, site, x)) for x in floats)
        return arithmetic.calculate(site, operator.truediv, *logarithms)
    if function in library.PYTHONS_OWN:
        return NumpyCall(function).generate(site, *floats)
    values = [each.value for each in floats]
    result = site.power(*values) if function is math.pow else site.usual(function, *floats).value
    arithmetic.check_real(site, f"math.{function.__name__}", result, *values)
    return result


def _round_to_digits(site: Site, number: Operand, digits: Operand) -> Any:
    """NumPy rounds the product with a power of ten, and Python the exact value."""
    builder, count = site.builder, site.whole(digits)
    is_unusual = builder.icmp_unsigned(">", count, count.type(_MOST_DIGITS))
    site.stop_if(is_unusual, InputError, f"must round to between 0 and {_MOST_DIGITS} digits")
    if not number.is_float:
        return site.cast(number, _common_type(site, number))
    if "float32" in number.facts.kinds:
        site.refuse("rounds a float32; convert it with float()")
    value, real = site.cast(number, types.float64), site.context.get_value_type(types.float64)
    scale = site.native("pow", real(10), builder.sitofp(count, real))
    scaled = builder.fmul(value, scale)
    numpys = site.native("rint", scaled)
    if number.facts.is_numpy:
        return builder.fdiv(numpys, scale)
    # They differ where the product was itself rounded to a half.
    lost = site.native("fma", value, scale, builder.fneg(scaled))
    is_half = builder.fcmp_ordered(
        "==", site.native("fabs", builder.fsub(scaled, numpys)), real(0.5)
    )
    is_misled = builder.and_(is_half, builder.fcmp_ordered("!=", lost, real(0)))
    nearer = builder.fadd(scaled, site.native("copysign", real(0.5), lost))
    pythons = builder.select(is_misled, nearer, numpys)
    if not number.facts.is_python:
        reason = "rounds a half that NumPy and Python round apart; convert it with float()"
        site.stop_if(builder.fcmp_ordered("!=", pythons, numpys), InputError, reason)
    return builder.select(site.is_below(scaled, 2.0**53), builder.fdiv(pythons, scale), value)


def check_identity(site: Site, *boxes: Operand) -> None:
    """To numba, equal numbers are identical."""
    operands = [each._replace(type=types.unliteral(each.type[0])) for each in boxes]
    are_truths = all(each.is_bool and each.facts.is_python for each in operands)
    are_choices = all(isinstance(each.type, types.EnumMember) for each in operands)
    if not (are_truths or are_choices or any(each.type == types.none for each in operands)):
        site.refuse("compares with is; use ==")


def _exponent_type(site: Site, base: Operand, exponent: Operand) -> Any:
    """To a negative power, Python's whole numbers give a float, and NumPy's an error."""
    are_pythons = all(each.is_number and not each.facts.is_numpy for each in (base, exponent))
    return types.float64 if are_pythons else exponent.type


def _as_exponent(site: Site, base: Operand, exponent: Operand) -> Any:
    return site.returned(exponent, _exponent_type(site, base, exponent))


def _even_type(site: Site, values: Operand) -> Any:
    """Numba cannot loop over a tuple of both whole numbers and floats."""
    if not isinstance(values.type, types.Tuple) or not values.type:
        return values.type
    members = (Operand(types.unliteral(each)) for each in values.type)
    return types.UniTuple(_common_type(site, *members), len(values.type))


NEGATED_EXPONENT: Operation = _as_exponent, _exponent_type
EVENED: Operation = lambda site, values: site.returned(values, _even_type(site, values)), _even_type

"""NumPy's own inner loops, which compiled code calls by their address and without the GIL.

They decide a float's last digit, which breaks ties: NumPy adds in pairs, multiplies matrices with
its own BLAS, and has a vectorised ``exp`` on some processors. Each function here takes the operands
for which it knows just how NumPy would call the loop.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from axelrod_ewa.agents.users.numba_ir import cgutils
from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.checks import InputError

# The operators that numba works out otherwise on arrays of floats.
UFUNCS = {operator.pow: np.power, operator.floordiv: np.floor_divide}
_WORD, _FLOAT = ir.IntType(64), ir.DoubleType()
_LOOP = ir.FunctionType(ir.IntType(32), [_WORD] * 5)
_POINTER_IN = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
_SUMMED_AT_ONCE = np.getbufsize() if np.lib.NumpyVersion(np.__version__) < "2.3.0" else 2**62
with np.errstate(all="ignore"):
    # Older loops lack the shortcuts of ``**``, such as a square root for the power 0.5.
    _HAS_SHORTCUTS = np.isnan(np.power([-np.inf], 0.5)[0])


def shortcut_for(function: Any, *operands: Operand) -> Callable[..., Any] | None:
    """What generates this call, if it gives float64 and a loop can stand in for it."""
    if not hasattr(np.ufunc, "_get_strided_loop"):  # which NumPy calls experimental
        return None
    arrays = [each for each in operands if each.is_array]
    are_floats = all(each.type.dtype == types.float64 for each in arrays)
    is_one_run = len(arrays) == 1 and (arrays[0].type.ndim == 1 or arrays[0].type.layout == "C")
    if function in _SUMMARIES and len(operands) == 1 and is_one_run:
        return _SUMMARIES[function] if are_floats else partial(_of_whole, _SUMMARIES[function])
    if any(each.facts.narrow or not (each.is_array or each.is_number) for each in operands):
        return None
    if function in (operator.matmul, np.matmul, np.dot):
        shapes = [(each.type.ndim, each.type.layout) for each in arrays]
        is_like_matmul = function is not np.dot or sorted(shapes)[:1] == [(1, "C")]
        is_known = all(ndim <= 2 and layout == "C" for ndim, layout in shapes)
        return _product if len(arrays) == 2 and are_floats and is_known and is_like_matmul else None
    if function is not operator.pow or _HAS_SHORTCUTS or operands[0].is_number:
        function = UFUNCS.get(function, function)
    if isinstance(function, np.ufunc) and not function.signature and (is_one_run or not arrays):
        return partial(elementwise, function)
    return None


@cache
def _loop_of(ufunc: Any) -> tuple[list[int], Any]:
    """The addresses of the loop for float64, its context and its data, and what owns them."""
    _, capsule = ufunc._resolve_dtypes_and_context((np.dtype(float),) * ufunc.nargs)
    ufunc._get_strided_loop(capsule)
    pointer_in = _POINTER_IN(("PyCapsule_GetPointer", ctypes.pythonapi))
    start = pointer_in(capsule, b"numpy_1.24_ufunc_call_info")
    return list((ctypes.c_int64 * 3).from_address(start)), capsule


def _run(site: Site, ufunc: Any, places: Sequence[Any], sizes: Any, strides: Any) -> None:
    builder = site.builder
    loop, context, data = map(_WORD, _loop_of(ufunc)[0])
    addresses = [builder.ptrtoint(each, _WORD) for each in places]
    lists = []
    for values in addresses, sizes, strides:
        words = [_WORD(each) if type(each) is int else each for each in values]
        lists.append(builder.ptrtoint(site.on_stack(cgutils.pack_array(builder, words)), _WORD))
    builder.call(builder.inttoptr(loop, _LOOP.as_pointer()), [context, *lists, data])


def _as_run(site: Site, operand: Operand) -> tuple[Any, Any]:
    """Where the first number is, and how far apart the rest are."""
    if operand.is_number:
        return site.on_stack(site.cast(operand, types.float64)), 0
    array = site.array(operand)
    is_vector = operand.type.ndim == 1
    return array.data, site.builder.extract_value(array.strides, 0) if is_vector else _WORD(8)


def elementwise(ufunc: Any, site: Site, *operands: Operand) -> Any:
    given = next((each for each in operands if each.is_array), None)
    if not given:
        result = site.on_stack(_FLOAT(0))
        places, strides = zip(*(_as_run(site, each) for each in operands), strict=True)
        _run(site, ufunc, [*places, result], [1], [*strides, 0])
        return site.builder.load(result)
    if given.type.dtype == types.float64:
        made = site.usual(np.empty_like, given)
    else:
        made = _as_floats(site, given)
        operands = tuple(made if each is given else each for each in operands)
    places, strides = zip(*(_as_run(site, each) for each in (*operands, made)), strict=True)
    _run(site, ufunc, places, [site.array(made).nitems], strides)
    return made.value


def _as_floats(site: Site, values: Operand) -> Operand:
    kind = types.Array(types.float64, values.type.ndim, "C")
    return Operand(kind, value=site.call(lambda given: given.astype(np.float64), kind, values))


def _of_whole(summary: Callable[..., Any], site: Site, values: Operand) -> Any:
    floats = _as_floats(site, values)
    result = summary(site, floats)
    site.release(floats)
    return result


def _sum(site: Site, values: Operand) -> Any:
    total, (first, stride) = site.on_stack(_FLOAT(0)), _as_run(site, values)
    builder, count, most = site.builder, site.array(values).nitems, _WORD(_SUMMED_AT_ONCE)
    with cgutils.for_range_slice(builder, _WORD(0), count, most) as (start, _):
        place = cgutils.pointer_add(builder, first, builder.mul(start, stride))
        left = builder.sub(count, start)
        size = builder.select(builder.icmp_signed("<", left, most), left, most)
        _run(site, np.add, [total, place, total], [size], [0, stride, 0])
    return site.builder.load(total)


def _mean(site: Site, values: Operand) -> Any:
    count = site.builder.sitofp(site.array(values).nitems, _FLOAT)
    return site.builder.fdiv(_sum(site, values), count)


def _variance(site: Site, values: Operand) -> Any:
    made = [site.usual(operator.sub, values, Operand(types.float64, value=_mean(site, values)))]
    made.append(site.usual(np.square, made[0]))
    variance = _mean(site, made[1])
    site.release(*made)
    return variance


_SUMMARIES = {
    np.sum: _sum,
    np.mean: _mean,
    np.var: _variance,
    np.std: lambda site, values: site.native("sqrt", _variance(site, values)),
}


def _product(site: Site, left: Operand, right: Operand) -> Any:
    """A vector is one row on the left, and one column on the right."""
    builder = site.builder
    (*rows, inner), (others_inner, *columns) = site.shape(left), site.shape(right)
    reason = "multiplies arrays whose shapes do not fit"
    site.stop_if(builder.icmp_signed("!=", inner, others_inner), InputError, reason)
    made = None
    if shape := rows + columns:
        kind = types.UniTuple(types.intp, len(shape))
        made = site.usual(
            np.empty, Operand(kind, value=site.context.make_tuple(builder, kind, shape))
        )
    result = site.array(made).data if made else site.on_stack(_FLOAT(0))
    row = builder.mul(inner, _WORD(8)) if rows else 0
    down, across = (builder.mul(columns[0], _WORD(8)), 8) if columns else (8, 0)
    _run(
        site,
        np.matmul,
        [site.array(left).data, site.array(right).data, result],
        [1, *(rows or [1]), inner, *(columns or [1])],
        [0, 0, 0, row, 8, down, across, down if rows else 0, across],
    )
    return made.value if made else builder.load(result)

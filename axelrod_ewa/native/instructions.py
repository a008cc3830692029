"""Processor instructions that Python has no operator for."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.numba_internals import lacks_fused_multiply_add


@lean_kernel(forceinline=True)
def multiply_add(first: Any, second: Any, addend: Any) -> Any:
    """``first × second + addend`` in ``np.float32``, without rounding the product."""
    return _multiply_add(first, second, addend)


@lean_kernel(forceinline=True)
def trailing_zeros(word: np.uint64) -> np.uint64:
    """The position of the lowest bit that is set, or 64."""
    return _trailing_zeros(word)


def _reinterpret(_: Any, number: Any, kind: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(kind.instance_type))

    return kind.instance_type(number, kind), generate


# A number's bits as another type of the same width. Its ``view`` is slow to compile.
reinterpreted: Any = intrinsic(_reinterpret)


def _fuse(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not lacks_fused_multiply_add(context):
        return builder.fma(*values)
    # The C library would stand in for the instruction, one number at a time. The product is exact
    # in double precision, and rounding the sum twice changes about one result in 2²⁹.
    double = context.get_value_type(numba.float64)
    first, second, addend = (builder.fpext(value, double) for value in values)
    return builder.fptrunc(builder.fadd(builder.fmul(first, second), addend), values[0].type)


def _count(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.cttz(values[0], context.get_constant(numba.boolean, False))


_OF_THREE_FLOATS = numba.float32(numba.float32, numba.float32, numba.float32)
_multiply_add: Any = intrinsic(lambda context, first, second, addend: (_OF_THREE_FLOATS, _fuse))
_trailing_zeros: Any = intrinsic(lambda context, word: (numba.uint64(numba.uint64), _count))

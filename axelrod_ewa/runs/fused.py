"""Single-precision arithmetic that rounds alike with and without fused multiply-add."""

from typing import Any

import numba
from numba.extending import intrinsic

from axelrod_ewa.runs.kernels import lean_kernel


@lean_kernel(forceinline=True)
def multiply_add(first: Any, second: Any, addend: Any) -> Any:
    """``first × second + addend`` in ``np.float32``, without rounding the product."""
    return _multiply_add(first, second, addend)


def _generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    triple, _, features = context.codegen().magic_tuple()
    if "+fma" in features or not triple.startswith("x86"):
        return builder.fma(*values)
    # The C library would stand in for the instruction, one number at a time. The product is exact
    # in double precision, and rounding the sum twice changes about one result in 2²⁹.
    double = context.get_value_type(numba.float64)
    first, second, addend = (builder.fpext(value, double) for value in values)
    return builder.fptrunc(builder.fadd(builder.fmul(first, second), addend), values[0].type)


_SIGNATURE = numba.float32(numba.float32, numba.float32, numba.float32)
_multiply_add: Any = intrinsic(lambda context, first, second, addend: (_SIGNATURE, _generate))

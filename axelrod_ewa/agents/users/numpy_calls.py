"""Calls that NumPy itself works out, since numba's last digit could differ.

Most go back into Python. ``numpy_loops.py`` has a quicker way for the commonest.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from axelrod_ewa.agents.users import numba_ir, numpy_loops
from axelrod_ewa.agents.users.arithmetic import dtype_of
from axelrod_ewa.agents.users.arrays import check_same_type, note_order, sample_of
from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.agents.users.stops import Stop, status_of
from axelrod_ewa.checks import InputError

# On whole numbers these are exact in any order.
_WHOLE = (np.sum, np.trace, np.arange, np.power, operator.pow)


class NumpyCall(NamedTuple):
    """The last operands go to the ``keywords``. Those that are ``fixed`` are known by position."""

    function: Callable[..., Any]
    keywords: Sequence[str] = ()
    fixed: Mapping[int, Any] = {}

    def call(self, *given: Any) -> Any:
        given = tuple(self.fixed.get(at, each) for at, each in enumerate(given))
        count = len(given) - len(self.keywords)
        named = dict(zip(self.keywords, given[count:], strict=True))
        return self.function(*given[:count], **named)

    def result_type(self, site: Site, *operands: Operand) -> Any:
        if self._is_whole(operands):
            return site.signature(self.function, *operands).return_type
        samples = (None if at in self.fixed else sample_of(x) for at, x in enumerate(operands))
        try:
            with np.errstate(all="ignore"):
                result = np.asarray(self.call(*samples))
            if result.dtype == np.float16:
                raise TypeError("its result is a float16; convert them with float()")
            return numba.typeof(np.ascontiguousarray(result) if result.ndim else result[()])
        except Exception as error:
            site.refuse(f"cannot call {self.function.__name__} with these arguments: {error}")

    def generate(self, site: Site, *operands: Operand) -> Any:
        kind = self.result_type(site, *operands)
        note_order(site, Operand(kind), *operands)
        if self._is_whole(operands):
            result = site.usual(self.function, *operands)
            check_same_type(site, self.function, result, *operands)
            return result.value
        if not _is_elementwise(self.function):
            for each in operands:
                if each.is_array and (each.type.ndim > 1 or self.function not in (np.sum, np.mean)):
                    site.findings.ordered.setdefault(min(each.type.ndim, 2), site.line)
        shortcut = not self.keywords and numpy_loops.shortcut_for(self.function, *operands)
        if shortcut and dtype_of(kind) == np.float64:
            return shortcut(site, *operands)
        return self._in_python(site, kind, operands)

    def _is_whole(self, operands: Sequence[Operand]) -> bool:
        kinds = (getattr(each.type, "dtype", each.type) for each in operands)
        are_whole = all(isinstance(each, types.Integer | types.Boolean) for each in kinds)
        are_plain = not any(isinstance(x.type, types.List | types.BaseTuple) for x in operands)
        has_axis = self.keywords or (self.function is np.sum and len(operands) > 1)
        return self.function in _WHOLE and are_whole and are_plain and not has_axis

    def _in_python(self, site: Site, kind: Any, operands: Sequence[Operand]) -> Any:
        # Numba hands over every number as Python's own.
        scalars = [x.is_number and x.facts.is_numpy and dtype_of(x.type).type for x in operands]
        dtype, ndim = dtype_of(kind), getattr(kind, "ndim", 0)

        @np.errstate(all="ignore")
        def answer(*given: Any) -> Any:
            given = tuple(make(x) if make else x for make, x in zip(scalars, given, strict=True))
            result = np.asarray(self.call(*given), order="C")
            if (result.dtype, result.ndim) != (dtype, ndim):
                raise TypeError
            return result if ndim else result.item()

        given = [
            (types.none, None) if at in self.fixed else (each.type, each.value)
            for at, each in enumerate(operands)
        ]
        failed, result = numba_ir.python_call(site.context, site.builder, answer, given, kind)
        reason = f"gets an error from {self.function.__name__}, or a result of another type"
        site.return_if(failed, status_of(Stop(site.line, InputError, reason, is_vague=True)))
        return result


def _is_elementwise(function: Any) -> bool:
    is_ufunc = isinstance(function, np.ufunc) and not function.signature
    return is_ufunc or function in (*numpy_loops.UFUNCS, operator.ipow, operator.ifloordiv, np.clip)

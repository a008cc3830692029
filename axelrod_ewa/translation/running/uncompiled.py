"""The interpreter's own source, run by Python.

Numba takes four seconds to compile it, which the small tables of the classic strategies would not
repay. Only simple instructions are run this way, whose arithmetic is the same in both.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from numba.extending import is_jitted

from axelrod_ewa.native.mersenne import GENERATOR_LENGTH
from axelrod_ewa.translation.running import cells


def _word(address: int, index: int) -> ctypes.c_int64:
    return ctypes.c_int64.from_address(int(address + 8 * index))


def _value(address: int, cell: int) -> ctypes.c_double:
    return ctypes.c_double.from_address(int(address + 16 * cell))


def _set_cell(address: int, cell: int, kind: int, value: float) -> None:
    _value(address, cell).value, _word(address, 2 * cell + 1).value = value, kind


_PLAIN: dict[Any, Callable[..., Any]] = {
    cells.word_of: lambda address, index: _word(address, index).value,
    cells.set_word: lambda address, index, word: setattr(_word(address, index), "value", word),
    cells.value_of: lambda address, cell: _value(address, cell).value,
    cells.whole_of: lambda address, cell: int(_value(address, cell).value),
    cells.kind_of: lambda address, cell: _word(address, 2 * cell + 1).value,
    cells.set_cell: _set_cell,
    cells.copy_cell: lambda address, target, source: _set_cell(
        address, target, _word(address, 2 * source + 1).value, _value(address, source).value
    ),
    cells.ones_in: lambda word: int(word).bit_count(),
    cells.either: lambda condition, first, second: first if condition else second,
    cells.generator_at: lambda at: (ctypes.c_uint32 * GENERATOR_LENGTH).from_address(int(at)),
}


@cache
def uncompiled(function: Any) -> Callable[..., Any]:
    """A kernel or a method, with plain Python in place of each kernel that it calls."""
    source = getattr(function, "py_func", function)
    scope = dict(source.__globals__)
    for name in scope.keys() & source.__code__.co_names:
        if is_jitted(callee := scope[name]):
            scope[name] = uncompiled(callee)
        elif callable(callee):
            scope[name] = _PLAIN.get(callee, callee)
    return FunctionType(source.__code__, scope)

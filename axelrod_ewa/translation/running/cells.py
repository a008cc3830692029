"""Reading and writing memory by address.

The interpreter passes addresses where other kernels pass arrays, since that compiles several times
as fast and costs one word a call. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from axelrod_ewa.native.mersenne import GENERATOR_LENGTH
from axelrod_ewa.native.numba_internals import array_at

_WORD, _DOUBLE = ir.IntType(64), ir.DoubleType()
_int, _float = types.int64, types.float64


def _instruction(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that builds LLVM code into one that kernels call."""

    def define(build: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return build(builder, *arguments) or context.get_dummy_value()

        typers: list[Any] = [
            lambda context, a: (signature, generate),
            lambda context, a, b: (signature, generate),
            lambda context, a, b, c: (signature, generate),
            lambda context, a, b, c, d: (signature, generate),
        ]
        return intrinsic(typers[len(signature.args) - 1])

    return define


def _word_place(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(builder.inttoptr(address, _WORD.as_pointer()), [index])


def _value_place(builder: Any, cells: Any, cell: Any) -> Any:
    place = _word_place(builder, cells, builder.add(cell, cell))
    return builder.bitcast(place, _DOUBLE.as_pointer())


def _kind_place(builder: Any, cells: Any, cell: Any) -> Any:
    return builder.gep(_word_place(builder, cells, builder.add(cell, cell)), [_WORD(1)])


@_instruction(_int(_int, _int))
def word_of(builder: Any, address: Any, index: Any) -> Any:
    return builder.load(_word_place(builder, address, index))


@_instruction(types.none(_int, _int, _int))
def set_word(builder: Any, address: Any, index: Any, word: Any) -> None:
    builder.store(word, _word_place(builder, address, index))


@_instruction(_float(_int, _int))
def value_of(builder: Any, cells: Any, cell: Any) -> Any:
    return builder.load(_value_place(builder, cells, cell))


@_instruction(_int(_int, _int))
def whole_of(builder: Any, cells: Any, cell: Any) -> Any:
    return builder.fptosi(builder.load(_value_place(builder, cells, cell)), _WORD)


@_instruction(_int(_int, _int))
def kind_of(builder: Any, cells: Any, cell: Any) -> Any:
    return builder.load(_kind_place(builder, cells, cell))


@_instruction(types.none(_int, _int, _int, _float))
def set_cell(builder: Any, cells: Any, cell: Any, kind: Any, value: Any) -> None:
    builder.store(value, _value_place(builder, cells, cell))
    builder.store(kind, _kind_place(builder, cells, cell))


@_instruction(types.none(_int, _int, _int))
def copy_cell(builder: Any, cells: Any, target: Any, source: Any) -> None:
    for place in _value_place, _kind_place:
        builder.store(builder.load(place(builder, cells, source)), place(builder, cells, target))


@_instruction(_int(_float))
def bits_of(builder: Any, value: Any) -> Any:
    return builder.bitcast(value, _WORD)


@_instruction(_int(_int))
def ones_in(builder: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_instruction(_int(types.boolean, _int, _int))
def either(builder: Any, condition: Any, first: Any, second: Any) -> Any:
    """``first if condition else second``, as a real branch that the processor can run ahead of."""
    before = builder.block
    with builder.if_then(condition):
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        taken = builder.block
    chosen = builder.phi(_WORD)
    chosen.add_incoming(first, taken)
    chosen.add_incoming(second, before)
    return chosen


def _generator_at(_: Any, address: Any) -> Any:
    """A Mersenne Twister's array."""
    kind = types.uint32[::1]

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        data = builder.inttoptr(arguments[0], _WORD.as_pointer())
        return array_at(context, builder, kind, data, [_WORD(GENERATOR_LENGTH)])

    return kind(_int), generate


generator_at: Any = intrinsic(_generator_at)

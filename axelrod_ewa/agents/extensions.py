"""What numba must be taught so that agents can be compiled, and called by their address."""

import hashlib
import itertools
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

import numba
import numba.extending
from llvmlite import ir
from numba import types

from axelrod_ewa.agents.memory import is_our_record, words_for
from axelrod_ewa.native import numba_internals

extending: Any = numba.extending

_TUPLES: Any = types.BaseTuple
# Of an agent's step: its memory, an event, and whether it acts.
STEP_SIGNATURE = types.int64(types.voidptr, types.int64, types.int64)


class MemoryType(types.Type):
    """Numba's type for the address of attributes with a known layout: ``self``, or a part of it.

    One of our own named tuples is such a part. As a tuple it would be built whole at each mention,
    and passed field by field, which compiles slowly.
    """

    mutable = True

    def __init__(
        self,
        version: str,
        attributes: Mapping[str, Any],
        constants: Collection[str],
        methods: Mapping[str, Any] | None = None,
        first_word: int = 0,
    ) -> None:
        starts = itertools.accumulate(map(words_for, attributes.values()), initial=first_word)
        self.first_words = dict(zip(attributes, starts, strict=False))
        self.kinds = {name: _type_of(each, name in constants) for name, each in attributes.items()}
        self.constants, self.methods = constants, methods or {}
        self.is_part = methods is None
        described = repr((version, self.kinds, sorted(constants))).encode()
        super().__init__(f"self_{hashlib.sha256(described).hexdigest()[:12]}")

    def load(self, context: Any, builder: Any, memory: Any, name: str) -> Any:
        """Generate the code that reads an attribute."""
        first = self.first_words[name]
        places = (word_at(builder, memory, _WORD(at)) for at in itertools.count(first))

        def load(kind: Any) -> Any:
            if isinstance(kind, _TUPLES):
                return context.make_tuple(builder, kind, [load(each) for each in kind])
            place = next(places)
            if isinstance(kind, MemoryType):
                return builder.bitcast(place, memory.type)
            if isinstance(kind, types.Array):
                where = _fixed(builder, place)
                shape = [_fixed(builder, next(places)) for _ in range(kind.ndim)]
                is_constant = name in self.constants
                data = (
                    builder.inttoptr(where, place.type)
                    if is_constant
                    else word_at(builder, place, where)
                )
                return numba_internals.array_at(context, builder, kind, data, shape)
            place = _number_at(context, builder, place, kind)
            stored = _fixed(builder, place) if self.is_part else builder.load(place)
            return (
                builder.trunc(stored, context.get_value_type(kind))
                if kind == types.boolean
                else stored
            )

        return load(self.kinds[name])


def _type_of(value: Any, is_constant: bool) -> Any:
    if is_our_record(value):
        fields = value._asdict()
        return MemoryType(type(value).__name__, fields, tuple(fields) if is_constant else ())
    return numba.typeof(value)


extending.register_model(MemoryType)(extending.models.OpaqueModel)


@extending.intrinsic
def memory_at(_: Any, address: Any, memory_type: Any) -> Any:
    return memory_type.instance_type(address, memory_type), lambda *call: call[3][0]


@cache
def _attribute_type(memory: MemoryType, name: str) -> Any:
    if name in memory.kinds:
        return memory.kinds[name]
    if name not in memory.methods:
        raise numba.TypingError(f"self.{name} must be a number or an array that setup has made")
    return numba_internals.bound_method(memory, name, memory.methods[name])


numba_internals.type_attributes(MemoryType, _attribute_type)


_WORD = ir.IntType(64)


def word_at(builder: Any, start: Any, words_on: Any) -> Any:
    return builder.gep(builder.bitcast(start, _WORD.as_pointer()), [words_on], inbounds=True)


def _number_at(context: Any, builder: Any, place: Any, kind: Any) -> Any:
    return builder.bitcast(place, context.get_data_type(kind).as_pointer())


def _fixed(builder: Any, place: Any) -> Any:
    """Load what no step changes, so that LLVM need not load it again after a store."""
    loaded = builder.load(place)
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


@extending.lower_getattr_generic(MemoryType)
def _get(context: Any, builder: Any, memory_type: MemoryType, memory: Any, name: str) -> Any:
    return memory_type.load(context, builder, memory, name)


@extending.lower_setattr_generic(MemoryType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (memory_type, kind), (memory, value) = signature.args, arguments
    assert not isinstance(kind, types.Array), "our own agents fill their arrays in place"
    place = word_at(builder, memory, _WORD(memory_type.first_words[name]))
    context.pack_value(builder, kind, value, _number_at(context, builder, place, kind))


@extending.intrinsic
def call_step(_: Any, function: Any, address: Any, event: Any, acts: Any) -> Any:
    """Call the step at this address on the memory at that one."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        function, address, *numbers = arguments
        memory = builder.inttoptr(address, context.get_value_type(types.voidptr))
        return numba_internals.call_address(
            context, builder, function, STEP_SIGNATURE, [memory, *numbers]
        )

    return types.int64(types.uint64, types.uintp, types.int64, types.int64), generate


@extending.intrinsic
def call_c(_: Any, function: Any, argument: Any) -> Any:
    """Call the C function ``double f(int64_t)`` at this address."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], kind), arguments[1:])

    return types.float64(types.int64, types.int64), generate


@extending.intrinsic
def attempt(_: Any, function: Any, arguments: Any) -> Any:
    """The status of the error that ``function(*arguments)`` raised, or 0, and its result.

    A ``try`` statement does the same, but takes numba half a second to compile.
    """
    returned, call = numba_internals.catching_call(function, arguments)
    outcome = types.Tuple((types.int32, returned))

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return context.make_tuple(builder, outcome, call(context, builder, values[1]))

    return outcome(function, arguments), generate

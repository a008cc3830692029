"""What numba must be taught so that agents can be compiled, and called by their address."""

import hashlib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numba
import numba.extending
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.core.typing.templates import AttributeTemplate
from numpy.typing import NDArray

from axelrod_ewa.agents.memory import Layout
from axelrod_ewa.runs.callees import CALLEE_OPTIONS

extending: Any = numba.extending

_TUPLES = types.Tuple, types.UniTuple, types.NamedTuple, types.NamedUniTuple
# Of an agent's step: its memory, an event, and whether it acts.
STEP_SIGNATURE = types.int64(types.voidptr, types.int64, types.int64)


class MemoryType(types.Type):
    """Numba's type for ``self``: the address of a memory with a known layout."""

    mutable = True

    def __init__(self, layout: Layout, methods: Mapping[str, Any], identity: str) -> None:
        self.first_words, self.constants = layout.first_words, layout.constants
        self.kinds = {name: numba.typeof(value) for name, value in layout.attributes.items()}
        self.methods = methods
        described = repr((identity, self.kinds, sorted(self.constants))).encode()
        super().__init__(f"self_{hashlib.sha256(described).hexdigest()[:12]}")


extending.register_model(MemoryType)(extending.models.OpaqueModel)


@extending.intrinsic
def memory_at(_: Any, address: Any, memory_type: Any) -> Any:
    return memory_type.instance_type(address, memory_type), lambda *call: call[3][0]


@extending.infer_getattr
class _Attributes(AttributeTemplate):
    key = MemoryType

    def generic_resolve(self, memory: MemoryType, name: str) -> Any:  # type: ignore[override]
        if name not in memory.kinds and name not in memory.methods:
            raise TypingError(f"self.{name} must be a number or an array that setup has made")
        return memory.kinds.get(name)


def _word(builder: Any, memory: Any, index: Any) -> Any:
    word = ir.IntType(64)
    return builder.gep(builder.bitcast(memory, word.as_pointer()), [index], inbounds=True)


def _number_at(context: Any, builder: Any, memory: Any, word: int, kind: Any) -> Any:
    place = _word(builder, memory, context.get_constant(types.intp, word))
    return builder.bitcast(place, context.get_data_type(kind).as_pointer())


@extending.lower_getattr_generic(MemoryType)
def _get(context: Any, builder: Any, memory_type: MemoryType, memory: Any, name: str) -> Any:
    words = iter(range(memory_type.first_words[name], 2**62))

    def load(kind: Any) -> Any:
        if kind.__class__ in _TUPLES:
            return context.make_tuple(builder, kind, [load(each) for each in kind])
        if not isinstance(kind, types.Array):
            place = _number_at(context, builder, memory, next(words), kind)
            return context.unpack_value(builder, kind, place)
        where, *shape = (load(types.intp) for _ in range(1 + kind.ndim))
        array = context.make_array(kind)(context, builder)
        if name in memory_type.constants:
            data = builder.inttoptr(where, array.data.type)
        else:
            data = builder.bitcast(_word(builder, memory, where), array.data.type)
        strides = [context.get_constant(types.intp, np.dtype(str(kind.dtype)).itemsize)]
        for length in shape[:0:-1]:
            strides.insert(0, builder.mul(strides[0], length))
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
        )
        return array._getvalue()

    return load(memory_type.kinds[name])


@extending.lower_setattr_generic(MemoryType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (memory_type, kind), (memory, value) = signature.args, arguments
    if isinstance(kind, types.Array):
        held = _get(context, builder, memory_type, memory, name)
        context.compile_internal(builder, _overwrite, types.none(kind, kind), (held, value))
    else:
        place = _number_at(context, builder, memory, memory_type.first_words[name], kind)
        context.pack_value(builder, kind, value, place)


def _overwrite(held: NDArray[Any], value: NDArray[Any]) -> None:
    if held.shape != value.shape:
        raise ValueError("an array must keep the shape that setup gave it")
    # Flat copies compile far sooner than a slice assignment.
    for index, each in enumerate(value.copy().ravel()):
        held.flat[index] = each


@extending.intrinsic
def call_step(_: Any, function: Any, address: Any, event: Any, acts: Any) -> Any:
    """Call the step at this address on the memory at that one."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        # Numba's own calling convention: a C wrapper would add a third to the cost of a turn.
        function, address, *numbers = arguments
        convention, result, kinds = (
            context.call_conv,
            STEP_SIGNATURE.return_type,
            STEP_SIGNATURE.args,
        )
        callee = builder.inttoptr(
            function, convention.get_function_type(result, kinds).as_pointer()
        )
        address = builder.inttoptr(address, context.get_value_type(types.voidptr))
        return convention.call_function(builder, callee, result, kinds, [address, *numbers])[1]

    return types.int64(types.uint64, types.uintp, types.int64, types.int64), generate


@extending.intrinsic
def call_c(_: Any, function: Any, argument: Any) -> Any:
    """Call the C function ``double f(int64_t)`` at this address."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.DoubleType(), [ir.IntType(64)]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], kind), arguments[1:])

    return types.float64(types.int64, types.int64), generate


def address_of(compiled: Any) -> int:
    """Where numba has put a function that it compiled."""
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


@cache
def allow_calls_of(name: str) -> None:
    """Let compiled code call an agent's method of this name."""

    def choose(self: Any, *arguments: Any) -> Callable[..., Any]:
        method = self.methods[name]
        return lambda self, *arguments: method(self, *arguments)

    extending.overload_method(MemoryType, name, strict=False, jit_options=CALLEE_OPTIONS)(choose)

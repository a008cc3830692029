"""What we use of numba beyond its public names, apart from ``agents/users/numba_ir.py``.

The shortcuts save only time, and a version of numba that was not tested does without them. Agents
cannot do without the rest, so ``agents/numba_check.py`` first tries it out on such a version.
"""

import hashlib
import operator
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import event  # documented, though not at the top level
from numba.extending import lower_builtin

OLDEST_TESTED, NEWEST_TESTED = (0, 61), (0, 68)
_VERSION = tuple(map(int, numba.__version__.split(".")[:2]))
IS_TESTED = OLDEST_TESTED <= _VERSION <= NEWEST_TESTED

# Options of ``numba.njit``.
CALLEE: dict[str, Any] = {}  # for a function that Python must never call
NO_WRAPPERS: dict[str, Any] = {}  # the same, but with machine code of its own
REFERENCE_COUNTS: dict[str, Any] = {}  # a callee otherwise does as its caller does
NO_REFERENCE_COUNTS: dict[str, Any] = {}

# These passes fuse array expressions, fill arrays from comprehensions and free what is not needed.
_FOR_ALLOCATION = ("nopython_rewrites", "inline_closure_likes", "ir_legalization")

if IS_TESTED:
    from numba.core.caching import IndexDataCacheFile
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler
    from numba.core.registry import CPUDispatcher
    from numba.core.typing.templates import AbstractTemplate
    from numba.cpython.builtins import do_minmax

    class _Translation(JITCodeLibrary):
        """LLVM code that is there to be linked into another library, and never runs itself."""

        def _optimize_functions(self, module: Any) -> None:
            """Numba would build all the passes anew even for each function that is only named."""
            if _VERSION >= (0, 68):  # an older one may hand the module itself to LLVM
                module.data_layout = self._codegen._data_layout
                defined = [each for each in module.functions if not each.is_declaration]
                module = SimpleNamespace(functions=defined)
            super()._optimize_functions(module)

        def _optimize_final_module(self) -> None:
            pass

        def _finalize_final_module(self) -> None:
            self._finalized = True

    class _Operator(types.Function):
        """Numba would look through an operator's dozens of definitions three times for each use."""

        def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
            known = vars(self).setdefault("_signatures", {})
            if (key := tuple(args)) not in known:
                known[key] = super().get_call_type(context, args, kws)
            return known[key]

    class _InPlace(AbstractTemplate):
        """For ``int``, ``min`` and ``max``, numba would compile a function for each type."""

        key: Any

        def generic(self, args: Any, kws: Any) -> Any:
            kinds = [types.unliteral(each) for each in args]
            if kws or not set(kinds) <= _NUMBERS or (len(kinds) == 1) != (self.key is int):
                return None
            is_rounded = self.key is int and kinds[0] in types.real_domain
            return (types.intp if is_rounded else self.context.unify_types(*kinds))(*kinds)

        def get_impl_key(self, signature: Any) -> Any:
            return _InPlace, self.key

    def _in_place(function: Any, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if function is int:
            return context.cast(builder, values[0], signature.args[0], signature.return_type)
        relation = operator.lt if function is min else operator.gt
        return do_minmax(context, builder, signature.args, values, relation)

    _NUMBERS = types.integer_domain | types.real_domain
    _IN_PLACE = (int, min, max)
    _BUILT_INS = frozenset(map(id, (*_IN_PLACE, abs, bool, len)))
    for _each in _IN_PLACE:
        lower_builtin((_InPlace, _each), types.VarArg(types.Any))(partial(_in_place, _each))

    @cache
    def _operator(usual: Any) -> Any:
        if usual.typing_key not in _IN_PLACE:
            return _Operator(usual.templates)
        in_place = type("InPlace", (_InPlace,), {"key": usual.typing_key})
        return _Operator((in_place, *usual.templates))

    class _Typing:
        """A typing context whose operators remember their signatures."""

        def __init__(self, context: Any) -> None:
            self._context = context

        def __getattr__(self, name: str) -> Any:
            return getattr(self._context, name)

        def resolve_value_type(self, value: Any) -> Any:
            usual = self._context.resolve_value_type(value)
            is_common = getattr(value, "__module__", "") == "_operator" or id(value) in _BUILT_INS
            return _operator(usual) if is_common else usual

        def resolve_setitem(self, *args: Any) -> Any:
            return self.resolve_value_type(operator.setitem).get_call_type(self._context, args, {})

        def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
            kind = self.resolve_value_type(function) if function is operator.getitem else function
            return self._context.resolve_function_type(kind, args, kws)

    class _Compiler(Compiler):
        def define_pipelines(self) -> Any:
            (pipeline,) = super().define_pipelines()
            state: Any = self.state
            # They have just been loaded, and would be again at each call of an intrinsic.
            state.targetctx.load_additional_registries = lambda: None
            if not state.flags.nrt:
                state.typingctx = state.targetctx.typing_context = _Typing(state.typingctx)
                passes = pipeline.passes
                pipeline.passes = [each for each in passes if each[0].name() not in _FOR_ALLOCATION]
                pipeline.finalize()
            return [pipeline]

    class _Translator(_Compiler):
        """Compiles a function that only other compiled code calls.

        Numba optimises each function and makes its machine code, and then does both again inside
        every caller, and every caller's caller. A callee is only translated, and the rest is done
        once, in the kernel that Python calls. The passes over single functions stay: without them,
        some kernels run at half the speed.
        """

        def compile_extra(self, function: Any) -> Any:
            state: Any = self.state
            state.library = _Translation(state.targetctx.codegen(), function.__qualname__)
            state.flags.no_compile = True
            compiled = super().compile_extra(function)
            # Callers look a function up by its entry point, which has to be a built-in of its own.
            key = object().__dir__
            state.targetctx.insert_user_function(key, compiled.fndesc, [state.library])
            return compiled._replace(entry_point=key)

    class _KernelWithCallee(CPUDispatcher):
        """Python calls this, and compiled code calls a twin that compiles sooner."""

        @cached_property
        def _numba_type_(self) -> Any:
            # The type holds only a weak reference.
            self._callee = numba.jit(self.py_func, **self.targetoptions | CALLEE)
            return numba.typeof(self._callee)

    class _CheckedFiles(IndexDataCacheFile):
        """Damaged machine code would crash, so each entry carries its key and a checksum.

        The key is there since the index is written first, and may name an older entry's file.
        """

        def save(self, key: Any, data: Any) -> None:
            content = self._dump((self._source_stamp, key, data))
            with suppress(OSError):
                super().save(key, (hashlib.sha256(content).digest(), content))

        def load(self, key: Any) -> Any:
            with suppress(Exception):  # Damaged bytes can raise anything when unpickled.
                checksum, content = super().load(key)
                if checksum == hashlib.sha256(content).digest():
                    stamp, saved_key, data = pickle.loads(content)
                    return data if (stamp, saved_key) == (self._source_stamp, key) else None
            return None

        def _load_index(self) -> Any:
            with suppress(Exception):
                return dict(super()._load_index())
            return {}

    NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    CALLEE = {"pipeline_class": _Translator, **NO_WRAPPERS}
    REFERENCE_COUNTS, NO_REFERENCE_COUNTS = {"_nrt": True}, {"_nrt": False}


def cached_kernel(function: Callable[..., Any], optimised_alone: bool, **options: Any) -> Any:
    """``numba.njit(cache=True)``, but quicker to compile."""
    if not IS_TESTED:
        return with_cache(numba.njit(function, **options))
    kind = CPUDispatcher if optimised_alone else _KernelWithCallee
    options |= {"nopython": True, "no_cfunc_wrapper": True}
    return with_cache(kind(function, targetoptions=options, pipeline_class=_Compiler))


def with_cache(kernel: Any) -> Any:
    """Keep a kernel's code on disk. A damaged, full or unwritable cache costs only time."""
    with suppress(RuntimeError, OSError):  # Numba found no folder to which it can write.
        kernel.enable_caching()
        if IS_TESTED:
            kernel._cache._cache_file.__class__ = _CheckedFiles
    return kernel


def watch_compilation(started: Callable[[str], None], ended: Callable[[], None]) -> None:
    """Call these around each compilation. The first is given the function's module."""

    class Listener(event.Listener):
        def on_start(self, notice: event.Event) -> None:
            started(notice.data["dispatcher"].__module__)

        def on_end(self, notice: event.Event) -> None:
            ended()

    event.register("numba:compile", Listener())


def lacks_fused_multiply_add(context: Any) -> bool:
    """Whether the processor that numba compiles for is known not to have the instruction."""
    if not IS_TESTED:
        return False
    triple, _, features = context.codegen().magic_tuple()
    return triple.startswith("x86") and "+fma" not in features


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Put any error down to the version of numba."""
    try:
        yield
    except Exception as error:
        major, minor = NEWEST_TESTED
        raise ImportError(
            f"axelrod_ewa cannot compile players with numba {numba.__version__}; "
            f"run pip install 'numba<{major}.{minor + 1}'"
        ) from error


@explaining_failure()
def type_attributes(owner: type, type_of: Callable[[Any, str], Any]) -> None:
    """Have numba ask ``type_of`` about each attribute of a type of this class."""
    from numba.core.typing.templates import AttributeTemplate

    members = {"key": owner, "generic_resolve": staticmethod(type_of)}
    numba.extending.infer_getattr(type("Attributes", (AttributeTemplate,), members))


def bound_method(owner: Any, name: str, function: Any) -> Any:
    """The type of a method that is this jitted function.

    ``overload_method`` would compile a wrapper around each one.
    """
    from numba.core.typing.templates import AbstractTemplate

    kind = numba.typeof(function)

    def resolve(template: Any, given: Any, _: Any) -> Any:
        signature = template.context.resolve_function_type(kind, (owner, *given), {})
        return signature.as_method()

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.get_function(kind, signature)(builder, values)

    lower_builtin((owner, name), types.VarArg(types.Any))(generate)
    members = {"key": (owner, name), "generic": resolve}
    return types.BoundFunction(type("Method", (AbstractTemplate,), members), owner)


def array_at(context: Any, builder: Any, kind: Any, data: Any, shape: Sequence[Any]) -> Any:
    """A C-contiguous array that does not own its data."""
    array = context.make_array(kind)(context, builder)
    strides = [context.get_constant(numba.intp, np.dtype(str(kind.dtype)).itemsize)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(data, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None
    )
    return array._getvalue()


def _copy_into(_: Any, source: Any, destination: Any) -> Any:
    from numba.core.cgutils import raw_memmove

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        new, old = (context.make_array(source)(context, builder, each) for each in values)
        raw_memmove(builder, old.data, new.data, new.nitems, new.itemsize)
        return context.get_dummy_value()

    return numba.none(source, source), generate


# Copies a C-contiguous array into one of its own type and size. A loop is slower to compile.
copy_into: Any = numba.extending.intrinsic(_copy_into)


def address_of(function: Any, signature: Any) -> int:
    """Where numba has put a function's machine code."""
    compiled = function.overloads[signature.args]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def call_address(
    context: Any, builder: Any, address: Any, signature: Any, arguments: Sequence[Any]
) -> Any:
    """Call what ``address_of`` found, which must not raise.

    This is numba's own calling convention: a C wrapper would add a third to the cost of a turn.
    """
    convention, result, kinds = context.call_conv, signature.return_type, signature.args
    function = builder.inttoptr(address, convention.get_function_type(result, kinds).as_pointer())
    return convention.call_function(builder, function, result, kinds, arguments)[1]


def catching_call(function_type: Any, kinds: Sequence[Any]) -> tuple[Any, Callable[..., Any]]:
    """A jitted function's return type, and what generates a call of it that catches any error.

    The call takes a tuple, and gives the error's status, or else 0 and what the function returned.
    """
    function_type.dispatcher.compile(tuple(kinds))
    compiled = function_type.dispatcher.overloads[tuple(kinds)]

    def generate(context: Any, builder: Any, given: Any) -> tuple[Any, Any]:
        arguments = [builder.extract_value(given, at) for at in range(len(kinds))]
        context.add_linking_libs([compiled.library])
        status, result = context.call_internal_no_propagate(
            builder, compiled.fndesc, compiled.signature, arguments
        )
        return builder.select(status.is_error, status.code, status.code.type(0)), result

    return compiled.signature.return_type, generate

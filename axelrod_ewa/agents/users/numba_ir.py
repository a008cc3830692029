"""What users' agents need of numba beyond its public names: its reading of a function's bytecode.

Bytecode is there when source is not, as after ``exec``. Numba turns it into blocks of simple
statements, which look the same in every version of Python.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType
from typing import Any

import numba
from llvmlite import ir as llvm

from axelrod_ewa.native import numba_internals
from axelrod_ewa.native.kernels import OPTIONS

with numba_internals.explaining_failure():
    from numba.core import (
        analysis,
        cgutils,
        compiler,
        compiler_machinery,
        inline_closurecall,
        ir_utils,
        lowering,
        typed_passes,
    )
    from numba.core import ir as _ir

ir: Any = _ir
_NUMBAS_ERROR = 1
_kept: list[Any] = []  # what compiled code knows only by its address


def code_of(function: FunctionType) -> Any:
    """A function's statements, with its comprehensions and inner functions written out in place."""
    code = compiler.run_frontend(_twin(function))
    while inner_call := next(_inner_calls(code), None):
        inline_closurecall.inline_closure_call(
            code,
            function.__globals__,
            *inner_call,
            callee_validator=inline_closurecall.callee_ir_validator,
        )
        for label in analysis.compute_cfg_from_blocks(code.blocks).dead_nodes():
            del code.blocks[label]
    ir_utils.remove_dels(code.blocks)
    return code


def _twin(function: FunctionType) -> Any:
    """Numba misreads parameters that follow ``*``, and those of a function that wraps another."""
    code, defaults = function.__code__, function.__defaults__ or ()
    count = code.co_argcount + code.co_kwonlyargcount
    keywords = code.co_varnames[code.co_argcount : count]
    defaults += tuple((function.__kwdefaults__ or {}).get(name) for name in keywords)
    code = _without_handlers(code).replace(co_argcount=count, co_kwonlyargcount=0)
    twin = FunctionType(code, function.__globals__, None, defaults, function.__closure__)
    twin.__module__ = "builtins"  # numba imports it, and code from exec may have none
    return twin


def _without_handlers(code: CodeType) -> CodeType:
    """A ``try`` is refused, but from Python 3.12 a comprehension has a handler too."""
    constants = (_without_handlers(x) if isinstance(x, CodeType) else x for x in code.co_consts)
    return code.replace(co_exceptiontable=b"", co_consts=tuple(constants))


def _inner_calls(code: Any) -> Iterator[tuple[Any, int, Any]]:
    for block in code.blocks.values():
        for position, statement in enumerate(block.body):
            if operation_of(statement) == "call":
                callee = ir_utils.guard(ir_utils.get_definition, code, statement.value.func)
                if isinstance(callee, ir.Expr) and callee.op == "make_function":
                    yield block, position, callee


def operation_of(statement: Any) -> str | None:
    """Such as "call" or "binop", if the statement assigns an expression."""
    is_expression = isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr)
    return statement.value.op if is_expression else None


def maybe_unbound(code: Any) -> set[str]:
    """The variables that some path reads before assigning, which numba's liveness omits."""
    needed, assigned = analysis.compute_use_defs(code.blocks)
    has_grown = True
    while has_grown:
        has_grown = False
        for label, block in code.blocks.items():
            for following in block.terminator.get_targets():
                more = needed[following] - assigned[label] - needed[label]
                needed[label] |= more
                has_grown |= bool(more)
    return needed[min(code.blocks)]


def compiled(function: FunctionType, code: Any, status_at: Callable[[Any], int]) -> Any:
    """The function, jitted from these statements in place of its own.

    An error that numba raises in a statement is returned with the status for that statement.
    """
    twin = _twin(function)
    twin.code, twin.status_at = code, status_at
    options: dict[str, Any] = OPTIONS | numba_internals.CALLEE | numba_internals.REFERENCE_COUNTS
    options |= {"pipeline_class": _Compiler, "boundscheck": True}
    return numba.njit(twin, **options)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _GivenCode(compiler_machinery.FunctionPass):
    _name = "axelrod_ewa_given_code"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        given = state.func_id.func.code
        state.func_ir = copy.copy(given)
        state.func_ir.func_id, state.func_ir.blocks = state.func_id, copy.deepcopy(given.blocks)
        state.func_ir._reset_analysis_variables()
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


class _Lower(lowering.Lower):
    def lower_inst(self, statement: Any) -> None:
        builder: Any = self.builder

        def return_located(status: Any) -> Any:
            is_numbas = builder.icmp_signed("==", status, status.type(_NUMBAS_ERROR))
            located = status.type(self.func_ir.func_id.func.status_at(statement))
            return type(builder).ret(builder, builder.select(is_numbas, located, status))

        builder.ret = return_located
        super().lower_inst(statement)
        del builder.ret


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "axelrod_ewa_lowering"
    lowering_class = _Lower


_UsualCompiler: Any = numba_internals.CALLEE.get("pipeline_class", compiler.Compiler)


class _Compiler(_UsualCompiler):
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        ours = {"translate_bytecode": _GivenCode, "native_lowering": _Lowering}
        pipeline.passes = [
            (ours.get(each.name(), each), purpose)
            for each, purpose in pipeline.passes
            if each.name() != "inline_closure_likes"
        ]
        pipeline.finalize()
        return [pipeline]


def usual_signature(function: Any, kinds: Sequence[Any]) -> Any:
    """How numba itself would call a function with these types, or None if it could not."""
    typing = numba.core.registry.cpu_target.typing_context
    try:
        return typing.resolve_function_type(typing.resolve_value_type(function), tuple(kinds), {})
    except numba.TypingError:
        return None


def usual_call(context: Any, builder: Any, function: Any, signature: Any, values: Any) -> Any:
    kind = context.typing_context.resolve_value_type(function)
    return context.get_function(kind, signature)(builder, values)


class _Constants:
    """A callee has no environment, so it knows the objects that boxing needs by their address."""

    def __init__(self, api: Any) -> None:
        self.api = api

    def add_const(self, value: Any) -> Any:
        _kept.append(value)
        return self.api.builder.inttoptr(llvm.IntType(64)(id(value)), self.api.pyobj)

    def read_const(self, address: Any) -> Any:
        return address


def python_call(
    context: Any, builder: Any, function: Any, given: Sequence[tuple[Any, Any]], kind: Any
) -> tuple[Any, Any]:
    """Call Python with these types and values. It gives whether that raised, and else the result.

    Numba's ``objmode`` is slower both to compile and to run, and can crash on Ctrl-C.
    """
    api = context.get_python_api(builder)
    constants = _Constants(api)
    api.serialize_object, api.unserialize = constants.add_const, constants.read_const
    result = cgutils.alloca_once(builder, context.get_value_type(kind), zfill=True)
    lock, objects = api.gil_ensure(), []
    for each, value in given:
        context.nrt.incref(builder, each, value)  # which boxing takes
        objects.append(api.from_native_value(each, value, constants))
    returned = api.call_function_objargs(constants.add_const(function), objects)
    failed = cgutils.is_null(builder, returned)
    with builder.if_else(failed, likely=False) as (on_error, otherwise):
        with on_error:
            _clear_error(api, constants.add_const(KeyboardInterrupt))
        with otherwise:
            builder.store(api.to_native_value(kind, returned).value, result)
    for each in (*objects, returned):
        api.decref(each)
    api.gil_release(lock)
    return failed, builder.load(result)


def _clear_error(api: Any, interrupt: Any) -> None:
    """Ctrl-C is signalled again, to be heard once the kernel has returned."""
    builder = api.builder
    with builder.if_then(builder.icmp_unsigned("==", api.err_occurred(), interrupt)):
        signature = llvm.FunctionType(llvm.VoidType(), [])
        signal = cgutils.get_or_insert_function(builder.module, signature, "PyErr_SetInterrupt")
        builder.call(signal, [])
    api.err_clear()

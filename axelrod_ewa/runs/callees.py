"""Compiling a function that only other compiled code calls.

Numba optimises each function and makes its machine code, and then does both again inside every
caller, and every caller's caller. A callee is only translated, and the rest is done once, in the
kernel that Python calls. The passes over single functions stay: without them, some kernels run at
half the speed.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Translation(JITCodeLibrary):
    """LLVM code that is there to be linked into another library, and never runs itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Translator(Compiler):
    def compile_extra(self, function: Any) -> Any:
        state: Any = self.state
        state.library = _Translation(state.targetctx.codegen(), function.__qualname__)
        state.flags.no_compile = True
        compiled = super().compile_extra(function)
        # Callers look a function up by its entry point, which has to be some built-in of its own.
        key = object().__dir__
        state.targetctx.insert_user_function(key, compiled.fndesc, [state.library])
        return compiled._replace(entry_point=key)


# For ``numba.njit``. Python must never call the result.
CALLEE_OPTIONS: dict[str, Any] = {
    "pipeline_class": _Translator,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

"""The one decorator for numba kernels."""

import hashlib
import math
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from numba.core.registry import CPUDispatcher
from numba.extending import is_jitted
from numpy.typing import DTypeLike, NDArray

from axelrod_ewa.runs.callees import CALLEE_OPTIONS
from axelrod_ewa.runs.progress import COMPILING

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "nopython": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
_source_digests: dict[str, str] = {}


class _Kernel(CPUDispatcher):
    """Python calls this, and compiled code calls a twin that compiles sooner."""

    @cached_property
    def _numba_type_(self) -> Any:
        # The type holds only a weak reference.
        self._callee = numba.jit(self.py_func, **self.targetoptions | CALLEE_OPTIONS)
        return numba.typeof(self._callee)


def kernel(
    function: Callable[..., Any] | None = None, optimised_alone: bool = False, **options: Any
) -> Any:
    """``numba.njit`` without the GIL, cached on disk. Options go to numba.

    Numba's cache watches only the kernel's own file, so it would serve old code after a callee
    in another file changed. It names its files by ``__qualname__``, which therefore carries a
    digest of every kernel file that this one imports from.

    A callee that is ``optimised_alone``, before it is inlined, compiles slower and may run faster.
    """
    kind = CPUDispatcher if optimised_alone else _Kernel

    def compile_lazily(function: Callable[..., Any]) -> Any:
        name = function.__qualname__
        function.__qualname__ = f"{name}_{source_digest(function)}"
        dispatcher: Any = kind(function, targetoptions=_OPTIONS | options)
        dispatcher.enable_caching()
        function.__qualname__ = dispatcher.__qualname__ = name
        return dispatcher

    return compile_lazily(function) if function else compile_lazily


def lean_kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    The counts are atomic: in a small function they cost more than the work, and threads that
    share an array would fight over its count.
    """
    return kernel(function, _nrt=False, **options)


def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros that start on a cache line. NumPy's may not, and a vector across two lines is slow."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    space = np.zeros(size + 64, np.uint8)
    return np.ndarray(shape, kind, space, -space.ctypes.data % 64)


def source_digest(function: Callable[..., Any]) -> str:
    module = function.__module__
    if module not in _source_digests:
        imported = {each.__module__ for each in function.__globals__.values() if is_jitted(each)}
        digest = hashlib.sha256(Path(function.__code__.co_filename).read_bytes())
        digest.update("".join(_source_digests.get(each, "") for each in sorted(imported)).encode())
        _source_digests[module] = digest.hexdigest()[:10]
    return _source_digests[module]


class _CompileNotice(event.Listener):
    """Times the wait, and explains it once, when one of our kernels is not in the cache."""

    said = False

    def on_start(self, started: event.Event) -> None:
        COMPILING.start()
        if not self.said and started.data["dispatcher"].__module__.startswith("axelrod_ewa."):
            self.said = True
            print("axelrod_ewa: compiling kernels; later runs reuse them", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        COMPILING.stop()


event.register("numba:compile", _CompileNotice())

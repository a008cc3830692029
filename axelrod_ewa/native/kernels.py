"""The one decorator for numba kernels."""

import hashlib
import math
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import is_jitted
from numpy.typing import DTypeLike, NDArray

from axelrod_ewa.native.numba_internals import NO_REFERENCE_COUNTS, cached_kernel, watch_compilation
from axelrod_ewa.runs.progress import COMPILING

OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_source_digests: dict[str, str] = {}


def kernel(
    function: Callable[..., Any] | None = None, optimised_alone: bool = False, **options: Any
) -> Any:
    """``numba.njit`` without the GIL, cached on disk. Options go to numba.

    Numba's cache watches only the kernel's own file, so it would serve old code after a callee
    in another file changed. It names its files by ``__qualname__``, which therefore carries a
    digest of every kernel file that this one imports from.

    A callee that is ``optimised_alone``, before it is inlined, compiles slower and may run faster.
    """

    def compile_lazily(function: Callable[..., Any]) -> Any:
        name = function.__qualname__
        function.__qualname__ = f"{name}_{source_digest(function)}"
        dispatcher = cached_kernel(function, optimised_alone, **OPTIONS | options)
        function.__qualname__ = dispatcher.__qualname__ = name
        return dispatcher

    return compile_lazily(function) if function else compile_lazily


def lean_kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """A kernel that allocates nothing, and so can skip counting references to its arrays.

    The counts are atomic: in a small function they cost more than the work, and threads that
    share an array would fight over its count.
    """
    return kernel(function, **NO_REFERENCE_COUNTS, **options)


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


def _compilation_started(module: str) -> None:
    COMPILING.start()
    if module.startswith("axelrod_ewa."):
        _explain_wait()


@cache
def _explain_wait() -> None:
    print("axelrod_ewa: compiling kernels; later runs reuse them", file=sys.stderr)


watch_compilation(_compilation_started, COMPILING.stop)

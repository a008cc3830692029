"""Quicker imports and compiling."""

import functools
import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Imports and compiling make many lasting objects, which Python would keep scanning."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 20)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def quick_axelrod_import() -> Iterator[None]:
    """Remember the sources and signatures of Axelrod's code, which its import reads over and over.

    The library never enters this itself: only the command, the scripts and the tests do.
    """
    getsource, signature = inspect.getsource, inspect.signature
    source_of = _remembering(getsource)
    # A method has its function's source, though not its signature.
    inspect.getsource = lambda code: source_of(code.__func__ if inspect.ismethod(code) else code)  # type: ignore[assignment]
    inspect.signature = _remembering(signature)
    try:
        yield
    finally:
        inspect.getsource, inspect.signature = getsource, signature


def _remembering(read: Callable[..., Any]) -> Callable[..., Any]:
    remembered = functools.cache(read)

    def quick(code: Any, **options: Any) -> Any:
        is_definition = inspect.isfunction(code) or inspect.isclass(code)
        if is_definition and not options and str(code.__module__).startswith("axelrod."):
            return remembered(code)
        return read(code, **options)

    return quick

"""Whether the functions that a family stands for are still those that it was written from."""

import ast
import hashlib
from collections.abc import Iterable
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from axelrod_ewa.identity.code import names_in
from axelrod_ewa.translation.source import Definition, definition_of


def runs(player: Any, family: type, *names: str) -> bool:
    """Whether each of these methods of a player is the family's own."""
    return all(
        name not in vars(player) and getattr(type(player), name, None) is getattr(family, name)
        for name in names
    )


def code_digest(functions: Iterable[Any]) -> str:
    """Of some functions and the helpers that they name. Comments and annotations do not count."""
    texts, waiting, seen = [], list(functions), set()
    while waiting:
        function = waiting.pop()
        if isinstance(function, np.vectorize) and function.otypes is None:
            function = function.pyfunc
        if not isinstance(function, FunctionType):
            function = getattr(function, "__wrapped__", None)  # by a cache or as a static method
        if isinstance(function, FunctionType) and function not in seen:
            seen.add(function)
            texts.append(_bare(definition_of(function)))
            named = [function.__globals__.get(name) for name in sorted(names_in(function.__code__))]
            waiting += [*named, *(cell.cell_contents for cell in function.__closure__ or ())]
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]


@lru_cache(maxsize=256)
def _bare(definition: Definition | None) -> str:
    if not isinstance(definition, ast.FunctionDef):
        return ast.unparse(definition) if definition else "?"
    body = definition.body[ast.get_docstring(definition) is not None :]
    names = [each.arg for each in definition.args.args]
    return "\n".join([f"{definition.name}{names}", *map(ast.unparse, body)])

"""A call in progress, and what can be told of a function from its syntax alone."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.flow import Path
    from axelrod_ewa.translation.reading.values import Variable

COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Stores(NamedTuple):
    """What a piece of code assigns to."""

    variables: frozenset[str]  # in its own scope
    nonlocals: frozenset[str]  # that it or an inner function declares
    attributes: frozenset[str]
    yields: bool


@dataclass(eq=False)
class Frame:
    """``function`` supplies the globals. ``outer`` is the frame that the code was defined in."""

    function: FunctionType
    names: frozenset[str]
    outer: Frame | None = None
    callers: tuple[Any, ...] = ()  # the site of the call, which holds that of its caller
    first_argument: Any = None
    returns: list[tuple[Path, Any]] = field(default_factory=list)
    # In a generator, what takes each item, and the variables that this may change.
    consume: Callable[[Any], None] | None = None
    consumed_into: frozenset[Variable] = frozenset()

    number: int = field(default_factory=itertools.count().__next__)  # in order of making

    def owner_of(self, name: str) -> Frame | None:
        frame: Frame | None = self
        while frame and name not in frame.names:
            frame = frame.outer
        return frame

    def variables(self, names: frozenset[str]) -> frozenset[Variable]:
        return frozenset((owner, name) for name in names if (owner := self.owner_of(name)))

    def mangled(self, name: str) -> str:
        """A private attribute's full name."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        parts = self.function.__code__.co_qualname.split(".")
        classes = [
            part
            for part, following in itertools.pairwise(parts)
            if "<locals>" not in (part, following)
        ]
        return f"_{classes[-1].lstrip('_')}{name}" if classes else name


@lru_cache(maxsize=4096)
def stores_in(node: ast.AST) -> Stores:
    variables, own_nonlocals, yields = set(), set(), False
    for each in _in_scope(node):
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            variables.add(each.id)
        elif isinstance(each, ast.FunctionDef | ast.ExceptHandler) and each.name:
            variables.add(each.name)
        elif isinstance(each, ast.arg):
            variables.add(each.arg)
        elif isinstance(each, ast.alias):
            variables.add(each.asname or each.name.partition(".")[0])
        elif isinstance(each, ast.Nonlocal | ast.Global):
            own_nonlocals.update(each.names)
        yields |= isinstance(each, ast.Yield | ast.YieldFrom)
    nonlocals, attributes = set(), set()
    for each in ast.walk(node):
        if isinstance(each, ast.Nonlocal):
            nonlocals.update(each.names)
        elif isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store):
            attributes.add(each.attr)
    own = frozenset(variables - own_nonlocals)
    return Stores(own, frozenset(nonlocals), frozenset(attributes), yields)


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    waiting = list(ast.iter_child_nodes(node))
    while waiting:
        yield (each := waiting.pop())
        if isinstance(each, ast.comprehension):
            waiting += [each.iter, *each.ifs]
        elif not isinstance(each, ast.FunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(each)

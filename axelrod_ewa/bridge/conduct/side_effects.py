"""What a user's function may change outside the players of its match, by its code alone."""

import ast
import dis
from collections.abc import Collection, Iterator
from types import BuiltinMethodType, FunctionType, ModuleType
from typing import Any

import numpy as np

from axelrod_ewa.bridge.conduct.reachable import Reachable
from axelrod_ewa.bridge.conduct.tampering import REFLECTION, is_only_read, is_self, parents_in
from axelrod_ewa.bridge.conduct.verdicts import mentioned_by
from axelrod_ewa.translation.reading.methods import READING_METHODS
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, in_cell, members, reachable
from axelrod_ewa.translation.source import definition_of

_DEEPEST = 8
_CONTAINERS = {*MUTABLE_KINDS, np.ndarray}
_CHANGING = {name for kind in _CONTAINERS for name in dir(kind)}
_CHANGING -= {*READING_METHODS, "keys", "values", "items"}
# Library functions that change their first argument.
_CHANGING_ARGUMENT = {"shuffle", "setitem", "delitem", "iadd", "iconcat", "ior", "at", "copyto"}
_CHANGING_ARGUMENT |= {"put", "putmask", "put_along_axis", "place", "fill_diagonal", "heapify"}
_CHANGING_ARGUMENT |= {"heappush", "heappop", "heappushpop", "heapreplace"}
_CHANGING_ARGUMENT |= {"insort", "insort_left", "insort_right"}


def bound_names(function: FunctionType, is_helpers_method: bool) -> Iterator[str]:
    """What is set on a player stays within its match, but a helper object may be shared."""
    code = function.__code__
    if not REFLECTION.isdisjoint(mentioned_by(function)):
        yield from (each for each in code.co_consts if isinstance(each, str))
    if not (definition := definition_of(function)):
        stores = "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF"
        yield from (each.argval for each in dis.get_instructions(code) if each.opname in stores)
        return
    arguments = code.co_varnames[: code.co_argcount]
    players = {*arguments} if code.co_name == "strategy" else {*arguments} & {"self", "opponent"}
    players = set() if is_helpers_method else players
    for node in ast.walk(definition):
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                yield from names
            case ast.Attribute(owner, name, ast.Store() | ast.Del()):
                if getattr(owner, "id", None) not in players:
                    yield name


def changed_containers(function: FunctionType, code: Reachable, *holders: Any) -> Iterator[int]:
    """The ids of the containers that it can reach by a name through which it changes something."""
    names, arguments = _changed_names(function), function.__code__
    unknown = {*arguments.co_varnames[: arguments.co_argcount], *(f.__name__ for f in code.users)}
    if not names.isdisjoint(unknown):  # An argument, or a function's result, may be any of these.
        names = names.union(*map(mentioned_by, code.users))
    for _, value in named_values(function, names, code, *holders):
        yield from _containers_in(value)


def containers_at_risk(function: FunctionType, code: Reachable, player: Any) -> Iterator[int]:
    """The ids of those that it changes, and of any that it names other than plainly to read it."""
    yield from changed_containers(function, code, player)
    yield from _containers_in((function.__defaults__, function.__kwdefaults__))
    parents = parents_in(definition) if (definition := definition_of(function)) else {}
    uses = [(getattr(each, "id", None) or getattr(each, "attr", None), each) for each in parents]
    for name, value in named_values(function, mentioned_by(function), code, player):
        if type(value) is BuiltinMethodType and value.__name__ in _CHANGING:
            yield from _containers_in(value.__self__)
        elif name != "classifier" and (depth := _depth(value)):
            is_safe = all(_only_reads(node, depth, parents) for each, node in uses if each == name)
            yield from () if is_safe else _containers_in(value)


def _containers_in(value: Any) -> list[int]:
    return [id(each) for each in reachable(value) if type(each) in _CONTAINERS]


def _depth(value: Any, above: int = 0) -> int:
    """How many indices it takes to get past all that can change."""
    if type(value) is np.ndarray or above > _DEEPEST:
        return getattr(value, "ndim", 1)
    below = max((_depth(each, above + 1) for each in members(value)), default=0)
    return below + bool(below or type(value) in MUTABLE_KINDS)


def _only_reads(node: Any, depth: int, parents: dict[ast.AST, ast.AST]) -> bool:
    match parent := parents[node]:
        case ast.Subscript(owner, index, ast.Load()) if owner is node:
            left = depth - (not isinstance(index, ast.Slice))
            return not left or _only_reads(parent, left, parents)
        case ast.Compare() | ast.Call(ast.Name("len")):
            return True
    return isinstance(node.ctx, ast.Store) or (depth == 1 and is_only_read(parent))


def named_values(
    function: FunctionType, names: Collection[str], code: Reachable, *holders: Any
) -> Iterator[tuple[str, Any]]:
    """Whatever these names may stand for in a function, as globals or as attributes."""
    scopes: list[Any] = [function.__globals__, *map(vars, code.classes)]
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scopes.append({name: in_cell(cell, name) for name, cell in cells})
    modules = (function.__globals__.get(name) for name in mentioned_by(function))
    scopes += [vars(each) for each in modules if isinstance(each, ModuleType)]
    scopes += [getattr(each, "__dict__", {}) for each in (*holders, *code.instances)]
    return ((name, scope[name]) for scope in scopes for name in names if name in scope)


def _changed_names(function: FunctionType) -> set[str]:
    """Those on the way to what it changes in place, and to each variable that stands for that."""
    if not (definition := definition_of(function)):
        return {*mentioned_by(function)}
    names, aliases = set[str](), []
    for node in ast.walk(definition):
        match node:
            case ast.Subscript(target, _, ast.Store() | ast.Del()) | ast.AugAssign(target):
                names |= _names_on_way(target)
            case ast.keyword("out", target):
                names |= _names_on_way(target)
            case ast.Call(callee, [target, *_]) if _name_of(callee, function) in _CHANGING_ARGUMENT:
                names |= _names_on_way(target) | _names_on_way(getattr(callee, "value", callee))
            case ast.Call(ast.Attribute(target, method)) if method in _CHANGING:
                names |= _names_on_way(target)
            case (
                ast.Assign([*_, target], value)
                | ast.AnnAssign(target, _, ast.expr() as value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ):
                aliases += [(name, _names_on_way(value)) for name in _names_on_way(target)]
    for _ in aliases:
        names = names.union(*(others for name, others in aliases if name in names))
    return names


def _name_of(callee: ast.expr, caller: FunctionType) -> str:
    """Its own, though it was imported under another."""
    if isinstance(callee, ast.Name):
        return getattr(caller.__globals__.get(callee.id), "__name__", callee.id)
    return getattr(callee, "attr", "")


def _names_on_way(node: ast.expr) -> set[str]:
    match node:
        case ast.Name(name):
            return set() if is_self(node) else {name}
        case ast.Attribute(owner, name):  # Each player is given a copy of its class's classifier.
            return set() if is_self(owner) and name == "classifier" else {name}
        case ast.Call(ast.Attribute(owner, name)):
            return set() if name == "copy" else {name, *_names_on_way(owner)}
        case (
            ast.Tuple(parts) | ast.BoolOp(_, parts) | ast.Call(ast.Name("zip" | "enumerate"), parts)
        ):
            return set().union(*map(_names_on_way, parts))
        case ast.IfExp(_, first, second):
            return _names_on_way(first) | _names_on_way(second)
        case ast.Subscript(owner) | ast.Call(owner):
            return _names_on_way(owner)
    return set()

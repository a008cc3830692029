"""What a user's function may change outside the players of its match, by its code alone."""

import ast
import dis
from collections.abc import Collection, Iterator
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from axelrod_ewa.bridge.players.conduct import mentioned_by
from axelrod_ewa.bridge.players.reachable import Reachable
from axelrod_ewa.bridge.players.tampering import REFLECTION, is_self
from axelrod_ewa.translation.reading.methods import READING_METHODS
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, in_cell, reachable
from axelrod_ewa.translation.source import definition_of

_CONTAINERS = {*MUTABLE_KINDS, np.ndarray}
_CHANGING = {name for kind in _CONTAINERS for name in dir(kind)}
_CHANGING -= {*READING_METHODS, "keys", "values", "items"}
_CHANGING_ARGUMENT = {"shuffle", "heappush", "heappop", "insort"}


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
        yield from (id(each) for each in reachable(value) if type(each) in _CONTAINERS)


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
            case ast.Call(ast.Attribute(target, method)) if method in _CHANGING:
                names |= _names_on_way(target)
            case ast.Call(ast.Attribute(_, name), [target, *_]) if name in _CHANGING_ARGUMENT:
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

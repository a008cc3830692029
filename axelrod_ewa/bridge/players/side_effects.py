"""What a user's function may change outside the players of its match, by its code alone."""

import ast
import dis
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

import numpy as np

from axelrod_ewa.bridge.players.conduct import mentioned_by
from axelrod_ewa.bridge.players.reachable import Reachable
from axelrod_ewa.bridge.players.tampering import REFLECTION, is_self
from axelrod_ewa.translation.reading.methods import READING_METHODS
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, reachable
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
    players = () if is_helpers_method else {*code.co_varnames[: code.co_argcount]} - {"cls"}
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
    if not names.isdisjoint(arguments.co_varnames[: arguments.co_argcount]):
        names = names.union(*map(mentioned_by, code.users))  # It may be given any of these.
    scopes: list[Any] = [function.__globals__, *map(vars, code.classes)]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # a variable that has no value yet
            scopes.append({name: cell.cell_contents})
    scopes += [getattr(each, "__dict__", {}) for each in (*holders, *code.instances)]
    for value in (scope[name] for scope in scopes for name in names if name in scope):
        yield from (id(each) for each in reachable(value) if type(each) in _CONTAINERS)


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
            case ast.Assign([ast.Name(name)], value) | ast.For(ast.Name(name), value):
                aliases.append((name, _names_on_way(value)))
    for _ in aliases:
        names = names.union(*(others for name, others in aliases if name in names))
    return names


def _names_on_way(node: ast.expr) -> set[str]:
    match node:
        case ast.Name(name):
            return set() if is_self(node) else {name}
        case ast.Attribute(_, name):
            return {name}
        case ast.Subscript(owner) | ast.Call(ast.Attribute(owner)):
            return _names_on_way(owner)
    return set()

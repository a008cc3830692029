"""What is certain of a player from reading its code. Where in doubt, each answer is the worst."""

import ast
import inspect
from collections.abc import Iterator
from types import FunctionType

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import is_unpatched
from axelrod_ewa.bridge.conduct.opponent_uses import OpponentUses
from axelrod_ewa.bridge.conduct.reachable import Reachable
from axelrod_ewa.bridge.conduct.tampering import (
    SETTING_UP,
    SHOWN,
    is_self,
    may_tamper,
)
from axelrod_ewa.identity.code import names_in
from axelrod_ewa.translation.source import definition_of

# With a method of its own by one of these names, a class can show whatever it likes.
_HOOKS = {"update_history", "clone", "__new__", "__getattr__", "__getattribute__", "__setattr__"}


def runs_users_code(player: axl.Player) -> bool:
    """If it does, chance may play a part whatever its classifier says."""
    code = Reachable(player)
    return bool(code.users) or code.holds_foreign_code


def shows_usual_history(player: axl.Player) -> bool:
    """Whether its ``history`` and the counts of it are Axelrod's own, and it alters no history."""
    kind, code = type(player), Reachable(player)
    users_methods = [
        (name, method)
        for each in kind.__mro__[:-1]
        for name, member in vars(each).items()
        if isinstance(method := getattr(member, "__func__", member), FunctionType)
        and method in code.users
    ]
    return (
        is_unpatched(axl.Player, axl.History)
        and all(inspect.getattr_static(kind, name) is vars(axl.Player)[name] for name in SHOWN)
        and "clone" not in vars(player)
        and not any(name in _HOOKS for name, _ in users_methods)
        and all(_always_sets_up(method) for name, method in users_methods if name in SETTING_UP)
        and _alters_no_history(code)
    )


def reads_only_history(player: axl.Player) -> bool:
    """Whether it does no more with an opponent than read its ``history`` and the counts of it."""
    if not axl.Classifiers.obey_axelrod(player):
        return False
    if not (code := Reachable(player)).users:
        return not code.holds_foreign_code
    stored = {name for each in code.users for name in _stored(each)}
    uses = OpponentUses(code.classes, stored)
    return _alters_no_history(code) and uses.only_history(type(player))


def _alters_no_history(code: Reachable) -> bool:
    return all((found := definition_of(each)) and not may_tamper(found) for each in code.users)


def _always_sets_up(method: FunctionType) -> bool:
    """Whether it passes the call on whatever happens, so that each match has a new history."""
    definition = definition_of(method)
    for statement in definition.body if isinstance(definition, ast.FunctionDef) else ():
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(owner, name), arguments)) if name in SETTING_UP:
                if isinstance(owner, ast.Call) or any(map(is_self, [owner, *arguments[:1]])):
                    return True
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            break
    return False


def mentioned_by(function: FunctionType) -> frozenset[str]:
    return names_in(function.__code__).union(function.__code__.co_freevars)


def _stored(function: FunctionType) -> Iterator[str]:
    if not (definition := definition_of(function)):
        yield from mentioned_by(function)
        return
    for node in ast.walk(definition):
        match node:
            case ast.Global(names) | ast.Nonlocal(names):
                yield from names
            case ast.Attribute(_, name, ast.Store() | ast.Del()):
                yield name

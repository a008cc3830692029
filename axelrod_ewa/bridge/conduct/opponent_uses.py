"""Following the opponent through a strategy, and through each function that it is passed to."""

import ast
import inspect
from collections.abc import Collection
from types import FunctionType, MethodType, ModuleType
from typing import Any

from axelrod_ewa.bridge.conduct.tampering import SHOWN, is_self, parents_in
from axelrod_ewa.translation.source import Definition, definition_of

# A function that a call may run, and how many arguments go before those that the call lists.
Callee = tuple[Any, int]


class OpponentUses:
    """``classes`` are all that the code can reach, and ``stored`` the names that it may rebind."""

    def __init__(self, classes: Collection[type], stored: Collection[str]) -> None:
        self.classes, self.stored = classes, stored
        self._followed: set[tuple[FunctionType, int | str]] = set()

    def only_history(self, kind: type) -> bool:
        function, bound = _as_method(inspect.getattr_static(kind, "strategy"))
        return "strategy" not in self.stored and self._is_harmless_in(function, bound)

    def _is_harmless_in(self, function: Any, place: int | str) -> bool:
        """Whether the argument with this position or keyword is used only for its history."""
        if not isinstance(function, FunctionType) or not (definition := definition_of(function)):
            return False
        if (function, place) in self._followed:
            return True  # or else the answer is no already
        self._followed.add((function, place))
        code = function.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if isinstance(place, int) and place < code.co_argcount:
            place = names[place]
        return place in names and all(
            self._is_harmless(node, function, definition)
            for node in parents_in(definition)
            if isinstance(node, ast.Name) and node.id == place
        )

    def _is_harmless(self, use: ast.Name, function: FunctionType, definition: Definition) -> bool:
        parents = parents_in(definition)
        place: int | str
        match parent := parents[use]:
            case ast.Attribute(_, name, ast.Load()):
                return name in SHOWN
            case ast.keyword(str(place)) if isinstance(call := parents[parent], ast.Call):
                pass
            case ast.Call(_, arguments) as call if use in arguments:
                place = arguments.index(use)
                if any(isinstance(each, ast.Starred) for each in arguments[:place]):
                    return False
            case _:
                return False
        callees = self._callees(call, function, definition)
        return bool(callees) and all(
            self._is_harmless_in(callee, place if isinstance(place, str) else bound + place)
            for callee, bound in callees
        )

    def _callees(
        self, call: ast.Call, caller: FunctionType, definition: Definition
    ) -> list[Callee]:
        """Nothing, if they cannot be told."""
        value = self._value(call.func, caller, definition)
        if isinstance(value, MethodType):
            return [(value.__func__, 1)]
        if value is not None:
            return [(value, 0)]
        if not isinstance(call.func, ast.Attribute) or (name := call.func.attr) in self.stored:
            return []
        methods = [_as_method(vars(each)[name]) for each in self.classes if name in vars(each)]
        match call.func.value:
            case ast.Call(ast.Name("super")):
                return methods
            case owner if is_self(owner) or (name == "strategy" and len(call.args) == 1):
                return methods
        return []

    def _value(self, node: ast.expr, function: FunctionType, definition: Definition) -> Any:
        """What a global or a closure's variable holds, or a module's or a class's attribute."""
        match node:
            case ast.Name(name) if name not in self.stored and not _is_local(name, definition):
                cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
                if cell := dict(cells).get(name):
                    return cell.cell_contents
                return function.__globals__.get(name)
            case ast.Attribute(owner, name) if name not in self.stored:
                if isinstance(found := self._value(owner, function, definition), type | ModuleType):
                    return getattr(found, name, None)
        return None


def _as_method(member: Any) -> Callee:
    return getattr(member, "__func__", member), int(not isinstance(member, staticmethod))


def _is_local(name: str, definition: Definition) -> bool:
    """Whether the function, or one within it, binds the name."""
    return any(
        (isinstance(node, ast.Name) and node.id == name and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.arg) and node.arg == name)
        or name in (getattr(node, "name", None), getattr(node, "asname", None))
        for node in parents_in(definition)
    )

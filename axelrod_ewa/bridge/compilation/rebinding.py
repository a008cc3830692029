"""Twins of a strategy's code in which some global names, such as ``len``, mean something else."""

from collections.abc import Mapping
from types import CellType, FunctionType
from typing import Any

import axelrod as axl

from axelrod_ewa.identity.code import names_in


def with_globals(strategy: type, replacements: Mapping[str, Any], **members: Any) -> type:
    """A subclass with these members, whose methods see the replacements. The class is untouched.

    Each class gets a twin just ahead of it in the resolution order, so ``super()`` finds twins too.
    So do Axelrod's functions that the methods call, and the classes that a transformer wraps.
    """
    return type(strategy.__name__, (_Twins(replacements).of(strategy),), members)


class _Twins:
    def __init__(self, replacements: Mapping[str, Any]) -> None:
        self._replacements = replacements
        self._made: dict[Any, Any] = {}

    def of(self, value: Any) -> Any:
        if isinstance(value, staticmethod):
            return staticmethod(self.of(value.__func__))
        is_strategy = isinstance(value, type) and issubclass(value, axl.Player)
        if not is_strategy and not isinstance(value, FunctionType):
            return value
        if value not in self._made:
            self._made[value] = value  # for code that refers to itself
            self._made[value] = self._class(value) if is_strategy else self._function(value)
        return self._made[value]

    def _class(self, strategy: Any) -> type:
        twins = tuple(
            type(each.__name__, (each,), self._methods(each))
            for each in strategy.__mro__
            if issubclass(each, axl.Player) and each is not axl.Player
        )
        return type(strategy.__name__, twins or (strategy,), {})

    def _methods(self, strategy: type) -> dict[str, Any]:
        return {
            name: self.of(member)
            for name, member in vars(strategy).items()
            if isinstance(member, FunctionType | staticmethod) and not name.startswith("__")
        }

    def _function(self, function: Any) -> FunctionType:
        code, scope = function.__code__, dict(function.__globals__)
        for name in names_in(code) & scope.keys():
            if isinstance(scope[name], FunctionType) and scope[name].__module__.startswith("axel"):
                scope[name] = self.of(scope[name])
        cells = tuple(
            cell if name == "__class__" else self._cell(cell)
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
        )
        scope |= self._replacements
        twin = FunctionType(code, scope, None, function.__defaults__, cells)
        twin.__kwdefaults__ = function.__kwdefaults__
        return twin

    def _cell(self, cell: CellType) -> CellType:
        twin = self.of(cell.cell_contents)
        return cell if twin is cell.cell_contents else CellType(twin)

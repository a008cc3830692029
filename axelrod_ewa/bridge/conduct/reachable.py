"""All the code that a clone of a player might run."""

import enum
import gc
import os
import sys
import sysconfig
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import AXELROD_FOLDER
from axelrod_ewa.identity.code import globals_read, names_in

# These and the standard library are *foreign*: they know nothing of players, and are not read.
FOREIGN_PACKAGES = {"numpy", "scipy", "pandas", "numba", "torch", "yaml"}
_OUR_FOLDER = f"{Path(__file__).parents[2]}{os.sep}"
_STANDARD_FOLDERS = (sysconfig.get_path("stdlib"), "<frozen")
_CONTAINER_MODULES = {"builtins", "collections", "functools", "itertools", "types"}
_DATACLASS_METHODS = {"__init__", "__repr__", "__eq__", "__hash__", "__setattr__", "__delattr__"}


class Reachable:
    """Found through its class and arguments, and through each global and closure that they name.

    ``users`` holds the functions that are neither foreign, Axelrod's nor this package's.
    """

    def __init__(self, player: axl.Player, with_class: bool = True) -> None:
        self.users: list[FunctionType] = []
        self.classes: list[type] = []
        self.instances: list[Any] = []
        self.holds_foreign_code = False
        waiting = [with_class and type(player), player.init_kwargs, vars(player).get("clone")]
        seen: dict[int, Any] = {}
        while waiting:
            value = waiting.pop()
            if not isinstance(value, _INERT) and id(value) not in seen:
                seen[id(value)] = value
                waiting += self._visit(value)

    def _visit(self, value: Any) -> list[Any]:
        """Note a value, and return those that it leads to."""
        if isinstance(value, type):
            if _is_foreign(value) or (issubclass(value, tuple) and _is_axelrods(value)):
                return []
            self.classes.append(value)
            # The methods that ``dataclass`` writes have no file to show that they are ours.
            written = _DATACLASS_METHODS if _is_axelrods(value) and is_dataclass(value) else ()
            members = (each for name, each in vars(value).items() if name not in written)
            return [type(value), *value.__bases__, *members]
        if _is_foreign(value):
            if wrapped := getattr(value, "__dict__", {}).get("__wrapped__"):
                return [wrapped]
            self.holds_foreign_code |= isinstance(value, FunctionType | BuiltinFunctionType)
            if isinstance(value, FunctionType) or type(value).__module__ not in _CONTAINER_MODULES:
                return []
        if not isinstance(value, FunctionType):
            self.instances.append(value)
            return [type(value), *gc.get_referents(value)]
        file = value.__code__.co_filename
        if file.startswith(_OUR_FOLDER):
            return []
        if not file.startswith(AXELROD_FOLDER):
            self.users.append(value)
        names, scope = names_in(value.__code__), value.__globals__
        # Data whose name is only an attribute's here, such as a notebook's ``result``, is left out.
        read = {path[0] for path in globals_read(value.__code__)}
        scope = {
            name: scope[name]
            for name in scope.keys() & names
            if isinstance(scope[name], _CHEAP_TO_VISIT) or name in read
        }
        named = _named(scope, names, set())
        return [value.__closure__, value.__defaults__, value.__kwdefaults__, *named]


_INERT = (str, bytes, int, float, type(None), axl.Action, ModuleType, enum.EnumType)
_CHEAP_TO_VISIT = (*_INERT, type, FunctionType)


def _named(scope: dict[str, Any], names: frozenset[str], entered: set[ModuleType]) -> list[Any]:
    """The values with these names in a module, and in each module that it has by such a name."""
    found = []
    for value in (scope[name] for name in names if name in scope):
        if not isinstance(value, ModuleType):
            is_routine = isinstance(value, FunctionType | BuiltinFunctionType)
            found += [] if is_routine and _is_foreign(value) else [value]
        elif value not in entered and not _is_foreign_module(value.__name__):
            found += _named(vars(value), names, entered | {value})
    return found


def is_library_code(member: Any) -> bool:
    """Whether a method is Axelrod's or this package's."""
    code = getattr(getattr(member, "__func__", member), "__code__", None)
    return code is not None and code.co_filename.startswith((AXELROD_FOLDER, _OUR_FOLDER))


def _is_axelrods(kind: type) -> bool:
    return str(kind.__module__).startswith(("axelrod.", "axelrod_ewa."))


def _is_foreign(value: Any) -> bool:
    if isinstance(value, FunctionType):
        return _is_foreign_home(value.__globals__.get("__name__", ""), value.__code__.co_filename)
    kind = value if isinstance(value, type) else type(value)
    module = kind.__module__ if isinstance(kind.__module__, str) else "builtins"  # as in Cython
    return _is_foreign_module(module) and not issubclass(kind, axl.Player)


def _is_foreign_module(name: str) -> bool:
    return _is_foreign_home(name, getattr(sys.modules.get(name), "__file__", None) or "<frozen")


@cache
def _is_foreign_home(module: str, file: str) -> bool:
    """A user's file may have the name of a standard module."""
    package = module.partition(".")[0]
    is_standard = package in sys.stdlib_module_names and file.startswith(_STANDARD_FOLDERS)
    return is_standard or package in FOREIGN_PACKAGES

"""A digest of all that decides how a strategy plays, the same in every process."""

import copyreg
import dataclasses
import hashlib
import importlib
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from axelrod_ewa.identity.code import globals_read, modules_imported, names_in
from axelrod_ewa.identity.purity import is_compiled, is_pure_module, library_name, pure_name
from axelrod_ewa.identity.releases import release_of
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.seam import player_base

if TYPE_CHECKING:
    from axelrod_ewa.runs.chunks import RunOptions

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...), type(NotImplemented))
# A match sets these afresh.
_MATCH_STATE = {"_history", "_random", "_seed", "match_attributes"}
# From Python 3.14 these work out annotations, and hold the line on which their class begins.
_ANNOTATORS = ("__annotate__", "__annotate_func__")
# The ways to the outside that this package and Axelrod offer: files, and an unseeded generator.
_WAYS_OUT = re.compile(r"(load|read)(_\w+)?|from_settings|RandomGenerator|_module_random")


class _OpaqueError(Exception):
    """Something was reached that may depend on the world outside."""


def digest(*strategies: object) -> str | None:
    """One digest of resolved strategies, or of any other values. None if it cannot be established.

    It covers data, classes, and functions with their code, defaults, closures and the globals that
    they name, Axelrod's included. All that they reach must be either written in Python or known to
    be pure. Work that was done for one strategy may be reused for another only if their digests are
    equal, and not None.
    """
    walk = _Walk({})
    try:
        for each in strategies:
            walk.add(_as_cloned(each) if player_base(type(each)) else each)
    except Exception:  # Any object may refuse to be taken apart, in any way.
        return None
    return walk.hash.hexdigest()[:32]


def play_alike(first: Any, second: Any) -> bool | None:
    """Whether two players are the same strategy, whatever they print. None if it cannot be told."""
    if first is second:
        return True
    if type(first) is type(second):  # the class is the same even if it has no digest
        digests = [digest(_as_cloned(each)[1:]) for each in (first, second)]
        return None if None in digests else digests[0] == digests[1]
    return (found := digest(first)) is not None and found == digest(second)


def identified(values: Iterable[object], running: "RunOptions") -> "tuple[list[str], RunOptions]":
    """The digests that a checkpoint compares, and the options to run with.

    If a value has none, the options have no checkpoint. Without a checkpoint there are no digests.
    """
    digests = []
    for value in values if running.get("checkpoint") is not None else ():
        if (found := digest(value)) is None:
            warn_of_fresh_start(value)
            return [], {**running, "checkpoint": None}
        digests.append(found)
    return digests, running


def warn_of_fresh_start(cause: object) -> None:
    warnings.warn(
        f"this run starts afresh and cannot be resumed, since {cause} may depend on a file, the "
        "clock or something else that could change unseen",
        stacklevel=3,
    )


class _Walk:
    """Hashes a value and all that it holds. What it meets again, it refers to by number."""

    def __init__(self, met: dict[int, tuple[int, object]]) -> None:
        self.hash, self.met = hashlib.sha256(), met

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind is str and _names_file(value):
            raise _OpaqueError(value)
        if kind in _PLAIN or kind is np.float64:
            self._write(repr(float(value) if kind is np.float64 else value))
        elif kind is Machine:
            moves = value.replies, value.first_move, value.outputs
            self._write(f"Machine{value.targets, value.start, moves}")
        elif kind is tuple:
            self._write(f"tuple of {len(value)}")
            for item in value:
                self.add(item)
        elif kind in (set, frozenset):
            self._write(f"set of {sorted(map(self._apart, value))}")
        elif id(value) in self.met:
            self._write(f"again {self.met[id(value)][0]}")
        else:
            # Holding the value keeps its id from being used again.
            self.met[id(value)] = len(self.met), value
            self._write("object")
            self.add(_parts(value))

    def _apart(self, value: Any) -> str:
        """A set's order differs between processes, so no member may affect the next."""
        walk = _Walk(self.met if type(value) in _PLAIN else dict(self.met))
        walk.add(value)
        return walk.hash.hexdigest()

    def _write(self, text: str) -> None:
        self.hash.update(f"{len(text)}:{text}".encode())


def _parts(value: Any) -> tuple[Any, ...]:
    """What kind of thing a value is, and all that it is made of."""
    if type(value) is list:
        return "list", *value
    if type(value) in (dict, MappingProxyType):
        return "dict", *value.items()
    if type(value) is np.ndarray or isinstance(value, np.generic):
        content = value.tolist() if value.dtype.hasobject else value.tobytes()
        return "array", str(value.dtype), value.shape, content
    if isinstance(value, ModuleType):
        return _module_parts(value)
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars
        signature = repr((names, value.co_argcount, value.co_kwonlyargcount)).encode()
        return "code", value.co_code, value.co_exceptiontable, value.co_consts, signature
    if isinstance(value, staticmethod | classmethod):
        return type(value), value.__func__
    if isinstance(value, property):
        return "property", value.fget, value.fset
    if isinstance(value, cached_property):
        return "property", value.func
    if callable(value) and (name := pure_name(value)):
        return name
    if isinstance(value, MethodType):
        return "method", value.__func__, value.__self__
    if hasattr(value, "py_func"):
        return "compiled", value.py_func, getattr(value, "targetoptions", {}).get("fastmath")
    if hasattr(value, "cache_info"):
        return "cached", value.__wrapped__
    return _instance_parts(value)


def _names_file(text: str) -> bool:
    """Wherever a strategy is asked for, text can be the path of a saved machine."""
    is_like_path = "." in text or "/" in text or "\\" in text
    return is_like_path and (text.lower().endswith(".json") or os.path.isfile(text))  # noqa: PTH113


def _module_parts(module: ModuleType) -> tuple[Any, ...]:
    """A module that is handed around whole, so that any of it may be used."""
    name = module.__name__
    release = release_of(name)
    if release and (not is_pure_module(name) or name.startswith("axelrod_ewa")):
        raise _OpaqueError(name)
    return "module", name, release or _members(module)


def _class_parts(kind: type) -> tuple[Any, ...]:
    name = pure_name(kind)
    if name and not player_base(kind):
        return name
    if is_compiled(kind):
        raise _OpaqueError(kind)
    bases: tuple[Any, ...] = kind.__bases__
    members = _members(kind)
    if name or (_is_axelrods(kind.__module__) and library_name(kind)):
        bases = tuple(_other_library(base) or base for base in bases)
        # Some of Axelrod's players write to their class's classifier whenever one is made.
        members = tuple(each for each in members if each[0] != "classifier")
    return "class", name or kind.__name__, type(kind), bases, members


def _function_parts(function: FunctionType) -> tuple[Any, ...]:
    code, module = function.__code__, function.__globals__.get("__name__")
    closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
    held = function.__defaults__, function.__kwdefaults__, closure
    if is_pure_module(module):
        place = module, code.co_qualname, code.co_firstlineno
        is_inner = "<locals>" in code.co_qualname
        return "function", release_of(module), place, held if is_inner else held[:2]
    if name := pure_name(function):
        return name
    reached = _reached_by_axelrod(function) if _is_axelrods(module) else _reached(function)
    return "function", code, held, _members(function), tuple(reached)


def _reached(function: FunctionType) -> Iterator[Any]:
    """What a function takes from its globals, and from the modules that it imports as it runs."""
    code = function.__code__
    if any(map(_WAYS_OUT.fullmatch, names_in(code))):
        raise _OpaqueError(function)
    for path in globals_read(code):
        # The hash of text differs between processes, which matters only if play uses it.
        if path != ("hash",) or code.co_name != "__hash__":
            yield _found_at(path, function, lambda module: True)
    for name in modules_imported(code):
        if not (is_pure_module(name) or name == "random") or name.startswith("axelrod_ewa"):
            raise _OpaqueError(name)
        offered = vars(importlib.import_module(name))
        yield from ((each, offered[each]) for each in sorted(offered.keys() & names_in(code)))


def _reached_by_axelrod(function: FunctionType) -> Iterator[Any]:
    """Its own helpers may have been patched. What it does with other libraries is trusted."""
    for path in globals_read(function.__code__):
        # One serves only a player that has no seed, and the other finds Axelrod's own data.
        if path[0] not in ("_module_random", "__file__"):
            found = _found_at(path, function, lambda module: not _other_library(module))
            yield _other_library(found) or found


def _found_at(
    path: tuple[str, ...], function: FunctionType, enters: Callable[[ModuleType], bool]
) -> Any:
    """The global or built-in that a path begins with or, if that is a module, its member."""
    built_in = cast(Any, function).__builtins__.get(path[0])
    found = function.__globals__.get(path[0], built_in)
    for name in path[1:]:
        if not (isinstance(found, ModuleType) and enters(found)):
            break
        found = getattr(found, name)
    return found


def _other_library(value: Any) -> tuple[str, ...] | None:
    """The name of something installed that is neither Axelrod's nor ours, nor plain data."""
    name: tuple[str, ...] | None
    if isinstance(value, ModuleType):
        release = release_of(value.__name__)
        name = ("module", release, value.__name__) if release else None
    elif callable(value):
        name = library_name(value)
    else:
        kind = None if pure_name(type(value)) else library_name(type(value))
        name = kind and (*kind, repr(value))
    return name if name and not name[2].startswith("axelrod") else None


def _is_axelrods(module: object) -> bool:
    return str(module).partition(".")[0] == "axelrod"


def _instance_parts(value: Any) -> tuple[Any, ...]:
    kind = type(value)
    if kind.__module__ == "axelrod.strategy_transformers" and kind.__name__.endswith("Wrapper"):
        # Axelrod's own wrappers are shared by all players, and start afresh in each match.
        return "wrapper", kind
    if player_base(kind):
        return "instance", kind, _attributes(value)
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return "instance", kind, tuple(sorted((dict(_attributes(value)) | fields).items()))
    if isinstance(value, tuple):
        return "instance", kind, tuple(value), _attributes(value)
    reducer = copyreg.dispatch_table.get(kind)
    recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        if not is_pure_module(kind.__module__) or hasattr(value, "__wrapped__"):
            raise _OpaqueError(recipe)
        return "constant", kind, getattr(value, "__module__", None), recipe
    return "recipe", kind, *recipe[:3], *(tuple(items or ()) for items in recipe[3:5])


def _as_cloned(player: Any) -> tuple[Any, ...]:
    """Only a player's clones play, and Axelrod makes those from its class and its arguments."""
    kind, arguments = type(player), dict(player.init_kwargs)
    if kind.__init__.__module__.startswith("axelrod_ewa."):
        arguments.pop("name", None)  # which, like a machine's, is only for show
    if getattr(player.clone, "__qualname__", None) == "AgentPlayer.clone":
        return kind, tuple(arguments.items()), player._passed_on()
    if "clone" in vars(player) or kind.clone is not player_base(kind).clone:
        return kind, tuple(each for each in _attributes(player) if each[0] not in _MATCH_STATE)
    return kind, tuple(arguments.items())


def _members(holder: Any) -> tuple[tuple[str, Any], ...]:
    """What a class, a module or a function holds, less Python's own bookkeeping."""
    methods = FunctionType | staticmethod | classmethod
    return tuple(
        (name, member)
        for name, member in sorted(vars(holder).items())
        if name not in ("_abc_impl", *_ANNOTATORS)
        and (not name.startswith("__") or isinstance(member, methods))
    )


def _attributes(value: Any) -> tuple[tuple[str, Any], ...]:
    """An object's attributes, less those that merely remember a property."""
    return tuple(
        (name, attribute)
        for name, attribute in sorted(getattr(value, "__dict__", {}).items())
        if not isinstance(getattr(type(value), name, None), cached_property)
    )

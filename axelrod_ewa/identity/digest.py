"""A digest of all that decides how a strategy plays, the same in every process."""

import copyreg
import dataclasses
import dis
import hashlib
import sys
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np

from axelrod_ewa.identity.releases import release_of
from axelrod_ewa.machines.machine import Machine

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# What code that calls one of these depends on cannot be seen from the code.
_OPAQUE_BUILTINS = {"eval", "exec", "globals", "input", "open", "__import__"}
# A match sets these afresh.
_MATCH_STATE = {"_history", "_random", "_seed", "match_attributes"}


def digest(strategy: object) -> str | None:
    """A digest of a resolved strategy, or of any other value. None if it cannot be established.

    It covers data, classes, and functions with their code, defaults, closures and the globals that
    they name. An installed library is covered by its source. Work that was done for one strategy
    may be reused for another only if their digests are equal, and not None.
    """
    walk = _Walk({})
    try:
        walk.add(_as_cloned(strategy) if _is_player_class(type(strategy)) else strategy)
    except Exception:  # Any object may refuse to be taken apart, in any way.
        return None
    return walk.hash.hexdigest()[:32]


def required_digest(value: object, name: object) -> str:
    """The digest for a checkpoint, which refuses a value that has none."""
    if (found := digest(value)) is None:
        raise ValueError(
            f"a checkpoint could not tell whether {name} has changed, as it depends on a "
            "generator, a file or other things that cannot be compared; run without checkpoint"
        )
    return found


class _Walk:
    """Hashes a value and all that it holds. What it meets again, it refers to by number."""

    def __init__(self, met: dict[int, tuple[int, object]]) -> None:
        self.hash, self.met = hashlib.sha256(), met

    def add(self, value: Any) -> None:
        kind = type(value)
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
        return "module", value.__name__, release_of(value.__name__) or _members(value)
    if isinstance(value, type):
        return _class_parts(value)
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars
        counts = value.co_argcount, value.co_kwonlyargcount
        return "code", value.co_code, value.co_exceptiontable, value.co_consts, names, counts
    if isinstance(value, staticmethod | classmethod):
        return type(value), value.__func__
    if isinstance(value, property):
        return "property", value.fget, value.fset
    if isinstance(value, cached_property):
        return "property", value.func
    if callable(value) and (name := _library_name(value)):
        return name
    if isinstance(value, MethodType):
        return "method", value.__func__, value.__self__
    if hasattr(value, "py_func"):
        return "compiled", value.py_func, getattr(value, "targetoptions", {}).get("fastmath")
    if hasattr(value, "cache_info"):
        return "cached", value.__wrapped__
    return _instance_parts(value)


def _class_parts(kind: type) -> tuple[Any, ...]:
    name = _library_name(kind)
    if name and not _is_player_class(kind):
        return name
    # Axelrod's players are opened too, since users change them in place. Some of them write to
    # their class's classifier whenever one is made.
    members = tuple(each for each in _members(kind) if not name or each[0] != "classifier")
    return "class", name or kind.__name__, kind.__bases__, members


def _function_parts(function: FunctionType) -> tuple[Any, ...]:
    code, scope = function.__code__, function.__globals__
    closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
    held = function.__defaults__, function.__kwdefaults__, closure
    if release := release_of(scope.get("__name__")):
        place = scope["__name__"], code.co_qualname, code.co_firstlineno
        return "function", release, place, held if "<locals>" in code.co_qualname else held[:2]
    return "function", code, held, _members(function), tuple(_named_outside(code, scope))


def _named_outside(code: CodeType, scope: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """The globals that the code reads, and the libraries that it imports as it runs."""
    for step in dis.get_instructions(code):
        name = step.argval
        if step.opname == "IMPORT_NAME":
            if not (release := release_of(name)):
                raise LookupError(name)
            yield name, release
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            if name in scope:
                yield name, scope[name]
            elif name in _OPAQUE_BUILTINS:
                raise LookupError(name)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _named_outside(constant, scope)


def _instance_parts(value: Any) -> tuple[Any, ...]:
    kind = type(value)
    if kind.__module__ == "axelrod.strategy_transformers" and kind.__name__.endswith("Wrapper"):
        # Axelrod's own wrappers are shared by all players, and start afresh in each match.
        return "wrapper", kind
    if _is_player_class(kind):
        return "instance", kind, _attributes(value)
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return "instance", kind, tuple(sorted((dict(_attributes(value)) | fields).items()))
    if isinstance(value, tuple):
        return "instance", kind, tuple(value), _attributes(value)
    reducer = copyreg.dispatch_table.get(kind)
    recipe = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(recipe, str):
        if not (release := release_of(kind.__module__)) or hasattr(value, "__wrapped__"):
            raise LookupError(recipe)
        return "constant", release, getattr(value, "__module__", None), recipe
    return "recipe", *recipe[:3], *(tuple(items or ()) for items in recipe[3:5])


def _as_cloned(player: Any) -> tuple[Any, ...]:
    """Only a player's clones play, and Axelrod makes those from its class and its arguments."""
    kind, arguments = type(player), dict(player.init_kwargs)
    if kind.__init__.__module__.startswith("axelrod_ewa."):
        arguments.pop("name", None)  # which, like a machine's, is only for show
    if getattr(player.clone, "__qualname__", None) == "AgentPlayer.clone":
        return kind, tuple(arguments.items()), player._passed_on()
    if "clone" in vars(player) or kind.clone is not sys.modules["axelrod"].Player.clone:
        return kind, tuple(each for each in _attributes(player) if each[0] not in _MATCH_STATE)
    return kind, tuple(arguments.items())


def _is_player_class(kind: type) -> bool:
    axelrod = sys.modules.get("axelrod")
    return axelrod is not None and issubclass(kind, axelrod.Player)


def _library_name(value: Any) -> tuple[str, ...] | None:
    """The library, module and name under which this very object is found."""
    module = getattr(value, "__module__", None) or type(getattr(value, "__self__", 0)).__module__
    name = getattr(value, "__name__", "")
    if getattr(sys.modules.get(module), name, None) is value and (release := release_of(module)):
        return "library", release, module, name
    # Some of Python's own types, such as that of functions, have no name in their module.
    return ("library", name) if isinstance(value, type) and module == "builtins" else None


def _members(holder: Any) -> tuple[tuple[str, Any], ...]:
    """What a class, a module or a function holds, less Python's own bookkeeping."""
    return tuple(
        (name, member)
        for name, member in sorted(vars(holder).items())
        if name != "_abc_impl"
        and (not name.startswith("__") or isinstance(member, FunctionType | staticmethod))
    )


def _attributes(value: Any) -> tuple[tuple[str, Any], ...]:
    """An object's attributes, less those that merely remember a property."""
    return tuple(
        (name, attribute)
        for name, attribute in sorted(getattr(value, "__dict__", {}).items())
        if not isinstance(getattr(type(value), name, None), cached_property)
    )

"""Which players may be compiled, and the keys that their tables are kept under."""

import io
import operator
import os
import pickle
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import axelrod as axl
import numpy as np
import scipy

from axelrod_ewa.bridge.compilation.probe import own_attributes
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.identity.releases import release_of

_AXELROD, _PACKAGE = Path(axl.__file__).parent, Path(__file__).parents[2]
_SOURCE_FOLDERS = (f"{_AXELROD}{os.sep}", f"{_PACKAGE}{os.sep}")
_LIBRARIES = {"axelrod", "axelrod_ewa", "builtins", "collections", "copyreg", "itertools", "numpy"}
# What transformers and evolvable players leave on a class. None of it is read in play.
_LABELS = {"classifier", "_reclassifiers", "decorator", "original_class", "parent_class"}
# The members that each library class had when it was last found unaltered.
_unaltered: dict[type, Sequence[Any]] = {}


def is_library_class(strategy: Any) -> bool:
    """Whether Axelrod or this package defines this very class, and nothing has replaced a method.

    A transformed class copies its parent's module and often its name, hence the look-up.
    """
    module = sys.modules.get(strategy.__module__)
    is_as_named = getattr(module, strategy.__name__, None) is strategy
    if not is_as_named or not strategy.__module__.startswith(("axelrod.", "axelrod_ewa.")):
        return False
    members = [value for each in strategy.__mro__[:-1] for value in vars(each).values()]
    earlier = _unaltered.get(strategy, ())
    if len(members) == len(earlier) and all(map(operator.is_, members, earlier)):
        return True
    if all(
        _code_file(value).startswith(_SOURCE_FOLDERS)
        for _, value in _members(strategy)
        if callable(value) or isinstance(value, classmethod | property)
    ):
        _unaltered[strategy] = members
        return True
    return False


def class_state(strategy: type) -> bytes:
    """The data that a class holds, and which function each of its methods is."""
    return pickle.dumps(
        [(name, _function_name(value) or value) for name, value in _members(strategy)]
    )


def holds_only_library_code(player: axl.Player) -> bool:
    """Whether its clones run no user's code: in a wrapper, a team or any other argument."""
    try:
        _LibraryPickler(io.BytesIO()).dump((type(player), player.init_kwargs))
    except Exception:
        return False
    return "clone" not in vars(player)


def table_key(ready: axl.Player) -> str | None:
    """Names all that a table depends on, but for the match attributes that are read in play."""
    classifier = repr([each for each in ready.classifier.items() if each[0] != "makes_use_of"])
    # A library class is known by its name and its library's source, far sooner than by its code.
    kind = type(ready)
    named = release_of(kind.__module__), kind.__module__, kind.__qualname__, class_state(kind)
    return digest((_explorer(), named, own_attributes(ready), ready.init_kwargs, classifier))


def match_key(ready: axl.Player) -> str | None:
    """Names the match attributes. A game is its class and contents, never its ``==``."""
    return digest(ready.match_attributes)


class _LibraryPickler(pickle.Pickler):
    """Visits all that a value holds, and refuses a user's code."""

    def reducer_override(self, value: Any) -> Any:
        kind = value if isinstance(value, type) else type(value)
        if issubclass(kind, axl.Player) and not is_library_class(kind):
            raise pickle.PicklingError(kind)
        home = value.__module__ if isinstance(value, FunctionType) else kind.__module__
        if home.partition(".")[0] not in _LIBRARIES:
            raise pickle.PicklingError(home)
        return NotImplemented


def _members(strategy: Any) -> list[tuple[str, Any]]:
    return [
        (name, value)
        for each in strategy.__mro__[:-1]
        for name, value in vars(each).items()
        if name not in _LABELS and (callable(value) or not name.startswith("__"))
    ]


def _function(member: Any) -> Any:
    """The plain function behind a method or a property."""
    return getattr(member, "__func__", None) or getattr(member, "fget", member)


def _code_file(member: Any) -> str:
    function = _function(member)
    return function.__code__.co_filename if isinstance(function, FunctionType) else ""


def _function_name(member: Any) -> str:
    function = _function(member)
    is_function = isinstance(function, FunctionType)
    return f"{function.__module__}.{function.__qualname__}" if is_function else ""


@cache
def _explorer() -> str | None:
    """The explorer's source, and the libraries that Axelrod's strategies compute with."""
    sources = [file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))]
    return digest((sources, sys.version_info[:2], np.__version__, scipy.__version__))

"""Everything that a translation reads of the world beyond the player, noted as it is read.

A program holds for as long as those things are unchanged, and for no longer.
"""

import gc
import io
import itertools
import pickle
import random
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Container, Iterator, Mapping
from enum import Enum
from functools import partial
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading.values import MISSING, is_same

MUTABLE_KINDS: dict[type, int] = {list: op.LIST, deque: op.DEQUE, set: op.SET, dict: op.DICT}
MUTABLE_KINDS |= {OrderedDict: op.DICT, Counter: op.COUNTER, defaultdict: op.DEFAULT_DICT}
# These are told apart by identity, and what they hold is noted only when it is read.
NAMED = type, FunctionType, BuiltinFunctionType, ModuleType, Enum, np.ufunc
SCALARS = {type(None), bool, int, float, str, np.bool_, np.int64, np.float64, range, np.str_}


class Outside:
    """``own`` has the id of each object that set-up makes afresh, with the attribute it is in.

    ``models`` carry out, by id, the functions and classes that the translator is not to look into.
    Installed ``packages`` are those whose code it may read, and ``reserved`` names the player's
    attributes that a match itself uses.
    """

    def __init__(
        self,
        player: Any,
        own: Mapping[int, str],
        models: Mapping[int, Callable[..., Any]],
        packages: set[str],
        reserved: set[str],
    ) -> None:
        self.player, self.own, self.models, self.packages = player, own, models, packages
        self.reserved = reserved
        self.readings: dict[tuple[int, str], tuple[Callable[[], Any], Any, bytes | None]] = {}
        self._lent: dict[str, Any] = {}  # attributes of what it holds but did not make
        self._held = {id(each) for each in reachable(player)}

    def read(self, holder: Any, name: str, look_up: Callable[[Any, str], Any]) -> Any:
        """``look_up(holder, name)``, which must give MISSING rather than raise."""
        value = look_up(holder, name)
        if id(holder) not in self._held:
            if (id(holder), name) not in self.readings:
                is_data = type(value) in MUTABLE_KINDS or isinstance(value, tuple | np.ndarray)
                content = snapshot(value) if is_data else None
                self.readings[id(holder), name] = partial(look_up, holder, name), value, content
        elif holder is not self.player and id(holder) not in self.own:
            self._lent[name] = value
        return value

    def shared(self) -> Iterator[tuple[str, Any]]:
        """What has been read that other players could reach too, with its name."""
        for (_, name), (_, value, _) in self.readings.items():
            if value is not MISSING:
                yield name, value
        yield from self._lent.items()
        for name, value in vars(self.player).items():
            yield from (
                (f"self.{name}", each) for each in reachable(value) if id(each) not in self.own
            )


def is_unchanged(readings: Any) -> bool:
    """Whether the values of an ``Outside.readings`` are as they were."""
    for look_up, value, content in readings:
        now = look_up()
        if (now is not value and not is_same(now, value)) or (content and snapshot(now) != content):
            return False
    return True


def in_dict(holder: Mapping[str, Any], name: str) -> Any:
    return holder.get(name, MISSING)


def in_instance(holder: Any, name: str) -> Any:
    return getattr(holder, "__dict__", {}).get(name, MISSING)


def in_class(kind: type, name: str) -> Any:
    for each in kind.__mro__:
        if name in each.__dict__:
            return each.__dict__[name]
    return MISSING


def in_cell(cell: CellType, _: str) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def members(value: Any) -> Iterator[Any]:
    """What a container holds directly."""
    if type(value) in MUTABLE_KINDS or isinstance(value, tuple | frozenset):
        yield from value
        if isinstance(value, dict):
            yield from value.values()


def reachable(value: Any, stop_at: Container[int] = ()) -> list[Any]:
    """The containers and the objects that can be reached from one, with itself."""
    found: dict[int, Any] = {}
    waiting = [value]
    while waiting:
        value = waiting.pop()
        is_new = id(value) not in found and id(value) not in stop_at
        if is_new and type(value) not in SCALARS and not isinstance(value, NAMED):
            found[id(value)] = value
            waiting += members(value)
            if not isinstance(value, MethodType):
                waiting += getattr(value, "__dict__", {}).values()
    return list(found.values())


def snapshot(value: Any) -> bytes:
    """Equal for values of the same content, while their classes and functions live."""
    _Snapshot(stream := io.BytesIO()).dump(value)
    return stream.getvalue()


class _Snapshot(pickle.Pickler):
    """It is never loaded, and runs no code of the objects' own."""

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if value is int or value is list:
            return NotImplemented
        if kind is FunctionType and "<locals>" in value.__qualname__:  # which set-up may make anew
            cells = [in_cell(each, "") for each in value.__closure__ or ()]
            code = id(value.__code__), id(value.__globals__)
            return list, (), [code, cells, value.__defaults__, value.__kwdefaults__, vars(value)]
        if isinstance(value, NAMED):
            return int, (id(value),)
        if kind in MUTABLE_KINDS or isinstance(value, tuple):
            extra = getattr(value, "maxlen", None), getattr(value, "default_factory", None)
            return list, (), [kind, extra, *members(value)]
        if isinstance(value, np.generic) or (kind is np.ndarray and not value.dtype.hasobject):
            return list, (), [kind, value.dtype.str, value.shape, value.tobytes()]
        if kind in (MethodType, partial, range):
            parts = "__func__", "__self__", "func", "args", "keywords", "start", "stop", "step"
            return list, (), [kind, *(getattr(value, name, None) for name in parts)]
        if isinstance(value, random.Random | np.random.RandomState | np.random.Generator):
            return list, (), [kind, pickle.dumps(value)]
        if kind is itertools.cycle:
            return list, (), [kind, cycled_items(value)]
        return list, (), [kind, getattr(value, "__dict__", None)]


def cycled_items(value: Any) -> tuple[Any, ...] | None:
    """What an ``itertools.cycle`` of a sequence repeats, provided that it has not begun."""

    if type(value) is not itertools.cycle:
        return None
    parts = [each for each in gc.get_referents(value) if not isinstance(each, type)]
    if len(parts) != 2 or parts[1] != [] or type(parts[0]) not in _SEQUENCE_ITERATORS:
        return None
    _, (sequence,), *position = parts[0].__reduce__()
    return tuple(sequence) if position == [0] else None


_SEQUENCE_ITERATORS = {type(iter([])), type(iter(())), type(iter("C"))}

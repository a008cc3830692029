"""A strategy's attributes, split into a state and the numbers that play changes."""

import pickle
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, NoReturn

import axelrod as axl

from axelrod_ewa.bridge.compilation.programs.unknowns import NUMBER_TYPES, Unknown

Path = tuple[Hashable, ...]  # an attribute's name, then the keys that lead into it
State = tuple[Any, ...]  # a kind, then what it takes to build a value of that kind
TAIL_LENGTH = 2
_PLAIN = (type(None), bool, str, axl.Action)
_NUMBER, _COUNTER, _OTHER = "number", "counter", "other"


class CounterPlace(NamedTuple):
    """What a state holds of a number that play changes."""

    path: Path
    is_numpy: bool


class Tail:
    """Stands in for a list to which a strategy only appends, and of which it reads the end."""

    def __init__(self, last: list[Any]) -> None:
        self.last = last

    def append(self, item: Any) -> None:
        self.last = [*self.last, item][-TAIL_LENGTH:]

    def __getitem__(self, index: Any) -> Any:
        is_kept = type(index) is int and -TAIL_LENGTH <= index < 0
        return self.last[index] if is_kept else self._unsupported()

    def _unsupported(self, *_: Any) -> NoReturn:
        raise TypeError("a list that grows is read beyond its last items")

    __len__ = __iter__ = __eq__ = __repr__ = _unsupported


def state_of(value: Any, path: Path, counter: Callable[[Path, Any], CounterPlace | None]) -> State:
    """The value without its counters. ``counter`` is shown every number, and where it lies."""
    kind = type(value)
    if kind in _PLAIN:
        return kind, value
    if kind is Unknown or kind in NUMBER_TYPES:
        return (_COUNTER, found) if (found := counter(path, value)) else (_NUMBER, value, kind)
    if kind in (list, tuple, Tail):
        items = enumerate(value.last if kind is Tail else value)
        return kind, *(state_of(item, (*path, at), counter) for at, item in items)
    if kind in (dict, OrderedDict, defaultdict):
        entries = ((key, state_of(item, (*path, key), counter)) for key, item in value.items())
        return kind, getattr(value, "default_factory", None), *entries
    return _OTHER, pickle.dumps(value)


def objects_in(state: Any) -> set[bytes]:
    """What it holds beside numbers, moves, text and plain collections of them."""
    if type(state) is tuple:
        return set[bytes]().union(*map(objects_in, state))
    return {state} if type(state) is bytes else set()


def value_of(state: State, counter: Callable[[CounterPlace], Unknown]) -> Any:
    kind = state[0]
    if kind in _PLAIN or kind is _NUMBER:
        return state[1]
    if kind is _COUNTER:
        return counter(state[1])
    if kind is _OTHER:
        return pickle.loads(state[1])
    if kind in (list, tuple, Tail):
        return kind([value_of(item, counter) for item in state[1:]])
    entries = {key: value_of(item, counter) for key, item in state[2:]}
    return kind(state[1], entries) if kind is defaultdict else kind(entries)

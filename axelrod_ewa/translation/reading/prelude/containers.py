"""Making, indexing and comparing containers."""

from collections import Counter, deque
from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives

MAPPINGS = op.DICT, op.COUNTER, op.DEFAULT_DICT
WHOLE_NUMBERS = op.BOOL, op.INT, op.INT | op.NUMPY


def filled(empty: Any, items: Any) -> Any:
    result = primitives.new(empty)
    for item in items:
        primitives.append(result, item)
    return result


def new_set(items: Any = (), /) -> Any:
    result = primitives.new(set())
    for item in primitives.distinct(items):
        result.add(item)
    return result


def new_dict(empty: Any, entries: Any = (), /) -> Any:
    result = primitives.new(empty)
    result.update(entries)
    return result


def new_counter(items: Any = (), /) -> Any:
    result = primitives.new(Counter())
    result.update(items)
    return result


def new_deque(iterable: Any = (), maxlen: Any = None) -> Any:
    return filled(deque(maxlen=maxlen), iterable)


def empty_like(sequence: Any) -> Any:
    if primitives.has_kind(sequence, op.LIST):
        return primitives.new([])
    if primitives.has_kind(sequence, op.TUPLE):
        return primitives.new(())
    primitives.expect_kind(sequence, op.TEXT)
    return primitives.new("")


def repeated(sequence: Any, times: Any) -> Any:
    result = empty_like(sequence)
    for _ in range(times):
        primitives.extend(result, sequence)
    return result


def position(index: Any, length: Any) -> Any:
    primitives.expect_kind(index, *WHOLE_NUMBERS)
    if not -length <= index < length:
        raise IndexError
    return index + length if index < 0 else index


def check_key(container: Any, key: Any) -> None:
    if not primitives.has_kind(container, *MAPPINGS):
        position(key, len(container))
    elif primitives.has_kind(container, op.DICT) and key not in container:
        raise KeyError


def _clipped(bound: Any, length: Any, lowest: int = 0) -> Any:
    return max(bound + length, lowest) if bound < 0 else min(bound, length + lowest)


def bounds_within(first: Any, length: Any, start: Any, stop: Any) -> Any:
    start = 0 if start is None else _clipped(start, length)
    return first + start, first + (length if stop is None else _clipped(stop, length))


def replace_slice(container: Any, start: Any, stop: Any, items: Any = ()) -> None:
    primitives.expect_kind(container, op.LIST)
    for bound in start, stop:
        primitives.expect_kind(bound, op.NONE, op.INT, op.INT | op.NUMPY)
    added = tuple(items)
    start, stop = bounds_within(0, len(container), start, stop)
    for _ in range(start, stop):
        primitives.remove(container, start)
    for at, item in enumerate(added):
        primitives.insert(container, start + at, item)


def stepped(sequence: Any, start: Any, stop: Any, step: int) -> Any:
    length, result, lowest = len(sequence), empty_like(sequence[:0]), -(step < 0)
    ends = (0, length) if step > 0 else (length - 1, -1)
    start = ends[0] if start is None else _clipped(start, length, lowest)
    stop = ends[1] if stop is None else _clipped(stop, length, lowest)
    for at in range(start, stop, step):
        if primitives.has_kind(result, op.TEXT):
            primitives.extend(result, sequence[at])
        else:
            primitives.append(result, sequence[at])
    return result


def value_among(entries: Any, key: Any) -> Any:
    """A few tests are quicker than hashing."""
    primitives.expect_kind(key, op.OBJECT)
    for each, value in entries:
        if key == each:
            return value
    raise KeyError


def is_among(value: Any, items: Any) -> bool:
    return any(item == value for item in items)


def is_sequence_of(value: Any, length: int) -> Any:
    return primitives.has_kind(value, op.TUPLE, op.LIST, op.DEQUE) and len(value) == length


def have_same_entries(container: Any, other: Any) -> bool:
    """Of sets alone, since some kinds of dict also compare their order."""
    primitives.expect_kind(container, op.SET)
    primitives.expect(not primitives.has_kind(other, *op.ARRAYS))
    if not primitives.has_kind(other, op.SET) or len(container) != len(other):
        return False
    return all(primitives.entry(container, at, len(other)) in other for at in range(len(container)))

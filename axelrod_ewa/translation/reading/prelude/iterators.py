"""Functions that yield items."""

from collections.abc import Iterator
from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives

ORDERED = op.TEXT, op.TUPLE, op.LIST, op.DEQUE, *op.ARRAYS, op.DICT, op.COUNTER, op.DEFAULT_DICT


def entries(container: Any) -> Iterator[Any]:
    """It gives up on a set, whose order is Python's own, and if the size changes on the way."""
    size = len(container)
    for at in range(size):
        yield primitives.nth(container, at, size)
    primitives.expect(len(container) == size)


def range_length(start: Any, stop: Any, step: int) -> Any:
    return max((stop - start + step - (1 if step > 0 else -1)) // step, 0)


def zipped(*sequences: Any) -> Iterator[Any]:
    sizes = tuple(len(each) for each in sequences)
    for at in range(min(sizes)):
        yield tuple(
            primitives.nth(each, at, size) for each, size in zip(sequences, sizes, strict=True)
        )


def backwards(sequence: Any, /) -> Iterator[Any]:
    size = len(sequence)
    for at in range(size - 1, -1, -1):
        yield primitives.nth(sequence, at, size)


def numbered(iterable: Any, start: Any = 0) -> Iterator[Any]:
    primitives.expect_kind(start, op.INT)
    if primitives.is_window(iterable):
        for at in range(len(iterable)):
            yield start + at if start else at, iterable[at]
        return
    for item in iterable:
        yield start, item
        start += 1


def mapped(function: Any, /, *iterables: Any) -> Any:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables, strict=False))


def filtered(function: Any, items: Any, /) -> Any:
    return (item for item in items if (item if function is None else function(item)))


def chained(*iterables: Any) -> Iterator[Any]:
    for items in iterables:
        yield from items


def taken_while(holds: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not holds(item):
            return
        yield item


def in_pairs(items: Any, /) -> Iterator[Any]:
    is_first, previous = True, None
    for item in items:
        if not is_first:
            yield previous, item
        is_first, previous = False, item


def values_of(mapping: Any) -> Any:
    return (mapping[key] for key in mapping)


def items_of(mapping: Any) -> Any:
    return ((key, mapping[key]) for key in mapping)

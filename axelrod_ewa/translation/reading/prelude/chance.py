"""The methods of ``numpy.random.RandomState``, draw for draw."""

from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives
from axelrod_ewa.translation.reading.prelude import numbers

_WHOLE = op.INT, op.INT | op.NUMPY
_NUMBERS = *_WHOLE, op.FLOAT, op.FLOAT | op.NUMPY


def randint(stream: Any, /, low: Any, high: Any = None) -> Any:
    if high is None:
        low, high = 0, low
    primitives.expect_kind(low, *_WHOLE)
    return int(low) + primitives.draw_below(stream, high - low)


def uniform(stream: Any, /, low: Any = 0.0, high: Any = 1.0) -> Any:
    if primitives.is_known(low, high) and low == 0 and high == 1:
        return stream.rand()
    return float(low) + (float(high) - float(low)) * stream.rand()


def choice(stream: Any, /, a: Any, size: Any = None, *, p: Any = None) -> Any:
    is_count = primitives.has_kind(a, *_WHOLE)
    count = a if is_count else len(a)
    place = primitives.draw_below(stream, count) if p is None else _weighted(stream, p, count)
    if size is None:
        return place if is_count else primitives.array_item(a, place)
    return primitives.array_of(
        size, numbers.as_numpy(place) if is_count else primitives.array_item(a, place)
    )


def _weighted(stream: Any, chances: Any, count: Any) -> Any:
    primitives.expect(len(chances) == count)
    total = 0.0
    for chance in chances:
        primitives.expect(chance >= 0)
        total += chance
    primitives.expect(abs(total - 1) < 1e-8)
    draw, so_far, place = stream.rand(), 0.0, 0
    for chance in chances:
        so_far += chance
        if place == count - 1 or draw < so_far / total:
            return place
        place += 1  # noqa: SIM113
    raise IndexError


def item_of_array(items: Any, place: Any) -> Any:
    """It gives up if NumPy would first convert the items to a common type."""
    primitives.expect_kind(items, op.TUPLE, op.LIST, op.VECTOR)
    item = items[place]
    for kinds in (op.OBJECT,), _WHOLE, _NUMBERS[2:], (op.BOOL,), (op.TEXT,):
        if primitives.has_kind(item, *kinds):
            for each in items:
                primitives.expect_kind(each, *kinds)
            return numbers.as_numpy(item)
    return primitives.expect(False)

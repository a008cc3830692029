"""Functions that reduce many items to one."""

import sys
from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives

# From 3.12, ``sum`` makes up for the rounding of floats, and from 3.14 for that of ints among them.
_COMPENSATED: tuple[int, ...] = () if sys.version_info < (3, 12) else (op.FLOAT,)
_COMPENSATED += () if sys.version_info < (3, 14) else (op.INT, op.BOOL)


def total(items: Any, /, start: Any = 0) -> Any:
    lost = 0.0
    for item in items:
        if not (_COMPENSATED and primitives.has_kind(start, op.FLOAT)):
            start = start + item
        elif primitives.has_kind(item, *_COMPENSATED):
            rounded = start + item
            lost += start - rounded + item if abs(start) >= abs(item) else item - rounded + start
            start = rounded
        elif primitives.has_kind(item, op.INT, op.BOOL):
            start += item
        else:
            start, lost = start + lost + item, 0.0
    return start + lost if _COMPENSATED and lost else start


def every(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def some(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def extreme(is_largest: bool, items: Any, key: Any, *default: Any) -> Any:
    is_first, best, best_rank = True, None, None
    for item in items:
        rank = item if key is None else key(item)
        if is_first or (rank > best_rank if is_largest else rank < best_rank):
            is_first, best, best_rank = False, item, rank
    if is_first and not default:
        raise ValueError
    return default[0] if is_first else best


def first(items: Any, /, *default: Any) -> Any:
    for item in items:
        return item
    if default:
        return default[0]
    raise StopIteration


def in_order(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    """By insertion, which keeps ties in their order."""
    result, ranks = primitives.new([]), primitives.new([])
    for item in list(items):
        rank, place = item if key is None else key(item), len(ranks)
        while place and (ranks[place - 1] < rank if reverse else rank < ranks[place - 1]):
            place -= 1
        result.insert(place, item)
        ranks.insert(place, rank)
    return result


def member_with(members: Any, value: Any) -> Any:
    """``Action(value)``, and the like for any enumeration."""
    for member in members:
        if member.value == value or member is value:
            return member
    return primitives.expect(False)


def result_or(getter: Any, default: Any) -> Any:
    try:
        return getter()
    except AttributeError:
        return default


def succeeds(getter: Any) -> bool:
    try:
        getter()
    except AttributeError:
        return False
    return True

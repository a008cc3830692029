"""The methods of containers. Each checks that the container's kind has such a method."""

from typing import Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives
from axelrod_ewa.translation.reading.prelude import arrays

_LISTS = op.LIST, op.DEQUE
_MAPPINGS = op.DICT, op.COUNTER, op.DEFAULT_DICT


def append(container: Any, item: Any, /) -> None:
    primitives.append(container, item, *_LISTS)


def appendleft(container: Any, item: Any, /) -> None:
    primitives.insert(container, 0, item, op.DEQUE)


def insert(container: Any, index: Any, item: Any, /) -> None:
    primitives.expect_kind(index, op.INT, op.INT | op.NUMPY)
    primitives.insert(container, index, item, op.LIST)


def extend(container: Any, items: Any, /) -> None:
    primitives.expect_kind(container, *_LISTS)
    for item in items:
        primitives.append(container, item)


def add(container: Any, item: Any, /) -> None:
    primitives.put(container, item, None, op.SET)


def pop(container: Any, /, *key_and_default: Any) -> Any:
    if not key_and_default:
        return primitives.remove(container, -1, *_LISTS)
    key = key_and_default[0]
    if len(key_and_default) == 1:
        return primitives.remove(container, key, op.LIST, *_MAPPINGS)
    _, default = key_and_default
    primitives.expect_kind(container, *_MAPPINGS)
    return primitives.remove(container, key) if key in container else default


def popleft(container: Any, /) -> Any:
    return primitives.remove(container, 0, op.DEQUE)


def remove(container: Any, item: Any, /) -> None:
    if primitives.has_kind(container, op.SET):
        primitives.remove(container, item)
    else:
        primitives.remove(container, index(container, item), *_LISTS)


def discard(container: Any, item: Any, /) -> None:
    primitives.expect_kind(container, op.SET)
    if item in container:
        primitives.remove(container, item)


def clear(container: Any, /) -> None:
    while container:
        is_list = primitives.has_kind(container, *_LISTS)
        last = -1 if is_list else primitives.entry(container, len(container) - 1, len(container))
        primitives.remove(container, last, *_LISTS, op.SET, *_MAPPINGS)


def _replace_items(container: Any, items: Any) -> None:
    for at, item in enumerate(items):
        primitives.put(container, at, item, *_LISTS)


def reverse(container: Any, /) -> None:
    primitives.expect_kind(container, *_LISTS)
    _replace_items(container, list(reversed(container)))


def sort(container: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    primitives.expect_kind(container, op.LIST)
    _replace_items(container, sorted(container, key=key, reverse=reverse))


def update(container: Any, other: Any, /) -> None:
    if primitives.has_kind(container, op.SET):
        for item in primitives.distinct(other):
            container.add(item)
    elif primitives.has_kind(container, op.COUNTER):
        primitives.expect(not primitives.has_kind(other, *_MAPPINGS))
        for item in other:
            container[item] += 1
    else:
        primitives.expect_kind(container, op.DICT, op.DEFAULT_DICT)
        for key, value in other.items() if primitives.has_kind(other, *_MAPPINGS) else other:
            container[key] = value


def setdefault(container: Any, key: Any, default: Any = None, /) -> Any:
    primitives.expect_kind(container, *_MAPPINGS)
    if key not in container:
        container[key] = default
    return container[key]


def get(container: Any, key: Any, default: Any = None, /) -> Any:
    primitives.expect_kind(container, *_MAPPINGS)
    return container[key] if key in container else default  # noqa: SIM401


def copy(container: Any, /) -> Any:
    if primitives.dimensions(container):
        return arrays.new(container)
    primitives.expect_kind(container, *_LISTS, op.VECTOR, op.SET, *_MAPPINGS)
    return primitives.new(container)


def index(container: Any, item: Any, /) -> Any:
    primitives.expect_kind(container, op.TEXT, op.TUPLE, *_LISTS)
    if (place := primitives.find(container, item)) < 0:
        raise ValueError
    return place


def count(container: Any, item: Any, /) -> Any:
    found = 0
    if primitives.has_kind(container, op.TEXT):
        primitives.expect(len(item) > 0)
        while (place := primitives.find(container, item)) >= 0:
            found, container = found + 1, container[place + len(item) :]
        return found
    primitives.expect_kind(container, op.TUPLE, *_LISTS)
    for each in container:
        if each == item:
            found += 1
    return found


def most_common(container: Any, n: Any = None) -> Any:
    primitives.expect_kind(container, op.COUNTER)
    ranked = sorted(container.items(), key=lambda entry: entry[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def join(separator: Any, pieces: Any, /) -> Any:
    primitives.expect_kind(separator, op.TEXT)
    result, is_first = primitives.new(""), True
    for piece in pieces:
        if separator and not is_first:
            primitives.extend(result, separator, op.TEXT)
        primitives.extend(result, piece, op.TEXT)
        is_first = False
    return result


def startswith(whole: Any, piece: Any, /) -> Any:
    primitives.expect_kind(whole, op.TEXT)
    primitives.expect_kind(piece, op.TEXT)
    return whole[: len(piece)] == piece


def endswith(whole: Any, piece: Any, /) -> Any:
    primitives.expect_kind(whole, op.TEXT)
    primitives.expect_kind(piece, op.TEXT)
    return not piece or whole[-len(piece) :] == piece

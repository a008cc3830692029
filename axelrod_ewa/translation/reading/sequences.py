"""Lengths, items, slices and membership, of any container."""

from __future__ import annotations

import operator
from dataclasses import replace
from enum import Enum
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
    calls,
    flow,
    folding,
    iteration,
    lowering,
    mutation,
    operators,
    prelude,
    windows,
)
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Cases,
    Count,
    Items,
    Lazy,
    Slot,
    Special,
    Value,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

WHOLE_KINDS = op.BOOL, op.INT, op.INT | op.NUMPY
MAPPINGS = op.kind_mask(op.DICT, op.COUNTER, op.DEFAULT_DICT)
_SLICEABLE = op.kind_mask(op.TEXT, op.TUPLE, op.LIST)
_INDEXABLE = op.ANY_CONTAINER & ~op.kind_mask(op.SET)
_CHANGEABLE = op.kind_mask(op.LIST, op.DEQUE, op.VECTOR) | MAPPINGS
_NO_END = 2**50
_MAX_UNROLLED = 12


def static_items(t: Translation, value: Any) -> tuple[Any, ...] | None:
    """What iterating gives, if the number of items is known."""
    if isinstance(value, Items):
        return value.items
    if (
        isinstance(value, set | frozenset)
        and len(value) > 1
        and not all(type(each) is int for each in value)
    ):
        return None  # whose order may differ from one process to the next
    if folding.is_container(value) or type(value) in (str, range, np.str_):
        return tuple(mutation.known(t, each) for each in value)
    return (
        tuple(value)
        if type(value) is np.ndarray and value.ndim and folding.is_plain(t, value)
        else None
    )


def sequence(t: Translation, kind: type, items: list[Any] | tuple[Any, ...]) -> Any:
    """A new list or tuple."""
    if any(isinstance(each, Value) for each in items):
        return mutation.made(t, Items(kind, tuple(items)))
    return mutation.made(t, getattr(kind, "_make", kind)(items))


def _container_cell(t: Translation, value: Any) -> int:
    if type(value) is np.ndarray:
        raise t.refusal("this use of a NumPy array")
    return lowering.cell_of(t, value, escapes=False)


def on_container(
    t: Translation,
    operation: int,
    container: Any,
    second: Any = None,
    kinds: int = op.ANY_CONTAINER,
) -> Slot:
    """An instruction that reads a container, or takes something from it."""
    first = lowering.slot_of(t, container, escapes=False) if isinstance(container, Value) else None
    key = lowering.cell_of(t, second, escapes=False)
    cell = lowering.cell_of(t, first) if first else _container_cell(t, container)
    kind = op.INT if operation in (op.SIZE, op.FIND) else None
    return t.compute(operation, cell, key, 0, kinds, kind=kind)


def length(t: Translation, value: Any) -> Any:
    value = flow.narrowed(t, value)
    if window := windows.as_window(t, value):
        return windows.length(t, window)
    if isinstance(value, Cases):
        return folding.by_cases(t, length, value)
    if isinstance(value, Special):
        return value.length(t)
    if isinstance(value, Lazy) and value.source is not MISSING:
        return length(t, value.source)
    if isinstance(value, Items) or folding.is_container(value):
        return len(value.items if isinstance(value, Items) else value)
    if (result := folding.fold(t, len, value)) is not UNFOLDED:
        return result
    if method := attributes.special_method(t, value, "__len__"):
        return calls.call(t, method)
    return on_container(t, op.SIZE, value)


def item(t: Translation, container: Any, key: Any) -> Any:
    container, key = flow.narrowed(t, container), flow.narrowed(t, key)
    if isinstance(container, Cases):
        return folding.by_cases(t, item, container, key)
    if (window := windows.as_window(t, container)) and not windows.is_filtered(window):
        return (
            folding.by_cases(t, item, container, key)
            if isinstance(key, Cases)
            else windows.item(t, window, key)
        )
    if isinstance(container, Special):
        return container.item(t, key)
    if method := attributes.special_method(t, container, "__getitem__"):
        return calls.call(t, method, key)
    if isinstance(container, Slot) and arrays.dimensions(container):
        return arrays.item(t, container, key)
    if hasattr(container, "default_factory"):
        container = mutation.changeable(t, container)
    if not isinstance(container, Value) or isinstance(container, Items):
        held: Any = container.items if isinstance(container, Items) else container
        if not (folding.is_container(held) or folding.is_plain(t, held)) or callable(held):
            raise t.refusal(f"an item of {operators.described(container)}")
        if (
            result := folding.fold(
                t, held.__getitem__ if hasattr(held, "__getitem__") else len, _as_cases(t, key)
            )
        ) is not UNFOLDED:
            return result
        is_small = type(container) is dict and len(container) <= 4
        if is_small and isinstance(key, Slot) and all(isinstance(each, Enum) for each in held):
            return calls.call(t, prelude.containers.value_among, tuple(held.items()), key)
        if type(container) is np.ndarray:
            return _array_item(t, container, key)
    if flow.catches(t, IndexError, KeyError):
        calls.call(t, prelude.containers.check_key, container, key)
    if isinstance(container, Slot) and container.kind in (None, op.DEFAULT_DICT):
        key = lowering.slot_of(t, key)  # which a defaultdict may keep
    return on_container(t, op.GET, container, key, _INDEXABLE)


def _as_cases(t: Translation, key: Any) -> Any:
    """A count that is known to be small, as the few numbers that it can be."""
    if isinstance(key, Count) and (bounds := t.path.bounds[key.cell])[1] <= flow.MAX_KEY:
        counts = range(int(bounds[0]), int(bounds[1]) + 1)
        return Cases(t.counts[key.cell], {each: each + key.offset for each in counts})
    return key


def _array_item(t: Translation, array: Any, key: Any) -> Any:
    """Of a constant one. A few rows stay constants too."""
    keys = arrays.indices(t, array, key) or ()
    if 1 == len(keys) < array.ndim and len(array) <= _MAX_UNROLLED:
        flow.require(t, operators.has_kind(t, keys[0], op.INT, op.INT | op.NUMPY))
        row = calls.call(t, prelude.containers.position, keys[0], len(array))
        return Cases(lowering.slot_of(t, row), dict(enumerate(array)))
    if len(keys) != array.ndim:
        return arrays.item(t, lowering.slot_of(t, array), key)

    def nested(part: Any) -> Any:
        return tuple(map(nested, part)) if part.ndim else part

    result = nested(array)
    for each in keys:
        flow.require(t, operators.has_kind(t, each, op.INT, op.INT | op.NUMPY))
        result = item(t, result, each)
    return result


def put_item(
    t: Translation, container: Slot, key: Any, value: Any, kinds: int = op.ANY_CONTAINER
) -> None:
    key, value = lowering.slot_of(t, key), lowering.slot_of(t, value)
    t.emit(
        op.PUT,
        lowering.cell_of(t, value),
        lowering.cell_of(t, container),
        lowering.cell_of(t, key),
        0,
        kinds,
    )


def set_item(t: Translation, container: Any, key: Any, value: Any) -> None:
    if method := attributes.special_method(t, container, "__setitem__"):
        calls.call(t, method, key, value)
    elif arrays.dimensions(container):
        arrays.set_item(t, container, key, value)
    else:
        put_item(t, mutation.changeable(t, container), key, value, _CHANGEABLE)


def bound_cells(t: Translation, start: Any, stop: Any) -> tuple[int, int]:
    bounds = [
        lowering.slot_of(t, usual if each is None else each)
        for each, usual in [(start, 0), (stop, _NO_END)]
    ]
    return lowering.cell_of(t, bounds[0]), lowering.cell_of(t, bounds[1])


def extend(t: Translation, target: Slot, source: Any, start: Any, stop: Any, kinds: int) -> None:
    source = lowering.slot_of(t, source, escapes=False)
    bounds = bound_cells(t, start, stop)
    t.emit(op.EXTEND, lowering.cell_of(t, target), lowering.cell_of(t, source), *bounds, kinds)


def sliced(t: Translation, container: Any, *bounds: Any) -> Any:
    """``container[start:stop:step]``."""
    container = flow.narrowed(t, container)
    if isinstance(container, Cases):
        return folding.by_cases(t, sliced, container, *bounds)
    start, stop, step = (_checked_bound(t, each) for each in bounds)
    if not any(isinstance(each, Value) for each in (start, stop, step)):
        part = slice(start, stop, step)
        if type(container) in (list, tuple) or isinstance(container, Items):
            kind = list if lowering.kind_of(container) == op.LIST else tuple
            return sequence(t, kind, (static_items(t, container) or ())[part])
        if (result := folding.fold(t, operator.itemgetter(part), container)) is not UNFOLDED:
            return result
    if type(container) is np.ndarray or arrays.dimensions(container):
        raise t.refusal("a slice of a NumPy array that varies in play")
    window = windows.as_window(t, container)
    if window and not windows.is_filtered(window) and not window.is_reversed:
        if step is None:
            return windows.sliced(t, window, start, stop)
        if start is None and stop is None and type(step) is int and step == -1:
            kind = tuple if window.type is tuple else list
            return mutation.made(t, replace(window, type=kind, is_reversed=True))
    if step is not None:
        return calls.call(t, prelude.containers.stepped, container, start, stop, step)
    source = lowering.slot_of(t, container, escapes=False)
    result = calls.call(t, prelude.containers.empty_like, source)
    extend(t, result := lowering.slot_of(t, result), source, start, stop, _SLICEABLE)
    return Slot(result.cell, lowering.kind_of(container))


def _checked_bound(t: Translation, bound: Any) -> Any:
    bound = flow.narrowed(t, bound)
    if bound is not None:
        flow.require(t, operators.has_kind(t, bound, *WHOLE_KINDS))
    if isinstance(bound, Value):
        return bound if isinstance(bound, Count) else lowering.slot_of(t, bound)
    return None if bound is None else max(-_NO_END, min(int(bound), _NO_END))


def occurrences(t: Translation, window: Any, value: Any) -> Any:
    """How often a value is in a window, or UNFOLDED."""
    value = flow.narrowed(t, value)
    if isinstance(value, Cases) and lowering.is_scalar(value) and len(value.values) <= 4:
        return flow.each_case(
            t,
            value,
            lambda each: (
                occurrences(t, window, each)
                if not isinstance(each, Value)
                else calls.call(t, prelude.methods.count, window, each)
            ),
        )
    if isinstance(value, Value) or not folding.is_immutable(t, value):
        return UNFOLDED
    return windows.count(t, window, lambda each: each == value)


def contains(t: Translation, container: Any, value: Any) -> Any:
    container, value = flow.narrowed(t, container), flow.narrowed(t, value)
    if isinstance(container, Cases) and not lowering.is_scalar(container):
        return folding.by_cases(t, contains, container, value)
    if isinstance(container, dict) and folding.is_container(container):
        result = folding.fold(t, container.__contains__, value)
    else:
        result = folding.fold(t, operator.contains, container, value)
    if result is not UNFOLDED:
        return result
    window = windows.as_window(t, container)
    if window and (result := occurrences(t, window, value)) is not UNFOLDED:
        return operators.compare(t, operator.gt, result, 0)
    if method := attributes.special_method(t, container, "__contains__"):
        return calls.call(t, bool, calls.call(t, method, value))
    items = (
        static_items(t, container)
        if lowering.kind_of(container) in (op.TUPLE, op.LIST) or type(container) is range
        else None
    )
    if items is not None and len(items) <= _MAX_UNROLLED:
        tests = [partial(operators.compare, t, operator.eq, each, value) for each in items]
        return operators.all_hold(t, tests, holding=False)
    if window or isinstance(container, Lazy | range | iteration.VaryingRange):
        return calls.call(t, prelude.containers.is_among, value, container)
    return operators.compare(t, operator.ge, on_container(t, op.FIND, container, value), 0)

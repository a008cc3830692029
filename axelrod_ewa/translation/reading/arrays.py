"""NumPy arrays that vary in play. An array's kind tells its dimensions, and its items its type."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    calls,
    flow,
    folding,
    lowering,
    mutation,
    operators,
    prelude,
    sequences,
)
from axelrod_ewa.translation.reading.values import Cases, Items, Primitive, Slot, Value
from axelrod_ewa.translation.running.pure_functions import NUMBER_KINDS

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

_MAX_ITEMS = 20_000


class Colon(Value):
    """A bare ``:`` among the indices of an array."""

    description = "a slice"


def kind_of(array: Any) -> int | None:
    """None unless a heap can hold it. In another layout, NumPy would add in another order."""
    is_usual = array.dtype.type in NUMBER_KINDS and array.dtype.isnative and array.flags.carray
    is_small = 0 < array.size <= _MAX_ITEMS and 0 < array.ndim <= len(op.ARRAYS)
    return op.ARRAYS[array.ndim - 1] if is_usual and is_small else None


def dimensions(value: Any) -> int:
    """How many it is expected to have, or 0 for anything but an array."""
    kind = lowering.kind_of(value)
    return op.ARRAYS.index(kind) + 1 if kind in op.ARRAYS else 0


def bases(value: Any) -> list[Any]:
    """What it is a view of, if it is an array, with the owner of the memory last."""
    found = [value]
    while type(value) is np.ndarray and (base := getattr(found[-1], "base", None)) is not None:
        found.append(base)
    return found[1:]


def mapped(t: Translation, work: Callable[..., Any], left: Any, right: Any = 0) -> Any:
    """The array of ``work(t, one, other)`` for each pair of items."""
    return calls.call(t, prelude.arrays.mapped, Primitive(work), left, right)


def as_row(t: Translation, array: Any, item: Slot) -> Slot:
    """An item of an array, with what is known of it."""
    if (depth := dimensions(array)) > 1:
        item.kind, item.is_own = op.ARRAYS[depth - 2], isinstance(array, Slot) and array.is_own
    return item


def row(t: Translation, array: Any, index: Any) -> Slot:
    if flow.catches(t, IndexError):
        calls.call(t, prelude.containers.check_key, array, index)
    return as_row(t, array, sequences.on_container(t, op.GET, array, index, op.ANY_ARRAY))


def indices(t: Translation, array: Any, key: Any) -> tuple[Any, ...] | None:
    """One for each of the first dimensions, or None if their number may vary."""
    key = _as_number(t, key)
    depth, kind = getattr(array, "ndim", 0) or dimensions(array), lowering.kind_of(key)
    if type(key) is tuple or (isinstance(key, Items) and key.type is tuple):
        found = sequences.static_items(t, key) or ()
    elif kind == op.TUPLE or (kind is None and isinstance(key, Value) and depth > 2):
        return None
    else:
        found = (key,)
    found = tuple(_as_number(t, each) for each in found)
    is_too_many = len(found) > depth
    while found and isinstance(found[-1], Colon):
        found = found[:-1]
    if is_too_many or not found or not all(map(may_be_number, found)):
        raise t.refusal("this index of a NumPy array")
    return found


def _as_number(t: Translation, index: Any) -> Any:
    if isinstance(index := flow.narrowed(t, index), Cases) and not lowering.is_scalar(index):
        return folding.by_cases(t, _as_number, index)
    return int(index) if isinstance(index, IntEnum) else index


def may_be_number(value: Any) -> bool:
    kind = lowering.kind_of(value)
    return isinstance(value, Slot | Cases) if kind is None else kind < op.OBJECT


def item(t: Translation, array: Any, key: Any) -> Any:
    if (found := indices(t, array, key)) is None:
        return Slot(lowering.cell_of(t, calls.call(t, prelude.arrays.part, array, key)))
    for index in found:
        array = row(t, array, index)
    return array


def set_item(t: Translation, array: Any, key: Any, value: Any) -> None:
    array = mutation.changeable(t, array)
    if (found := indices(t, array, key)) is None:
        calls.call(t, prelude.arrays.set_part, array, key, value)
    elif len(found) < dimensions(array):
        calls.call(t, prelude.arrays.assign, item(t, array, key), value)
    else:
        flow.require(t, operators.has_kind(t, array, array.kind or 0))
        for index in found[:-1]:
            array = row(t, array, index)
        sequences.put_item(t, array, found[-1], value, op.ANY_ARRAY)

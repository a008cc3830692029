"""What the prelude is made of: single instructions, and questions for the translator."""

from __future__ import annotations

from dataclasses import dataclass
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
    operators,
    prelude,
    sequences,
    windows,
)
from axelrod_ewa.translation.reading.values import (
    MISSING,
    Body,
    Cases,
    Lazy,
    Primitive,
    Slot,
    Special,
    Value,
    Variable,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation


def _mask(kinds: tuple[int, ...]) -> int:
    return op.kind_mask(*kinds) if kinds else op.ANY_CONTAINER


@Primitive
def has_kind(t: Translation, value: Any, *kinds: int) -> Any:
    return operators.has_kind(t, value, *kinds)


@Primitive
def expect(t: Translation, condition: Any) -> None:
    """Give up unless it holds."""
    flow.require(t, condition)


@Primitive
def expect_kind(t: Translation, value: Any, *kinds: int) -> None:
    if (holds := operators.has_kind(t, value, *kinds)) is False and (
        isinstance(value, Lazy | Special | np.ndarray)
    ):
        raise t.refusal(f"this use of {operators.described(value)}")
    flow.require(t, holds)


@Primitive
def is_known(t: Translation, *values: Any) -> bool:
    return not any(isinstance(each, Value) for each in values)


@Primitive
def is_expected(t: Translation, value: Any, *kinds: int) -> bool:
    return lowering.kind_of(value) in kinds


@Primitive
def is_window(t: Translation, value: Any) -> bool:
    """Whether it is a stretch of a history, with no move left out."""
    window = windows.as_window(t, value)
    return window is not None and not windows.is_filtered(window)


@Primitive
def dimensions(t: Translation, value: Any) -> int:
    """Of an array, or else 0. It gives up if the array has other than it was expected to."""
    if depth := arrays.dimensions(value):
        flow.require(t, operators.has_kind(t, value, op.ARRAYS[depth - 1]))
    return depth


@Primitive
def held(t: Translation, container: Any) -> Slot:
    """It is put in a cell once, to be read many times."""
    return lowering.slot_of(t, container, escapes=False)


@Primitive
def new_array(t: Translation, depth: int) -> Slot:
    """One that has yet to be given its rows or items."""
    like = np.zeros((1,) * depth)
    return lowering.new_container(t, lowering.container(t, like, [], 4), lowering.kind_of(like))


row = Primitive(lambda t, array, index: arrays.row(t, array, index))


@Primitive
def as_object(t: Translation, value: Any) -> Any:
    return attributes.as_object(t, value, "_name_") if isinstance(value, Slot) else value


@Primitive
def new(t: Translation, model: Any) -> Slot:
    """A copy of a container, on the heap."""
    return lowering.new_container(
        t, lowering.cell_of(t, model, escapes=False), lowering.kind_of(model)
    )


@Primitive
def append(t: Translation, container: Slot, item: Any, *kinds: int) -> None:
    cell = lowering.cell_of(t, item)
    t.emit(op.APPEND, 0, lowering.cell_of(t, container), cell, 0, _mask(kinds))


@Primitive
def insert(t: Translation, container: Slot, index: Any, item: Any, *kinds: int) -> None:
    cells = [lowering.cell_of(t, each) for each in (container, item, index)]
    t.emit(op.INSERT, 0, *cells, _mask(kinds))


@Primitive
def extend(t: Translation, container: Any, items: Any, *kinds: int) -> None:
    sequences.extend(t, lowering.slot_of(t, container), items, None, None, _mask(kinds))


@Primitive
def put(t: Translation, container: Slot, key: Any, value: Any, *kinds: int) -> None:
    sequences.put_item(t, container, key, value, _mask(kinds))


@Primitive
def remove(t: Translation, container: Slot, key: Any, *kinds: int) -> Slot:
    if flow.catches(t, IndexError, KeyError):
        calls.call(t, prelude.containers.check_key, container, key)
    return sequences.on_container(t, op.REMOVE, container, key, _mask(kinds))


@Primitive
def find(t: Translation, container: Any, item: Any) -> Slot:
    return sequences.on_container(t, op.FIND, container, item)


@Primitive
def entry(t: Translation, container: Any, position: Any, size: Any, *kinds: int) -> Slot:
    """The item or the key at a position below ``size``. It gives up if the size has changed."""
    held = lowering.slot_of(t, container, escapes=False)
    cells = [lowering.cell_of(t, each) for each in (held, position, size)]
    return t.compute(op.ENTRY, *cells, _mask(kinds))


@Primitive
def nth(t: Translation, items: Any, position: Any, size: Any) -> Any:
    """What going through a container would give at this position."""
    if lowering.kind_of(items) == op.SET:
        raise t.refusal("going through a set, whose order can differ from one run to the next")
    if isinstance(items, Slot):
        found = entry.carry_out(t, items, position, size, *prelude.iterators.ORDERED)
        return arrays.as_row(t, items, found)
    return sequences.item(t, tuple(items) if isinstance(items, dict | range) else items, position)


@Primitive
def distinct(t: Translation, items: Any) -> Any:
    """Its items, of which repeats may be left out and the order may be changed."""
    if not (window := windows.iterated_window(t, items)):
        return items

    def produce(body: Body, _: frozenset[Variable]) -> None:
        for value in dict.fromkeys(each for each in window.values if each is not MISSING):
            flow.choose(
                t,
                sequences.occurrences(t, window, value),
                partial(body, value),
                lambda: None,
            )

    return Lazy(produce, t.loop)


@Primitive
def draw_below(t: Translation, stream: Any, limit: Any) -> Slot:
    return t.compute(op.DRAW_BELOW, lowering.cell_of(t, limit), 0, stream.number, kind=op.INT)


@Primitive
def array_item(t: Translation, items: Any, position: Any) -> Any:
    """``np.asarray(items)[position]``."""
    if isinstance(items, iteration.VaryingRange):
        return calls.call(t, prelude.numbers.as_numpy, items.item(t, position))
    if (window := windows.as_window(t, items)) and all(
        type(each) is type(t.findings.objects[0]) for each in window.values
    ):
        return sequences.item(t, window, position)  # Moves are left as they are.
    if isinstance(items, Value):
        return calls.call(t, prelude.chance.item_of_array, items, position)
    if not folding.is_plain(t, items) or type(items) not in (list, tuple, range, np.ndarray):
        raise t.refusal(f"a random choice from {operators.described(items)}")
    if (array := folding.fold(t, np.asarray, items)).ndim != 1:
        flow.give_up(t)
    if isinstance(position, Slot) and len(array) <= flow.MAX_KEY:
        return Cases(position, dict(enumerate(array)))
    return sequences.item(t, tuple(array), position)


@dataclass(eq=False)
class _ArrayOfOne(Special):
    value: Any

    description = "a NumPy array"

    def item(self, t: Translation, key: Any) -> Any:
        return sequences.item(t, sequences.sequence(t, tuple, [self.value]), key)


@Primitive
def array_of(t: Translation, size: Any, value: Any) -> Special:
    if type(size) is not int or size != 1:
        raise t.refusal("drawing an array of random numbers")
    return _ArrayOfOne(value)

"""Slices of the history. None is copied, and most questions about one take a single count."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    calls,
    flow,
    folding,
    iteration,
    lowering,
    mutation,
    operators,
    prelude,
    sequences,
)
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Body,
    Cases,
    Count,
    Lazy,
    Special,
    Value,
    Variable,
    Window,
    is_same,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

OUTCOMES = range(4)
_COUNT_OF = {
    op.EVERY_OUTCOME: op.TURNS,
    0b0011: op.OWN_COOPERATIONS,
    0b0101: op.OTHER_COOPERATIONS,
    0b1100: op.OWN_DEFECTIONS,
    0b1010: op.OTHER_DEFECTIONS,
}
_LONGEST_UNROLLED = 12


def as_window(t: Translation, value: Any) -> Window | None:
    if isinstance(value, Special):
        return value.window(t)
    return value if isinstance(value, Window) else None


def iterated_window(t: Translation, value: Any) -> Window | None:
    """As ``as_window``, for a use that goes through the items once."""
    return value.as_window() if isinstance(value, Lazy) else as_window(t, value)


def _is_whole(window: Window) -> bool:
    return window.start is None and window.stop is None


def _has_constant_bounds(window: Window) -> bool:
    return not isinstance(window.start, Value) and not isinstance(window.stop, Value)


def is_filtered(window: Window) -> bool:
    return any(each is MISSING for each in window.values)


def _note_reach(t: Translation, start: Any, stop: Any, values: tuple[Any, ...]) -> None:
    """Note that these values are read from this slice. The third seat stands for its length."""
    depends = [
        not all(is_same(values[each], values[each ^ bit]) for each in OUTCOMES) for bit in (2, 1)
    ]
    is_constant = not isinstance(start, Value) and not isinstance(stop, Value)
    if is_constant and (start or 0) < 0 and (stop or 0) <= 0:
        depths, depth = t.reach.recent, -start
    elif is_constant and (start or 0) >= 0 and stop is not None and stop >= 0:
        depths, depth = t.reach.opening, stop
    elif (depth := t.path.bounds[op.TURNS][1]) < math.inf:
        depths = t.reach.opening
    else:
        t.reach.obstacles.append("it reads the whole history")
        return
    for seat, is_read in enumerate([*depends, True]):
        depths[seat] = max(depths[seat], int(depth) * is_read)


def count(t: Translation, window: Window, holds: Callable[[Any], object]) -> Any:
    """How many of its items meet a condition, which is given each known value."""
    flags = tuple(each is not MISSING and bool(holds(each)) for each in window.values)
    mask = sum(flag << outcome for outcome, flag in enumerate(flags))
    if not mask:
        return 0
    if _is_whole(window) and mask in _COUNT_OF:
        return flow.narrowed(t, Count(_COUNT_OF[mask]))
    if mask == op.EVERY_OUTCOME and (size := known_length(t, window)) is not None:
        return size
    _note_reach(t, window.start, window.stop, flags)
    return _counted(t, window.start, window.stop, mask)


def known_length(t: Translation, window: Window) -> int | None:
    """Before any filter, if the slice is as long on every turn that can come this way."""
    if not _has_constant_bounds(window):
        return None
    least, most = t.path.bounds[op.TURNS]
    # A slice's length changes course only where the history's length passes a bound, or their sum.
    start, stop = abs(window.start or 0), abs(window.stop or 0)
    turns = {
        int(min(max(each, least), most))
        for each in (0, start, stop, start + stop, least + start + stop + 1)
    }
    sizes = {len(range(each)[window.start : window.stop]) for each in turns}
    return sizes.pop() if len(sizes) == 1 else None


def _counted(t: Translation, start: Any, stop: Any, mask: int) -> Any:
    return operators.computed(t, op.COUNT, *sequences.bound_cells(t, start, stop), op.INT, mask)


def length(t: Translation, window: Window) -> Any:
    return count(t, window, lambda _: True)


def _first_turn(t: Translation, window: Window) -> Any:
    return 0 if window.start is None else _counted(t, None, window.start, op.EVERY_OUTCOME)


def _at_turn(t: Translation, window: Window, turn: Any, start: Any = None, stop: Any = None) -> Any:
    """The item of a turn within a slice, which may be counted from its end. It must exist."""
    if type(turn) is int and turn == -1 and stop is None:
        outcome = t.last_outcome
    else:
        index, (first, end) = lowering.slot_of(t, turn), sequences.bound_cells(t, start, stop)
        outcome = operators.computed(t, op.OUTCOME, lowering.cell_of(t, index), first, op.INT, end)
    return flow.narrowed(t, Cases(outcome, dict(enumerate(window.values))))


def item(t: Translation, window: Window, index: Any) -> Any:
    if window.is_reversed:
        forwards = replace(window, is_reversed=False)
        return item(t, forwards, operators.binary(t, operator.sub, -1, index))
    if isinstance(index, Count) and index.cell == op.TURNS and _is_whole(window):
        is_from_end = -t.path.bounds[op.TURNS][0] <= index.offset < 0
        index = index.offset if is_from_end else index
    if type(index) is not int:
        _note_reach(t, window.start, window.stop, window.values)
        if flow.catches(t, IndexError):
            calls.call(t, prelude.containers.position, index, length(t, window))
        return _at_turn(t, window, index, window.start, window.stop)
    size = length(t, window)
    flow.require(t, operators.compare(t, operator.gt, size, max(index, ~index)), IndexError)
    if _has_constant_bounds(window):
        start, stop = window.start or 0, window.stop
        for each in (
            [index, index + (size if index < 0 else -size)] if type(size) is int else [index]
        ):
            if start >= 0 if each >= 0 else stop is None or stop < 0:
                turn = each + (start if each >= 0 else stop or 0)
                _note_reach(t, turn, turn + 1 or None, window.values)
                return _at_turn(t, window, turn)
    return item(t, window, lowering.slot_of(t, index))


def sliced(t: Translation, window: Window, start: Any, stop: Any) -> Window:
    kind = window.type if window.type is tuple else list
    if not _is_whole(window) and not (start is None and stop is None):
        size = length(t, window)
        if (
            _has_constant_bounds(window)
            and type(size) is int
            and (window.start or 0) < 0
            and window.stop is None
            and not isinstance(start, Value)
            and not isinstance(stop, Value)
        ):
            part = range(-size, 0)[start:stop]
            start, stop = (part.start, part.stop or None) if part else (0, 0)
        else:
            t.reach.obstacles.append("it reads a slice of a slice of the history")
            bounds = prelude.containers.bounds_within, _first_turn(t, window), size, start, stop
            start, stop = iteration.unpacked(t, calls.call(t, *bounds))
    elif not _is_whole(window):
        start, stop = window.start, window.stop
    return mutation.made(t, Window(window.values, None if is_same(start, 0) else start, stop, kind))


def iterate(t: Translation, window: Window, body: Body, assigned: frozenset[Variable]) -> None:
    size = known_length(t, window)

    def unless_filtered(value: Any) -> None:
        if isinstance(value, Cases) and is_filtered(window):
            flow.each_case(t, value, unless_filtered)
        elif value is not MISSING:
            body(value)

    if size is not None and size <= _LONGEST_UNROLLED // 2 and not is_filtered(window):
        for index in range(size):
            unless_filtered(item(t, window, index))
        return
    _note_reach(t, window.start, window.stop, window.values)
    first, end = _first_turn(t, window), _counted(t, None, window.stop, op.EVERY_OUTCOME)
    if window.is_reversed:
        first, end = (operators.binary(t, operator.sub, each, 1) for each in (end, first))
    step = -1 if window.is_reversed else 1
    iteration.counting(
        t, first, end, step, lambda turn: unless_filtered(_at_turn(t, window, turn)), assigned
    )


def spelt(t: Translation, window: Window, empty: Any) -> Any:
    """A new list, tuple or text of its items, in one step. Otherwise, UNFOLDED."""
    values = window.values
    if is_filtered(window) or window.is_reversed or not folding.is_immutable(t, values):
        return UNFOLDED
    if type(empty) is str:
        if not all(type(each) is str and len(each) == 1 for each in values):
            return UNFOLDED
        values = tuple(map(ord, values))
    _note_reach(t, window.start, window.stop, values)
    bounds = sequences.bound_cells(t, window.start, window.stop)
    result = lowering.new_container(t, lowering.constant(t, empty), lowering.kind_of(empty))
    t.emit(op.SPELL, result.cell, *bounds, int(t.cells[lowering.constant(t, values)][0]))
    return result


def are_aligned(*windows: Window) -> bool:
    """Whether their items are certainly of the same turns."""
    first = windows[0]
    return all(
        is_same(each.start, first.start)
        and is_same(each.stop, first.stop)
        and each.is_reversed == first.is_reversed
        and not is_filtered(each)
        for each in windows
    )


def mapped(t: Translation, window: Window, work: Callable[[Any], Any]) -> Window | None:
    """The window of what some work gives for each item, if that is known and takes no code."""
    values: list[Any] = []
    for at, value in enumerate(window.values):
        if (earlier := [is_same(value, each) for each in window.values].index(True)) < at:
            values.append(values[earlier])
        elif value is MISSING:
            values.append(MISSING)
        else:
            result = calls.idle_result(t, partial(work, value))
            if result is UNFOLDED or not folding.is_immutable(t, result):
                return None
            values.append(result)
    return replace(window, values=tuple(values), type=list, site=None)


def equal(t: Translation, window: Window, other: Any) -> Any:
    if is_filtered(window) or window.type not in (list, tuple):
        return UNFOLDED
    if isinstance(other, Window) and other.type is window.type and are_aligned(window, other):
        pairs = Window(
            tuple(zip(window.values, other.values, strict=True)), window.start, window.stop
        )
        return operators.compare(
            t, operator.eq, count(t, pairs, lambda pair: pair[0] != pair[1]), 0
        )
    if (items := sequences.static_items(t, other)) is None or type(other) is str:
        return UNFOLDED
    if lowering.kind_of(other) != lowering.kind_of(window):
        return False
    conditions = [lambda: operators.compare(t, operator.eq, length(t, window), len(items))]
    if len(items) > 3 and folding.is_immutable(t, items) and len(set(items)) == 1:
        matching = count(t, window, lambda each: each == items[0])
        conditions.append(lambda: operators.compare(t, operator.eq, matching, len(items)))
    elif len(items) > _LONGEST_UNROLLED:
        return UNFOLDED
    else:
        is_from_end = window.stop is None and not window.is_reversed

        def is_right(at: int) -> Any:
            found = item(t, window, at - len(items) * is_from_end)
            return operators.compare(t, operator.eq, found, items[at])

        conditions += [partial(is_right, at) for at in reversed(range(len(items)))]
    return operators.all_hold(t, conditions)


def total(t: Translation, window: Window) -> Any:
    """Its sum, if no rounding could depend on the order. Otherwise, UNFOLDED."""
    values = {each for each in window.values if each is not MISSING}
    kinds = {lowering.kind_of(each) for each in window.values if each is not MISSING}
    kind = max([op.INT, *(op.TEXT if each is None else each | op.INT for each in kinds)])
    if kind >= op.OBJECT or (kind != op.INT and len(kinds) > 1):
        return UNFOLDED
    if not all(abs(each) < 2**20 and float(each * 256).is_integer() for each in values):
        return UNFOLDED
    result: Any = 0
    for value in sorted(values - {0}):
        term = count(t, window, partial(operator.eq, value))
        if value != 1:
            factor = float(value) if kind & op.FLOAT == op.FLOAT else int(value)
            term = operators.binary(t, operator.mul, term, factor)
        result = term if is_same(result, 0) else operators.binary(t, operator.add, result, term)
    if kind == op.INT:
        return result
    return flow.choose(
        t, length(t, window), lambda: operators.converted(t, result, kind), lambda: 0
    )

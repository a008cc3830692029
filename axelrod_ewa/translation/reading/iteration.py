"""Going through items. The body of a loop is translated in place, inside whatever produces them."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    attributes,
    calls,
    flow,
    folding,
    lowering,
    mutation,
    operators,
    prelude,
    sequences,
    windows,
)
from axelrod_ewa.translation.reading.scopes import Frame
from axelrod_ewa.translation.reading.values import (
    MISSING,
    Body,
    Cases,
    Items,
    Lazy,
    Slot,
    Special,
    Value,
    Variable,
    Window,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

MAX_UNROLLED = 12


def iterate(t: Translation, value: Any, body: Body, assigned: frozenset[Variable]) -> None:
    """``assigned`` has the variables that the body may change."""
    value = flow.narrowed(t, value)
    if isinstance(value, Cases):
        flow.each_case(t, value, lambda each: iterate(t, each, body, assigned))
    elif isinstance(value, Lazy):
        use_up(t, value)
        value.produce(body, assigned)
    elif window := windows.as_window(t, value):
        windows.iterate(t, window, body, assigned)
    elif isinstance(value, VaryingRange) or (type(value) is range and len(value) > MAX_UNROLLED):
        counting(t, value.start, value.stop, value.step, body, assigned)
    elif (items := sequences.static_items(t, value)) is not None:
        if (
            len(items) > MAX_UNROLLED
            and not isinstance(value, Value)
            and folding.is_immutable(t, items)
        ):
            iterate(t, lowering.slot_of(t, items), body, assigned)
        else:
            for each in items:
                body(each)
    elif method := attributes.special_method(t, value, "__iter__"):
        iterate(t, calls.call(t, method), body, assigned)
    elif lowering.kind_of(value) == op.SET:
        raise t.refusal("going through a set, whose order can differ from one run to the next")
    elif isinstance(value, Slot):
        iterate(t, calls.call(t, prelude.iterators.entries, value), body, assigned)
    elif value is None or type(value) in (int, float, bool):
        flow.throw(t, TypeError)
    else:
        raise t.refusal(f"going through {operators.described(value)}")


def use_up(t: Translation, iterator: Lazy) -> None:
    if iterator.source is MISSING:
        if iterator in t.path.used_up or iterator.loop is not t.loop:
            raise t.refusal("an iterator that is used more than once")
        t.path.used_up |= {iterator}


def counting(
    t: Translation, start: Any, stop: Any, step: int, body: Body, assigned: frozenset[Variable]
) -> None:
    """A loop over ``range(start, stop, step)``."""
    counter, stop = Slot(t.new_cell(), op.INT), lowering.slot_of(t, stop)
    lowering.put(t, counter.cell, start)
    finished = []

    def one_round() -> None:
        is_short = operators.compare(t, operator.lt if step > 0 else operator.gt, counter, stop)
        going, done = flow.fork(t, is_short)
        finished.extend(done)
        flow.join(t, going)
        body(counter)

    flow.loop(t, assigned, one_round, counter.cell, step)
    flow.join(t, finished)


def collected(t: Translation, kind: type, iterable: Any) -> Any:
    """A new list or tuple of its items."""
    iterable, site = flow.narrowed(t, iterable), t.site
    if isinstance(iterable, Cases):
        return flow.each_case(t, iterable, lambda each: collected(t, kind, each))
    if (items := sequences.static_items(t, iterable)) is not None:
        return sequences.sequence(t, kind, items)
    if window := windows.iterated_window(t, iterable):
        size = None if windows.is_filtered(window) else windows.known_length(t, window)
        if size is not None and size <= MAX_UNROLLED // 2:
            return sequences.sequence(t, kind, [windows.item(t, window, at) for at in range(size)])
        return mutation.made(t, replace(window, type=kind))
    if site in t.findings.sites or not isinstance(iterable, Lazy):
        return calls.call(t, prelude.containers.filled, kind(), iterable)
    # The items so far are kept as a variable is, so a loop or a filter shows as a merged value.
    so_far = Frame(t.frame.function, frozenset()), "items"
    t.path.variables[so_far] = ()

    def items_so_far() -> tuple[Any, ...]:
        if type(items := t.path.variables[so_far]) is not tuple:
            raise t.found_changing(t.findings.sites, site)
        return items

    def add(item: Any) -> None:
        t.path.variables[so_far] = (*items_so_far(), item)

    iterate(t, iterable, add, frozenset([so_far]))
    items, t.node = items_so_far(), site[0]
    del t.path.variables[so_far]
    return sequences.sequence(t, kind, items)


def unpacked(t: Translation, value: Any, count: int | None = None) -> tuple[Any, ...]:
    """Its items, of which there must be ``count`` or, without that, a known number."""
    value = flow.narrowed(t, value)
    if isinstance(value, Lazy):
        value = collected(t, tuple, value)
    if (items := sequences.static_items(t, value)) is None:
        size = sequences.length(t, value)
        if count is None and type(size) is not int:
            raise t.refusal("unpacking a sequence whose length varies")
        count = size if count is None else count
        flow.require(t, operators.compare(t, operator.eq, size, count), ValueError)
        if not windows.as_window(t, value):
            flow.require(
                t, operators.has_kind(t, value, op.TEXT, op.TUPLE, op.LIST, op.DEQUE, *op.ARRAYS)
            )
        items = tuple(sequences.item(t, value, at) for at in range(count))
    if count is not None and len(items) != count:
        flow.throw(t, ValueError)
    return items


def view(t: Translation, source: Any, produced: Callable[[], Any] | None = None) -> Lazy:
    """Something as long as its source, that can be gone through any number of times."""

    def produce(body: Body, assigned: frozenset[Variable]) -> None:
        iterate(t, produced() if produced else source, body, assigned)

    return Lazy(produce, None, lambda: windows.as_window(t, source), is_pure=True, source=source)


@dataclass(eq=False)
class VaryingRange(Special):
    """A range whose ends vary in play."""

    start: Any
    stop: Any
    step: int

    description = "a range"

    @classmethod
    def of(cls, t: Translation, *bounds: Any) -> VaryingRange:
        start, stop, step, *_ = (*bounds, 1, 1) if len(bounds) > 1 else (0, *bounds, 1, 1)
        if type(step) is not int or not step or not 0 < len(bounds) <= 3:
            raise t.refusal("a range whose step varies in play")
        ends = [flow.narrowed(t, each) for each in (start, stop)]
        for each in ends:
            flow.require(t, operators.has_kind(t, each, *sequences.WHOLE_KINDS))
        start, stop = (
            each if lowering.kind_of(each) == op.INT else calls.call(t, int, each) for each in ends
        )
        return cls(start, stop, step)

    def length(self, t: Translation) -> Any:
        return calls.call(t, prelude.iterators.range_length, self.start, self.stop, self.step)

    def item(self, t: Translation, key: Any) -> Any:
        steps = calls.call(t, int, calls.call(t, prelude.containers.position, key, self.length(t)))
        return operators.binary(
            t, operator.add, self.start, operators.binary(t, operator.mul, steps, self.step)
        )

    def truth(self, t: Translation) -> Any:
        return self.length(t)


def iterator_over(t: Translation, items: Any) -> Lazy:
    def as_window() -> Window | None:
        if window := windows.as_window(t, items):
            use_up(t, result)
        return window

    result = Lazy(lambda body, assigned: iterate(t, items, body, assigned), t.loop, as_window, True)
    return result


def zipped(t: Translation, *iterables: Any, strict: bool = False) -> Any:
    parts = [flow.narrowed(t, each) for each in iterables]
    if any(isinstance(each, Cases) for each in parts):
        return folding.by_cases(t, lambda t, *each: zipped(t, *each, strict=strict), *parts)
    if any(isinstance(each, Lazy) and not each.is_pure for each in parts) or not parts:
        raise t.refusal("zip of a generator")
    parts = [collected(t, tuple, each) if isinstance(each, Lazy) else each for each in parts]
    found = [window for each in parts if (window := windows.as_window(t, each))]
    if len(found) == len(parts) and windows.are_aligned(*found):
        values = tuple(zip(*(each.values for each in found), strict=True))
        return iterator_over(t, replace(found[0], values=values, type=list))
    if strict is not False:
        for one, other in itertools.pairwise([sequences.length(t, each) for each in parts]):
            flow.require(t, operators.compare(t, operator.eq, one, other))
    static = [sequences.static_items(t, each) for each in parts]
    if None not in static:
        rows = [sequences.sequence(t, tuple, row) for row in zip(*static, strict=False)]
        return iterator_over(t, Items(tuple, tuple(rows)))
    return replace(calls.call(t, prelude.iterators.zipped, *parts), is_pure=True)

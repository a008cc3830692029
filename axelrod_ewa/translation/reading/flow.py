"""Paths through a program: where they fork, join, loop and raise."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import folding, lowering, operators
from axelrod_ewa.translation.reading.assembly import BasicBlock
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Carried,
    Cases,
    Count,
    Merged,
    Slot,
    Test,
    Unreachable,
    Value,
    Variable,
    is_same,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

MAX_KEY = 62  # of a selector that AMONG can test


@dataclass(eq=False)
class Path:
    """Where instructions go, and what holds there."""

    block: BasicBlock = field(default_factory=BasicBlock)
    variables: dict[Variable, Any] = field(default_factory=dict)
    # Results that can be used again, the keys that each selector can still have, and so on.
    facts: dict[Any, Any] = field(default_factory=dict)
    bounds: tuple[tuple[float, float], ...] = ((0, math.inf),) * len(op.COUNTS)
    used_up: frozenset[Value] = frozenset()  # iterators

    def branch(self) -> Path:
        return Path(
            BasicBlock(), self.variables.copy(), self.facts.copy(), self.bounds, self.used_up
        )


class Fork(NamedTuple):
    """The paths on which a condition is true, and those on which it is false."""

    yes: list[Path]
    no: list[Path]


class Handler(NamedTuple):
    errors: Any
    paths: list[Path]


def join(t: Translation, paths: list[Path]) -> None:
    """Go on from the ends of all these paths."""
    if not paths:
        raise Unreachable
    t.path, t.last_join = paths[0], None
    if len(paths) == 1:
        return
    first, *others = paths
    variables = {}
    for key in dict.fromkeys(key for path in paths for key in path.variables):
        value = first.variables.get(key, MISSING)
        if not all(is_same(value, path.variables.get(key, MISSING)) for path in others):
            value = Merged([(path, path.variables.get(key, MISSING)) for path in paths])
        variables[key] = value
    facts = {
        key: fact
        for key, fact in first.facts.items()
        if all(path.facts.get(key, MISSING) is fact for path in others)
    }
    bounds = tuple(
        (min(low for low, _ in each), max(high for _, high in each))
        for each in zip(*(path.bounds for path in paths), strict=True)
    )
    used_up = first.used_up.union(*(path.used_up for path in others))
    t.path = Path(BasicBlock(), variables, facts, bounds, used_up)
    for path in paths:
        path.block.next = t.path.block


def join_values(t: Translation, arrivals: list[tuple[Path, Any]]) -> Any:
    """``join``, with the value that each path brings. The result may need to be ``resolved``."""
    join(t, [path for path, _ in arrivals])
    if all(is_same(arrivals[0][1], value) for _, value in arrivals):
        return arrivals[0][1]
    t.last_join = Merged(arrivals)
    return t.last_join


def on(t: Translation, paths: list[Path], work: Callable[[], Any]) -> list[tuple[Path, Any]]:
    """Do some work where these paths join. The result is empty if no path gets through it."""
    try:
        join(t, paths)
        value = work()
    except Unreachable:
        return []
    return [(t.path, value)]


def arrivals_of(t: Translation, value: Any) -> list[tuple[Path, Any]]:
    """The paths that have just brought a value here, so that each can go straight on by itself."""
    if isinstance(value, Merged) and value is t.last_join and value.resolved is UNFOLDED:
        for path, _ in value.arrivals:
            path.block.next = None
        return value.arrivals
    return [(t.path, resolved(t, value))]


def resolved(t: Translation, value: Any) -> Any:
    if not isinstance(value, Merged):
        return value
    if value.resolved is UNFOLDED:
        t.last_join = None
        if isinstance(value, Carried):
            lowering.carry(t, value)
        else:
            lowering.merge(t, value)
    return value.resolved


def on_arrival(t: Translation, path: Path, work: Callable[[], None]) -> None:
    """Add instructions to the end of a path that has already joined others."""
    here, following = t.path, path.block.next
    t.path, path.block.next = Path(path.block, {}, path.facts.copy(), path.bounds), None
    with suppress(Unreachable):
        work()
        t.path.block.next = following
    t.path, path.block = here, t.path.block


def narrowed(t: Translation, value: Any) -> Any:
    """The value, less the possibilities that this path has ruled out."""
    while isinstance(value, Cases):
        keys = t.path.facts.get(value.selector)
        values = (
            value.values
            if keys is None
            else {k: value.values[k] for k in keys if k in value.values}
        )
        if not values:
            give_up(t)
        first = next(iter(values.values()))
        if not all(is_same(first, each) for each in values.values()):
            return value if len(values) == len(value.values) else Cases(value.selector, values)
        value = first
    if isinstance(value, Count):
        low, high = t.path.bounds[value.cell]
        return int(low) + value.offset if low == high else value
    return value


def fork(t: Translation, value: Any) -> Fork:
    """Fork on whether a value is true."""
    result = Fork([], [])
    for path, each in arrivals_of(t, value):
        t.path = path
        with suppress(Unreachable):
            each = narrowed(t, resolved(t, each))
            yes, no = _fork(t, each if isinstance(each, Cases) else operators.truth(t, each))
            result.yes.extend(yes)
            result.no.extend(no)
    return result


def fork_on(t: Translation, paths: list[Path], condition: Callable[[], Any]) -> Fork:
    """``fork`` on a condition that is worked out where these paths join, if any do."""
    try:
        join(t, paths)
        return fork(t, condition())
    except Unreachable:
        return Fork([], [])


def _fork(t: Translation, value: Any) -> Fork:
    if not isinstance(value, Value):
        return Fork([t.path], []) if value else Fork([], [t.path])
    if isinstance(value, Test):
        if isinstance(value.subject, Count):
            yes, no = _between(t, value.subject.cell, value.low, value.high)
        else:
            yes, no = _test(t, op.HAS_KIND, 0, lowering.cell_of(t, value.subject), int(value.low))
        return Fork(yes, no) if value.holds else Fork(no, yes)
    if isinstance(value, Cases):
        truths = {
            key: bool(each) if folding.is_immutable(t, each) else each
            for key, each in value.values.items()
        }
        result = Fork([], [])
        groups = _grouped(Cases(value.selector, truths))
        for path, (each, _) in zip(_dispatch(t, value.selector, groups), groups, strict=True):
            t.path = path
            yes, no = fork(t, each)
            result.yes.extend(yes)
            result.no.extend(no)
        return result
    assert isinstance(value, Slot)
    instructions = t.path.block.instructions
    if instructions and instructions[-1] is value.producer and value.producer[0] < op.JUMP:
        return _test(t, *instructions.pop()[:4])
    return _test(t, op.IS_TRUE, 0, lowering.cell_of(t, value), 0)


def _test(t: Translation, operation: int, target: int, first: int, second: int) -> Fork:
    yes, no = t.path.branch(), t.path.branch()
    t.emit(operation, target, first, second, yes.block, no.block)
    return Fork([yes], [no])


def _between(t: Translation, count: int, low: float, high: float) -> Fork:
    least, most = t.path.bounds[count]
    low, high = max(low, least), min(high, most)
    if low > high or (low, high) == (least, most):
        return _fork(t, low <= high)
    t.reach.caps[count] = max(t.reach.caps[count], low if high == math.inf else high + 1)
    result = _test(t, op.BETWEEN, int(low), count, int(min(high, op.EXACT_BELOW)))
    outside = high + 1 if low == least else least, low - 1 if high == most else most
    for (path,), bounds in zip(result, [(low, high), outside], strict=True):
        path.bounds = (*path.bounds[:count], bounds, *path.bounds[count + 1 :])
    return result


def choose(t: Translation, condition: Any, then: Callable[[], Any], otherwise: Any) -> Any:
    yes, no = fork(t, condition)
    return resolved(t, join_values(t, on(t, yes, then) + on(t, no, otherwise)))


def _grouped(cases: Cases) -> list[tuple[Any, list[int]]]:
    """Each distinct value, with its keys."""
    groups: list[tuple[Any, list[int]]] = []
    for key, value in cases.values.items():
        for other, keys in groups:
            if is_same(value, other):
                keys.append(key)
                break
        else:
            groups.append((value, [key]))
    return groups


def _branches(t: Translation, selector: Slot, groups: list[tuple[Any, list[int]]]) -> list[Path]:
    paths = [t.path.branch() for _ in groups]
    for path, (_, keys) in zip(paths, groups, strict=True):
        path.facts[selector] = keys
    return paths


def _dispatch(t: Translation, selector: Slot, groups: list[tuple[Any, list[int]]]) -> list[Path]:
    paths = _branches(t, selector, groups)
    _connect(t, selector, groups, [path.block for path in paths])
    return paths


def _connect(
    t: Translation, selector: Slot, groups: list[tuple[Any, list[int]]], blocks: list[BasicBlock]
) -> None:
    for (_, keys), block in zip(groups[:-1], blocks, strict=False):
        if max(keys) > MAX_KEY:
            raise t.refusal(f"a choice among over {MAX_KEY} objects")
        rest = BasicBlock()
        t.emit(op.AMONG, 0, lowering.cell_of(t, selector), op.kind_mask(*keys), block, rest)
        t.path = replace(t.path, block=rest)
    t.path.block.next = blocks[-1]


def each_case(t: Translation, cases: Cases, work: Callable[[Any], Any]) -> Any:
    """Do some work on each value. There is a branch in the program only if that took any code."""
    start, groups = t.path, _grouped(cases)

    def narrowed_work(value: Any) -> Any:
        return work(narrowed(t, value))

    paths = _branches(t, cases.selector, groups)
    blocks, arrivals = [path.block for path in paths], []
    for path, (value, _) in zip(paths, groups, strict=True):
        arrivals += on(t, [path], partial(narrowed_work, value))
    t.path = start
    if len(arrivals) == len(groups) and all(
        is_idle(start, block, path) for block, (path, _) in zip(blocks, arrivals, strict=True)
    ):
        values = dict[int, Any]()
        for (_, keys), (_, value) in zip(groups, arrivals, strict=True):
            is_finer = isinstance(value, Cases) and value.selector is cases.selector
            values |= {key: value.values[key] if is_finer else value for key in keys}
        return narrowed(t, Cases(cases.selector, values))
    _connect(t, cases.selector, groups, blocks)
    return resolved(t, join_values(t, arrivals))


def is_idle(start: Path, block: BasicBlock, end: Path) -> bool:
    """Whether a branch from ``start``, which began with this block, has done nothing."""
    return (
        end.block is block
        and not block.instructions
        and all(end.variables.get(key) is value for key, value in start.variables.items())
        and len(end.variables) == len(start.variables)
    )


def loop(
    t: Translation,
    assigned: Iterable[Variable],
    one_round: Callable[[], None],
    counter: int = op.TURNS,
    step: int = 0,
) -> None:
    """Repeat for ever. ``one_round`` must keep for itself the paths that leave the loop.

    After each round, the cell ``counter`` goes up by ``step``.
    """
    before, outer_loop = t.path, t.loop
    t.path, tail, cells = before.branch(), BasicBlock(), set[int]()
    before.block.next = head = t.path.block
    t.path.facts = {key: fact for key, fact in before.facts.items() if not isinstance(fact, Slot)}
    carried = {}
    for key in assigned:
        first = before.variables.get(key, MISSING)
        carried[key] = Carried([(before, first)], cells=cells, tail=tail.instructions)
    t.path.variables |= carried
    t.loop, t.loops_begun = head, t.loops_begun + 1
    with suppress(Unreachable):
        one_round()
        end = t.path
        t.path, end.block.next = replace(end.branch(), block=tail), tail
        t.emit(op.LOOP, counter, counter, step, head, head)
        for key, value in carried.items():
            lowering.go_round(t, value, end, end.variables.get(key, MISSING))
    t.loop = outer_loop


def catches(t: Translation, *errors: type) -> bool:
    return any(issubclass(error, each.errors) for error in errors for each in t.handlers)


def throw(t: Translation, error: type) -> NoReturn:
    """Raise an error in the program. One that nothing there catches is left to Python."""
    for handler in reversed(t.handlers):
        if issubclass(error, handler.errors):
            handler.paths.append(t.path)
            raise Unreachable
    give_up(t)


def give_up(t: Translation) -> NoReturn:
    t.emit(op.GIVE_UP)
    raise Unreachable


def require(t: Translation, condition: Any, error: type | None = None) -> None:
    """Go on only if the condition holds. Otherwise raise the error or, without one, give up."""
    yes, no = fork(t, condition)
    for path in no:
        on(t, [path], lambda: throw(t, error) if error else give_up(t))
    join(t, yes)

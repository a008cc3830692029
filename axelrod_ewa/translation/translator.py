"""From a player's methods to a program."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple, Protocol

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.program import Program
from axelrod_ewa.translation.reading import attributes, expressions, flow, lowering, mutation
from axelrod_ewa.translation.reading.assembly import BasicBlock, assembled
from axelrod_ewa.translation.reading.outside import Outside, members
from axelrod_ewa.translation.reading.translation import FoundChanging, Home, Translation
from axelrod_ewa.translation.reading.values import NotCompilable, Restart, Slot, Value


class Subject(Protocol):
    """What is translated. Each of the first three translates one thing that a match has it do."""

    moves: tuple[Any, Any]

    def begin(self, t: Translation, seed: Slot) -> None: ...

    def choose(self, t: Translation) -> Any:
        """Its move, which may need to be resolved."""

    def update(self, t: Translation) -> None: ...

    def kept_by_reset(self, names: set[str]) -> Collection[str]:
        """Which of these attributes of the player a new match finds as the last one left them."""


class Translated(NamedTuple):
    program: Program
    attribute_cells: dict[str, int]  # of the player's attributes that are variables
    changed: set[str]  # the player's attributes that play sets, or changes something in
    touched: set[str]  # those, and any that it only reads
    kept: set[str]  # those that a new match finds as the last one left them
    carries_over: bool  # whether one match can affect its own play in the next


def translate(subject: Subject, outside: Outside) -> Translated:
    """The program, or else ``NotCompilable``."""
    findings = FoundChanging(objects=list(subject.moves))
    while True:
        t = Translation(outside, findings)
        try:
            return _attempt(t, subject)
        except Restart:
            continue
        except RecursionError:
            raise t.refusal("code or data that nests too deeply") from None
        except NotCompilable:
            raise
        except Exception as error:  # Python may never reach the line, or will say what is wrong.
            raise t.refusal(f"code that would raise {error!r}") from error


def _attempt(t: Translation, subject: Subject) -> Translated:
    t.is_beginning = True
    begin, ends = _entry(t, lambda: subject.begin(t, Slot(op.SEED, op.INT)))
    for path, _ in ends:
        t.specials |= _specials(t, path)
    t.is_beginning = False
    _end(t, ends, subject.moves[0])

    choose, ends = _entry(t, lambda: subject.choose(t))
    first_turns = [path.facts.keys() for path, _ in ends if not path.bounds[op.TURNS][0]]
    _check_printing(ends)
    _end(t, ends)
    update, ends = _entry(t, lambda: subject.update(t), played=1)
    is_updated = bool(update.instructions)
    _check_printing(ends)
    _end(t, ends, subject.moves[0])

    # What is always set before it is read needs no first value, and no check that it has one.
    always_set = {
        home
        for home in t.homes.values()
        if home.first_read == math.inf
        or (home.first_read > 0 and all(home in each for each in first_turns))
    }
    for block in (block for home in always_set for block in home.checks):
        block.next = block.instructions.pop()[5]

    player, own = t.outside.player, t.outside.own
    homes = [each for each in t.homes.values() if each.is_stored or not each.name]
    changed = {
        each.name
        if each.owner is player
        else own.get(id(each.owner if each.name else each.first_value), "")
        for each in homes
    } - {""}
    kept = subject.kept_by_reset(changed)
    carried = [
        each
        for each in homes
        if isinstance(each.owner, Value) or (each.owner is player and each.name in kept)
    ]
    for home in set(carried) - always_set:
        if home.name in t.findings.kept:
            t.place = home.place
            raise t.refusal(f"keeping {t.findings.kept[home.name].description} for the next match")
    prologue, ends = _entry(t, lambda: _set_first_values(t, carried))
    ends[0][0].block.next = begin
    mutation.check_exposed(t)

    state = [each.cell for each in t.homes.values()]
    t.cells[op.ROOTS] = t.cells[lowering.constant(t, tuple(state))]
    t.cells[op.LETTER] = t.cells[lowering.constant(t, " ")]
    instructions, entries, places = assembled([prologue, choose, update])
    values, kinds = np.array(t.cells, np.float64).T.copy()
    cells = np.column_stack([values.view(np.int64), kinds.astype(np.int64)])
    starts = entries[0], entries[1], entries[2] if is_updated else -1
    return Translated(
        Program(instructions, cells, *starts, t.generators, state, t.reach, places),
        {each.name: each.cell for each in t.homes.values() if each.owner is player},
        changed | {name for _, name in t.specials},
        changed
        | t.constant_attributes
        | {each.name for each in t.homes.values() if each.owner is player},
        set(kept),
        any(each not in always_set for each in carried),
    )


def _entry(
    t: Translation, work: Callable[[], Any], played: int = 0
) -> tuple[BasicBlock, list[tuple[flow.Path, Any]]]:
    """Where some work begins, and each path that comes to its end, with its result."""
    start = flow.Path()
    start.bounds, block = ((played, start.bounds[0][1]), *start.bounds[1:]), start.block
    ends = []
    for _, value in flow.on(t, [start], work):
        ends = flow.arrivals_of(t, value)
    return block, ends


def _check_printing(ends: list[tuple[flow.Path, Any]]) -> None:
    """A program gives up where it would print. It is refused if every long match would do so."""
    for turn in 0, math.inf:
        paths = [path for path, _ in ends if turn in path.bounds[op.TURNS]]
        if paths and all(expressions.PRINTED in each.facts for each in paths):
            raise paths[0].facts[expressions.PRINTED]


def _specials(t: Translation, path: flow.Path) -> dict[tuple[int, str], Any]:
    found = {key: value for (key, name), value in path.variables.items() if not name}
    if not all(isinstance(each, attributes.Special) for each in found.values()):
        raise t.refusal("a generator or a history that is replaced only sometimes")
    return found


def _end(t: Translation, ends: list[tuple[flow.Path, Any]], move: Any = None) -> None:
    def end(value: Any) -> None:
        move = lowering.slot_of(t, flow.resolved(t, value))
        attributes.forget_histories(t)
        t.emit(op.END, 0, lowering.cell_of(t, move))

    for path, value in ends:
        if not _specials(t, path).items() <= t.specials.items():
            raise t.refusal("replacing its history or its generator")
        flow.on(t, [path], partial(end, move or value))


def _set_first_values(t: Translation, carried: list[Home]) -> None:
    """Containers come first, each after those that it holds."""
    built = set[int]()

    def build(value: Any) -> None:
        if id(value) not in built and not mutation.is_fixed(t, value):
            for each in members(value):
                build(each)
            built.add(id(value))
            if isinstance(slot := mutation.known(t, value), Slot):
                lowering.put(t, slot.cell, lowering.built(t, value))

    def set_attributes(homes: list[Home]) -> None:
        for home in homes:
            t.place = home.place
            lowering.put(t, home.cell, mutation.known(t, home.first_value))

    for home in list(t.homes.values()):
        t.place = home.place
        build(home.first_value)
    set_attributes([each for each in t.homes.values() if each.name and each not in carried])
    if carried:
        is_first = t.new_cell(1, op.BOOL)
        flow.choose(t, Slot(is_first), lambda: set_attributes(carried), lambda: None)
        lowering.put(t, is_first, False)

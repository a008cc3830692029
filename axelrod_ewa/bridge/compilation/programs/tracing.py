"""A strategy's program, found by taking its own code down every path that a turn can follow.

The turn, the history, each random draw and each number that play changes (a *counter*) are unknown
to it. Its other attributes are its state. So the program holds for any length and any noise.
"""

import math
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, HISTORY
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.probe import own_attributes
from axelrod_ewa.bridge.compilation.programs import program as op
from axelrod_ewa.bridge.compilation.programs.program import Program
from axelrod_ewa.bridge.compilation.programs.recording import Recorder
from axelrod_ewa.bridge.compilation.programs.stand_ins import (
    FUNCTIONS,
    TracedGenerator,
    TracedHistory,
    TracedOpponent,
)
from axelrod_ewa.bridge.compilation.programs.states import (
    TAIL_LENGTH,
    CounterPlace,
    Path,
    State,
    Tail,
    objects_in,
    state_of,
    value_of,
)
from axelrod_ewa.bridge.compilation.programs.unknowns import Unknown, is_numpy
from axelrod_ewa.bridge.compilation.rebinding import with_globals
from axelrod_ewa.bridge.compilation.views import Interruption

MAX_PATHS = 4000
_MAX_GROWTH = 3  # A list that outgrows its first length by more is taken for a stored history.


class _Restart(Exception):
    """More has been learnt about the attributes, which may change the paths so far."""


class Tracer:
    """Takes over a player that is ready for a match."""

    def __init__(self, player: axl.Player) -> None:
        self.reads_match = False
        self.changed: set[str] = set()  # the attributes that play can change
        self._player, self._first = player, own_attributes(player)
        self._bookkeeping = {n: v for n, v in vars(player).items() if n not in self._first}
        self._seeded = is_stochastic(player)
        self._counters: set[Path] = set()
        self._in_state: set[Path] = set()  # numbers that change, but whose exact value it needs
        # Counters that lead to a division by zero, so that the state says which are NumPy's.
        self._typed: set[Path] = set()
        told = property(self._read_match)
        player.__class__ = with_globals(type(player), FUNCTIONS, match_attributes=told)

    def program(self) -> Program:
        while True:
            try:
                return self._trace()
            except _Restart:
                continue

    def _trace(self) -> Program:
        self._recorder = recorder = Recorder()
        self._bookkeeping[HISTORY] = TracedHistory(recorder, 0)
        self._bookkeeping[GENERATOR] = TracedGenerator(recorder)
        first, numbers = self._split(self._first)
        for path in numbers.keys() & self._counters:
            recorder.values[recorder.slot(path)] = recorder.values[recorder.slot_of(numbers[path])]
        self._states, entries, paths = {first: 0}, list[int](), 0
        while len(entries) < len(self._states):
            state = [*self._states][len(entries)]
            if not objects_in(state) <= objects_in(first):
                raise NotCompilable("it changes objects that it holds")
            entries.append(len(recorder.instructions))
            before = self._split(value_of(state, self._counter))[1]
            self._follow(state, before, [])
            while recorder.forks:
                if (paths := paths + 1) + len(self._states) > MAX_PATHS:
                    raise NotCompilable(f"its turn can take over {MAX_PATHS:,} paths")
                answers, test = recorder.forks.pop()
                recorder.instructions[test][1] = len(recorder.instructions)
                self._follow(state, before, answers)
            if typed := self._counters_in(recorder.types_needed) - self._typed:
                self._typed |= typed
                raise _Restart
        self.changed = {str(path[0]) for path in self._counters}
        self.changed |= {name for state in self._states for name, _ in {*state[2:]} ^ {*first[2:]}}
        depth = op.WHOLE_HISTORY if math.isinf(recorder.depth) else recorder.depth
        found = Program(
            np.array(recorder.instructions, np.int32),
            np.array(entries, np.int32),
            np.array(recorder.values),
            np.array([depth], np.int32),
        )
        if found.draws and not self._seeded:
            raise NotCompilable("it draws random numbers but is not classified as stochastic")
        return found

    def _follow(self, state: State, before: dict[Path, Any], answers: list[bool]) -> None:
        """Record one path through a turn."""
        recorder = self._recorder
        recorder.begin(answers)
        self._player.__dict__ = value_of(state, self._counter) | self._bookkeeping
        try:
            move = self._player.strategy(TracedOpponent(recorder))
            if not isinstance(move, axl.Action):
                raise LookupError
            self._end_turn(move, before)
        except (LookupError, ZeroDivisionError) as error:
            # Most such paths are impossible, such as a last move before the first turn.
            recorder.write(op.FAIL, 0, 0, recorder.slot_of(isinstance(error, ZeroDivisionError)))
        except Interruption:
            pass
        if recorder.refusal:
            sources = set() if recorder.needed is None else recorder.sources(recorder.needed)
            if not (needed := self._counters_in(sources)):
                raise NotCompilable(recorder.refusal)
            self._counters -= needed
            self._in_state |= needed
            raise _Restart

    def _end_turn(self, move: axl.Action, before: dict[Path, Any]) -> None:
        recorder, attributes = self._recorder, own_attributes(self._player)
        for name, first in self._first.items():
            if type(first) is list and len(attributes[name] or ()) > len(first) + _MAX_GROWTH:
                self._first[name] = Tail(first[-TAIL_LENGTH:])
                raise _Restart
        state, after = self._split(attributes)
        for path in after.keys() - self._counters:
            if type(after[path]) is Unknown and path in self._in_state:
                raise NotCompilable("it needs the exact value of a count")
            changes = type(after[path]) is Unknown or after[path] != before.get(path)
            if changes and path not in self._in_state:
                self._counters.add(path)
                raise _Restart
        recorder.need_types(*(after[path] for path in after.keys() & self._typed))
        # Every new value is worked out before any is stored, as one may be another's old value.
        stores = [
            (recorder.slot(path), recorder.compute(op.COPY, number).slot)
            for path, number in after.items()
            if path in self._counters and recorder.slot_of(number) != recorder.slot(path)
        ]
        for counter, source in stores:
            recorder.write(op.COPY, counter, source)
        following = self._states.setdefault(state, len(self._states))
        recorder.write(op.END, following, 0, recorder.slot_of(1 - move.value))

    def _split(self, attributes: dict[str, Any]) -> tuple[State, dict[Path, Any]]:
        numbers = {}

        def counter(path: Path, number: Any) -> CounterPlace | None:
            numbers[path] = number
            if path not in self._counters:
                return None
            return CounterPlace(path, path in self._typed and is_numpy(number))

        return state_of(attributes, (), counter), numbers

    def _counter(self, place: CounterPlace) -> Unknown:
        return Unknown(self._recorder, self._recorder.slot(place.path), numpy=place.is_numpy)

    def _counters_in(self, slots: set[int]) -> set[Path]:
        return {path for path in self._counters if self._recorder.slot(path) in slots}

    def _read_match(self, _: axl.Player) -> dict[str, Any]:
        self.reads_match = True
        return self._bookkeeping["match_attributes"]

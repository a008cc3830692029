"""A program as an agent, which the match loop plays like any other."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import FAILURE, Memory
from axelrod_ewa.agents.seated import PlayAgainInPython, SeatedAgent
from axelrod_ewa.agents.table import ANY_MATCH
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.program import Program
from axelrod_ewa.translation.running.cells import (
    set_cell,
    set_word,
    value_of,
    whole_of,
    word_of,
)
from axelrod_ewa.translation.running.heap import collect_garbage
from axelrod_ewa.translation.running.history import history_words, record
from axelrod_ewa.translation.running.interpreter import GENERATOR_WORDS, run
from axelrod_ewa.translation.running.pure_functions import QUESTION_WORDS, memo_address

MAX_TURNS = 10**8
_LEAST_HEAP, _HEAP_EACH_TURN, _LARGEST_HEAP = 4096, 64, 2**19  # cells in each half
_EMPTY_HISTORY = history_words(0)


class Room(NamedTuple):
    """Where each part of a program's working memory begins, in words. The cells come first."""

    history: int
    generators: int
    end: int


class ProgramAgent(Agent):
    """Runs a program. Its working memory goes on past the end of ``scratch``, its last array."""

    program: Program
    room: Room

    constants = ("code", "first_cells")

    def setup(self, match: MatchAttributes) -> None:
        program = self.program
        self.code, self.first_cells = program.instructions, program.cells
        self.begin, self.choose, self.update = program.begin, program.choose, program.update
        self.is_recorded = program.uses(op.OUTCOME, op.COUNT)
        self.memo, self.has_begun, self.stopped_at = memo_address(), False, 0
        self.scratch = np.zeros(1, np.uint64)

    def reset(self) -> None:
        cells = np.int64(self.scratch.ctypes.data)
        if not self.has_begun:
            for word in range(self.first_cells.size):
                set_word(cells, word, word_of(self.first_cells.ctypes.data, word))
        self.has_begun = True
        for cell in range(op.SEED):
            set_cell(cells, cell, op.INT, 0)
        set_cell(cells, op.SEED, op.INT, np.uint32(self._seed))
        for word in range(_EMPTY_HISTORY):
            set_word(cells, self.room.history + word, 0)
        self.run_from(self.begin)

    def act(self) -> float:
        return 1.0 - self.run_from(self.choose)

    def observe(self, own: int, other: int) -> None:
        cells = np.int64(self.scratch.ctypes.data)
        for count in op.TURNS, op.OWN_COOPERATIONS + 2 * own, op.OTHER_COOPERATIONS + 2 * other:
            set_cell(cells, count, op.INT, value_of(cells, count) + 1)
        set_cell(cells, op.LAST_OUTCOME, op.INT, 2 * own + other)
        if self.is_recorded:
            record(cells + 8 * self.room.history, own, other)
        if self.update >= 0:
            self.run_from(self.update)

    def finish(self) -> None:
        """Leave the heap tidy and in its first half, so that equal states have equal memories."""
        cells = np.int64(self.scratch.ctypes.data)
        for _ in range(1 + (whole_of(cells, op.LIMIT) <= whole_of(cells, op.SPARE_HALF))):
            collect_garbage(cells)

    def run_from(self, entry: int) -> int:
        cells, room = np.int64(self.scratch.ctypes.data), self.room
        if value_of(cells, op.FREE) > value_of(cells, op.COLLECT_AT):
            collect_garbage(cells)
        theirs = np.int64(self._opponent)
        history, generators = cells + 8 * room.history, cells + 8 * room.generators
        move = run(
            np.int64(self.code.ctypes.data), entry, cells, history, generators, self.memo, theirs
        )
        if move < 0:
            self.stopped_at = ~move
            raise ValueError
        return move

    @property
    def is_stochastic(self) -> bool:
        return self.program.uses(op.DRAW, op.DRAW_BELOW)

    @property
    def scratch_words(self) -> int:
        return self.room.end

    @property
    def turn_cost(self) -> float:
        return 60 if self.program.uses(op.LOOP, op.LOOP) else 8


def program_agent(
    program: Program, turns: int, links: Mapping[int, tuple[float, int]] | None = None
) -> ProgramAgent:
    """With room for matches of up to so many turns."""
    heap = min(_LEAST_HEAP + _HEAP_EACH_TURN * turns, _LARGEST_HEAP) + len(program.cells)
    if not program.uses(op.GET, op.PUT):
        heap = 256  # for comparisons alone
    start, cells = len(program.cells), program.cells.copy()
    ends = {
        op.FREE: start,
        op.LIMIT: start + heap,
        op.SPARE_HALF: start + heap,
        op.HALF_SIZE: heap,
    }
    numbers = {
        cell: (value, op.INT) for cell, value in (ends | {op.COLLECT_AT: start + heap // 8}).items()
    }
    for cell, (value, kind) in (numbers | dict(links or {})).items():
        cells[cell] = np.float64(value).view(np.int64), kind
    history = 2 * (start + 2 * heap) + QUESTION_WORDS
    generators = history + history_words(turns if program.uses(op.OUTCOME, op.COUNT) else 0)
    room = Room(history, generators, generators + GENERATOR_WORDS * program.generators)
    return ProgramAgent(program._replace(cells=cells), room)


class SeatedInPlace(SeatedAgent):
    """An agent in the place of one of Axelrod's players, which takes over if the agent fails."""

    def __init__(self, agent: Agent, carries_over: bool = False) -> None:
        super().__init__(agent, ANY_MATCH._replace(keeps_learning=carries_over))

    @property
    def variables(self) -> list[str]:
        return []

    def moved_to(self, match: MatchAttributes) -> Self:
        return self

    def check(self, memory: Memory) -> None:
        if memory[FAILURE]:
            raise PlayAgainInPython(self._place_of_stop(memory))

    def _place_of_stop(self, memory: Memory) -> str:
        return "one of its members"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.agent, self.match.keeps_learning)


class SeatedProgram(SeatedInPlace):
    """A program that is ready for matches of up to so many turns.

    ``links`` gives some cells other first values, as a value and a kind.
    """

    agent: ProgramAgent

    def __init__(
        self,
        program: Program,
        turns: int,
        carries_over: bool = False,
        links: Mapping[int, tuple[float, int]] | None = None,
    ) -> None:
        self._arguments = program, turns, carries_over, links
        super().__init__(program_agent(program, turns, links), carries_over)
        # Pages of zeros cost nothing until they are used.
        known, self.memory = (
            self.memory,
            np.zeros(len(self.memory) + self.agent.room.end, np.uint64),
        )
        self.memory[: len(known)] = known

    def _place_of_stop(self, memory: Memory) -> str:
        stopped: Any = self.state(memory)
        return "{}, line {}".format(*self.agent.program.places[stopped.stopped_at])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


@cache
def cells_start() -> int:
    """The word at which the cells begin, in the memory of any program."""
    cells, nothing = np.zeros((op.FIRST_OWN_CELL, 2), np.int64), np.zeros((0, op.WIDTH), np.int64)
    seated = SeatedProgram(
        Program(nothing, cells, 0, 0, 0, 0, [], op.Reach([], [], [], [], []), []), 0
    )
    return len(seated.memory) - seated.agent.scratch_words - 1


def without_scratch(seated: SeatedAgent) -> Memory:
    """As much of a memory as a new match needs a copy of. The rest is written before it is read."""
    return seated.memory[: len(seated.memory) - getattr(seated.agent, "scratch_words", 0)]

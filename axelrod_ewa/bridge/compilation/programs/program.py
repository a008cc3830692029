"""A program, and the agent that runs one.

Each state of a strategy has a tree of instructions, from its entry to an ``END``. They work on one
array of values: the turn, the strategy's own numbers, constants and intermediate results.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.runs.mersenne import GENERATOR_LENGTH, next_below, next_fraction, seed_generator

# An instruction is an operation, a target and the slots of two values. A test jumps to its target
# if it fails. END plays its second value, and its target is the next state. FAIL stands for an
# error in the strategy, which is a division by zero if its second value is 1. Any other operation
# stores its result in the target's slot.
IF_LESS, IF_AT_MOST, IF_EQUAL, END, FAIL = range(5)
COPY, ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER = range(5, 13)
ABSOLUTE, TRUNCATE, ROOT, MINIMUM, DEFECTIONS, DRAW_FRACTION, DRAW_BELOW = range(13, 20)
TURNS_PLAYED = 0  # the first slot
WHOLE_HISTORY = -1


class Program(NamedTuple):
    instructions: NDArray[np.int32]  # [instruction, part]
    entries: NDArray[np.int32]  # [state]
    values: NDArray[np.float64]  # [slot], before the first turn
    depth: NDArray[np.int32]  # one number: how many turns back it reads, or WHOLE_HISTORY

    @property
    def draws(self) -> bool:
        return bool((self.instructions[:, 0] >= DRAW_FRACTION).any())

    @property
    def is_in_bounds(self) -> bool:
        """Whether every jump and slot exists, which the agent does not check."""
        operations, targets = self.instructions[:, :2].T
        sizes = len(self.instructions), len(self.entries), len(self.values)
        limits = np.select([operations < END, operations < COPY], sizes[:2], sizes[2])
        return bool(
            [each.dtype for each in self] == [np.int32, np.int32, np.float64, np.int32]
            and min(self.instructions.min(), self.entries.min(), self.depth.item() + 1) >= 0
            and (targets < limits).all()
            and self.instructions[:, 2:].max() < len(self.values)
            and self.entries.max() < len(self.instructions)
            and operations[-1] in (END, FAIL)
        )


class ProgramAgent(Agent):
    """Runs a program, which must read no further back than so many turns."""

    program: Program
    kept_turns: int

    constants = ("instructions", "entries", "first_values")

    def setup(self, match: MatchAttributes) -> None:
        self.instructions = self.program.instructions.astype(np.uint32)
        self.entries, self.first_values = self.program.entries, self.program.values
        self.values, self.state, self.played = self.first_values.copy(), 0, 0
        # [turn, in a ring; own or other]: the defections before that turn
        self.defections = np.zeros((1 << self.kept_turns.bit_length(), 2), np.int32)
        self.generator = np.zeros(GENERATOR_LENGTH * self.program.draws, np.uint32)

    def reset(self) -> None:
        for slot in range(len(self.values)):
            self.values[slot] = self.first_values[slot]
        self.state = self.played = self.defections[0, 0] = self.defections[0, 1] = 0
        if len(self.generator):
            seed_generator(self.generator, np.uint32(self._seed))

    def observe(self, own: int, other: int) -> None:
        defections, ring = self.defections, len(self.defections) - 1
        before, after = self.played & ring, self.played + 1 & ring
        defections[after, 0] = defections[before, 0] + own
        defections[after, 1] = defections[before, 1] + other
        self.played += 1
        self.values[TURNS_PLAYED] = self.played

    def act(self) -> float:
        code, values, at = self.instructions, self.values, np.uint32(self.entries[self.state])
        while True:
            operation, target = code[at, 0], code[at, 1]
            left, right = values[code[at, 2]], values[code[at, 3]]
            at = np.uint32(at + 1)
            if operation == IF_LESS:
                at = at if left < right else target
            elif operation == IF_AT_MOST:
                at = at if left <= right else target
            elif operation == IF_EQUAL:
                at = at if left == right else target
            elif operation == END:
                self.state = target
                return right
            elif operation == FAIL:
                if right:
                    raise ZeroDivisionError("Axelrod's code for this strategy divides by zero")
                raise ValueError("Axelrod's code for this strategy raises an error on this turn")
            else:
                values[target] = self.result(operation, left, right)

    def result(self, operation: int, left: float, right: float) -> float:
        if operation == DEFECTIONS:
            return float(self.defections[int(left) & len(self.defections) - 1, int(right)])
        if operation == COPY:
            return left
        if operation == ADD:
            return left + right
        if operation == SUBTRACT:
            return left - right
        if operation == MULTIPLY:
            return left * right
        if operation == DIVIDE:
            return left / right
        if operation == FLOOR_DIVIDE:
            return left // right
        if operation == MODULO:
            return left % right
        if operation == POWER:
            return left**right
        if operation == ABSOLUTE:
            return abs(left)
        if operation == TRUNCATE:
            return float(int(left))
        if operation == ROOT:
            return math.sqrt(left)
        if operation == MINIMUM:
            return min(left, right)
        if operation == DRAW_FRACTION:
            return next_fraction(self.generator)
        return float(next_below(self.generator, int(left)))

    @property
    def is_stochastic(self) -> bool:
        return self.program.draws

    @property
    def turn_cost(self) -> float:
        return 15

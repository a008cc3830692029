"""A program's table. A state is its variables, with no more of the history than it can reach."""

import math
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.steps import END_OF_MATCH, NOTHING
from axelrod_ewa.native.mersenne import rigged_generator
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.program import Program
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.runners import CompiledRunner, NeedsCompiling, PythonRunner
from axelrod_ewa.translation.running.interpreter import GENERATOR_WORDS
from axelrod_ewa.translation.tabulation import MAX_STATES, States, Stepper, Tabulated, searched

_LONGEST_HISTORY, _SPARE_HEAP, _TRIAL_SEED = 62, 48, 12345
_LOWEST_AND_HIGHEST = [rigged_generator(word).view(np.uint64) for word in (0, 2**32 - 1)]
# The words of a state. After these come the history, each generator's position, the variables and
# the heap.
_COUNTS, _LAST, _TOSSES, _CHANCE, _FREE, _HISTORY = slice(5), 5, 6, 7, 8, 9
_POSITIONS = _HISTORY + 3


def program_table(
    program: Program, turns: int, is_noisy: bool, is_for_play: bool, max_states: int = MAX_STATES
) -> Tabulated:
    """Unless ``is_noisy``, it holds only if moves are as intended.

    A table that ``is_for_play`` also makes the same moves from the same seed.
    """
    reach = program.reach
    if reach.obstacles:
        raise NotCompilable(reach.obstacles[0])
    moves = sum(min(reach.recent[seat] + reach.opening[seat], turns - 1) for seat in (0, 1))
    if 2**moves > max_states or reach.recent[2] + reach.opening[2] > _LONGEST_HISTORY:
        raise NotCompilable(
            f"it reads so many past moves that it would need over {max_states:,} states"
        )

    def search(runner: CompiledRunner | PythonRunner) -> Tabulated:
        states = _ProgramStates(runner, is_noisy, is_for_play)
        counts_turns = reach.caps[op.TURNS] == math.inf
        return searched(states.first, states.turn, turns, max_states, counts_turns)

    if PythonRunner.suits(program):
        with suppress(NeedsCompiling):
            return search(PythonRunner(program))
    return search(CompiledRunner(program))


def _begun(runner: CompiledRunner | PythonRunner, seed: int) -> States:
    """Its generators, once a match has begun."""
    if not runner.begins(seed):
        raise NotCompilable("it raises an error as a match begins")
    room, cells = runner.agent.room, runner.memory[runner.cells_start :]
    return cells[room.generators : room.end].reshape(-1, GENERATOR_WORDS)


class _ProgramStates:
    def __init__(
        self, runner: CompiledRunner | PythonRunner, is_noisy: bool, is_for_play: bool
    ) -> None:
        program, room = runner.agent.program, runner.agent.room
        self.reach, self.is_noisy, self.is_for_play = program.reach, is_noisy, is_for_play
        memory, start = runner.memory, runner.cells_start
        self.generators, self.draws = _begun(runner, _TRIAL_SEED), runner.agent.is_stochastic
        if self.draws and not is_for_play:
            others = _begun(type(runner)(program), _TRIAL_SEED + 1)
            if (others == self.generators).all(axis=1).any():
                raise NotCompilable("it draws the same numbers in every match")
        if (
            is_for_play
            and self.draws
            and self.generators.view(np.uint32)[:, [0, -1]].tolist() != [[_TRIAL_SEED, 0]]
        ):
            raise NotCompilable("it does not draw straight from the match's seed")

        self.heap_start = len(program.cells)
        in_use = int(memory[start + 2 * op.FREE].view(np.float64)) - self.heap_start
        self.heap_size = (
            2 * in_use + _SPARE_HEAP if program.state and program.uses(op.GET, op.PUT) else 0
        )
        numbers = [*op.COUNTS, op.LAST_OUTCOME, op.TOSSES, op.TOSS_CHANCE, op.FREE]
        cells = [*program.state, *range(self.heap_start, self.heap_start + self.heap_size)]
        words = [2 * cell for cell in numbers] + [room.history + word for word in range(3)]
        words += [
            room.generators + GENERATOR_WORDS * (each + 1) - 1 for each in range(program.generators)
        ]
        words += [2 * cell + part for cell in cells for part in (0, 1)]
        self.positions = slice(_POSITIONS, _POSITIONS + program.generators)
        self.uses_heap = program.uses(op.GET, op.PUT)
        self.stepper = Stepper(runner, memory, [start + each for each in words], runner.step_each)
        (self.first,) = self.stepper.as_keys(self._tidied(memory[None, self.stepper.words]))

    def turn(self, keys: list[bytes]) -> tuple[list[float], list[bytes]]:
        """The program takes each turn with the lowest draw and with the highest."""
        start = self.stepper.as_array(keys)
        low, moves = self._acted(start.copy(), 0)
        high, high_moves = self._acted(start, 1) if self.draws else (low, moves)
        numbers = low.view(np.float64)
        tosses = np.maximum(numbers[:, _TOSSES], high.view(np.float64)[:, _TOSSES])
        toss = np.where(tosses > 0, numbers[:, _CHANCE].clip(0, 1), 1)
        chances = np.where(moves == high_moves, moves, np.where(moves == 1, toss, 1 - toss))
        if self.is_for_play and self.draws:
            words = (low[:, _POSITIONS] - _LOWEST_AND_HIGHEST[0][-1]).astype(np.int64)
            if not np.array_equal(words, 2 * (moves - high_moves)):
                raise NotCompilable("it draws other than as a table does")
        low, high = self._tidied(low), self._tidied(high) if self.draws else low
        # A move as carried out tells which way a toss went only if there is no noise.
        is_hidden = (moves == high_moves) | self.is_noisy
        if tosses.max() > 1 or (is_hidden & (low != high).any(axis=1)).any():
            raise NotCompilable("it draws random numbers for more than its next move")
        by_move = np.where(
            moves[:, None, None] == 1, np.stack([low, high], 1), np.stack([high, low], 1)
        )
        following = self.stepper.after_each_outcome(by_move, chances, self.is_noisy)
        return chances.tolist(), self.stepper.as_keys(self._forgetting(self._tidied(following)))

    def _acted(self, states: States, side: int) -> tuple[States, NDArray[np.float64]]:
        self.generators[:] = _LOWEST_AND_HIGHEST[side]
        return states, self.stepper.step(states, NOTHING)

    def _tidied(self, states: States) -> States:
        """Without the traces that drawing and making containers leave."""
        states = np.ascontiguousarray(states)
        states[:, _TOSSES : _CHANCE + 1], states[:, self.positions] = 0, _LOWEST_AND_HIGHEST[0][-1]
        if self.uses_heap:
            self.stepper.step(states, END_OF_MATCH)
            in_use = states.view(np.float64)[:, _FREE] - self.heap_start
            if in_use.max() > self.heap_size:
                raise NotCompilable("it keeps a container that grows")
            heap = states[:, states.shape[1] - 2 * self.heap_size :]
            heap *= np.arange(heap.shape[1]) < 2 * in_use[:, None]
        return states

    def _forgetting(self, states: States) -> States:
        """Without what the program cannot reach of the history."""
        recent, opening, caps, periods, _ = self.reach
        numbers, history = states.view(np.float64), states.view(np.int64)[:, _HISTORY:_POSITIONS]
        numbers[:, _COUNTS] -= (numbers[:, _COUNTS] >= np.add(caps, periods)) * periods
        numbers[:, _LAST] = numbers[:, _LAST].astype(int) & 2 * bool(recent[0]) + bool(recent[1])
        # One turn is cut from between the opening and the recent ones, once it is in neither.
        is_cut = history[:, 0] > recent[2] + opening[2]
        history[:, 0] -= is_cut
        for seat in (0, 1):
            bits, last_forgotten = history[:, 1 + seat], np.maximum(history[:, 0] - recent[seat], 0)
            bits[:] = (
                bits & (1 << opening[seat]) - 1 | bits >> is_cut >> last_forgotten << last_forgotten
            )
        return states

"""The match loop: any agent against any other."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.memory import OPPONENT, PENDING, Memory
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, catch_up, checked_chance, step
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.mersenne import GENERATOR_LENGTH, Generator, next_fraction

_BITS_OF_ONE = 0x3FF << 52


@lean_kernel
def play_turns(
    row: Memory,
    column: Memory,
    row_generator: Generator,
    column_generator: Generator,
    outcomes: NDArray[np.uint8],
) -> bool:
    """Play on, replacing the bits that noise flips in each turn with the turn's outcome.

    The last outcome is left pending in both memories. False means that an agent failed.
    """
    row[OPPONENT], column[OPPONENT] = column.ctypes.data, row.ctypes.data
    # Players may see each other, so both must be reset before either moves.
    begins = row[PENDING] == NEW_MATCH or column[PENDING] == NEW_MATCH
    if begins and not (catch_up(row) and catch_up(column)):
        return False
    row_event, column_event = np.int64(row[PENDING]), np.int64(column[PENDING])
    for turn in range(len(outcomes)):
        row_move = intended_move(row, row_event, row_generator)
        column_move = intended_move(column, column_event, column_generator)
        if row_move | column_move < 0:
            return False
        row_move, column_move = row_move ^ outcomes[turn] >> 1, column_move ^ outcomes[turn] & 1
        outcomes[turn] = row_event = 2 * row_move + column_move
        column_event = 2 * column_move + row_move
    row[PENDING], column[PENDING] = row_event, column_event
    row[OPPONENT] = column[OPPONENT] = 0
    return True


@lean_kernel(forceinline=True)
def intended_move(memory: Memory, event: int, generator: Generator) -> int:
    """The intended move, or -1 on failure. As in Axelrod, a certain move draws nothing."""
    bits = step(memory, event, True)
    if min(bits, bits ^ _BITS_OF_ONE) == 0:
        return int(bits == 0)
    if 0 < bits < _BITS_OF_ONE:
        return int(next_fraction(generator) >= np.int64(bits).view(np.float64))
    return 1 if checked_chance(memory, event, bits) == 0 else -1  # -0.0 is a chance too


def raise_failure(seated: Sequence[SeatedAgent], memories: Iterable[Memory]) -> None:
    """Raise the error of whichever agent failed. Each may have one memory, or a row for several."""
    for agent, some in zip(seated, memories, strict=True):
        for memory in np.atleast_2d(some):
            agent.check(memory)


def new_generators(*shape: int) -> Generator:
    return np.zeros((*shape, GENERATOR_LENGTH), np.uint32)

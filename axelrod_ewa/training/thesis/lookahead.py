"""The lookahead: the next few hundred turns of reinforcement, guessed ahead of the weights.

The weights of a row differ little, so most turns go the same way whatever is learned just before
them. The loops here guess those turns side by side, which compiles to vector instructions, and
mark the others as doubtful. The trainer then follows the guesses, and corrects them.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import random_bits, uniform
from axelrod_ewa.training.thesis.weights import (
    DRAW_LEVELS,
    NO_SAMPLE,
    OPENING,
    TRANSITIONS,
    extended,
)

# A lookahead's turns are numbered from 1. Turn 0 is the last of the lookahead before.
LENGTH = 768
_VECTOR_BYTES = 32
_ROOM = LENGTH + _VECTOR_BYTES // 2
_BY_TURN = (np.uint16, _ROOM)
_DRAWS = ("move_draw", "state_draw", "opponent_draw")
_FIELDS = np.dtype(
    [
        *((name, *_BY_TURN) for name in _DRAWS),
        ("opponent_state", np.uint32, _ROOM),
        ("opens", *_BY_TURN),  # whether the turn is a game's first
        ("state", *_BY_TURN),
        ("move", *_BY_TURN),  # as chosen, before noise
        ("outcome", *_BY_TURN),  # as carried out
        ("test", *_BY_TURN),  # the turn stands if this is below the pass mark of its entry
        ("entry", *_BY_TURN),  # the cell of the transition into the turn
        ("choice", *_BY_TURN),  # the cell of its move
        ("sample", *_BY_TURN),  # which of SAMPLES it completes for the turn before
    ]
)
# One record of those fields. Their fixed places in it are what frees the loops' registers.
Lookahead: TypeAlias = Any
# Tests that are below every pass mark, and below none. Those that come from draws are odd.
SETTLED, DOUBTFUL = np.uint16(0), np.uint16(DRAW_LEVELS - 1)
# Unsigned indices spare numba its check for negative ones.
ONE = np.uint64(1)


class OpponentTables(NamedTuple):
    """The opponents, as packed tables whose chances of cooperating allow for noise."""

    cooperation: NDArray[np.float64]  # [state]
    deciding_draw: NDArray[np.uint16]  # [state]: lower draws mean C, and higher ones D
    successor: NDArray[np.int32]  # [state, outcome]
    start: NDArray[np.int32]  # [opponent]
    cumulative_share: NDArray[np.float64]  # [opponent]
    noise: float


def blank_lookahead() -> tuple[Lookahead, NDArray[np.uint64]]:
    """A lookahead, and its draws seen as words."""
    memory = np.zeros(_FIELDS.itemsize + 2 * _VECTOR_BYTES, np.uint8)
    turn_one = _VECTOR_BYTES + -memory.ctypes.data % _VECTOR_BYTES  # Aligned loops are quicker.
    draws = np.frombuffer(memory, np.uint64, (len(_DRAWS) * _ROOM - 1) // 4, turn_one)
    return np.frombuffer(memory, _FIELDS, 1, turn_one - 2)[0], draws


@lean_kernel(forceinline=True, optimised_alone=True)
def begin(
    lookahead: Lookahead, draws: NDArray[np.uint64], opening: int, turns: int, stream: np.uint64
) -> np.uint64:
    """Carry the last turn over, mark where games open (first at ``opening``), and draw afresh."""
    lookahead.state[0], lookahead.outcome[0] = lookahead.state[LENGTH], lookahead.outcome[LENGTH]
    lookahead.entry[0], lookahead.choice[0] = lookahead.entry[LENGTH], lookahead.choice[LENGTH]
    lookahead.opponent_state[1] = lookahead.opponent_state[LENGTH + 1]
    for turn in range(LENGTH + 2):
        lookahead.opens[turn] = False
    for turn in range(opening, LENGTH + 2, turns):
        lookahead.opens[turn] = True
    for index in range(len(draws)):
        stream, draws[index] = random_bits(stream)
    return stream


@lean_kernel(forceinline=True, optimised_alone=True)
def guess(
    lookahead: Lookahead, states: int, unsure: tuple[int, int], start: int, stop: int
) -> None:
    """The learner's states and moves. A move is doubtful if its draw is in the range ``unsure``."""
    low, high = np.uint16(unsure[0]), np.uint16(unsure[1])
    states_per_level = np.float32(states / DRAW_LEVELS)  # Exact, and quicker than whole numbers.
    for turn in range(np.uint64(start), np.uint64(stop)):
        opens = lookahead.opens[turn]
        state_draw, move_draw = lookahead.state_draw[turn], lookahead.move_draw[turn]
        proposal = np.uint16(np.int32(np.float32(state_draw) * states_per_level))
        test = SETTLED if opens else np.uint16(state_draw | 1)
        lookahead.state[turn] = np.uint16(0) if opens else proposal
        lookahead.move[turn] = move_draw > high
        lookahead.test[turn] = DOUBTFUL if (low <= move_draw) & (move_draw <= high) else test
    lookahead.test[stop] = DOUBTFUL


@lean_kernel(forceinline=True, optimised_alone=True)
def is_lone_random_player(opponents: OpponentTables) -> bool:
    return len(opponents.cooperation) == 1 and opponents.noise == 0


@lean_kernel(forceinline=True, optimised_alone=True)
def answer(
    lookahead: Lookahead, opponents: OpponentTables, start: int, stop: int, stream: np.uint64
) -> np.uint64:
    """The outcomes that the learner's moves lead to."""
    turns = range(np.uint64(start), np.uint64(stop))
    if is_lone_random_player(opponents):
        deciding, undecided = opponents.deciding_draw[0], False
        for turn in turns:
            lookahead.outcome[turn] = 2 * lookahead.move[turn] + (
                lookahead.opponent_draw[turn] > deciding
            )
            undecided |= lookahead.opponent_draw[turn] == deciding
        if not undecided:
            return stream
    state = lookahead.opponent_state[start]
    for turn in turns:
        if lookahead.opens[turn]:
            stream, chance = uniform(stream)
            state = np.uint32(
                opponents.start[np.searchsorted(opponents.cumulative_share, chance, "right")]
            )
        move, draw = lookahead.move[turn], lookahead.opponent_draw[turn]
        other = draw > opponents.deciding_draw[state]
        if draw == opponents.deciding_draw[state]:
            stream, chance = extended(stream, draw)
            other = chance >= opponents.cooperation[state]
        if opponents.noise:
            stream, chance = uniform(stream)
            move = np.uint16(move ^ (chance < opponents.noise))
        lookahead.outcome[turn] = 2 * move + other
        state = np.uint32(opponents.successor[state, np.uint64(2 * other + move)])
        lookahead.opponent_state[turn + ONE] = state
    return stream


@lean_kernel(forceinline=True, optimised_alone=True)
def row_into(lookahead: Lookahead, turn: np.uint64) -> int:
    """The row from which a turn's state is drawn."""
    return TRANSITIONS + 2 * lookahead.state[turn - ONE] + lookahead.outcome[turn - ONE] % 2


@lean_kernel(forceinline=True, optimised_alone=True)
def address(lookahead: Lookahead, states: int, start: int, stop: int) -> None:
    """The cells that each turn uses, and the sample that it completes."""
    for turn in range(np.uint64(start), np.uint64(stop)):
        opens, state, row = lookahead.opens[turn], lookahead.state[turn], row_into(lookahead, turn)
        sample = 4 * lookahead.outcome[turn - ONE] + lookahead.outcome[turn]
        lookahead.entry[turn] = (OPENING if opens else row) * states + state
        lookahead.choice[turn] = lookahead.move[turn] * states + state
        lookahead.sample[turn] = NO_SAMPLE if opens else sample

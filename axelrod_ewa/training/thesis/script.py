"""Scripts: the next few hundred turns of reinforcement, written ahead of the weights.

The weights of a row differ little, so most turns go the same way whatever is learned just before
them. The loops here guess those turns side by side, which compiles to vector instructions, and
mark the others as doubtful. The trainer then follows the script, and corrects it as it goes.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import random_bits, uniform
from axelrod_ewa.training.thesis.weights import (
    COIN_SIDES,
    NO_SAMPLE,
    OPENING,
    TRANSITIONS,
    extended,
)

# A script's turns are numbered from 1. Turn 0 is the last of the script before.
LENGTH = 768
_VECTOR_BYTES = 32
_ROOM = LENGTH + _VECTOR_BYTES // 2
_BY_TURN = (np.uint16, _ROOM)
_COINS = ("move_coin", "state_coin", "opponent_coin")
_FIELDS = np.dtype(
    [
        *((name, *_BY_TURN) for name in _COINS),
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
Script: TypeAlias = Any
# Tests that are below every pass mark, and below none. Those that come from coins are odd.
SETTLED, DOUBTFUL = np.uint16(0), np.uint16(COIN_SIDES - 1)
# Unsigned indices spare numba its check for negative ones.
ONE = np.uint64(1)


class OpponentTables(NamedTuple):
    """The opponents, as packed tables whose chances of cooperating allow for noise."""

    cooperation: NDArray[np.float64]  # [state]
    deciding_coin: NDArray[np.uint16]  # [state]: lower coins mean C, and higher ones D
    successor: NDArray[np.int32]  # [state, outcome]
    start: NDArray[np.int32]  # [opponent]
    cumulative_share: NDArray[np.float64]  # [opponent]
    noise: float


def blank_script() -> tuple[Script, NDArray[np.uint64]]:
    """A script, and its coins seen as words."""
    memory = np.zeros(_FIELDS.itemsize + 2 * _VECTOR_BYTES, np.uint8)
    turn_one = _VECTOR_BYTES + -memory.ctypes.data % _VECTOR_BYTES  # Aligned loops are quicker.
    coins = np.frombuffer(memory, np.uint64, (len(_COINS) * _ROOM - 1) // 4, turn_one)
    return np.frombuffer(memory, _FIELDS, 1, turn_one - 2)[0], coins


@lean_kernel(forceinline=True, optimised_alone=True)
def begin(
    script: Script, coins: NDArray[np.uint64], opening: int, turns: int, stream: np.uint64
) -> np.uint64:
    """Carry the last turn over, mark where games open (first at ``opening``), and toss coins."""
    script.state[0], script.outcome[0] = script.state[LENGTH], script.outcome[LENGTH]
    script.entry[0], script.choice[0] = script.entry[LENGTH], script.choice[LENGTH]
    script.opponent_state[1] = script.opponent_state[LENGTH + 1]
    for turn in range(LENGTH + 2):
        script.opens[turn] = False
    for turn in range(opening, LENGTH + 2, turns):
        script.opens[turn] = True
    for index in range(len(coins)):
        stream, coins[index] = random_bits(stream)
    return stream


@lean_kernel(forceinline=True, optimised_alone=True)
def guess(script: Script, states: int, unsure: tuple[int, int], start: int, stop: int) -> None:
    """The learner's states and moves. A move is doubtful if its coin is in the range ``unsure``."""
    low, high = np.uint16(unsure[0]), np.uint16(unsure[1])
    states_per_side = np.float32(states / COIN_SIDES)  # Exact, and quicker than whole numbers.
    for turn in range(np.uint64(start), np.uint64(stop)):
        opens = script.opens[turn]
        state_coin, move_coin = script.state_coin[turn], script.move_coin[turn]
        proposal = np.uint16(np.int32(np.float32(state_coin) * states_per_side))
        test = SETTLED if opens else np.uint16(state_coin | 1)
        script.state[turn] = np.uint16(0) if opens else proposal
        script.move[turn] = move_coin > high
        script.test[turn] = DOUBTFUL if (low <= move_coin) & (move_coin <= high) else test
    script.test[stop] = DOUBTFUL


@lean_kernel(forceinline=True, optimised_alone=True)
def is_lone_random_player(opponents: OpponentTables) -> bool:
    return len(opponents.cooperation) == 1 and opponents.noise == 0


@lean_kernel(forceinline=True, optimised_alone=True)
def answer(
    script: Script, opponents: OpponentTables, start: int, stop: int, stream: np.uint64
) -> np.uint64:
    """The outcomes that the learner's moves lead to."""
    turns = range(np.uint64(start), np.uint64(stop))
    if is_lone_random_player(opponents):
        deciding, undecided = opponents.deciding_coin[0], False
        for turn in turns:
            script.outcome[turn] = 2 * script.move[turn] + (script.opponent_coin[turn] > deciding)
            undecided |= script.opponent_coin[turn] == deciding
        if not undecided:
            return stream
    state = script.opponent_state[start]
    for turn in turns:
        if script.opens[turn]:
            stream, chance = uniform(stream)
            state = np.uint32(
                opponents.start[np.searchsorted(opponents.cumulative_share, chance, "right")]
            )
        move, coin = script.move[turn], script.opponent_coin[turn]
        other = coin > opponents.deciding_coin[state]
        if coin == opponents.deciding_coin[state]:
            stream, chance = extended(stream, coin)
            other = chance >= opponents.cooperation[state]
        if opponents.noise:
            stream, chance = uniform(stream)
            move = np.uint16(move ^ (chance < opponents.noise))
        script.outcome[turn] = 2 * move + other
        state = np.uint32(opponents.successor[state, np.uint64(2 * other + move)])
        script.opponent_state[turn + ONE] = state
    return stream


@lean_kernel(forceinline=True, optimised_alone=True)
def row_into(script: Script, turn: np.uint64) -> int:
    """The row from which a turn's state is drawn."""
    return TRANSITIONS + 2 * script.state[turn - ONE] + script.outcome[turn - ONE] % 2


@lean_kernel(forceinline=True, optimised_alone=True)
def address(script: Script, states: int, start: int, stop: int) -> None:
    """The cells that each turn uses, and the sample that it completes."""
    for turn in range(np.uint64(start), np.uint64(stop)):
        opens, state, row = script.opens[turn], script.state[turn], row_into(script, turn)
        sample = 4 * script.outcome[turn - ONE] + script.outcome[turn]
        script.entry[turn] = (OPENING if opens else row) * states + state
        script.choice[turn] = script.move[turn] * states + state
        script.sample[turn] = NO_SAMPLE if opens else sample

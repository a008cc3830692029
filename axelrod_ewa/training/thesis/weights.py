"""The reinforcement rule's weights, and bounds on them that settle most choices.

A *cell* is one option, numbered ``row * states + state``. Rows 0 and 1 are the moves C and D in
each state. Row ``TRANSITIONS + 2 * state + opponent's move`` holds the states that may come next.

A weight is a running mean, so a few more samples can move it only so far. A *review* gives cells
an allowance of samples, and works out bounds that hold until one of them has had its allowance. A
choice starts from a *draw* of 16 random bits. If the bounds do not settle it, the draw is extended
to a full number and held against the weights. So bounds affect the speed, never the distribution.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import random_bits, uniform

DRAW_LEVELS = 2**16
# A game's first turn follows no transition, so it is credited to a row that no draw reads.
OPENING, TRANSITIONS = 2, 3

# A cell tallies its samples since the last review in one word, so crediting it is one addition.
# Four fields count the turns that ended in CC, CD, DC and DD. The bits above them count samples,
# up from minus the allowance, so the word is negative until the allowance is spent.
_FIELD_BITS = 13
_ONE_SAMPLE = 1 << 4 * _FIELD_BITS
_MAX_ALLOWANCE = 2000
_ONE_TURN = [1 << _FIELD_BITS * outcome for outcome in range(4)]
# What to add to a tally, by 4 * (a turn's outcome) + the next turn's, or by NO_SAMPLE.
SAMPLES = np.array([_ONE_SAMPLE + one + two for one in _ONE_TURN for two in _ONE_TURN] + [0])
NO_SAMPLE = 16

# Allowances, as multiples of the root of the count. Longer ones mean fewer reviews, looser bounds.
_MOVE_ALLOWANCE, _TRANSITION_ALLOWANCE = 1.0, 0.4


class Weights(NamedTuple):
    states: int
    rewards: NDArray[np.float64]  # [outcome], none negative
    total: NDArray[np.float64]  # [cell]: 1 + the sum of its samples, up to its last review
    last_count: NDArray[np.float64]  # [cell]: 1 + their number, one short of its allowance's end
    tally: NDArray[np.int64]  # [cell]
    ceiling: NDArray[np.float64]  # [row]: no weight in the row is higher
    pass_mark: NDArray[np.int32]  # [cell]: a lower draw that proposes it is sure to be accepted


def initial_weights(states: int, rewards: NDArray[np.float64]) -> Weights:
    rows = TRANSITIONS + 2 * states
    total, count = np.ones((2, rows * states))
    tally, pass_mark = np.full(len(total), -_ONE_SAMPLE), np.ones(len(total), np.int32)
    return Weights(states, rewards, total, count, tally, np.ones(rows), pass_mark)


def by_row(weights: Weights) -> NDArray[np.float64]:
    """Every weight as it stands."""
    total, count = _standing.py_func(weights, slice(None))
    return (total / count).reshape(-1, weights.states)


@lean_kernel(forceinline=True, optimised_alone=True)
def _standing(weights: Weights, cell: np.uint64) -> tuple[float, float]:
    """A cell's total and count, whose ratio is its weight. A sample is the mean of two rewards."""
    tally, reward = weights.tally[cell], 0.0
    for outcome in range(4):
        turns = np.int32((tally >> _FIELD_BITS * outcome) % 2**_FIELD_BITS)
        reward += turns * weights.rewards[outcome]
    unspent = -np.int32(tally >> 4 * _FIELD_BITS)
    return weights.total[cell] + reward / 2, weights.last_count[cell] + 1 - unspent


@lean_kernel(forceinline=True, optimised_alone=True)
def _weight(weights: Weights, cell: int) -> float:
    total, count = _standing(weights, np.uint64(cell))
    return total / count


@lean_kernel(forceinline=True, optimised_alone=True)
def _renew(weights: Weights, row: int, multiple: float) -> float:
    """Give a row's cells a new allowance. Returns the most that a total can gain within it."""
    first = np.uint64(row * weights.states)
    spare = min(int(multiple * math.sqrt(weights.last_count[first])), _MAX_ALLOWANCE - 1)
    for cell in range(first, first + np.uint64(weights.states)):
        total, count = _standing(weights, cell)
        weights.total[cell], weights.last_count[cell] = total, count + spare
        weights.tally[cell] = -(spare + 1) * _ONE_SAMPLE
    rewards = weights.rewards
    return spare * max(rewards[0], rewards[1], rewards[2], rewards[3], 1.0)


@lean_kernel(forceinline=True, optimised_alone=True)
def review_moves(weights: Weights) -> tuple[int, int]:
    """Two draws: in every state, those below the first mean C, and those above the second, D."""
    gain_c, gain_d = _renew(weights, 0, _MOVE_ALLOWANCE), _renew(weights, 1, _MOVE_ALLOWANCE)
    total, count = weights.total, weights.last_count
    lowest, highest = 1.0, 0.0
    for c in range(weights.states):
        d = weights.states + c
        least_c, most_c = total[c] / count[c], (total[c] + gain_c) / count[c]
        least_d, most_d = total[d] / count[d], (total[d] + gain_d) / count[d]
        lowest = min(lowest, least_c / (least_c + most_d))
        highest = max(highest, most_c / (most_c + least_d))
    return min(int(DRAW_LEVELS * lowest), DRAW_LEVELS - 1), min(
        int(DRAW_LEVELS * highest), DRAW_LEVELS - 1
    )


@lean_kernel(forceinline=True, optimised_alone=True)
def review_row(weights: Weights, row: int) -> None:
    gain = _renew(weights, row, _TRANSITION_ALLOWANCE)
    states, first = np.uint64(weights.states), np.uint64(row * weights.states)
    ceiling = 0.0
    for cell in range(first, first + states):
        ceiling = max(ceiling, (weights.total[cell] + gain) / weights.last_count[cell])
    weights.ceiling[row] = ceiling
    for state in range(states):
        least = weights.total[first + state] / (weights.last_count[first + state] * ceiling)
        mark: Any = np.int32(DRAW_LEVELS / states * (np.int32(state) + least))
        weights.pass_mark[first + state] = min(max(mark, 1), DRAW_LEVELS - 1)


@lean_kernel(forceinline=True, optimised_alone=True)
def extended(stream: np.uint64, draw: int) -> tuple[np.uint64, float]:
    """A number in [0, 1) whose first bits are the draw."""
    stream, rest = uniform(stream)
    return stream, (draw + rest) / DRAW_LEVELS


@lean_kernel(forceinline=True, optimised_alone=True)
def draw_move(weights: Weights, state: int, draw: int, stream: np.uint64) -> tuple[np.uint64, bool]:
    stream, chance = extended(stream, draw)
    on_c, on_d = _weight(weights, state), _weight(weights, weights.states + state)
    return stream, chance * (on_c + on_d) >= on_c


@lean_kernel(forceinline=True, optimised_alone=True)
def draw_state(weights: Weights, row: int, draw: int, stream: np.uint64) -> tuple[np.uint64, int]:
    """By rejection. Each state has an equal slice of [0, 1), and accepts weight / ceiling of it."""
    states, first = weights.states, row * weights.states
    for _ in range(states):
        proposal = draw * states // DRAW_LEVELS
        if draw | 1 < weights.pass_mark[np.uint64(first + proposal)]:
            return stream, proposal
        stream, chance = extended(stream, draw)
        proposal = min(int(chance * states), states - 1)
        total, count = _standing(weights, np.uint64(first + proposal))
        if (chance * states - proposal) * weights.ceiling[np.uint64(row)] * count < total:
            return stream, proposal
        stream, bits = random_bits(stream)
        draw = np.int64(np.uint16(bits))  # type: ignore[assignment]
    # The ceiling may be far above the weights, so in the end give up and add them up.
    stream, chance = uniform(stream)
    left = 0.0
    for state in range(states):
        left += chance * _weight(weights, first + state)
    for state in range(states - 1):
        left -= _weight(weights, first + state)
        if left < 0:
            return stream, state
    return stream, states - 1

"""A fast path for many short, noisy matches between tables, which it plays side by side.

Alone, such a match spends most of its time in seeding its generators and making their words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.mersenne import (
    LANES,
    fill_lanes,
    mark_fractions_below,
    new_lanes,
    next_fraction_in_lane,
    next_seed_in_lane,
)
from axelrod_ewa.runs.chunks import report_progress

MAX_TURNS = 2_000  # since all of a match's random words are made before it starts
_MATCHES_PER_CALL = 10_000
# The two seats' seeds take a word each, and another for each word in 2³² that is rejected.
_WORDS_FOR_SEEDS = 10
# A state is held as four times its number, plus one of these unless it is sure to cooperate.
_DEFECTS, _DRAWS = 1, 2


class NoisyTables(NamedTuple):
    """Tables laid end to end, for matches of a fixed length with noise between 0 and 1."""

    starts: NDArray[np.uint32]  # [table]
    seeded: NDArray[np.bool_]  # [table]: whether a match draws a seed for it
    cooperation: NDArray[np.float64]  # [state]
    successor: NDArray[np.uint32]  # [4 × state + outcome]
    payoffs: NDArray[np.float64]  # [outcome, seat]
    turns: int
    noise: float


def laid_out(
    tables: Sequence[Table],
    seeded: Sequence[bool],
    payoffs: NDArray[np.float64],
    turns: int,
    noise: float,
) -> NoisyTables:
    """A table that is not deterministic must be ``seeded``."""
    starts = np.cumsum([0, *(len(each.cooperation) for each in tables[:-1])])
    cooperation = np.concatenate([each.cooperation for each in tables], dtype=np.float64)
    shifted = [each.successor + start for each, start in zip(tables, starts, strict=True)]
    moves = np.select([cooperation == 0, cooperation < 1], [_DEFECTS, _DRAWS])
    held = (4 * np.arange(len(cooperation)) + moves).astype(np.uint32)
    successor = held[np.concatenate(shifted).ravel()]
    return NoisyTables(
        held[starts], np.array(seeded), cooperation, successor, payoffs, turns, noise
    )


def scores_per_turn(
    tables: NoisyTables, pairs: NDArray[np.int64], seeds: NDArray[np.int64]
) -> NDArray[np.float64]:
    """``[pair, seat]``, as the general loop gives them for one match with each seed."""
    # Matches whose seats draw alike stand together, so that no generator is filled for a few.
    order = np.lexsort(tables.seeded[pairs.T])
    pairs, seeds = pairs.take(order, axis=0), seeds[order]
    states, seeded, totals = tables.starts[pairs], tables.seeded[pairs], np.zeros(pairs.shape)
    words = [new_lanes(2 * tables.turns) for _ in range(2)]
    words.append(new_lanes(4 * tables.turns + _WORDS_FOR_SEEDS))
    space = tuple(words), np.empty((3, LANES), np.uint32)
    for first in range(0, len(pairs), _MATCHES_PER_CALL):
        some = slice(first, first + _MATCHES_PER_CALL)
        _play(tables, seeds[some], seeded[some], states[some], totals[some], *space)
        report_progress(0)  # so that an interrupted job stops here
    totals[order] = totals / tables.turns
    return totals


@lean_kernel
def _play(
    tables: NoisyTables,
    seeds: NDArray[np.int64],
    seeded: NDArray[np.bool_],
    all_states: NDArray[np.uint32],
    all_totals: NDArray[np.float64],
    words: tuple[NDArray[np.uint32], ...],
    positions: NDArray[np.uint32],
) -> None:
    """``words`` and ``positions`` are those of the row's, the column's and the match's lanes."""
    row_words, column_words, slips = words
    row_positions, column_positions, after_seeds = positions[0], positions[1], positions[2]
    for first in range(0, len(seeds), LANES):
        some = slice(first, first + LANES)
        states, totals = all_states[some], all_totals[some]
        _make_words(seeds[some], seeded[some], words, positions)
        mark_fractions_below(slips, tables.noise)
        for turn in range(tables.turns):
            row_slips, column_slips = slips[4 * turn * LANES :], slips[(4 * turn + 2) * LANES :]
            for lane in range(len(states)):
                row, column = states[lane, 0], states[lane, 1]
                row_move = _intended_move(tables, row, row_words, row_positions, lane)
                column_move = _intended_move(tables, column, column_words, column_positions, lane)
                row_move ^= row_slips[after_seeds[lane]]
                column_move ^= column_slips[after_seeds[lane]]
                outcome, mirrored = 2 * row_move + column_move, 2 * column_move + row_move
                states[lane, 0] = tables.successor[np.uint64((row & ~3) + outcome)]
                states[lane, 1] = tables.successor[np.uint64((column & ~3) + mirrored)]
                # Turn by turn, as Axelrod adds them.
                totals[lane, 0] += tables.payoffs[np.uint64(outcome), 0]
                totals[lane, 1] += tables.payoffs[np.uint64(outcome), 1]


@lean_kernel
def _make_words(
    seeds: NDArray[np.int64],
    seeded: NDArray[np.bool_],
    words: tuple[NDArray[np.uint32], ...],
    positions: NDArray[np.uint32],
) -> None:
    for lane in range(len(seeds)):
        words[2][lane], positions[:, lane] = seeds[lane], lane
    fill_lanes(words[2])
    for seat in range(2):
        is_needed = False
        for lane in range(len(seeds)):
            if seeded[lane, seat]:
                words[seat][lane], is_needed = next_seed_in_lane(words[2], positions[2], lane), True
        if is_needed:
            fill_lanes(words[seat])


@lean_kernel(forceinline=True)
def _intended_move(
    tables: NoisyTables,
    state: int,
    words: NDArray[np.uint32],
    positions: NDArray[np.uint32],
    lane: int,
) -> int:
    """As in Axelrod, a certain move draws nothing."""
    if not state & _DRAWS:
        return state & _DEFECTS
    return int(next_fraction_in_lane(words, positions, lane) >= tables.cooperation[state >> 2])

"""Compiled matches, drawing the same random numbers in the same order as ``axl.Match``."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.memory import PENDING, Memory
from axelrod_ewa.agents.steps import NEW_MATCH, end_match, seed_agent
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.mersenne import (
    Generator,
    draw_noise,
    next_fraction,
    next_seed,
    seed_generator,
)
from axelrod_ewa.play.loop import play_turns
from axelrod_ewa.tournaments.matches.tally import (
    START,
    Scoring,
    Tally,
    add_turns,
    repeat_first_match,
)

BLOCK = 1024  # Turns are played and counted in blocks, so memory does not grow with them.
_MATCH = 2  # The generator that follows the two seats' own.

# The entries of a cursor, which says where play has got to: LENGTH is that of the present match,
# PREVIOUS its last outcome, and WRITTEN where the next block goes.
PAIRS_DONE, REPETITION, TURN, LENGTH, PREVIOUS, WRITTEN = range(6)


def new_cursor() -> NDArray[np.int64]:
    return np.zeros(WRITTEN + 1, np.int64)


class EntrantArrays(NamedTuple):
    memories: Memory  # every entrant's, end to end
    bounds: NDArray[np.int64]  # where each begins, and where the last one ends
    seeded: NDArray[np.bool_]  # whether a match draws a seed for it
    is_stochastic: NDArray[np.bool_]
    keeps_learning: NDArray[np.bool_]


class Workspace(NamedTuple):
    memories: Memory  # [seat]
    generators: Generator  # [row's, column's, match's]
    outcomes: NDArray[np.uint8]  # a block or, if recording, a stretch for each pair
    recorded_each: int  # the length of that stretch, or 0


@lean_kernel
def play_blocks(
    entrants: EntrantArrays,
    match: tuple[int, float, float],
    scoring: Scoring,
    pairs: NDArray[np.int64],
    chosen: NDArray[np.int64],
    space: Workspace,
    tally: Tally,
    cursor: NDArray[np.int64],
    blocks: int,
) -> bool:
    """Play on through the ``chosen`` rows of ``pairs`` (row, column, seed) for so many blocks.

    ``match`` is the longest length, prob_end and noise. One stream runs through all of a pair's
    repetitions, so a long pair is paused, never split. False means that an agent failed.
    """
    (longest, prob_end, noise), chance = match, space.generators[_MATCH]
    row, column = space.memories[0], space.memories[1]
    for _ in range(blocks):
        if cursor[PAIRS_DONE] == len(chosen):
            break
        pair, repetition, turn = chosen[cursor[PAIRS_DONE]], cursor[REPETITION], cursor[TURN]
        varies = 0 < noise < 1 or prob_end > 0
        varies |= entrants.is_stochastic[pairs[pair, 0]] or entrants.is_stochastic[pairs[pair, 1]]
        if turn == 0 and repetition == 0:
            cursor[WRITTEN], tally.chancy[pair] = pair * space.recorded_each, varies
            seed_generator(chance, np.uint32(pairs[pair, 2]))
        if turn == 0:
            cursor[LENGTH], cursor[PREVIOUS] = _match_length(longest, prob_end, chance), START
            for seat in range(2):
                if not _take_seat(entrants, pairs[pair, seat], seat, repetition, varies, space):
                    return False

        block = space.outcomes[cursor[WRITTEN] :][: min(BLOCK, cursor[LENGTH] - turn)]
        _start_with_noise(noise, chance, block)
        if not play_turns(row, column, space.generators[0], space.generators[1], block):
            return False
        add_turns(tally, scoring, pair, repetition, block, turn, cursor[PREVIOUS])
        cursor[TURN], cursor[PREVIOUS] = turn + len(block), block[-1]
        cursor[WRITTEN] += len(block) if space.recorded_each else 0

        if cursor[TURN] == cursor[LENGTH]:
            cursor[TURN], cursor[REPETITION] = 0, repetition + 1
            if not varies and not space.recorded_each:
                repeat_first_match(tally, scoring, pair)
                cursor[REPETITION] = scoring.repetitions
            if cursor[REPETITION] == scoring.repetitions:
                cursor[PAIRS_DONE], cursor[REPETITION] = cursor[PAIRS_DONE] + 1, 0
    return True


@lean_kernel(forceinline=True)
def _match_length(longest: int, prob_end: float, chance: Generator) -> int:
    if not prob_end:
        return longest
    draw = next_fraction(chance)
    if prob_end == 1:
        return 1
    return int(min(np.ceil(math.log(1 - draw) / math.log(1 - prob_end)), longest))


@lean_kernel(forceinline=True)
def _take_seat(
    entrants: EntrantArrays,
    entrant: int,
    seat: int,
    repetition: int,
    varies: bool,
    space: Workspace,
) -> bool:
    memory = space.memories[seat]
    if repetition and entrants.keeps_learning[entrant]:
        if not end_match(memory):
            return False
    else:
        initial = entrants.memories[entrants.bounds[entrant] : entrants.bounds[entrant + 1]]
        for word in range(len(initial)):
            memory[word] = initial[word]
    memory[PENDING] = NEW_MATCH
    if varies and entrants.seeded[entrant]:
        seed = next_seed(space.generators[_MATCH])
        seed_generator(space.generators[seat], seed)
        seed_agent(memory, np.uint64(seed))
    return True


@lean_kernel(forceinline=True)
def _start_with_noise(noise: float, chance: Generator, block: NDArray[np.uint8]) -> None:
    if 0 < noise < 1:
        draw_noise(chance, noise, block)
    else:
        for turn in range(len(block)):
            block[turn] = 3 * int(noise)

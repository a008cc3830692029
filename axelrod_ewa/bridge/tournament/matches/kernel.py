"""Compiled matches, drawing the same random numbers in the same order as ``axl.Match``."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.learner import Learner, begin_match, intended_move, observe
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.bridge.tournament.matches.mersenne import (
    Generator,
    draw_slips,
    next_fraction,
    next_seed,
    seed_generator,
)
from axelrod_ewa.bridge.tournament.matches.tally import (
    START,
    Scoring,
    Tally,
    add_turns,
    repeat_first_match,
)
from axelrod_ewa.machines.tables import PackedTables
from axelrod_ewa.runs.kernels import lean_kernel

BLOCK = 1024  # Turns are played and counted in blocks, so memory does not grow with them.
_MATCH = 2  # The generator that follows the two seats' own.

# One for each seat. A seat without a learner holds the other's, unused.
Learners: TypeAlias = tuple[tuple[Model, Learner], tuple[Model, Learner]] | None


class Entrants(NamedTuple):
    tables: PackedTables
    seeded: NDArray[np.bool_]  # whether a match draws a seed for it
    tosses: NDArray[np.bool_]  # whether its table ever leaves a move to chance
    learns: NDArray[np.bool_]


class Rules(NamedTuple):
    longest: int
    prob_end: float
    noise: float


class Workspace(NamedTuple):
    generators: NDArray[np.uint32]  # [row's, column's, match's]
    states: NDArray[np.uint32]  # [seat]
    outcomes: NDArray[np.uint8]  # a block or, if recording, a stretch for each pair
    recorded_each: int  # the length of that stretch, or 0


class Cursor(NamedTuple):
    """Where play has got to."""

    pairs_done: int = 0
    repetition: int = 0
    turn: int = 0
    turns: int = 0  # the length of this match
    previous: int = START  # the last outcome
    written: int = 0  # where the next block goes


@lean_kernel
def play_blocks(
    entrants: Entrants,
    learners: Learners,
    rules: Rules,
    scoring: Scoring,
    pairs: NDArray[np.int64],
    chosen: NDArray[np.int64],
    space: Workspace,
    tally: Tally,
    cursor: Cursor,
    blocks: int,
) -> Cursor:
    """Play on through the ``chosen`` rows of ``pairs`` (row, column, seed) for so many blocks.

    One stream runs through all of a pair's repetitions, so a long pair is paused, never split.
    """
    chance = space.generators[_MATCH]
    pairs_done, repetition, turn, turns, previous, written = cursor
    for _ in range(blocks):
        if pairs_done == len(chosen):
            break
        pair = chosen[pairs_done]
        seats = pairs[pair, 0], pairs[pair, 1]
        varies = 0 < rules.noise < 1 or rules.prob_end > 0 or learners is not None
        varies |= entrants.tosses[seats[0]] or entrants.tosses[seats[1]]
        if turn == 0 and repetition == 0:
            written = pair * space.recorded_each
            if varies:
                seed_generator(chance, np.uint32(pairs[pair, 2]))
        if turn == 0:
            turns, previous = _match_length(rules, chance), START
            _take_seats(entrants, learners, seats, varies, space)

        block = space.outcomes[written : written + min(BLOCK, turns - turn)]
        _start_with_slips(rules.noise, chance, block)
        _play_block(entrants, learners, seats, space, block)
        add_turns(tally, scoring, pair, repetition, block, turn, previous)
        turn, previous = turn + len(block), int(block[-1])
        written += len(block) if space.recorded_each else 0

        if turn == turns:
            turn, repetition = 0, repetition + 1
            if not varies and not space.recorded_each:
                repeat_first_match(tally, scoring, pair)
                repetition = scoring.repetitions
            if repetition == scoring.repetitions:
                pairs_done, repetition = pairs_done + 1, 0
    return Cursor(pairs_done, repetition, turn, turns, previous, written)


@lean_kernel
def _match_length(rules: Rules, chance: Generator) -> int:
    if not rules.prob_end:
        return rules.longest
    draw = next_fraction(chance)
    if rules.prob_end == 1:
        return 1
    return int(min(np.ceil(math.log(1 - draw) / math.log(1 - rules.prob_end)), rules.longest))


@lean_kernel
def _take_seats(
    entrants: Entrants, learners: Learners, seats: tuple[int, int], varies: bool, space: Workspace
) -> None:
    for seat, entrant in enumerate(seats):
        space.states[seat] = entrants.tables.start[entrant]
        if varies and entrants.seeded[entrant]:
            seed = next_seed(space.generators[_MATCH])
            if entrants.tosses[entrant]:
                seed_generator(space.generators[seat], seed)
            if learners is not None and entrants.learns[entrant]:
                begin_match(learners[seat][0], learners[seat][1], np.uint64(seed))


@lean_kernel
def _start_with_slips(noise: float, chance: Generator, block: NDArray[np.uint8]) -> None:
    if 0 < noise < 1:
        draw_slips(chance, noise, block)
    else:
        for turn in range(len(block)):
            block[turn] = 3 * int(noise)


@lean_kernel(forceinline=True)
def _table_move(cooperation: float, generator: Generator) -> int:
    """Nothing is drawn for a chance of 0 or 1."""
    if cooperation * (1 - cooperation) > 0:
        return int(next_fraction(generator) >= cooperation)
    return int(cooperation == 0)


@lean_kernel
def _play_block(
    entrants: Entrants,
    learners: Learners,
    seats: tuple[int, int],
    space: Workspace,
    block: NDArray[np.uint8],
) -> None:
    """Replace each turn's slips with its outcome. A learner's table is a placeholder."""
    cooperation, successor, _ = entrants.tables
    row_state, column_state = space.states[0], space.states[1]
    row_chance, column_chance = space.generators[0], space.generators[1]
    row_learns, column_learns = entrants.learns[seats[0]], entrants.learns[seats[1]]
    for turn in range(len(block)):
        row = _table_move(cooperation[row_state], row_chance)
        column = _table_move(cooperation[column_state], column_chance)
        if learners is not None:
            row = intended_move(learners[0][0], learners[0][1]) if row_learns else row
            column = intended_move(learners[1][0], learners[1][1]) if column_learns else column
        row, column = row ^ block[turn] >> 1, column ^ block[turn] & 1
        block[turn] = outcome = 2 * row + column
        mirrored = 2 * column + row
        row_state = np.uint32(successor[row_state, np.uint8(outcome)])
        column_state = np.uint32(successor[column_state, np.uint8(mirrored)])
        if learners is not None:
            if row_learns:
                observe(learners[0][0], learners[0][1], outcome)
            if column_learns:
                observe(learners[1][0], learners[1][1], mirrored)
    space.states[0], space.states[1] = row_state, column_state

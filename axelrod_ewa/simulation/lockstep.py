"""Learners whose clusters coincide, played a cluster at a time with many side by side.

Time moves in steps of the shortest cluster. At each, the pairs whose cluster has ended learn from
it, choose again, and play the whole of their next. Clusters of one length end at every step.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.choice import Dice, Odds, choose, new_dice, new_odds
from axelrod_ewa.agents.ewa.lessons import Lessons
from axelrod_ewa.agents.ewa.model import Model, Settings
from axelrod_ewa.agents.ewa.update import Learners, forget, new_learners, update
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW, Design
from axelrod_ewa.simulation.histories import Histories, Tables
from axelrod_ewa.simulation.meetings import Batch, Meetings, new_meetings, play_batch
from axelrod_ewa.simulation.memo import Memo, find_lessons, new_memo
from axelrod_ewa.simulation.records import (
    Record,
    Timeline,
    add_probabilities,
    add_probabilities_singly,
    note_choices,
    note_outcomes,
)

_NO_SEATING = np.zeros((2, 0), np.uint32)


class Side(NamedTuple):
    """The learners in one seat. Their lessons come from a table or, if it is empty, a memo."""

    model: Model
    learners: Learners
    odds: Odds
    dice: Dice
    lesson_of: NDArray[np.uint32]  # [lane]
    histories: Histories
    memo: Memo
    # Without a seating, pairs are lanes, and these are the learners' own arrays.
    played_by_pair: NDArray[np.int64]
    lesson_by_pair: NDArray[np.uint32]


class Block(NamedTuple):
    """The pairs that are played side by side."""

    sides: tuple[Side, Side]
    populations: int  # 1 if the same learners fill both seats, or else 2
    seating: NDArray[np.uint32]  # lanes: [seat, pair]; empty if partners never change
    meetings: Meetings
    batch: Batch
    steps: int
    lag: int  # how many turns the record stays behind, until every pair has played them


def new_block(
    design: Design,
    tables: Tables | None,
    lanes: int,
    pairs_in_all: int,
    seating: NDArray[np.uint32] = _NO_SEATING,
) -> Block:
    models, timeline, pairs = design.models(), design.timeline, seating.shape[1] or lanes
    populations = 2 if pairs == lanes else 1
    sides: list[Side] = []
    for seat, model in enumerate(models):
        if seat and design.is_symmetric:
            histories, memo = sides[0].histories, sides[0].memo
        elif tables:
            histories, (memo, _) = tables[seat], new_memo(model, 0, 0)
        else:
            memo, lessons = new_memo(model, pairs, 2 * pairs_in_all * timeline.notes)
            histories = Histories(np.zeros((0, 0), np.uint32), np.zeros((0, 0), np.uint8), lessons)
        if seat < populations:
            learners, lesson_of = new_learners(model, lanes), np.zeros(lanes, np.uint32)
            by_lane = learners, new_odds(learners, np.float32), new_dice(lanes), lesson_of
        played, lesson = learners.played, lesson_of
        if seating.size:
            played, lesson = played[:pairs].copy(), lesson[:pairs].copy()
        sides.append(Side(model, *by_lane, histories, memo, played, lesson))
    meetings, batch = new_meetings(models[0].settings, pairs)
    lag = len(meetings.outcomes) - len(batch.outcomes)
    steps = timeline.notes + (lag > 0)
    return Block((sides[0], sides[1]), populations, seating, meetings, batch, steps, lag)


@lean_kernel
def play_in_lockstep(
    block: Block,
    seeds: NDArray[np.uint64],
    noise: float,
    timeline: Timeline,
    record: Record,
    first_pair: int,
    start: int,
    stop: int,
) -> None:
    """Play a range of steps. After its last step the block starts over, with the next pairs."""
    (row, column), meetings, seating = block.sides, block.meetings, block.seating
    for position in range(start, stop):
        blocks_done, step = divmod(position, block.steps)
        first, now = first_pair + blocks_done * len(meetings.ends), step * timeline.period
        if step == 0:
            _begin(row, seeds[ROW, first:])
            if block.populations == 2:
                _begin(column, seeds[COLUMN, first:])
            for pair in range(len(meetings.ends)):
                meetings.noise_streams[pair] = seeds[NOISE, first + pair]
                meetings.clocks[pair], meetings.ends[pair] = seeds[CLOCK, first + pair], 0

        _learn_and_choose(row, step, record.row_probabilities)
        if block.populations == 2:
            _learn_and_choose(column, step, record.column_probabilities)
        for pair in range(seating.shape[1]):
            row.played_by_pair[pair] = row.learners.played[seating[0, pair]]
            column.played_by_pair[pair] = column.learners.played[seating[1, pair]]
        played = row.played_by_pair, column.played_by_pair
        if step < len(record.row_probabilities):
            for seat in range(2):
                note_choices(record, step, seat, first, played[seat])

        if len(row.histories.number):
            _look_up_histories(row, column, meetings)
        else:
            _play_histories(row, column, noise, now, meetings, block.batch)
        for pair in range(seating.shape[1]):
            row.lesson_of[seating[0, pair]] = row.lesson_by_pair[pair]
            column.lesson_of[seating[1, pair]] = column.lesson_by_pair[pair]
        oldest = now - block.lag
        for turn in range(max(oldest, 0), min(oldest + timeline.period, timeline.turns)):
            outcomes = meetings.outcomes[turn % len(meetings.outcomes)]
            note_outcomes(record, timeline, turn, first, outcomes)


@lean_kernel(forceinline=True)
def _begin(side: Side, streams: NDArray[np.uint64]) -> None:
    forget(side.model, side.learners)
    for lane in range(len(side.dice.streams)):
        side.dice.streams[lane] = streams[lane]


@lean_kernel(forceinline=True)
def _learn_and_choose(side: Side, step: int, probability_sums: NDArray[np.float64]) -> None:
    settings = side.model.settings
    if step:
        _learn(settings, side.learners, side.histories.lessons, side.lesson_of)
    _choose(settings, side.learners, side.odds, side.dice)
    if step < len(probability_sums):
        if settings.shortest_cluster == settings.longest_cluster:
            add_probabilities(probability_sums[step], side.odds, side.dice.threshold)
        else:
            add_probabilities_singly(probability_sums[step], side.odds)


@lean_kernel
def _learn(
    settings: Settings, learners: Learners, lessons: Lessons, lesson_of: NDArray[np.uint32]
) -> None:
    update(settings, learners, lessons, lesson_of)


@lean_kernel
def _choose(settings: Settings, learners: Learners, odds: Odds, dice: Dice) -> None:
    choose(settings, learners, odds, dice)


@lean_kernel(forceinline=True)
def _look_up_histories(row: Side, column: Side, meetings: Meetings) -> None:
    for pair in range(len(meetings.history)):
        own, other = np.uint64(row.played_by_pair[pair]), np.uint64(column.played_by_pair[pair])
        row.lesson_by_pair[pair] = history = row.histories.number[own, other]
        column.lesson_by_pair[pair] = column.histories.number[other, own]
        if meetings.history[pair] != history:
            meetings.history[pair] = history
            for turn in range(len(meetings.outcomes)):
                meetings.outcomes[turn, pair] = row.histories.outcomes[history, turn]


@lean_kernel(forceinline=True)
def _play_histories(
    row: Side, column: Side, noise: float, now: int, meetings: Meetings, batch: Batch
) -> None:
    settings, played = row.model.settings, (row.played_by_pair, column.played_by_pair)
    count = play_batch(
        settings, row.model.machines, column.model.machines, played, noise, now, meetings, batch
    )
    find_lessons(
        row.model, row.memo, row.histories.lessons, batch, count, np.int64(0), row.lesson_by_pair
    )
    find_lessons(
        column.model,
        column.memo,
        column.histories.lessons,
        batch,
        count,
        np.int64(1),
        column.lesson_by_pair,
    )
    for pair in range(len(meetings.ends)):
        due = meetings.ends[pair] <= now + settings.shortest_cluster
        row.learners.due[pair] = column.learners.due[pair] = due

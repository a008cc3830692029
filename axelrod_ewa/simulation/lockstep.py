"""Learners whose clusters coincide, played a cluster at a time with many side by side.

Time moves in steps of the shortest cluster. At each, the pairs whose cluster has ended learn from
it, choose again, and play the whole of their next. Clusters of one length end at every step.
"""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.choice import Dice, Odds, choose
from axelrod_ewa.agents.ewa.lessons import Lessons
from axelrod_ewa.agents.ewa.model import Settings
from axelrod_ewa.agents.ewa.update import Learners, forget, update
from axelrod_ewa.runs.kernels import inner_kernel, lean_kernel
from axelrod_ewa.runs.streams import random_bits
from axelrod_ewa.simulation.blocks import Block, Side
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW
from axelrod_ewa.simulation.meetings import Batch, look_up_clusters, play_batch
from axelrod_ewa.simulation.memo import find_lessons
from axelrod_ewa.simulation.records import (
    Record,
    Timeline,
    add_probabilities,
    add_probabilities_singly,
    note_choices,
    note_outcomes,
)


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
    """Play a range of parts of steps. After its last step the block takes on the next pairs.

    ``seeds`` is ``[use, pair]``, and its first pair is the record's ``first_pair``.
    """
    row, column = block.sides
    meetings, batch, seating, group = block.meetings, block.batch, block.seating, block.summed_lanes
    played = row.played_by_pair, column.played_by_pair
    has_table = len(row.role.histories.number) > 0
    for position in range(start, stop):
        steps_done, part = divmod(position, block.parts)
        blocks_done, step = divmod(steps_done, block.steps)
        first, now = blocks_done * len(meetings.ends), step * timeline.period
        if part == 0:
            _next_machines(row, step, seeds[ROW, first:], record.row_probabilities[step:], group)
            if block.populations == 2:
                sums = record.column_probabilities[step:]
                _next_machines(column, step, seeds[COLUMN, first:], sums, group)
            if step == 0:
                _copy(seeds[NOISE, first:], meetings.noise_streams)
                _copy(seeds[CLOCK, first:], meetings.clocks)
                meetings.ends.fill(0)
            for pair in range(seating.shape[1]):
                row.played_by_pair[pair] = row.learners.played[seating[0, pair]]
                column.played_by_pair[pair] = column.learners.played[seating[1, pair]]

            if has_table:
                tables = row.role.histories, column.role.histories
                lesson_of = row.lesson_by_pair, column.lesson_by_pair
                look_up_clusters(tables, played, meetings, batch.pairs, lesson_of)
            else:
                codes = row.role.codes, column.role.codes
                play_batch(row.role.model.settings, codes, played, noise, now, meetings, batch)
            if len(meetings.outcomes) > timeline.period:  # the lengths are random
                _mark_due(row.learners.due, row.dice, meetings.ends, now + timeline.period)
                _mark_due(column.learners.due, column.dice, meetings.ends, now + timeline.period)
            oldest = now - block.lag
            _note(record, timeline, step, oldest, first_pair + first, played, meetings.outcomes)

        if not has_table:
            some = batch.size[0] * part // block.parts, batch.size[0] * (part + 1) // block.parts
            _find_lessons(row, np.int64(0), batch, some)
            _find_lessons(column, np.int64(1), batch, some)
        for pair in range(seating.shape[1]):
            row.lesson_of[seating[0, pair]] = row.lesson_by_pair[pair]
            column.lesson_of[seating[1, pair]] = column.lesson_by_pair[pair]


@inner_kernel(inline="always")
def _next_machines(
    side: Side, step: int, seeds: NDArray[np.uint64], sums: NDArray[np.float64], group: int
) -> None:
    """Start afresh or learn from the last cluster, and then choose."""
    model = side.role.model
    if step == 0:
        forget(model, side.learners)
        _copy(seeds, side.dice.streams)
    else:
        _learn(model.settings, side.learners, side.role.histories.lessons, side.lesson_of)
    _choose(model.settings, side.learners, side.odds, side.dice, sums, group)


@inner_kernel(inline="always")
def _find_lessons(side: Side, seat: int, batch: Batch, clusters: tuple[int, int]) -> None:
    model, _, histories, memo = side.role
    find_lessons(model, memo, histories.lessons, batch, clusters, seat, side.lesson_by_pair)


@inner_kernel
def _copy(seeds: NDArray[np.uint64], streams: NDArray[np.uint64]) -> None:
    for lane in range(len(streams)):
        streams[lane] = seeds[lane]


@inner_kernel
def _learn(
    settings: Settings, learners: Learners, lessons: Lessons, lesson_of: NDArray[np.uint32]
) -> None:
    update(settings, learners, lessons, lesson_of)


@inner_kernel
def _choose(
    settings: Settings,
    learners: Learners,
    odds: Odds,
    dice: Dice,
    sums: NDArray[np.float64],
    group: int,
) -> None:
    """Choose, and add the probabilities to the first row of ``sums``, if it has one."""
    choose(settings, learners, odds, dice)
    if len(sums) and settings.shortest_cluster == settings.longest_cluster:
        add_probabilities(sums[0], odds, dice.threshold, group)
    elif len(sums):
        add_probabilities_singly(sums[0], odds)


@inner_kernel
def _mark_due(due: NDArray[np.bool_], dice: Dice, ends: NDArray[np.int64], then: int) -> None:
    """A lane that will not be due takes back its draw: with the same odds, it chooses the same."""
    for lane in range(len(ends)):
        due[lane] = is_due = ends[lane] <= then
        stream = dice.streams[lane]
        dice.streams[lane] = stream - (random_bits(stream)[0] - stream) * (not is_due)


@inner_kernel
def _note(
    record: Record,
    timeline: Timeline,
    step: int,
    oldest_turn: int,
    first_pair: int,
    played: tuple[NDArray[np.int32], NDArray[np.int32]],
    ring: NDArray[np.uint8],
) -> None:
    """Write down the machines in play, and one step's turns from the oldest not yet written."""
    if step < len(record.row_probabilities):
        for seat in range(2):
            note_choices(record, step, seat, first_pair, played[seat])
    for turn in range(max(oldest_turn, 0), min(oldest_turn + timeline.period, timeline.turns)):
        note_outcomes(record, timeline, turn, first_pair, ring[turn % len(ring)])

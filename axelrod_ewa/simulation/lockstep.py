"""Learners whose clusters coincide, played a cluster at a time with many side by side.

Time moves in steps of the shortest cluster. At each, the pairs whose cluster has ended learn from
it, choose again, and play the whole of their next. Clusters of one length end at every step.
"""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.ewa.choice import ChoiceDraws, Odds, choose
from axelrod_ewa.learners.ewa.inferences import Inferences
from axelrod_ewa.learners.ewa.model import Model, RuleParameters
from axelrod_ewa.learners.ewa.update import Learners, forget, update
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import random_bits
from axelrod_ewa.simulation.blocks import Block, FromPlay, FromTables, Side
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW
from axelrod_ewa.simulation.meetings import Batch, look_up_clusters, play_batch
from axelrod_ewa.simulation.memo import Memo, find_inferences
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
    tables: FromTables | None,
    live: FromPlay | None,
    seeds: NDArray[np.uint64],
    noise: float,
    timeline: Timeline,
    record: Record,
    first_pair: int,
    start: int,
    stop: int,
) -> None:
    """Play a range of parts of steps. After its last step the block takes on the next pairs.

    ``seeds`` is ``[use, pair]``, and its first pair is the record's ``first_pair``. One of
    ``tables`` and ``live`` is None, and numba leaves out the code that would use it.
    """
    row, column = block.sides
    meetings, seating, group = block.meetings, block.seating, block.summed_lanes
    played = row.played_by_pair, column.played_by_pair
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

            if tables is not None:
                numbers, outcomes, changed = tables
                inference_of = row.inference_by_pair, column.inference_by_pair
                look_up_clusters(numbers, outcomes, played, meetings, changed, inference_of)
            if live is not None:
                play_batch(row.settings, live.codes, played, noise, now, meetings, live.batch)
                if len(meetings.outcomes) > timeline.period:  # the lengths are random
                    then = now + timeline.period
                    _mark_due(row.learners.due, row.draws, meetings.ends, then)
                    _mark_due(column.learners.due, column.draws, meetings.ends, then)
            oldest = now - block.lag
            _note(record, timeline, step, oldest, first_pair + first, played, meetings.outcomes)

        if live is not None:
            models, _, memos, batch = live
            some = batch.size[0] * part // block.parts, batch.size[0] * (part + 1) // block.parts
            _find_inferences(row, models[0], memos[0], batch, some, np.int64(0))
            _find_inferences(column, models[1], memos[1], batch, some, np.int64(1))
        for pair in range(seating.shape[1]):
            row.inference_of[seating[0, pair]] = row.inference_by_pair[pair]
            column.inference_of[seating[1, pair]] = column.inference_by_pair[pair]


@lean_kernel(inline="always")
def _next_machines(
    side: Side, step: int, seeds: NDArray[np.uint64], sums: NDArray[np.float64], group: int
) -> None:
    """Start afresh or learn from the last cluster, and then choose."""
    if step == 0:
        forget(side.settings, side.initial_attractions, side.learners)
        _copy(seeds, side.draws.streams)
    else:
        _learn(side.settings, side.learners, side.inferences, side.inference_of)
    _choose(side.settings, side.learners, side.odds, side.draws, sums, group)


@lean_kernel(inline="always")
def _find_inferences(
    side: Side, model: Model, memo: Memo, batch: Batch, clusters: tuple[int, int], seat: int
) -> None:
    find_inferences(model, memo, side.inferences, batch, clusters, seat, side.inference_by_pair)


@lean_kernel
def _copy(seeds: NDArray[np.uint64], streams: NDArray[np.uint64]) -> None:
    for lane in range(len(streams)):
        streams[lane] = seeds[lane]


@lean_kernel
def _learn(
    settings: RuleParameters,
    learners: Learners,
    inferences: Inferences,
    inference_of: NDArray[np.uint32],
) -> None:
    update(settings, learners, inferences, inference_of)


@lean_kernel
def _choose(
    settings: RuleParameters,
    learners: Learners,
    odds: Odds,
    draws: ChoiceDraws,
    sums: NDArray[np.float64],
    group: int,
) -> None:
    """Choose, and add the probabilities to the first row of ``sums``, if it has one."""
    choose(settings, learners, odds, draws)
    if len(sums) and settings.shortest_cluster == settings.longest_cluster:
        add_probabilities(sums[0], odds, draws.threshold, group)
    elif len(sums):
        add_probabilities_singly(sums[0], odds)


@lean_kernel
def _mark_due(
    due: NDArray[np.bool_], draws: ChoiceDraws, ends: NDArray[np.int64], then: int
) -> None:
    """A lane that will not be due takes back its draw: with the same odds, it chooses the same."""
    for lane in range(len(ends)):
        due[lane] = is_due = ends[lane] <= then
        stream = draws.streams[lane]
        draws.streams[lane] = stream - (random_bits(stream)[0] - stream) * (not is_due)


@lean_kernel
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

"""The work of a simulation: one chunk of pairs, in lockstep if their clusters coincide."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.update import forget
from axelrod_ewa.runs.chunks import split
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import streams
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW, Design
from axelrod_ewa.simulation.histories import Histories, blank_histories, history_table
from axelrod_ewa.simulation.lockstep import Meetings, Side, new_meetings, new_side, play_in_lockstep
from axelrod_ewa.simulation.records import (
    Record,
    Timeline,
    new_record,
)
from axelrod_ewa.simulation.turn_by_turn import play_turn_by_turn

_LANES = 128
_MAX_CHUNK = 8192
_CHUNK_STEPS = 400_000_000

Tables = tuple[Histories, Histories]


def history_tables(design: Design, pairs: int) -> Tables | None:
    """A table of histories for each seat, where there can be one and it pays."""
    if design.noise or not design.in_lockstep:
        return None
    row, column = design.models()
    updates = pairs * design.timeline.notes * (1 + design.is_symmetric)
    first = second = history_table(row, column.machines, updates)
    if first and not design.is_symmetric:
        second = history_table(column, row.machines, updates)
    return (first, second) if first and second else None


def new_sides(design: Design, tables: Tables | None, lanes: int) -> list[Side]:
    return [
        new_side(model, tables[seat] if tables else blank_histories(model, lanes), lanes)
        for seat, model in enumerate(design.models())
    ]


def pair_chunks(design: Design, pairs: int) -> list[range]:
    """Chunks of at most a few tenths of a second: a pair costs a step a turn for each rival."""
    rivals = sum(len(rule.believed_machines) for rule in design.rules)
    steps = design.turns * (rivals + 10) + 2 * sum(design.machine_counts) * design.timeline.notes
    size = min(max(_CHUNK_STEPS // steps, 1), _MAX_CHUNK)
    return split(pairs, size // _LANES * _LANES or size)


def play_pairs(design: Design, tables: Tables | None, pairs: range) -> Arrays:
    timeline, noise = design.timeline, design.noise
    record = new_record(timeline, len(pairs), design.machine_counts)
    seeds = np.array(
        [streams(design.seed, pairs.start, pairs.stop, use) for use in (ROW, COLUMN, NOISE, CLOCK)]
    )
    if design.in_lockstep:
        tables = tables or history_tables(design, len(pairs))
        whole = len(pairs) // _LANES * _LANES
        for start, stop in filter(
            lambda part: part[0] < part[1], [(0, whole), (whole, len(pairs))]
        ):
            lanes = min(stop - start, _LANES)
            row, column = new_sides(design, tables, lanes)
            meetings = new_meetings(lanes, timeline.period)
            _play_blocks(row, column, meetings, seeds, (start, stop), noise, timeline, record)
    else:
        play_turn_by_turn(design, seeds, record)
    return record._asdict()


@lean_kernel
def _play_blocks(
    row: Side,
    column: Side,
    meetings: Meetings,
    seeds: NDArray[np.uint64],
    pairs: tuple[int, int],
    noise: float,
    timeline: Timeline,
    record: Record,
) -> None:
    """Play a range of pairs in blocks of lanes, which stay in the processor's cache."""
    lanes, clusters = len(meetings.history), (np.int64(0), len(record.row_probabilities))
    for first in range(pairs[0], pairs[1], lanes):
        forget(row.model, row.learners)
        forget(column.model, column.learners)
        for lane in range(lanes):
            row.dice.streams[lane] = seeds[ROW, first + lane]
            column.dice.streams[lane] = seeds[COLUMN, first + lane]
            meetings.noise_streams[lane] = seeds[NOISE, first + lane]
        play_in_lockstep(
            row, column, meetings, np.bool_(False), noise, clusters, timeline, record, first
        )

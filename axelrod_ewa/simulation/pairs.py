"""The work of a simulation: one chunk of pairs, in lockstep if their clusters coincide."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.runs.chunks import split
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.streams import streams
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW, Design
from axelrod_ewa.simulation.histories import Tables, history_table
from axelrod_ewa.simulation.lockstep import new_block, play_in_lockstep
from axelrod_ewa.simulation.records import Record, new_record
from axelrod_ewa.simulation.turn_by_turn import play_turn_by_turn

_LANES = 128
_MAX_CHUNK = 8192
_CHUNK_STEPS = 400_000_000


def history_tables(design: Design, pairs: int) -> Tables | None:
    """A table of histories for each seat, where there can be one and it pays."""
    if (
        design.noise
        or not design.in_lockstep
        or not isinstance(design.rules[0].cluster_length, int)
    ):
        return None
    row, column = design.models()
    updates = pairs * design.timeline.notes * (1 + design.is_symmetric)
    first = second = history_table(row, column.machines, updates)
    if first and not design.is_symmetric:
        second = history_table(column, row.machines, updates)
    return (first, second) if first and second else None


def pair_streams(design: Design, pairs: range) -> NDArray[np.uint64]:
    """``[use, pair]``."""
    uses = ROW, COLUMN, NOISE, CLOCK
    return np.array([streams(design.seed, pairs.start, pairs.stop, use) for use in uses])


def pair_chunks(design: Design, pairs: int) -> list[range]:
    """Chunks of at most a few tenths of a second: a pair costs a step a turn for each rival."""
    if all(isinstance(rule, LearningRule) for rule in design.rules):
        rivals = sum(len(rule.believed_machines) for rule in design.rules)
        steps = (
            design.turns * (rivals + 10) + 2 * sum(design.machine_counts) * design.timeline.notes
        )
    else:
        steps = int(10 * design.turns * sum(each.agent.turn_cost for each in design.seated))
    size = min(max(_CHUNK_STEPS // steps, 1), _MAX_CHUNK)
    return split(pairs, size // _LANES * _LANES or size)


def play_pairs(design: Design, tables: Tables | None, pairs: range) -> Arrays:
    record = new_record(design.timeline, len(pairs), design.machine_counts)
    seeds = pair_streams(design, pairs)
    if design.in_lockstep:
        _play_blocks(design, tables or history_tables(design, len(pairs)), seeds, record)
    else:
        play_turn_by_turn(design, seeds, record)
    return record._asdict()


def _play_blocks(
    design: Design, tables: Tables | None, seeds: NDArray[np.uint64], record: Record
) -> None:
    pairs, timeline = seeds.shape[1], design.timeline
    whole = pairs // _LANES * _LANES
    for first, count in (0, whole), (whole, pairs - whole):
        if count:
            lanes = min(count, _LANES)
            block = new_block(design, tables, lanes, count)
            play_in_lockstep(
                block, seeds, design.noise, timeline, record, first, 0, count // lanes * block.steps
            )

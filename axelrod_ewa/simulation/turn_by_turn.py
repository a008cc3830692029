"""Pairs played a turn at a time."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.learner import Learner, begin, intended_move, new_learner, observe
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.machines.deterministic import swapped
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.simulation.design import CLOCK, COLUMN, NOISE, ROW, Design
from axelrod_ewa.simulation.histories import trembles
from axelrod_ewa.simulation.records import (
    Record,
    Timeline,
    add_probabilities,
    note_choices,
    note_outcomes,
)


def play_turn_by_turn(design: Design, seeds: NDArray[np.uint64], record: Record) -> None:
    models = design.models()
    learners = new_learner(models[0]), new_learner(models[1])
    latest = np.zeros(1, np.uint8)
    _play_turn_by_turn(models, learners, seeds, design.noise, design.timeline, record, latest)


@lean_kernel
def _play_turn_by_turn(
    models: tuple[Model, Model],
    learners: tuple[Learner, Learner],
    seeds: NDArray[np.uint64],
    noise: float,
    timeline: Timeline,
    record: Record,
    latest: NDArray[np.uint8],
) -> None:
    """Both learners read one clock, so that equal ranges of length give common clusters."""
    (row_model, column_model), (row, column) = models, learners
    for pair in range(seeds.shape[1]):
        begin(row_model, row, seeds[ROW, pair], seeds[CLOCK, pair])
        begin(column_model, column, seeds[COLUMN, pair], seeds[CLOCK, pair])
        stream = seeds[NOISE, pair]
        for note in range(len(record.row_probabilities)):
            note_choices(record, note, 0, pair, row.lane.played)
            note_choices(record, note, 1, pair, column.lane.played)
            add_probabilities(record.row_probabilities[note], row.odds, row.dice.threshold)
            add_probabilities(record.column_probabilities[note], column.odds, column.dice.threshold)
            start = note * timeline.period
            for turn in range(start, min(start + timeline.period, timeline.turns)):
                stream, flips = trembles(stream, noise)
                intended = 2 * intended_move(row_model, row) + intended_move(column_model, column)
                latest[0] = outcome = intended ^ flips
                note_outcomes(record, timeline, turn, pair, latest)
                observe(row_model, row, outcome)
                observe(column_model, column, swapped(outcome))

"""Learners whose clusters coincide, played a cluster at a time with many side by side."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.choice import Dice, Odds, choose, new_dice, new_odds
from axelrod_ewa.agents.ewa.lessons import draw_lesson
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.agents.ewa.update import Learners, new_learners, update
from axelrod_ewa.machines.deterministic import swapped
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.simulation.histories import Histories, play_cluster
from axelrod_ewa.simulation.records import (
    Record,
    Timeline,
    add_probabilities,
    note_choices,
    note_outcomes,
)


class Side(NamedTuple):
    """The learners in one seat."""

    model: Model
    learners: Learners
    odds: Odds
    dice: Dice
    histories: Histories
    history_of: NDArray[np.uint32]  # [lane]


class Meetings(NamedTuple):
    """Who meets whom, and what they did in the latest cluster."""

    lanes: NDArray[np.uint32]  # [seat, pair]
    played: NDArray[np.int64]  # [seat, pair]
    noise_streams: NDArray[np.uint64]  # [pair]
    history: NDArray[np.int64]  # which history ``outcomes`` holds: [pair]
    outcomes: NDArray[np.uint8]  # [turn of the cluster, pair]


def new_side(model: Model, histories: Histories, lanes: int) -> Side:
    learners = new_learners(model, lanes)
    odds = new_odds(learners, np.float32)
    return Side(model, learners, odds, new_dice(lanes), histories, np.zeros(lanes, np.uint32))


def new_meetings(pairs: int, cluster_length: int) -> Meetings:
    """Each lane of one side meets the same lane of the other."""
    return Meetings(
        np.tile(np.arange(pairs, dtype=np.uint32), (2, 1)),
        np.zeros((2, pairs), np.int64),
        np.zeros(pairs, np.uint64),
        np.full(pairs, -1),
        np.zeros((cluster_length, pairs), np.uint8),
    )


@lean_kernel
def play_in_lockstep(
    row: Side,
    column: Side,
    meetings: Meetings,
    one_population: bool,
    noise: float,
    clusters: tuple[int, int],
    timeline: Timeline,
    record: Record,
    first_pair: int,
) -> None:
    """Play a range of clusters. In ``one_population`` the two sides are the same learners."""
    for cluster in range(*clusters):
        _choose(row, record.row_probabilities[cluster])
        if not one_population:
            _choose(column, record.column_probabilities[cluster])
        for pair in range(len(meetings.history)):
            meetings.played[0, pair] = row.learners.played[meetings.lanes[0, pair]]
            meetings.played[1, pair] = column.learners.played[meetings.lanes[1, pair]]
        for seat in range(2):
            note_choices(record, cluster, seat, first_pair, meetings.played[seat])

        if row.histories.lessons.is_table:
            _look_up_histories(row, column, meetings)
        else:
            _play_histories(row, column, meetings, noise)
        start = cluster * timeline.period
        for turn in range(min(timeline.period, timeline.turns - start)):
            note_outcomes(record, timeline, start + turn, first_pair, meetings.outcomes[turn])

        _learn(row)
        if not one_population:
            _learn(column)


@lean_kernel
def _learn(side: Side) -> None:
    update(side.model.settings, side.learners, side.histories.lessons, side.history_of)


@lean_kernel
def _choose(side: Side, probability_sums: NDArray[np.float64]) -> None:
    choose(side.model.settings, side.learners, side.odds, side.dice)
    add_probabilities(probability_sums, side.odds, side.dice.threshold)


@lean_kernel(forceinline=True)
def _look_up_histories(row: Side, column: Side, meetings: Meetings) -> None:
    for pair in range(len(meetings.history)):
        own, other = np.uint64(meetings.played[0, pair]), np.uint64(meetings.played[1, pair])
        row.history_of[meetings.lanes[0, pair]] = history = row.histories.number[own, other]
        column.history_of[meetings.lanes[1, pair]] = column.histories.number[other, own]
        if meetings.history[pair] != history:
            meetings.history[pair] = history
            for turn in range(len(meetings.outcomes)):
                meetings.outcomes[turn, pair] = row.histories.outcomes[history, turn]


@lean_kernel(forceinline=True)
def _play_histories(row: Side, column: Side, meetings: Meetings, noise: float) -> None:
    """Without a table, each lane has a history of its own, which is played anew."""
    for pair in range(len(meetings.history)):
        lane, other_lane = np.int64(meetings.lanes[0, pair]), np.int64(meetings.lanes[1, pair])
        row.history_of[lane], column.history_of[other_lane] = lane, other_lane
        outcomes, mirrored = row.histories.outcomes[lane], column.histories.outcomes[other_lane]
        meetings.noise_streams[pair] = play_cluster(
            row.model.machines,
            column.model.machines,
            meetings.played[0, pair],
            meetings.played[1, pair],
            noise,
            meetings.noise_streams[pair],
            outcomes,
        )
        for turn, outcome in enumerate(outcomes):
            meetings.outcomes[turn, pair], mirrored[turn] = outcome, swapped(outcome)
        draw_lesson(row.model, outcomes, row.histories.lessons, lane)
        draw_lesson(column.model, mirrored, column.histories.lessons, other_lane)

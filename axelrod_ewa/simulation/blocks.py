"""The arrays of a block of learners that play in lockstep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.ewa.choice import ChoiceDraws, Odds, new_choice_draws, new_odds
from axelrod_ewa.learners.ewa.inferences import Inferences
from axelrod_ewa.learners.ewa.model import Model, RuleParameters
from axelrod_ewa.learners.ewa.update import Learners, new_learners
from axelrod_ewa.simulation.design import Design
from axelrod_ewa.simulation.histories import HistoryTable, Tables
from axelrod_ewa.simulation.meetings import (
    Batch,
    Codes,
    Meetings,
    new_codes,
    new_meetings,
)
from axelrod_ewa.simulation.memo import Memo, new_memo
from axelrod_ewa.simulation.records import (
    Timeline,
)

LANES = 128
SLICE_WORK = 300_000_000  # the most that a kernel does before Python can hear Ctrl-C
_NO_SEATING = np.zeros((2, 0), np.uint32)


class Role(NamedTuple):
    """What a seat's learners share. Inferences come from a table or, if that is empty, a memo."""

    model: Model
    codes: Codes
    histories: HistoryTable
    memo: Memo


class Side(NamedTuple):
    """The learners in one seat."""

    settings: RuleParameters
    initial_attractions: NDArray[np.float64]
    inferences: Inferences
    learners: Learners
    odds: Odds
    draws: ChoiceDraws
    inference_of: NDArray[np.uint32]  # [lane]
    # Without a seating, pairs are lanes, and these are the learners' own arrays.
    played_by_pair: NDArray[np.int32]
    inference_by_pair: NDArray[np.uint32]


class Block(NamedTuple):
    """The pairs that are played side by side."""

    sides: tuple[Side, Side]
    populations: int  # 1 if the same learners fill both seats, or else 2
    seating: NDArray[np.uint32]  # lanes: [seat, pair]; empty if partners never change
    meetings: Meetings
    summed_lanes: int  # how many lanes' probabilities are summed at once
    steps: int
    parts: int  # of a step, which share the drawing of its inferences
    lag: int  # how many turns the record stays behind, until every pair has played them


class FromTables(NamedTuple):
    """What a block needs to look its clusters up."""

    numbers: tuple[NDArray[np.uint32], NDArray[np.uint32]]  # each seat's ``HistoryTable.number``
    outcomes: NDArray[np.uint8]  # of the row's histories
    changed: NDArray[np.uint32]  # working space: [pair]


class FromPlay(NamedTuple):
    """What a block needs to play its clusters out, and to draw their inferences."""

    models: tuple[Model, Model]
    codes: tuple[Codes, Codes]
    memos: tuple[Memo, Memo]
    batch: Batch


def new_roles(design: Design, tables: Tables | None, lanes: int, pairs: int) -> list[Role]:
    """For so many pairs, played in blocks of up to so many lanes."""
    roles: list[Role] = []
    for seat, model in enumerate(design.models()):
        if roles and design.is_symmetric:
            histories, memo = roles[0].histories, roles[0].memo
        elif tables:
            histories, (memo, _) = tables[seat], new_memo(model, 0, 0)
        else:
            memo, inferences = new_memo(model, lanes, 2 * pairs * design.timeline.notes)
            histories = HistoryTable(
                np.zeros((0, 0), np.uint32), np.zeros((0, 0), np.uint8), inferences
            )
        roles.append(Role(model, new_codes(model.machines, seat), histories, memo))
    return roles


def most_work(roles: list[Role]) -> int:
    """What a pair's cluster can cost, in operations of about a nanosecond."""
    work = 0
    for model, _, table, _ in roles:
        _, rivals, machines = model.mean_payoffs.shape
        turns = model.settings.longest_cluster
        # Each rival is replayed through the cluster and, if believed, weighed for every machine.
        inference = 0 if table.number.size else rivals * (turns + machines // 2)
        work += 5 * (rivals + machines + turns) + inference
    return work


def new_block(
    roles: list[Role], timeline: Timeline, lanes: int, seating: NDArray[np.uint32] = _NO_SEATING
) -> tuple[Block, FromTables | None, FromPlay | None]:
    """A block, and the one of the two sources of clusters that it uses."""
    pairs = seating.shape[1] or lanes
    populations = 2 if pairs == lanes else 1
    sides: list[Side] = []
    for role in roles:
        if len(sides) < populations:
            learners, inference_of = new_learners(role.model, lanes), np.zeros(lanes, np.uint32)
            odds, draws = new_odds(learners, np.float32), new_choice_draws(lanes)
        by_pair = learners.played, inference_of
        if seating.size:
            by_pair = np.zeros(pairs, np.int32), np.zeros(pairs, np.uint32)
        rule = role.model.settings, role.model.initial_attractions, role.histories.inferences
        sides.append(Side(*rule, learners, odds, draws, inference_of, *by_pair))
    meetings, batch = new_meetings(roles[0].model.settings, pairs)
    lag = len(meetings.outcomes) - len(batch.outcomes)
    steps = timeline.notes + (lag > 0)
    summed = lanes if seating.size else LANES
    parts = min(-(-pairs * most_work(roles) // SLICE_WORK), pairs)
    block = Block((sides[0], sides[1]), populations, seating, meetings, summed, steps, parts, lag)
    models, codes, (row, column), memos = zip(*roles, strict=True)
    if row.number.size:
        return block, FromTables((row.number, column.number), row.outcomes, batch.pairs), None
    return block, None, FromPlay(models, codes, memos, batch)

"""One learner that plays a turn at a time, against anyone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.choice import Dice, Odds, choose, new_dice, new_odds
from axelrod_ewa.agents.ewa.lessons import Lessons, draw_lesson, new_lessons
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.agents.ewa.update import Learners, forget, new_learners, update
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import below, scramble

# The entries of ``Learner.position``.
STATE, TURN, LENGTH = range(3)


class Learner(NamedTuple):
    lane: Learners
    lesson: Lessons
    lesson_of: NDArray[np.uint32]
    odds: Odds
    dice: Dice
    clock: NDArray[np.uint64]  # the stream that draws cluster lengths
    position: NDArray[np.int64]  # its machine's state, turns into the cluster, the cluster's length
    outcomes: NDArray[np.uint8]  # the cluster so far


def new_learner(model: Model) -> Learner:
    lane = new_learners(model, 1)
    return Learner(
        lane,
        new_lessons(model, 1),
        np.zeros(1, np.uint32),
        new_odds(lane, np.float32),
        new_dice(1),
        np.zeros(1, np.uint64),
        np.zeros(3, np.int64),
        np.zeros(model.settings.longest_cluster, np.uint8),
    )


@lean_kernel
def begin_match(model: Model, learner: Learner, seed: np.uint64) -> None:
    """Start afresh, as the Player does that Axelrod gave this seed."""
    stream = scramble(seed)
    begin(model, learner, stream, scramble(~stream))


@lean_kernel
def begin(model: Model, learner: Learner, stream: np.uint64, clock: np.uint64) -> None:
    """Start afresh, with one stream for its choices and one for its cluster lengths."""
    forget(model, learner.lane)
    learner.dice.streams[0], learner.clock[0] = stream, clock
    _begin_cluster(model, learner)


@lean_kernel(forceinline=True)
def intended_move(model: Model, learner: Learner) -> int:
    return model.machines.move[learner.position[STATE]]


@lean_kernel(forceinline=True)
def observe(model: Model, learner: Learner, outcome: int) -> None:
    """Take in a turn as it was carried out, own move first."""
    position = learner.position
    learner.outcomes[position[TURN]] = outcome
    position[STATE] = model.machines.successor[outcome, position[STATE]]
    position[TURN] += 1
    if position[TURN] == position[LENGTH]:
        end_cluster(model, learner)


@lean_kernel
def end_cluster(model: Model, learner: Learner) -> None:
    """Learn from the cluster in ``learner.outcomes``, and begin the next."""
    # Told this, the compiler drops the loops over lanes from the kernels that it inlines here.
    assert learner.lane.attractions.shape[1] == 1
    draw_lesson(model, learner.outcomes[: learner.position[LENGTH]], learner.lesson, np.int64(0))
    update(model.settings, learner.lane, learner.lesson, learner.lesson_of)
    _begin_cluster(model, learner)


@lean_kernel(forceinline=True)
def _begin_cluster(model: Model, learner: Learner) -> None:
    settings, position = model.settings, learner.position
    choose(settings, learner.lane, learner.odds, learner.dice)
    lengths = settings.longest_cluster - settings.shortest_cluster + 1
    learner.clock[0], extra = below(learner.clock[0], lengths)
    position[STATE] = model.machines.start[learner.lane.played[0]]
    position[TURN] = 0
    position[LENGTH] = settings.shortest_cluster + extra

"""What a cluster teaches: beliefs about the opponent's machine, and the payoffs that follow.

A lesson depends on the moves alone, not on attractions or on the machine that made the moves.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.agents.ewa.replay import count_mismatches
from axelrod_ewa.machines.deterministic import mean_of
from axelrod_ewa.runs.kernels import lean_kernel


class Lessons(NamedTuple):
    beliefs: NDArray[np.float64]  # p: [lesson, rival]
    forgone: NDArray[np.float64]  # E: [lesson, machine]
    obtained: NDArray[np.float64]  # R: [lesson]
    lasting: int  # so many lessons, from the first, are drawn once and never replaced
    attends_played: bool  # whether the machine that was played is known to get full attention
    mismatches: NDArray[np.int64]  # working space: [rival]


def new_lessons(model: Model, count: int, lasting: int = 0) -> Lessons:
    _, rivals, machines = model.mean_payoffs.shape
    return Lessons(
        np.zeros((count, rivals)),
        np.zeros((count, machines)),
        np.zeros(count),
        lasting,
        False,
        np.zeros(rivals, np.int64),
    )


@lean_kernel(forceinline=True)
def draw_lesson(model: Model, outcomes: NDArray[np.uint8], lessons: Lessons, lesson: int) -> None:
    """Fill one lesson from a whole cluster's outcomes, as carried out, own move first."""
    beliefs, forgone = lessons.beliefs[lesson], lessons.forgone[lesson]
    count_mismatches(model.replays, model.rivals.start, outcomes, lessons.mismatches)
    _form_beliefs(lessons.mismatches, model.settings.belief_sensitivity, beliefs)

    # Long-run payoffs are one table for every length.
    table = min(len(outcomes) - model.settings.shortest_cluster, len(model.mean_payoffs) - 1)
    for machine in range(len(forgone)):
        forgone[machine] = 0
    for rival in range(len(beliefs)):
        belief, against_rival = beliefs[rival], model.mean_payoffs[table, rival]
        if belief > 0:
            for machine in range(len(forgone)):
                forgone[machine] += belief * against_rival[machine]
    lessons.obtained[lesson] = mean_obtained(model.payoffs, outcomes)


@lean_kernel(forceinline=True)
def mean_obtained(payoffs: NDArray[np.float64], outcomes: NDArray[np.uint8]) -> float:
    cc = cd = dc = 0
    for outcome in outcomes:
        cc, cd, dc = cc + (outcome == 0), cd + (outcome == 1), dc + (outcome == 2)
    return mean_of(payoffs, cc, cd, dc, len(outcomes))


@lean_kernel(forceinline=True)
def _form_beliefs(
    mismatches: NDArray[np.int64], sensitivity: float, beliefs: NDArray[np.float64]
) -> None:
    fewest = mismatches[0]
    for rival in range(len(beliefs)):
        fewest = min(fewest, mismatches[rival])
    total = 0.0
    for rival in range(len(beliefs)):
        excess = mismatches[rival] - fewest
        weight = 1.0 * (excess == 0) if math.isinf(sensitivity) else math.exp(-sensitivity * excess)
        beliefs[rival] = weight
        total += weight
    for rival in range(len(beliefs)):
        beliefs[rival] *= 1 / total

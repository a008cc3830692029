"""The hypothesis that the opponent has habits: a chance of C after each run of recent outcomes.

The chances are counted as play goes on. A *context* is the last ``DEPTH`` outcomes, as digits in
base 4 with the latest last, and its estimate leans on those of the shorter contexts within it.
"""

import math
from typing import NamedTuple

import numpy as np

from axelrod_ewa.learners.scaled_game import Floats
from axelrod_ewa.learners.teacher.tuning import Tuning
from axelrod_ewa.native.kernels import lean_kernel

DEPTH = 2
CONTEXTS = 4**DEPTH
_SWEEPS = 4  # of value iteration in a turn, each going on from the last


class Habits(NamedTuple):
    counts: Floats  # [depth, context of that depth, opponent's move]
    cooperation: Floats  # [context]
    rewards: Floats  # with a bonus for what is little known: [context, own move]
    values: Floats  # [now or working space, context]


def new_habits() -> Habits:
    return Habits(
        np.zeros((DEPTH + 1, CONTEXTS, 2)),
        np.zeros(CONTEXTS),
        np.zeros((CONTEXTS, 2)),
        np.zeros((2, CONTEXTS)),
    )


@lean_kernel
def revise_habits(habits: Habits, tuning: Tuning, context: int, turn: int, other: int) -> None:
    for depth in range(min(turn, DEPTH) + 1):
        counts = habits.counts[depth, context & (1 << 2 * depth) - 1]
        for move in range(2):
            counts[move] = tuning.habit_memory * counts[move] + (move == other) + 1e-30


@lean_kernel
def consult_habits(
    habits: Habits, tuning: Tuning, payoffs: Floats, noise: float, context: int, left: int
) -> tuple[float, float]:
    """The chance that the opponent plays C, and the advantage of C with so many turns left."""
    for each in range(CONTEXTS):
        chance = 0.5
        for depth in range(DEPTH + 1):
            counts = habits.counts[depth, each & (1 << 2 * depth) - 1]
            seen = counts[0] + counts[1]
            chance = (counts[0] + tuning.habit_backing * chance) / (seen + tuning.habit_backing)
        habits.cooperation[each] = chance
        bonus = tuning.habit_optimism / math.sqrt(1 + seen) if left > _SWEEPS else 0.0
        for move in range(2):
            earned = chance * payoffs[2 * move] + (1 - chance) * payoffs[2 * move + 1]
            habits.rewards[each, move] = earned + bonus
        if left <= _SWEEPS:
            habits.values[0, each] = 0

    advantage = 0.0
    for _ in range(min(left, _SWEEPS)):
        for each in range(CONTEXTS):
            chance, after = habits.cooperation[each], habits.values[0, 4 * each % CONTEXTS :]
            of_c = chance * after[0] + (1 - chance) * after[1]
            of_d = chance * after[2] + (1 - chance) * after[3]
            of_c = habits.rewards[each, 0] + tuning.discount * of_c
            of_d = habits.rewards[each, 1] + tuning.discount * of_d
            habits.values[1, each] = max(of_c, of_d) - noise * abs(of_c - of_d)
            if each == context:
                advantage = of_c - of_d
        for each in range(CONTEXTS):
            habits.values[0, each] = habits.values[1, each]
    return habits.cooperation[context], advantage

"""The best response to an opponent who has a chance of C after each outcome."""

from typing import NamedTuple

import numpy as np

from axelrod_ewa.learners.scaled_game import TIE, Floats
from axelrod_ewa.native.kernels import lean_kernel

DISCOUNT = 0.95


class Plan(NamedTuple):
    cooperation: Floats  # the opponent's chance of C: [last outcome]
    values: Floats  # the discounted total from the best play: [last outcome]
    equations: Floats  # working space


def new_plan() -> Plan:
    return Plan(np.full(4, 0.5), np.zeros(4), np.zeros((4, 5)))


@lean_kernel
def best_chance(plan: Plan, payoffs: Floats, last: int) -> float:
    """The best response's chance of C. It tosses a coin where the moves are equally good."""
    lead = _move_value(plan, payoffs, last, 0) - _move_value(plan, payoffs, last, 1)
    return 0.5 if abs(lead) < TIE else 1.0 * (lead > 0)


@lean_kernel(forceinline=False)
def replan(plan: Plan, payoffs: Floats) -> None:
    """Bring the values into line with the opponent's chances, by policy iteration."""
    equations = plan.equations
    while True:
        error = 0.0
        for last in range(4):
            of_c, of_d = _move_value(plan, payoffs, last, 0), _move_value(plan, payoffs, last, 1)
            error += abs(max(of_c, of_d) - plan.values[last])
            on_c, chance = 2 * (of_d > of_c), plan.cooperation[last]
            for outcome in range(4):
                equations[last, outcome] = outcome == last
            equations[last, on_c] -= DISCOUNT * chance
            equations[last, on_c + 1] -= DISCOUNT * (1 - chance)
            equations[last, 4] = chance * payoffs[on_c] + (1 - chance) * payoffs[on_c + 1]
        if error < 1e-10:
            return
        _solve(equations, plan.values)


@lean_kernel
def _move_value(plan: Plan, payoffs: Floats, last: int, move: int) -> float:
    on_c = payoffs[2 * move] + DISCOUNT * plan.values[2 * move]
    on_d = payoffs[2 * move + 1] + DISCOUNT * plan.values[2 * move + 1]
    return on_d + plan.cooperation[last] * (on_c - on_d)


@lean_kernel
def _solve(equations: Floats, unknowns: Floats) -> None:
    """Gauss–Jordan elimination. Discounting makes the diagonal dominant, so no rows swap."""
    for pivot in range(4):
        for row in range(4):
            if row != pivot:
                multiple = equations[row, pivot] / equations[pivot, pivot]
                for column in range(pivot, 5):
                    equations[row, column] -= multiple * equations[pivot, column]
    for row in range(4):
        unknowns[row] = equations[row, 4] / equations[row, row]

"""The best plan against a known strategy, by dynamic programming.

The opponent's state follows from the moves so far, so the responder faces a Markov decision
process over the rows of the opponent's table.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.graphs import closed_groups
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.notation import MAX_STATES
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.play.chain import in_slices, outcome_chances
from axelrod_ewa.play.elimination import ALMOST_NEVER, Floats, expected_totals

# The responder's move, [turn, the opponent's state]. The last row holds from then on.
Plan: TypeAlias = NDArray[np.int8]

# Moves closer in value than this share of the largest payoff tie, and C is played.
TIE = 1e-12


class _Process(NamedTuple):
    chance: Floats  # [state, intended move, the responder's outcome]
    successor: NDArray[np.int32]  # [state, the responder's outcome]
    reward: Floats  # [state, intended move]


def best_plan(opponent: Table, settings: MatchSettings, seat: int) -> tuple[float, Plan]:
    """The most that the player in this seat can expect per turn, and how it gets that."""
    earnings = settings.payoffs.by_outcome(seat)
    scale = abs(earnings).max() or 1.0
    chance, successor = _transitions(opponent, settings.noise)
    process = _Process(chance, successor, chance @ earnings / scale)
    if settings.limit == math.inf or settings.effective_limit < settings.limit:
        payoff, plan = _policy_iteration(process, settings.ending)
    else:
        payoff, plan = _backward_induction(process, int(settings.limit), settings.ending)
    return float(payoff * scale), plan


def machine_of_plan(plan: Plan, opponent: Table, noise: float) -> Machine:
    # An outcome that cannot happen leads where the likeliest does, so that states can merge.
    chance, successor = _transitions(opponent, noise)
    likeliest = np.take_along_axis(successor, chance.argmax(axis=2), axis=1)
    following = np.where(chance > 0, successor[:, None], likeliest[..., None]).tolist()
    situations, number = [(0, 0)], {(0, 0): 0}
    moves, transitions = [], []
    for turn, state in situations:
        checks.count("the best response's number of states", len(number), 1, MAX_STATES)
        move, later = int(plan[turn, state]), min(turn + 1, len(plan) - 1)
        row = [(later, target) for target in following[state][move]]
        if not chance[state, move, 2 - 2 * move : 4 - 2 * move].any():
            row = row[2 * move : 2 * move + 2]
        for situation in row:
            if number.setdefault(situation, len(number)) == len(situations):
                situations.append(situation)
        moves.append(move)
        transitions.append([number[situation] for situation in row])
    return Machine.moore(moves, transitions, name="Best response").minimised()


def shares_of_plan(plan: Plan, opponent: Table, noise: float) -> Floats:
    """The shares of the responder's outcomes, in a match with a turn for each row of the plan."""
    chance, successor = _transitions(opponent, noise)
    counts, states = np.zeros(4), np.zeros(1, np.int64)
    mass: NDArray[Any] = np.ones(1)  # the chance of each of those states
    for moves in plan:
        outcomes = mass[:, None] * chance[states, moves[states]]
        counts += outcomes.sum(axis=0)
        arriving = np.bincount(successor[states].ravel(), outcomes.ravel())
        states = np.flatnonzero(arriving)
        mass = arriving[states]
    return counts / counts.sum()


def _transitions(opponent: Table, noise: float) -> tuple[Floats, NDArray[np.int32]]:
    chances = outcome_chances.py_func(np.array([1.0, 0.0]), opponent.cooperation[:, None], noise)
    return np.stack(chances, axis=2), opponent.successor[:, MIRRORED].copy()


def _backward_induction(process: _Process, turns: int, ending: float) -> tuple[float, Plan]:
    states = len(process.reward)
    checks.fits_in_memory("the best response", turns * states, "give fewer turns, or none")
    plan, value, length = np.empty((turns, states), np.int8), np.zeros(states), 0.0
    for part in in_slices(turns, 2 * states):
        length = _plan_turns(*process, 1 - ending, value, length, plan[turns - part : turns])
        turns -= part
    return value[0] / length, plan


@kernel
def _plan_turns(
    chance: Floats,
    successor: NDArray[np.int32],
    reward: Floats,
    survival: float,
    value: Floats,
    length: float,
    plan: Plan,
) -> float:
    """Fill ``plan`` from its last turn back, updating ``value``. Returns the expected length."""
    later = np.empty(len(value))
    for turn in range(len(plan) - 1, -1, -1):
        length = 1 + survival * length
        for state in range(len(value)):
            later[state] = survival * value[state]
        for state in range(len(value)):
            if_c, if_d = reward[state, 0], reward[state, 1]
            for outcome in range(4):
                if_c += chance[state, 0, outcome] * later[successor[state, outcome]]
                if_d += chance[state, 1, outcome] * later[successor[state, outcome]]
            plan[turn, state] = if_d > if_c + TIE * length
            value[state] = if_d if plan[turn, state] else if_c
    return length


def _policy_iteration(process: _Process, ending: float) -> tuple[float, Plan]:
    """Howard's method for chains with several closed groups: improve the mean, then the surplus."""
    states = np.arange(len(process.reward))
    policy = _backward_induction(process, min(len(states) + 20, 500), ending)[1][0]
    tried = set()
    while policy.tobytes() not in tried:
        tried.add(policy.tobytes())
        mean, surplus = _evaluate(process, policy, ending)
        ahead = np.einsum("smo,so->sm", process.chance, surplus[process.successor])
        gain = np.diff(process.reward + (1 - ending) * ahead)[:, 0]
        gain[abs(gain) <= TIE + 1e-14 * abs(surplus).max()] = 0
        if not ending:
            rise = mean[process.successor] - mean[:, None]
            rise[abs(rise) <= TIE] = 0
            lasting = np.einsum("so,so->s", process.chance[:, 1] - process.chance[:, 0], rise)
            size = np.einsum("smo,so->s", process.chance, abs(rise))
            gain = np.where(abs(lasting) > TIE * size, lasting, gain)
        evaluated, policy = policy, np.where(gain == 0, policy, gain > 0).astype(np.int8)
    return mean[0], evaluated[None]


def _evaluate(process: _Process, policy: NDArray[np.int8], ending: float) -> tuple[Floats, Floats]:
    """From each state: the mean payoff per turn, and a total that ranks states of equal mean."""
    states = np.arange(len(policy))
    chance, reward = process.chance[states, policy], process.reward[states, policy]
    totals = expected_totals(chance, process.successor, ending, reward[:, None])[:, 0]
    mean = totals * max(ending, ALMOST_NEVER)
    if ending:
        return mean, totals
    # In the long run that total is the surplus over the mean until a fixed state of a closed group.
    possible = np.where(chance > 0, process.successor, states[:, None])
    anchored = np.isin(states, [group[0] for group in closed_groups(possible)])
    excess = np.where(anchored, 0, reward - mean)
    return mean, expected_totals(
        chance, process.successor, anchored.astype(float), excess[:, None]
    )[:, 0]

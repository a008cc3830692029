"""A leader, which keeps to a target and punishes departures, and what trial matches show of it."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.learners.s_plus_plus.best_response import best_chance, new_plan, replan
from axelrod_ewa.learners.scaled_game import TARGETS, TIE, Floats, ScaledGame
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import uniform

Target = tuple[int, int]  # the outcome at each of its two steps

_EXTRA_GUILT = 0.1
_RARE = 0.01  # a reply that a leader makes less often than this does not fit it
_HABIT_TURNS = 4000  # of one match with a random player, from which a leader's habits are counted
_TRIALS, _TRIAL_TURNS = 20, 100  # its matches with a best response
_SHORTFALL = 0.04  # a leader that earns this much less than its target there cannot enforce it


class Prospects(NamedTuple):
    """What each of the ``TARGETS`` promises."""

    worth: Floats  # a turn's payoff, or -1 if either player would refuse the target: [target]
    is_enforceable: NDArray[np.bool_]  # [target]
    fits: NDArray[np.bool_]  # whether an opponent leading to it may so reply: [target, last, move]
    aspiration: float


@lean_kernel
def lead_on(
    target: Target, other_payoffs: Floats, step: int, guilt: float, outcome: int
) -> tuple[int, float]:
    """The leader's step after an outcome, and the opponent's guilt: what it has yet to pay back."""
    excess = other_payoffs[outcome] - (other_payoffs[target[0]] + other_payoffs[target[1]]) / 2
    if guilt:
        guilt += excess
        if guilt < TIE and outcome in target:
            step = int(outcome == target[0])
    elif (outcome ^ target[step]) & 1:
        guilt = excess + _EXTRA_GUILT
    else:
        step = 1 - step
    return step, guilt if guilt >= TIE else 0.0


@lru_cache(maxsize=32)
def prospects_in(scaled: ScaledGame) -> Prospects:
    own, other = scaled.of_targets()
    security, other_security = scaled.maximin()[1], scaled.swapped.maximin()[1]
    is_kept = (own > max(security - TIE, TIE)) & (other > max(other_security - TIE, TIE))
    worth = np.where(is_kept, own, -1.0)
    # No expert is ever made for the other targets, so they need no trials.
    is_enforceable, fits = np.zeros(len(TARGETS), bool), np.zeros((len(TARGETS), 4, 2), bool)
    leader, opponent = _Leader.of(scaled), _Leader.of(scaled.swapped)
    for at in np.flatnonzero(is_kept):
        earned = _against_best_response(leader, tuple(TARGETS[at].tolist()))
        is_enforceable[at] = earned > own[at] - _SHORTFALL
        fits[at] = _habits(opponent, tuple(MIRRORED[TARGETS[at]].tolist()))[MIRRORED] >= _RARE

    fairest = np.where(is_kept, np.minimum(own, other), -1).argmax()
    aim = worth[is_enforceable].max() if is_enforceable.any() else worth[fairest]
    return Prospects(worth, is_enforceable, fits, float(max(aim, security)))


class _Leader(NamedTuple):
    payoffs: Floats  # [outcome]
    other_payoffs: Floats  # [outcome]
    attack: float

    @classmethod
    def of(cls, scaled: ScaledGame) -> Self:
        return cls(np.array(scaled.own), np.array(scaled.other), scaled.attack())


def _habits(leader: _Leader, target: Target) -> Floats:
    """The leader as a memory-one strategy: its share of each move after each outcome."""
    # These chances stand only after an outcome that a random player never brings about.
    presumed = np.full(4, leader.attack)
    presumed[[*target]] = 1 - (target[1] >> 1), 1 - (target[0] >> 1)
    counts = _transitions(leader, target, np.full(4, 0.5), 1, _HABIT_TURNS)
    replies = counts.reshape(4, 2, 2).sum(axis=2) + TIE * np.column_stack([presumed, 1 - presumed])
    return replies / replies.sum(axis=1, keepdims=True)


def _against_best_response(leader: _Leader, target: Target) -> float:
    """What the leader earns a turn from an opponent who best responds to its habits."""
    plan, payoffs = new_plan(), leader.other_payoffs[MIRRORED]
    plan.cooperation[:] = _habits(leader, target)[MIRRORED, 0]
    replan(plan, payoffs)
    replies = np.array([best_chance(plan, payoffs, last) for last in MIRRORED.tolist()])
    counts = _transitions(leader, target, replies, _TRIALS, _TRIAL_TURNS)
    return float((leader.payoffs * counts.sum(axis=0)).sum() / counts.sum())


def _transitions(
    leader: _Leader, target: Target, replies: Floats, matches: int, turns: int
) -> Floats:
    """How often each outcome follows each, where the opponent has these chances of C."""
    counts = np.zeros((4, 4))
    _play(target, leader.other_payoffs, leader.attack, replies, matches, turns, counts)
    return counts


@lean_kernel
def _play(
    target: Target,
    other_payoffs: Floats,
    attack: float,
    replies: Floats,
    matches: int,
    turns: int,
    counts: Floats,
) -> None:
    stream = np.uint64(0)  # the same for every seed, so that the experts depend on the game alone
    for match in range(matches):
        step, guilt = match % 2, 0.0
        last = target[0]
        for _ in range(turns):
            stream, own_draw = uniform(stream)
            stream, other_draw = uniform(stream)
            own = int(own_draw >= attack) if guilt else target[step] >> 1
            outcome = 2 * own + (other_draw >= replies[last])
            counts[last, outcome] += 1
            step, guilt = lead_on(target, other_payoffs, step, guilt, outcome)
            last = outcome

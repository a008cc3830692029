"""The hypothesis that the opponent learns: it tries rules, and settles on one that pays.

A *rule* is a reply to each outcome, and its number has a bit for each, which is 1 for D. The way
to treat such a learner is to keep to a rule of one's own, the *policy*, whose best reply suits us.
Rules and policies both read outcomes with the teacher's move first.
"""

from typing import NamedTuple

import numpy as np

from axelrod_ewa.learners.scaled_game import Floats, ScaledGame, slips
from axelrod_ewa.learners.teacher.tuning import Tuning
from axelrod_ewa.native.kernels import lean_kernel

RULES = 16
# The learner may review its rule on any turn (a period of 1), or at a longer fixed period.
PERIODS = 32
TRIAL_TURNS = 16  # for how long a learner is taken to try a rule


class Policies(NamedTuple):
    """A policy's *aim* is the mix of outcomes with a learner who chooses by logit."""

    promise: Floats  # what the teacher earns from the aim: [policy]
    offer: Floats  # what the learner earns from it: [policy]
    chance: Floats  # of C, with some generosity where play has strayed: [policy, last outcome]
    shortcut: Floats  # how many more turns C than D spends on the aim: [policy, last outcome, rule]


class LearnerBeliefs(NamedTuple):
    weight: Floats  # the belief in each: [period − 1, rule]
    earned: Floats  # the total from each policy, with a start for its promise: [policy]
    taught: Floats  # the turns spent on each, with the same start: [policy]


def policies(scaled: ScaledGame, noise: float, tuning: Tuning) -> Policies:
    replies = np.arange(RULES)[:, None] >> np.arange(4) & 1  # [rule, outcome]
    steps = slips(noise)[2 * replies[:, None] + replies]  # [policy, rule, outcome, next outcome]
    visits = np.sum([np.linalg.matrix_power(steps, turn) for turn in range(TRIAL_TURNS)], axis=0)
    shares = visits.mean(axis=2) / TRIAL_TURNS  # [policy, rule, outcome]
    odds = np.exp(tuning.learner_sensitivity * shares @ scaled.other)
    aim = np.einsum("lr,lro->lo", odds / odds.sum(axis=1, keepdims=True), shares).round(9)

    lapses, aims_at_c = tuning.generosity * (aim < 0.25), aim[:, :1] + aim[:, 1:2] > 0.5
    chance = (1 - lapses) * (1 - replies) + lapses * aims_at_c
    progress = np.einsum("lrfo,lo->lrf", visits, aim)  # from each first outcome
    by_reply = progress[:, :, :2] - progress[:, :, 2:]
    shortcut = np.take_along_axis(by_reply, replies[None], axis=2).swapaxes(1, 2).round(9)
    promise, offer = (aim @ np.transpose(scaled)).round(9).T.copy()
    return Policies(promise, offer, chance, np.ascontiguousarray(shortcut))


def new_learner_beliefs(known: Policies, tuning: Tuning) -> LearnerBeliefs:
    periods = np.array([1, *[1 / (PERIODS - 1)] * (PERIODS - 1)]) / 2
    patience = np.full(RULES, tuning.policy_patience)
    return LearnerBeliefs(
        np.outer(periods, np.full(RULES, 1 / RULES)), patience * known.promise, patience
    )


@lean_kernel
def best_policy(learner: LearnerBeliefs) -> int:
    best = 0
    for policy in range(RULES):
        if (
            learner.earned[policy] * learner.taught[best]
            > learner.earned[best] * learner.taught[policy]
        ):
            best = policy
    return best


@lean_kernel
def restlessness(tuning: Tuning, discontent: float, turn: int) -> float:
    """How often the learner starts afresh. It settles with time, unless it could do better."""
    settled = tuning.settling + tuning.settling_rate * turn
    return 1 / settled + tuning.impatience * max(discontent, 0.0) if turn else 1.0


@lean_kernel
def _restart_chance(rate: float, period: int, turn: int) -> float:
    return 0.0 if turn % period else min(period * rate, 1.0)


@lean_kernel
def consult_learner(
    weights: Floats, rate: float, error: float, shortcut: Floats, last: int, turn: int
) -> tuple[float, float]:
    """The chance that the learner plays C, and the expected ``shortcut``."""
    cooperates = expected = total = 0.0
    for period in range(PERIODS):
        restarts = _restart_chance(rate, period + 1, turn)
        for rule in range(RULES):
            weight, keeping = weights[period, rule], error if rule >> last & 1 else 1 - error
            cooperates += weight * (keeping + restarts * (0.5 - keeping))
            expected += weight * (1 - restarts) * shortcut[rule]
            total += weight
    return cooperates / total, expected


@lean_kernel
def revise_learner(
    weights: Floats, rate: float, error: float, last: int, turn: int, other: int, evidence: float
) -> None:
    """Bayes's rule. ``evidence`` is the chance that these beliefs gave to the learner's move."""
    for period in range(PERIODS):
        restarts = _restart_chance(rate, period + 1, turn)
        mean = 1e-30  # never quite 0, since subnormal numbers are slow
        if restarts:
            for rule in range(RULES):
                mean += weights[period, rule] / RULES
        for rule in range(RULES):
            weight = weights[period, rule]
            keeping = weight * (1 - error if rule >> last & 1 == other else error)
            # A fresh start opens with either move, and at even odds has a newly drawn rule.
            afresh = 0.5 * (weight + mean) / 2
            weights[period, rule] = (keeping + restarts * (afresh - keeping)) * (1 / evidence)

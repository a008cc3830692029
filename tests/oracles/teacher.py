"""The teacher's plans and beliefs, written out plainly."""

import itertools
from functools import cache

import numpy as np


def advantage(chance_of_c, after, state, payoffs, noise, discount, turns):
    """What C earns more than D from a model in this state, with the best play afterwards."""

    @cache
    def move_value(state, own, left):
        chances = chance_of_c(state), 1 - chance_of_c(state)
        return sum(
            chance * (payoffs[outcome] + discount * value(after(state, outcome), left - 1))
            for outcome, chance in enumerate(chances, 2 * own)
        )

    def value(state, left):
        if not left:
            return 0
        return max(
            (1 - noise) * move_value(state, own, left) + noise * move_value(state, 1 - own, left)
            for own in (0, 1)
        )

    return move_value(state, 0, turns) - move_value(state, 1, turns)


def tables(known, outcomes):
    """The posterior, the forecast and the advice after these outcomes, in an endless match."""
    models, tuning = known.tables, known.tuning
    weight, state, neglect = models.prior, models.start, 0
    for outcome in outcomes:
        chance = models.cooperation[state].astype(float)
        likelihood = 1 - chance if outcome % 2 else chance
        weight = weight * likelihood / (weight @ likelihood)
        weight = (1 - tuning.drift) * weight + tuning.drift * models.prior
        lead = models.advantage[-1, state]
        overruled = lead > 0 if outcome // 2 else lead < 0
        neglect = np.where(likelihood < 0.5, tuning.humility, 1) * neglect
        neglect = (1 - tuning.neglect_rate) * neglect + tuning.neglect_rate * overruled
        state = models.successor[outcome, state]
    future = sum(tuning.discount**turn for turn in range(2, 129))
    loudness = 1 + tuning.curiosity * future * neglect
    advice = weight @ (loudness * models.advantage[-1, state])
    return weight, weight @ models.cooperation[state], advice


def habit(tuning, outcomes, context):
    """The estimated chance of C after the two outcomes of a context."""
    chance = 0.5
    for depth in range(3):
        moves = [
            outcomes[turn] % 2
            for turn in range(depth, len(outcomes))
            if tuple(outcomes[turn - depth : turn]) == context[2 - depth :]
        ]
        ages = tuning.habit_memory ** np.arange(len(moves))[::-1]
        cooperated = ages @ (1 - np.array(moves))
        chance = (cooperated + tuning.habit_backing * chance) / (ages.sum() + tuning.habit_backing)
    return chance


def learner_evidence(outcomes, rates, error):
    """The chance of a learner's moves, by the forward algorithm for each period of review."""
    rules = [*itertools.product((0, 1), repeat=4)]
    redraw, total = (np.eye(16) + 1 / 16) / 2, 0
    for period in range(1, 33):
        weight = np.full(16, (1 if period == 1 else 1 / 31) / 32)
        for turn, (last, outcome) in enumerate(itertools.pairwise([0, *outcomes])):
            restarts = min(period * rates[turn], 1) if turn % period == 0 else 0
            fits = np.array([1 - error if rule[last] == outcome % 2 else error for rule in rules])
            weight = (1 - restarts) * weight * fits + restarts * weight @ redraw / 2
        total += weight.sum()
    return total

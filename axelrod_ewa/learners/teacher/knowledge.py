"""All that a teacher works out before play, from the game, its seat and the noise."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.scaled_game import Floats, ScaledGame
from axelrod_ewa.learners.teacher import planning
from axelrod_ewa.learners.teacher.convention import fair_target, part_in
from axelrod_ewa.learners.teacher.families import library
from axelrod_ewa.learners.teacher.fixed import TableModels
from axelrod_ewa.learners.teacher.learner import Policies, policies
from axelrod_ewa.learners.teacher.tuning import Tuning

HYPOTHESES = ("fixed strategy", "habits", "learner", "copy")


class Knowledge(NamedTuple):
    tables: TableModels
    policies: Policies
    tuning: Tuning
    payoffs: Floats  # [outcome]
    other_payoffs: Floats  # [outcome]
    prior: Floats  # [hypothesis]
    convention: Floats  # the chance of C: [last outcome]
    horizon: NDArray[np.int64]  # which plan to use: [turns left]
    future: Floats  # the discounted number of turns after this one: [turns left]
    noise: float
    error: float  # the chance that a move is not the model's, through noise or otherwise
    safe_chance: float
    security: float


@lru_cache(maxsize=32)
def knowledge_of(scaled: ScaledGame, seat: int, noise: float, tuning: Tuning) -> Knowledge:
    tables, target = library(), fair_target(scaled, seat)
    error = noise + (1 - 2 * noise) * tuning.error
    cooperation = error + (1 - 2 * error) * tables.cooperation
    models = TableModels(
        cooperation.astype(np.float32),
        np.ascontiguousarray(tables.successor.T),
        planning.advantages(tables, cooperation, scaled, noise, tuning.discount),
        tables.start,
        planning.prior(tables, scaled, target, tuning),
    )
    odds = np.array([1, tuning.habit_odds, tuning.learner_odds, tuning.copy_odds])
    left = np.arange(planning.HORIZONS[-1] + 1)
    return Knowledge(
        models,
        policies(scaled, noise, tuning),
        tuning,
        np.array(scaled.own),
        np.array(scaled.other),
        odds / odds.sum(),
        part_in(target, scaled.is_symmetric),
        np.searchsorted(planning.HORIZONS, left),
        np.cumsum(tuning.discount**left * (left > 1)),
        noise,
        error,
        *scaled.maximin(noise),
    )

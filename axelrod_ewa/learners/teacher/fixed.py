"""The hypothesis that the opponent plays one of the library's tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.scaled_game import Floats
from axelrod_ewa.learners.teacher.tuning import Tuning
from axelrod_ewa.native.kernels import lean_kernel


class TableModels(NamedTuple):
    cooperation: NDArray[np.float32]  # as carried out, with errors and noise: [state]
    successor: NDArray[np.uint32]  # [outcome, state]
    advantage: NDArray[np.float32]  # of C over D: [horizon, state]
    start: NDArray[np.uint32]  # [table]
    prior: Floats  # [table]


class TableBeliefs(NamedTuple):
    """Each is by table."""

    weight: Floats
    state: NDArray[np.uint32]
    neglect: Floats  # how much of its recent advice was not taken, from 0 to 1
    # Its state's, as last consulted. Side by side, they let the revision vectorise.
    cooperation: NDArray[np.float32]
    advantage: NDArray[np.float32]


def new_table_beliefs(models: TableModels) -> TableBeliefs:
    size = len(models.start)
    return TableBeliefs(
        models.prior.copy(), models.start.copy(), np.zeros(size), *np.zeros((2, size), np.float32)
    )


@lean_kernel
def consult_tables(
    models: TableModels, beliefs: TableBeliefs, horizon: int, insistence: float
) -> tuple[float, float]:
    """The chance that the opponent plays C, and the advantage of C with neglect made loud."""
    states, weights, neglects = beliefs.state, beliefs.weight, beliefs.neglect
    cooperations, advantages = models.cooperation, models.advantage[horizon]
    cooperates = defects = advice = 0.0
    for table in range(len(states)):
        state, weight = states[table], weights[table]
        cooperation = beliefs.cooperation[table] = cooperations[state]
        advantage = beliefs.advantage[table] = advantages[state]
        cooperates += weight * cooperation
        defects += weight * (1.0 - cooperation)
        advice += weight * advantage * (1 + insistence * neglects[table])
    return cooperates / (cooperates + defects), advice


@lean_kernel
def revise_tables(
    models: TableModels,
    beliefs: TableBeliefs,
    tuning: Tuning,
    outcome: int,
    evidence: float,
) -> None:
    """Bayes's rule. ``evidence`` is the chance that these beliefs gave to the opponent's move."""
    states, weights, neglects = beliefs.state, beliefs.weight, beliefs.neglect
    priors, successor, humility = models.prior, models.successor[outcome], tuning.humility
    own_sign, other = 1 - 2 * (outcome >> 1), outcome & 1
    kept = (1 - tuning.drift) / evidence
    for table in range(len(states)):
        likelihood = other + (1 - 2 * other) * np.float64(beliefs.cooperation[table])
        weights[table] = weights[table] * (kept * likelihood) + tuning.drift * priors[table]
        # This never quite reaches 0, since subnormal numbers are slow.
        overruled = 1.0 if own_sign * beliefs.advantage[table] < 0 else 1e-30
        neglect = neglects[table] * (humility if likelihood < 0.5 else 1.0)
        neglects[table] = neglect + tuning.neglect_rate * (overruled - neglect)
    for table in range(len(states)):
        states[table] = successor[states[table]]

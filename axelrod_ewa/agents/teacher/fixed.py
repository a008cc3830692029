"""The hypothesis that the opponent plays one of the library's tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.stakes import Floats
from axelrod_ewa.agents.teacher.tuning import Tuning
from axelrod_ewa.runs.kernels import lean_kernel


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


def new_table_beliefs(models: TableModels) -> TableBeliefs:
    return TableBeliefs(models.prior.copy(), models.start.copy(), np.zeros(len(models.start)))


@lean_kernel
def consult_tables(
    models: TableModels, beliefs: TableBeliefs, horizon: int, insistence: float
) -> tuple[float, float]:
    """The chance that the opponent plays C, and the advantage of C with neglect made loud."""
    advantage = models.advantage[horizon]
    cooperates = defects = advice = 0.0
    for table in range(len(beliefs.state)):
        state, weight = beliefs.state[table], beliefs.weight[table]
        cooperates += weight * models.cooperation[state]
        defects += weight * (1.0 - models.cooperation[state])
        advice += weight * advantage[state] * (1 + insistence * beliefs.neglect[table])
    return cooperates / (cooperates + defects), advice


@lean_kernel
def revise_tables(
    models: TableModels,
    beliefs: TableBeliefs,
    tuning: Tuning,
    horizon: int,
    outcome: int,
    evidence: float,
) -> None:
    """Bayes's rule. ``evidence`` is the chance that these beliefs gave to the opponent's move."""
    advantage, successor = models.advantage[horizon], models.successor[outcome]
    own_sign, other = 1 - 2 * (outcome >> 1), outcome & 1
    kept = (1 - tuning.drift) / evidence
    for table in range(len(beliefs.state)):
        state = beliefs.state[table]
        likelihood = other + (1 - 2 * other) * np.float64(models.cooperation[state])
        beliefs.weight[table] *= kept * likelihood
        beliefs.weight[table] += tuning.drift * models.prior[table]
        # This never quite reaches 0, since subnormal numbers are slow.
        overruled = (own_sign * advantage[state] < 0) + 1e-30
        neglect = beliefs.neglect[table] * (tuning.humility if likelihood < 0.5 else 1.0)
        beliefs.neglect[table] = neglect + tuning.neglect_rate * (overruled - neglect)
        beliefs.state[table] = successor[state]

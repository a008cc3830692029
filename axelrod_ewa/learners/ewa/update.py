"""The attraction update: equation 1 of Ioannou and Romero (2012), written once.

Learners stand side by side in *lanes*, so that the processor updates several in one instruction.
A Player is a single lane.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.ewa.inferences import Inferences
from axelrod_ewa.learners.ewa.model import Model, RuleParameters
from axelrod_ewa.native.kernels import aligned_zeros, lean_kernel
from axelrod_ewa.native.lanes import list_changes

_NO_INFERENCE = 2**32 - 1


class Learners(NamedTuple):
    """Beliefs are kept as the latest p and the drift χ(σ − p) of their mean σ from it.

    The drift does not change while p repeats, and its squared length is χ² times the surprise.
    """

    attractions: NDArray[np.float64]  # A: [machine, lane]
    experience: NDArray[np.float64]  # N: [lane]
    clusters: NDArray[np.float64]  # χ: [lane]
    played: NDArray[np.int32]  # the machine in play: [lane]
    due: NDArray[np.bool_]  # an update passes over lanes that are not due: [lane]
    beliefs: NDArray[np.float64]  # [lane, rival]
    drift: NDArray[np.float64]  # [lane, rival]
    squared_drift: NDArray[np.float64]  # [lane]
    # Working space.
    inference: NDArray[np.uint32]  # the latest, if it can be used again: [lane]
    changed: NDArray[np.uint32]  # the lanes that have another inference
    reinforcements: NDArray[np.float64]  # [machine, lane]
    novelty: NDArray[np.float64]  # 1 / N, the weight of the latest cluster: [lane]


def new_learners(model: Model, lanes: int) -> Learners:
    """As ``forget`` leaves them."""
    _, rivals, machines = model.mean_payoffs.shape
    learners = Learners(
        attractions=aligned_zeros((machines, lanes)),
        experience=np.full(lanes, model.settings.initial_experience),
        clusters=np.zeros(lanes),
        played=aligned_zeros((lanes,), np.int32),
        due=np.ones(lanes, np.bool_),
        beliefs=np.zeros((lanes, rivals)),
        drift=np.zeros((lanes, rivals)),
        squared_drift=np.zeros(lanes),
        inference=np.full(lanes, _NO_INFERENCE, np.uint32),
        changed=np.zeros(lanes, np.uint32),
        # Spare lanes keep a lane's entries from all falling in the same few sets of the cache.
        reinforcements=aligned_zeros((machines, lanes + 8 * (lanes % 16 == 0))),
        novelty=aligned_zeros((lanes,)),
    )
    learners.attractions[:] = model.initial_attractions[:, None]
    return learners


@lean_kernel
def forget(
    settings: RuleParameters, initial_attractions: NDArray[np.float64], learners: Learners
) -> None:
    """Put every lane back to the rule's initial attractions and experience."""
    for lane in range(len(learners.inference)):
        learners.experience[lane] = settings.initial_experience
        learners.clusters[lane] = 0
        learners.inference[lane] = _NO_INFERENCE
        learners.due[lane] = True
        for rival in range(learners.drift.shape[1]):
            learners.beliefs[lane, rival] = learners.drift[lane, rival] = 0
    for machine, attraction in enumerate(initial_attractions):
        for lane in range(len(learners.inference)):
            learners.attractions[machine, lane] = attraction


@lean_kernel(forceinline=True, fastmath={"contract"})
def update(
    settings: RuleParameters,
    learners: Learners,
    inferences: Inferences,
    inference_of: NDArray[np.uint32],
) -> None:
    """End a cluster in which each lane played ``played[lane]`` and got ``inference_of[lane]``.

    With N ← φN + 1, equation 1 moves each attraction 1 / N of the way to its reinforcement,
    which is δE, plus (1 − δ)R for the machine that was played.
    """
    attractions, clusters, novelty = learners.attractions, learners.clusters, learners.novelty
    (machines, lanes), due = attractions.shape, learners.due
    # Settled pairs repeat a history, and taking in its inference is the dearest step.
    reusable = 0 if settings.keeps_unattended else inferences.lasting
    for at in range(list_changes(inference_of, learners.inference, learners.changed)):
        lane = learners.changed[at]
        if due[lane]:
            inference = inference_of[lane]
            learners.inference[lane] = inference if inference < reusable else _NO_INFERENCE
            learners.squared_drift[lane] = _revise_beliefs(
                learners, lane, inferences.beliefs[inference]
            )
            _reinforce(
                settings,
                learners,
                lane,
                inferences.forgone[inference],
                inferences.obtained[inference],
            )

    for lane in range(lanes):
        clusters[lane] += due[lane]
        surprise = learners.squared_drift[lane] / (clusters[lane] * clusters[lane])
        decay = 1 - surprise / 2 if math.isnan(settings.decay) else settings.decay
        earlier = learners.experience[lane]
        experience = decay * earlier + 1
        novelty[lane] = 1 / experience if due[lane] else 0.0
        learners.experience[lane] = experience if due[lane] else earlier
    for machine in range(machines):
        for lane in range(lanes):
            gap = learners.reinforcements[machine, lane] - attractions[machine, lane]
            attractions[machine, lane] += gap * novelty[lane]
    if inferences.attends_played:
        return
    for lane in range(lanes):
        played, inference = np.uint64(learners.played[lane]), inference_of[lane]
        obtained = inferences.obtained[inference]
        attention = _attention(settings, inferences.forgone[inference, played], obtained)
        if attention < 1:
            attractions[played, lane] += (1 - attention) * obtained * novelty[lane]


@lean_kernel(forceinline=True)
def _attention(settings: RuleParameters, forgone: float, obtained: float) -> float:
    """δ: fixed, or else 1 for a machine that would have done at least as well and 0 if not."""
    self_tuned = 1.0 if forgone >= obtained - settings.tolerance else 0.0
    return self_tuned if math.isnan(settings.attention) else settings.attention


@lean_kernel(forceinline=True, fastmath={"reassoc", "contract"})
def _revise_beliefs(learners: Learners, lane: int, latest: NDArray[np.float64]) -> float:
    beliefs, drift, clusters = learners.beliefs[lane], learners.drift[lane], learners.clusters[lane]
    squared_drift = 0.0
    for rival in range(len(latest)):
        belief = latest[rival]
        drift[rival] = moved = drift[rival] + clusters * (beliefs[rival] - belief)
        beliefs[rival] = belief
        squared_drift += moved * moved
    return squared_drift


@lean_kernel(forceinline=True)
def _reinforce(
    settings: RuleParameters,
    learners: Learners,
    lane: int,
    forgone: NDArray[np.float64],
    obtained: float,
) -> None:
    for machine in range(len(forgone)):
        attention = _attention(settings, forgone[machine], obtained)
        learners.reinforcements[machine, lane] = attention * forgone[machine]
    if settings.keeps_unattended:
        for machine in range(len(forgone)):
            if machine != learners.played[lane]:
                kept = 1 - _attention(settings, forgone[machine], obtained)
                learners.reinforcements[machine, lane] += kept * learners.attractions[machine, lane]

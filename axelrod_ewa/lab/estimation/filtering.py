"""The forward filter over the hidden machines.

Beliefs, forgone payoffs and the decay follow from the observed moves, so the machine played in a
cluster matters later only through its own reinforcement. Each *lane* holds the attractions after
some sequences of machines. A cluster multiplies the sequences by the number of machines, and the
filter brings them back to the number of lanes in one of two ways:

- Merging: sequences that end in the same machines share a lane, with their summed chance and
  mean attractions. This is smooth in the parameters, and exact until sequences outnumber lanes.
- Sampling: the lanes are particles. This is unbiased for the likelihood, but noisy.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.learners.ewa.choice import Odds, weigh
from axelrod_ewa.learners.ewa.inferences import Inferences
from axelrod_ewa.learners.ewa.model import Model
from axelrod_ewa.learners.ewa.update import Learners, forget, update
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import uniform

# Keeps the logarithm finite where the parameters make the data all but impossible.
_LEAST_CHANCE = 1e-290


class Clusters(NamedTuple):
    first: NDArray[np.int64]  # [subject, and one past the last]
    choices: NDArray[np.int64]  # [cluster]
    mismatches: NDArray[np.int32]  # [cluster, machine]
    teaches: NDArray[np.bool_]  # [cluster]: whether an update follows that later choices show


class Lanes(NamedTuple):
    chance: Floats  # [lane]
    inference_of: NDArray[np.uint32]  # [lane]
    # Working space.
    joint: Floats  # [lane, machine]
    merged: Floats  # [machine, lane]
    fit: Floats  # [machine]
    powers: Floats  # [mismatches]


def new_lanes(learners: Learners, tremble: float, longest: int) -> Lanes:
    machines, count = learners.attractions.shape
    return Lanes(
        np.zeros(count),
        np.zeros(count, np.uint32),
        np.zeros((count, machines)),
        np.zeros((machines, count)),
        np.zeros(machines),
        (tremble / (1 - tremble)) ** np.arange(longest + 1.0),
    )


@lean_kernel
def run_filter(
    model: Model,
    clusters: Clusters,
    inferences: Inferences,
    subjects: NDArray[np.int64],
    streams: NDArray[np.uint64],
    tremble: float,
    learners: Learners,
    odds: Odds,
    lanes: Lanes,
    totals: Floats,
) -> None:
    """Add up each subject's log-likelihood: by sampling, given a stream each, or else merging."""
    for at, subject in enumerate(subjects):
        forget(model.settings, model.initial_attractions, learners)
        lanes.chance.fill(0)
        lanes.chance[0] = 1
        for cluster in range(clusters.first[subject], clusters.first[subject + 1]):
            mismatches = clusters.mismatches[cluster]
            fewest = mismatches[0]
            for count in mismatches:
                fewest = min(fewest, count)
            for machine in range(len(mismatches)):
                lanes.fit[machine] = lanes.powers[mismatches[machine] - fewest]
            weigh(model.settings, learners.attractions, odds)
            totals[at] += (
                math.log(_condition(odds, lanes))
                + fewest * math.log(tremble)
                + (clusters.choices[cluster] - fewest) * math.log1p(-tremble)
            )
            if clusters.teaches[cluster]:
                if len(streams):
                    streams[at] = _sample(learners, lanes, streams[at])
                else:
                    _merge_oldest(learners, lanes)
                lanes.inference_of.fill(cluster)
                update(model.settings, learners, inferences, lanes.inference_of)


@lean_kernel(fastmath={"reassoc", "contract"})
def _condition(odds: Odds, lanes: Lanes) -> float:
    """Weigh each lane and next machine by the cluster's choices; return those choices' chance."""
    chance, joint = lanes.chance, lanes.joint
    total = 0.0
    for lane in range(len(chance)):
        prior, posterior = chance[lane] / odds.totals[lane], 0.0
        for machine in range(len(lanes.fit)):
            both = prior * max(odds.weights[machine, lane] * lanes.fit[machine], _LEAST_CHANCE)
            joint[lane, machine] = both
            posterior += both
        chance[lane] = posterior
        total += posterior
    for lane in range(len(chance)):
        chance[lane] /= total
        for machine in range(len(lanes.fit)):
            joint[lane, machine] *= 1 / total
    return total


@lean_kernel(fastmath={"contract"})
def _merge_oldest(learners: Learners, lanes: Lanes) -> None:
    """Move on one cluster. A lane's number has a digit for each machine, the oldest first."""
    attractions, chance, joint, merged = (
        learners.attractions,
        lanes.chance,
        lanes.joint,
        lanes.merged,
    )
    machines, count = attractions.shape
    chance.fill(0)
    merged.fill(0)
    for lane in range(count):
        shifted = lane * machines % count
        source = joint[lane]
        for played in range(machines):
            chance[shifted + played] += source[played]
            learners.played[shifted + played] = played
        for machine in range(machines):
            attraction, target = attractions[machine, lane], merged[machine, shifted:]
            for played in range(machines):
                target[played] += source[played] * attraction
    for machine in range(machines):
        for lane in range(count):
            attractions[machine, lane] = merged[machine, lane] / max(chance[lane], _LEAST_CHANCE)


@lean_kernel
def _sample(learners: Learners, lanes: Lanes, stream: np.uint64) -> np.uint64:
    """Move on one cluster, by drawing a machine and a lane from each equal slice of the chance.

    Machines vary slowest. The other way round, like lanes would each fill a slice of their own.
    """
    attractions, drawn = learners.attractions, lanes.merged
    machines, count = attractions.shape
    parent, played, passed = 0, 0, lanes.joint[0, 0]
    for lane in range(count):
        stream, offset = uniform(stream)
        while passed < (lane + offset) / count and (parent, played) != (count - 1, machines - 1):
            parent, played = (parent + 1, played) if parent + 1 < count else (0, played + 1)
            passed += lanes.joint[parent, played]
        learners.played[lane] = played
        for machine in range(machines):
            drawn[machine, lane] = attractions[machine, parent]
    lanes.chance.fill(1 / count)
    for machine in range(machines):
        for lane in range(count):
            attractions[machine, lane] = drawn[machine, lane]
    return stream

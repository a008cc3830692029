"""Pairs of machines that play whole clusters, many side by side."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.model import Settings
from axelrod_ewa.machines.deterministic import MoveTables, play_turn
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import below
from axelrod_ewa.simulation.histories import trembles

# A history's key is two set bits and then two bits a turn, so it fits a word up to this length.
_LONGEST_KEYED = 31


class Meetings(NamedTuple):
    """Where pairs stand in time. With random lengths, only some begin a cluster at each step."""

    noise_streams: NDArray[np.uint64]  # [pair]
    clocks: NDArray[np.uint64]  # the streams that draw cluster lengths: [pair]
    ends: NDArray[np.int64]  # the turn at which the latest cluster ends: [pair]
    outcomes: NDArray[np.uint8]  # a ring of the latest turns: [turn % its length, pair]
    history: NDArray[np.uint32]  # which of a table's histories ``outcomes`` holds: [pair]


class Batch(NamedTuple):
    """The clusters that began at one step, packed to the left."""

    pairs: NDArray[np.uint32]  # [cluster]
    lengths: NDArray[np.int64]  # [cluster]
    outcomes: NDArray[np.uint8]  # [turn of the cluster, cluster]
    keys: NDArray[np.uint64]  # the outcomes as one word, or 0 if they are too many: [cluster]
    # Working space.
    states: NDArray[np.uint32]  # [seat, cluster]
    noise_streams: NDArray[np.uint64]  # [cluster]


def new_meetings(settings: Settings, pairs: int) -> tuple[Meetings, Batch]:
    shortest, longest = settings.shortest_cluster, settings.longest_cluster
    outcomes = np.zeros((longest, pairs), np.uint8)
    # Clusters of one length begin together and in order, so the batch is the ring.
    ring = outcomes if shortest == longest else np.zeros((longest + shortest - 1, pairs), np.uint8)
    meetings = Meetings(
        np.zeros(pairs, np.uint64),
        np.zeros(pairs, np.uint64),
        np.zeros(pairs, np.int64),
        ring,
        np.full(pairs, 2**32 - 1, np.uint32),
    )
    return meetings, Batch(
        np.zeros(pairs, np.uint32),
        np.zeros(pairs, np.int64),
        outcomes,
        np.zeros(pairs, np.uint64),
        np.zeros((2, pairs), np.uint32),
        np.zeros(pairs, np.uint64),
    )


@lean_kernel
def play_batch(
    settings: Settings,
    machines: MoveTables,
    opponents: MoveTables,
    played: tuple[NDArray[np.int64], NDArray[np.int64]],
    noise: float,
    now: int,
    meetings: Meetings,
    batch: Batch,
) -> int:
    """Play the next cluster of each pair whose last has ended by ``now``; return how many."""
    count = 0
    for pair in range(len(meetings.ends)):
        batch.pairs[np.uint64(count)] = pair
        count += meetings.ends[pair] <= now
    choices = settings.longest_cluster - settings.shortest_cluster + 1
    states, other_states, longest = batch.states[0], batch.states[1], 0
    for at in range(count):
        pair, extra = batch.pairs[at], 0
        if choices > 1:
            meetings.clocks[pair], extra = below(meetings.clocks[pair], choices)
        batch.lengths[at] = length = settings.shortest_cluster + extra
        batch.keys[at], longest = 3, max(longest, length)
        batch.noise_streams[at] = meetings.noise_streams[pair]
        states[at] = machines.start[np.uint64(played[0][pair])]
        other_states[at] = opponents.start[np.uint64(played[1][pair])]

    # A turn waits for the one before, so the clusters take turns. Short ones run on unheeded.
    for turn in range(longest):
        outcomes = batch.outcomes[turn]
        for at in range(count):
            stream = batch.noise_streams[at]
            advanced, outcomes[at] = trembles(stream, noise)
            batch.noise_streams[at] = stream + (advanced - stream) * (turn < batch.lengths[at])
        for at in range(count):
            outcomes[at], states[at], other_states[at] = play_turn(
                machines, opponents, states[at], other_states[at], outcomes[at]
            )
        if turn < _LONGEST_KEYED:
            for at in range(count):
                batch.keys[at] = batch.keys[at] << np.uint64(2) | outcomes[at]

    for at in range(count):
        pair = batch.pairs[at]
        if choices > 1:
            place, size = np.uint64(meetings.ends[pair]), np.uint64(len(meetings.outcomes))
            place %= size
            for turn in range(longest):
                meetings.outcomes[place, pair] = batch.outcomes[turn, at]
                place += np.uint64(1)
                place = place if place < size else np.uint64(0)
        unheeded = min(longest, _LONGEST_KEYED) - batch.lengths[at]
        batch.keys[at] = (
            batch.keys[at] >> np.uint64(2 * unheeded) if unheeded >= 0 else np.uint64(0)
        )
        meetings.ends[pair] += batch.lengths[at]
        meetings.noise_streams[pair] = batch.noise_streams[at]
    return count

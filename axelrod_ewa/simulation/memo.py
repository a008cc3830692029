"""Inferences kept as they are met, for runs whose histories are too many to list beforehand.

Noise or random lengths make countless histories possible, yet most clusters repeat an earlier one.
A new history, in turn, mostly has the *gist* of an earlier one: the same rivals fit it best, and it
has as many of each outcome, so that it teaches the same. A memo never changes a result.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.ewa.inferences import Inferences, draw_inference, new_inferences
from axelrod_ewa.learners.ewa.model import Model
from axelrod_ewa.learners.ewa.replay import count_mismatches
from axelrod_ewa.machines.deterministic import swapped
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.simulation.meetings import Batch

_MAX_HISTORIES = 2**14
_MAX_INFERENCES = 2**12
_MAX_BYTES = 30e6
_KEY, _INFERENCE = range(2)
_NO_KEY = np.uint64(0)
_COUNT_BITS = 5  # enough for any cluster that is short enough to have a key
_SECOND_MOVES = np.uint64(0x5555555555555555)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Memo(NamedTuple):
    """Two hash tables, each ``[slot, key or inference]``. A full one takes no more."""

    by_history: NDArray[np.uint64]
    by_gist: NDArray[np.uint64]
    kept: NDArray[np.int64]  # how many histories, and how many inferences
    # Working space.
    missed: NDArray[np.uint32]  # clusters of the batch
    outcomes: NDArray[np.uint8]  # [turn]


def new_memo(model: Model, pairs: int, updates: int) -> tuple[Memo, Inferences]:
    """After the lasting inferences comes a spare for each seat and pair, for any not kept."""
    _, rivals, machines = model.mean_payoffs.shape
    inferences = min(updates, _MAX_INFERENCES, int(_MAX_BYTES / (8 * (rivals + machines))))
    by_history, by_gist = (
        np.zeros((2 << (count - 1).bit_length(), 2), np.uint64)
        for count in (min(updates, _MAX_HISTORIES), inferences)
    )
    outcomes = np.zeros(model.settings.longest_cluster, np.uint8)
    memo = Memo(by_history, by_gist, np.zeros(2, np.int64), np.zeros(pairs, np.uint32), outcomes)
    return memo, new_inferences(model, inferences + 2 * pairs, lasting=inferences)


@lean_kernel(forceinline=False)
def find_inferences(
    model: Model,
    memo: Memo,
    inferences: Inferences,
    batch: Batch,
    clusters: tuple[int, int],
    seat: int,
    inference_of: NDArray[np.uint32],
) -> None:
    """Set ``inference_of[pair]`` for one seat of a range of the batch's clusters."""
    # Most are in their first slot. Without a branch, the processor looks for many at once.
    misses = 0
    for at in range(np.uint64(clusters[0]), np.uint64(clusters[1])):
        key = _as_seen_from(seat, batch.keys[at])
        slot = _first_slot(memo.by_history, key)
        inference_of[batch.pairs[at]] = memo.by_history[slot, _INFERENCE]
        memo.missed[np.uint64(misses)] = at
        misses += (memo.by_history[slot, _KEY] != key) | (key == _NO_KEY)

    for at in memo.missed[:misses]:
        key, pair = _as_seen_from(seat, batch.keys[at]), batch.pairs[at]
        slot = _slot_of(memo.by_history, key)
        if memo.by_history[slot, _KEY] != _NO_KEY:
            inference_of[pair] = memo.by_history[slot, _INFERENCE]
            continue

        outcomes = memo.outcomes[: batch.lengths[at]]
        for turn in range(len(outcomes)):
            outcome = batch.outcomes[turn, at]
            outcomes[turn] = swapped(outcome) if seat else outcome
        gist = _gist(model, outcomes, inferences.mismatches) if key != _NO_KEY else _NO_KEY
        gist_slot = _slot_of(memo.by_gist, gist)
        if memo.by_gist[gist_slot, _KEY] != _NO_KEY:
            inference = np.int64(memo.by_gist[gist_slot, _INFERENCE])
        else:
            inference = inferences.lasting + 2 * pair + seat
            if key != _NO_KEY and memo.kept[1] < inferences.lasting:
                inference, memo.kept[1] = memo.kept[1], memo.kept[1] + 1
                memo.by_gist[gist_slot, _KEY], memo.by_gist[gist_slot, _INFERENCE] = gist, inference
            draw_inference(model, outcomes, inferences, inference)
        if inference < inferences.lasting and 2 * memo.kept[0] < len(memo.by_history):
            memo.by_history[slot, _KEY], memo.by_history[slot, _INFERENCE] = key, inference
            memo.kept[0] += 1
        inference_of[pair] = inference


@lean_kernel(forceinline=True)
def _as_seen_from(seat: int, key: np.uint64) -> np.uint64:
    one = np.uint64(1)
    return (key & _SECOND_MOVES) << one | (key >> one) & _SECOND_MOVES if seat else key


@lean_kernel(forceinline=True)
def _first_slot(table: NDArray[np.uint64], key: np.uint64) -> np.uint64:
    return (key * _HASH_FACTOR >> np.uint64(44)) & np.uint64(len(table) - 1)


@lean_kernel(forceinline=True)
def _slot_of(table: NDArray[np.uint64], key: np.uint64) -> np.uint64:
    """Where the key is, or else the empty slot where it belongs."""
    slot = _first_slot(table, key)
    while table[slot, _KEY] != key and table[slot, _KEY] != _NO_KEY:
        slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
    return slot


@lean_kernel(forceinline=True)
def _gist(model: Model, outcomes: NDArray[np.uint8], mismatches: NDArray[np.int64]) -> np.uint64:
    """The count of each outcome, and a bit for each rival that fits best, if those fit a word."""
    rivals = len(mismatches)
    if rivals + 4 * _COUNT_BITS > 64 or not math.isinf(model.settings.belief_sensitivity):
        return _NO_KEY
    count_mismatches(model.replays, model.rivals.start, outcomes, mismatches)
    counts, best, fewest = 0, 0, len(outcomes)
    for turn in range(len(outcomes)):
        counts += 1 << _COUNT_BITS * outcomes[turn]
    for rival in range(rivals):
        fewest = min(fewest, mismatches[rival])
    for rival in range(rivals):
        best |= (mismatches[rival] == fewest) << rival
    return np.uint64(best << 4 * _COUNT_BITS | counts)

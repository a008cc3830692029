"""Tables fitted to recorded matches, which stand in for opponents that are too costly to play.

A *record* holds, for each turn, the opponent's outcome plus 4 if it meant to defect. A stand-in
multiplies together the features that best predict those intentions. Its states fall into *cells*,
one for each combination of the features' levels, and each cell has a chance of cooperating.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.training.features import Feature, features

Records: TypeAlias = NDArray[np.uint8]  # [match, turn]

_MAX_STATES = 8192
_MAX_FEATURES = 7
# A cell's chance leans on that of the cell it was split from, as if on this many observations.
_PRIOR_WEIGHT = 3.0
# The log-likelihood that a feature must add.
_MIN_EVIDENCE = 8.0


def fit_stand_in(records: Records) -> Table:
    """Add the most telling feature that fits, again and again, until none helps."""
    model = Feature(np.zeros((1, 4), np.int32), np.zeros(1, np.int32))
    cooperation = np.array([(np.count_nonzero(records < 4) + 0.5) / (records.size + 1)])
    candidates = list(features(records.shape[1]))
    cells = np.empty(records.shape, np.int32)
    for _ in range(_MAX_FEATURES):
        _fill_levels(model, records, cells)
        tallies = [_tally(cells, len(cooperation), each, records) for each in candidates]
        evidence = np.array([_evidence(tally, cooperation) for tally in tallies])
        spent = set()
        for index in np.argsort(-evidence, kind="stable"):
            if evidence[index] < _MIN_EVIDENCE:
                return Table(cooperation[model.level], model.successor)
            spent.add(index)
            product = _product(model, candidates[index])
            if len(product[0]) <= _MAX_STATES:
                model, cooperation = _refined(product, tallies[index], cooperation)
                break
        candidates = [each for index, each in enumerate(candidates) if index not in spent]
    return Table(cooperation[model.level], model.successor)


def _refined(
    product: tuple[NDArray[np.int32], NDArray[np.int32]],
    tally: NDArray[np.int32],
    cooperation: NDArray[np.float64],
) -> tuple[Feature, NDArray[np.float64]]:
    successor, split_cell = product
    chances = (tally[..., 0] + _PRIOR_WEIGHT * cooperation[:, None]) / (
        tally.sum(axis=2) + _PRIOR_WEIGHT
    )
    kept, cell = np.unique(split_cell, return_inverse=True)
    return Feature(successor, cell.astype(np.int32)), chances.ravel()[kept].clip(1e-9, 1 - 1e-9)


def with_recall(stand_in: Table, records: Records) -> Table:
    """A deterministic stand-in that makes no mistake along any recorded history."""
    room = 1 + len(stand_in.cooperation) + records.size
    chances, following = np.empty(room), np.empty((room, 4), np.int32)
    size = _graft_histories(
        np.rint(stand_in.cooperation), stand_in.successor, records, chances, following
    )
    return Table(chances[:size], following[:size])


def _tally(
    cells: NDArray[np.int32], n_cells: int, feature: Feature, records: Records
) -> NDArray[np.int32]:
    """How often each move was meant, by cell and by the feature's level."""
    tally = np.zeros((n_cells, feature.level.max() + 1, 2), np.int32)
    _fill_tally(cells, feature, records, tally)
    return tally


def _product(model: Feature, feature: Feature) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The successors and the split cells of both run together; cut off just past the limit."""
    room = _MAX_STATES + 5
    successor, cell = np.empty((room, 4), np.int32), np.empty(room, np.int32)
    size = _fill_product(model, feature, successor, cell)
    return successor[:size], cell[:size]


@kernel
def _fill_levels(feature: Feature, records: Records, levels: NDArray[np.int32]) -> None:
    for match in range(len(records)):
        state = 0
        for turn in range(records.shape[1]):
            levels[match, turn] = feature.level[state]
            state = feature.successor[state, records[match, turn] & 3]


@kernel
def _fill_tally(
    cells: NDArray[np.int32], feature: Feature, records: Records, tally: NDArray[np.int32]
) -> None:
    successor, level = feature
    states = np.zeros(len(records), np.uint32)
    for turn in range(records.shape[1]):
        for match in range(len(records)):
            state, record = states[match], records[match, turn]
            tally[
                np.uint32(cells[match, turn]), np.uint32(level[state]), np.uint8(record >> 2)
            ] += 1
            states[match] = successor[state, np.uint8(record & 3)]


@kernel
def _evidence(tally: NDArray[np.int32], cooperation: NDArray[np.float64]) -> float:
    """The log Bayes factor for splitting every cell, under a beta prior about its old chance."""
    evidence = 0.0
    for cell in range(len(tally)):
        for level in range(tally.shape[1]):
            seen = tally[cell, level, 0] + tally[cell, level, 1]
            if seen < 2:
                continue
            evidence += math.lgamma(_PRIOR_WEIGHT) - math.lgamma(_PRIOR_WEIGHT + seen)
            for move, chance in enumerate((cooperation[cell], 1 - cooperation[cell])):
                count, prior = tally[cell, level, move], _PRIOR_WEIGHT * chance
                if count:
                    evidence += math.lgamma(prior + count) - math.lgamma(prior)
                    evidence -= count * math.log(chance)
    return evidence


@kernel
def _fill_product(
    model: Feature, feature: Feature, successor: NDArray[np.int32], cell: NDArray[np.int32]
) -> int:
    n_levels = feature.level.max() + 1
    number = np.zeros((len(model.level), len(feature.level)), np.int16)  # from 1; 0 is unseen
    pairs = np.zeros((len(cell), 2), np.int32)
    number[0, 0] = 1
    state, found = 0, 1
    while state < found <= _MAX_STATES:
        left, right = pairs[state, 0], pairs[state, 1]
        cell[state] = model.level[left] * n_levels + feature.level[right]
        for outcome in range(4):
            pair = model.successor[left, outcome], feature.successor[right, outcome]
            if not number[pair]:
                pairs[found, 0], pairs[found, 1] = pair
                found += 1
                number[pair] = found
            successor[state, outcome] = number[pair] - 1
        state += 1
    return found


@kernel
def _graft_histories(
    cooperation: NDArray[np.float64],
    successor: NDArray[np.int32],
    records: Records,
    chances: NDArray[np.float64],
    following: NDArray[np.int32],
) -> int:
    """Put a tree of histories before a table, each branch as long as the table errs on it.

    The result is so many rows of ``chances`` and ``following`` as are returned.
    """
    n_table = len(cooperation)
    # State 0 is the tree's root, a copy of the table's start. The table follows, then the tree.
    for state in range(n_table + 1):
        chances[state] = cooperation[max(state - 1, 0)]
        for outcome in range(4):
            following[state, outcome] = successor[max(state - 1, 0), outcome] + 1
    size = n_table + 1
    for record in records:
        state, last_error = 0, -1
        for turn in range(len(record)):
            if chances[state] == record[turn] >> 2:
                last_error = turn
            state = following[state, record[turn] & 3]
        node = 0
        for turn in range(last_error + 1):
            chances[node] = 1 - (record[turn] >> 2)
            child = following[node, record[turn] & 3]
            if turn < last_error and child <= n_table:
                chances[size] = chances[child]
                for outcome in range(4):
                    following[size, outcome] = following[child, outcome]
                following[node, record[turn] & 3] = child = size
                size += 1
            node = child
    return size

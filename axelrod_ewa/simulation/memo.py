"""Lessons kept as they are met, for runs whose histories are too many to list beforehand.

Slight noise or random lengths make countless histories possible, yet a few thousand of them make
up most of the play. A memo never changes a result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.lessons import Lessons, draw_lesson, new_lessons
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.machines.deterministic import swapped
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.simulation.meetings import Batch

_MAX_LESSONS = 2**13
_MAX_BYTES = 30e6
_NO_KEY = np.uint64(0)
_SECOND_MOVES = np.uint64(0x5555555555555555)
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


class Memo(NamedTuple):
    """A hash table from the key of a history to its lesson. When it is full, it takes no more."""

    keys: NDArray[np.uint64]  # [slot]
    lesson: NDArray[np.uint32]  # [slot]
    kept: NDArray[np.int64]  # the number of lessons, as its only entry
    outcomes: NDArray[np.uint8]  # working space: [turn]


def new_memo(model: Model, pairs: int, updates: int) -> tuple[Memo, Lessons]:
    """After the lasting lessons comes a spare for each seat and pair, for one that is not kept."""
    _, rivals, machines = model.mean_payoffs.shape
    capacity = min(updates, _MAX_LESSONS, int(_MAX_BYTES / (8 * (rivals + machines))))
    slots = 4 << capacity.bit_length()
    memo = Memo(
        np.zeros(slots, np.uint64),
        np.zeros(slots, np.uint32),
        np.zeros(1, np.int64),
        np.zeros(model.settings.longest_cluster, np.uint8),
    )
    return memo, new_lessons(model, capacity + 2 * pairs, lasting=capacity)


@lean_kernel
def find_lessons(
    model: Model,
    memo: Memo,
    lessons: Lessons,
    batch: Batch,
    count: int,
    seat: int,
    lesson_of: NDArray[np.uint32],
) -> None:
    """Set ``lesson_of[pair]`` for one seat of the batch's first ``count`` clusters."""
    last_slot = np.uint64(len(memo.keys) - 1)
    for at in range(count):
        key, pair = batch.keys[at], batch.pairs[at]
        if seat:
            key = (key & _SECOND_MOVES) << np.uint64(1) | (key >> np.uint64(1)) & _SECOND_MOVES
        slot = (key * _HASH_FACTOR >> np.uint64(44)) & last_slot
        while memo.keys[slot] != key and memo.keys[slot] != _NO_KEY:
            slot = (slot + np.uint64(1)) & last_slot
        if memo.keys[slot] != _NO_KEY:
            lesson_of[pair] = memo.lesson[slot]
            continue
        lesson = lessons.lasting + 2 * pair + seat
        if key != _NO_KEY and memo.kept[0] < lessons.lasting:
            lesson = memo.kept[0]
            memo.keys[slot], memo.lesson[slot], memo.kept[0] = key, lesson, lesson + 1
        outcomes = memo.outcomes[: batch.lengths[at]]
        for turn in range(len(outcomes)):
            outcome = batch.outcomes[turn, at]
            outcomes[turn] = swapped(outcome) if seat else outcome
        draw_lesson(model, outcomes, lessons, lesson)
        lesson_of[pair] = lesson

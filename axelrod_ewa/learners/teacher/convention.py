"""What two teachers settle on, once each believes that the other reasons as it does."""

import numpy as np

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.learners.scaled_game import TARGETS, Floats, ScaledGame


def fair_target(scaled: ScaledGame, seat: int) -> tuple[int, int]:
    """The target that is best for the poorer player, and then for the two together."""
    if seat and not scaled.is_symmetric:  # both must break ties the same way
        first, second = MIRRORED[[*fair_target(scaled.swapped, 0)]].tolist()
        return first, second
    own, other = scaled.of_targets()
    merits = np.minimum(own, other) + 1e-3 * (own + other)
    if scaled.is_symmetric:  # the players may not know their seats, so both must have the same part
        merits[(np.sort(MIRRORED[TARGETS]) != TARGETS).any(axis=1)] = -1
    first, second = TARGETS[merits.round(9).argmax()].tolist()
    return first, second


def part_in(target: tuple[int, int], is_symmetric: bool) -> Floats:
    """The chance of C after each outcome. Equals who must take turns toss a coin until they do."""
    first, second = target
    chances = np.full(4, 0.5 if is_symmetric and first != second else 1.0 - (first >> 1))
    chances[first], chances[second] = 1 - (second >> 1), 1 - (first >> 1)
    return chances

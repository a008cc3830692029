"""From attractions to the choice of a machine."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.model import Settings
from axelrod_ewa.agents.ewa.update import Learners
from axelrod_ewa.runs.kernels import aligned_zeros, lean_kernel
from axelrod_ewa.runs.streams import random_bits


class Odds(NamedTuple):
    """The chance of a machine is ``weights[machine, lane] / totals[lane]``."""

    weights: NDArray[Any]
    totals: NDArray[Any]
    highest: NDArray[np.float64]  # working space: [2, lane]


class Dice(NamedTuple):
    streams: NDArray[np.uint64]  # [lane]
    # Working space: [lane].
    threshold: NDArray[np.float32]
    passed: NDArray[np.float32]
    chosen: NDArray[np.int32]


def new_odds(learners: Learners, precision: type = np.float64) -> Odds:
    """Draws use ``np.float32``, which is right to one part in a million and far quicker."""
    _, lanes = shape = learners.attractions.shape
    return Odds(
        aligned_zeros(shape, precision),
        aligned_zeros((lanes,), precision),
        aligned_zeros((2, lanes)),
    )


def new_dice(lanes: int) -> Dice:
    return Dice(
        *(aligned_zeros((lanes,), kind) for kind in (np.uint64, np.float32, np.float32, np.int32))
    )


def choice_probabilities(settings: Settings, learners: Learners) -> NDArray[np.float64]:
    """``[machine, lane]``, in full precision."""
    odds = new_odds(learners)
    weigh(settings, learners.attractions, odds)
    return odds.weights / odds.totals


@lean_kernel(forceinline=True, fastmath={"contract"})
def weigh(settings: Settings, attractions: NDArray[np.float64], odds: Odds) -> None:
    """Logit or proportional weights, relative to the best machine's so that none overflows."""
    weights, totals = odds.weights, odds.totals
    machines, lanes = attractions.shape
    best = attractions[0]
    for machine in range(1, machines):
        # Two rows take turns, as a maximum in place compiles to a slow masked store.
        so_far, best = best, odds.highest[machine % 2]
        for lane in range(lanes):
            best[lane] = max(so_far[lane], attractions[machine, lane])

    if settings.proportional_choice:
        for machine in range(machines):
            for lane in range(lanes):
                share = attractions[machine, lane] / best[lane]
                weights[machine, lane] = share if best[lane] > 0 else 1
    else:
        for machine in range(machines):
            for lane in range(lanes):
                gap = attractions[machine, lane] - best[lane]
                exponent = settings.sensitivity * gap if gap < -settings.tolerance else 0.0
                weights[machine, lane] = exponent
        for index in range(weights.size):
            weights.flat[index] = _exp(weights.flat[index])

    for lane in range(lanes):
        totals[lane] = weights[0, lane]
    for machine in range(1, machines):
        for lane in range(lanes):
            totals[lane] += weights[machine, lane]


@lean_kernel(forceinline=True)
def choose(settings: Settings, learners: Learners, odds: Odds, dice: Dice) -> None:
    """Draw each due lane's next machine into ``learners.played``."""
    weigh(settings, learners.attractions, odds)
    machines, lanes = learners.attractions.shape
    for lane in range(lanes):
        stream = dice.streams[lane]
        advanced, bits = random_bits(stream)
        dice.streams[lane] = stream + (advanced - stream) * learners.due[lane]
        chance = np.float32(np.int32(bits >> np.uint64(40))) * np.float32(2.0**-24)
        dice.threshold[lane] = chance * odds.totals[lane]
        dice.passed[lane], dice.chosen[lane] = 0, 0
    for machine in range(machines - 1):
        for lane in range(lanes):
            dice.passed[lane] = passed = dice.passed[lane] + odds.weights[machine, lane]
            dice.chosen[lane] += passed <= dice.threshold[lane]
    for lane in range(lanes):
        learners.played[lane] += (dice.chosen[lane] - learners.played[lane]) * learners.due[lane]


_TAYLOR = tuple(np.float32(1 / math.factorial(power)) for power in range(6, -1, -1))


@lean_kernel(forceinline=True, fastmath={"contract"})
def _exp(exponent: Any) -> Any:
    """``exp`` of a number ≤ 0. The C library's takes one number at a time; this vectorises."""
    if not isinstance(exponent, np.float32):
        return math.exp(exponent)
    # Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits. The 127 is the bias
    # of a float's exponent field, so that shifting those bits into the field gives 2 ** halvings.
    magic = np.float32(1.5 * 2**23 + 127)
    rounded = exponent * np.float32(1 / math.log(2)) + magic
    rest = exponent - (rounded - magic) * np.float32(math.log(2))
    power_of_two = np.int32(np.float32(rounded).view(np.int32) << 23).view(np.float32)
    series = np.float32(0)
    for coefficient in _TAYLOR:
        series = series * rest + coefficient
    return series * power_of_two if exponent > np.float32(-80) else np.float32(0)

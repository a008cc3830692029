"""From attractions to the choice of a machine."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.ewa.model import RuleParameters
from axelrod_ewa.learners.ewa.update import Learners
from axelrod_ewa.native.instructions import multiply_add, reinterpreted
from axelrod_ewa.native.kernels import aligned_zeros, lean_kernel
from axelrod_ewa.native.streams import random_bits


class Odds(NamedTuple):
    """The chance of a machine is ``weights[machine, lane] / totals[lane]``."""

    weights: NDArray[Any]
    totals: NDArray[Any]
    highest: NDArray[np.float64]  # working space: [2, lane]


class ChoiceDraws(NamedTuple):
    streams: NDArray[np.uint64]  # [lane]
    # Working space: [lane].
    threshold: NDArray[np.float32]
    passed: NDArray[np.float32]


def new_odds(learners: Learners, precision: type = np.float64) -> Odds:
    """Draws use ``np.float32``, which is right to one part in a million and far quicker."""
    _, lanes = shape = learners.attractions.shape
    return Odds(
        aligned_zeros(shape, precision),
        aligned_zeros((lanes,), precision),
        aligned_zeros((2, lanes)),
    )


def new_choice_draws(lanes: int) -> ChoiceDraws:
    return ChoiceDraws(
        *(aligned_zeros((lanes,), kind) for kind in (np.uint64, np.float32, np.float32))
    )


def choice_probabilities(settings: RuleParameters, learners: Learners) -> NDArray[np.float64]:
    """``[machine, lane]``, in full precision."""
    odds = new_odds(learners)
    weigh(settings, learners.attractions, odds)
    return odds.weights / odds.totals


@lean_kernel(forceinline=True, fastmath={"contract"})
def weigh(settings: RuleParameters, attractions: NDArray[np.float64], odds: Odds) -> None:
    """Logit or proportional weights, relative to the best machine's so that none overflows."""
    weights, totals = odds.weights, odds.totals
    machines, lanes = attractions.shape
    if machines == 2 and not settings.proportional_choice:
        _weigh_two(settings, attractions, odds)
        return
    best = attractions[machines - 1]
    # From the last machine, which the cache still holds. Taking the first again does no harm.
    for machine in range(machines - 2, -1, -3):
        second, third = max(machine - 1, 0), max(machine - 2, 0)
        # Two rows take turns, as a maximum in place compiles to a slow masked store.
        so_far, best = best, odds.highest[machine % 2]
        for lane in range(lanes):
            others = max(attractions[second, lane], attractions[third, lane])
            best[lane] = max(max(so_far[lane], attractions[machine, lane]), others)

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
def _weigh_two(settings: RuleParameters, attractions: NDArray[np.float64], odds: Odds) -> None:
    """The same logit weights in half the time, since the better machine's is 1."""
    weights, totals, one = odds.weights, odds.totals, np.float32(1)
    for lane in range(len(totals)):
        lead = attractions[1, lane] - attractions[0, lane]
        totals[lane] = settings.sensitivity * lead if abs(lead) > settings.tolerance else 0.0
    for lane in range(len(totals)):
        exponent = totals[lane]
        lesser = _exp(-abs(exponent))
        weights[0, lane] = lesser if exponent > 0 else one
        weights[1, lane] = one if exponent > 0 else lesser
        totals[lane] = lesser + one


@lean_kernel(forceinline=True)
def choose(settings: RuleParameters, learners: Learners, odds: Odds, draws: ChoiceDraws) -> None:
    """Draw each lane's next machine into ``learners.played``."""
    weigh(settings, learners.attractions, odds)
    (machines, lanes), played = learners.attractions.shape, learners.played
    for lane in range(lanes):
        draws.streams[lane], bits = random_bits(draws.streams[lane])
        draws.threshold[lane] = np.int32(bits >> np.uint64(40))
    for lane in range(lanes):
        threshold = draws.threshold[lane] * np.float32(2.0**-24) * odds.totals[lane]
        draws.threshold[lane], draws.passed[lane] = threshold, odds.weights[0, lane]
        played[lane] = odds.weights[0, lane] <= threshold
    # The threshold is below the total, so it does not matter whether the last machine is passed.
    for machine in range(1, machines - 1, 2):
        for lane in range(lanes):
            first = draws.passed[lane] + odds.weights[machine, lane]
            draws.passed[lane] = second = first + odds.weights[machine + 1, lane]
            played[lane] += (first <= draws.threshold[lane]) + (second <= draws.threshold[lane])


_TAYLOR = tuple(np.float32(1 / math.factorial(power)) for power in range(6, -1, -1))


@lean_kernel(forceinline=True)
def _exp(exponent: Any) -> Any:
    """``exp`` of a number ≤ 0. The C library's takes one number at a time; this vectorises.

    A different last bit would now and then change a choice, so each rounding is spelt out.
    """
    if not isinstance(exponent, np.float32):
        return math.exp(exponent)
    # A weight under exp(−80) counts as 0, which the power of two below makes of exp(−88).
    exponent = exponent if exponent > np.float32(-80) else np.float32(-88)
    # Adding 1.5 × 2²³ rounds to a whole number and leaves it in the low bits. The 127 is the bias
    # of a float's exponent field, so that shifting those bits into the field gives 2 ** halvings.
    magic = np.float32(1.5 * 2**23 + 127)
    rounded = multiply_add(exponent, np.float32(1 / math.log(2)), magic)
    rest = multiply_add(rounded - magic, np.float32(-math.log(2)), exponent)
    power_of_two = reinterpreted(np.int32(reinterpreted(rounded, np.int32) << 23), np.float32)
    series = _TAYLOR[0]
    for coefficient in _TAYLOR[1:]:
        series = multiply_add(series, rest, coefficient)
    return series * power_of_two

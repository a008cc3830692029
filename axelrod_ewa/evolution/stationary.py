"""The stationary distribution of a chain whose rates may be far too small for a float.

States are eliminated without subtracting, as in ``play/elimination.py``. Under strong selection the
rates that decide the answer can all be under 1e-308, so each is kept as a fraction and a whole
power of two. Logarithms would serve as well, at many times the cost.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.machines.graphs import closed_groups
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.runs.chunks import progress

Floats = NDArray[np.float64]

_NEVER = -(2.0**56)  # the power of two that stands for a rate of 0
_LOG_2 = math.log(2)


def long_run_shares(log_rates: Floats, names: Sequence[str]) -> Floats:
    """From the logs of the rates ``[from, to]``. A state that is left for good has no share."""
    possible, states = log_rates > -np.inf, np.arange(len(names))
    if possible.all():
        return stationary_shares(log_rates)
    kept, *others = closed_groups(np.where(possible, states, states[:, None]))
    if others:
        raise InputError(
            f"a population of {names[kept[0]]} can never become one of {names[others[0][0]]}, nor "
            "the reverse, since a mutant that earns 0 never reproduces; give selection to use the "
            "Fermi rule"
        )
    shares = np.zeros(len(names))
    shares[kept] = stationary_shares(log_rates[np.ix_(kept, kept)])
    return shares


def stationary_shares(log_rates: Floats) -> Floats:
    """From the logs of the rates ``[from, to]`` among states that all reach each other."""
    in_twos = np.maximum(log_rates / _LOG_2, _NEVER, order="C")
    powers = np.floor(in_twos).astype(np.int64)
    fractions, states = np.exp2(in_twos - powers), len(log_rates)
    with progress("Stationary distribution", states**3) as bar:
        for last in range(states - 1, 0, -1):
            _eliminate(fractions, powers, last)
            bar.update(3 * last**2)
    weights, weight_powers = np.ones(states), np.zeros(states, np.int64)
    for state in range(1, states):
        inflow_powers = weight_powers[:state] + powers[:state, state]
        top = inflow_powers.max()
        inflow = (weights[:state] * fractions[:state, state]) @ np.exp2(inflow_powers - top)
        weights[state], extra = math.frexp(inflow)
        weight_powers[state] = top + extra
    shares = weights * np.exp2(weight_powers - weight_powers.max())
    return shares / shares.sum()


@lean_kernel(forceinline=True)
def _two_to(power: int) -> float:
    """For a power up to 1023. It is 0 below 2 ** −900, which keeps out slow subnormal numbers."""
    return np.int64((power + 1023) << 52 if power > -900 else 0).view(np.float64)


@lean_kernel(forceinline=True)
def _normalised(fraction: float, power: int) -> tuple[float, int]:
    extra = int(np.float64(fraction).view(np.int64) >> 52) - 1023
    return fraction * _two_to(-extra), power + extra


@lean_kernel
def _eliminate(fractions: Floats, powers: NDArray[np.int64], last: int) -> None:
    """Reroute all that enters ``last``, and leave its column divided by its rate of leaving."""
    onward, onward_powers = fractions[last], powers[last]
    top = onward_powers[0]
    for target in range(last):
        onward[target], onward_powers[target] = _normalised(onward[target], onward_powers[target])
        top = max(top, onward_powers[target])
    leaving = 0.0
    for target in range(last):
        leaving += onward[target] * _two_to(onward_powers[target] - top)
    for source in range(last):
        row, row_powers = fractions[source], powers[source]
        entering, entering_power = _normalised(row[last] / leaving, row_powers[last] - top)
        row[last], row_powers[last] = entering, entering_power
        for target in range(last):
            direct, via = row_powers[target], entering_power + onward_powers[target]
            row_powers[target] = power = max(direct, via)
            rerouted = entering * onward[target] * _two_to(via - power)
            row[target] = row[target] * _two_to(direct - power) + rerouted

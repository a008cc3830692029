"""Replicator dynamics, in one infinite population or in two."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.matrix_input import (
    Amounts,
    checked_amounts,
    checked_array,
    in_order_of,
    refuse_negative_fitness,
)
from axelrod_ewa.native.kernels import lean_kernel

if TYPE_CHECKING:
    from axelrod_ewa.evolution.matrix import PayoffMatrix

Floats = NDArray[np.float64]

_POINTS = 1001
_WITHOUT_FITNESS = "leave out mutation_rate, use simulate with selection"
# After the first of these numbers of evaluations, a path that would need the second is given up.
_PATIENCE, _MOST_EVALUATIONS = 2_000_000, 200_000_000


def replicator_frame(
    matrix: PayoffMatrix,
    start: Amounts | None,
    time: float | ArrayLike,
    mutation_rate: float | ArrayLike,
    column_start: Amounts | None,
) -> pd.DataFrame:
    """The job behind ``PayoffMatrix.replicator``."""
    sides = {"start": (start, matrix.names, matrix.values)}
    if column_start is not None or not matrix.is_symmetric:
        sides["column_start"] = column_start, matrix.column_names, matrix.column_values.T
    starts = [
        np.ones(len(names)) if given is None else checked_amounts(what, given, names)
        for what, (given, names, _) in sides.items()
    ]
    _, labels, payoffs = zip(*sides.values(), strict=True)
    times = checked_times(time)
    mutations = [mutation_chances(mutation_rate, names) for names in labels]
    paths = replicator_paths(payoffs, starts, times, mutations)
    index = pd.Index(times, name="time")
    frames = [pd.DataFrame(path, index, names) for path, names in zip(paths, labels, strict=True)]
    return pd.concat(frames, axis=1, keys=["row", "column"]) if frames[1:] else frames[0]


def checked_times(time: float | ArrayLike) -> Floats:
    if isinstance(time, Real | str):
        time = np.linspace(0, checks.number("time", time, 1e-100), _POINTS)
    times = checked_array("time", time, (max(np.size(time), 1),), 0)
    if (np.diff(times) <= 0).any() or not times[-1]:
        raise InputError("time must be a number above 0, or a list of increasing times")
    return times


def mutation_chances(mutation_rate: float | ArrayLike, names: Sequence[str]) -> Floats:
    """``[parent, offspring]``, with 0 for breeding true, since 1 less a tiny rate rounds to 1.

    With one rate, a mutant is any other strategy with equal chance.
    """
    others = 1 - np.eye(len(names))
    if isinstance(mutation_rate, Real | str):
        return others * checks.probability("mutation_rate", mutation_rate) / (len(names) - 1 or 1)
    given = in_order_of("mutation_rate", mutation_rate, (names, names))
    matrix = checked_array("mutation_rate", given, others.shape, 0)
    if not np.allclose(matrix.sum(axis=1), 1, rtol=0, atol=1e-9):
        raise InputError("each row of mutation_rate, [parent, offspring], must add up to 1")
    return others * matrix


def velocity(payoffs: Floats, names: Sequence[str], mutation_rate: float, shares: Floats) -> Floats:
    """How fast one population's shares change, at each of the points ``[..., strategy]``."""
    mutation = mutation_chances(checks.probability("mutation_rate", mutation_rate), names)
    change, pace = _equation([payoffs], [mutation])
    return pace * np.apply_along_axis(
        lambda point: change(np.ascontiguousarray(point)).copy(), -1, shares
    )


def replicator_paths(
    payoffs: Sequence[Floats], starts: Sequence[Floats], times: Floats, mutations: Sequence[Floats]
) -> list[Floats]:
    """Each population's shares, ``[time, strategy]``.

    A population's payoffs are ``[own strategy, opponent's]``. One plays itself; two, each other.
    """
    starts = [start / start.sum() for start in starts]
    if any(each.any() for each in mutations):
        # Each share is followed to its own precision, as the tiniest can come to matter.
        error = max(1e-60 * min(each[each > 0].min(initial=1) for each in mutations), 1e-300)
        solved = _solved(*_equation(payoffs, mutations), np.concatenate(starts), times, error)
        paths = np.split(solved.clip(0), [len(starts[0])], axis=1)[: len(starts)]
    else:
        paths = _without_mutation(payoffs, starts, times)
    return [path / path.sum(axis=1, keepdims=True) for path in paths]


def _without_mutation(
    payoffs: Sequence[Floats], starts: list[Floats], times: Floats
) -> list[Floats]:
    """It follows the shares' logarithms, as a share of 1e-30 can come back."""
    present = [start > 0 for start in starts]
    among = [m[np.ix_(a, b)] for m, a, b in zip(payoffs, present, present[::-1], strict=True)]
    logs = np.log(np.concatenate(starts)[np.concatenate(present)])
    solved = np.split(_solved(*_equation(among), logs, times, 1e-12), [len(among[0])], axis=1)
    paths = [np.zeros((len(times), len(start))) for start in starts]
    for path, columns, part in zip(paths, present, solved, strict=False):
        path[:, columns] = np.exp(part - part.max(axis=1, keepdims=True))
    return paths


def _equation(
    payoffs: Sequence[Floats], mutations: Sequence[Floats] | None = None
) -> tuple[Callable[[Floats], Floats], float]:
    """How the shares change or, without ``mutations``, their logarithms; and the rates' unit.

    The populations stand end to end. Selection sees only what one strategy earns more than another
    against the same opponent, which keeps a large constant in the payoffs out of the rounding.
    """
    first, size = len(payoffs[0]), sum(map(len, payoffs))
    earned, mutation = np.zeros((2, size, size))
    leads = np.zeros((size, size))  # [opponent, strategy], as is earned
    sides = [slice(first), slice(first, None)][: len(payoffs)]
    for matrix, own, rival in zip(payoffs, sides, sides[::-1], strict=True):
        earned[rival, own], leads[rival, own] = matrix.T, (matrix - matrix.min(axis=0)).T
    for chances, own in zip(mutations or (), sides, strict=False):
        mutation[own, own] = chances - np.diag(chances.sum(axis=1))
    if mutation.any():
        refuse_negative_fitness(earned.min(), _WITHOUT_FITNESS)
    pace = float(max(leads.max(), -earned.max() * mutation.min())) or 1.0
    space = np.empty((3, size))
    if mutations is None:
        kernel = partial(_change_of_logs, leads / pace, first, space)
    else:
        kernel = partial(_change_of_shares, leads / pace, earned / pace, mutation, first, space)
    rates = space[0]

    def change(state: Floats) -> Floats:
        kernel(state)
        return rates

    return change, pace


def _solved(
    change: Callable[[Floats], Floats], pace: float, start: Floats, times: Floats, error: float
) -> Floats:
    """``[time, strategy]``. Multiplying the payoffs only multiplies the time."""
    from scipy.integrate import odeint

    moments, evaluations = np.append(0, pace * times), itertools.count(1)

    def watched(state: Floats, moment: float) -> Floats:
        done = next(evaluations)
        if done > _PATIENCE and done * moments[-1] > _MOST_EVALUATIONS * moment:
            raise InputError(
                f"the shares are still moving fast at time {moment / pace:.3g}, so they cannot be "
                f"followed to {times[-1]:g}; use a shorter time, or smaller payoffs"
            )
        return change(state)

    options = {"rtol": 1e-11, "atol": error, "h0": math.sqrt(error) / 1e3, "mxstep": 2**31 - 1}
    path, report = odeint(watched, start, moments, full_output=True, **options)
    if report["message"] != "Integration successful.":
        raise InputError(f"the dynamics cannot be followed for so long: {report['message']}")
    return path[1:]


@lean_kernel
def _change_of_logs(leads: Floats, first: int, space: Floats, logs: Floats) -> None:
    rates, shares, excess = space[0], space[1], space[2]
    for start, stop in ((0, first), (first, len(logs))):
        largest, total = -np.inf, 0.0
        for at in range(start, stop):
            largest = max(largest, logs[at])
        for at in range(start, stop):
            shares[at] = math.exp(logs[at] - largest)
            total += shares[at]
        for at in range(start, stop):
            shares[at], excess[at] = shares[at] / total, largest + math.log(total)
    _fill_growth(leads, first, shares, excess, rates)


@lean_kernel
def _change_of_shares(
    leads: Floats, earned: Floats, mutation: Floats, first: int, space: Floats, state: Floats
) -> None:
    rates, shares, spare = space[0], space[1], space[2]
    for start, stop in ((0, first), (first, len(state))):
        total = 0.0
        for at in range(start, stop):
            total += state[at]
        for at in range(start, stop):
            shares[at], spare[at] = state[at] / total, total - 1
    _fill_growth(leads, first, shares, spare, rates)
    _fill_product(shares, earned, spare)
    for at in range(len(state)):
        rates[at] *= shares[at]
    for parent in range(len(state)):
        births = shares[parent] * spare[parent]
        for offspring in range(len(state)):
            rates[offspring] += births * mutation[parent, offspring]


@lean_kernel
def _fill_growth(leads: Floats, first: int, shares: Floats, excess: Floats, growth: Floats) -> None:
    """Each payoff less its population's mean, and less the ``excess`` of the shares' total over 1.

    That draws the total back. Left free, it drifts with rounding, which the solver would chase.
    """
    _fill_product(shares, leads, growth)
    for start, stop in ((0, first), (first, len(shares))):
        mean = 0.0
        for at in range(start, stop):
            mean += shares[at] * growth[at]
        for at in range(start, stop):
            growth[at] -= mean + excess[at] / 4


@lean_kernel
def _fill_product(shares: Floats, matrix: Floats, product: Floats) -> None:
    product[:] = 0
    for row in range(len(shares)):
        for column in range(len(product)):
            product[column] += shares[row] * matrix[row, column]

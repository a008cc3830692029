"""Replicator dynamics, in one infinite population or in two."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from axelrod_ewa import checks
from axelrod_ewa.evolution.matrix_input import (
    Amounts,
    checked_amounts,
    checked_array,
    refuse_negative_fitness,
)

if TYPE_CHECKING:
    from axelrod_ewa.evolution.matrix import PayoffMatrix

Floats = NDArray[np.float64]

_POINTS = 1001
_WITHOUT_FITNESS = "leave out mutation_rate, use simulate with selection"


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
    paths = replicator_paths(payoffs, starts, times, mutation_rate)
    index = pd.Index(times, name="time")
    frames = [pd.DataFrame(path, index, names) for path, names in zip(paths, labels, strict=True)]
    return pd.concat(frames, axis=1, keys=["row", "column"]) if frames[1:] else frames[0]


def checked_times(time: float | ArrayLike) -> Floats:
    if isinstance(time, Real | str):
        time = np.linspace(0, checks.number("time", time, 1e-100), _POINTS)
    times = checked_array("time", time, (max(np.size(time), 1),), 0)
    if (np.diff(times) <= 0).any() or not times[-1]:
        raise ValueError("time must be a number above 0, or a list of increasing times")
    return times


def mutation_matrix(mutation_rate: float | ArrayLike, strategies: int) -> Floats:
    """``[parent, offspring]``. With one rate, a mutant is any other strategy with equal chance."""
    if isinstance(mutation_rate, Real | str):
        rate, same = checks.probability("mutation_rate", mutation_rate), np.eye(strategies)
        return same if strategies == 1 else np.where(same, 1 - rate, rate / (strategies - 1))
    matrix = checked_array("mutation_rate", mutation_rate, (strategies, strategies), 0)
    if not np.allclose(matrix.sum(axis=1), 1, rtol=0, atol=1e-9):
        raise ValueError("each row of mutation_rate, [parent, offspring], must add up to 1")
    return matrix


def velocity(payoffs: Floats, mutation_rate: float, shares: Floats) -> Floats:
    """How fast one population's shares change, at each of the points ``[..., strategy]``."""
    if checks.probability("mutation_rate", mutation_rate):
        refuse_negative_fitness(payoffs.min(), _WITHOUT_FITNESS)
    return _change(payoffs, shares, shares, mutation_matrix(mutation_rate, len(payoffs)))


def replicator_paths(
    payoffs: Sequence[Floats],
    starts: Sequence[Floats],
    times: Floats,
    mutation_rate: float | ArrayLike = 0,
) -> list[Floats]:
    """Each population's shares, ``[time, strategy]``.

    A population's payoffs are ``[own strategy, opponent's]``. One plays itself; two, each other.
    """
    starts = [start / start.sum() for start in starts]
    mutations = [mutation_matrix(mutation_rate, len(start)) for start in starts]
    if all((np.diag(each) == 1).all() for each in mutations):
        return _without_mutation(payoffs, starts, times)
    refuse_negative_fitness(min(each.min() for each in payoffs), _WITHOUT_FITNESS)

    def change(shares: list[Floats]) -> list[Floats]:
        return list(map(_change, payoffs, shares, shares[::-1], mutations))

    paths = [path.clip(0) for path in _solved(change, starts, times, 1e-15)]
    return [path / path.sum(axis=1, keepdims=True) for path in paths]


def _change(payoffs: Floats, own: Floats, rival: Floats, mutation: Floats) -> Floats:
    births = (own * (rival @ payoffs.T)) @ mutation
    return births - own * births.sum(axis=-1, keepdims=True)


def _without_mutation(
    payoffs: Sequence[Floats], starts: list[Floats], times: Floats
) -> list[Floats]:
    """It follows the shares' logarithms, as a share of 1e-30 can come back."""
    present = [start > 0 for start in starts]
    among = [m[np.ix_(a, b)] for m, a, b in zip(payoffs, present, present[::-1], strict=True)]

    def change(logs: list[Floats]) -> list[Floats]:
        shares = [_from_logs(each) for each in logs]
        fitness = [matrix @ rival for matrix, rival in zip(among, shares[::-1], strict=True)]
        return [earned - earned @ own for earned, own in zip(fitness, shares, strict=True)]

    solved = _solved(change, [np.log(start[start > 0]) for start in starts], times, 1e-12)
    paths = [np.zeros((len(times), len(start))) for start in starts]
    for path, columns, logs in zip(paths, present, solved, strict=True):
        path[:, columns] = _from_logs(logs)
    return paths


def _from_logs(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def _solved(
    change: Callable[[list[Floats]], list[Floats]],
    starts: list[Floats],
    times: Floats,
    error: float,
) -> list[Floats]:
    from scipy.integrate import solve_ivp

    sides = [slice(len(starts[0])), slice(len(starts[0]), None)][: len(starts)]
    solution = solve_ivp(
        lambda _, state: np.concatenate(change([state[side] for side in sides])),
        (0, times[-1]),
        np.concatenate(starts),
        "LSODA",
        times,
        rtol=1e-11,
        atol=error,
    )
    if not solution.success:
        raise ValueError(f"the dynamics cannot be followed for so long: {solution.message}")
    return [solution.y[side].T for side in sides]

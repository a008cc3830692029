"""Where a simulation ends up: its payoffs, cooperation and outcomes, with intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.games import OUTCOMES, Payoffs
from axelrod_ewa.intervals import mean_interval, unseen_departures
from axelrod_ewa.play.possibilities import has_trap, mean_limits
from axelrod_ewa.simulation.design import Design

COLUMNS = ("measure", "mean", "low", "high")


def summarise(design: Design, counts: NDArray[np.int64], level: float) -> pd.DataFrame:
    """The summary of ``counts[unit, outcome]``, or of several such along a first axis, by index.

    The units are independent: pairs, or else groups of them. A single one gives no intervals.
    """
    counts = counts.reshape(-1, *counts.shape[-2:])
    turns = counts.sum(axis=2, keepdims=True)
    overall = counts.sum(axis=1, keepdims=True) / turns.sum(axis=1, keepdims=True)
    # Every turn counts alike, so a unit's departure from the whole weighs as its length does.
    weights = turns / turns.mean(axis=1, keepdims=True)
    shares = counts / turns * weights + overall * (1 - weights)
    worths, outcomes, ends = _worth_of_outcomes(design.payoffs), design.chance_outcomes, []
    for worth in worths.values():
        own_means = counts / turns @ worth
        limits = mean_limits(outcomes, worth, own_means)
        unseen = unseen_departures(own_means, limits, has_trap(outcomes))
        mean, low, high = mean_interval(shares @ worth, level, limits, unseen)
        ends.append(np.clip([mean, low, high], worth.min(), worth.max()))
    columns = np.repeat([*worths], len(counts)).tolist(), *np.hstack(ends)
    index = np.tile(np.arange(len(counts)), len(worths))
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index)


def _worth_of_outcomes(game: Payoffs) -> dict[str, NDArray[np.float64]]:
    """What a turn of CC, CD, DC and DD counts for in each measure."""
    cc, cd, dc, _ = is_outcome = np.eye(len(OUTCOMES))
    return {
        "row_payoff": np.ravel(game.row),
        "column_payoff": np.ravel(game.column),
        "row_cooperation": cc + cd,
        "column_cooperation": cc + dc,
        **dict(zip(OUTCOMES, is_outcome, strict=True)),
    }

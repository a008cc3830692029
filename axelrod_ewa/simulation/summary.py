"""Where a simulation ends up: its payoffs, cooperation and outcomes, with intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.games import OUTCOMES, Payoffs
from axelrod_ewa.intervals import mean_interval

COLUMNS = ("measure", "mean", "low", "high")


def summarise(
    game: Payoffs, counts: NDArray[np.int64], level: float, populations: int | None = None
) -> pd.DataFrame:
    """The summary of ``counts[pair, outcome]``. A single row gives no intervals.

    Pairs are independent, unless they fall in turn into so many independent ``populations``.
    """
    if populations is not None:
        counts = counts.reshape(populations, -1, len(OUTCOMES)).sum(axis=1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    rows = []
    for measure, worth in _worth_of_outcomes(game).items():
        samples, limits = shares @ worth, (worth.min(), worth.max())
        # One pair in a thousand may end apart from the rest. Populations average over those, so
        # their own spread serves, if they have any.
        rare_extremes = populations is None or not np.ptp(samples)
        rows.append((measure, *mean_interval(samples, level, limits, rare_extremes)))
    return pd.DataFrame(rows, columns=COLUMNS)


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

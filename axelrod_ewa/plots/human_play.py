"""Human play beside the models: strategy shares, final payoffs and held-out scores."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs, payoffs_by_seat
from axelrod_ewa.plots.simulation import final_payoffs
from axelrod_ewa.plots.style import (
    BLACK,
    BLUE,
    GREY,
    ORANGE,
    Canvas,
    plain,
    room_for_panels,
    styled,
)

_MOST_STRATEGIES = 40
_MOST_COLUMNS = 3


def plot_strategy_shares(
    shares: pd.Series, intervals: pd.DataFrame | None = None, ax: Canvas = None
) -> Axes:
    """A bar for each strategy, with a line from its ``low`` to its ``high``."""
    if len(shares) > _MOST_STRATEGIES:
        shares = shares.nlargest(_MOST_STRATEGIES)
    _check_intervals(intervals, shares.index, levels=1)
    ax, rows = styled(ax), range(len(shares))
    ax.barh(rows, shares, color=BLUE, tick_label=list(map(plain, shares.index)))
    if intervals is not None:
        ends = intervals.loc[shares.index]
        ax.hlines(rows, ends.low, ends.high, color=BLACK, linewidth=1)
    ax.tick_params(axis="y", labelsize="small")
    label = "Share of subjects" + ", with 95% intervals" * (intervals is not None)
    ax.set(ylim=(len(shares) - 0.4, -0.6), xlabel=label)
    return ax


def plot_shares_by_group(
    shares: Mapping[Any, pd.Series],
    intervals: pd.DataFrame | None = None,
    canvas: Canvas = None,
) -> Figure:
    """A panel for each group. ``intervals`` is indexed by group and parameter."""
    _check_intervals(intervals, shares, levels=2)
    figure = room_for_panels(canvas, shares_size(shares.values()))
    rows, columns = _grid(len(shares))
    for place, (label, own) in enumerate(shares.items(), 1):
        ax = figure.add_subplot(rows, columns, place, sharex=figure.axes[0] if place > 1 else None)
        ends = None
        if intervals is not None:  # ``loc`` would take neither True nor NaN for a label
            ends = intervals[intervals.index.get_level_values(0).isin([label])].droplevel(0)
        plot_strategy_shares(own, ends, ax).set_title(plain(label))
    return figure.figure


def shares_size(shares: Collection[pd.Series]) -> tuple[float, float]:
    rows, columns = _grid(len(shares))
    return 4 * columns, rows * min(1.2 + 0.18 * max(map(len, shares)), 8)


def _grid(panels: int) -> tuple[int, int]:
    return math.ceil(panels / _MOST_COLUMNS), min(panels, _MOST_COLUMNS)


def _check_intervals(intervals: object, labels: Iterable[Any], levels: int) -> None:
    if intervals is not None and not (
        isinstance(intervals, pd.DataFrame)
        and {"low", "high"} <= set(intervals)
        and intervals.index.nlevels == levels
        and pd.Index(list(labels)).isin(intervals.index.get_level_values(0)).all()
    ):
        raise InputError("intervals must be the table that this estimate's bootstrap returns")


def plot_comparison(
    payoffs: Mapping[Any, Mapping[str, NDArray[np.float64]]],
    games: Mapping[Any, Payoffs],
    distances: pd.DataFrame,
    canvas: Canvas = None,
) -> Figure:
    """Figure 8 of Ioannou and Romero. The panel without a distance is the one compared with."""
    columns = len(next(iter(payoffs.values())))
    figure = room_for_panels(canvas, comparison_size(len(payoffs), columns))
    grid = figure.subplots(len(payoffs), columns, squeeze=False, sharex="row", sharey="row")
    for axes, (treatment, panels) in zip(grid, payoffs.items(), strict=True):
        corners = payoffs_by_seat(games[treatment])
        for ax, (name, points) in zip(axes, panels.items(), strict=True):
            final_payoffs(points, corners, ax)
            if name not in distances.loc[treatment].index:
                ax.collections[-1].set_color(ORANGE)
                detail = f"{distances.loc[treatment].human_pairs.iloc[0]:,} pairs"
            else:
                row = distances.loc[treatment].loc[name]
                detail = f"distance {row.distance:.2f} ({row.low:.2f} to {row.high:.2f})"
            ax.set_title(plain(f"{treatment}: {name}\n{detail}"), fontsize="medium")
    return figure.figure


def comparison_size(rows: int, columns: int) -> tuple[float, float]:
    return 3.3 * columns, 3.3 * rows


def plot_held_out(scores: pd.DataFrame, ax: Canvas = None) -> Axes:
    """How far each rule is ``behind`` the best, with two of its ``behind_error`` either way."""
    ax = styled(ax, held_out_size(len(scores)))
    rows = range(len(scores))
    ax.axvline(0, color=GREY, linewidth=1)
    ax.errorbar(-scores.behind, rows, xerr=2 * scores.behind_error, fmt="o", color=BLUE)
    ax.set_yticks(rows, list(map(plain, scores.index)))
    ax.set(
        ylim=(len(scores) - 0.4, -0.6),
        xlabel="Held-out log-likelihood, less the best rule's (± 2 standard errors)",
    )
    return ax


def held_out_size(rules: int) -> tuple[float, float]:
    return 6, 1.4 + 0.4 * rules

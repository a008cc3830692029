"""Human play beside the models: strategy shares, final payoffs and held-out scores."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from axelrod_ewa.games import Payoffs
from axelrod_ewa.plots.simulation import final_payoffs
from axelrod_ewa.plots.style import BLACK, BLUE, GREY, ORANGE, new_figure, plain, styled

_MOST_STRATEGIES = 40


def plot_strategy_shares(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A bar for each strategy's ``estimate``, with a line from ``low`` to ``high`` if known."""
    ax = styled(ax)
    if len(table) > _MOST_STRATEGIES:
        table = table.nlargest(_MOST_STRATEGIES, "estimate")
    rows = range(len(table))
    ax.barh(rows, table.estimate, color=BLUE, tick_label=list(map(plain, table.index)))
    if "low" in table:
        ax.hlines(rows, table.low, table.high, color=BLACK, linewidth=1)
    ax.tick_params(axis="y", labelsize="small")
    ax.set(ylim=(len(table) - 0.4, -0.6), xlabel="Share of subjects")
    return ax


def plot_comparison(
    payoffs: Mapping[Any, Mapping[str, NDArray[np.float64]]],
    games: Mapping[Any, Payoffs],
    distances: pd.DataFrame,
    figure: Figure | None = None,
) -> Figure:
    """Figure 8 of Ioannou and Romero. Each treatment's last panel is the one compared with."""
    columns = len(next(iter(payoffs.values())))
    figure = figure or new_figure(comparison_size(len(payoffs), columns))
    grid = figure.subplots(len(payoffs), columns, squeeze=False, sharex="row", sharey="row")
    for axes, (treatment, panels) in zip(grid, payoffs.items(), strict=True):
        corners = np.reshape([games[treatment].row, games[treatment].column], (2, 4)).T
        for ax, (name, points) in zip(axes, panels.items(), strict=True):
            final_payoffs(points, corners, ax)
            if ax is axes[-1]:
                ax.collections[-1].set_color(ORANGE)
                detail = f"{distances.loc[treatment].human_pairs.iloc[0]:,} pairs"
            else:
                row = distances.loc[treatment].loc[name]
                detail = f"distance {row.distance:.2f} ({row.low:.2f} to {row.high:.2f})"
            ax.set_title(plain(f"{treatment}: {name}\n{detail}"), fontsize="medium")
    return figure


def comparison_size(rows: int, columns: int) -> tuple[float, float]:
    return 3.3 * columns, 3.3 * rows


def plot_held_out(scores: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """How far each rule is ``behind`` the best, with two of its ``behind_error`` either way."""
    ax = styled(ax, (6, 1.4 + 0.4 * len(scores)))
    rows = range(len(scores))
    ax.axvline(0, color=GREY, linewidth=1)
    ax.errorbar(-scores.behind, rows, xerr=2 * scores.behind_error, fmt="o", color=BLUE)
    ax.set_yticks(rows, list(map(plain, scores.index)))
    ax.set(
        ylim=(len(scores) - 0.4, -0.6),
        xlabel="Held-out log-likelihood, less the best rule's (± 2 standard errors)",
    )
    return ax

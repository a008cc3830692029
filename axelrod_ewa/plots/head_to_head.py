"""Players against each opponent, from a tournament's ``pair_frame`` and ``curve_frame``."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from axelrod_ewa.plots.style import HEAT_MAP, plain, styled


def plot_head_to_head(pairs: pd.DataFrame, value: str, label: str, ax: Axes | None = None) -> Axes:
    """A heat map of one column, with a row a player and a column an opponent."""
    ax = styled(ax, (8, 5))
    table = pairs.pivot(
        index=["player", "name"], columns=["opponent", "opponent_name"], values=value
    )
    table = table.sort_index(axis=1)
    image = ax.imshow(table, cmap=HEAT_MAP, aspect="auto")
    middle = np.nanmin(table) + 0.45 * (np.nanmax(table) - np.nanmin(table))
    for (row, column), number in np.ndenumerate(table):
        colour = "white" if number <= middle else "black"
        ax.text(column, row, f"{number:.2f}", ha="center", va="center", color=colour, size="small")
    names, opponents = ([plain(name) for _, name in axis] for axis in table.axes)
    ax.set_yticks(range(len(names)), names, size="small")
    ax.set_xticks(range(len(opponents)), opponents, size="small", rotation=35, ha="right")
    ax.set(xlabel="Opponent")
    ax.figure.colorbar(image, ax=ax, label=label)
    return ax


def plot_curves(curves: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each player's score over the course of its matches with one opponent."""
    ax = styled(ax)
    dashes = itertools.cycle(["-", "-", "--", "-.", ":"])
    by_player = curves.groupby(["player", "name"], sort=False)
    for ((_, name), rows), dash in zip(by_player, dashes, strict=False):
        ax.plot(rows["last_turn"], rows["mean_score"], dash, linewidth=1.3, label=plain(name))
    ax.set(xlabel="Turn", ylabel="Mean score per turn")
    return ax

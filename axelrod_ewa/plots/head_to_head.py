"""Players against each opponent, from a tournament's ``pair_frame`` and ``curve_frame``."""

import itertools

import pandas as pd
from matplotlib.axes import Axes

from axelrod_ewa.plots.heat_map import heat_map
from axelrod_ewa.plots.style import plain, styled


def plot_head_to_head(pairs: pd.DataFrame, value: str, label: str, ax: Axes | None = None) -> Axes:
    """A heat map of one column, with a row a player and a column an opponent."""
    ax = styled(ax, (8, 5))
    table = pairs.pivot(
        index=["player", "name"], columns=["opponent", "opponent_name"], values=value
    )
    table = table.sort_index(axis=1)
    heat_map(ax, table, label, ".2f")
    names, opponents = ([plain(name) for _, name in axis] for axis in table.axes)
    ax.set_yticks(range(len(names)), names, size="small")
    ax.set_xticks(range(len(opponents)), opponents, size="small", rotation=35, ha="right")
    ax.set(xlabel="Opponent")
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

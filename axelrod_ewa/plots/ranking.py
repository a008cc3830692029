"""A tournament's ranking."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from axelrod_ewa.plots.style import BLUE, RED, plain, styled

MAX_ROWS = 250
_MAX_NAME_LENGTH = 44


def plot_ranking(
    ranking: pd.DataFrame, highlight: Collection[str] = (), ax: Axes | None = None
) -> Axes:
    """Each ``name``'s ``mean_score`` from ``low`` to ``high``, for the first ``MAX_ROWS`` rows.

    If there is a ``group``, each gets a labelled band and an equal share of those rows.
    """
    if grouped := "group" in ranking and ranking["group"].notna().all():
        ranking = ranking.groupby("group").head(MAX_ROWS // ranking["group"].nunique())
    ranking = ranking.head(MAX_ROWS)
    ax = styled(ax, ranking_size(len(ranking)))
    rows, marked = np.arange(len(ranking)), ranking["name"].isin(highlight).to_numpy()
    colours = np.where(marked, RED, BLUE).tolist()
    ax.hlines(rows, ranking["low"], ranking["high"], colors=colours)
    ax.scatter(ranking["mean_score"], rows, c=colours, s=20, zorder=3)
    ax.set_yticks(rows, [plain(_shortened(name)) for name in ranking["name"]])
    for label, is_marked in zip(ax.get_yticklabels(), marked, strict=True):
        label.set_fontweight("bold" if is_marked else "normal")
    ax.set(ylim=(len(ranking) - 0.5, -0.5), xlabel="Mean score a turn")
    ax.grid(axis="y", color="0.92")
    if grouped:
        _mark_groups(ranking["group"], ax)
    return ax


def _mark_groups(groups: pd.Series, ax: Axes) -> None:
    bands = {name: np.flatnonzero(groups == name) for name in groups.unique()}
    for rows in list(bands.values())[1:]:
        ax.axhline(rows[0] - 0.5, color="0.3", linewidth=1)
    side = ax.secondary_yaxis("right")
    side.set_yticks([rows.mean() for rows in bands.values()], [plain(name) for name in bands])
    side.tick_params(length=0)
    side.spines["right"].set_visible(False)


def ranking_size(players: int) -> tuple[float, float]:
    """The width and height, in inches, that give each name a line."""
    return 6, 1 + 0.22 * min(players, MAX_ROWS)


def _shortened(name: str) -> str:
    return name if len(name) <= _MAX_NAME_LENGTH else f"{name[: _MAX_NAME_LENGTH - 1]}…"

"""Payoffs and fixation as heat maps, and a population's shares over time."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm

from axelrod_ewa.plots.heat_map import heat_map
from axelrod_ewa.plots.style import BESIDE, COLOURS, GREY, Canvas, plain, short, styled

_MOST_NAMED, _MOST_NUMBERED = 40, 16


def plot_payoffs(payoffs: pd.DataFrame, ax: Canvas = None) -> Axes:
    return _heat_map(payoffs, "Payoff per turn", ax)


def plot_fixation(chances: pd.DataFrame, neutral: float, ax: Canvas = None) -> Axes:
    highest = max(chances.to_numpy().max(), min(2 * neutral, 1))
    label = f"Chance of fixation ({neutral:.3g} is neutral)"
    return _heat_map(chances, label, ax, cmap="RdBu_r", norm=TwoSlopeNorm(neutral, 0, highest))


def plot_shares(shares: pd.DataFrame, ax: Canvas = None) -> Axes:
    """One population's shares, stacked; or, if the columns are grouped, two as lines."""
    ax = styled(ax, (7.5, 4))
    if shares.columns.nlevels == 1:
        kept = _leaders(shares)
        ax.stackplot(kept.index, kept.to_numpy().T, labels=map(short, kept), colors=_colours(kept))
    else:
        for seat, dash in (("row", "-"), ("column", "--")):
            kept = _leaders(shares[seat])
            for (name, path), colour in zip(kept.items(), _colours(kept), strict=True):
                ax.plot(path, dash, color=colour, label=f"{seat.title()}: {short(name)}")
    ax.set(xlabel=shares.index.name.title(), ylabel="Share of the population", ylim=(0, 1))
    ax.margins(x=0)
    drawn = [*ax.collections, *ax.lines]
    ax.legend(drawn, [str(each.get_label()) for each in drawn], **BESIDE)
    return ax


def _leaders(shares: pd.DataFrame) -> pd.DataFrame:
    """As many strategies as there are colours, the last being all of the rarer ones together."""
    if shares.shape[1] <= len(COLOURS):
        return shares
    leaders = shares.mean().nlargest(len(COLOURS) - 1).index
    rest = shares.drop(columns=leaders)
    return pd.concat(
        [shares[leaders], rest.sum(axis=1).rename(f"{rest.shape[1]:,} others")], axis=1
    )


def _colours(shares: pd.DataFrame) -> list[str]:
    return [*COLOURS[:-1], GREY][: shares.shape[1]]


def _heat_map(table: pd.DataFrame, label: str, ax: Canvas, **colours: Any) -> Axes:
    side = float(np.clip(3.5 + 0.35 * len(table), 5, 9))
    ax = styled(ax, (side + 1.2, side))
    heat_map(ax, table, label, ".2f" if max(table.shape) <= _MOST_NUMBERED else None, **colours)
    if max(table.shape) <= _MOST_NAMED:
        ax.set_yticks(range(len(table)), map(short, table.index), size="small")
        slanted: Any = {"size": "small", "rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(table.shape[1]), map(short, table.columns), **slanted)
    ax.set(ylabel=plain(table.index.name).title(), xlabel=plain(table.columns.name).title())
    return ax

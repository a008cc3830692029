"""Payoffs and fixation as heat maps, and a population's shares over time."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, TwoSlopeNorm

from axelrod_ewa.plots.style import BESIDE, COLOURS, GREY, HEAT_MAP, Canvas, plain, short, styled

_MOST_NAMED, _MOST_NUMBERED = 40, 16


def plot_payoffs(payoffs: pd.DataFrame, ax: Canvas = None) -> Axes:
    return _heat_map(payoffs, "Payoff per turn", HEAT_MAP, Normalize(), ax)


def plot_fixation(chances: pd.DataFrame, neutral: float, ax: Canvas = None) -> Axes:
    highest = max(chances.to_numpy().max(), min(2 * neutral, 1))
    label = f"Chance of fixation ({neutral:.3g} is neutral)"
    return _heat_map(chances, label, "RdBu_r", TwoSlopeNorm(neutral, 0, highest), ax)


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


def _heat_map(table: pd.DataFrame, label: str, colours: str, norm: Normalize, ax: Canvas) -> Axes:
    side = float(np.clip(3.5 + 0.35 * len(table), 5, 9))
    ax = styled(ax, (side + 1.2, side))
    image = ax.imshow(table.to_numpy(), cmap=colours, norm=norm, aspect="auto")
    if max(table.shape) <= _MOST_NAMED:
        ax.set_yticks(range(len(table)), map(short, table.index), size="small")
        slanted: Any = {"size": "small", "rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(table.shape[1]), map(short, table.columns), **slanted)
    if max(table.shape) <= _MOST_NUMBERED:
        for (row, column), number in np.ndenumerate(table):
            is_dark = np.dot(image.to_rgba(number)[:3], (0.3, 0.6, 0.1)) < 0.5
            style: Any = {"color": "white" if is_dark else "black", "size": "x-small"}
            ax.text(column, row, f"{number:.2f}", ha="center", va="center", **style)
    ax.set(ylabel=plain(table.index.name).title(), xlabel=plain(table.columns.name).title())
    ax.figure.colorbar(image, ax=ax, label=label)
    return ax

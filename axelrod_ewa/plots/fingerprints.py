"""The two fingerprints as heat maps, which lie the same way up as Axelrod's."""

from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from axelrod_ewa.plots.style import Canvas, plain, short, styled


class MapStyle(NamedTuple):
    """The arguments that both of Axelrod's ``plot`` methods take."""

    cmap: str
    interpolation: str
    title: str | None
    colorbar: bool
    labels: bool


def plot_ashlock(scores: pd.DataFrame, style: MapStyle, ax: Canvas) -> Axes:
    """``scores`` is ``[x, y]``, over the unit square."""
    ax, margin = styled(ax, (6, 4.8)), 0.5 / (len(scores) - 1)
    image = ax.imshow(scores.T, origin="lower", extent=(-margin, 1 + margin, -margin, 1 + margin))
    ax.set(xlabel="x", ylabel="y")
    return _finished(ax, image, "Score per turn", style)


def plot_transitive(rates: pd.DataFrame, style: MapStyle, named: bool, ax: Canvas) -> Axes:
    """``rates`` is ``[opponent, turn]``. Unless all are ``named``, only the end rows are."""
    opponents, turns = rates.shape
    ax = styled(ax, (7.5, min(1.8 + 0.16 * opponents, 30 if named else 5)))
    extent = 0.5, turns + 0.5, opponents - 0.5, -0.5
    image = ax.imshow(rates, vmin=0, vmax=1, aspect="auto", extent=extent)
    rows = list(range(opponents)) if named else sorted({0, opponents - 1})
    ax.set_yticks(rows, map(short, rates.index[rows]), size="small")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="Turn", ylabel="Opponent")
    return _finished(ax, image, "Chance of C", style)


def _finished(ax: Axes, image: AxesImage, measure: str, style: MapStyle) -> Axes:
    image.set(cmap=style.cmap, interpolation=style.interpolation)
    if style.colorbar:
        ax.figure.colorbar(image, ax=ax, label=measure)
    if not style.labels:
        ax.set_axis_off()
    if style.title:
        ax.set_title(plain(style.title))
    return ax

"""The invasion diagram: which mutants are favoured in which populations."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from numpy.typing import NDArray

from axelrod_ewa.plots.style import BLUE, GREY, SKY, Canvas, short, styled

_NEUTRAL_WITHIN = 0.05


def plot_invasions(shares: pd.Series, advantage: NDArray[np.float64], ax: Canvas = None) -> Axes:
    """``advantage[mutant, resident]`` is the chance of fixation over the neutral one."""
    ax = styled(ax, (7.5, 6))
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(shares)) / len(shares)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    radii = 13 + 16 * np.sqrt(shares.to_numpy())  # points
    is_neutral = np.abs(advantage - 1) <= _NEUTRAL_WITHIN
    for mutant, resident in itertools.permutations(range(len(shares)), 2):
        if is_neutral[mutant, resident] and is_neutral[resident, mutant]:
            if mutant < resident:
                ax.plot(*places[[mutant, resident]].T, ":", color=GREY, linewidth=1, zorder=1)
        elif advantage[mutant, resident] > 1 + _NEUTRAL_WITHIN:
            arrow = FancyArrowPatch(
                tuple(places[resident]),
                tuple(places[mutant]),
                arrowstyle="-|>",
                connectionstyle="arc3,rad=0.07",
                mutation_scale=13,
                shrinkA=radii[resident],
                shrinkB=radii[mutant] + 2,
                linewidth=0.5 + 0.5 * np.log2(advantage[mutant, resident]),
                color=BLUE,
            )
            ax.add_patch(arrow)
    ax.scatter(places[:, 0], places[:, 1], (2 * radii) ** 2, SKY, edgecolors="white", zorder=3)
    for (name, share), place, radius in zip(shares.items(), places, radii, strict=True):
        ax.annotate(f"{share:.0%}", tuple(place), ha="center", va="center", size="small", zorder=4)
        across, up = np.sign(place.round(1)).astype(int)
        ax.annotate(
            short(name, 24),
            tuple(place),
            tuple(place * (radius + 4)),
            textcoords="offset points",
            ha=("center", "left", "right")[across],
            va=("center", "bottom", "top")[up],
            size="small",
        )
    keys = Line2D([], [], color=BLUE), Line2D([], [], color=GREY, linestyle=":")
    meanings = "From a resident to a favoured mutant", f"Neutral within {_NEUTRAL_WITHIN:.0%}"
    ax.legend(keys, meanings, loc="lower center", ncols=2, frameon=False, fontsize="small")
    ax.set(xlim=(-1.9, 1.9), ylim=(-1.6, 1.4), aspect="equal")
    ax.set_axis_off()
    return ax

"""Estimates against a setting that was varied."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes

from axelrod_ewa.plots.style import plain, styled


def sweep_lines(lines: Mapping[str, pd.DataFrame], ax: Axes | None = None) -> Axes:
    """A line for each frame of ``level`` and ``value``, in a band from ``low`` to ``high``."""
    ax = styled(ax)
    for (label, line), marker in zip(lines.items(), "os^Dv<>p", strict=False):
        (drawn,) = ax.plot(line.level, line.value, marker=marker, ms=4, label=plain(label))
        ax.fill_between(line.level, line.low, line.high, color=drawn.get_color(), alpha=0.2, lw=0)
    ax.legend(frameon=False, fontsize="small")
    return ax

"""A table of numbers as colours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike


def heat_map(ax: Axes, values: ArrayLike, label: str, digits: str | None, **options: Any) -> None:
    """With the format ``digits``, each cell shows its number too. ``options`` go to ``imshow``."""
    image = ax.imshow(values, aspect="auto", **{"cmap": "viridis", **options})
    ax.figure.colorbar(image, ax=ax, label=label)
    for (row, column), number in np.ndenumerate(values) if digits else ():
        if not np.isnan(number):
            is_dark = np.dot(image.to_rgba(number)[:3], (0.3, 0.6, 0.1)) < 0.5
            style: Any = {"color": "white" if is_dark else "black", "size": "small"}
            ax.text(column, row, f"{number:{digits}}", ha="center", va="center", **style)

"""The flow among three strategies, on a triangle."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import NDArray

from axelrod_ewa.plots.style import Canvas, short, styled

Floats = NDArray[np.float64]

_CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])
_GRID = 241


def plot_simplex(
    velocity: Callable[[Floats], Floats], names: Sequence[str], ax: Canvas = None
) -> Axes:
    """``velocity`` gives the change of the shares at points ``[..., strategy]``."""
    across, up = np.linspace(0, 1, _GRID), np.linspace(0, _CORNERS[2, 1], _GRID)
    x, y = np.meshgrid(across, up)
    third = y / _CORNERS[2, 1]
    shares = np.stack([1 - x - third / 2, x - third / 2, third], axis=-1)
    flow = velocity(shares) @ _CORNERS
    flow[np.abs(flow) < 1e-12] = 0  # rounding has no direction
    speed, outside = np.hypot(*np.moveaxis(flow, -1, 0)), shares.min(axis=-1) < 0

    ax = styled(ax, (6.5, 5))
    border = ax.add_patch(Polygon(_CORNERS, fill=False, linewidth=1.2, zorder=3))
    fastest = speed[~outside].max() or 1
    image = ax.imshow(
        speed, "YlGnBu", vmin=0, vmax=fastest, alpha=0.7, origin="lower", extent=(0, 1, 0, up[-1])
    )
    image.set_clip_path(border)
    u, v = (np.ma.array(flow[..., axis], mask=outside) for axis in (0, 1))
    ax.streamplot(across, up, u, v, color="black", linewidth=0.6, density=1.1, arrowsize=0.9)
    for name, corner, offset in zip(names, _CORNERS, (-12, -12, 8), strict=True):
        ax.annotate(short(name), corner, (0, offset), textcoords="offset points", ha="center")
    ax.figure.colorbar(image, ax=ax, label="Speed", shrink=0.7)
    ax.set(xlim=(-0.12, 1.12), ylim=(-0.08, 0.95), aspect="equal")
    ax.set_axis_off()
    return ax

"""The one style of every figure. It is applied to our own axes, never to global settings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from axelrod_ewa.checks import InputError
from axelrod_ewa.runs.files import PathLike, atomic

Canvas: TypeAlias = Axes | Figure | None

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW, BLACK = COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
    "#000000",
)
GREY = "#8C8C8C"
# For a legend to the right of its axes.
BESIDE: dict[str, Any] = {
    "loc": "center left",
    "bbox_to_anchor": (1, 0.5),
    "frameon": False,
    "fontsize": "small",
}


def new_figure(size: tuple[float, float]) -> Figure:
    """A figure that a notebook or ``pyplot.show()`` displays."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained")


def room_for_panels(ax: Canvas, size: tuple[float, float]) -> Any:
    """A figure, or the part of one that takes the place of the given axes."""
    if not isinstance(ax, Axes):
        return ax or new_figure(size)
    if (place := ax.get_subplotspec()) is None:
        raise InputError("this plot has several panels, so ax must be a subplot or a figure")
    room = ax.figure.add_subfigure(place)
    ax.remove()
    return room


def styled(ax: Canvas = None, size: tuple[float, float] = (6, 4)) -> Axes:
    """Axes in our style: those that are given, or else new ones that fill the figure."""
    if not isinstance(ax, Axes):
        ax = (ax or new_figure(size)).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_prop_cycle(color=COLOURS)
    ax.set_axisbelow(True)
    return ax


def panels(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (5, 3.8), **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure to save, unknown to pyplot, and its axes row by row. ``size`` is one panel's."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def save_plot(
    plot: Callable[..., object], stem: PathLike, size: tuple[float, float] | None = None
) -> list[Path]:
    """Have ``plot(ax=...)`` draw in a figure unknown to pyplot, and save that."""
    plot(ax=(figure := Figure(size, layout="constrained")))
    return save_figure(figure, stem)


def plain(text: object) -> str:
    """Users' text for a label, where a dollar sign would otherwise start a formula."""
    return str(text).replace("$", r"\$")


def short(name: object, width: int = 32) -> str:
    """A strategy's name for a label. A long one loses its middle, as the end tells twins apart."""
    text = str(name)
    return plain(text if len(text) <= width else f"{text[: width - 9]}…{text[-8:]}")


def save_figure(figure: Figure, stem: PathLike) -> list[Path]:
    """Write ``stem.png`` and ``stem.pdf``."""
    paths = [Path(f"{stem}.{suffix}") for suffix in ("png", "pdf")]
    for path in paths:
        with atomic(path) as draft:
            figure.savefig(draft, dpi=150)
    return paths

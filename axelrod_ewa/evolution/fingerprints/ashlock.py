"""Ashlock's fingerprint: exact for tables, and sampled for anything else."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, NamedTuple, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.evolution.fingerprints.fingerprint import (
    Fingerprint,
    checked_seed,
    pictured_pairs,
    resolved,
    run_options,
    write_matches,
)
from axelrod_ewa.evolution.matrix_input import checked_array
from axelrod_ewa.evolution.pairings import Pairings
from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.tables import NoTableError, Table
from axelrod_ewa.plots.fingerprints import MapStyle, plot_ashlock
from axelrod_ewa.results.result import Canvas
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.seam import Player, adapter
from axelrod_ewa.strategies.entries import as_player
from axelrod_ewa.strategies.resolution import Strategy, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_FINEST_STEP = 0.001


class Point(NamedTuple):
    x: float
    y: float


class AshlockFingerprint(Fingerprint):
    """Ashlock's picture of a strategy: its score against a probe, over the unit square.

    At a point (x, y) with x + y < 1, the probe plays C with chance x, D with chance y, and
    otherwise its own move. At the other points it plays C with chance 1 − y, D with chance 1 − x,
    and otherwise the opposite of its own move. The class takes what ``axl.AshlockFingerprint``
    takes. Scores are exact if both players are fixed strategies that ``expected_payoffs`` can
    solve, and are otherwise sampled.

    Parameters
    ----------
    strategy : strategy or class
        The strategy to picture, or a class of Axelrod player.
    probe : strategy or class, default "axelrod:TitForTat"
        The strategy from which its opponents are made.

    Attributes
    ----------
    data, errors : dict
        The score per turn at each point (x, y), and its standard error, once ``fingerprint`` has
        run.
    settings : dict
        What those were made with, including the seed.

    Examples
    --------
    A defector earns 5 where the probe always cooperates, and 1 where it always defects.

    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> ashlock = ewa.AshlockFingerprint(axl.Defector)
    >>> scores = ashlock.fingerprint(turns=10, step=0.5)
    >>> scores[1, 0], scores[0, 1]
    (5.0, 1.0)
    >>> ashlock.save("defector.npz")
    >>> ewa.AshlockFingerprint.load("defector.npz").to_frame().shape
    (3, 3)
    >>> figure = ashlock.plot()
    """

    def __init__(
        self, strategy: Strategy | type, probe: Strategy | type = "axelrod:TitForTat"
    ) -> None:
        self.strategy, self.probe = resolved(strategy, noisy=False), as_player(resolved(probe))

    def fingerprint(
        self,
        turns: int = 50,
        repetitions: int = 10,
        step: float = 0.01,
        processes: int | None = None,
        filename: PathLike | None = None,
        progress_bar: bool = True,
        seed: int | None = None,
        *,
        game: GameLike | None = None,
        executor: Executor | None = None,
        checkpoint: PathLike | None = None,
    ) -> dict[tuple[float, float], float]:
        """Score the strategy at each point.

        Parameters
        ----------
        turns : int, default 50
            The length of a match.
        repetitions : int, default 10
            How many matches are played at each point, unless the scores are exact.
        step : float, default 0.01
            The distance between points, from 0.001 to 1.
        processes : int, optional
            The number of threads; by default, one for each core.
        filename : str or path, optional
            Where to write the matches that Axelrod would play with this seed. That is far slower.
        progress_bar : bool, default True
            Whether to show progress.
        seed : int, optional
            Fixes the result. Without it, one is drawn and kept in ``settings``.
        game : str, Payoffs or axelrod.Game, optional
            By default, Axelrod's. The strategy has the row.
        executor, checkpoint : optional
            How to run the job, which never changes its result: a ``concurrent.futures.Executor`` in
            place of the threads, and a folder that keeps finished work, so that the same call
            resumes.

        Returns
        -------
        dict
            The score per turn at each point (x, y), which is also kept in ``data``.
        """
        settings = adapter().match_settings(game, checks.count("turns", turns))
        self._lay_out(step)
        try:
            table = adapter().probe_table(self.probe, self.strategy, settings)
            probes = _probe_tables(table, np.array(self.points))
        except NoTableError:
            probes = self._probe_players()
        running = run_options(processes, executor, progress_bar, checkpoint)
        pairings = Pairings(
            [self.strategy, *probes], settings, repetitions, checked_seed(seed, checkpoint), running
        )
        if filename:
            write_matches(pairings, self._probe_players(), filename)
        means, covariances = pairings.payoffs(pictured_pairs(len(probes)))
        names = {"strategy": label(self.strategy), "probe": str(self.probe), "step": self.step}
        self._keep({**pairings.described(), **names}, means[:, 0], np.sqrt(covariances[:, 0, 0]))
        return self.data

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the scores.

        Returns
        -------
        pandas.DataFrame
            The score per turn, ``[x, y]``.
        """
        self._check_played()
        side = [point.y for point in self.points if point.x == 0]
        scores = np.reshape([*self.data.values()], (len(side), len(side)))
        return pd.DataFrame(scores, pd.Index(side, name="x"), pd.Index(side, name="y"))

    def plot(
        self,
        cmap: str = "seismic",
        interpolation: str = "none",
        title: str | None = None,
        colorbar: bool = True,
        labels: bool = True,
        ax: Canvas = None,
    ) -> Figure:
        """Draw the scores as a heat map. It takes Axelrod's arguments, in Axelrod's order.

        Parameters
        ----------
        cmap : str, default "seismic"
            The name of a Matplotlib colour map.
        interpolation : str, default "none"
            How Matplotlib's ``imshow`` blends the cells.
        title : str, optional
            The figure's title.
        colorbar, labels : bool, default True
            Whether to show the scale of colours, and the axes with their labels.
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn on.
        """
        style = MapStyle(cmap, interpolation, title, colorbar, labels)
        return cast("Figure", plot_ashlock(self.to_frame(), style, ax).figure)

    def _contents(self) -> dict[str, Any]:
        self._check_played()
        arrays = {name: np.array([*getattr(self, name).values()]) for name in ("data", "errors")}
        return self.settings | arrays

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        loaded, data, errors = object.__new__(cls), contents.pop("data"), contents.pop("errors")
        loaded.strategy, loaded.probe = contents["strategy"], contents["probe"]
        loaded._lay_out(contents["step"])
        loaded._keep(contents, data, errors)
        return loaded

    def _title(self) -> str:
        title = f"AshlockFingerprint of {label(self.strategy)} against {self.probe}"
        return f"{title}, at {len(self.data):,} points" if hasattr(self, "data") else title

    def _probe_players(self) -> list[Player]:
        return [adapter().probe_player(self.probe, *point) for point in self.points]

    def _lay_out(self, step: float) -> None:
        self.step = checks.number("step", step, _FINEST_STEP, 1)
        side = np.linspace(0, 1, int(1 / self.step) + 1).tolist()
        self.points = [Point(x, y) for x in side for y in side]

    def _keep(self, settings: dict[str, Any], data: NDArray[Any], errors: NDArray[Any]) -> None:
        scores = checked_array("data", data, (len(self.points),))
        self.data: dict[tuple[float, float], float] = dict(
            zip(self.points, scores.tolist(), strict=True)
        )
        self.errors = dict(zip(self.points, errors.tolist(), strict=True))
        self.settings = settings


def _probe_tables(probe: Table, points: NDArray[np.float64]) -> list[Any]:
    """The dual does the opposite, and takes its own moves for their opposites."""
    x, y = points.T[:, :, None]
    cooperation = (x + (1 - x - y) * probe.cooperation).clip(0, 1)
    successors = probe.successor, np.ascontiguousarray(probe.successor[:, [2, 3, 0, 1]])
    is_dual = (points.sum(axis=1) >= 1).tolist()
    return [Table(row, successors[dual]) for row, dual in zip(cooperation, is_dual, strict=True)]

"""Ashlock's fingerprint: exact for tables, and sampled for anything else."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Self

import axelrod as axl
import numpy as np
from axelrod.fingerprint import Point
from axelrod.strategy_transformers import DualTransformer, JossAnnTransformer
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.conversion import NotCompilable, compile_player
from axelrod_ewa.bridge.entries import as_player
from axelrod_ewa.bridge.evolution.fingerprints import (
    against_first,
    check_played,
    checked_seed,
    resolved,
    run_options,
    write_matches,
)
from axelrod_ewa.evolution.matrix_input import checked_array
from axelrod_ewa.evolution.pairings import Pairings
from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.plots.style import plain
from axelrod_ewa.runs.files import PathLike, fields_of, load_arrays, save_arrays
from axelrod_ewa.strategies.resolution import Strategy, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FINEST_STEP = 0.001


class AshlockFingerprint(axl.AshlockFingerprint):
    """A strategy's score against a probe, over the unit square. It takes Axelrod's arguments.

    At the point (x, y) below the diagonal, the probe plays C with chance x and D with chance y,
    and otherwise its own move. Above the diagonal its dual plays.

    Parameters
    ----------
    strategy, probe : strategy or class
        Each is any strategy, or a class of Axelrod player.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> scores = ewa.AshlockFingerprint(axl.Defector).fingerprint(turns=10, step=0.5)
    >>> round(scores[0.5, 0.0], 3)
    3.2
    """

    def __init__(self, strategy: Strategy | type, probe: Strategy | type = axl.TitForTat) -> None:
        super().__init__(resolved(strategy), as_player(resolved(probe)))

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
    ) -> dict[Point, float]:
        """Score the strategy at each point. The standard errors are then in ``errors``.

        Parameters
        ----------
        turns : int
            The length of a match.
        repetitions : int
            How many matches are played at each point, unless both players have tables.
        step : float
            The distance between points.
        processes : int, optional
            The number of threads; by default, one a core.
        filename : path, optional
            Where to write the matches that Axelrod would play with this seed. That is far slower.
        progress_bar, executor, checkpoint
            How to run the job.
        seed : int, optional
            Fixes the result. Without it, one is drawn and kept in ``settings``.
        game : str, Payoffs or axelrod.Game, optional
            By default, Axelrod's. The strategy has the row.

        Returns
        -------
        dict
            The score per turn at each point (x, y), which is also kept in ``data``.
        """
        settings = AxelrodSettings(game, checks.count("turns", turns))
        self._lay_out(step)
        try:
            # The probe's moves are overruled just as noise would overrule them.
            table = compile_player(self.probe, settings, noisy=True).form
            probes = _probe_tables(table, np.array(self.points))
        except NotCompilable:
            probes = [_probe_player(self.probe, point) for point in self.points]
        running = run_options(processes, executor, progress_bar, checkpoint)
        pairings = Pairings(
            [self.strategy, *probes], settings, repetitions, checked_seed(seed), running
        )
        if filename:
            write_matches(
                pairings, [_probe_player(self.probe, point) for point in self.points], filename
            )
        means, covariances = pairings.payoffs(against_first(len(probes)))
        names = {"strategy": label(self.strategy), "probe": str(self.probe), "step": self.step}
        self._keep({**pairings.described(), **names}, means[:, 0], np.sqrt(covariances[:, 0, 0]))
        return self.data

    def plot(
        self,
        cmap: str = "seismic",
        interpolation: str = "none",
        title: str | None = None,
        colorbar: bool = True,
        labels: bool = True,
    ) -> Figure:
        """Axelrod's heat map of the scores, with its arguments."""
        check_played(self)
        return super().plot(cmap, interpolation, title and plain(title), colorbar, labels)

    def save(self, path: PathLike) -> None:
        """Write an npz file with the scores, their errors and their settings."""
        check_played(self)
        arrays = {name: np.array([*getattr(self, name).values()]) for name in ("data", "errors")}
        save_arrays(path, "ashlock-fingerprint", self.settings, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what ``save`` wrote. It can plot, but has only its players' names."""
        settings, arrays = load_arrays(path, "ashlock-fingerprint")
        loaded = object.__new__(cls)
        with fields_of(path):
            loaded.strategy, loaded.probe = settings["strategy"], settings["probe"]
            loaded._lay_out(settings["step"])
            loaded._keep(settings, arrays["data"], arrays["errors"])
        return loaded

    def _lay_out(self, step: float) -> None:
        self.step = checks.number("step", step, _FINEST_STEP, 1)
        side = np.linspace(0, 1, int(1 / self.step) + 1).tolist()
        self.points = [Point(x, y) for x in side for y in side]

    def _keep(self, settings: dict[str, Any], data: NDArray[Any], errors: NDArray[Any]) -> None:
        scores = checked_array("data", data, (len(self.points),))
        self.data = dict(zip(self.points, scores.tolist(), strict=True))
        self.errors = dict(zip(self.points, errors.tolist(), strict=True))
        self.settings = settings


def _probe_tables(probe: Table, points: NDArray[np.float64]) -> list[Any]:
    """The dual does the opposite, and takes its own moves for their opposites."""
    x, y = points.T[:, :, None]
    cooperation = (x + (1 - x - y) * probe.cooperation).clip(0, 1)
    successors = probe.successor, np.ascontiguousarray(probe.successor[:, [2, 3, 0, 1]])
    is_dual = (points.sum(axis=1) >= 1).tolist()
    return [Table(row, successors[dual]) for row, dual in zip(cooperation, is_dual, strict=True)]


def _probe_player(probe: axl.Player, point: Point) -> axl.Player:
    x, y = point
    if x + y >= 1:
        kind = DualTransformer()(JossAnnTransformer((1 - x, 1 - y))(type(probe)))
    else:
        kind = JossAnnTransformer((x, y))(type(probe))
    return kind(**probe.init_kwargs)

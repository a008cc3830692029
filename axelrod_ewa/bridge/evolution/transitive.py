"""The transitive fingerprint: exact for tables, and sampled for anything else."""

from __future__ import annotations

import copy
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Self

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.evolution.fingerprints import (
    against_first,
    check_played,
    checked_seed,
    resolved,
    run_options,
    write_matches,
)
from axelrod_ewa.bridge.tournament.tournament import entered
from axelrod_ewa.evolution.matrix_input import checked_array
from axelrod_ewa.evolution.pairings import Pairings
from axelrod_ewa.games import GameLike
from axelrod_ewa.plots.style import plain
from axelrod_ewa.runs.files import PathLike, fields_of, load_arrays, save_arrays
from axelrod_ewa.strategies.resolution import Strategies, Strategy, label

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ANY_MATCH = AxelrodSettings(noise=0.5)  # so that a name must mean one thing under noise too


class TransitiveFingerprint(axl.TransitiveFingerprint):
    """How often a strategy cooperates in each turn, against each of several opponents.

    Parameters
    ----------
    strategy : strategy or class
        Any strategy, or a class of Axelrod player.
    opponents : list of strategies, optional
        By default, random players whose chances of cooperating run evenly from 0 to 1.
    number_of_opponents : int
        How many of those random players there are.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> ewa.TransitiveFingerprint(axl.Grudger, [axl.Random(0.5)]).fingerprint(turns=4).tolist()
    [[1.0, 0.5, 0.25, 0.125]]
    """

    def __init__(
        self,
        strategy: Strategy | type,
        opponents: Strategies | None = None,
        number_of_opponents: int = 50,
    ) -> None:
        count = checks.count("number_of_opponents", number_of_opponents, 1, 10_000)
        players = None if opponents is None else entered("opponents", opponents, _ANY_MATCH)
        super().__init__(resolved(strategy), players, count)

    def fingerprint(
        self,
        turns: int = 50,
        repetitions: int = 1000,
        noise: float | None = None,
        processes: int | None = None,
        filename: PathLike | None = None,
        progress_bar: bool = True,
        seed: int | None = None,
        *,
        game: GameLike | None = None,
        executor: Executor | None = None,
        checkpoint: PathLike | None = None,
    ) -> NDArray[np.float64]:
        """Find the rates of cooperation. The standard errors are then in ``errors``.

        Parameters
        ----------
        noise : float, optional
            The chance that a move is flipped.
        turns, repetitions, processes, filename, progress_bar, seed, game, executor, checkpoint
            As for ``AshlockFingerprint.fingerprint``.

        Returns
        -------
        numpy.ndarray
            ``[opponent, turn]``: the chance of C, after noise. It is also kept in ``data``.
        """
        settings = AxelrodSettings(game, checks.count("turns", turns), None, noise)
        running = run_options(processes, executor, progress_bar, checkpoint)
        players = [self.strategy, *self.opponents]
        pairings = Pairings(players, settings, repetitions, checked_seed(seed), running)
        if filename:
            write_matches(pairings, self.opponents, filename)
        self.data, self.errors = pairings.cooperation(against_first(len(self.opponents)))
        names = {"strategy": label(self.strategy), "opponents": [*map(str, self.opponents)]}
        self.settings = {**pairings.described(), **names}
        return self.data

    def plot(
        self,
        cmap: str = "viridis",
        interpolation: str = "none",
        title: str | None = None,
        colorbar: bool = True,
        labels: bool = True,
        display_names: bool = False,
        ax: Any = None,
    ) -> Figure:
        """Axelrod's heat map of the rates, with its arguments."""
        check_played(self)
        shown = copy.copy(self)
        shown.opponents = [plain(each) for each in self.opponents]
        style = cmap, interpolation, title and plain(title), colorbar, labels, display_names, ax
        return axl.TransitiveFingerprint.plot(shown, *style)

    def save(self, path: PathLike) -> None:
        """Write an npz file with the rates, their errors and their settings."""
        check_played(self)
        arrays = {"data": self.data, "errors": self.errors}
        save_arrays(path, "transitive-fingerprint", self.settings, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read what ``save`` wrote. It can plot, but has only its players' names."""
        settings, arrays = load_arrays(path, "transitive-fingerprint")
        loaded = object.__new__(cls)
        with fields_of(path):
            loaded.strategy, loaded.opponents = settings["strategy"], settings["opponents"]
            shape = len(loaded.opponents), settings["turns"]
            loaded.data, loaded.errors = (
                checked_array("data", arrays["data"], shape),
                arrays["errors"],
            )
        loaded.settings = settings
        return loaded

"""The transitive fingerprint: exact for tables, and sampled for anything else."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Self, cast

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
from axelrod_ewa.plots.fingerprints import MapStyle, plot_transitive
from axelrod_ewa.results.result import Canvas
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.seam import adapter
from axelrod_ewa.strategies.entries import entered
from axelrod_ewa.strategies.names import machine_named
from axelrod_ewa.strategies.resolution import Strategies, Strategy, label, listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class TransitiveFingerprint(Fingerprint):
    """How often a strategy cooperates in each turn, against each of several opponents.

    The class takes what ``axl.TransitiveFingerprint`` takes. Rates are exact where both players are
    fixed strategies that ``expected_payoffs`` can solve, and are otherwise sampled.

    Parameters
    ----------
    strategy : strategy or class
        The strategy to picture, or a class of Axelrod player.
    opponents : list of strategies, optional
        By default, random players whose chances of cooperating run evenly from 0 to 1.
    number_of_opponents : int, default 50
        How many of those random players there are.

    Attributes
    ----------
    data, errors : numpy.ndarray
        The chance of C, ``[opponent, turn]``, and its standard error, once ``fingerprint`` has run.
    settings : dict
        What those were made with, including the seed.

    Examples
    --------
    In each turn, a coin toss has an even chance of turning Grudger for good.

    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> transitive = ewa.TransitiveFingerprint(axl.Grudger, [axl.Cooperator(), axl.Random(0.5)])
    >>> rates = transitive.fingerprint(turns=4)
    >>> transitive.save("grudger.npz")
    >>> ewa.TransitiveFingerprint.load("grudger.npz").to_frame()
    turn           1    2     3      4
    opponent
    Cooperator   1.0  1.0  1.00  1.000
    Random: 0.5  1.0  0.5  0.25  0.125
    >>> figure = transitive.plot(display_names=True)
    """

    def __init__(
        self,
        strategy: Strategy | type,
        opponents: Strategies | None = None,
        number_of_opponents: int = 50,
    ) -> None:
        count = checks.count("number_of_opponents", number_of_opponents, 1, 10_000)
        given = [] if opponents is None else listed("opponents", opponents)
        self.strategy = resolved(strategy, noisy=False)
        if opponents is None:
            self.opponents = [*map(adapter().random_player, np.linspace(0, 1, count))]
        else:
            self.opponents = entered("opponents", given, adapter().match_settings())
        self._names = [each for each in (strategy, *given) if isinstance(each, str)]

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
        """Find the strategy's rate of cooperation in each turn against each opponent.

        Parameters
        ----------
        turns : int, default 50
            The length of a match.
        repetitions : int, default 1000
            How many matches are played against each opponent, unless the rates are exact.
        noise : float, optional
            The chance that each move comes out as the opposite of what was intended; by default, 0.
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
        numpy.ndarray
            The chance of C after noise, ``[opponent, turn]``, which is also kept in ``data``.
        """
        settings = adapter().match_settings(game, checks.count("turns", turns), None, noise)
        for name in self._names:  # only now is it known whether moves can slip
            machine_named(name, noisy=settings.noise > 0)
        running = run_options(processes, executor, progress_bar, checkpoint)
        players = [self.strategy, *self.opponents]
        pairings = Pairings(players, settings, repetitions, checked_seed(seed, checkpoint), running)
        if filename:
            write_matches(pairings, self.opponents, filename)
        self.data, self.errors = pairings.cooperation(pictured_pairs(len(self.opponents)))
        names = {"strategy": label(self.strategy), "opponents": [*map(str, self.opponents)]}
        self.settings = {**pairings.described(), **names}
        return self.data

    def to_frame(self) -> pd.DataFrame:
        """Tabulate the rates of cooperation.

        Returns
        -------
        pandas.DataFrame
            A row for each opponent, and a column for each turn, counting from 1.
        """
        self._check_played()
        opponents = pd.Index(self.settings["opponents"], name="opponent")
        turns = pd.RangeIndex(1, self.settings["turns"] + 1, name="turn")
        return pd.DataFrame(self.data, opponents, turns, copy=True)

    def plot(
        self,
        cmap: str = "viridis",
        interpolation: str = "none",
        title: str | None = None,
        colorbar: bool = True,
        labels: bool = True,
        display_names: bool = False,
        ax: Canvas = None,
    ) -> Figure:
        """Draw the rates as a heat map. It takes Axelrod's arguments, in Axelrod's order.

        Parameters
        ----------
        cmap : str, default "viridis"
            The name of a Matplotlib colour map.
        interpolation : str, default "none"
            How Matplotlib's ``imshow`` blends the cells.
        title : str, optional
            The figure's title.
        colorbar, labels : bool, default True
            Whether to show the scale of colours, and the axes with their labels.
        display_names : bool, default False
            Whether to name every opponent, and not only the first and the last.
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn on.
        """
        style = MapStyle(cmap, interpolation, title, colorbar, labels)
        return cast("Figure", plot_transitive(self.to_frame(), style, display_names, ax).figure)

    def _contents(self) -> dict[str, Any]:
        self._check_played()
        return self.settings | {"data": self.data, "errors": self.errors}

    @classmethod
    def _from_contents(cls, contents: dict[str, Any]) -> Self:
        loaded = object.__new__(cls)
        loaded.strategy, loaded.opponents = contents["strategy"], contents["opponents"]
        shape = len(loaded.opponents), contents["turns"]
        loaded.data = checked_array("data", contents.pop("data"), shape)
        loaded.errors, loaded.settings = contents.pop("errors"), contents
        return loaded

    def _title(self) -> str:
        count = len(self.opponents)
        against = f"{count:,} opponent{'s' * (count != 1)}"
        title = f"TransitiveFingerprint of {label(self.strategy)} against {against}"
        return f"{title}, over {self.data.shape[1]:,} turns" if hasattr(self, "data") else title

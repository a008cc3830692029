"""A tournament of which only the tables were saved."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self

import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.results.result import Canvas, Result
from axelrod_ewa.runs.files import PathLike, fields_of, load_json, load_table
from axelrod_ewa.tournaments.standings.saved import RECORD, STATISTICS, TABLES, save_tables

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class TournamentTables(Result):
    """A tournament as version 0.1.0 saved it: its settings and its tables, with 95% intervals.

    ``load`` gives one for a folder without ``statistics.npz``. Such a folder does not hold the
    single repetitions, which most attributes of a ``TournamentResult`` need.

    Attributes
    ----------
    players, ranked_names : list of str
        The players' names as they were entered, and from first to last.
    settings : dict
        The tournament's settings and its seed.
    not_compiled : dict
        For each player whose matches ran in Python, the reason.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> result = ewa.Tournament(["Cooperator", "Defector"], turns=4).play(curve_bins=2)
    >>> result.save("duel")
    >>> tables = ewa.TournamentTables.load("duel")
    >>> tables.to_frame()["mean_score"].tolist()
    [5.0, 0.0]
    >>> len(tables.pair_frame()), len(tables.curve_frame())
    (4, 8)
    >>> ax = tables.plot()
    >>> tables.save("copy")
    """

    def __init__(self, tables: dict[str, pd.DataFrame], record: dict[str, Any]) -> None:
        self._tables, self.settings = tables, dict(record)
        self.not_compiled: dict[str, str] = self.settings.pop("not_compiled")
        self.ranked_names: list[str] = tables["ranking"]["name"].tolist()
        self.players: list[str] = tables["ranking"].sort_values("player")["name"].tolist()

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a tournament's settings and tables.

        Parameters
        ----------
        path : str or path
            The tournament's folder.

        Returns
        -------
        TournamentTables
            The tables as they were saved.
        """
        record = load_json(Path(path, RECORD), "tournament")
        with fields_of(path):
            saved = TABLES if record["curve_bins"] > 1 else TABLES[:2]
            names = "name", "opponent_name"
            return cls(
                {each: load_table(Path(path, f"{each}.csv"), names) for each in saved}, record
            )

    def save(self, path: PathLike) -> None:
        """Write the settings and the tables again.

        Parameters
        ----------
        path : str or path
            The folder to write in. It must not hold a tournament with its statistics.
        """
        if Path(path, STATISTICS).exists():
            raise InputError(f"{path} holds a whole tournament; choose another folder")
        save_tables(path, self._tables, self.settings | {"not_compiled": self.not_compiled})

    def to_frame(self) -> pd.DataFrame:
        """The ranking.

        Returns
        -------
        pandas.DataFrame
            What ``TournamentResult.to_frame`` gave.
        """
        return self._tables["ranking"].copy()

    def pair_frame(self) -> pd.DataFrame:
        """Each player's results against each opponent.

        Returns
        -------
        pandas.DataFrame
            What ``TournamentResult.pair_frame`` gave.
        """
        return self._tables["pairs"].copy()

    def curve_frame(self) -> pd.DataFrame:
        """Each pair's results over the course of a match.

        Returns
        -------
        pandas.DataFrame
            What ``TournamentResult.curve_frame`` gave, if there were several ``curve_bins``.
        """
        if "curves" not in self._tables:
            raise InputError("the tournament was played without curve_bins, so it has no curves")
        return self._tables["curves"].copy()

    def plot(self, ax: Canvas = None) -> Axes:
        """Draw the players' mean scores with their 95% intervals, highest first.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes that were drawn in.
        """
        from axelrod_ewa.plots.ranking import plot_ranking

        return plot_ranking(self.to_frame(), ax=ax)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(
            f"a tournament that was saved as tables alone has no {name!r}; "
            "see its to_frame() and pair_frame(), or play it again"
        )

    def _title(self) -> str:
        return f"TournamentTables: {len(self.players)} players"

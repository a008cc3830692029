"""What ``Tournament.play`` returns: a ``ResultSet`` with intervals and tidy frames."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from axelrod_ewa.bridge.tournament.standings.result_set import LazyResultSet
from axelrod_ewa.bridge.tournament.standings.statistics import Array, PairStatistics
from axelrod_ewa.games import OUTCOMES, as_payoffs
from axelrod_ewa.intervals import mean_interval
from axelrod_ewa.runs.files import PathLike, json_ready, save_json, save_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class TournamentResult(LazyResultSet):
    """An ``axl.ResultSet``, and more.

    not_compiled: the reason, by name, for each player whose matches ran in Python.
    settings: all that ``Tournament.from_settings`` needs to play it again.
    """

    def __init__(
        self,
        players: list[str],
        statistics: PairStatistics,
        settings: dict[str, Any],
        reasons: dict[int, str],
    ) -> None:
        super().__init__(players, statistics, not as_payoffs(settings["game"]).is_symmetric)
        self.settings, self._reasons = settings, reasons
        self.not_compiled = {players[position]: reason for position, reason in reasons.items()}

    @cached_property
    def ranking(self) -> list[int]:
        """Positions, best first. After ``against``, the players' ranking and then the field's."""
        start = self.settings["field_starts_at"] or 0
        return sorted(self._build_ranking(), key=lambda position: position >= start)

    def confidence_intervals(self, level: float = 0.95) -> Array:
        """[player, low and high]: Student's interval for the mean score a turn."""
        _, low, high = mean_interval(np.array(self.normalised_scores), level)
        return np.column_stack([low, high])

    def to_frame(self, level: float = 0.95) -> pd.DataFrame:
        """One row a player, best first. Scores are per turn, and leave out self-play.

        After ``Tournament.against``, each ``group`` has ranks of its own.
        """
        mean, low, high = mean_interval(np.array(self.normalised_scores), level)
        columns = {
            "name": self.players,
            "median_score": np.median(self.normalised_scores, axis=1),
            "mean_score": mean,
            "low": low,
            "high": high,
            "cooperation": self.cooperating_rating,
            "wins": np.mean(self.wins, axis=1),
            "compiled": [position not in self._reasons for position in range(self.num_players)],
        }
        frame = pd.DataFrame(columns).rename_axis("player").iloc[self.ranking].reset_index()
        positions, start = frame["player"].to_numpy(), self.settings["field_starts_at"] or 0
        ranks = np.arange(1, len(frame) + 1) - start * (positions >= start)
        return pd.DataFrame({**self._group(positions), "rank": ranks}).join(frame)

    def pair_frame(self, level: float = 0.95) -> pd.DataFrame:
        """One row for each player and each opponent that it met."""
        mean, low, high = mean_interval(self._payoffs, level)
        outcomes = self._statistics.cell_totals(self._statistics.outcomes)
        scores = {"mean_score": mean, "low": low, "high": high}
        return pd.DataFrame(self._names(*self._statistics.cells) | scores | _shares(outcomes))

    def curve_frame(self) -> pd.DataFrame:
        """As ``pair_frame``, with a row for each of the ``curve_bins`` stretches of a match."""
        statistics, (payoffs, _, bins, width) = self._statistics, self._statistics.scoring
        curves = statistics.tally.curves
        earned = statistics.cell_totals((curves @ payoffs).transpose(0, 2, 1).reshape(-1, bins))
        outcomes = statistics.cell_totals(statistics.curves)
        cell, time_bin = played = np.nonzero(outcomes.sum(axis=2))
        columns = {
            "first_turn": time_bin * width + 1,
            "last_turn": np.minimum((time_bin + 1) * width, self.settings["turns"] or np.inf),
            "mean_score": earned[played] / outcomes[played].sum(axis=1),
        }
        names = self._names(*(index[cell] for index in statistics.cells))
        return pd.DataFrame(names | columns | _shares(outcomes[played])).astype({"last_turn": int})

    def plot(self, ax: Axes | None = None) -> Axes:
        """The ranking: mean scores with their 95% intervals."""
        from axelrod_ewa.plots.ranking import plot_ranking

        return plot_ranking(self.to_frame(), ax=ax)

    def save(self, folder: PathLike) -> None:
        """Write ranking.csv, pairs.csv, tournament.json and, if there are curves, curves.csv."""
        save_table(Path(folder, "ranking.csv"), self.to_frame())
        save_table(Path(folder, "pairs.csv"), self.pair_frame())
        if self._statistics.scoring.bins > 1:
            save_table(Path(folder, "curves.csv"), self.curve_frame())
        record = json_ready({**self.settings, "not_compiled": self.not_compiled})
        save_json(Path(folder, "tournament.json"), "tournament", record)

    def __repr__(self) -> str:
        return f"<TournamentResult: {self.num_players} players, {self.repetitions} repetitions>"

    def _group(self, player: Array) -> dict[str, Array]:
        start = self.settings["field_starts_at"]
        return {} if start is None else {"group": np.where(player < start, "players", "field")}

    def _names(self, player: Array, opponent: Array) -> dict[str, Array]:
        names = np.array(self.players, dtype=object)
        return {
            **self._group(player),
            "player": player,
            "opponent": opponent,
            "name": names[player],
            "opponent_name": names[opponent],
        }


def _shares(outcomes: Array) -> dict[str, Array]:
    shares = outcomes / outcomes.sum(axis=1, keepdims=True)
    return {"cooperation": shares[:, :2].sum(axis=1), **dict(zip(OUTCOMES, shares.T, strict=True))}

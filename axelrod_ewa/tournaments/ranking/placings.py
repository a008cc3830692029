"""Each newcomer's matches with a field, and the tables that follow from them."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.results.frames import Ranking
from axelrod_ewa.runs.chunks import RunOptions, part_of
from axelrod_ewa.seam import Player, adapter
from axelrod_ewa.strategies.entries import entered
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.tournaments.job import TournamentJob
from axelrod_ewa.tournaments.ranking.field_scores import FieldScores, field_scores
from axelrod_ewa.tournaments.schedule import against_first
from axelrod_ewa.tournaments.standings.score_samples import ScoreSamples

TABLES = ("summary", "standings", "opponents")
_OPPONENTS_NAMED = 3
# Scores that differ by less than this share of the largest differ only by rounding.
_ROUNDING = 1e-12


class Newcomer(NamedTuple):
    """Scores per turn against each member, and each member's against it: a row a member."""

    name: str
    earned: ScoreSamples
    conceded: ScoreSamples


class RankingJob:
    """Players who are each to enter the same field alone. Making one checks all the input."""

    def __init__(
        self, players: Strategies, field: Strategies, repetitions: int, seed: int, **match: Any
    ) -> None:
        settings = adapter().match_settings(**match)
        self.field = entered("field", field, settings)
        self.players = entered("players", players, settings)
        repetitions = checks.count("repetitions", repetitions)
        seed = checks.count("seed", seed, 0, 2**32 - 1)
        self.settings = {**settings.match_arguments, "repetitions": repetitions, "seed": seed}
        # Seeds are dealt by position, so someone has to hold the newcomer's place.
        placeholder = adapter().machine_player(Machine.moore("C", [[0, 0]], name="Placeholder"))
        self._round_robin = TournamentJob([placeholder, *self.field], settings, repetitions, seed)

    def play(self, processes: int | None, options: RunOptions) -> "Placings":
        # These come first, so that a mistake in a player shows before the long wait.
        newcomers = [
            self._newcomer(player, part_of(options, f"player-{position}"), processes)
            for position, player in enumerate(self.players)
        ]
        scores = field_scores(self._round_robin, part_of(options, "field"), processes)
        return Placings(newcomers, [str(member) for member in self.field], scores, self.settings)

    def _newcomer(self, player: Player, options: RunOptions, processes: int | None) -> Newcomer:
        # These are the round robin's first pairs, so they get the seeds that they would there.
        edges = against_first(np.arange(len(self.field) + 1))
        job = replace(self._round_robin, players=[player, *self.field], edges=edges)
        statistics = job.play(options, processes).statistics
        samples, (earner, opponent) = statistics.cell_samples(), statistics.cells
        return Newcomer(str(player), samples.rows(opponent > 0), samples.rows(earner > 0))


@dataclass(frozen=True)
class Placings:
    """The three tables that ``rank`` describes."""

    newcomers: list[Newcomer]
    members: list[str]
    scores: FieldScores
    settings: dict[str, Any]

    def table(self, name: str, level: float = 0.95) -> Ranking:
        names = {"players": [each.name for each in self.newcomers], "field": self.members}
        settings = {**names, **self.settings, "table": name, "level": level}
        return Ranking._of(getattr(self, name)(level), settings)

    def summary(self, level: float) -> pd.DataFrame:
        rows = []
        for newcomer in self.newcomers:
            name, rank, *scores = self._standings(newcomer, level).iloc[0].items()
            opponents = self._opponents(newcomer, level)
            names, gains = opponents["opponent_name"], opponents["gain"]
            rows.append(
                dict([name, rank, ("out_of", len(self.members) + 1), *scores])
                | {"gains_most": names[gains > 0].tolist()[:_OPPONENTS_NAMED]}
                | {"loses_most": names[gains < 0].tolist()[::-1][:_OPPONENTS_NAMED]}
            )
        return pd.DataFrame(rows)

    def standings(self, level: float) -> pd.DataFrame:
        tables = [self._standings(newcomer, level) for newcomer in self.newcomers]
        marked = [table.assign(newcomer=table.index == 0) for table in tables]
        return _by_player([table.sort_values("rank", kind="stable") for table in marked])

    def opponents(self, level: float) -> pd.DataFrame:
        return _by_player([self._opponents(newcomer, level) for newcomer in self.newcomers])

    def _standings(self, newcomer: Newcomer, level: float) -> pd.DataFrame:
        """The newcomer, and then the members in their order."""
        size = len(self.members)
        owners = np.concatenate([np.zeros(size, int), np.tile(np.arange(size) + 1, 2)])
        among = ScoreSamples(self.scores.totals, self.scores.limits, self.scores.unseen)
        parts = ScoreSamples.joined(newcomer.earned, among, newcomer.conceded)
        samples = parts.totals(owners, size + 1).per(size)
        scores, (mean, low, high) = samples.scores, samples.interval(level)
        median = np.median(scores, axis=1)
        not_ahead = np.sort(median).searchsorted(median + _ROUNDING * abs(scores).max(), "right")
        columns = {
            "name": [newcomer.name, *self.members],
            "rank": len(median) - not_ahead + 1,
            "mean_score": mean,
            "low": low,
            "high": high,
            "median_score": median,
        }
        return pd.DataFrame(columns)

    def _opponents(self, newcomer: Newcomer, level: float) -> pd.DataFrame:
        mean, low, high = newcomer.earned.interval(level)
        gain = mean - self.scores.conceded
        columns = {
            "name": newcomer.name,
            "opponent_name": self.members,
            "mean_score": mean,
            "low": low,
            "high": high,
            "opponent_score": newcomer.conceded.scores.mean(axis=1),
            "field_score": self.scores.conceded,
            "gain": np.where(abs(gain) > _ROUNDING * abs(mean), gain, 0),
        }
        return pd.DataFrame(columns).sort_values("gain", ascending=False, kind="stable")


def _by_player(tables: list[pd.DataFrame]) -> pd.DataFrame:
    joined = pd.concat(dict(enumerate(tables)), names=["player"])
    return joined.reset_index("player").reset_index(drop=True)

"""Every attribute of an ``axl.ResultSet``, each computed when it is first read."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_internals import result_builder
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.tournaments.matches.tally import START
from axelrod_ewa.tournaments.standings.statistics import Array, PairStatistics, as_read_back

_STATES = list(product(ACTIONS, ACTIONS))


class LazyResultSet(axl.ResultSet):
    """``both_seats`` says that each pair of different players met twice in a repetition."""

    filename = None

    def __init__(self, players: list[str], statistics: PairStatistics, both_seats: bool) -> None:
        self.players, self.num_players = players, len(players)
        self.repetitions = statistics.scoring.repetitions
        self._statistics, self._both_seats = statistics, both_seats

    # Axelrod's own definitions serve for whatever follows from other attributes alone.
    ranking = cached_property(result_builder("ranking"))
    ranked_names = cached_property(result_builder("ranked_names"))
    vengeful_cooperation = cached_property(result_builder("vengeful_cooperation"))
    eigenjesus_rating = cached_property(result_builder("eigenjesus_rating"))
    eigenmoses_rating = cached_property(result_builder("eigenmoses_rating"))
    normalised_state_distribution = cached_property(result_builder("normalised_state_distribution"))
    normalised_state_to_action_distribution = cached_property(
        result_builder("normalised_state_to_action_distribution")
    )

    @cached_property
    def scores(self) -> list[list[float]]:
        return self._statistics.player_totals(as_read_back(self._statistics.scores)).tolist()

    @cached_property
    def normalised_scores(self) -> list[list[float]]:
        return self._statistics.player_means(
            as_read_back(self._statistics.scores_per_turn)
        ).tolist()

    @cached_property
    def wins(self) -> list[list[int]]:
        return self._statistics.player_totals(self._statistics.score_differences > 0).tolist()

    @cached_property
    def _payoffs(self) -> Array:
        return self._statistics.cell_scores()

    @cached_property
    def payoffs(self) -> list[list[list[float]]]:
        payoffs: list[list[list[float]]] = [[[] for _ in self.players] for _ in self.players]
        for player, opponent, each in zip(
            *self._statistics.cells, self._payoffs.tolist(), strict=True
        ):
            payoffs[player][opponent] = each
        return payoffs

    @cached_property
    def payoff_matrix(self) -> list[list[float]]:
        return self._statistics.matrix(self._payoffs.mean(axis=1)).tolist()

    @cached_property
    def payoff_stddevs(self) -> list[list[float]]:
        return self._statistics.matrix(self._payoffs.std(axis=1)).tolist()

    @property
    def _score_diffs(self) -> Array:
        return self._statistics.cell_means(as_read_back(self._statistics.differences_per_turn))

    @cached_property
    def score_diffs(self) -> list[list[list[float]]]:
        return self._statistics.matrix(self._score_diffs).tolist()

    @cached_property
    def payoff_diffs_means(self) -> list[list[float]]:
        return self._statistics.matrix(self._score_diffs.mean(axis=1)).tolist()

    @cached_property
    def match_lengths(self) -> list[list[list[float]]]:
        lengths = self._statistics.matrix(self._statistics.cell_means(self._statistics.turns))
        return lengths.transpose(2, 0, 1).tolist()

    @cached_property
    def _turns_played(self) -> Array:
        lengths = self._statistics.cell_means(self._statistics.turns).cumsum(axis=1)[:, -1]
        return self._statistics.matrix(lengths) * (1 + self._both_seats * self._others)

    @cached_property
    def _cooperation(self) -> Array:
        # Self-play is counted from both sides.
        return self._totals(self._statistics.cooperations.sum(axis=1)) // (2 - self._others)

    @cached_property
    def cooperation(self) -> list[list[int]]:
        return self._cooperation.tolist()

    @cached_property
    def normalised_cooperation(self) -> list[list[float]]:
        return (self._cooperation / self._turns_played.clip(1)).tolist()

    @cached_property
    def cooperating_rating(self) -> list[float]:
        cooperations = (self._cooperation * self._others).sum(axis=1)
        return (cooperations / (self._turns_played * self._others).sum(axis=1).clip(1)).tolist()

    @cached_property
    def good_partner_matrix(self) -> list[list[int]]:
        return (self._totals(self._statistics.good_partner.sum(axis=1)) * self._others).tolist()

    @cached_property
    def good_partner_rating(self) -> list[float]:
        return (np.sum(self.good_partner_matrix, axis=1) / self._matches).tolist()

    @cached_property
    def initial_cooperation_count(self) -> list[int]:
        return self._statistics.player_totals(self._statistics.replies[:, START, 0]).tolist()

    @cached_property
    def initial_cooperation_rate(self) -> list[float]:
        return (self.initial_cooperation_count / self._matches).tolist()

    @cached_property
    def state_distribution(self) -> list[list[Counter[Any]]]:
        return self._counters(_STATES, self._statistics.outcomes)

    @cached_property
    def state_to_action_distribution(self) -> list[list[Counter[Any]]]:
        replies = self._statistics.replies[:, :START].reshape(-1, 8)
        return self._counters(list(product(_STATES, ACTIONS)), replies)

    @property
    def _others(self) -> Array:
        return ~np.eye(self.num_players, dtype=bool)

    @property
    def _matches(self) -> Array:
        """How many each player had against others, or 1 if none."""
        return (self._statistics.meetings * self.repetitions).clip(1)

    def _totals(self, by_side: Array) -> Array:
        return self._statistics.matrix(self._statistics.cell_totals(by_side))

    def _counters(self, keys: Sequence[Any], by_side: Array) -> list[list[Counter[Any]]]:
        return [
            [Counter({k: n for k, n in zip(keys, cell, strict=True) if n}) for cell in row.tolist()]
            for row in self._totals(by_side) * self._others[..., None]
        ]

    def __getstate__(self) -> dict[str, Any]:
        """Only the arrays. ``summarise`` also leaves a class behind that cannot be pickled."""
        derived = {"player", *dir(type(self))} - {"filename"}
        return {name: value for name, value in vars(self).items() if name not in derived}

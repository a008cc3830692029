"""The distinct strategies of a Moran process, and how each pair of them plays."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.evolution.moran.neighbours import Pairs
from axelrod_ewa.identity.digest import play_alike
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.noisy_tables import MAX_TURNS, NoisyTables, laid_out
from axelrod_ewa.seam import Player
from axelrod_ewa.tournaments.lineup import IN_PYTHON, Lineup
from axelrod_ewa.tournaments.matches.python_pairs import compiled_pairs
from axelrod_ewa.tournaments.matches.tally import Scoring


class Individuals(Protocol):
    """Those of one run that have to be Python objects. ``members`` is each one's species."""

    def players(self, members: NDArray[np.int64]) -> list[Player]: ...

    def reset(self, members: NDArray[np.int64]) -> None: ...

    def replace(self, dead: int, parent: int | None) -> None:
        """Without a ``parent``, the newborn starts as the founder of its species did."""

    def play(self, pair: Pairs, kinds: Pairs, seed: int) -> Any:
        """Each seat's score per turn."""


class Founders(Protocol):
    """What the process needs to know of the first of each species."""

    lineup: Lineup | None  # None if every match is to be played in Python
    is_random: list[bool]
    keeps_learning: list[bool]

    def runs_users_code(self, kind: int) -> bool: ...

    def individuals(self) -> Individuals: ...


class Species:
    """Players are of one species if they print alike and play alike."""

    def __init__(
        self,
        players: Sequence[Player],
        settings: MatchSettings,
        as_founders: Callable[[list[Player]], Founders],
    ) -> None:
        self.settings, self.both_seats = settings, not settings.payoffs.is_symmetric
        self.players, self.of_players = _distinct(players)
        self.founders, count = as_founders(self.players), len(self.players)
        self.names = checks.distinct_names(self.players, count)
        keeps_learning = list(self.founders.keeps_learning)
        self.entrants = np.full((count, count, 2), IN_PYTHON)  # [row's species, column's, seat]
        if lineup := self.founders.lineup:
            pairs = np.moveaxis(np.indices((count, count)), 0, -1)
            pairs[..., 1] += self.both_seats * count
            self.entrants = lineup.entrants_of(pairs)
            for owner in lineup.carrying_over:
                keeps_learning[owner % count] = True
            scoring = Scoring(settings.scores().astype(np.float64), 1, 1, settings.longest)
            self.compiled_pairs = compiled_pairs(lineup, settings, scoring, record=False)
        # One that keeps learning differs from its kin, so each is a Python object of its own.
        self.entrants[keeps_learning] = self.entrants[:, keeps_learning] = IN_PYTHON
        self.in_python = (self.entrants == IN_PYTHON).any(axis=-1)
        self.is_random = np.array(self.founders.is_random) | (0 < settings.noise < 1 or not lineup)
        varies = self.is_random.any() or settings.ending > 0
        self.plays_in_kernels = bool(varies and not self.in_python.any())

    @cached_property
    def noisy_tables(self) -> tuple[NoisyTables, NDArray[np.int64]] | None:
        """The fast path if it can serve, and each entrant's place among its tables, or -1."""
        settings, entrants = self.settings, self.compiled_pairs.entrants
        served = {
            at: (each.seated.agent.table, each.seeded)
            for at, each in enumerate(entrants)
            if each and type(each.seated.agent) is TableAgent
            if each.seeded or not each.seated.is_stochastic
        }
        is_short = not settings.ending and settings.longest <= MAX_TURNS
        if not (served and is_short and 0 < settings.noise < 1):
            return None
        places, payoffs = np.full(len(entrants), -1), self.compiled_pairs.scoring.payoffs
        places[list(served)] = range(len(served))
        tables, seeded = zip(*served.values(), strict=True)
        return laid_out(tables, seeded, payoffs, settings.longest, settings.noise), places


def _distinct(players: Sequence[Player]) -> tuple[list[Player], NDArray[np.int64]]:
    """The first of each species, and each player's species."""
    namesakes: dict[str, list[int]] = defaultdict(list)
    firsts: list[Player] = []
    kinds = []
    for player in players:
        known = namesakes[str(player)]
        same = next((at for at in known if _play_alike(firsts[at], player)), None)
        if same is None:
            known.append(same := len(firsts))
            firsts.append(player)
        kinds.append(same)
    return firsts, np.array(kinds)


def _play_alike(first: Player, second: Player) -> bool:
    if type(first) is type(second) and not first.init_kwargs and not second.init_kwargs:
        return True
    return first == second if (alike := play_alike(first, second)) is None else alike

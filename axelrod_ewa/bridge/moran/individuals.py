"""The individuals of a Moran process as Axelrod's players, for the matches that do not compile."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conduct.reachable import is_library_code
from axelrod_ewa.bridge.in_python.live_seat import Performer
from axelrod_ewa.bridge.in_python.openings import Opening, as_it_opened, opening_of
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.bridge.seating.contestants import contestants_of
from axelrod_ewa.evolution.moran.neighbours import Pairs
from axelrod_ewa.games import SEATS
from axelrod_ewa.play.python_play import python_play, seed_global_generators
from axelrod_ewa.tournaments.lineup import Lineup


class AxelrodFounders:
    def __init__(
        self, settings: AxelrodSettings, match_class: type, players: list[axl.Player]
    ) -> None:
        self.players, self.settings, self.match_class = players, settings, match_class
        self.lineup: Lineup | None = None
        if match_class is axl.Match:
            self.lineup = contestants_of(players, settings, progress_bar=True)
        self.is_random = [is_stochastic(each) for each in players]
        self.keeps_learning = [bool(getattr(each, "keeps_learning", False)) for each in players]
        self._performers = [Performer(each, settings) for each in players]

    def runs_users_code(self, kind: int) -> bool:
        return self._performers[kind].runs_users_code

    def individuals(self) -> "AxelrodIndividuals":
        return AxelrodIndividuals(self)


class AxelrodIndividuals:
    """Each is made when it is first needed. A pair of species shares a cache of its matches."""

    def __init__(self, founders: AxelrodFounders) -> None:
        self.founders, self.settings = founders, founders.settings
        self._is_symmetric = self.settings.payoffs.is_symmetric
        self._players: list[Any] = []
        self._caches: dict[Any, axl.DeterministicCache] = defaultdict(axl.DeterministicCache)
        # How the players began the match in each cache. There is one if it had both seats.
        self._openings: dict[Any, list[Opening]] = {}

    def players(self, members: NDArray[np.int64]) -> list[axl.Player]:
        return [self._player(at, kind) for at, kind in enumerate(members)]

    def reset(self, members: NDArray[np.int64]) -> None:
        self._players = [None] * len(members)
        for at, kind in enumerate(members):
            # Axelrod resets its first population once more than a newborn.
            if not is_library_code(self.founders.players[kind].reset):
                with python_play():
                    seed_global_generators(at)
                    self._player(at, kind).reset()

    def replace(self, dead: int, parent: int | None) -> None:
        newborn = None
        if parent is not None and self._players[parent]:
            with python_play():
                newborn = self._players[parent].clone()
        self._players[dead] = newborn

    def play(self, pair: Pairs, kinds: Pairs, seed: int) -> Any:
        """Users' code is never taken to repeat what is in the cache."""
        players, runs_users_code = self._players, any(map(self.founders.runs_users_code, kinds))
        with python_play():
            if runs_users_code:
                seed_global_generators(seed)
            for seat, at, kind in zip(SEATS, pair, kinds, strict=True):
                if isinstance(self._player(at, kind), AgentPlayer) and not self._is_symmetric:
                    players[at] = players[at].in_seat(seat)
            seated, cache = [players[at] for at in pair], self._caches[key := tuple(kinds)]
            if not runs_users_code:
                return self._scores(seated, cache, seed)
            openings = [opening_of(players[at]) for at in dict.fromkeys(pair)]
            earlier = next(iter(cache.data.values()), None)
            scores = self._scores(seated, cache, seed)
            if earlier is None or next(iter(cache.data.values())) is not earlier:
                self._openings[key] = openings
                return scores
            founders = [self.founders.players[kind] for kind in kinds]
            twins = [*map(as_it_opened, founders, self._openings[key])]
            return self._scores([twins[0], twins[-1]], axl.DeterministicCache(), seed)

    def _player(self, at: int, kind: int) -> axl.Player:
        if self._players[at] is None:
            self._players[at] = self.founders.players[kind].clone()
        return self._players[at]

    def _scores(self, seated: list[axl.Player], cache: axl.DeterministicCache, seed: int) -> Any:
        settings, (row, column) = self.settings, seated
        knows_its_seat = self._is_symmetric or isinstance(column, AgentPlayer) or column is row
        with nullcontext() if knows_its_seat else told_game(column, settings.from_seat(1).game):
            match = self.founders.match_class(
                (row, column),
                turns=settings.turns,
                prob_end=settings.prob_end,
                noise=settings.noise,
                game=settings.game,
                deterministic_cache=cache,
                seed=seed,
            )
            match.play()
        return match.final_score_per_turn()


@contextmanager
def told_game(player: axl.Player, game: axl.AsymmetricGame) -> Iterator[None]:
    """Give a player this game in place of the one that a match gives to both."""
    tell = player.set_match_attributes

    def tell_otherwise(*given: Any, **told: Any) -> None:
        tell(*given, **(told | {"game": game} if "game" in told else told))

    vars(player)["set_match_attributes"] = tell_otherwise
    try:
        yield
    finally:
        del vars(player)["set_match_attributes"]

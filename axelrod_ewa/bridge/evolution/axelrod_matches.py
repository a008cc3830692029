"""The matches of a Moran process in which both individuals are Python objects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.evolution.neighbours import Pairs
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.bridge.players.openings import Opening, as_it_opened, opening_of
from axelrod_ewa.games import SEATS
from axelrod_ewa.play.python_play import python_play, seed_global_generators


class AxelrodMatches:
    """Played by the ``match_class``, with a cache for each pair of species."""

    def __init__(
        self, founders: Sequence[axl.Player], settings: AxelrodSettings, match_class: type
    ) -> None:
        self.founders, self.settings, self.match_class = founders, settings, match_class
        self._is_symmetric = settings.payoffs.is_symmetric
        self._caches: dict[Any, axl.DeterministicCache] = defaultdict(axl.DeterministicCache)
        # How the players began the match in each cache. There is one if it had both seats.
        self._openings: dict[Any, list[Opening]] = {}

    def play(
        self, players: list[Any], pair: Pairs, kinds: Pairs, seed: int, runs_users_code: bool
    ) -> Any:
        """Each seat's score per turn. Users' code is never taken to repeat what is in the cache."""
        with python_play():
            if runs_users_code:
                seed_global_generators(seed)
            for seat, at, kind in zip(SEATS, pair, kinds, strict=True):
                if players[at] is None:
                    players[at] = self.founders[kind].clone()
                if not self._is_symmetric and isinstance(players[at], AgentPlayer):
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
            founders = [self.founders[kind] for kind in kinds]
            twins = [*map(as_it_opened, founders, self._openings[key])]
            return self._scores([twins[0], twins[-1]], axl.DeterministicCache(), seed)

    def _scores(self, seated: list[axl.Player], cache: axl.DeterministicCache, seed: int) -> Any:
        settings, (row, column) = self.settings, seated
        knows_its_seat = self._is_symmetric or isinstance(column, AgentPlayer) or column is row
        with nullcontext() if knows_its_seat else told_game(column, settings.from_seat(1).game):
            match = self.match_class(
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

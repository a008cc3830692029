"""A Moran process in which every newborn is a new strategy, so that Axelrod's own code plays it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.games import axelrod_game
from axelrod_ewa.bridge.moran.individuals import told_game
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.moran.run import fitness_of
from axelrod_ewa.games import as_payoffs, transposed
from axelrod_ewa.play.python_play import python_play, seed_global_generators


class AtomicRun(axl.MoranProcess):
    """It offers what ``MoranRun`` does. It caches nothing, as mutants all share one name."""

    def __init__(self, players: list[axl.Player], **arguments: Any) -> None:
        if strangers := [each for each in players if not isinstance(each, axl.EvolvablePlayer)]:
            raise InputError(f"atomic mutation needs evolvable players, and {strangers[0]} is not")
        if not (payoffs := as_payoffs(arguments["game"])).is_symmetric:
            columns_game = axelrod_game(transposed(payoffs))
            arguments["match_class"] = partial(_SeatedMatch, arguments["match_class"], columns_game)
        no_cache = axl.DeterministicCache()
        no_cache.mutable = False
        fixed = {"mutation_method": "atomic", "stop_on_fixation": False}
        self._global_seeds = np.random.RandomState([arguments["seed"], 1])
        with self._seeded():
            super().__init__(players, deterministic_cache=no_cache, **fixed, **arguments)

    @contextmanager
    def _seeded(self) -> Iterator[None]:
        with python_play():
            seed_global_generators(int(self._global_seeds.randint(2**32, dtype=np.uint64)))
            yield

    @property
    def is_fixed(self) -> bool:
        return len(self.populations[-1]) == 1

    def scores(self) -> list[float]:
        with self._seeded():
            return self.score_all()

    def step(self) -> list[float]:
        with self._seeded():
            next(self)
        return self.score_history[-1]

    def fitness_proportionate_selection(
        self, scores: Any, fitness_transformation: Any = None
    ) -> int:
        fitness = fitness_of(scores, fitness_transformation)
        # If nobody has any fitness, Axelrod would always choose the first player.
        fitness = fitness if any(fitness) else [1] * len(fitness)
        return super().fitness_proportionate_selection(fitness)


class _SeatedMatch:
    """A match in which the column is told the game from its own seat."""

    def __init__(
        self, match_class: type, columns_game: axl.AsymmetricGame, players: Any, **settings: Any
    ) -> None:
        self._told = partial(told_game, players[1], columns_game)
        with self._told():
            self._match = match_class(players, **settings)

    def play(self) -> None:
        with self._told():
            self._match.play()

    def final_score_per_turn(self) -> Any:
        return self._match.final_score_per_turn()

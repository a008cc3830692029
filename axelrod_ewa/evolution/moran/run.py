"""One run of a Moran process, which draws the same random numbers in the same order as Axelrod."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.moran.matches import StepMatches
from axelrod_ewa.evolution.moran.neighbours import Neighbours
from axelrod_ewa.evolution.moran.species import Species
from axelrod_ewa.seam import Player

Transformation = Callable[[float], float] | None

_SEED_LIMIT, _SEEDS_AT_ONCE = 2**32 - 1, 2048


class MoranRules(NamedTuple):
    species: Species
    neighbours: Neighbours
    mode: str
    mutation_rate: float
    fitness_transformation: Transformation
    match_class: type


class MoranRun:
    def __init__(self, rules: MoranRules, seed: int) -> None:
        self.rules, self.names = rules, rules.species.names
        self._random = np.random.RandomState(seed)
        self._seeder = np.random.RandomState(self._random.randint(_SEED_LIMIT, dtype=np.uint64))
        self._seeds = np.empty(0, np.int64)
        self._matches = StepMatches(rules.species, rules.neighbours.has_self_play)
        self._by_name = sorted(range(len(self.names)), key=self.names.__getitem__)
        self.reset()

    def reset(self) -> None:
        """Bring back the first population. The random streams run on, as Axelrod's do."""
        self.members = self.rules.species.of_players.copy()
        self.counts: list[int] = np.bincount(self.members).tolist()
        self._matches.individuals.reset(self.members)

    @property
    def players(self) -> list[Player]:
        return self._matches.individuals.players(self.members)

    @property
    def is_fixed(self) -> bool:
        return self.counts[self.members[0]] == len(self.members)

    def population_distribution(self) -> Counter[str]:
        return Counter([self.names[kind] for kind in self.members.tolist()])

    def scores(self, dead: int | None = None) -> NDArray[np.float64]:
        """Each individual's sum, over its matches, of its score per turn."""
        pairs = self.rules.neighbours.pairs(dead)
        if both_seats := self.rules.species.both_seats:
            pairs = np.concatenate([pairs, pairs[:, ::-1]])
        if len(self._seeds) < len(pairs):
            more = self._seeder.randint(
                _SEED_LIMIT, size=len(pairs) + _SEEDS_AT_ONCE, dtype=np.uint64
            )
            self._seeds = np.concatenate([self._seeds, more.astype(np.int64)])
        seeds, self._seeds = self._seeds[: len(pairs)], self._seeds[len(pairs) :]
        scores = self._matches.scores(self.members, pairs, seeds)
        # It adds in the order of the matches, so it rounds as Axelrod does.
        return np.bincount(pairs.ravel(), scores.ravel(), len(self.members)) / (1 + both_seats)

    def step(self) -> NDArray[np.float64]:
        """Have one individual replace another, and return the scores that chose it."""
        rules, random = self.rules, self._random
        if rules.mode == "bd":
            scores = self.scores()
            parent = chosen_parent(scores, rules.fitness_transformation, random.rand())
            places = rules.neighbours.places[parent]
            dead = places[random.randint(len(places))]
        else:
            dead = int(len(self.members) * random.rand())
            scores = np.delete(self.scores(dead), dead)
            parent = chosen_parent(scores, rules.fitness_transformation, random.rand())
            parent += parent >= dead
        kind = self.members[parent]
        inherits = rules.species.in_python[kind].any()
        if rules.mutation_rate and random.rand() < rules.mutation_rate:
            others = [each for each in self._by_name if each != kind]
            kind, inherits = others[int(len(others) * random.rand())], False
        self._matches.individuals.replace(dead, parent if inherits else None)
        self.counts[self.members[dead]] -= 1
        self.counts[kind] += 1
        self.members[dead] = kind
        return scores


def fitness_of(scores: Sequence[float] | Any, transformation: Transformation) -> Any:
    if transformation is None:
        return scores
    fitness = np.array([transformation(score) for score in scores], float)
    if not (fitness.min() >= 0 and fitness.sum() < math.inf):
        raise InputError(
            f"fitness_transformation gave values from {fitness.min():g} to {fitness.max():g}, "
            "but fitness must be finite and not negative, as math.exp(score / 10) is"
        )
    return fitness


def chosen_parent(scores: NDArray[np.float64], transformation: Transformation, draw: float) -> int:
    """A position, in proportion to fitness. If nobody has any, all have the same chance."""
    cumulative = np.add.accumulate(fitness_of(scores, transformation))
    if not cumulative[-1]:
        return int(draw * len(cumulative))
    return int(cumulative.searchsorted(draw * cumulative[-1]))

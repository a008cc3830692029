"""The weighted opponents of a training run, laid out once for any number of samples of matches."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import IntEnum
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, pack, random_table
from axelrod_ewa.native.streams import streams
from axelrod_ewa.play.loop import raise_failure
from axelrod_ewa.play.python_play import python_play
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.arena import (
    BEST_RESPONSE,
    CHANCE_LEVELS,
    COPY,
    ENTRIES,
    TABLE,
    Arena,
    match_scores,
    shuffle_and_draw,
)
from axelrod_ewa.training.genomes import Genome
from axelrod_ewa.training.own_opponents import OwnOpponent
from axelrod_ewa.training.task import TrainingTask

Playable: TypeAlias = Table | AgentOpponent | OwnOpponent

# Matches in a sample for each opponent that chance affects.
_MATCHES_EACH = 16
# Small fields get as many matches as one of this size, and a thorough sample this many times more.
_SMALL_FIELD, _THOROUGH = 8, 8
_MAX_SAMPLED_TURNS = 2**23
# An opponent is costly if its turn takes longer than so many of a table's. It gets its share of so
# many matches, in a quick sample and in a thorough one.
_COSTLY_TURN = 100
_COSTLY_MATCHES, _THOROUGH_COSTLY_MATCHES = 4, 64


class Purpose(IntEnum):
    """Each use of the seed has streams of its own."""

    FOUNDING, SEARCH, SCORING, VALIDATION = range(2, 6)


class Opponent(NamedTuple):
    weight: float
    strategy: Playable


class Field:
    """It pickles, which a sample does not: an agent's memory holds addresses."""

    def __init__(self, task: TrainingTask, opponents: Sequence[Opponent], seed: int) -> None:
        self.task, self.opponents, self.seed = task, opponents, seed
        weights = np.array([each.weight for each in opponents])
        strategies = [each.strategy for each in opponents]
        self.shares = weights / weights.sum()
        self.has_only_tables = all(isinstance(each, Table) for each in strategies)
        self.packed = packed = pack(
            [each if isinstance(each, Table) else random_table(0) for each in strategies]
        )
        self.start = ENTRIES * packed.start.astype(np.uint32)
        entries = np.empty((len(packed.cooperation), ENTRIES), np.uint32)
        entries[:, :-1] = ENTRIES * packed.successor[:, MIRRORED]
        entries[:, -1] = 4 * np.rint(packed.cooperation * CHANCE_LEVELS)
        self.tables = entries.ravel()
        undecided = (packed.cooperation > 0) & (packed.cooperation < 1)
        self.is_random = np.logical_or.reduceat(undecided, packed.start) | (task.noise > 0)
        self.kind, self.turn_cost = np.full(len(opponents), TABLE), np.ones(len(opponents))
        self.is_costly, self.is_slow = np.zeros((2, len(opponents)), np.bool_)
        self.agents: list[AgentOpponent] = []
        for index, strategy in enumerate(strategies):
            if isinstance(strategy, AgentOpponent):
                self.kind[index] = len(self.agents)
                self.agents.append(strategy)
                self.is_random[index] = not strategy.is_certain(task)
                cost = strategy.turn_cost(task.turns)
                self.turn_cost[index] += cost
                self.is_costly[index] = cost > _COSTLY_TURN
                self.is_slow[index] = strategy.is_slow
            elif strategy is OwnOpponent.COPY:
                self.kind[index] = COPY
            elif strategy is OwnOpponent.BEST_RESPONSE:
                self.kind[index], self.is_random[index] = BEST_RESPONSE, False
        self.plays_alone = any(each.plays_alone for each in self.agents)

    def for_search(self) -> "Field":
        """Without the slow opponents, which would take all its time, unless they weigh the most."""
        if not 0 < self.shares @ self.is_slow < 0.5:
            return self
        return Field(self.task, [*compress(self.opponents, ~self.is_slow)], self.seed)

    def fixed_for(self, machine: Machine) -> "Field":
        """With the tables of this machine's copy and best response, whichever machine plays."""
        opponents = [
            Opponent(
                weight, each.table(machine, self.task) if isinstance(each, OwnOpponent) else each
            )
            for weight, each in self.opponents
        ]
        return Field(self.task, opponents, self.seed)

    def sample(self, stream: np.uint64, thorough: bool = False) -> "MatchSample":
        """One match for each certain opponent, and several for each other one, by weight."""
        return MatchSample(self, self._match_counts(thorough), stream)

    def _match_counts(self, thorough: bool) -> NDArray[np.float64]:
        is_random = self.is_random & ~self.is_costly
        random_shares = self.shares * is_random
        n_random = max(is_random.sum(), _SMALL_FIELD)
        wanted = _MATCHES_EACH * n_random * (_THOROUGH if thorough else 1)
        total = random_shares.sum() or 1
        match_cost = round(self.task.turns * (float(random_shares @ self.turn_cost / total) or 1))
        counts = min(wanted, _MAX_SAMPLED_TURNS // match_cost) * random_shares / total
        if thorough:
            costly = (_THOROUGH_COSTLY_MATCHES * self.shares).clip(2)
        else:
            costly = _COSTLY_MATCHES * self.shares
            # For a given time, a large field's mean is best estimated with fewer costly matches.
            counts *= np.maximum(self.turn_cost**-0.5, _SMALL_FIELD / n_random)
        return np.rint(np.where(self.is_random & self.is_costly, costly, counts)).clip(1)


class MatchSample:
    """An arena, with the agents that play in it. It belongs to one thread."""

    def __init__(self, field: Field, counts: NDArray[np.float64], stream: np.uint64) -> None:
        self.field, task = field, field.task
        self._machine: Machine | None = None
        self._agents = [
            each.onlooker.watching(self._shown) if each.onlooker else each.seated.fresh()
            for each in field.agents
        ]
        opponent = np.repeat(np.arange(len(counts)), counts.astype(int))
        draws = np.empty((len(opponent), task.turns), np.uint16)
        shuffle_and_draw(opponent, draws, task.noise, stream)
        opponent = opponent[np.argsort(field.is_costly[opponent], kind="stable")]
        leading = int(np.sum(~field.is_costly[opponent])) or len(opponent)
        costs = field.turn_cost[opponent]
        effort = np.append([costs[:leading].mean()] * leading, costs[leading:]) / costs.mean()
        memories = [each.memory for each in self._agents]
        initial = np.concatenate([np.empty(0, np.uint64), *memories])
        responder_payoffs = task.payoffs.by_outcome(1 - task.seat)[MIRRORED]
        # A best response often has the weight of many opponents, and is not a typical one.
        is_solved = field.kind == BEST_RESPONSE
        response_share = float(field.shares[is_solved].sum())
        squares = float(np.square(field.shares[~is_solved]).sum())
        self.arena = Arena(
            tables=field.tables,
            opponent=opponent,
            leading=leading,
            kind=field.kind[opponent],
            start=field.start[opponent],
            weight=(field.shares / counts)[opponent],
            draws=draws,
            seed=streams(int(stream), 0, len(opponent)) >> np.uint64(33),
            initial=initial,
            working=initial.copy(),
            bounds=np.cumsum([0, *map(len, memories)]),
            rewards=(task.rewards - task.rewards.min()) / (np.ptp(task.rewards) or 1),
            responder_payoffs=responder_payoffs / (abs(responder_payoffs).max() or 1),
            response_share=response_share,
            noise=float(task.noise),
            width=task.width,
            typical_share=squares / (1 - response_share) ** 2 if response_share < 0.999 else 1.0,
            turn_cost=float(costs.mean()),
            effort=effort,
        )

    @contextmanager
    def playing(self, genome: Genome) -> Iterator[Arena]:
        """The arena, to play this machine or others like it. An agent's error is raised after."""
        self._genome, self._machine = genome, None
        with python_play() if self.field.plays_alone else nullcontext():
            yield self.arena
        raise_failure(self._agents, np.split(self.arena.working, self.arena.bounds[1:])[:-1])

    def scores(self, genome: Genome) -> NDArray[np.float64]:
        """The mean reward per turn in each match, from 0 to 1."""
        with self.playing(genome) as arena:
            return match_scores(arena, genome)

    def fitness(self, genome: Genome) -> float:
        """The mean reward per turn over the field, from 0 to 1."""
        return math.fsum(self.arena.weight * self.scores(genome))

    def _shown(self) -> Machine:
        self._machine = self._machine or self.field.task.machine(self._genome)
        return self._machine

"""Weighted opponents, laid out once for any number of samples of matches."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, pack, random_table
from axelrod_ewa.native.streams import streams
from axelrod_ewa.play.loop import raise_failure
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

ArenaOpponent: TypeAlias = Table | SeatedAgent | OwnOpponent

# Matches in a sample for each opponent that chance affects.
_MATCHES_EACH = 16
# Small fields get as many matches as one of this size, and a thorough sample this many times more.
_SMALL_FIELD, _THOROUGH = 8, 8
_MAX_SAMPLED_TURNS = 2**23


class Lineup:
    """It pickles, which a sample does not: an agent's memory holds addresses."""

    def __init__(
        self, task: TrainingTask, opponents: Sequence[ArenaOpponent], shares: NDArray[np.float64]
    ) -> None:
        self.task, self.opponents, self.shares = task, opponents, shares
        self.agents: list[SeatedAgent] = []
        packed = pack([each if isinstance(each, Table) else random_table(0) for each in opponents])
        self.start = ENTRIES * packed.start.astype(np.uint32)
        entries = np.empty((len(packed.cooperation), ENTRIES), np.uint32)
        entries[:, :-1] = ENTRIES * packed.successor[:, MIRRORED]
        entries[:, -1] = 4 * np.rint(packed.cooperation * CHANCE_LEVELS)
        self.tables = entries.ravel()
        undecided = (packed.cooperation > 0) & (packed.cooperation < 1)
        self.is_random = np.logical_or.reduceat(undecided, packed.start) | (task.noise > 0)
        self.kind, self.turn_cost = np.full(len(opponents), TABLE), np.ones(len(opponents))
        for index, opponent in enumerate(opponents):
            if isinstance(opponent, SeatedAgent):
                self.kind[index] = len(self.agents)
                self.agents.append(opponent)
                self.is_random[index] |= opponent.is_stochastic
                self.turn_cost[index] += opponent.agent.turn_cost
            elif opponent is OwnOpponent.COPY:
                self.kind[index] = COPY
            elif opponent is OwnOpponent.BEST_RESPONSE:
                self.kind[index], self.is_random[index] = BEST_RESPONSE, False

    def fixed_for(self, machine: Machine) -> "Lineup":
        """With the tables of this machine's copy and best response, whichever machine plays."""
        opponents = [
            each.table(machine, self.task) if isinstance(each, OwnOpponent) else each
            for each in self.opponents
        ]
        return Lineup(self.task, opponents, self.shares)

    def sample(self, stream: np.uint64, thorough: bool = False) -> Arena:
        """One match for each certain opponent, and several for each other one, by weight."""
        task, random_shares = self.task, self.shares * self.is_random
        n_random = max(self.is_random.sum(), _SMALL_FIELD)
        wanted = _MATCHES_EACH * n_random * (_THOROUGH if thorough else 1)
        total = random_shares.sum() or 1
        match_cost = round(task.turns * (float(random_shares @ self.turn_cost / total) or 1))
        affordable = min(wanted, _MAX_SAMPLED_TURNS // match_cost)
        counts = affordable * random_shares / total
        if not thorough:
            # For a given time, a large field's mean is best estimated with fewer costly matches.
            counts *= np.maximum(self.turn_cost**-0.5, _SMALL_FIELD / n_random)
        counts = np.rint(counts).clip(1)
        opponent = np.repeat(np.arange(len(counts)), counts.astype(int))
        draws = np.empty((len(opponent), task.turns), np.uint16)
        shuffle_and_draw(opponent, draws, task.noise, stream)
        memories = [each.memory for each in self.agents]
        initial = np.concatenate([np.empty(0, np.uint64), *memories])
        responder_payoffs = task.payoffs.by_outcome(1 - task.seat)[MIRRORED]
        # A best response often has the weight of many opponents, and is not a typical one.
        is_solved = self.kind == BEST_RESPONSE
        response_share = float(self.shares[is_solved].sum())
        squares = float(np.square(self.shares[~is_solved]).sum())
        return Arena(
            tables=self.tables,
            opponent=opponent,
            kind=self.kind[opponent],
            start=self.start[opponent],
            weight=(self.shares / counts)[opponent],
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
            turn_cost=float(self.turn_cost[opponent].mean()),
        )

    def scores(self, arena: Arena, genome: Genome) -> NDArray[np.float64]:
        """The mean reward per turn in each match of the sample, from 0 to 1."""
        scores = match_scores(arena, genome)
        self.check(arena)
        return scores

    def fitness(self, arena: Arena, genome: Genome) -> float:
        """The mean reward per turn over the sample, from 0 to 1."""
        return math.fsum(arena.weight * self.scores(arena, genome))

    def check(self, arena: Arena) -> None:
        """Raise the error of any agent that has failed in the sample."""
        raise_failure(self.agents, np.split(arena.working, arena.bounds[1:])[:-1])

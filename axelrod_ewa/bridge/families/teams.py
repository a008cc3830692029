"""Axelrod's teams, whose members each propose a move."""

from collections.abc import Callable
from typing import NamedTuple

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import PENDING
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import seed_agent
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.sources import is_tested
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.play.loop import intended_move, new_generators
from axelrod_ewa.runs.mersenne import next_below, next_seed, seed_generator

# How a team decides.
_MAJORITY, _MINORITY, _WINNER, _ENSEMBLE, _HUNTER = range(5)
_DECISIONS = {
    axl.MetaMajority.meta_strategy: _MAJORITY,
    axl.MetaMinority.meta_strategy: _MINORITY,
    axl.MetaWinner.meta_strategy: _WINNER,
    axl.MetaWinnerEnsemble.meta_strategy: _ENSEMBLE,
    axl.MetaHunter.meta_strategy: _HUNTER,
    axl.MetaHunterAggressive.meta_strategy: _HUNTER,
}
_NICE = (axl.NiceMetaWinner.strategy, axl.NiceMetaWinnerEnsemble.strategy)
_HUNTERS_PATIENCE = 100


class TeamRules(NamedTuple):
    decision: int
    shortlist: int  # among how many of its best members an ensemble draws; 0 to follow the first
    is_nice: bool  # whether it never defects first
    payoffs: NDArray[np.float64]  # [outcome]


class TeamAgent(Agent):
    """Each member sees the moves that it proposed, whatever the team played."""

    members: tuple[SeatedAgent, ...]
    rules: TeamRules

    constants = ("rules", "first_memories", "bounds")

    def setup(self, match: MatchAttributes) -> None:
        size = len(self.members)
        self.first_memories = np.concatenate([each.memory for each in self.members])
        self.bounds = np.cumsum([0, *(len(each.memory) for each in self.members)])
        self.memories = np.zeros_like(self.first_memories)
        self.generators = new_generators(size + 1)  # the team's own is last
        self.proposals, self.scores = np.zeros(size, np.int64), np.zeros(size)
        self.standings = np.arange(size)  # best first
        self.played = self.provoked = self.seen = 0

    def reset(self) -> None:
        for word in range(len(self.memories)):
            self.memories[word] = self.first_memories[word]
        seed_generator(self.generators[-1], np.uint32(self._seed))
        for member in range(len(self.scores)):
            seed = next_seed(self.generators[-1])
            seed_generator(self.generators[member], seed)
            seed_agent(self.memories[self.bounds[member] :], np.uint64(seed))
            self.scores[member] = 0
        self.played = self.provoked = self.seen = 0

    def observe(self, own: int, other: int) -> None:
        for member in range(len(self.scores)):
            outcome = 2 * self.proposals[member] + other
            self.memories[self.bounds[member] + PENDING] = outcome
            self.scores[member] += self.rules.payoffs[outcome]
        self.played, self.provoked, self.seen = self.played + 1, self.provoked | other, other

    def act(self) -> float:
        for_d, size, rules = 0, len(self.scores), self.rules
        for member in range(size):
            memory = self.memories[self.bounds[member] :]
            move = intended_move(memory, np.int64(memory[PENDING]), self.generators[member])
            if move < 0:
                raise ValueError("Axelrod's code for a member of this team raises an error")
            self.proposals[member], for_d = move, for_d + move
        if rules.decision == _MAJORITY:
            defects = 2 * for_d > size
        elif rules.decision == _MINORITY:
            defects = 2 * for_d < size
        elif rules.decision == _HUNTER:
            defects = for_d > 0 or (self.played > _HUNTERS_PATIENCE and self.seen == 1)
        elif rules.decision == _WINNER:
            defects = self.winners_defect()
        else:
            defects = self.proposals[self.drawn_member() if rules.shortlist else 0] == 1
        return 0.0 if defects and (self.provoked or not rules.is_nice) else 1.0

    def winners_defect(self) -> bool:
        best, move = self.scores[0], 1
        for member in range(len(self.scores)):
            if self.scores[member] > best:
                best, move = self.scores[member], 1
            if self.scores[member] == best:
                move &= self.proposals[member]
        return move == 1

    def drawn_member(self) -> int:
        """Later members win ties. The order changes little, which suits a sort by insertion."""
        standings, scores = self.standings, self.scores
        for start in range(1, len(standings)):
            member, place = standings[start], start
            while place:
                ahead = standings[place - 1]
                if (scores[ahead], ahead) > (scores[member], member):
                    break
                standings[place], place = ahead, place - 1
            standings[place] = member
        return standings[next_below(self.generators[-1], self.rules.shortlist)]

    @property
    def is_stochastic(self) -> bool:
        return self.rules.shortlist > 1 or any(each.is_stochastic for each in self.members)

    @property
    def turn_cost(self) -> float:
        return sum(1 + each.agent.turn_cost for each in self.members)


def team_agent(
    ready: axl.Player, compiled: Callable[[axl.Player], SeatedAgent]
) -> TeamAgent | None:
    kind = type(ready)
    decision = _DECISIONS.get(getattr(kind, "meta_strategy", None))
    if decision is None or kind.strategy not in (axl.MetaPlayer.strategy, *_NICE):
        return None
    if not is_tested(kind.__module__) or not ready.team:
        return None
    draws = decision == _ENSEMBLE and not ready.singular
    shortlist = max(1, int(len(ready.team) * 0.08)) if draws else 0
    payoffs = np.zeros(4)
    if decision in (_WINNER, _ENSEMBLE):
        scores = ready.match_attributes["game"].scores
        payoffs[:] = [scores[own, other][0] for own in ACTIONS for other in ACTIONS]
    members = []
    for member in ready.team:
        try:
            members.append(compiled(member))
        except NotCompilable as reason:
            raise NotCompilable(f"its member {member} does not compile: {reason}") from None
    rules = TeamRules(decision, shortlist, kind.strategy in _NICE, payoffs)
    agent = TeamAgent(tuple(members), rules)
    return agent if is_stochastic(ready) or not agent.is_stochastic else None

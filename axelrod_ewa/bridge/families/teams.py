"""Axelrod's teams, whose members each propose a move."""

from typing import NamedTuple

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import PENDING
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import seed_agent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.conduct.reachable import is_library_code
from axelrod_ewa.bridge.families.known_code import code_digest
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.bridge.translating import set_up
from axelrod_ewa.native.mersenne import next_below, next_seed, seed_generator
from axelrod_ewa.play.loop import intended_move, new_generators
from axelrod_ewa.translation.agent import without_scratch
from axelrod_ewa.translation.reading.outside import in_class, snapshot
from axelrod_ewa.translation.reading.values import NotCompilable

# How a team decides.
_MAJORITY, _MINORITY, _WINNER, _ENSEMBLE, _HUNTER = range(5)
_DECISIONS = {
    axl.MetaMajority: _MAJORITY,
    axl.MetaMinority: _MINORITY,
    axl.MetaWinner: _WINNER,
    axl.MetaWinnerEnsemble: _ENSEMBLE,
    axl.MetaHunter: _HUNTER,
    axl.MetaHunterAggressive: _HUNTER,
}
_NICE = (axl.NiceMetaWinner, axl.NiceMetaWinnerEnsemble)
_PLAYING: tuple[str, ...] = (
    "strategy",
    "meta_strategy",
    "update_history",
    "update_histories",
    "_update_scores",
)
_PLAYING += ("set_seed", "receive_match_attributes")
_KNOWN = {"620873af57213db3"}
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

    constants = ("rules", "first_memories", "first_bounds", "bounds")

    def setup(self, match: MatchAttributes) -> None:
        size = len(self.members)
        heads = [without_scratch(each) for each in self.members]
        self.first_memories = np.concatenate(heads)
        self.first_bounds = np.cumsum([0, *map(len, heads)])
        self.bounds = np.cumsum([0, *(len(each.memory) for each in self.members)])
        self.proposals, self.scores = np.zeros(size, np.int64), np.zeros(size)
        self.standings = np.arange(size)  # best first
        self.played = self.provoked = self.seen = 0
        self.generators = new_generators(size + 1)  # the team's own is last
        self.memories = np.zeros(self.bounds[-1], np.uint64)

    def reset(self) -> None:
        seed_generator(self.generators[-1], np.uint32(self._seed))
        for member in range(len(self.scores)):
            first = self.first_bounds[member]
            for word in range(self.first_bounds[member + 1] - first):
                self.memories[self.bounds[member] + word] = self.first_memories[first + word]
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
                raise ValueError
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
    def scratch_words(self) -> int:
        return sum(len(each.memory) for each in self.members)

    @property
    def turn_cost(self) -> float:
        return sum(1 + each.agent.turn_cost for each in self.members)


class Team(NamedTuple):
    rules: TeamRules
    members: list[axl.Player]


def team_of(player: axl.Player, settings: AxelrodSettings) -> Team | None:
    """None unless it is one of Axelrod's own teams, whose code is as we know it."""
    kind = type(player)
    if not isinstance(player, axl.MetaPlayer) or not vars(player).keys().isdisjoint(_PLAYING):
        return None
    known = [
        each
        for each in (*_DECISIONS, *_NICE)
        if all(in_class(kind, name) is in_class(each, name) for name in _PLAYING)
    ]
    code = [in_class(each, name) for each in (*_DECISIONS, *_NICE) for name in _PLAYING]
    if not known or not all(is_library_code(in_class(kind, name)) for name in set_up.SETTING_UP):
        return None
    if code_digest(code) not in _KNOWN:
        return None
    set_up.check_usual(player)
    decision = next(_DECISIONS[each] for each in known[0].__mro__ if each in _DECISIONS)
    members = _members_of_clone(player)
    draws = decision == _ENSEMBLE and len({type(each) for each in members}) > 1
    shortlist = max(1, int(len(members) * 0.08)) if draws else 0
    payoffs = np.zeros(4)
    if decision in (_WINNER, _ENSEMBLE):
        scores = (settings.attributes.get("game") or axl.DefaultGame).scores
        payoffs[:] = [scores[own, other][0] for own in ACTIONS for other in ACTIONS]
    return (
        Team(TeamRules(decision, shortlist, known[0] in _NICE, payoffs), members)
        if members
        else None
    )


def _members_of_clone(player: axl.Player) -> list[axl.Player]:
    """Making a team makes every strategy there is, so the classes that it chose are remembered."""
    key, kinds = snapshot([type(player), player.init_kwargs]), [type(each) for each in player.team]
    if _chosen.get(key, (None, None))[1] != kinds:
        _chosen[key] = player, [type(each) for each in player.clone().team]
    return [kind() for kind in _chosen[key][1]]


_chosen: dict[bytes, tuple[axl.Player, list[type]]] = {}


def team_agent(team: Team, members: list[SeatedAgent], is_seeded: bool) -> TeamAgent:
    agent = TeamAgent(tuple(members), team.rules)
    if agent.is_stochastic and not is_seeded:
        raise NotCompilable("it draws random numbers but is not classified as stochastic")
    return agent

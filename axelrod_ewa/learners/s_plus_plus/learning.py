"""S++ as an agent: which experts are candidates, and when it changes from one to another."""

from collections.abc import Mapping

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.learners.s_plus_plus.best_response import DISCOUNT, best_chance, new_plan, replan
from axelrod_ewa.learners.s_plus_plus.leaders import Target, lead_on, prospects_in
from axelrod_ewa.learners.scaled_game import TARGETS, TIE, ScaledGame

# The experts are these two, then a leader for each target, and then a follower for each.
MAXIMIN, BEST_RESPONSE, FIRST_LEADER = range(3)
FIRST_FOLLOWER = FIRST_LEADER + len(TARGETS)
EXPERTS = FIRST_FOLLOWER + len(TARGETS)
_NONE = -1  # the expert and the last outcome on the first turn, and a reply that has not been seen


class SPlusPlusLearning(Agent):
    """Our reading of S++ (Crandall and others, 2018), which learns which expert to follow.

    An expert is a ready-made way to play. The learner follows one at a time, and keeps it for as
    long as it earns what it aspires to. The experts are maximin, a best response to a memory-one
    model of the opponent, and a leader and a follower for each *target*: two outcomes in turn that
    give both players at least their maximin value. A leader punishes departures from its target,
    and a follower does not. It leads only where that would pay against a best response, and follows
    only while the opponent seems to be leading.

    Its rules are those of a public copy of what appears to be the authors' program, and it has not
    been checked against the paper's results. Each player's payoffs are scaled to run from 0 to 1.

    Parameters
    ----------
    persistence : float, default 0.99
        The share of its aspiration that it keeps per turn; the rest moves to what it earned.
    allowance : float, default 100
        How far its total may fall below the maximin total, in units of the range of its payoffs,
        before it plays maximin for good.

    See Also
    --------
    SPlusPlus : This rule as an Axelrod player.

    Examples
    --------
    Two of them settle on the better equilibrium of the Stag Hunt, which pays 3 per turn.

    >>> import axelrod_ewa as ewa
    >>> rule = ewa.SPlusPlusLearning()
    >>> run = ewa.simulate("stag-hunt", rule, pairs=20, seed=1, progress_bar=False)
    >>> float(run.final_payoffs(200).mean().round(1))
    3.0
    """

    persistence: float = 0.99
    allowance: float = 100.0

    name = "S++"
    player_name = "SPlusPlus"
    constants = ("targets", "prospects")

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.probability("persistence", self.persistence)
        checks.number("allowance", self.allowance, 0, np.inf)

    def setup(self, match: MatchAttributes) -> None:
        scaled = ScaledGame.of(match)
        self.payoffs, self.other_payoffs = np.array(scaled.own), np.array(scaled.other)
        self.safe_chance, self.security = scaled.maximin()
        self.attack, self.targets, self.prospects = scaled.attack(), TARGETS, prospects_in(scaled)
        self.aspiration = self.prospects.aspiration
        # The opponent's moves after each outcome: all of them, and those since it changed its ways.
        self.counts, self.recent_replies = np.zeros((4, 2)), np.full(4, _NONE)
        self.plan = new_plan()
        self.running_means, self.turns_played = np.ones(EXPERTS), np.zeros(EXPERTS)
        self.is_candidate = np.zeros(EXPERTS, bool)
        self.expert, self.last, self.step, self.guilt = _NONE, _NONE, 0, 0.0
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        self.surplus, self.has_given_up = 0.0, False

    def reset(self) -> None:
        self.expert, self.last, self.surplus, self.has_given_up = _NONE, _NONE, 0.0, False
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        self._forget_replies()

    def act(self) -> float:
        if self.expert == _NONE:
            return 0.5
        if self.expert == MAXIMIN:
            return self.safe_chance
        if self.expert == BEST_RESPONSE:
            return best_chance(self.plan, self.payoffs, self.last)
        target = self._target()
        if self.expert < FIRST_FOLLOWER:
            return self.attack if self.guilt else 1.0 - (target[self.step] >> 1)
        if self.last in target:
            return 1.0 - (target[int(self.last == target[0])] >> 1)
        return 1 - ((target[0] >> 1) + (target[1] >> 1)) / 2

    def observe(self, own: int, other: int) -> None:
        outcome = 2 * own + other
        if self.last != _NONE:
            self._note_reply(other)
            self._credit_expert(self.payoffs[outcome])
        self.last = outcome
        self._lead_on()

        self.surplus += self.payoffs[outcome] - self.security
        if self.has_given_up or self.surplus < -self.allowance:
            self.expert, self.has_given_up = MAXIMIN, True
        elif self.expert == _NONE:
            self._find_candidates()
            self._draw_expert()
        elif self.seen >> outcome & 1:
            self._end_epoch()
        self.seen |= 1 << outcome

    def _target(self) -> Target:
        target = (self.expert - FIRST_LEADER) % len(self.targets)
        return self.targets[target, 0], self.targets[target, 1]

    def _lead_on(self) -> None:
        if FIRST_LEADER <= self.expert < FIRST_FOLLOWER:
            self.step, self.guilt = lead_on(
                self._target(), self.other_payoffs, self.step, self.guilt, self.last
            )

    def _note_reply(self, move: int) -> None:
        counts = self.counts[self.last]
        counts[move] += 1
        self.plan.cooperation[self.last] = counts[0] / (counts[0] + counts[1])
        replan(self.plan, self.payoffs)
        if self.recent_replies[self.last] == 1 - move:
            self._forget_replies()
        self.recent_replies[self.last] = move

    def _forget_replies(self) -> None:
        for last in range(4):
            self.recent_replies[last] = _NONE

    def _credit_expert(self, payoff: float) -> None:
        self.epoch_turns += 1
        self.epoch_total += payoff
        self.turns_played[self.expert] += 1
        rate = max(1 / self.turns_played[self.expert], min(2 * (1 - self.persistence), 1.0))
        self.running_means[self.expert] += rate * (payoff - self.running_means[self.expert])

    def _end_epoch(self) -> None:
        earned, turns = self.epoch_total / self.epoch_turns, float(self.epoch_turns)
        self.aspiration += (1 - self.persistence**turns) * (earned - self.aspiration)
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        self._find_candidates()
        staying = (earned / self.aspiration) ** turns if earned < self.aspiration else 1.0
        if not self.is_candidate[self.expert] or self.random() >= staying:
            self._draw_expert()

    def _find_candidates(self) -> None:
        """Mark the experts that can be expected to meet the aspiration."""
        is_candidate, enough = self.is_candidate, self.aspiration - TIE
        for target in range(len(self.targets)):
            pays = self.prospects.worth[target] > enough
            is_candidate[FIRST_LEADER + target] = pays and self.prospects.is_enforceable[target]
            is_candidate[FIRST_FOLLOWER + target] = pays and self._is_led_to(target)
        best_rival = -1.0
        for expert in range(FIRST_LEADER, EXPERTS):
            if is_candidate[expert]:
                best_rival = max(best_rival, self.running_means[expert])
        is_candidate[MAXIMIN] = self.security > enough

        promises = (1 - DISCOUNT) * self.plan.values[self.last] > enough
        is_candidate[BEST_RESPONSE] = promises or (best_rival < 0 and not is_candidate[MAXIMIN])
        if promises and self.running_means[BEST_RESPONSE] > best_rival - TIE:
            for expert in range(EXPERTS):
                is_candidate[expert] = expert == BEST_RESPONSE

    def _is_led_to(self, target: int) -> bool:
        """Whether the opponent's recent replies all fit a leader of this target."""
        for last in range(4):
            reply = self.recent_replies[last]
            if reply != _NONE and not self.prospects.fits[target, last, reply]:
                return False
        return True

    def _draw_expert(self) -> None:
        drawn, candidates = _NONE, 0
        for expert in range(EXPERTS):
            if self.is_candidate[expert]:
                candidates += 1
                if self.random() * candidates < 1:
                    drawn = expert
        if drawn != self.expert:
            self.expert, self.step, self.guilt = drawn, int(self.random() < 0.5), 0.0
            self._lead_on()  # a new leader judges the turn that has just been played

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        targets = [" ".join(dict.fromkeys(OUTCOMES[at] for at in each)) for each in TARGETS]
        experts = ["maximin", "best response"]
        experts += [f"{part} {target}" for part in ("lead", "follow") for target in targets]
        return {
            "aspiration": {"aspiration": self.aspiration},
            "expert_in_play": {name: float(at == self.expert) for at, name in enumerate(experts)},
        }

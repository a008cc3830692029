"""Our reading of S++ (Crandall and others, 2018), a learner that chooses among experts."""

from collections.abc import Mapping

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.scaled_game import TARGETS, TIE, ScaledGame
from axelrod_ewa.games import OUTCOMES

# The experts are these two, then a leader for each target, and then a follower for each.
MAXIMIN, BEST_RESPONSE, FIRST_LEADER = range(3)
FIRST_FOLLOWER = FIRST_LEADER + len(TARGETS)
_OPENING = 4  # stands for the last outcome on the first turn
_DISCOUNT = 0.95
_SWEEPS = 20  # of value iteration in a turn, each going on from the last
_EXTRA_GUILT = 0.1


class SPlusPlusLearning(Agent):
    """Our reading of S++ (Crandall and others, 2018), which learns which expert to follow.

    An expert is a ready-made way to play. The learner follows one at a time, and keeps it for as
    long as it earns what it aspires to. The experts are maximin, a best response to a memory-one
    model of the opponent, and a leader and a follower for each *target*: two outcomes in turn that
    give both players at least their maximin value. A leader punishes departures from its target,
    and a follower does not.

    It was written from an outline of the authors' program, and has not been checked against the
    paper's results. Each player's payoffs are scaled to run from 0 to 1.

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

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.probability("persistence", self.persistence)
        checks.number("allowance", self.allowance, 0, np.inf)

    def setup(self, match: MatchAttributes) -> None:
        scaled = ScaledGame.of(match)
        self.payoffs, self.other_payoffs = np.array(scaled.own), np.array(scaled.other)
        self.safe_chance, self.security = scaled.maximin()
        self.attack, other_security = scaled.attack(), scaled.swapped.maximin()[1]
        own, self.offers = scaled.of_targets()
        is_kept = (own > self.security - TIE) & (self.offers > other_security - TIE)
        worth = np.where(is_kept, own, -1.0)
        self.targets = TARGETS.copy()
        self.potentials = np.array([self.security, 1.0, *worth, *worth])
        # Punishment can enforce a target that pays more than it does, or that needs none.
        gains = self.other_payoffs[TARGETS ^ 1] - self.other_payoffs[TARGETS]
        is_enforceable = (self.offers > other_security + TIE) | (gains < TIE).all(axis=1)
        self.aspiration = float(max([self.security, *worth[is_enforceable]]))
        self.counts, self.values = np.zeros((5, 2)), np.full(5, 1 / (1 - _DISCOUNT))
        self.expert, self.last, self.step, self.guilt = BEST_RESPONSE, _OPENING, 0, 0.0
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        self.surplus, self.has_given_up = 0.0, False

    def reset(self) -> None:
        self.last, self.surplus, self.has_given_up = _OPENING, 0.0, False
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        self._draw_expert()

    def act(self) -> float:
        if self.expert == MAXIMIN:
            return self.safe_chance
        if self.expert == BEST_RESPONSE:
            lead = self._move_value(self.last, 0) - self._move_value(self.last, 1)
            return 0.5 if abs(lead) < TIE else 1.0 * (lead > 0)
        if self.guilt > 0:
            return self.attack
        return 1.0 - (self.targets[self._target(), self.step] >> 1)

    def observe(self, own: int, other: int) -> None:
        outcome = 2 * own + other
        self.counts[self.last, other] += 1
        self.last = outcome
        for _ in range(_SWEEPS):
            for state in range(4):
                self.values[state] = max(self._move_value(state, 0), self._move_value(state, 1))
        if self.expert >= FIRST_LEADER:
            self._follow_target(outcome)

        self.surplus += self.payoffs[outcome] - self.security
        self.epoch_turns += 1
        self.epoch_total += self.payoffs[outcome]
        if self.has_given_up or self.surplus < -self.allowance:
            self.expert, self.has_given_up = MAXIMIN, True
        elif self.seen >> outcome & 1:
            self._end_epoch()
        self.seen |= 1 << outcome

    def _target(self) -> int:
        return (self.expert - FIRST_LEADER) % len(self.targets)

    def _move_value(self, state: int, move: int) -> float:
        """The discounted value of a move, against the opponent's frequencies so far."""
        chance = (self.counts[state, 0] + 0.5) / (self.counts[state, 0] + self.counts[state, 1] + 1)
        on_c = self.payoffs[2 * move] + _DISCOUNT * self.values[2 * move]
        on_d = self.payoffs[2 * move + 1] + _DISCOUNT * self.values[2 * move + 1]
        return on_d + chance * (on_c - on_d)

    def _follow_target(self, outcome: int) -> None:
        """Keep a leader's account of guilt, and find the next step of the target."""
        target = self._target()
        excess = self.other_payoffs[outcome] - self.offers[target]
        if self.guilt > 0:
            self.guilt += excess
        elif self.expert < FIRST_FOLLOWER and (outcome ^ self.targets[target, self.step]) & 1:
            self.guilt = excess + _EXTRA_GUILT
        self._find_step()

    def _find_step(self) -> None:
        """Go on from the last outcome if it is in the target, and otherwise from either step."""
        target = self._target()
        if self.last == self.targets[target, 0]:
            self.step = 1
        elif self.last == self.targets[target, 1]:
            self.step = 0
        else:
            self.step = int(self.random() < 0.5)

    def _end_epoch(self) -> None:
        earned, turns = self.epoch_total / self.epoch_turns, float(self.epoch_turns)
        self.aspiration += (1 - self.persistence**turns) * (earned - self.aspiration)
        self.seen, self.epoch_turns, self.epoch_total = 0, 0, 0.0
        if earned < self.aspiration and self.random() >= (earned / self.aspiration) ** turns:
            self._draw_expert()

    def _draw_expert(self) -> None:
        """Take any expert whose potential meets the aspiration, or else the best response."""
        ahead = max(self._move_value(self.last, 0), self._move_value(self.last, 1))
        self.potentials[BEST_RESPONSE] = (1 - _DISCOUNT) * ahead
        drawn, candidates = BEST_RESPONSE, 0
        for expert in range(len(self.potentials)):
            if self.potentials[expert] > self.aspiration - TIE:
                candidates += 1
                if self.random() * candidates < 1:
                    drawn = expert
        if drawn != self.expert or self.last == _OPENING:
            self.expert, self.guilt = drawn, 0.0
            if drawn >= FIRST_LEADER:
                self._find_step()

    def learnt(self) -> Mapping[str, Mapping[str, float]]:
        targets = [" ".join(dict.fromkeys(OUTCOMES[at] for at in each)) for each in TARGETS]
        experts = ["maximin", "best response"]
        experts += [f"{part} {target}" for part in ("lead", "follow") for target in targets]
        return {
            "aspiration": {"aspiration": self.aspiration},
            "expert_in_play": {name: float(at == self.expert) for at, name in enumerate(experts)},
        }

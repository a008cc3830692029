"""Strategies that go over the whole history on each turn, rewritten to keep running totals.

A port makes the same moves from the same draws as its original, and unlike it can be traced. It
takes over a live player, with that player's parameters.
"""

from typing import Any, ClassVar

import axelrod as axl
from scipy.stats import chisquare

from axelrod_ewa.bridge.compilation.sources import is_tested
from axelrod_ewa.bridge.compilation.stored import runs_strategy_of
from axelrod_ewa.bridge.players.machine_player import ACTIONS

C, D = ACTIONS
_PERIODS = range(3, 13)


class _Port(axl.Player):
    totals: ClassVar[dict[str, Any]] = {}  # the attributes that it adds, as they begin


class _GoByMajority(_Port):
    def strategy(self, opponent: axl.Player) -> axl.Action:
        recent = opponent.history[-self.memory :]
        lead = recent.count(D) - recent.count(C)
        return D if lead > 0 or (lead == 0 and not self.soft) else C


class _CycleHunter(_Port):
    totals: ClassVar = {"breaks": dict.fromkeys(_PERIODS, 0)}
    cycle: bool | None

    def strategy(self, opponent: axl.Player) -> axl.Action:
        if not self.cycle:
            self.note_breaks(opponent.history)
            varies = opponent.cooperations > 0 and opponent.defections > 0
            self.cycle = varies and self.repeats(opponent.history)
        return D if self.cycle else C

    def note_breaks(self, moves: Any) -> None:
        """Count, for each period, the moves that differ from the one a period before."""
        for period in _PERIODS:
            if len(moves) > period:
                earlier = moves[-period - 1 : -period]
                self.breaks[period] += abs(moves[-1:].count(D) - earlier.count(D))

    def repeats(self, moves: Any) -> bool:
        return any(len(moves) >= 2 * period and not self.breaks[period] for period in _PERIODS)


class _EventualCycleHunter(_CycleHunter):
    def strategy(self, opponent: axl.Player) -> axl.Action:
        if len(opponent.history) < 10:
            return C
        self.note_breaks(opponent.history[10:])
        if not opponent.defections:
            return C
        if len(opponent.history) % 10 == 0:
            self.cycle = self.repeats(opponent.history[10:])
        return D if self.cycle else C


class _Graaskamp(_Port):
    totals: ClassVar = {"echoed": True, "mirrored": True}
    echoed: bool  # whether the opponent has always played this player's move before
    mirrored: bool  # whether both have always played alike
    opponent_is_random: bool
    next_random_defection_turn: int | None

    def strategy(self, opponent: axl.Player) -> axl.Action:
        if not (turns := len(self.history)):
            return C
        last = opponent.history[-1]
        self.echoed = self.echoed and (turns == 1 or last == self.history[-2])
        self.mirrored = self.mirrored and last == self.history[-1]
        if turns < 56:
            return D if turns == 50 else last
        p_value = chisquare([opponent.cooperations, opponent.defections]).pvalue
        self.opponent_is_random = self.opponent_is_random or p_value >= self.alpha
        if self.opponent_is_random:
            return D
        if self.echoed or self.mirrored:
            return last
        if self.next_random_defection_turn is None:
            self.next_random_defection_turn = self._random.randint(5, 15) + turns
        if turns == self.next_random_defection_turn:
            self.next_random_defection_turn = self._random.randint(5, 15) + turns
            return D
        return C


class _Tranquilizer(_Port):
    totals: ClassVar = {"own_score": 0, "other_score": 0}
    own_score: int
    other_score: int
    num_turns_after_good_defection: int
    scores = axl.Game().scores  # It scores by the default game, whatever is played.

    def strategy(self, opponent: axl.Player) -> axl.Action:
        if not self.history:
            return C
        last, turn = opponent.history[-1], len(self.history) + 1
        own, other = self.scores[self.history[-1], last]
        self.own_score, self.other_score = self.own_score + own, self.other_score + other
        self.update_state(opponent)
        if self.num_turns_after_good_defection in (1, 2):
            return C
        if self.own_score / turn >= 2.25:
            ratios = self.one_turn_after_good_defection_ratio
            ratios += self.two_turns_after_good_defection_ratio
            if self._random.random() <= 0.95 - (ratios - 5) / 15 + 1 / turn**2 - last.value / 4:
                return C
            self.num_turns_after_good_defection = 1
            return D
        if self.own_score / turn >= 1.75:
            chance = 0.25 + (opponent.cooperations + 1) / turn
            chance -= self.opponent_consecutive_defections * 0.25
            chance += (self.own_score - self.other_score) / 100
            return C if self._random.random() <= chance + 4 / turn else D
        return last


class _QLearner(_Port):
    """Its state is the opponent's last moves and number of Cs, so only a run of Ds repeats one."""

    totals: ClassVar = {"values": {C: 0, D: 0}}
    values: dict[axl.Action, float]  # of each move, in the present state
    prev_action: axl.Action

    def strategy(self, opponent: axl.Player) -> axl.Action:
        if not self.history:
            self._random.random()  # for two moves before the first, which teach it nothing
            self._random.random()
        if opponent.history[-self.memory_length - 1 :].count(D) > self.memory_length:
            target = self.payoff_matrix[self.prev_action][D]
            target += self.discount_rate * max(self.values.values())
            kept = (1.0 - self.learning_rate) * self.values[self.prev_action]
            self.values[self.prev_action] = kept + self.learning_rate * target
        else:
            self.values = {C: 0, D: 0}
        if self._random.random() < 1.0 - self.action_selection_parameter:
            self.prev_action = D if self.values[D] > self.values[C] else C
        else:
            self.prev_action = self._random.random_choice()
        return self.prev_action


_PORTS: dict[type[axl.Player], type[_Port]] = {
    axl.GoByMajority: _GoByMajority,
    axl.CycleHunter: _CycleHunter,
    axl.EventualCycleHunter: _EventualCycleHunter,
    axl.FirstByGraaskamp: _Graaskamp,
    axl.SecondByTranquilizer: _Tranquilizer,
    axl.RiskyQLearner: _QLearner,
}


def apply_port(ready: axl.Player) -> set[str]:
    """Have the player follow its port, if it has one. Returns the attributes that this adds."""
    for original, port in _PORTS.items():
        if runs_strategy_of(ready, original) and is_tested(original.__module__):
            ready.__class__ = type(port.__name__, (port, type(ready)), {})
            vars(ready).update(port.totals)
            return set(port.totals)
    return set()

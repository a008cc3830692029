"""EWA learners as Axelrod players."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import axelrod as axl
import numpy as np
from axelrod.random_ import RandomGenerator
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.live import LiveLearner
from axelrod_ewa.agents.ewa.rule import LearningRule, checked_rule
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.games import SEATS, Seat, as_payoffs, checked_seat

if TYPE_CHECKING:
    import pandas as pd


class EWALite(axl.Player):
    """Learns which machine to play, by self-tuning EWA (Ioannou and Romero, 2012).

    Takes a ``LearningRule``, any of its settings as keywords, or both. It learns from the game of
    its match; in an asymmetric game it needs its ``seat``, "row" or "column".
    """

    name = "EWA-lite"
    classifier: ClassVar[dict[str, Any]] = {
        "memory_depth": float("inf"),
        "stochastic": True,
        "makes_use_of": {"game"},
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }
    default_rule = LearningRule()

    def __init__(
        self, rule: LearningRule | None = None, *, seat: Seat | None = None, **settings: Any
    ) -> None:
        super().__init__()
        rule = self.default_rule if rule is None else checked_rule("rule", rule)
        self.rule = replace(rule, **settings) if settings else rule
        self.seat: Seat | None = None if seat is None else SEATS[checked_seat(seat)]
        self._learner: LiveLearner | None = None
        # Resets and clones reuse the arguments, so swap in their checked, immutable copies.
        for setting in settings.keys() & self.init_kwargs.keys():
            if self.init_kwargs[setting] is settings[setting]:
                self.init_kwargs[setting] = getattr(self.rule, setting)

    @classmethod
    def init_params(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The arguments for ``reset`` and ``clone``, with ``**settings`` spread out again."""
        parameters = super().init_params(*args, **kwargs)
        return {**parameters.pop("settings", {}), **parameters}

    def set_seed(self, seed: int | None) -> None:
        self.__dict__.pop("_random", None)
        if seed is None:
            super().set_seed(None)
        else:
            self._seed = seed

    @cached_property
    def _random(self) -> RandomGenerator:
        """Only transformers draw from this, and making one costs as much as many turns."""
        return RandomGenerator(seed=self._seed)

    def strategy(self, opponent: axl.Player) -> axl.Action:
        # Learning here, not in update_history, lets a transformer rewrite the history first.
        learner = self._learner
        if learner is None:
            if not hasattr(self, "_seed"):
                self.set_seed(None)
            learner = self._learner = self._new_learner(self._seed)
        history = self._history
        for turn in range(learner.turns, len(history)):
            learner.observe(2 * history[turn].value + history.coplays[turn].value)
        return ACTIONS[learner.move]

    def receive_match_attributes(self) -> None:
        if learner := getattr(self, "_learner", None):
            learner.change_game(as_payoffs(self.match_attributes["game"]))

    @property
    def attractions(self) -> NDArray[np.float64]:
        """The attraction of each of ``rule.machines``, after every finished cluster."""
        return self._caught_up().attractions

    @property
    def experience(self) -> float:
        return self._caught_up().experience

    @property
    def choice_probabilities(self) -> NDArray[np.float64]:
        return self._caught_up().choice_probabilities

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """How likely each machine is to be the one that the opponent played in the last cluster."""
        return self._caught_up().beliefs

    @property
    def cumulative_beliefs(self) -> NDArray[np.float64]:
        """The mean of the beliefs over all clusters."""
        return self._caught_up().cumulative_beliefs

    def to_frame(self) -> pd.DataFrame:
        """One row a machine: its attraction and probability, and the beliefs about it."""
        return self._caught_up().to_frame()

    def _new_learner(self, seed: int) -> LiveLearner:
        return LiveLearner(self.rule, as_payoffs(self.match_attributes["game"]), self.seat, seed)

    def _caught_up(self) -> LiveLearner:
        """A copy that has also seen the last turn, which no call of ``strategy`` follows."""
        if self._learner is None:
            return self._new_learner(0)
        learner, history = self._learner.copy(), self._history
        # Under DualTransformer the learner sees its own moves flipped; its first turn tells.
        flip = learner.turns and (learner.first_outcome >> 1) ^ history[0].value
        for turn in range(learner.turns, len(history)):
            learner.observe(2 * (history[turn].value ^ flip) + history.coplays[turn].value)
        return learner

    def __repr__(self) -> str:
        seat = f"seat={self.seat}" if self.seat else ""
        details = ", ".join(filter(None, [_described(self.rule, self.default_rule), seat]))
        return f"{self.name}: {details}" if details else self.name


class ActionEWALite(EWALite):
    """The paper's benchmark: learns which move to make, turn by turn."""

    name = "Action EWA-lite"
    default_rule = LearningRule.actions()


_described = lru_cache(maxsize=256)(LearningRule.describe)

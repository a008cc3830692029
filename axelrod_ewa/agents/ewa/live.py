"""A learner that Python drives a turn at a time. It calls a kernel only when a cluster ends."""

from __future__ import annotations

import copy
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.choice import choice_probabilities
from axelrod_ewa.agents.ewa.learner import begin_match, end_cluster, new_learner
from axelrod_ewa.agents.ewa.model import Model, build_model
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.games import Payoffs, Seat

if TYPE_CHECKING:
    import pandas as pd


class LiveLearner:
    _state: int
    _turn_in_cluster: int
    _cluster_length: int

    def __init__(self, rule: LearningRule, game: Payoffs, seat: Seat | None, seed: int) -> None:
        self.rule, self.seat = rule, seat
        self.change_game(game)
        self.turns = self.first_outcome = 0
        self._arrays = new_learner(self._model)
        begin_match(self._model, self._arrays, np.uint64(seed))
        self._begin_cluster()

    def change_game(self, game: Payoffs) -> None:
        self._model, self._moves, self._successors = _prepared(self.rule, game, self.seat)
        self.game = game

    @property
    def move(self) -> int:
        return self._moves[self._state]

    def observe(self, outcome: int) -> None:
        """Take in a turn as it was carried out, own move first."""
        if not self.turns:
            self.first_outcome = outcome
        self.turns += 1
        self._arrays.outcomes[self._turn_in_cluster] = outcome
        self._turn_in_cluster += 1
        self._state = self._successors[outcome][self._state]
        if self._turn_in_cluster == self._cluster_length:
            end_cluster(self._model, self._arrays)
            self._begin_cluster()

    def _begin_cluster(self) -> None:
        self._state, self._turn_in_cluster, self._cluster_length = self._arrays.position.tolist()

    @property
    def attractions(self) -> NDArray[np.float64]:
        return self._arrays.lane.attractions[:, 0] + self._model.baseline

    @property
    def experience(self) -> float:
        return float(self._arrays.lane.experience[0])

    @property
    def choice_probabilities(self) -> NDArray[np.float64]:
        return choice_probabilities(self._model.settings, self._arrays.lane)[:, 0]

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """All zero until a cluster has ended."""
        return self._arrays.lane.beliefs[0]

    @property
    def cumulative_beliefs(self) -> NDArray[np.float64]:
        lane = self._arrays.lane
        return np.maximum(lane.beliefs[0] + lane.drift[0] / max(lane.clusters[0], 1), 0)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        own = {"attraction": self.attractions, "probability": self.choice_probabilities}
        believed = {"belief": self.beliefs, "cumulative_belief": self.cumulative_beliefs}
        frames = [
            pd.DataFrame(own, index=self.rule.own_machines.labels),
            pd.DataFrame(believed, index=self.rule.believed_machines.labels),
        ]
        return pd.concat(frames, axis=1, sort=False).rename_axis("machine")

    def copy(self) -> LiveLearner:
        twin = copy.copy(self)
        twin._arrays = copy.deepcopy(self._arrays)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The model can be large, and follows from the rule and the game."""
        derived = ("_model", "_moves", "_successors")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.change_game(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LiveLearner) and self._summary() == other._summary()

    def _summary(self) -> tuple[Any, ...]:
        learnt = (self.attractions.tolist(), self.experience, self.cumulative_beliefs.tolist())
        return self.rule, self.game, self.seat, self.turns, self._state, learnt


@lru_cache(maxsize=32)
def _prepared(
    rule: LearningRule, game: Payoffs, seat: Seat | None
) -> tuple[Model, list[int], list[list[int]]]:
    model = build_model(rule, game, game.seat_index(seat))
    return model, model.machines.move.tolist(), model.machines.successor.tolist()

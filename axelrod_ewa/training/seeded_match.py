"""A match against a costly opponent that one machine after another plays, from the same seed."""

import operator
from collections import deque
from collections.abc import Iterator

import numpy as np

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.scores import played_outcomes
from axelrod_ewa.training.task import TrainingTask

_KEPT = 32


class SeededMatch:
    """A machine that would make the very moves of an earlier one gets its score without playing."""

    def __init__(self, opponent: AgentOpponent, task: TrainingTask, stream: np.uint64) -> None:
        self.opponent, self.task, self.stream = opponent, task, stream
        # Each earlier machine's outcomes, its intended moves, and its score.
        self._played = deque[tuple[bytes, bytes, float]](
            maxlen=0 if opponent.may_remember else _KEPT
        )

    def score(self, machine: Machine) -> float:
        for outcomes, intended, score in self._played:
            if all(map(operator.eq, _intended_moves(machine, outcomes), intended)):
                return score
        played = played_outcomes(machine, self.opponent, self.task, self.stream)
        outcomes, score = played.astype(np.uint8).tobytes(), self.task.rewards[played].mean()
        self._played.appendleft((outcomes, bytes(_intended_moves(machine, outcomes)), score))
        return score


def _intended_moves(machine: Machine, outcomes: bytes) -> Iterator[int]:
    state, move = machine.start, machine.first_move
    for outcome in outcomes:
        yield move
        state, move = machine.targets[state][outcome], machine.replies[state][outcome]

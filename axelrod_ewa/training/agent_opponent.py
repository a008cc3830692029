"""Opponents that are not tables, and so have to be played to be known."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import seed_agent
from axelrod_ewa.agents.table import seated_table
from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import table_of
from axelrod_ewa.native.mersenne import seed_generator
from axelrod_ewa.play.loop import new_generators, play_turns, raise_failure
from axelrod_ewa.play.python_play import python_play
from axelrod_ewa.training.task import TrainingTask
from axelrod_ewa.translation.agent import SeatedProgram

# What a turn in Python costs, where a table's costs 1. A slow opponent's true cost is far higher,
# but would leave a step no time for even a few mutations.
_PYTHON_TURN, _SLOW_TURN = 2000, 100_000
# Making a player ready for a match takes as long as so many of its turns.
_SET_UP = 40
# In an arena, a program's turn takes about so many times what it declares.
_INTERPRETED = 10


class Onlooker(Protocol):
    """An opponent in Python that looks at more of a machine than its moves."""

    def trainee(self, machine: Machine) -> SeatedAgent:
        """The machine as a player in Python, for the opponent to meet in the match loop."""

    def watching(self, shown: Callable[[], Machine]) -> SeatedAgent:
        """The opponent for an arena, which sees the machine that is ``shown`` as a match begins."""


@dataclass
class AgentOpponent:
    """One that ``plays_alone`` may use what threads share, such as the global generators."""

    seated: SeatedAgent
    is_slow: bool = False
    plays_alone: bool = False
    onlooker: Onlooker | None = None

    def turn_cost(self, turns: int) -> float:
        if isinstance(self.seated, SeatedProgram):
            return _INTERPRETED * self.seated.agent.turn_cost
        if not self.seated.in_python:
            return self.seated.agent.turn_cost
        return (_SLOW_TURN if self.is_slow else _PYTHON_TURN) * (1 + _SET_UP / turns)

    def is_certain(self, task: TrainingTask) -> bool:
        """Whether a machine's match against it always goes the same way."""
        return not self.seated.is_stochastic and task.noise == 0

    def play(
        self, machine: Machine, task: TrainingTask, streams: NDArray[np.uint64]
    ) -> NDArray[np.uint8]:
        """The machine's outcomes by match and turn, from the match loop."""
        seated = self.seated.fresh()
        trainee = (
            self.onlooker.trainee(machine) if self.onlooker else seated_table(table_of(machine))
        )
        # Where two players see each other, it matters that the row moves first.
        moves_first = not self.onlooker or task.seat == 1
        order = slice(None, None, 1 if moves_first else -1)
        draws = np.random.RandomState()  # NumPy's older generator, whose numbers never change
        outcomes = np.empty((len(streams), task.turns), np.uint8)
        for stream, match in zip(streams, outcomes, strict=True):
            draws.seed(divmod(int(stream), 2**32))
            match[:] = (draws.random_sample((task.turns, 2)) < task.noise)[:, order] @ [2, 1]
            seed, generators = draws.randint(2**31 - 1), new_generators(2)
            # As in Axelrod, one clone of a player in Python plays every match.
            memory = seated.memory if seated.in_python else seated.memory.copy()
            memories = memory, trainee.memory.copy()
            seed_agent(memory, np.uint64(seed))
            seed_generator(generators[0], np.uint32(seed))
            with python_play() if seated.in_python else nullcontext():
                if not play_turns(*memories[order], *generators[order], match):
                    raise_failure([seated, trainee], memories)
        return MIRRORED[outcomes].astype(np.uint8) if moves_first else outcomes

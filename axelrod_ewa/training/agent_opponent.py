"""Opponents that are not tables, and so have to be played to be known."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import seed_agent
from axelrod_ewa.agents.table import seated_table
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import table_of
from axelrod_ewa.play.loop import new_generators, play_turns
from axelrod_ewa.runs.mersenne import seed_generator
from axelrod_ewa.training.stand_ins import Records


class AgentOpponent:
    """One that ``may_remember`` earlier matches need not play the same again from the same seed."""

    def __init__(self, seated: SeatedAgent, is_slow: bool, may_remember: bool = False) -> None:
        self.seated, self.is_slow, self.is_random = seated, is_slow, seated.is_stochastic
        self.may_remember = may_remember and seated.in_python
        self._memory = seated.memory.copy()

    def play(self, machine: Machine, flips: NDArray[np.bool_], seed: int) -> Records:
        """The record of one match. ``flips[turn]`` is for the opponent's move and the machine's."""
        # As in Axelrod, one clone of a player in Python plays every match.
        memory = self._memory if self.seated.in_python else self._memory.copy()
        trainee, generators = _seated(machine).fresh(), new_generators(2)
        seed_agent(memory, np.uint64(seed))
        seed_generator(generators[0], np.uint32(seed))
        outcomes = (flips @ [2, 1]).astype(np.uint8)
        if not play_turns(memory, trainee.memory, *generators, outcomes):
            self.seated.check(memory)
        return (4 * (outcomes >> 1 ^ flips[:, 0]) + outcomes).astype(np.uint8)


@lru_cache(maxsize=4)
def _seated(machine: Machine) -> SeatedAgent:
    return seated_table(table_of(machine))

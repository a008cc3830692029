"""Opponents that are not tables, and so have to be played to be known."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache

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
from axelrod_ewa.training.stand_ins import Records


class AgentOpponent:
    """One that ``may_remember`` earlier matches need not play the same again from the same seed.

    One that must see its opponent's very object has a ``live_trainee``, which seats a machine in
    Python. It then matters whether it ``moves_first``, as the row does.
    """

    def __init__(
        self,
        seated: SeatedAgent,
        is_slow: bool,
        may_remember: bool = False,
        live_trainee: Callable[[Machine], SeatedAgent] | None = None,
        moves_first: bool = True,
    ) -> None:
        self.seated, self.is_slow, self.is_random = seated, is_slow, seated.is_stochastic
        self.may_remember = may_remember and seated.in_python
        self._seat_trainee, self._moves_first = live_trainee or _seated, moves_first
        self._memory = seated.memory.copy()

    def play(self, machine: Machine, flips: NDArray[np.bool_], seed: int) -> Records:
        """The record of one match. ``flips[turn]`` is for the opponent's move and the machine's."""
        # As in Axelrod, one clone of a player in Python plays every match.
        memory = self._memory if self.seated.in_python else self._memory.copy()
        trainee = self._seat_trainee(machine).fresh()
        seed_agent(memory, np.uint64(seed))
        seed_generator((generators := new_generators(2))[0], np.uint32(seed))
        order = slice(None, None, 1 if self._moves_first else -1)
        outcomes, memories = (flips[:, order] @ [2, 1]).astype(np.uint8), (memory, trainee.memory)
        with python_play() if self.seated.in_python else nullcontext():
            if not play_turns(*memories[order], *generators[order], outcomes):
                raise_failure([self.seated, trainee], memories)
        seen = outcomes if self._moves_first else MIRRORED[outcomes]
        return (4 * (seen >> 1 ^ flips[:, 0]) + seen).astype(np.uint8)


@lru_cache(maxsize=4)
def _seated(machine: Machine) -> SeatedAgent:
    return seated_table(table_of(machine))

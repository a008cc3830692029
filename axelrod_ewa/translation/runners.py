"""The two ways to step a program through the states of its table."""

from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from axelrod_ewa.agents.memory import SEED
from axelrod_ewa.agents.steps import END_OF_MATCH, NEW_MATCH, NOTHING, advance
from axelrod_ewa.agents.table import ANY_MATCH
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.agent import ProgramAgent, SeatedProgram, cells_start, program_agent
from axelrod_ewa.translation.program import Program
from axelrod_ewa.translation.running.uncompiled import uncompiled
from axelrod_ewa.translation.tabulation import States, step_each


class NeedsCompiling(Exception):
    """The search is to start again with a ``CompiledRunner``."""


class CompiledRunner:
    step_each = staticmethod(step_each)

    def __init__(self, program: Program) -> None:
        PythonRunner.steps_left = 0
        self.seated = SeatedProgram(program, 0)
        self.agent, self.memory = self.seated.agent, self.seated.memory
        self.cells_start = cells_start()

    def begins(self, seed: int) -> bool:
        self.memory[SEED] = seed
        return all(advance(self.memory, event, False) >= 0 for event in (NEW_MATCH, END_OF_MATCH))


class PythonRunner:
    """It serves a process until the interpreter is compiled, for a fraction of a second in all."""

    steps_left, cells_start = 2000, 0

    @classmethod
    def suits(cls, program: Program) -> bool:
        others = (op.SPELL, op.SPELL), (op.LOOP, op.LOOP), (op.DRAW_BELOW, op.PUT)
        return cls.steps_left > 0 and not any(program.uses(*each) for each in others)

    def __init__(self, program: Program) -> None:
        self.agent = program_agent(program, 0)
        self.memory = np.zeros(self.agent.room.end, np.uint64)
        state: Any = SimpleNamespace(**vars(self.agent), _opponent=0)
        ProgramAgent.setup(state, ANY_MATCH)
        state.scratch = self.memory
        state.run_from = partial(uncompiled(ProgramAgent.run_from), state)
        self._state = state

    def begins(self, seed: int) -> bool:
        self._state._seed = seed
        self._call(ProgramAgent.reset)
        return True

    def step_each(self, memory: Any, words: Any, states: States, events: Any, chances: Any) -> None:
        PythonRunner.steps_left -= len(states)
        if PythonRunner.steps_left < 0:
            raise NeedsCompiling
        for at, event in enumerate(events.tolist()):
            memory[words] = states[at]
            if event == NOTHING:
                chances[at] = self._call(ProgramAgent.act)
            else:
                self._call(ProgramAgent.observe, event >> 1, event & 1)
                chances[at] = 0
            states[at] = memory[words]

    def _call(self, method: Any, *arguments: int) -> Any:
        try:
            with np.errstate(all="raise"):
                return uncompiled(method)(self._state, *arguments)
        except (ArithmeticError, ValueError):  # where a program gives up, or numbers wrap round
            raise NeedsCompiling from None

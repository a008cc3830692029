"""On a version of numba that was not tested, an agent is compared with Python before any plays."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, working_copy
from axelrod_ewa.agents.memory import FAILURE, STEP, Layout
from axelrod_ewa.agents.own_steps import compiled_methods, step_address
from axelrod_ewa.agents.steps import advance
from axelrod_ewa.native.numba_internals import explaining_failure

_OUTCOMES = (1, 2, 1, 3)


class _SampleWeights(NamedTuple):
    by_outcome: NDArray[np.float32]
    is_used: bool


class _SampleAgent(Agent):
    """It has each kind of attribute, and raises an error once it has seen all the outcomes."""

    constants = ("weights",)

    def set_state(self) -> None:
        self.weights = _SampleWeights(np.array([[1, 2, 9], [3, 4, 9]], np.float32), True)
        self.counts, self.scales, self.turn = np.zeros((2, 2), np.int32), (64, 0.5), 0

    def observe(self, own: int, other: int) -> None:
        self.counts[own, other] += self.weights.by_outcome[own, other] * self.weights.is_used
        self.turn += 1

    def act(self) -> float:
        if self.turn > len(_OUTCOMES):
            raise ValueError
        return (self.counts[0, 1] + self.scales[1] * self.counts[1, 0]) / self.scales[0]


@cache
def check_numba() -> None:
    with explaining_failure():
        if not _plays_as_python_does():
            raise RuntimeError("compiled code does not do as Python does")


def _plays_as_python_does() -> bool:
    plain = working_copy(_SampleAgent())
    plain.set_state()
    layout = Layout(vars(plain), plain.constants)
    memory = layout.initial.copy()
    memory[STEP] = step_address(compiled_methods(_SampleAgent)[0], layout)
    for outcome in _OUTCOMES:
        plain.observe(*divmod(outcome, 2))
        if advance(memory, outcome, True) != plain.act():
            return False
    return advance(memory, 0, True) == -1 and math.isnan(memory[FAILURE].view(np.float64))

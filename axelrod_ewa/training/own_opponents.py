"""The two opponents that follow from the machine itself: its copy and its best response."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import SEATS
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, table_of
from axelrod_ewa.native.kernels import kernel, lean_kernel
from axelrod_ewa.play.best_response import best_response
from axelrod_ewa.play.decision_process import TIE
from axelrod_ewa.strategies.names import OWN_OPPONENTS
from axelrod_ewa.training.genomes import Genome, find_reachable
from axelrod_ewa.training.task import TrainingTask

# The values of CC, CD, DC and DD, the machine's move first.
ByOutcome = tuple[float, float, float, float]


class OwnOpponent(Enum):
    COPY = OWN_OPPONENTS[0]
    BEST_RESPONSE = OWN_OPPONENTS[1]

    def __str__(self) -> str:
        return self.value

    def table(self, machine: Machine, task: TrainingTask) -> Table:
        """What it is for this machine."""
        if self is OwnOpponent.COPY:
            return table_of(machine)
        seat = SEATS[1 - task.seat]
        return table_of(
            best_response(machine, task.payoffs, task.turns, None, task.noise, seat).machine
        )


@kernel
def reward_against_best_response(
    genome: Genome,
    width: int,
    turns: int,
    noise: float,
    rewards: NDArray[np.float64],
    responder_payoffs: NDArray[np.float64],
) -> float:
    """The machine's exact mean reward against ``best_response``, which breaks ties alike.

    Both arrays go by the machine's outcome, and the responder's payoffs lie within ±1.
    """
    n_states = len(genome) // width
    entrances, reached = np.empty(n_states, np.uint16), np.empty(n_states, np.bool_)
    size = find_reachable(genome, width, entrances, reached)
    # The totals still to come, by the value of the gene that the machine has just read.
    own, theirs = np.zeros(2 * n_states), np.zeros(2 * n_states)
    own_later, theirs_later = np.zeros(2 * n_states), np.zeros(2 * n_states)
    for remaining in range(1, turns + 1):
        own, own_later, theirs, theirs_later = own_later, own, theirs_later, theirs
        for entrance in entrances[:size]:
            state = np.uint32(entrance >> 1)
            first, last = np.uint32(state * width), np.uint32(state * width + width - 1)
            genes = genome[first], genome[np.uint32(first + 1)]
            following = (*genes, genome[np.uint32(last - 1)], genome[last])
            earned = _intended(rewards, own_later, following, noise)
            taken = _intended(responder_payoffs, theirs_later, following, noise)
            for move, at in ((0, np.uint32(2 * state)), (2, np.uint32(2 * state + 1))):
                defects = taken[move + 1] > taken[move] + TIE * remaining
                own[at] = earned[move + 1] if defects else earned[move]
                theirs[at] = taken[move + 1] if defects else taken[move]
    return own[genome[-1]] / turns


@lean_kernel(forceinline=True)
def _intended(
    now: NDArray[np.float64],
    later: NDArray[np.float64],
    following: tuple[int, int, int, int],
    noise: float,
) -> ByOutcome:
    """The expected total from this turn on, for each pair of intended moves."""
    cc, cd = now[0] + later[following[0]], now[1] + later[following[1]]
    dc, dd = now[2] + later[following[2]], now[3] + later[following[3]]
    if noise:
        cc, cd = cc + noise * (cd - cc), cd + noise * (cc - cd)
        dc, dd = dc + noise * (dd - dc), dd + noise * (dc - dd)
        cc, dc = cc + noise * (dc - cc), dc + noise * (cc - dc)
        cd, dd = cd + noise * (dd - cd), dd + noise * (cd - dd)
    return cc, cd, dc, dd

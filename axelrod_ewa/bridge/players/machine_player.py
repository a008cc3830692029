"""Any machine as an Axelrod player."""

import reprlib
from functools import lru_cache
from typing import Any

import axelrod as axl
from axelrod.strategies.finite_state_machines import FSMPlayer, Transition

from axelrod_ewa.bridge.players.pickling import reduced
from axelrod_ewa.machines.machine import Machine

ACTIONS = (axl.Action.C, axl.Action.D)


class MachinePlayer(FSMPlayer):
    """An ``axl.FSMPlayer`` that plays ``machine``, Moore or Mealy."""

    name = "Machine"
    classifier = FSMPlayer.classifier | {"memory_depth": float("inf")}

    def __init__(self, machine: Machine) -> None:
        if not isinstance(machine, Machine):
            raise TypeError(f"machine must be a Machine, not {reprlib.repr(machine)}")
        super().__init__(*fsm_arguments(machine))
        self.machine = machine
        # Axelrod caches matches by name alone, so each distinct machine needs its own.
        title = " ".join(filter(None, [type(self).name, machine.name]))
        self.name = f"{title} #{machine.fingerprint}"

    def strategy(self, opponent: axl.Player) -> axl.Action:
        if not self.history:
            return self.initial_action
        if self.machine.reads_own_move:
            self.fsm.state = self.fsm.state // 2 * 2 + self.history[-1].value
        return self.fsm.move(opponent.history[-1])

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return reduced(self)

    def __repr__(self) -> str:
        return self.name


@lru_cache(maxsize=2048)
def fsm_arguments(machine: Machine) -> tuple[tuple[Transition, ...], int, axl.Action]:
    """The transitions, initial state and initial action of the ``axl.FSMPlayer`` for a machine.

    An ``FSMPlayer`` reads only the opponent, so a machine that reads its own move too gets two
    states for each of its own: ``2 * state + own last move``.
    """
    copies = 2 if machine.reads_own_move else 1

    def entered(state: int, move: int) -> tuple[int, axl.Action]:
        return copies * state + move % copies, ACTIONS[move]

    transitions = tuple(
        (copies * state + outcome // 2, ACTIONS[outcome % 2], *entered(target, replies[outcome]))
        for state, (targets, replies) in enumerate(
            zip(machine.targets, machine.replies, strict=True)
        )
        for outcome, target in enumerate(targets[: 2 * copies])
    )
    return transitions, *entered(machine.start, machine.first_move)

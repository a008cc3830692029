"""Players whose table can be read off."""

import axelrod as axl
import numpy as np
from axelrod._strategy_utils import thue_morse_generator
from axelrod.strategies.finite_state_machines import FSMPlayer, SimpleFSM

from axelrod_ewa.bridge.families.known_code import code_digest, runs
from axelrod_ewa.bridge.players.machine_player import ACTIONS, MachinePlayer
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.tabulation import MAX_STATES, Tabulated

_KNOWN_MACHINES, _KNOWN_SEQUENCES = {"28138e10ccadb26e"}, {"7ba2cee4c98bc014", "eaec6b6f7ef90421"}


def stored_machine(ready: axl.Player) -> Machine | None:
    """The machine of an FSM player, with its states as Axelrod stores them."""
    family = MachinePlayer if isinstance(ready, MachinePlayer) else FSMPlayer
    if not (
        runs(ready, family, "strategy", "update_history", "set_seed")
        and type(getattr(ready, "fsm", None)) is SimpleFSM
        and code_digest([FSMPlayer.strategy, ready.fsm.__class__.move]) in _KNOWN_MACHINES
    ):
        return None
    if type(ready).__init__.__module__.startswith("axelrod_ewa."):
        return ready.machine
    if family is MachinePlayer:
        return None  # Its set-up may have changed what it plays.
    transitions = ready.fsm.state_transitions
    states = [state for state, seen in transitions if (state, seen.flip()) in transitions]
    in_order = sorted(states) if all(isinstance(state, int) for state in states) else states
    number = {state: index for index, state in enumerate(dict.fromkeys(in_order))}
    rows = [[transitions[state, seen] for seen in ACTIONS] for state in number]
    # Axelrod has checked the transitions, and Machine.mealy's checks would cost more than a match.
    targets = tuple(tuple(number[target] for target, _ in row) * 2 for row in rows)
    replies = tuple(tuple(reply.value for _, reply in row) * 2 for row in rows)
    first_move, start = ready.initial_action.value, number[ready.fsm.state]
    return Machine(targets, replies, first_move, start, name=ready.name)


def thue_morse_table(ready: axl.Player, turns: int) -> Tabulated | None:
    """Its moves come from a generator, which ignores the opponent."""
    kind = type(ready)
    if kind not in (axl.ThueMorse, axl.ThueMorseInverse) or "strategy" in vars(ready):
        return None
    if (
        code_digest([kind.__init__, kind.strategy, kind.meta_strategy, thue_morse_generator])
        not in _KNOWN_SEQUENCES
    ):
        return None
    if turns > MAX_STATES:
        raise NotCompilable(f"its sequence would need {turns:,} states")
    cooperation = np.array([1.0 - ready.strategy(None).value for _ in range(turns)])
    successor = np.arange(1, turns + 1, dtype=np.int32).repeat(4).reshape(-1, 4) % turns
    return Tabulated(Table(cooperation, successor), turns)

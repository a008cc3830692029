"""Players whose table can be read off, without exploring. Which ``strategy`` runs decides."""

import axelrod as axl
import numpy as np
from axelrod.strategies.finite_state_machines import FSMPlayer, SimpleFSM

from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.exploration import MAX_STATES
from axelrod_ewa.bridge.players.machine_player import ACTIONS, MachinePlayer
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table


def runs_strategy_of(player: axl.Player, family: type[axl.Player]) -> bool:
    """Whether the family's own method plays. ``SecondByMikkelson`` shows why it may not."""
    return (
        isinstance(player, family)
        and getattr(player.strategy, "__func__", None) is family.strategy
        and type(player).update_history is axl.Player.update_history
    )


def stored_machine(ready: axl.Player) -> Machine | None:
    """The machine of an FSM player, with its states as Axelrod stores them."""
    if runs_strategy_of(ready, MachinePlayer):
        return ready.machine
    if not runs_strategy_of(ready, FSMPlayer) or type(ready.fsm) is not SimpleFSM:
        return None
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


def fixed_sequence(ready: axl.Player, turns: int) -> Compiled[Table] | None:
    """The table of a cycler or a sequence player, which ignore their opponent."""
    repeats = runs_strategy_of(ready, axl.Cycler)
    # Any other sequence player holds a user's generator, which may differ each time.
    thue_morse = type(ready) in (axl.ThueMorse, axl.ThueMorseInverse)
    if not repeats and not (thue_morse and runs_strategy_of(ready, axl.SequencePlayer)):
        return None
    length = len(ready.cycle) if repeats else turns
    if not 0 < length <= MAX_STATES:
        raise NotCompilable(f"its sequence would need {length:,} states")
    cooperation = np.array([1.0 - ready.strategy(None).value for _ in range(length)])
    successor = np.arange(1, length + 1, dtype=np.int32).repeat(4).reshape(-1, 4) % length
    return Compiled(Table(cooperation, successor), None if repeats else turns)

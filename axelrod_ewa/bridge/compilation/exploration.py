"""A strategy's table, found by taking it through every state that a match can put it in."""

import math
import pickle
from collections.abc import Collection

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.identity import class_state
from axelrod_ewa.bridge.compilation.probe import Probe, own_attributes
from axelrod_ewa.bridge.compilation.views import Interruption, Summary
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.machines.minimisation import minimal_form
from axelrod_ewa.machines.tables import Table

MAX_STATES = 100_000
_MAX_MEMORY_BYTES = 2**28

State = tuple[bytes, Summary, Summary]


def explore(player: axl.Player, settings: AxelrodSettings, noisy: bool) -> Compiled:
    """The exact table of a player. Unless ``noisy``, it holds only if moves are as intended."""
    probe, shared_state = None, class_state(type(player))
    try:
        probe = Probe(settings.make_ready(player.clone()))
        compiled = _tabulate(probe, player, settings, noisy)
        if class_state(type(player)) != shared_state:
            raise NotCompilable("it keeps state in its class")
    except Exception as error:
        refusal = NotCompilable(
            error if isinstance(error, NotCompilable) else f"exploring it raised {error!r}"
        )
        refusal.reads_match = probe is not None and probe.reads_match
        raise refusal from None
    return compiled


def _tabulate(probe: Probe, player: axl.Player, settings: AxelrodSettings, noisy: bool) -> Compiled:
    while True:
        try:
            states, chances, successors, complete = _search(probe, settings.longest, noisy)
        except Interruption:
            continue
        _check_reset(player, settings, probe.first_memory, {state[0] for state in states})
        kept, targets = minimal_form(chances, successors, 0)
        table = Table(np.array(chances)[kept], np.array(targets, np.int32))
        _check_replay(player, settings, table, noisy)
        return Compiled(table, None if complete else settings.longest, probe.reads_match)


def _search(
    probe: Probe, turns: int, noisy: bool
) -> tuple[list[State], list[float], list[list[int]], bool]:
    """Breadth first, so each state is met on the earliest turn that can see it."""
    states: list[State] = [(probe.first_memory, Summary(), Summary())]
    number = {states[0]: 0}
    chances: list[float] = []
    successors: list[list[int]] = []
    complete, memory_bytes = True, 0

    def numbered(state: State, last_turn: bool) -> int:
        nonlocal complete
        if last_turn and state not in number:
            complete = False
            return len(successors)
        if (found := number.setdefault(state, len(states))) == len(states):
            states.append(state)
        return found

    for turn in range(1, turns + 1):
        if not (frontier := states[len(chances) :]):
            break
        # Give up early on a search that is heading past the limit. A refusal is never wrong.
        counts_turns = math.inf in (probe.own.limits["turns"], probe.other.limits["turns"])
        turns_ahead = turns - turn if counts_turns else min(turns - turn, turn)
        if len(states) + len(frontier) * turns_ahead > MAX_STATES:
            raise NotCompilable(f"it would need over {MAX_STATES:,} states")
        for memory, own, other in frontier:
            chance, memory = probe.turn(memory, own, other)
            if (memory_bytes := memory_bytes + len(memory)) > _MAX_MEMORY_BYTES:
                raise NotCompilable("its states are too large to explore")
            own_moves = (0, 1) if noisy or 0 < chance < 1 else (int(not chance),)
            others = [probe.other.after(other, move) for move in (0, 1)]
            row = [
                numbered((memory, own_after, other_after), turn == turns)
                for own_after in [probe.own.after(own, move) for move in own_moves]
                for other_after in others
            ]
            chances.append(chance)
            successors.append(row * (2 // len(own_moves)))
    return states, chances, successors, complete


def _check_reset(
    player: axl.Player, settings: AxelrodSettings, first: bytes, memories: Collection[bytes]
) -> None:
    """Axelrod plays every repetition with one clone, so ``reset`` must undo all that play does."""
    fresh = {name: pickle.dumps(value) for name, value in pickle.loads(first).items()}
    unchanged, added = dict(fresh), set()
    for memory in memories:
        found = pickle.loads(memory)
        added |= found.keys() - fresh.keys()
        unchanged = {n: was for n, was in unchanged.items() if pickle.dumps(found.get(n)) == was}
    clone = settings.make_ready(player.clone())
    for name in fresh.keys() - unchanged.keys():
        delattr(clone, name)
    if kept := added | (fresh.keys() - own_attributes(settings.make_ready(clone)).keys()):
        raise NotCompilable(f"it keeps {min(kept)!r} from one match to the next")


def _check_replay(player: axl.Player, settings: AxelrodSettings, table: Table, noisy: bool) -> None:
    """A net for state that exploration cannot see: the live player must follow its table."""
    clone, random = player.clone(), np.random.default_rng(0)
    tosses = axl.RandomGenerator()
    for defection in (0.5, 0.1, 0.9):
        settings.make_ready(clone)
        if is_stochastic(clone):
            clone.set_seed(0)
        tosses.seed(0)
        opponent, state = axl.Player(), 0
        draws = random.random((min(settings.longest, 200), 2))
        for reply, slip in (draws < [defection, 0.1]).tolist():
            intended = clone.strategy(opponent)
            if intended != tosses.random_choice(table.cooperation[state]):
                raise NotCompilable("its play depends on more than its attributes and the history")
            move = intended.flip() if noisy and slip else intended
            clone.update_history(move, ACTIONS[reply])
            opponent.update_history(ACTIONS[reply], move)
            state = table.successor[state, 2 * move.value + reply]

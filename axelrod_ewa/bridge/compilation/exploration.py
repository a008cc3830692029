"""A strategy's table, found by taking it through every state that a match can put it in."""

import math
import pickle
from collections.abc import Collection
from contextlib import suppress
from functools import partial

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.probe import Probe
from axelrod_ewa.bridge.compilation.safeguards import (
    Moves,
    check_replay,
    check_reset,
    refusing_on_error,
)
from axelrod_ewa.bridge.compilation.views import Interruption, Summary
from axelrod_ewa.machines.minimisation import minimal_form
from axelrod_ewa.machines.tables import Table

MAX_STATES = 100_000
_MAX_MEMORY_BYTES = 2**28

State = tuple[bytes, Summary, Summary]


def explore(
    player: axl.Player, settings: AxelrodSettings, noisy: bool, max_states: int = MAX_STATES
) -> Compiled[Table]:
    """The exact table of a player. Unless ``noisy``, it holds only if moves are as intended."""
    with refusing_on_error(player) as explorers:
        explorers.append(probe := Probe(settings.make_ready(player.clone())))
        while True:
            with suppress(Interruption):
                states, chances, successors, complete = _search(
                    probe, settings.longest, noisy, max_states
                )
                break
        check_reset(player, settings, _changed(probe.first_memory, {each[0] for each in states}))
        kept, targets = minimal_form(chances, successors, 0)
        table = Table(np.array(chances)[kept], np.array(targets, np.int32))
        check_replay(player, settings, partial(_table_moves, table), noisy)
    return Compiled(table, None if complete else settings.longest, probe.reads_match)


def _search(
    probe: Probe, turns: int, noisy: bool, max_states: int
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
        if len(states) + len(frontier) * turns_ahead > max_states:
            raise NotCompilable(f"it would need over {max_states:,} states")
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


def _changed(first: bytes, memories: Collection[bytes]) -> set[str]:
    """The attributes that play adds or alters."""
    fresh = {name: pickle.dumps(value) for name, value in pickle.loads(first).items()}
    unchanged, names = dict(fresh), set(fresh)
    for memory in memories:
        found = pickle.loads(memory)
        names |= found.keys()
        unchanged = {n: was for n, was in unchanged.items() if pickle.dumps(found.get(n)) == was}
    return names - unchanged.keys()


def _table_moves(table: Table, seed: int) -> Moves:
    tosses, state = axl.RandomGenerator(seed), 0
    cooperation, successor = table
    while True:
        state = successor[state, (yield tosses.random_choice(cooperation[state]))]

"""Axelrod players as tables and machines: exactly, or not at all."""

import warnings
from functools import partial
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, checked_player, is_stochastic
from axelrod_ewa.bridge.compilation.cache import remembered
from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.exploration import explore
from axelrod_ewa.bridge.compilation.families import fixed_sequence, stored_machine
from axelrod_ewa.bridge.compilation.identity import is_library_class
from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, as_table


def table_from_player(
    player: axl.Player,
    game: "GameLike | None" = None,
    turns: int | None = None,
    noise: float = 0,
    prob_end: float | None = None,
) -> Table:
    """The table that plays as ``player`` does in such a match, or else ``NotCompilable``."""
    settings = AxelrodSettings(game, turns, prob_end, noise)
    return compile_player(checked_player(player), settings, noisy=noise > 0).table


def machine_from_player(player: axl.Player, **match: Any) -> Machine:
    """The machine that plays as a deterministic player does, with or without noise.

    ``match`` holds what ``axl.Match`` takes: game, turns, prob_end, noise and match_attributes.
    """
    settings = AxelrodSettings(**match)
    try:
        if machine := stored_machine(_ready(checked_player(player), settings)):
            return machine
        table, max_turns, _ = compile_player(player, settings, noisy=True)
        if not np.isin(table.cooperation, (0, 1)).all():
            raise NotCompilable("it plays at random")
    except NotCompilable as reason:
        raise NotCompilable(f"{player} is not a finite machine: {reason}") from None
    name = str(player)
    if max_turns:
        warnings.warn(f"the machine plays as {name} for {max_turns:,} turns only", stacklevel=3)
        name = f"{name} (up to {max_turns:,} turns)"
    moves = (1 - table.cooperation).astype(int)
    return Machine.moore(moves.tolist(), table.successor.tolist(), name=name)


def compile_player(player: axl.Player, settings: AxelrodSettings, noisy: bool) -> Compiled:
    """Compile what a tournament would play: a clone of ``player``, reset for this match."""
    from_library = is_library_class(type(player))
    if not from_library and vars(type(player)).get("compilable") is not True:
        raise NotCompilable("its class is transformed, altered or not one of Axelrod's")
    if "clone" in vars(player):
        raise NotCompilable("its clone method was replaced")
    if not axl.Classifiers.obey_axelrod(player):
        raise NotCompilable("it inspects or alters other players")
    if type(player).update_history is not axl.Player.update_history:
        raise NotCompilable("it keeps histories of its own")
    ready = _ready(player, settings)
    if is_stochastic(ready) != is_stochastic(player):
        raise NotCompilable("whether it is stochastic changes when it is cloned and reset")
    if is_stochastic(ready) and type(ready).set_seed is not axl.Player.set_seed:
        raise NotCompilable("it draws random numbers for more than its next move")
    if machine := stored_machine(ready):
        return Compiled(as_table(machine))
    if sequence := fixed_sequence(ready, settings.longest):
        return sequence
    compile_anew = partial(explore, player, settings, noisy)
    if not from_library:
        return compile_anew()
    return remembered(ready, settings.longest, noisy, compile_anew)


def _ready(player: axl.Player, settings: AxelrodSettings) -> axl.Player:
    try:
        return settings.make_ready(player.clone())
    except Exception as error:
        raise NotCompilable(f"setting up its match raised {error!r}") from error

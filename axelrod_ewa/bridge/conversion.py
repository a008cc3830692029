"""Axelrod players as tables and machines: exactly, or not at all."""

import math
import warnings
from functools import partial

import axelrod as axl
import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, checked_player, is_stochastic
from axelrod_ewa.bridge.compilation.cache import remembered
from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.exploration import MAX_STATES, explore
from axelrod_ewa.bridge.compilation.identity import holds_only_library_code, is_library_class
from axelrod_ewa.bridge.compilation.sources import is_tested
from axelrod_ewa.bridge.compilation.stored import fixed_sequence, stored_machine
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, machine_of, table_of
from axelrod_ewa.match_settings import MatchSettings

_ENDLESS = checks.MAX_TURNS
_IN_ONE_GAME = "Machine.from_player(player, game=...)"
_OWN_CLASS = (
    "; if a class of your own keeps all its state in its attributes, set compilable = True in it"
)


def table_for_match(player: axl.Player, match: MatchSettings | None) -> Table:
    """The table that plays as ``player`` does throughout such a match or, for None, in any."""
    settings = _as_told(match or _any_match(player))
    try:
        return compile_player(player, settings, noisy=match is None or match.noise > 0).form
    except NotCompilable as reason:
        raise NotCompilable(
            f"{player} has no exact table: {reason}. {_advice(player, settings, reason)}"
        ) from None


def machine_for_match(player: axl.Player, match: MatchSettings | None) -> Machine:
    """The machine that plays as ``player`` does throughout such a match or, for None, in any."""
    return _machine(player, _as_told(match or _any_match(player)))[0]


def _any_match(player: axl.Player) -> MatchSettings:
    if "game" in (axl.Classifiers["makes_use_of"](player) or ()):
        instead = "a MixedStrategy" if is_stochastic(player) else _IN_ONE_GAME
        raise NotCompilable(f"{player} depends on the game; pass {instead}")
    return MatchSettings.of()


def machine_from_player(player: axl.Player, settings: AxelrodSettings) -> Machine:
    """The machine that plays as a deterministic player does, with or without noise."""
    machine, max_turns = _machine(checked_player(player), settings)
    if max_turns:
        warnings.warn(f"the machine plays as {player} for {max_turns:,} turns only", stacklevel=3)
    return machine


def _machine(player: axl.Player, settings: AxelrodSettings) -> tuple[Machine, int | None]:
    """The machine, and the longest match that it holds for if there is one."""
    try:
        if machine := stored_machine(_ready(player, settings)):
            return machine, None
        table, max_turns, _ = compile_player(player, settings, noisy=True)
        if not table.is_deterministic:
            raise NotCompilable("it plays at random")
    except NotCompilable as reason:
        raise NotCompilable(
            f"{player} is not a finite machine: {reason}. {_advice(player, settings, reason)}"
        ) from None
    name = f"{player} (up to {max_turns:,} turns)" if max_turns else str(player)
    return machine_of(table, name), max_turns


def _as_told(match: MatchSettings) -> AxelrodSettings:
    """Axelrod has no endless match, so the longest stands for it, with its length untold."""
    turns = min(match.effective_limit, _ENDLESS)
    told = {"length": match.known_length, "game": match.payoffs, "noise": match.noise}
    return AxelrodSettings(match.payoffs, math.ceil(turns), None, match.noise, told)


def _advice(player: axl.Player, settings: AxelrodSettings, reason: NotCompilable) -> str:
    if settings.turns == _ENDLESS and " states" in str(reason):
        return "Give turns, or estimate its payoffs in a Tournament"
    own_class = "" if is_library_class(type(player)) else _OWN_CLASS
    return f"A Tournament can play it, and estimates its payoffs{own_class}"


def compile_player(player: axl.Player, settings: AxelrodSettings, noisy: bool) -> Compiled[Table]:
    """The table of what a tournament would play: a clone of ``player``, reset for this match."""
    return ready_table(player, ready_clone(player, settings), settings, noisy)


def ready_clone(player: axl.Player, settings: AxelrodSettings) -> axl.Player:
    """A clone that is reset for this match, if the player is one that may be compiled."""
    from_library = is_library_class(type(player))
    if not from_library and vars(type(player)).get("compilable") is not True:
        raise NotCompilable("its class is transformed, altered or not one of Axelrod's")
    if "clone" in vars(player):
        raise NotCompilable("its clone method was replaced")
    if not axl.Classifiers.obey_axelrod(player):
        raise NotCompilable("it inspects or alters other players")
    if from_library and not holds_only_library_code(player):
        raise NotCompilable("it holds code from outside Axelrod")
    ready = _ready(player, settings)
    if is_stochastic(ready) != is_stochastic(player):
        raise NotCompilable("whether it is stochastic changes when it is cloned and reset")
    return ready


def check_plain(ready: axl.Player) -> None:
    """Refuse a player that does more between turns, or with its seed, than any player does."""
    if type(ready).update_history is not axl.Player.update_history:
        raise NotCompilable("it keeps histories of its own")
    if is_stochastic(ready) and type(ready).set_seed is not axl.Player.set_seed:
        raise NotCompilable("it draws random numbers for more than its next move")


def ready_table(
    player: axl.Player,
    ready: axl.Player,
    settings: AxelrodSettings,
    noisy: bool,
    max_states: int = MAX_STATES,
) -> Compiled[Table]:
    """As ``compile_player``, given the player's ``ready_clone``."""
    check_plain(ready)
    if machine := stored_machine(ready):
        return Compiled(table_of(machine))
    if sequence := fixed_sequence(ready, settings.longest):
        return sequence
    compile_anew = partial(explore, player, settings, noisy, max_states)
    if not is_library_class(type(player)):
        return compile_anew()
    return remembered(ready, settings.longest, f"table {noisy} {max_states}", compile_anew)


def _ready(player: axl.Player, settings: AxelrodSettings) -> axl.Player:
    try:
        clone = player.clone()
        if isinstance(clone, axl.MetaPlayer) and is_tested(type(clone).__module__):
            # A reset would only choose the same team again, by making every strategy there is.
            with np.errstate(all="ignore"):  # as in make_ready
                clone.set_match_attributes(**settings.attributes)
            return clone
        return settings.make_ready(clone)
    except Exception as error:
        raise NotCompilable(f"setting up its match raised {error!r}") from error

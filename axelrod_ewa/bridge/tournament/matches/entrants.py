"""A tournament's players, compiled where they can be."""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import axelrod as axl

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation import cache
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.identity import holds_only_library_code
from axelrod_ewa.bridge.entries import performer_of
from axelrod_ewa.bridge.playable import describe_failures, failure
from axelrod_ewa.bridge.players.contestants import Contestants, Entrant
from axelrod_ewa.bridge.players.seating import compiled_agent
from axelrod_ewa.bridge.tournament.matches.lazy_pickles import LazyPickle
from axelrod_ewa.bridge.tournament.matches.processes import process_pool, repays_processes
from axelrod_ewa.play.python_play import python_play
from axelrod_ewa.runs.chunks import progress, worker_count

# After so many players that it lacks, the cache is taken to lack the rest too.
_COLD_MISSES = 8
_EXPLORATION_SECONDS = 0.03  # for a typical built-in


def compile_entrants(
    players: Sequence[axl.Player], settings: AxelrodSettings, progress_bar: bool, workers: int = 1
) -> tuple[Contestants, dict[int, str]]:
    """The contestants, and the reason for each that has no entrant, by position.

    In an asymmetric game, every player is there as the row, and then again as the column.
    """
    seats = [0] if settings.payoffs.is_symmetric else [0, 1]
    performers = [performer_of(player, settings, seat) for seat in seats for player in players]
    entrants: list[Entrant | None] = [None] * len(performers)
    reasons, failures = {}, {}
    cold_at = cache.misses() + _COLD_MISSES if workers > 1 else math.inf
    with progress("Compiling players", len(performers), progress_bar) as bar:
        for index, performer in enumerate(performers):
            player, told = performer.player, performer.settings
            if cache.misses() >= cold_at:
                cold_at = math.inf
                _fill_cache(players[index:], settings, workers)
            try:
                with python_play():
                    entrants[index] = Entrant(compiled_agent(player, told), is_stochastic(player))
            except NotCompilable as reason:
                reasons[index] = str(reason)
                if error := failure(player, told):
                    failures[player.name] = error
            bar.update()
    if failures:
        raise ValueError(describe_failures(failures, settings.game))
    return Contestants(performers, entrants), reasons


def _fill_cache(players: Sequence[axl.Player], settings: AxelrodSettings, workers: int) -> None:
    """Have other processes explore the built-ins, if there are enough to repay it."""
    # A team's members are mostly in the field too.
    single = [each for each in players if not isinstance(each, axl.MetaPlayer)]
    pickles = [LazyPickle(each) for each in single if holds_only_library_code(each)]
    told = LazyPickle(settings)
    if repays_processes(_EXPLORATION_SECONDS * len(pickles)) and told.pickled:
        with process_pool(min(workers, worker_count(None))) as pool:
            sent = [each for each in pickles if each.pickled]
            deque(pool.map(partial(_explore, told), sent, chunksize=4), maxlen=0)


def _explore(settings: LazyPickle, player: LazyPickle) -> None:
    with suppress(NotCompilable):
        compiled_agent(player.load().clone(), settings.load())

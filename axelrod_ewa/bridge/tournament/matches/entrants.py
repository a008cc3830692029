"""A tournament's players, compiled where they can be."""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import axelrod as axl

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation import cache
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.identity import holds_only_library_code
from axelrod_ewa.bridge.playable import describe_failures, failure
from axelrod_ewa.bridge.players.seating import compiled_agent
from axelrod_ewa.bridge.tournament.matches.lazy_pickles import LazyPickle
from axelrod_ewa.bridge.tournament.matches.processes import process_pool, repays_processes
from axelrod_ewa.runs.chunks import progress, worker_count

# After so many players that it lacks, the cache is taken to lack the rest too.
_COLD_MISSES = 8
_EXPLORATION_SECONDS = 0.03  # for a typical built-in


class Entrant(NamedTuple):
    """A compiled player, and whether a match draws a seed for it."""

    seated: SeatedAgent
    seeded: bool


def compile_entrants(
    players: Sequence[axl.Player], settings: AxelrodSettings, progress_bar: bool, workers: int = 1
) -> tuple[list[Entrant | None], dict[int, str]]:
    """Each player's entrant or else None, and the reason for each None by position."""
    entrants: list[Entrant | None] = [None] * len(players)
    reasons, failures = {}, {}
    cold_at = cache.misses() + _COLD_MISSES if workers > 1 else math.inf
    with progress("Compiling players", len(players), progress_bar) as bar:
        for index, player in enumerate(players):
            if cache.misses() >= cold_at:
                cold_at = math.inf
                _fill_cache(players[index:], settings, workers)
            try:
                entrants[index] = Entrant(compiled_agent(player, settings), is_stochastic(player))
            except NotCompilable as reason:
                reasons[index] = str(reason)
                if error := failure(player, settings):
                    failures[player.name] = error
            bar.update()
    if failures:
        raise ValueError(describe_failures(failures, settings.game))
    return entrants, reasons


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

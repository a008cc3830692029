"""A tournament's players, compiled where they can be."""

from collections.abc import Sequence
from typing import NamedTuple

import axelrod as axl

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.playable import describe_failures, failure
from axelrod_ewa.bridge.players.seating import compiled_agent
from axelrod_ewa.runs.chunks import progress


class Entrant(NamedTuple):
    """A compiled player, and whether a match draws a seed for it."""

    seated: SeatedAgent
    seeded: bool


def compile_entrants(
    players: Sequence[axl.Player], settings: AxelrodSettings, progress_bar: bool
) -> tuple[list[Entrant | None], dict[int, str]]:
    """Each player's entrant or else None, and the reason for each None by position."""
    entrants: list[Entrant | None] = [None] * len(players)
    reasons, failures = {}, {}
    with progress("Compiling players", len(players), progress_bar) as bar:
        for index, player in enumerate(players):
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

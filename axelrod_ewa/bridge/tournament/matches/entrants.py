"""A tournament's players, compiled where they can be."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import axelrod as axl

from axelrod_ewa.agents.ewa.model import Model, build_model
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.identity import is_library_class
from axelrod_ewa.bridge.conversion import compile_player
from axelrod_ewa.bridge.playable import describe_failures, failure
from axelrod_ewa.bridge.players.learners import ActionEWALite, EWALite
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.machines.tables import Table, random_table
from axelrod_ewa.runs.chunks import progress


class Entrant(NamedTuple):
    """A compiled player. By default, a placeholder for one that is not."""

    table: Table = random_table(0)
    seeded: bool = False
    model: Model | None = None

    @property
    def cost(self) -> float:
        """Roughly how long its turn takes, where a table's takes 1."""
        if self.model is None:
            return 1
        machines = len(self.model.machines.start) + len(self.model.rivals.start)
        return 2 + (30 + machines) / self.model.settings.shortest_cluster


def compile_entrants(
    players: Sequence[axl.Player], settings: AxelrodSettings, progress_bar: bool
) -> tuple[list[Entrant | None], dict[int, str]]:
    """Each player's entrant or else None, and the reason for each None by position."""
    entrants: list[Entrant | None] = [None] * len(players)
    reasons, failures = {}, {}
    with progress("Compiling players", len(players), progress_bar) as bar:
        for index, player in enumerate(players):
            try:
                entrants[index] = _compile_entrant(player, settings)
            except NotCompilable as reason:
                reasons[index] = str(reason)
                if error := failure(player, settings):
                    failures[player.name] = error
            bar.update()
    if failures:
        raise ValueError(describe_failures(failures, settings.game))
    return entrants, reasons


def fingerprint(players: Sequence[axl.Player], entrants: Sequence[Entrant | None]) -> str:
    """Tells one field from another, in any process: by tables and rules, or else by class."""
    digest = hashlib.sha256()
    for player, entrant in zip(players, entrants, strict=True):
        rule = player.rule.settings() if isinstance(player, EWALite) else None
        digest.update(repr((type(player).__qualname__, str(player), rule)).encode())
        for array in entrant.table if entrant else ():
            digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def _compile_entrant(player: axl.Player, settings: AxelrodSettings) -> Entrant:
    kind = type(player)
    if kind in (EWALite, ActionEWALite) and is_library_class(kind) and "clone" not in vars(player):
        learner = settings.make_ready(player.clone())
        game = as_payoffs(learner.match_attributes["game"])
        model = build_model(learner.rule, game, game.seat_index(learner.seat))
        return Entrant(seeded=True, model=model)
    table = compile_player(player, settings, noisy=settings.noise > 0).table
    return Entrant(table, is_stochastic(player))

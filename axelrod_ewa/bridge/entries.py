"""Strategies, and fields of them, as the Axelrod players that enter a tournament or a training."""

from collections.abc import Sequence

import axelrod as axl

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.named_players import FIELDS, named_player
from axelrod_ewa.bridge.playable import describe_failures, failure, remembered_failures
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.bridge.players.contestants import Contestants
from axelrod_ewa.bridge.players.live_seat import Performer
from axelrod_ewa.bridge.players.machine_player import MachinePlayer
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import SEATS
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.strategies.names import axelrod_namesake
from axelrod_ewa.strategies.resolution import Strategies, Strategy, is_field, listed, resolve


def as_player(strategy: Strategy, noisy: bool = True) -> axl.Player:
    """The Axelrod player for any strategy. ``noisy`` is as for ``resolve``."""
    found = resolve(strategy, noisy)
    if isinstance(strategy, str) and (namesake := axelrod_namesake(strategy)):
        return named_player(namesake)
    if isinstance(found, Machine):
        return MachinePlayer(found)
    if isinstance(found, Agent):
        return found.player()
    if isinstance(found, Table):
        if len(found.cooperation) > 1:
            raise InputError("a table of several states has no player; pass what it was made from")
        return axl.Random(round(float(found.cooperation[0]), 15))
    return found


def performer_of(player: axl.Player, settings: AxelrodSettings, seat: int) -> Performer:
    """A learner is told its seat. Any other player is told the game as it looks from there."""
    if not isinstance(player, AgentPlayer):
        return Performer(player, settings.from_seat(seat))
    is_symmetric = settings.payoffs.is_symmetric
    return Performer(player if is_symmetric else player.in_seat(SEATS[seat]), settings)


def as_players(entries: Strategies, noisy: bool = False) -> list[axl.Player]:
    """A player for each strategy, and for each member of a field."""
    players = []
    for entry in listed("players", entries):
        if is_field(entry):
            players += [kind() for kind in FIELDS[checks.option("field", entry, FIELDS)]]
        else:
            players.append(as_player(entry, noisy))
    return players


def playable_players(
    entries: Strategies, settings: AxelrodSettings
) -> tuple[list[axl.Player], str | None]:
    """As ``as_players``, less the members of fields that cannot play, and a note naming those.

    One that was asked for on its own is not left out: it is an error.
    """
    players = []
    left_out: dict[str, str] = {}
    asked_for: dict[str, str] = {}
    for entry in listed("players", entries):
        found = as_players([entry], settings.noise > 0)
        errors = (
            remembered_failures(found, settings)
            if is_field(entry)
            else [failure(found[0], settings)]
        )
        for player, error in zip(found, errors, strict=True):
            if error:
                (left_out if is_field(entry) else asked_for)[player.name] = error
            else:
                players.append(player)
    if asked_for:
        raise InputError(describe_failures(asked_for, settings.game))
    note = f"Left out, as {describe_failures(left_out, settings.game)}" if left_out else None
    return players, note


def contestants_of(
    players: Sequence[axl.Player], settings: AxelrodSettings, progress_bar: bool
) -> Contestants:
    """In an asymmetric game, every player is there as the row, and then again as the column."""
    seats = [0] if settings.payoffs.is_symmetric else [0, 1]
    performers = [performer_of(player, settings, seat) for seat in seats for player in players]
    return Contestants(performers, progress_bar=progress_bar)

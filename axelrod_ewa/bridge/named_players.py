"""The players and the fields that go by a name: Axelrod's, and this package's own."""

from functools import cache

import axelrod as axl

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.playable import remembered_failures
from axelrod_ewa.bridge.players.roster import OUR_CLASSES
from axelrod_ewa.checks import InputError
from axelrod_ewa.match_settings import MatchSettings

FIELDS: dict[str, list[type[axl.Player]]] = {
    "classics": [
        axl.TitForTat,
        axl.Cooperator,
        axl.Defector,
        axl.Grudger,
        axl.WinStayLoseShift,
        axl.TitFor2Tats,
        axl.Alternator,
        axl.Random,
    ],
    "first-tournament": axl.axelrod_first_strategies,
    "short-run": axl.short_run_time_strategies,
    "all": axl.strategies,  # all that obey the rules
}


@cache
def player_classes() -> dict[str, type[axl.Player]]:
    """Each class under its own name, and under the name that it prints."""
    classes = [*axl.all_strategies, *OUR_CLASSES]
    return {each.__name__: each for each in classes} | {each.name: each for each in classes}


def named_player(name: str, trained_for: str | None = None) -> axl.Player:
    """The player with this name or, with ``trained_for``, its shipped machine for that game."""
    kind = player_classes()[checks.option("strategy", name, player_classes())]
    if trained_for is None:
        return kind()
    if not hasattr(kind, "pretrained"):
        raise InputError(f"{name} has no trained machines, so write it without ':{trained_for}'")
    return kind.pretrained(trained_for)


def field_players(name: str, match: MatchSettings) -> tuple[list[axl.Player], dict[str, str]]:
    """Those of a field that can play such a match, and the error of each other one."""
    if not isinstance(match, AxelrodSettings):
        match = AxelrodSettings(match.payoffs, noise=match.noise)
    members = [kind() for kind in FIELDS[checks.option("field", name, FIELDS)]]
    tried = list(zip(members, remembered_failures(members, match), strict=True))
    playable = [member for member, error in tried if not error]
    return playable, {member.name: error for member, error in tried if error}

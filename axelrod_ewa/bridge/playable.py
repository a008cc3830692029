"""Finding the built-in strategies that cannot play a game."""

from collections.abc import Sequence

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.conduct.verdicts import runs_users_code
from axelrod_ewa.checks import InputError
from axelrod_ewa.identity.remembered import remembered
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.strategies.entries import describe_failures

_TRIAL_TURNS = 5


def failure(player: axl.Player, settings: AxelrodSettings) -> str | None:
    """The error of a built-in in a short trial.

    Users' code, and Darwin, are never tried: a trial could change what they do afterwards.
    """
    is_built_in = type(player).__module__.startswith("axelrod.") and not runs_users_code(player)
    if not is_built_in or settings.runs_users_code or not axl.Classifiers.obey_axelrod(player):
        return None
    try:
        with np.errstate(all="ignore"):
            match = settings.match(player.clone(), axl.Alternator(), seed=0)
            match.turns, match.prob_end = min(settings.longest, _TRIAL_TURNS), 0
            match.play()
    except Exception as error:
        return str(error) or "not defined for these payoffs"
    return None


def remembered_failures(players: Sequence[axl.Player], settings: AxelrodSettings) -> list[str]:
    """Each player's ``failure``, or no text. Axelrod takes long to make and reset its teams."""
    trial = settings.game, settings.attributes, settings.noise, settings.longest

    def tried() -> Arrays:
        return {"errors": np.array([failure(player, settings) or "" for player in players])}

    return remembered("field-failures", [trial, *players], tried)["errors"].tolist()


def refuse_failures(seated: Sequence[tuple[axl.Player, AxelrodSettings]]) -> None:
    errors = [(player, failure(player, settings)) for player, settings in seated]
    if failed := {player.name: error for player, error in errors if error}:
        raise InputError(describe_failures(failed, seated[0][1].game))

"""Finding the built-in strategies that cannot play a game."""

from collections.abc import Iterable, Mapping

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.built_ins import built_ins
from axelrod_ewa.games import GameLike, game_title

_TRIAL_TURNS = 5


def playable_built_ins(
    names: Iterable[str], game: GameLike, turns: int | None = None
) -> tuple[list[axl.Player], str | None]:
    """Built-ins and fields by name, less those that cannot play the game, and a note naming those.

    One that was asked for by its own name is not left out: it is an error.
    """
    settings, names = AxelrodSettings(game, turns), list(names)
    players = built_ins(names)
    errors = {player.name: error for player in players if (error := failure(player, settings))}
    singles = [named[0].name for name in names if errors and len(named := built_ins([name])) == 1]
    if asked_for := {name: errors[name] for name in singles if name in errors}:
        raise ValueError(describe_failures(asked_for, game))
    note = f"Left out, as {describe_failures(errors, game)}" if errors else None
    return [player for player in players if player.name not in errors], note


def failure(player: axl.Player, settings: AxelrodSettings) -> str | None:
    """The error of a built-in in a short trial.

    Users' classes, and Darwin, are not tried: a trial could change what they do afterwards.
    """
    built_in = type(player).__module__.startswith("axelrod.")
    if not built_in or not axl.Classifiers.obey_axelrod(player):
        return None
    try:
        with np.errstate(all="ignore"):
            match = settings.match(player.clone(), axl.Alternator(), seed=0)
            match.turns, match.prob_end = min(settings.longest, _TRIAL_TURNS), 0
            match.play()
    except Exception as error:
        return str(error) or "not defined for these payoffs"
    return None


def describe_failures(errors: Mapping[str, str], game: GameLike) -> str:
    """One line that names every player, from the error of each by name."""
    groups = [
        f"{', '.join(name for name in errors if errors[name] == error)} ({error})"
        for error in dict.fromkeys(errors.values())
    ]
    return f"these cannot play {game_title(game)}: {'; '.join(groups)}"

"""Finding the built-in strategies that cannot play a game."""

from collections.abc import Mapping

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.compilation.identity import holds_only_library_code, is_library_class
from axelrod_ewa.games import GameLike, game_title

_TRIAL_TURNS = 5


def failure(player: axl.Player, settings: AxelrodSettings) -> str | None:
    """The error of a built-in in a short trial.

    Users' code, and Darwin, are never tried: a trial could change what they do afterwards.
    """
    games = settings.game, settings.attributes.get("game") or settings.game
    if not (
        type(player).__module__.startswith("axelrod.")
        and holds_only_library_code(player)
        and all(is_library_class(type(game)) for game in games)
        and axl.Classifiers.obey_axelrod(player)
    ):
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

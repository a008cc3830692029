"""A match's settings as ``axl.Match`` reads them, and as it hands them to its players."""

import math
import reprlib
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.bridge.games import axelrod_game
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import GameLike, as_payoffs, transposed
from axelrod_ewa.match_settings import MatchSettings

_ATTRIBUTES = ("length", "game", "noise")
_STOCHASTIC = axl.Classifiers["stochastic"]


class AxelrodSettings(MatchSettings):
    """Settings with Axelrod's defaults and its own ``game`` object.

    ``attributes`` is what the players are told, which ``match_attributes`` can make differ from
    the truth.
    """

    def __init__(
        self,
        game: "GameLike | None" = None,
        turns: int | None = None,
        prob_end: float | None = None,
        noise: float | None = 0,
        match_attributes: Mapping[str, Any] | None = None,
    ) -> None:
        self.game = axl.Game() if game is None else axelrod_game(game)
        if turns is None and prob_end is None:
            turns = axl.DEFAULT_TURNS
        super().__init__(**vars(MatchSettings.of(self.game, turns, prob_end, noise)))
        longest = self.longest
        self.attributes = {
            "length": longest if prob_end is None else math.inf,
            "game": self.game,
            "noise": self.noise,
        }
        if match_attributes is not None:
            self.attributes = _checked_attributes(match_attributes)

    @property
    def told(self) -> dict[str, Any]:
        return self.attributes

    def from_seat(self, seat: int) -> "AxelrodSettings":
        return self._from_column if seat and not self.payoffs.is_symmetric else self

    @cached_property
    def _from_column(self) -> "AxelrodSettings":
        told = dict(self.attributes)
        if told.get("game") and not (payoffs := as_payoffs(told["game"])).is_symmetric:
            told["game"] = transposed(payoffs)
        game = transposed(self.payoffs)
        return AxelrodSettings(game, self.turns, self.prob_end, self.noise, told)

    def scores(self) -> np.ndarray:
        return np.array([self.game.score((row, column)) for row in ACTIONS for column in ACTIONS])

    @np.errstate(all="ignore")  # The zero-determinant strategies divide by zero, harmlessly.
    def make_ready(self, clone: axl.Player) -> axl.Player:
        """Take a clone through the steps that a match does before its first turn, but the seed."""
        clone.set_match_attributes(**self.attributes)
        clone.reset()
        clone.set_match_attributes(**self.attributes)
        return clone

    def match(self, row: axl.Player, column: axl.Player, seed: int) -> axl.Match:
        return axl.Match(
            (row, column),
            self.turns,
            self.prob_end,
            self.game,
            noise=self.noise,
            match_attributes=self.attributes,
            seed=seed,
        )


def is_stochastic(player: axl.Player) -> bool:
    """Whether a match gives this player a seed."""
    return bool(_STOCHASTIC(player))


def checked_player(player: object) -> axl.Player:
    if isinstance(player, type) and issubclass(player, axl.Player):
        raise InputError(f"{player.__name__} is a class; a player is {player.__name__}()")
    if not isinstance(player, axl.Player):
        raise InputError(f"a player must be an axl.Player, not {reprlib.repr(player)}")
    return player


def _checked_attributes(attributes: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(attributes, Mapping):
        raise InputError(f"match_attributes must be a dict, not {reprlib.repr(attributes)}")
    told = {
        checks.option("match attribute", key, _ATTRIBUTES): attributes[key] for key in attributes
    }
    if told.get("game") is not None:
        told["game"] = axelrod_game(told["game"])
    return told

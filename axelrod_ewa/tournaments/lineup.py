"""What the engine needs to know of the players in a tournament or a Moran process."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.match_settings import MatchSettings

IN_PYTHON = -1  # in place of an entrant's position


class Entrant(NamedTuple):
    """A compiled player, and whether a match draws a seed for it."""

    seated: SeatedAgent
    seeded: bool


class PythonPlayer(Protocol):
    """A player in one seat, for when it plays in Python. It prints as the player does."""

    @property
    def settings(self) -> MatchSettings: ...

    @property
    def runs_users_code(self) -> bool: ...

    @property
    def is_long_run(self) -> bool: ...

    @property
    def obeys_rules(self) -> bool:
        """If not, it may keep state outside itself, which would not follow it to a process."""


class Lineup(Protocol):
    """In an asymmetric game, every player is there as the row, and then again as the column."""

    entrants: list[Entrant]
    owners: list[int]  # [entrant]: its performer
    reasons: dict[int, str]  # why a performer plays some or all of its matches in Python
    carrying_over: set[int]  # the performers that keep something from one match to the next

    @property
    def performers(self) -> Sequence[PythonPlayer]: ...

    def entrants_of(self, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
        """For ``[pair, seat]`` of performers, the entrant that plays it, or ``IN_PYTHON``.

        It adds to the ``entrants`` for a player that plays some opponents by other programs.
        """

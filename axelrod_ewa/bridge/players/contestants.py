"""Who plays compiled and who in Python, pair by pair, in every kind of job."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.bridge.players.live_seat import Performer

IN_PYTHON = -1  # in place of an entrant's position


class Entrant(NamedTuple):
    """A compiled player, and whether a match draws a seed for it."""

    seated: SeatedAgent
    seeded: bool


class Contestants:
    """Players and their compiled forms. A pair is two positions among the ``performers``.

    ``entrants`` begins with each one's usual entrant, or None if it has none. ``owners`` gives the
    performer of each entrant.
    """

    def __init__(self, performers: Sequence[Performer], entrants: Sequence[Entrant | None]) -> None:
        self.performers, self.entrants = performers, list(entrants)
        self.owners = list(range(len(entrants)))
        self._usual = np.array([at if each else IN_PYTHON for at, each in enumerate(entrants)])
        self._needs_live_opponent = np.array(
            [not (each or performers[at].may_face_compiled) for at, each in enumerate(entrants)]
        )

    def entrants_of(self, pairs: NDArray[np.int64]) -> NDArray[np.int64]:
        """For ``[pair, seat]``, the position of the entrant that plays it, or ``IN_PYTHON``.

        Where both seats play in Python, each sees the other's very object.
        """
        chosen = self._usual[pairs]
        if self._needs_live_opponent.any():
            chosen[self._needs_live_opponent[pairs].any(axis=-1)] = IN_PYTHON
        return chosen

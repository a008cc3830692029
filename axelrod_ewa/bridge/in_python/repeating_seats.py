"""Seats in Python for a pair without declared chance, which Axelrod answers from its cache.

It plays such a pair only for a match that is longer than any before. Each of these takes over a
plain seat, since whether a player declares chance is known only once it is seated.
"""

from collections.abc import Callable

import axelrod as axl

from axelrod_ewa.bridge.in_python.live_seat import LiveSeat
from axelrod_ewa.bridge.in_python.openings import Opening, as_it_opened, opening_of


class RememberingSeat(LiveSeat):
    """For Axelrod's own code, which is sure to repeat."""

    def __init__(self, seat: LiveSeat, length: Callable[[], int]) -> None:
        vars(self).update(vars(seat))
        self._length = length
        self._moves: list[axl.Action] = []

    def begin(self, seed: int) -> None:
        self._recalls = len(self._moves) >= self._length()
        self._recalled = iter(self._moves)
        if not self._recalls:
            self._moves = []
            super().begin(seed)

    def observe(self, outcome: int) -> None:
        if not self._recalls:
            super().observe(outcome)

    def act(self) -> axl.Action:
        if self._recalls:
            return next(self._recalled)
        self._moves.append(move := super().act())
        return move


class RewindingSeat(LiveSeat):
    """For users' code. Each match that Axelrod would recall starts as the recalled one did."""

    def __init__(self, seat: LiveSeat, length: Callable[[], int]) -> None:
        vars(self).update(vars(seat))
        self._length, self._longest, self._lasting = length, 0, self.player
        self._opening: Opening = {}

    def begin(self, seed: int) -> None:
        if self._length() > self._longest:
            self._opening = opening_of(self._lasting) if self._longest else {}
            self.player, self._longest = self._lasting, self._length()
        else:
            self.player = as_it_opened(self.performer.player, self._opening)
            if not self._opening:  # as before a first match
                self.player.set_match_attributes(**self.performer.settings.attributes)
        super().begin(seed)

    def meet(self, other: LiveSeat) -> None:
        """An opponent that the player has kept from an earlier match is the one it now plays."""
        held = vars(self.player)
        if isinstance(other, RewindingSeat):
            held |= {name: other.player for name in held if held[name] is other._lasting}
        super().meet(other)

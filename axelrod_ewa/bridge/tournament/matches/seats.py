"""Seats in Python that do what ``axl.Match`` does with two live players, and with its cache."""

from collections.abc import Callable

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import MOVES, appended_to_both, keeps_usual_history
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.players.in_python import LiveSeat


class _RowSeat(LiveSeat):
    """It moves first, and so brings both histories up to date."""

    def begin(self, seed: int) -> None:
        super().begin(seed)
        self._are_usual = keeps_usual_history(self.player) and keeps_usual_history(self.opponent)

    def observe(self, outcome: int) -> None:
        if not (self._are_usual and appended_to_both(self.player, self.opponent, outcome)):
            own, other = MOVES[outcome]
            self.player.update_history(own, other)
            self.opponent.update_history(other, own)


def facing_seats(row: axl.Player, column: axl.Player, settings: AxelrodSettings) -> list[LiveSeat]:
    """Two players that see each other's very objects."""
    clones = row.clone(), column.clone()
    first, second = _RowSeat(clones[0], settings), LiveSeat(clones[1], settings)
    first.opponent, second.opponent = second.player, first.player
    return [first, second]


class RememberingSeat:
    """A seat in a pair without chance. It plays only a match that is longer than any before."""

    def __init__(self, seat: LiveSeat, length: Callable[[], int]) -> None:
        self.player, self._seat, self._length = seat.player, seat, length
        self._moves: list[axl.Action] = []

    def begin(self, seed: int) -> None:
        self._recalls = len(self._moves) >= self._length()
        self._recalled = iter(self._moves)
        if not self._recalls:
            self._moves = []
            self._seat.begin(seed)

    def observe(self, outcome: int) -> None:
        if not self._recalls:
            self._seat.observe(outcome)

    def act(self) -> axl.Action:
        if self._recalls:
            return next(self._recalled)
        self._moves.append(move := self._seat.act())
        return move

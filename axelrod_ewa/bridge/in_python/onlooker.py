"""A trainer's opponent that must see the very object of the player whom it meets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import axelrod as axl

from axelrod_ewa.bridge.in_python.callbacks import SeatedCallback, SeatedPlayer
from axelrod_ewa.bridge.in_python.live_seat import LiveSeat, Performer, SeedingSeat
from axelrod_ewa.bridge.players.machine_player import MachinePlayer
from axelrod_ewa.machines.machine import Machine


@dataclass
class OnlookingPlayer:
    performer: Performer
    is_stochastic: bool
    seat: int

    def trainee(self, machine: Machine) -> SeatedPlayer:
        name = str(self.performer.player)
        return SeatedPlayer(self._shown(machine), self.performer, name, lasting=False, learner=None)

    def watching(self, shown: Callable[[], Machine]) -> SeatedCallback:
        performer_of = lru_cache(1)(self._shown)  # which reads the player's code

        def new_seat(seed: int) -> LiveSeat:
            return _WatchingSeat(self.performer, performer_of(shown()), seed, self.seat)

        return SeatedCallback(new_seat, self.is_stochastic, is_live=False)

    def _shown(self, machine: Machine) -> Performer:
        return Performer(MachinePlayer(machine), self.performer.settings)


class _WatchingSeat(SeedingSeat):
    """It takes the player that it sees through each turn too, although the arena picks the move."""

    def __init__(self, performer: Performer, shown: Performer, seed: int, seat: int) -> None:
        super().__init__(performer, shown, seed)
        self._shown, self._is_row = LiveSeat(shown.player.clone(), shown, performer), seat == 0

    def begin(self, seed: int) -> None:
        super().begin(seed)
        self._shown.begin(seed)
        self.meet(self._shown)
        self._shown.meet(self)

    def act(self) -> axl.Action:
        if not self._is_row:
            self._shown.act()
        move = super().act()
        if self._is_row:
            self._shown.act()
        return move

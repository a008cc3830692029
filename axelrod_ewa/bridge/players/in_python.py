"""Axelrod's players that do not compile, as agents that the match loop calls back in Python."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, Self

import axelrod as axl
import numpy as np

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import Memory
from axelrod_ewa.agents.native import call_c
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.bridge.axelrod_internals import (
    MOVES,
    appended_to_both,
    give_new_history,
    keeps_usual_history,
    quickened,
    reseed,
)
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.players.machine_player import ACTIONS

# A message to Python holds the last outcome or none, a request, a seed, and the seat's handle.
_NO_OUTCOME, _ACT, _BEGIN, _SEED_SHIFT, _HANDLE_SHIFT = 4, 8, 16, 5, 37
PYTHON_TURN = 400
_C, _D = ACTIONS


class LiveSeat:
    """A clone that plays match after match, taken through the steps of an ``axl.Match``.

    It has been reset for its first. ``opponent`` is what it sees, whose history follows the match.
    """

    opponent: Any

    def __init__(self, clone: axl.Player, settings: AxelrodSettings) -> None:
        self.player, self.settings = settings.make_ready(clone), settings
        self._has_played, self._generator = False, None

    def begin(self, seed: int) -> None:
        player = self.player
        if self._has_played:
            with np.errstate(all="ignore"):  # as in make_ready
                player.reset()
                player.set_match_attributes(**self.settings.attributes)
        self._has_played = True
        if is_stochastic(player):
            self._generator = reseed(player, seed, self._generator)
        for each in (player, *(player.team if isinstance(player, axl.MetaPlayer) else ())):
            quickened(each.history)

    def observe(self, outcome: int) -> None:
        """Take in a turn, unless the other seat does so for both."""

    def act(self) -> axl.Action:
        return self.player.strategy(self.opponent)


class SeatAgainstAgent(LiveSeat):
    """Its opponent plays elsewhere, and is only shown."""

    def __init__(self, player: axl.Player, shown: Any, settings: AxelrodSettings) -> None:
        super().__init__(player.clone(), settings)
        self.opponent = shown

    def begin(self, seed: int) -> None:
        super().begin(seed)
        give_new_history(self.opponent)
        self._is_usual = keeps_usual_history(self.player)

    def observe(self, outcome: int) -> None:
        if not (self._is_usual and appended_to_both(self.player, self.opponent, outcome)):
            own, other = MOVES[outcome]
            self.player.update_history(own, other)
            self.opponent.history.append(other, own)


class SeatedCallback(SeatedAgent):
    """An agent whose every memory gets a seat in Python, from ``new_seat``."""

    in_python = True

    def __init__(
        self, new_seat: Callable[[], LiveSeat], plays_at_random: bool, settings: AxelrodSettings
    ) -> None:
        self.errors: list[BaseException] = []
        # Ctrl-C can strike on a function's first instruction, where nothing would catch it, but a
        # generator resumes inside its ``try``.
        server = _serve(new_seat, self.errors)
        next(server)
        self._callback = _CALLBACK(server.send)
        address = ctypes.c_void_p.from_buffer(self._callback).value or 0
        told = MatchAttributes(settings.payoffs, keeps_learning=True)
        super().__init__(_CallbackAgent(address, plays_at_random), told)

    @property
    def is_stochastic(self) -> bool:
        return self.agent.is_stochastic

    def check(self, memory: Memory) -> None:
        if self.errors:
            raise self.errors[0]


class SeatedPlayer(SeatedCallback):
    """A player that the match loop calls in Python. Each memory has a clone of it.

    It sees a clone of ``opponent`` whose history follows the match. Axelrod's ``reset`` decides
    what it keeps from one match to the next.
    """

    def __init__(self, player: axl.Player, opponent: axl.Player, settings: AxelrodSettings) -> None:
        self.player, self.opponent, self.settings = player, opponent, settings
        new_seat = partial(_against_clone, player, opponent, settings)
        super().__init__(new_seat, is_stochastic(player), settings)

    def fresh(self) -> Self:
        return type(self)(self.player, self.opponent, self.settings)

    def check(self, memory: Memory) -> None:
        if self.errors:
            self.errors[0].add_note(f"in the match of {self.player} against {self.opponent}")
        super().check(memory)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.player, self.opponent, self.settings)


def _against_clone(player: axl.Player, opponent: axl.Player, settings: AxelrodSettings) -> LiveSeat:
    return SeatAgainstAgent(player, opponent.clone(), settings)


_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)


class _CallbackAgent(Agent):
    """Passes each turn on to a C function. An outcome waits for the next message."""

    address: int
    plays_at_random: bool

    def setup(self, match: MatchAttributes) -> None:
        self.handle, self.outcome = 0, _NO_OUTCOME

    def reset(self) -> None:
        self.handle = int(self.send(_BEGIN | (int(self._seed) & 0xFFFFFFFF) << _SEED_SHIFT))

    def act(self) -> float:
        return self.send(_ACT)

    def observe(self, own: int, other: int) -> None:
        self.outcome = 2 * own + other

    def finish(self) -> None:
        self.send(0)

    def send(self, request: int) -> float:
        answer = call_c(self.address, self.handle << _HANDLE_SHIFT | request | self.outcome)
        self.outcome = _NO_OUTCOME
        assert answer >= 0
        return answer

    @property
    def is_stochastic(self) -> bool:
        return self.plays_at_random

    @property
    def turn_cost(self) -> float:
        return PYTHON_TURN


def _serve(
    new_seat: Callable[[], LiveSeat], errors: list[BaseException]
) -> Generator[float, int, None]:
    """Answer a callback agent's messages. After an error, every answer is -1."""
    seats: dict[int, LiveSeat] = {}
    answer = 0.0
    while True:
        try:
            message = yield -1.0 if errors else answer
            if not (handle := message >> _HANDLE_SHIFT):
                seats[handle := len(seats) + 1] = new_seat()
            seat = seats[handle]
            if not message & _NO_OUTCOME:
                seat.observe(message & 3)
            if message & _ACT:
                move = seat.act()
                if move is not _C and move is not _D:
                    raise TypeError(f"{seat.player} must return C or D, not {move!r}")
                answer = 1.0 if move is _C else 0.0
            elif message & _BEGIN:
                seat.begin(message >> _SEED_SHIFT & 0xFFFFFFFF)
                answer = handle
        except GeneratorExit:
            return
        except BaseException as error:
            errors.append(error)

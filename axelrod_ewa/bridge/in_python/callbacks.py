"""Axelrod's players that do not compile, as agents that the match loop calls back in Python."""

from __future__ import annotations

import ctypes
import itertools
from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.extensions import call_c
from axelrod_ewa.agents.memory import OPPONENT, Memory
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import END_OF_MATCH, advance, catch_up
from axelrod_ewa.agents.table import ANY_MATCH
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.in_python.live_seat import LiveSeat, Performer, SeedingSeat
from axelrod_ewa.bridge.players.machine_player import ACTIONS
from axelrod_ewa.checks import InputError
from axelrod_ewa.play.loop import raise_failure
from axelrod_ewa.play.python_play import PYTHON_TURN

# A message to Python holds the last outcome or none, a request, a seed, and the seat's handle.
# A negative one is the address of the memory of an opponent to meet.
_NO_OUTCOME, _ACT, _BEGIN, _SEED_SHIFT, _HANDLE_SHIFT = 4, 8, 16, 5, 37
_HANDLE = OPPONENT + 1  # the word of a callback agent's first attribute
_C, _D = ACTIONS
_seats: WeakValueDictionary[int, LiveSeat] = WeakValueDictionary()  # by handle
_counter = itertools.count()


class SeatedCallback(SeatedAgent):
    """An agent whose every memory gets a seat in Python, from ``new_seat(seed)``.

    Unless its seats are ``lasting``, each is dropped when the next is made. One that ``is_live``
    must face another. It has the options of the ``learner`` whose rule its player follows.
    """

    in_python = True

    def __init__(
        self,
        new_seat: Callable[[int], LiveSeat],
        plays_at_random: bool,
        is_live: bool,
        lasting: bool = False,
        learner: Agent | None = None,
    ) -> None:
        self.errors: list[BaseException] = []
        # Ctrl-C can strike on a function's first instruction, where nothing would catch it, but a
        # generator resumes inside its ``try``.
        server = _serve(new_seat, lasting, self.errors)
        next(server)
        self._callback = _CALLBACK(server.send)
        address = ctypes.c_void_p.from_buffer(self._callback).value or 0
        agent = _CallbackAgent(address, plays_at_random, is_live, learner)
        super().__init__(agent, ANY_MATCH._replace(keeps_learning=True))

    @property
    def is_stochastic(self) -> bool:
        return self.agent.is_stochastic

    def check(self, memory: Memory) -> None:
        if self.errors:
            raise self.errors[0]

    def show_choice(self, memory: Memory) -> None:
        """Between turns, copy a learner's choice into the memory. The row must do so first."""
        if not catch_up(memory) or advance(memory, END_OF_MATCH, False) < 0:  # sends what waits
            raise_failure([self], [memory])
        if self.agent.option_labels:
            player = _seats[int(memory[_HANDLE])].player
            if not player._learner:
                player._begin()
            shown, chosen = self.state(memory), player._caught_up().state()
            for copy, array in zip(shown._choice_arrays(), chosen._choice_arrays(), strict=True):
                copy[:] = array.ravel()[: len(copy)]


class SeatedPlayer(SeatedCallback):
    """A player that the match loop calls in Python. Each memory has a clone of it.

    ``rival`` is its opponent, if that plays in Python too. Axelrod's ``reset`` decides what it
    keeps from one match to the next.
    """

    def __init__(
        self,
        performer: Performer,
        rival: Performer | None,
        opponent_name: str,
        lasting: bool,
        learner: Agent | None,
    ) -> None:
        self._arguments = performer, rival, opponent_name, lasting, learner
        varies = performer.runs_users_code or is_stochastic(performer.player)
        new_seat = partial(_new_seat, performer, rival)
        super().__init__(new_seat, varies, rival is not None, lasting, learner)

    def fresh(self) -> Self:
        return type(self)(*self._arguments)

    def check(self, memory: Memory) -> None:
        if self.errors:
            performer, _, opponent_name, *_ = self._arguments
            self.errors[0].add_note(f"in the match of {performer.player} against {opponent_name}")
        super().check(memory)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


def _new_seat(performer: Performer, rival: Performer | None, seed: int) -> LiveSeat:
    if performer.runs_users_code:
        return SeedingSeat(performer, rival, seed)
    return LiveSeat(performer.player.clone(), performer, rival)


_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)


class _CallbackAgent(Agent):
    """Passes each turn on to a C function. An outcome waits for the next message."""

    address: int
    plays_at_random: bool
    is_live: bool
    learner: Agent | None

    def setup(self, match: MatchAttributes) -> None:
        self.handle, self.outcome, self.has_to_meet = 0, _NO_OUTCOME, False
        self.played = np.zeros(1, np.int32)
        self.weights = np.zeros(len(self.option_labels), np.float32)

    def reset(self) -> None:
        self.handle = int(self.send(_BEGIN | (int(self._seed) & 0xFFFFFFFF) << _SEED_SHIFT))
        self.has_to_meet = self.is_live

    def act(self) -> float:
        if self.has_to_meet:
            self.has_to_meet = False
            assert call_c(self.address, -np.int64(self._opponent)) >= 0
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

    @property
    def option_labels(self) -> Sequence[str]:
        return self.learner.option_labels if self.learner else ()

    @property
    def choice_period(self) -> tuple[int, int] | None:
        return self.learner.choice_period if self.learner else None

    def _choice_arrays(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        return self.played, self.weights


def _serve(
    new_seat: Callable[[int], LiveSeat], lasting: bool, errors: list[BaseException]
) -> Generator[float, int, None]:
    """Answer a callback agent's messages. After an error, every answer is -1."""
    seats: dict[int, LiveSeat] = {}
    answer = 0.0
    while True:
        try:
            message = yield -1.0 if errors else answer
            if (handle := message >> _HANDLE_SHIFT) <= 0:
                if handle:
                    _meet(-message)
                    continue
                if not lasting:
                    seats.clear()
                handle = _free_handle()
                seats[handle] = _seats[handle] = new_seat(message >> _SEED_SHIFT)
            seat = seats[handle]
            if not message & _NO_OUTCOME:
                seat.observe(message & 3)
            if message & _ACT:
                move = seat.act()
                if move is not _C and move is not _D:
                    raise InputError(f"{seat.player} must return C or D, not {move!r}")
                answer = 1.0 if move is _C else 0.0
            elif message & _BEGIN:
                seat.begin(message >> _SEED_SHIFT & 0xFFFFFFFF)
                answer = handle
        except GeneratorExit:
            return
        except BaseException as error:
            errors.append(error)


def _free_handle() -> int:
    handles = (1 + count % (2 ** (63 - _HANDLE_SHIFT) - 1) for count in _counter)
    return next(handle for handle in handles if handle not in _seats)


def _meet(opponent: int) -> None:
    """Show one seat the other, given the address of the other's memory."""
    own = _word(opponent, OPPONENT)
    _seats[_word(own, _HANDLE)].meet(_seats[_word(opponent, _HANDLE)])


def _word(memory: int, place: int) -> int:
    return ctypes.c_uint64.from_address(memory + 8 * place).value

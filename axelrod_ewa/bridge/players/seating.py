"""Axelrod's players as agents: compiled where they can be, and otherwise called back in Python."""

from __future__ import annotations

import ctypes
from collections.abc import Generator
from typing import Any, Self

import axelrod as axl

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import Memory
from axelrod_ewa.agents.native import call_c
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.table import seated_table
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conversion import compile_player
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.bridge.players.machine_player import ACTIONS

# A message to Python holds one of these or an outcome, then a seed, then the player's handle.
_BEGIN, _ACT, _SEED_SHIFT, _HANDLE_SHIFT = 4, 5, 3, 35
_PYTHON_TURN = 400


def compiled_agent(player: axl.Player, settings: AxelrodSettings) -> SeatedAgent:
    """The agent that plays as a clone of the player does, or else ``NotCompilable``."""
    if follows_its_rule(player):
        return settings.make_ready(player.clone()).seated()
    return seated_table(compile_player(player, settings, noisy=settings.noise > 0).table)


def rule_of(player: axl.Player) -> Agent | None:
    """The rule of a player that does no more than follow it, from scratch."""
    return player.rule if follows_its_rule(player) and not player.keeps_learning else None


def follows_its_rule(player: axl.Player) -> bool:
    """Whether it is an ``AgentPlayer``, with every method that takes part in play as it was."""
    if not isinstance(player, AgentPlayer) or not is_stochastic(player):
        return False
    shown_only = ("__repr__", "to_frame", "over_time", "plot")
    ours = {name: each for kind in AgentPlayer.__mro__[-2::-1] for name, each in vars(kind).items()}
    return all(
        getattr(type(player), name) is method
        and name not in vars(player)
        and method.__code__.co_filename.endswith("player.py")
        for name, method in ours.items()
        if hasattr(method, "__code__") and name not in shown_only
    )


class SeatedPlayer(SeatedAgent):
    """A player that the match loop calls in Python. Each memory has a clone of it.

    It sees a clone of ``opponent`` whose history follows the match. Axelrod's ``reset`` decides
    what it keeps from one match to the next.
    """

    in_python = True

    def __init__(self, player: axl.Player, opponent: axl.Player, settings: AxelrodSettings) -> None:
        self.player, self.opponent, self.settings = player, opponent, settings
        self._errors: list[BaseException] = []
        # Ctrl-C can strike on a function's first instruction, where nothing would catch it, but a
        # generator resumes inside its ``try``.
        server = _serve(player, opponent, settings, self._errors)
        next(server)
        self._callback = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)(server.send)
        address = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        told = MatchAttributes(settings.payoffs, keeps_learning=True)
        super().__init__(_Relay(address, is_stochastic(player)), told)

    @property
    def is_stochastic(self) -> bool:
        return self.agent.is_stochastic

    def fresh(self) -> Self:
        return type(self)(self.player, self.opponent, self.settings)

    def check(self, memory: Memory) -> None:
        if self._errors:
            self._errors[0].add_note(f"in the match of {self.player} against {self.opponent}")
            raise self._errors[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.player, self.opponent, self.settings)


class _Relay(Agent):
    """Passes each step on to a C function."""

    address: int
    plays_at_random: bool

    def setup(self, match: MatchAttributes) -> None:
        self.handle = 0

    def reset(self) -> None:
        self.handle = int(self.send(_BEGIN | (int(self._seed) & 0xFFFFFFFF) << _SEED_SHIFT))

    def act(self) -> float:
        return self.send(_ACT)

    def observe(self, own: int, other: int) -> None:
        self.send(2 * own + other)

    def send(self, message: int) -> float:
        answer = call_c(self.address, self.handle << _HANDLE_SHIFT | message)
        assert answer >= 0
        return answer

    @property
    def is_stochastic(self) -> bool:
        return self.plays_at_random

    @property
    def turn_cost(self) -> float:
        return _PYTHON_TURN


def _serve(
    player: axl.Player, opponent: axl.Player, settings: AxelrodSettings, errors: list[BaseException]
) -> Generator[float, int, None]:
    """Answer a relay's messages. After an error, every answer is -1."""
    pairs: dict[int, tuple[axl.Player, axl.Player]] = {}
    answer = 0.0
    while True:
        try:
            message = yield -1.0 if errors else answer
            handle, event = message >> _HANDLE_SHIFT, message & 7
            if event == _BEGIN:
                answer = handle = handle or len(pairs) + 1
                own, other = pairs[handle] = pairs.get(handle) or (player.clone(), opponent.clone())
                settings.make_ready(own)
                other._history = axl.History()
                if is_stochastic(own):
                    own.set_seed(message >> _SEED_SHIFT & 0xFFFFFFFF)
                continue
            own, other = pairs[handle]
            if event == _ACT:
                move = own.strategy(other)
                if move not in ACTIONS:
                    raise TypeError(f"{player} must return C or D, not {move!r}")
                answer = move is ACTIONS[0]
            else:
                own.update_history(ACTIONS[event >> 1], ACTIONS[event & 1])
                other.history.append(ACTIONS[event & 1], ACTIONS[event >> 1])
        except GeneratorExit:
            return
        except BaseException as error:
            errors.append(error)

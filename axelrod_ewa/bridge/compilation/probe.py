"""A live player, made to take single turns from any state that it has been in."""

import pickle
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, HISTORY, SEED
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.rebinding import with_globals
from axelrod_ewa.bridge.compilation.views import (
    Coin,
    HistoryView,
    Interruption,
    OpponentView,
    Reader,
    Summary,
    bounded_len,
)
from axelrod_ewa.bridge.players.machine_player import ACTIONS

_BOOKKEEPING = {HISTORY, GENERATOR, SEED, "classifier", "init_kwargs", "match_attributes"}


def own_attributes(player: axl.Player) -> dict[str, Any]:
    """The attributes in which a strategy keeps its state."""
    return {name: value for name, value in vars(player).items() if name not in _BOOKKEEPING}


class Probe:
    """Takes over a player that is ready for a match. Its *memory* is its attributes, pickled."""

    def __init__(self, player: axl.Player) -> None:
        self.own, self.other = Reader(), Reader()
        self.reads_match = False
        self.first_memory = pickle.dumps(own_attributes(player))
        self._player, self._memory = player, b""
        self._history = HistoryView(self.own)
        self._opponent = OpponentView(HistoryView(self.other))
        self._coin, self._seeded = Coin(self.own.refuse), is_stochastic(player)
        self._bookkeeping = {name: vars(player)[name] for name in _BOOKKEEPING & set(vars(player))}
        self._bookkeeping[HISTORY] = self._history
        if self._seeded or GENERATOR in self._bookkeeping:
            self._bookkeeping[GENERATOR] = self._coin
        self._bookkeeping.pop(SEED, None)
        # Code that still reaches the built-in makes the turn part of the state, at a cost in rows.
        told = property(self._read_match)
        player.__class__ = with_globals(type(player), {"len": bounded_len}, match_attributes=told)

    def turn(self, memory: bytes, own: Summary, other: Summary) -> tuple[float, bytes]:
        """The chance that the player intends C, and its memory afterwards."""
        self._history.summary, self._opponent.history.summary = own, other
        move, memory_after = self._call(memory, ACTIONS[0])
        if not (chances := self._coin.chances):
            return 1.0 - move.value, memory_after
        if not self._seeded:
            raise NotCompilable("it draws random numbers but is not classified as stochastic")
        # A table can hold one toss a turn, which must decide the move and nothing else.
        other_move, other_memory = self._call(memory, ACTIONS[1])
        tosses = len(chances), len(self._coin.chances)
        if tosses != (1, 1) or (move, other_move) != ACTIONS or other_memory != memory_after:
            raise NotCompilable("it draws random numbers for more than its next move")
        if not 0 < chances[0] < 1:
            raise NotCompilable(f"it cooperates with a chance of {chances[0]:g}")
        return chances[0], memory_after

    def _call(self, memory: bytes, toss: axl.Action) -> tuple[axl.Action, bytes]:
        if memory != self._memory:
            self._player.__dict__ = pickle.loads(memory) | self._bookkeeping
        self._memory, self._coin.side, self._coin.chances = b"", toss, []
        self.own.interrupted = self.other.interrupted = False
        try:
            move = self._player.strategy(self._opponent)
            memory_after = pickle.dumps(own_attributes(self._player))
        finally:
            if refusal := self.own.refusal or self.other.refusal:
                raise NotCompilable(refusal)
            if self.own.interrupted or self.other.interrupted:
                raise Interruption
        if not isinstance(move, axl.Action):
            raise NotCompilable(f"it returns {move!r}, which is no action")
        self._memory = memory_after
        return move, memory_after

    def _read_match(self, _: axl.Player) -> dict[str, Any]:
        self.reads_match = True
        return self._bookkeeping["match_attributes"]

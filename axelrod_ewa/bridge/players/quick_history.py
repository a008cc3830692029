"""A history that is cheap to append to, which is most of the cost of a simple player's turn."""

from collections import Counter
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import axelrod as axl

_C, _D = axl.Action.C, axl.Action.D
_USUAL_UPDATE, _USUAL_HISTORY = axl.Player.update_history, axl.Player.history
MOVES = [(own, other) for own in (_C, _D) for other in (_C, _D)]  # by outcome


class QuickHistory(axl.History):
    """Counts defections alone. When asked for more, it becomes an ordinary history for good."""

    _defections: int
    defections = property(attrgetter("_defections"))
    cooperations = property(lambda self: len(self._plays) - self._defections)
    state_distribution = property(lambda self: self._made_ordinary().state_distribution)

    def append(self, play: axl.Action, coplay: axl.Action) -> None:
        self._plays.append(play)
        self._coplays.append(coplay)
        self._defections += play is _D

    def _made_ordinary(self) -> axl.History:
        del self._defections
        self.__class__ = axl.History
        self._actions: Counter[axl.Action] = Counter(self._plays)
        self._state_distribution = Counter(zip(self._plays, self._coplays, strict=True))
        return self


def _once_ordinary(name: str) -> Callable[..., Any]:
    return lambda self, *given, **named: getattr(self._made_ordinary(), name)(*given, **named)


for _name in ("copy", "flip_plays", "extend", "reset", "__reduce_ex__"):
    setattr(QuickHistory, _name, _once_ordinary(_name))


def keeps_usual_history(player: axl.Player) -> bool:
    """Whether it does no more with a turn than append it to its history."""
    update = getattr(player.update_history, "__func__", None)
    return update is _USUAL_UPDATE and type(player).history is _USUAL_HISTORY


def appended_to_both(player: axl.Player, opponent: Any, outcome: int) -> bool:
    """Add a turn to both histories in one call, provided that both are still quick."""
    own, others = player._history, opponent._history
    if type(own) is not QuickHistory or type(others) is not QuickHistory:
        return False
    move, reply = MOVES[outcome]
    own._plays.append(move)
    own._coplays.append(reply)
    own._defections += outcome >> 1
    others._plays.append(reply)
    others._coplays.append(move)
    others._defections += outcome & 1
    return True


def quickened(history: axl.History) -> axl.History:
    """The same object, made quick if it is an ordinary history and still empty."""
    if type(history) is axl.History and not history:
        history.__class__ = QuickHistory
        # Python 3.11 reads a new dict's items far sooner than those that a change of class leaves.
        history.__dict__ = dict(vars(history).items(), _defections=0)
    return history

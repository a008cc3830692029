"""A history that is cheap to append to, which is most of the cost of a simple player's turn."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import axelrod as axl

_D = axl.Action.D


class QuickHistory(axl.History):
    """Counts defections alone. When asked for more, it becomes an ordinary history for good."""

    _defections: int
    defections = property(lambda self: self._defections)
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


def quickened(history: axl.History) -> axl.History:
    """The same object, made quick if it is an ordinary history and still empty."""
    if type(history) is axl.History and not history:
        history.__class__, history._defections = QuickHistory, 0
    return history

"""What a player in Python sees of a compiled opponent, for as long as its history is enough."""

from contextlib import suppress
from operator import attrgetter
from types import FunctionType
from typing import Any, NoReturn

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import HISTORY
from axelrod_ewa.identity.code import names_in

_LIBRARIES = {"axelrod", "axelrod_ewa", "numpy", "scipy", "random", "collections", "builtins"}
_UNWATCHED = {"type", "vars", "__dict__"}


class OpponentInspected(BaseException):
    """Ends the match. It is no ``Exception``, so the strategy will not catch it."""


class HistoryOnly:
    """Stands in for an opponent. ``was_inspected`` outlives the exception, if that is caught."""

    cooperations = property(attrgetter("history.cooperations"))
    defections = property(attrgetter("history.defections"))
    state_distribution = property(attrgetter("history.state_distribution"))
    was_inspected = False

    def __setattr__(self, name: str, history: Any) -> None:
        if name != HISTORY or not isinstance(history, axl.History):
            self._inspect()
        vars(self).update({"history": history, HISTORY: history})

    def _inspect(self, *_: Any) -> NoReturn:
        vars(self)["was_inspected"] = True
        raise OpponentInspected

    __class__ = property(_inspect)
    __getattr__ = __eq__ = __repr__ = __reduce_ex__ = __dir__ = __delattr__ = _inspect


def must_see_opponent(player: axl.Player) -> bool:
    """Whether it is known to inspect opponents, or might in a way that ``HistoryOnly`` misses."""
    if not axl.Classifiers.obey_axelrod(player):
        return True
    members = player.team if isinstance(player, axl.MetaPlayer) else []
    waiting: list[Any] = [type(each) for each in (player, *members)]
    waiting += player.init_kwargs.values()
    seen = set[int]()
    while waiting:
        value = waiting.pop()
        value = getattr(value, "__func__", value)
        if not isinstance(value, type | FunctionType) or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, type):
            waiting += [member for each in value.__mro__ for member in vars(each).values()]
            continue
        names = names_in(value.__code__)
        if not value.__module__ or value.__module__.partition(".")[0] not in _LIBRARIES:
            if names & _UNWATCHED:
                return True
            waiting += [value.__globals__.get(name) for name in names]
        for cell in value.__closure__ or ():
            with suppress(ValueError):  # a variable that has no value yet
                waiting.append(cell.cell_contents)
    return False

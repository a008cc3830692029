"""A shortcut for the three memory-one teams, which take most of the short-run field's time.

Each reset of one builds every strategy in Axelrod, only to pick the same members again. And each
turn, every member's history updates counters that it hardly reads. Their play is left as it is.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import axelrod as axl

from axelrod_ewa.bridge.compilation.identity import is_library_class

_TEAMS = (axl.MetaMajorityMemoryOne, axl.MetaWinnerMemoryOne, axl.NMWEMemoryOne)


class PickedTeam(NamedTuple):
    """Clones as the team does. Unlike its clones, it can be pickled."""

    kind: type
    members: tuple[type, ...]

    def clone(self) -> axl.Player:
        return _with_members(self.kind, self.members)()

    def __str__(self) -> str:
        return self.kind.__name__


def with_team_picked(player: axl.Player) -> axl.Player | PickedTeam:
    kind = type(player)
    if kind in _TEAMS and is_library_class(kind) and "clone" not in vars(player):
        return PickedTeam(kind, tuple(type(member) for member in player.clone().team))
    return player


class _CountsOnDemand(axl.History):
    _actions = property(lambda self: Counter(self._plays))
    _state_distribution = property(lambda self: Counter(zip(self, self.coplays, strict=True)))

    def __init__(self) -> None:
        self._plays: list[axl.Action] = []
        self._coplays: list[axl.Action] = []

    def append(self, play: axl.Action, coplay: axl.Action) -> None:
        self._plays.append(play)
        self._coplays.append(coplay)


@cache
def _with_members(kind: type, members: tuple[type, ...]) -> type:
    def set_up(self: axl.MetaPlayer) -> None:
        kind.__mro__[1].__init__(self, team=list(members))  # type: ignore[misc]
        for member in self.team:
            member._history = _CountsOnDemand()

    return type(kind.__name__, (kind,), {"__init__": set_up})

"""Playing a match again from the state in which a player began it.

Axelrod plays a pair without declared chance once, and repeats the result. We play it each time, in
case it draws at random after all. But ``reset`` leaves any attribute that was first set in play, so
the same object might then play otherwise even if it does not.
"""

import copy
from collections import deque
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_internals import HISTORY
from axelrod_ewa.bridge.conduct.reachable import is_library_code

Opening = dict[str, Any]


def opening_of(player: axl.Player) -> Opening:
    """Its attributes before it is reset for a match."""
    opening = dict(vars(player))
    if is_library_code(type(player).reset):  # which is sure to begin a new history
        del opening[HISTORY]
    return _copied(opening)


def as_it_opened(player: axl.Player, opening: Opening) -> axl.Player:
    """A clone with those attributes."""
    clone = player.clone()
    vars(clone).update(_copied(opening))
    return clone


def _copied(value: Any) -> Any:
    """Only data is copied: the copy of a generator would draw the same numbers again."""
    if isinstance(value, axl.History):
        return copy.deepcopy(value)
    if not isinstance(value, dict | list | deque | set | np.ndarray):
        return value
    twin: Any = copy.copy(value)
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            twin[key] = _copied(each)
    return twin

"""On an untested version of Axelrod, a small job is compared with its own before any other runs."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import TESTED_VERSIONS, untested_axelrod

_IN_PYTHON = partial(axl.DBS, tree_depth=1)
_confirmed: set[type] = set()
_one_at_a_time = threading.RLock()


def confirm_agreement(ours: type, axelrods: type, play: Callable[[Any], object]) -> None:
    """Refuse to go on unless ``play`` gives the same for an instance of each class."""
    with _one_at_a_time:
        if ours in _confirmed or axl.__version__ in TESTED_VERSIONS:
            return
        _confirmed.add(ours)  # for now, so that the sample does not ask for a sample
        try:
            if not _agree(ours, axelrods, play):
                raise untested_axelrod(f"plays a {axelrods.__name__} in another way")
        except BaseException:
            _confirmed.discard(ours)
            raise


def _agree(ours: type, axelrods: type, play: Callable[[Any], object]) -> bool:
    """The players are tables, with and without chance, and one that plays in Python."""
    kinds = axl.Random, axl.GTFT, axl.WinStayLoseShift, axl.Defector, _IN_PYTHON
    for match in {"turns": 8}, {"turns": 12, "prob_end": 0.1, "noise": 0.1}:
        first, second = (
            play(each([kind() for kind in kinds], **match, seed=1)) for each in (ours, axelrods)
        )
        if first != second:
            return False
    return True

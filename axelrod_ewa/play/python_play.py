"""What players in Python share with each other, and with the rest of the user's program."""

# ruff: noqa: NPY002

import pickle
import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

PYTHON_TURN = 400  # the work in a turn that is played in Python, where a table's is 1
# Some strategies keep state in their class, so threads must not play at once. The GIL allows no
# more than this anyway.
_one_at_a_time = threading.RLock()
# A player's own generator has the seed itself, and NumPy's would otherwise draw the same numbers.
_APART = 0x9E3779B9


@contextmanager
def python_play() -> Iterator[None]:
    """A thread's turn to run players' code. It leaves the global generators as it found them."""
    with _one_at_a_time:
        pythons, numpys = random.getstate(), np.random.get_state(legacy=False)
        try:
            yield
        finally:
            random.setstate(pythons)
            np.random.set_state(numpys)


def generator_states() -> object:
    """Equal before and after code that draws from no global generator."""
    numpys: Any = np.random.get_state(legacy=False)
    return random.getstate(), pickle.dumps(numpys)


def seed_global_generators(seed: int) -> None:
    """Within ``python_play``, fix what a player draws from ``random`` and ``numpy.random``."""
    random.seed(int(seed))
    np.random.seed((int(seed) ^ _APART) & 0xFFFFFFFF)

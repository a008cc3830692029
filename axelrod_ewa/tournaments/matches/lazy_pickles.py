"""Sending players and settings to other processes, which may lack the code that made them."""

import pickle
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from axelrod_ewa.seam import adapter


class LazyPickle:
    """A value that travels with the classes and functions of a script or a notebook.

    A thread gets the value itself. Another process unpickles it only when it plays, so that a
    failure is an error of the match and never of the pool.
    """

    def __init__(self, value: Any) -> None:
        self._value = value

    def load(self) -> Any:
        return self._value

    @cached_property
    def pickled(self) -> "Pickle | None":
        """None if the value cannot be pickled."""
        with suppress(Exception):
            return Pickle(adapter().pickled(self._value))
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        return Pickle, tuple(self.pickled or [None])


class Pickle(NamedTuple):
    content: bytes | None

    def load(self) -> Any:
        if self.content is None:
            raise pickle.PicklingError(
                "a pair has to be played in Python, but one of its players cannot be sent to "
                "another process; play without an executor"
            )
        return pickle.loads(self.content)

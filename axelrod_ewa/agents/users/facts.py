"""What a value may be in Python, where numba's types do not tell.

To numba, 1.0 and ``np.float64(1)`` are one type. In Python, dividing the first by 0 is an error and
dividing the second is not; and ``np.int8(100) + 100`` wraps round, where numba gives 200.
"""

from __future__ import annotations

import enum
import itertools
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

# The kinds of number, beside the names of NumPy's narrow types, such as "int8" and "float32".
PYTHON, NUMPY = "python", "float64"
_WIDE = ("bool", "int64", "float64")


class Marker(enum.Enum):
    SELF = enum.auto()


class Made(NamedTuple):
    """The lists or dicts that one statement makes."""

    statement: int


@dataclass(frozen=True)
class Facts:
    kinds: frozenset[str] = frozenset()  # of the number, or of the numbers that it holds
    origins: frozenset[Hashable] = frozenset()  # the attributes and new arrays that it may be in
    things: frozenset[Any] = frozenset()  # the functions, modules and the like that it may be

    def __or__(self, other: Facts) -> Facts:
        return Facts(
            self.kinds | other.kinds, self.origins | other.origins, self.things | other.things
        )

    @property
    def is_self(self) -> bool:
        return Marker.SELF in self.things

    @property
    def lists(self) -> frozenset[Made]:
        return frozenset(each for each in self.things if isinstance(each, Made))

    @property
    def is_python(self) -> bool:
        return self.kinds == {PYTHON}

    @property
    def is_numpy(self) -> bool:
        return bool(self.kinds) and PYTHON not in self.kinds

    @property
    def narrow(self) -> frozenset[str]:
        return self.kinds - {PYTHON, NUMPY}


def of_kinds(*kinds: str) -> Facts:
    return Facts(frozenset(kinds))


def of_thing(thing: Any) -> Facts:
    return Facts(things=frozenset([thing]))


def of_origin(origin: Hashable) -> Facts:
    return Facts(origins=frozenset([origin]))


def united(some: Iterable[Facts]) -> Facts:
    total = Facts()
    for each in some:
        total |= each
    return total


def kind_of(dtype: Any) -> str:
    name = np.dtype(dtype).name
    return NUMPY if name in _WIDE else name


def is_data(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_data, value))
    kinds = int | float | str | slice | enum.Enum | np.generic
    return value is None or value is ... or isinstance(value, kinds) or type(value) is np.ndarray


def of_value(value: Any) -> Facts:
    if isinstance(value, tuple):
        return united(map(of_value, value))
    if isinstance(value, np.ndarray | np.generic):
        return of_kinds(kind_of(value.dtype))
    if isinstance(value, str) and value in np.sctypeDict:
        return of_thing(np.dtype(value))
    return of_kinds(PYTHON) if is_data(value) else of_thing(value)


def promoted(first: Facts, *others: Facts) -> Facts:
    """The kinds that arithmetic on these can give. Python's numbers adapt to NumPy's."""
    kinds = set()
    for operands in itertools.product(first.kinds, *(each.kinds for each in others)):
        numpys = [each for each in operands if each != PYTHON]
        kinds.add(kind_of(np.result_type(*numpys)) if numpys else PYTHON)
    return of_kinds(*kinds)


def widened(facts: Facts) -> Facts:
    return of_kinds(*(each if each == PYTHON else NUMPY for each in facts.kinds))

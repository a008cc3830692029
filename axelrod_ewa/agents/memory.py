"""An agent's attributes in one flat array of words, which kernels see as ``self``.

Every kind of agent therefore has the same type in the match loop, and copying the words copies the
agent. A number takes a word. An array takes one for where its data lie and one for each dimension:
the data follow the last attribute, so many words further on, or, for a constant, stay at their
address. Tuples are spread out.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Memory = NDArray[np.uint64]

# The first words: the address of the agent's compiled step, the event that it has yet to take in,
# what a failed step returned, and then the four attributes that every agent has.
STEP, PENDING, FAILURE, SEED, STREAM, CLOCK, OPPONENT = range(7)

_NUMBERS = (bool, int, float, np.bool_, np.integer, np.floating)


def leaves(value: Any) -> Iterator[Any]:
    """The numbers and arrays in nested tuples."""
    if isinstance(value, tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value


def with_leaves(value: Any, replacements: Iterator[Any]) -> Any:
    if not isinstance(value, tuple):
        return next(replacements)
    members = [with_leaves(each, replacements) for each in value]
    return getattr(value, "_make", tuple)(members)


def is_our_record(value: Any) -> bool:
    return isinstance(value, tuple) and type(value).__module__.startswith("axelrod_ewa.")


def words_for(value: Any) -> int:
    """How many words an attribute takes, apart from the data of its arrays."""
    return sum(1 + getattr(leaf, "ndim", 0) for leaf in leaves(value))


def is_storable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_storable, value))
    return (
        value.dtype.kind in "biuf" if isinstance(value, np.ndarray) else isinstance(value, _NUMBERS)
    )


class Location(NamedTuple):
    """Where the data of a number or an array lie."""

    word: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def within(self, memory: Memory) -> NDArray[Any]:
        return np.ndarray(self.shape, self.dtype, memory.data, 8 * self.word)


class Layout:
    """Attributes laid out in ``initial``, which is valid for as long as this object lives."""

    def __init__(self, attributes: Mapping[str, Any], constants: Collection[str]) -> None:
        self.constants = frozenset(constants)
        self.attributes = {name: _contiguous(value) for name, value in attributes.items()}
        self.places: dict[str, list[Location]] = {}
        header, contents = [0] * SEED, []
        end = SEED + words_for(tuple(self.attributes.values()))
        for name, value in self.attributes.items():
            places = []
            for leaf in leaves(value):
                data = np.asarray(leaf)
                if not isinstance(leaf, np.ndarray):
                    word = len(header)
                    header.append(0)
                elif name in self.constants:
                    header += [data.ctypes.data, *data.shape]
                    continue
                else:
                    word, end = end, end + -(-data.nbytes // 8)
                    header += [word - len(header), *data.shape]
                places.append(Location(word, data.dtype, data.shape))
                contents.append((8 * word, data.tobytes()))
            if name not in self.constants:
                self.places[name] = places
        self.initial: Memory = np.zeros(end, np.uint64)
        self.initial[: len(header)] = header
        as_bytes = self.initial.data.cast("B")
        for start, content in contents:
            as_bytes[start : start + len(content)] = content

    @property
    def signature(self) -> tuple[Any, ...]:
        """Equal for layouts that the same compiled code can read."""
        return self.constants, *((name, _kind(each)) for name, each in self.attributes.items())

    def read(self, memory: Memory) -> dict[str, Any]:
        """The attributes as they stand in a memory. Arrays are views of it."""
        changing = {
            name: with_leaves(self.attributes[name], (each.within(memory)[()] for each in places))
            for name, places in self.places.items()
        }
        return self.attributes | changing


def _contiguous(value: Any) -> Any:
    if isinstance(value, tuple):
        return with_leaves(value, map(_contiguous, leaves(value)))
    return np.ascontiguousarray(value) if isinstance(value, np.ndarray) else value


def _kind(value: Any) -> Any:
    if isinstance(value, tuple):
        return type(value), *map(_kind, value)
    return (value.dtype, value.ndim) if isinstance(value, np.ndarray) else type(value)

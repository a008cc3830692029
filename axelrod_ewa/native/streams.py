"""Random streams for kernels: SplitMix64, whose whole state is one ``uint64``.

A kernel threads the state through its draws: ``stream, chance = uniform(stream)``. Python turns a
returned state into an ``int``, so wrap it in ``np.uint64`` before passing it in again.
"""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import kernel

_STEP = np.uint64(0x9E3779B97F4A7C15)


def streams(seed: int, start: int, stop: int, *purpose: int) -> NDArray[np.uint64]:
    """One stream for each run from ``start`` to ``stop``, the same however runs are chunked.

    Different ``purpose`` numbers give unrelated streams from one seed.
    """
    root = np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0]
    return scramble.py_func(root + np.arange(start, stop, dtype=np.uint64) * _STEP)


@kernel
def scramble(word: np.uint64) -> np.uint64:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@kernel
def random_bits(stream: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The advanced stream, and 64 random bits."""
    stream += _STEP
    return stream, scramble(stream)


@kernel
def uniform(stream: np.uint64) -> tuple[np.uint64, float]:
    """The advanced stream, and a number in [0, 1)."""
    stream, bits = random_bits(stream)
    return stream, np.int64(bits >> np.uint64(11)) * 2.0**-53


@kernel
def below(stream: np.uint64, bound: int) -> tuple[np.uint64, int]:
    """The advanced stream, and a whole number in [0, bound)."""
    stream, chance = uniform(stream)
    return stream, int(chance * bound)

"""The Mersenne Twister of ``numpy.random.RandomState``, draw for draw, as Axelrod uses it.

A generator is one ``uint32`` array: the state, then the words made from it, then the position.
Seeding costs as much as a hundred turns, so it waits for the first draw.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.runs.kernels import lean_kernel

Generator: TypeAlias = NDArray[np.uint32]

_SIZE, _SHIFT = 624, 397
_END = _POSITION = 2 * _SIZE
_IS_SEEDED = _POSITION + 1
GENERATOR_LENGTH = _IS_SEEDED + 1


def rigged_generator(word: int) -> Generator:
    """One whose next few hundred words are all this one. Its last two entries say how far it is."""
    generator = np.full(GENERATOR_LENGTH, word, np.uint32)
    generator[_POSITION:] = _SIZE, 1
    return generator


@lean_kernel(forceinline=True)
def seed_generator(generator: Generator, seed: np.uint32) -> None:
    generator[0], generator[_POSITION], generator[_IS_SEEDED] = seed, _END, 0


@lean_kernel(forceinline=True)
def _twisted(word: np.uint32, following: np.uint32, distant: np.uint32) -> np.uint32:
    joined = (word & 0x80000000) | (following & 0x7FFFFFFF)
    return np.uint32(distant ^ (joined >> 1) ^ (-(joined & 1) & 0x9908B0DF))


@lean_kernel(forceinline=False)  # or it would do as its caller does
def _refill(state: Generator) -> None:
    if not state[_IS_SEEDED]:
        word, state[_IS_SEEDED] = state[0], 1
        for at in range(1, _SIZE):
            word = np.uint32(np.uint32(1812433253) * (word ^ (word >> np.uint32(30))) + at)
            state[at] = word
    # Three plain loops, with no wrapping of indices, so that each is vectorised.
    for at in range(_SIZE - _SHIFT):
        state[at] = _twisted(state[at], state[at + 1], state[at + _SHIFT])
    for at in range(_SIZE - _SHIFT, _SIZE - 1):
        state[at] = _twisted(state[at], state[at + 1], state[at + _SHIFT - _SIZE])
    state[_SIZE - 1] = _twisted(state[_SIZE - 1], state[0], state[_SHIFT - 1])
    for at in range(_SIZE):
        word = np.uint32(state[at] ^ (state[at] >> 11))
        word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
        word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
        state[_SIZE + at] = word ^ (word >> 18)
    state[_POSITION] = _SIZE


@lean_kernel(forceinline=True)
def _next_word(generator: Generator) -> np.uint32:
    if generator[_POSITION] == _END:
        _refill(generator)
    position = generator[_POSITION]
    generator[_POSITION] = position + 1
    return generator[position]


@lean_kernel(forceinline=True)
def _fraction(first: np.uint32, second: np.uint32) -> float:
    return ((first >> 5) * 2**26 + (second >> 6)) * 2.0**-53


@lean_kernel(forceinline=True)
def next_fraction(generator: Generator) -> float:
    """``RandomState.rand()``."""
    position = generator[_POSITION]
    if position < _END - 1:
        generator[_POSITION] = position + 2
        return _fraction(generator[position], generator[position + np.uint32(1)])
    return _last_fraction(generator)


@lean_kernel
def _last_fraction(generator: Generator) -> float:
    first = _next_word(generator)
    return _fraction(first, _next_word(generator))


@lean_kernel
def next_seed(generator: Generator) -> np.uint32:
    """``RandomState.randint(0, 2**32 - 1, dtype="uint64")``, which rejects the largest word."""
    while True:
        word = _next_word(generator)
        if word != 0xFFFFFFFF:
            return word


@lean_kernel
def draw_noise(generator: Generator, noise: float, flips: NDArray[np.uint8]) -> None:
    """For each turn, the bits to flip in its outcome. The row's draw comes first."""
    turn = 0
    while turn < len(flips):
        position = int(generator[_POSITION])
        in_stock = min((_END - position) // 4, len(flips) - turn)
        words, stocked = generator[position:], flips[turn:]
        for index in range(in_stock):
            row = _fraction(words[4 * index], words[4 * index + 1]) < noise
            stocked[index] = 2 * row + (
                _fraction(words[4 * index + 2], words[4 * index + 3]) < noise
            )
        generator[_POSITION] = position + 4 * in_stock
        turn += in_stock
        if turn < len(flips):
            row = next_fraction(generator) < noise
            flips[turn] = 2 * row + (next_fraction(generator) < noise)
            turn += 1


@lean_kernel
def next_below(generator: Generator, limit: int) -> int:
    """``RandomState.randint(limit)`` up to 2³², which masks words until one is small enough."""
    mask = 0
    while mask < limit - 1:
        mask = 2 * mask + 1
    while mask:
        drawn = int(_next_word(generator)) & mask
        if drawn < limit:
            return drawn
    return 0

"""The Mersenne Twister of ``numpy.random.RandomState``, draw for draw, as Axelrod uses it.

A generator is one ``uint32`` array: the state, then the words made from it, then the position.
Seeding costs as much as a hundred turns, so it waits for the first draw.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import aligned_zeros, lean_kernel

Generator: TypeAlias = NDArray[np.uint32]

_SIZE, _SHIFT = 624, 397
_END = _POSITION = 2 * _SIZE
_IS_SEEDED = _POSITION + 1
GENERATOR_LENGTH = _IS_SEEDED + 1

LANES = 64  # how many generators stand side by side, so that their loops vectorise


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


@lean_kernel(forceinline=True)
def _seeded(previous: np.uint32, at: int) -> np.uint32:
    return np.uint32(np.uint32(1812433253) * (previous ^ (previous >> np.uint32(30))) + at)


@lean_kernel(forceinline=True)
def _tempered(word: np.uint32) -> np.uint32:
    word = np.uint32(word ^ (word >> 11))
    word = np.uint32(word ^ ((word << 7) & 0x9D2C5680))
    word = np.uint32(word ^ ((word << 15) & 0xEFC60000))
    return np.uint32(word ^ (word >> 18))


@lean_kernel(forceinline=False)  # or it would do as its caller does
def _refill(state: Generator) -> None:
    if not state[_IS_SEEDED]:
        word, state[_IS_SEEDED] = state[0], 1
        for at in range(1, _SIZE):
            state[at] = word = _seeded(word, at)
    # Three plain loops, with no wrapping of indices, so that each is vectorised.
    for at in range(_SIZE - _SHIFT):
        state[at] = _twisted(state[at], state[at + 1], state[at + _SHIFT])
    for at in range(_SIZE - _SHIFT, _SIZE - 1):
        state[at] = _twisted(state[at], state[at + 1], state[at + _SHIFT - _SIZE])
    state[_SIZE - 1] = _twisted(state[_SIZE - 1], state[0], state[_SHIFT - 1])
    for at in range(_SIZE):
        state[_SIZE + at] = _tempered(state[at])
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


def new_lanes(words: int) -> NDArray[np.uint32]:
    """Room for generators that each make so many words at once. A lane's are ``LANES`` apart."""
    return aligned_zeros(((_SIZE + words) * LANES,), np.uint32)


@lean_kernel
def fill_lanes(lanes: NDArray[np.uint32]) -> None:
    """Make all of each lane's words, in place of the seeds with which the array begins.

    Each word of state follows from earlier ones, and the oldest of those then gives way to it.
    """
    for at in range(1, _SIZE):
        state = lanes[(at - 1) * LANES :]
        for lane in range(LANES):
            state[lane + LANES] = _seeded(state[lane], at)
    for at in range(len(lanes) - _SIZE * LANES):
        word = _twisted(lanes[at], lanes[at + LANES], lanes[at + _SHIFT * LANES])
        lanes[at + _SIZE * LANES], lanes[at] = word, _tempered(word)


@lean_kernel
def mark_fractions_below(lanes: NDArray[np.uint32], chance: float) -> None:
    """Replace each word by whether the fraction that starts with it is less than ``chance``."""
    # A fraction is 27 bits and then 26, over 2⁵³. Comparing the two parts needs no wider numbers.
    high, low = divmod(math.ceil(chance * 2.0**53), 2**26)
    for at in range(len(lanes) - _SIZE * LANES):
        first, second = np.uint32(lanes[at] >> 5), np.uint32(lanes[at + LANES] >> 6)
        is_close = (first == np.uint32(high)) & (second < np.uint32(low))
        lanes[at] = (first < np.uint32(high)) | is_close


@lean_kernel(forceinline=True)
def next_fraction_in_lane(
    lanes: NDArray[np.uint32], positions: NDArray[np.uint32], lane: int
) -> float:
    at = positions[lane]
    positions[lane] = at + 2 * LANES
    return _fraction(lanes[at], lanes[np.uint32(at + LANES)])


@lean_kernel
def next_seed_in_lane(
    lanes: NDArray[np.uint32], positions: NDArray[np.uint32], lane: int
) -> np.uint32:
    while True:
        word = lanes[positions[lane]]
        positions[lane] += LANES
        if word != 0xFFFFFFFF:
            return word

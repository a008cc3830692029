"""The Markov chain of two strategies playing each other, over the pairs of states they reach."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.kernels import kernel, lean_kernel
from axelrod_ewa.native.streams import scramble
from axelrod_ewa.play.elimination import TooManyStatesError
from axelrod_ewa.runs.chunks import progress

MAX_PAIRS = 2_000_000
_STEPS_PER_SLICE = 20_000_000
_PAIRS_PER_SLICE = 100_000


class Chain(NamedTuple):
    """Play starts in pair 0. Outcomes are the first player's; an impossible one leads nowhere."""

    chance: NDArray[np.float64]  # [pair, outcome]
    successor: NDArray[np.int32]  # [pair, outcome]
    first_state: NDArray[np.int32]  # [pair]


def chain_of(first: Table, second: Table, noise: float) -> Chain:
    possible = len(first.cooperation) * len(second.cooperation)
    # Large machines often reach few of their pairs, so a little room is tried first.
    for room in (MAX_PAIRS // 400, MAX_PAIRS // 20, MAX_PAIRS):
        if chain := _chain_within(min(room, possible), first, second, noise):
            return chain
    raise TooManyStatesError(
        f"the two strategies reach over {MAX_PAIRS:,} pairs of states; minimise them first"
    )


def _chain_within(room: int, first: Table, second: Table, noise: float) -> Chain | None:
    chain = Chain(np.empty((room, 4)), np.empty((room, 4), np.int32), np.empty(room, np.int32))
    codes = np.zeros(room + 4, np.int64)  # the last pair that fits may lead to four more
    slots = np.full(2 * len(codes), -1, np.int32)
    slots[0] = 0  # the starting pair, whose code and hash are 0
    done, found = 0, 1
    while done < found <= room:
        done, found = extend_chain(first, second, noise, chain, codes, slots, done, found)
    return Chain._make(field[:found] for field in chain) if found <= room else None


def walk(
    chance: NDArray[np.float64], successor: NDArray[np.int32], turns: int, survival: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The chance of being in each pair after some turns, and the expected visits during them."""
    mass, visits = np.zeros((2, len(chance)))
    mass[0] = 1
    for part in in_slices(turns, len(chance)):
        play_forward(chance, successor, mass, visits, part, survival)
    return mass, visits


def in_slices(turns: int, steps_per_turn: int) -> Iterator[int]:
    """``turns`` in parts short enough for Ctrl-C, with a progress bar if there are several."""
    size = max(1, _STEPS_PER_SLICE // steps_per_turn)
    if turns <= size:
        yield turns
        return
    with progress("Exact play", turns) as bar:
        for done in range(0, turns, size):
            yield min(size, turns - done)
            bar.update(size)


@kernel
def outcome_chances(own: float, other: float, noise: float) -> tuple[float, float, float, float]:
    """The chances of CC, CD, DC and DD, given each player's chance of intending C."""
    # Neither chance is 1 minus the other, which would round a tiny noise away.
    own_c, own_d = own * (1 - noise) + (1 - own) * noise, (1 - own) * (1 - noise) + own * noise
    other_c = other * (1 - noise) + (1 - other) * noise
    other_d = (1 - other) * (1 - noise) + other * noise
    return own_c * other_c, own_c * other_d, own_d * other_c, own_d * other_d


@lean_kernel
def extend_chain(
    first: Table,
    second: Table,
    noise: float,
    chain: Chain,
    codes: NDArray[np.int64],
    slots: NDArray[np.int32],
    done: int,
    found: int,
) -> tuple[int, int]:
    """Fill one more slice of ``chain``, breadth first, and count the pairs done and found.

    A pair's code is its two states as one number. ``slots`` is a hash table of the pairs by their
    codes, with −1 where it is free.
    """
    width, stop = len(second.cooperation), done + _PAIRS_PER_SLICE
    while done < min(found, stop) and found <= len(chain.chance):
        own, other = divmod(codes[done], width)
        chances = outcome_chances(first.cooperation[own], second.cooperation[other], noise)
        for outcome, mirrored in enumerate(MIRRORED):
            target = done
            if chances[outcome] > 0:
                code = first.successor[own, outcome] * width + second.successor[other, mirrored]
                slot = np.int64(scramble(np.uint64(code)) >> np.uint64(1)) % len(slots)
                while slots[slot] >= 0 and codes[slots[slot]] != code:
                    slot = (slot + 1) % len(slots)
                if slots[slot] < 0:
                    slots[slot], codes[found] = found, code
                    found += 1
                target = slots[slot]
            chain.chance[done, outcome], chain.successor[done, outcome] = chances[outcome], target
        chain.first_state[done] = own
        done += 1
    return done, found


@kernel
def play_forward(
    chance: NDArray[np.float64],
    successor: NDArray[np.int32],
    mass: NDArray[np.float64],
    visits: NDArray[np.float64],
    turns: int,
    survival: float,
) -> None:
    """Move ``mass``, the chance of being in each pair, on by some turns, adding it to ``visits``.

    The match goes on after each turn with chance ``survival``.
    """
    arriving = np.zeros(len(mass))
    for _ in range(turns):
        for pair in range(len(mass)):
            # Far below any rounding error, and it keeps slow subnormal numbers out.
            if mass[pair] > 1e-150:
                visits[pair] += mass[pair]
                for outcome in range(4):
                    arriving[successor[pair, outcome]] += mass[pair] * chance[pair, outcome]
        for pair in range(len(mass)):
            mass[pair], arriving[pair] = survival * arriving[pair], 0.0

"""The Markov chain of two strategies playing each other, over the pairs of states they reach."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.kernels import kernel

MAX_PAIRS = 2_000_000
_STEPS_PER_SLICE = 20_000_000


class Chain(NamedTuple):
    """Play starts in pair 0. Outcomes are the first player's; an impossible one leads nowhere."""

    chance: NDArray[np.float64]  # [pair, outcome]
    successor: NDArray[np.int32]  # [pair, outcome]
    first_state: NDArray[np.int32]  # [pair]


def chain_of(first: Table, second: Table, noise: float) -> Chain:
    chain = Chain(*joint_chain(*first, 0, *second, 0, noise))
    if not len(chain.chance):
        raise ValueError(
            f"the two strategies reach over {MAX_PAIRS:,} pairs of states; minimise them first"
        )
    return chain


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


@kernel
def joint_chain(
    own_cooperation: NDArray[np.float64],
    own_successor: NDArray[np.int32],
    own_start: int,
    other_cooperation: NDArray[np.float64],
    other_successor: NDArray[np.int32],
    other_start: int,
    noise: float,
) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]:
    """The fields of a ``Chain``, found breadth first; they are empty past ``MAX_PAIRS``."""
    width = len(other_cooperation)
    pairs = [own_start * width + other_start]
    number = {pairs[0]: 0}
    chances, successors = [0.0][:0], [0][:0]
    done = 0
    while done < len(pairs) <= MAX_PAIRS:
        own, other = divmod(pairs[done], width)
        by_outcome = outcome_chances(own_cooperation[own], other_cooperation[other], noise)
        for outcome, mirrored in enumerate(MIRRORED):
            target = done
            if by_outcome[outcome] > 0:
                pair = own_successor[own, outcome] * width + other_successor[other, mirrored]
                if pair not in number:
                    number[pair] = len(pairs)
                    pairs.append(pair)
                target = number[pair]
            chances.append(by_outcome[outcome])
            successors.append(target)
        done += 1

    size = done if done == len(pairs) else 0
    chance, successor = np.empty((size, 4)), np.empty((size, 4), np.int32)
    own_state = np.empty(size, np.int32)
    for index in range(size):
        own_state[index] = pairs[index] // width
        for outcome in range(4):
            chance[index, outcome] = chances[4 * index + outcome]
            successor[index, outcome] = successors[4 * index + outcome]
    return chance, successor, own_state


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

"""The thesis's fitness: the total payoff of a single game, for many Moore machines at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.kernels import kernel, lean_kernel
from axelrod_ewa.native.streams import random_bits, uniform

MAX_STATES = 64  # One word holds a bit for each.
_NONE, _TWO = np.uint64(0), np.uint64(2)


class GameArrays(NamedTuple):
    """What every game of a run has in common, as kernels read it."""

    opponent: Table
    rewards: NDArray[np.float64]  # [the machine's outcome]
    turns: int
    noise: float


class Pool(NamedTuple):
    """Moore machines that start in state 0, each in a numbered slot."""

    moves: NDArray[np.uint64]  # [slot], with a bit for each state
    targets: NDArray[np.uint8]  # [slot, 2 * state + opponent's move]
    fitness: NDArray[np.float64]  # [slot]

    @classmethod
    def of(cls, moves: NDArray[np.int64], targets: NDArray[np.int64]) -> "Pool":
        """A pool of one machine, from arrays by state."""
        word = sum(move << state for state, move in enumerate(moves.tolist()))
        return cls(
            np.array([word], np.uint64), targets.reshape(1, -1).astype(np.uint8), np.zeros(1)
        )

    def machine(self, slot: int) -> Machine:
        word, rows = int(self.moves[slot]), self.targets[slot].reshape(-1, 2).tolist()
        outputs = tuple(word >> state & 1 for state in range(len(rows)))
        # Machine.moore's checks would take a third as long as evolving the machine.
        targets = tuple((on_c, on_d) * 2 for on_c, on_d in rows)
        replies = tuple((outputs[on_c], outputs[on_d]) * 2 for on_c, on_d in rows)
        return Machine(targets, replies, outputs[0], 0, outputs)


@kernel
def play_one_game(
    pool: Pool, slots: NDArray[np.uint64], match: GameArrays, stream: np.uint64
) -> np.uint64:
    """Set the fitness of the machines in up to 64 slots.

    The games advance side by side, in loops that compile to vector instructions. One word holds a
    random event of a turn for them all, and bit ``game`` of it belongs to that game.
    """
    # Idle games fill up the last vector.
    games, targets = np.uint64(-(-len(slots) // 4) * 4), pool.targets.reshape(-1)
    moves, first_edges = np.zeros(games, np.uint64), np.zeros(games, np.uint64)
    states, edges = np.zeros(games, np.uint64), np.zeros(games, np.uint64)
    scores, opponent_states = np.zeros(games), np.zeros(games, np.uint32)
    for game in range(len(slots)):
        moves[game] = pool.moves[slots[game]]
        first_edges[game] = slots[game] * pool.targets.shape[1]
    cooperation, successor = match.opponent
    cc, cd, dc, dd = match.rewards
    for _ in range(match.turns):
        flipped = defections = _NONE
        if match.noise:
            stream, flipped = _bits_with_chance(stream, match.noise)
            stream, defections = _bits_with_chance(stream, match.noise)
        if len(cooperation) == 1:
            stream, intended = _bits_with_chance(stream, 1 - cooperation[0])
            defections ^= intended
        else:
            for game in range(games):
                state, chance = opponent_states[game], 0.5
                if 0 < cooperation[state] < 1:
                    stream, chance = uniform(stream)
                defections ^= np.uint64(chance >= cooperation[state]) << game
                move = _bit(moves[game], states[game]) ^ _bit(flipped, game)
                opponent_states[game] = successor[state, _TWO * _bit(defections, game) + move]
        for game in range(games):
            move = _bit(moves[game], states[game]) ^ _bit(flipped, game)
            other = _bit(defections, game)
            scores[game] += (dd if other else dc) if move else (cd if other else cc)
            edges[game] = first_edges[game] + _TWO * states[game] + other
        for game in range(games):
            states[game] = targets[edges[game]]
    for game in range(len(slots)):
        pool.fitness[slots[game]] = scores[game]
    return stream


@lean_kernel
def _bit(word: np.uint64, position: np.uint64) -> np.uint64:
    return (word >> position) % _TWO


@lean_kernel
def _bits_with_chance(stream: np.uint64, chance: float) -> tuple[np.uint64, np.uint64]:
    """64 independent bits, each set with this chance.

    It compares 64 random numbers with ``chance``, digit by binary digit, until all differ.
    """
    if chance == 1:
        return stream, ~_NONE
    below, level, digits_left = _NONE, ~_NONE, np.uint64(chance * 2.0**64)
    while level and digits_left:
        for _ in range(3):  # Testing less often costs fewer mispredictions than it wastes draws.
            stream, random_digits = random_bits(stream)
            digit = np.uint64(np.int64(digits_left) >> 63)  # The highest, copied to every bit.
            below |= level & digit & ~random_digits
            level &= ~(digit ^ random_digits)
            digits_left *= _TWO
    return stream, below

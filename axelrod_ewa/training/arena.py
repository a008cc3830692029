"""A sample of matches with all their luck drawn beforehand, so that machines meet the same luck."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.tables import Table, pack
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import below, random_bits, uniform
from axelrod_ewa.training.genomes import Genome
from axelrod_ewa.training.task import Task

# A match in progress: the gene to read next, the opponent's state, and the rewards so far.
Lane: TypeAlias = tuple[np.uint64, np.uint64, float]

_ONE, _THRESHOLD, _ENTRIES = np.uint64(1), np.uint64(4), 5
_CHANCE_LEVELS = 2**14
# Matches in a sample for each opponent that chance affects.
_MATCHES_EACH = 16
# Small fields get as many matches as one of this size, and a thorough sample this many times more.
_SMALL_FIELD, _THOROUGH = 8, 8
_MAX_SAMPLED_TURNS = 2**23


class Arena(NamedTuple):
    # Five entries for each of the opponents' states, which is known by the place of its first: the
    # next state for each of the machine's outcomes, and the least luck at which it defects.
    opponents: NDArray[np.uint32]
    start: NDArray[np.uint32]  # [match]
    weight: NDArray[np.float64]  # [match], adding up to 1
    # [match, turn]: 14 random bits, then whether noise flips the machine's move and the other's.
    luck: NDArray[np.uint16]
    rewards: NDArray[np.float64]  # [outcome], from 0 for the worst to 1 for the best
    width: int
    typical_share: float  # of one opponent in the field


class Lineup:
    """Weighted tables, laid out once for any number of samples."""

    def __init__(self, task: Task, tables: Sequence[Table], shares: NDArray[np.float64]) -> None:
        packed = pack(tables)
        self.task, self.shares = task, shares
        self.start = _ENTRIES * packed.start.astype(np.uint32)
        entries = np.empty((len(packed.cooperation), _ENTRIES), np.uint32)
        entries[:, :_THRESHOLD] = _ENTRIES * packed.successor[:, MIRRORED]
        entries[:, _THRESHOLD] = 4 * np.rint(packed.cooperation * _CHANCE_LEVELS)
        self.opponents = entries.ravel()
        undecided = (packed.cooperation > 0) & (packed.cooperation < 1)
        self.is_random = np.logical_or.reduceat(undecided, packed.start) | (task.noise > 0)

    def sample(self, stream: np.uint64, thorough: bool = False) -> Arena:
        """One match for each certain opponent, and several for each other one, by weight."""
        wanted = (
            _MATCHES_EACH * max(self.is_random.sum(), _SMALL_FIELD) * (_THOROUGH if thorough else 1)
        )
        affordable = min(wanted, _MAX_SAMPLED_TURNS // self.task.turns)
        random_shares = self.shares * self.is_random
        counts = np.rint(affordable * random_shares / (random_shares.sum() or 1)).clip(1)
        opponent = np.repeat(np.arange(len(counts)), counts.astype(int))
        luck = np.empty((len(opponent), self.task.turns), np.uint16)
        _shuffle_and_draw(opponent, luck, self.task.noise, stream)
        rewards = self.task.rewards
        return Arena(
            self.opponents,
            self.start[opponent],
            (self.shares / counts)[opponent],
            luck,
            (rewards - rewards.min()) / (np.ptp(rewards) or 1),
            self.task.width,
            float(np.square(self.shares).sum()),
        )

    def fitness(self, arena: Arena, genome: Genome) -> float:
        """The mean reward a turn over the sample, from 0 to 1."""
        return math.fsum(arena.weight * match_scores(arena, genome))

    def objective(self, fitness: float) -> float:
        """A fitness in the objective's own units."""
        return float(self.task.rewards.min() + np.ptp(self.task.rewards) * fitness)


def match_scores(arena: Arena, genome: Genome) -> NDArray[np.float64]:
    matches = np.arange(len(arena.start), dtype=np.uint32)
    scores = np.empty(len(matches))
    play_matches(arena, genome, matches, scores, np.empty((0, 0), np.bool_))
    return scores


@lean_kernel
def _shuffle_and_draw(
    opponent: NDArray[np.int64], luck: NDArray[np.uint16], noise: float, stream: np.uint64
) -> None:
    for match in range(len(opponent)):
        stream, other = below(stream, match + 1)
        opponent[match], opponent[other] = opponent[other], opponent[match]
        for turn in range(luck.shape[1]):
            stream, bits = random_bits(stream)
            stream, own = uniform(stream)
            stream, others = uniform(stream)
            luck[match, turn] = 4 * np.int64(bits >> 50) + 2 * (own < noise) + (others < noise)


@lean_kernel(forceinline=True)
def play_turn(
    opponents: NDArray[np.uint32], state: np.uint64, move: int, luck: int
) -> tuple[np.uint64, np.uint64]:
    """The machine's outcome, and the opponent's next state."""
    other = luck >= opponents[state + _THRESHOLD]
    outcome = np.uint64((2 * move + other) ^ (luck & 3))
    return outcome, np.uint64(opponents[state + outcome])


@lean_kernel(forceinline=True)
def _advance(arena: Arena, genome: Genome, lane: Lane, luck: int) -> Lane:
    gene, state, total = lane
    value, width = np.uint64(genome[gene]), np.uint64(arena.width)
    outcome, state = play_turn(arena.opponents, state, np.int64(value) & 1, luck)
    observation = outcome & (width - _ONE)
    return (value >> _ONE) * width + observation, state, total + arena.rewards[outcome]


@lean_kernel(forceinline=True)
def _opening(arena: Arena, genome: Genome, match: int) -> Lane:
    return np.uint64(len(genome) - 1), np.uint64(arena.start[match]), 0.0


@lean_kernel
def play_matches(
    arena: Arena,
    genome: Genome,
    matches: NDArray[np.uint32],
    scores: NDArray[np.float64],
    used: NDArray[np.bool_],
) -> None:
    """Set ``scores[match]`` and, unless ``used`` is empty, mark ``used[gene, match]``.

    Four matches go side by side, so that the processor need not wait for each look-up.
    """
    luck, turns, last = arena.luck, arena.luck.shape[1], len(matches) - 1
    for at in range(0, len(matches), 4):
        a, b = matches[at], matches[min(at + 1, last)]
        c, d = matches[min(at + 2, last)], matches[min(at + 3, last)]
        lane_a, lane_b = _opening(arena, genome, a), _opening(arena, genome, b)
        lane_c, lane_d = _opening(arena, genome, c), _opening(arena, genome, d)
        for turn in range(turns):
            if used.size:
                used[lane_a[0], a] = used[lane_b[0], b] = True
                used[lane_c[0], c] = used[lane_d[0], d] = True
            lane_a = _advance(arena, genome, lane_a, luck[a, turn])
            lane_b = _advance(arena, genome, lane_b, luck[b, turn])
            lane_c = _advance(arena, genome, lane_c, luck[c, turn])
            lane_d = _advance(arena, genome, lane_d, luck[d, turn])
        scores[a], scores[b] = lane_a[2] / turns, lane_b[2] / turns
        scores[c], scores[d] = lane_c[2] / turns, lane_d[2] / turns

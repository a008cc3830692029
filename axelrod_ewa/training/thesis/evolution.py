"""The thesis's evolution, as its author's program runs it.

Each machine is judged once, on one game, so the survivors are the lucky as much as the good. That
is the thesis's protocol and is right for studying it, but it is a poor way to train a machine.
"""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.instructions import trailing_zeros
from axelrod_ewa.native.kernels import kernel, lean_kernel
from axelrod_ewa.native.streams import below, random_bits
from axelrod_ewa.training.thesis.one_game import GameArrays, Pool, play_one_game

POPULATION, MAX_GENERATIONS, PATIENCE = 50, 500, 50


def evolve_pool(match: GameArrays, states: int, stream: np.uint64) -> tuple[Pool, int, int]:
    """One run: its pool, the slot of its best machine, and how many generations it took."""
    slots = 2 * POPULATION
    moves, targets = np.zeros(slots, np.uint64), np.zeros((slots, 2 * states), np.uint8)
    pool = Pool(moves, targets, np.full(slots, -np.inf))
    ranking = np.arange(slots, dtype=np.uint64)
    generations = _evolve(pool, ranking, match, stream)
    return pool, int(ranking[0]), generations


@kernel
def _evolve(pool: Pool, ranking: NDArray[np.uint64], match: GameArrays, stream: np.uint64) -> int:
    """``ranking`` lists the survivors' slots, best first, and then the slots free for children."""
    parents, children = ranking[:POPULATION], ranking[POPULATION:]
    generation, last_gain, record = 0, 0, -np.inf
    while True:
        for rank in range(POPULATION):
            if generation == 0:
                stream = _randomise(pool, children[rank], stream)
            else:
                stream = _copy_and_mutate(pool, parents[rank], children[rank], stream)
        stream = play_one_game(pool, children, match, stream)
        _select(ranking, pool.fitness)
        if pool.fitness[ranking[0]] > record:
            record, last_gain = pool.fitness[ranking[0]], generation
        if generation == MAX_GENERATIONS or generation - last_gain == PATIENCE:
            return generation
        generation += 1


@lean_kernel(forceinline=True)
def _randomise(pool: Pool, slot: np.uint64, stream: np.uint64) -> np.uint64:
    edges = pool.targets.shape[1]
    stream, pool.moves[slot] = random_bits(stream)
    for edge in range(edges):
        stream, pool.targets[slot, edge] = below(stream, edges // 2)
    return stream


@lean_kernel(forceinline=True)
def _copy_and_mutate(
    pool: Pool, parent: np.uint64, child: np.uint64, stream: np.uint64
) -> np.uint64:
    """A quarter of the states mutate. Half of those flip their move; the rest redirect an edge."""
    targets, states = pool.targets, pool.targets.shape[1] // 2
    stream, half = random_bits(stream)
    stream, other_half = random_bits(stream)
    stream, flipping = random_bits(stream)
    mutating = half & other_half & (~np.uint64(0) >> np.uint64(64 - states))
    pool.moves[child] = pool.moves[parent] ^ (mutating & flipping)
    for edge in range(np.uint64(2 * states)):
        targets[child, edge] = targets[parent, edge]
    redirections = mutating & ~flipping
    while redirections:
        state = trailing_zeros(redirections)
        redirections ^= np.uint64(1) << state
        # Half the time a random edge is redirected again, so a quarter of the time both are.
        stream, draw = below(stream, 8 * states)
        target, eighth = divmod(draw, 8)
        redirected = np.uint64(2 * state + eighth % 2)
        targets[child, redirected] = target
        stream, targets[child, redirected ^ np.uint64(eighth < 2)] = below(stream, states)
    return stream


@lean_kernel(forceinline=True)
def _select(ranking: NDArray[np.uint64], fitness: NDArray[np.float64]) -> None:
    """Insert each child among the survivors, behind its equals, and free the last one's slot."""
    for place in range(POPULATION, 2 * POPULATION):
        child, rank = ranking[place], POPULATION - 1
        if fitness[child] > fitness[ranking[rank]]:
            ranking[place] = ranking[rank]
            while rank > 0 and fitness[child] > fitness[ranking[rank - 1]]:
                ranking[rank] = ranking[rank - 1]
                rank -= 1
            ranking[rank] = child

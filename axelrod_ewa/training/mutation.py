"""Small changes to the reachable part of a machine, and crossover."""

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import below, uniform
from axelrod_ewa.training.genomes import Genome, moore_outputs

_MERGE, _SPLIT, _FLIP, _GO_ON = 0.05, 0.3, 0.2, 0.25


@lean_kernel
def mutate(
    genome: Genome,
    width: int,
    moore: bool,
    entrances: Genome,
    reached: NDArray[np.bool_],
    stream: np.uint64,
) -> np.uint64:
    """Merge two states, or change a short chain of transitions, splitting states on the way.

    ``entrances`` and ``reached`` describe the reachable states, as ``find_reachable`` gives them.
    """
    stream, chance = uniform(stream)
    if chance < _MERGE:
        stream, dropped = below(stream, len(entrances))
        stream, kept = below(stream, len(entrances))
        _lead_to(genome, entrances[dropped] >> 1, np.int64(entrances[kept]), moore)
        return stream

    stream, pick = below(stream, len(entrances) * width + 1)
    gene = len(genome) - 1
    if pick < len(entrances) * width:
        gene = (entrances[pick // width] >> 1) * width + pick % width
    spare = 0
    while True:
        while spare < len(reached) and reached[spare]:
            spare += 1
        stream, chance = uniform(stream)
        if chance < _SPLIT and spare < len(reached):
            # A split alone changes no play, so the chain always goes on into the new state.
            stream = _split(genome, width, moore, gene, spare, stream)
            spare += 1
        else:
            stream = _rewire(genome, moore, gene, entrances, stream)
            stream, chance = uniform(stream)
            if chance >= _GO_ON:
                return stream
        stream, observation = below(stream, width)
        gene = (genome[gene] >> 1) * width + observation


@lean_kernel
def _rewire(
    genome: Genome, moore: bool, gene: int, entrances: Genome, stream: np.uint64
) -> np.uint64:
    """Flip a transition's move, or send it to another state."""
    stream, chance = uniform(stream)
    if chance >= _FLIP:
        stream, pick = below(stream, 2 * len(entrances))
        genome[gene] = entrances[pick >> 1] ^ (0 if moore else pick & 1)
    else:
        genome[gene] ^= 1
    if moore:
        _lead_to(genome, genome[gene] >> 1, np.int64(genome[gene]), moore)
    return stream


@lean_kernel
def _split(
    genome: Genome, width: int, moore: bool, gene: int, copy: int, stream: np.uint64
) -> np.uint64:
    """Give a transition its own copy of its target. Half the time, loops stay in the copy."""
    original = genome[gene] >> 1
    stream, keeps_loops = below(stream, 2)
    for observation in range(width):
        value = np.int64(genome[original * width + observation])
        if keeps_loops and value >> 1 == original:
            value = 2 * copy + (value & 1)
        genome[copy * width + observation] = value
    genome[gene] = 2 * copy + (genome[gene] & 1)
    if moore:
        _lead_to(genome, copy, np.int64(genome[gene]), moore)
    return stream


@lean_kernel
def _lead_to(genome: Genome, state: int, value: int, moore: bool) -> None:
    """Send every transition into ``state`` where ``value`` leads; if Moore, with its move too."""
    for gene in range(len(genome)):
        if genome[gene] >> 1 == state:
            genome[gene] = value if moore else (value & ~1) | (genome[gene] & 1)


def cross(mother: Genome, father: Genome, width: int, moore: bool, cut: int) -> Genome:
    """A child with its father's states below ``cut``, and its mother's others and her start."""
    child = np.concatenate([father[: cut * width], mother[cut * width :]])
    if not moore:
        return child
    outputs = np.concatenate(
        [moore_outputs(father, width)[:cut], moore_outputs(mother, width)[cut:]]
    )
    return child // 2 * 2 + outputs[child // 2]

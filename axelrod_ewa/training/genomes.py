"""A machine as one flat array, which kernels can copy, change and compare.

With ``width`` transitions a state, gene ``width * state + observation`` holds
``2 * next state + move``, and the last gene holds the start state and the first move likewise.
In a Moore machine, all the genes that lead to one state carry the same move.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.native.kernels import lean_kernel

Genome: TypeAlias = NDArray[np.uint16]


def machine_of_genome(genome: Genome, width: int, moore: bool) -> Machine:
    """The minimised machine that a genome spells."""
    targets, moves = np.divmod(genome[:-1].reshape(-1, width), 2)
    start, first_move = divmod(int(genome[-1]), 2)
    if moore:
        outputs = moore_outputs(genome, width)
        return Machine.moore(outputs.tolist(), targets.tolist(), start).minimised()
    return Machine.mealy(first_move, moves.tolist(), targets.tolist(), start).minimised()


def genome_of(machine: Machine, width: int) -> Genome:
    genes = 2 * np.array(machine.targets) + np.array(machine.replies)
    return np.append(genes[:, :width], 2 * machine.start + machine.first_move).astype(np.uint16)


def moore_outputs(genome: Genome, width: int) -> Genome:
    """For each state, the move of the last gene that leads to it."""
    outputs = np.zeros(len(genome) // width, np.uint16)
    outputs[genome // 2] = genome % 2
    return outputs


@lean_kernel
def find_reachable(
    genome: Genome, width: int, entrances: Genome, reached: NDArray[np.bool_]
) -> int:
    """Count the reachable states, mark them, and list a gene's value that leads to each."""
    reached.fill(False)
    entrances[0] = genome[-1]
    reached[genome[-1] >> 1] = True
    explored, found = 0, 1
    while explored < found:
        first_gene = (entrances[explored] >> 1) * width
        for gene in range(first_gene, first_gene + width):
            if not reached[genome[gene] >> 1]:
                reached[genome[gene] >> 1] = True
                entrances[found] = genome[gene]
                found += 1
        explored += 1
    return found

"""Finite populations as whole Markov chains, and in exact fractions."""

import itertools
import math
from fractions import Fraction

import numpy as np


def moves(payoffs, counts, selection, mutation_rate=0):
    """The chance that one of strategy ``old`` becomes one of ``new``, by ``(old, new)``."""
    counts, kinds, size = np.array(counts), len(counts), sum(counts)
    earned = (np.array(payoffs) @ counts - np.diag(payoffs)) / (size - 1)
    fitness = counts * earned if (counts * earned).any() else counts
    mutation = np.where(np.eye(kinds), 1 - mutation_rate, mutation_rate / (kinds - 1))
    chances = {}
    for old, new in itertools.permutations(range(kinds), 2):
        if selection is None:
            arrives = fitness @ mutation[:, new] / fitness.sum()
        else:
            copies = (
                counts[new] / (size - 1) / (1 + math.exp(selection * (earned[old] - earned[new])))
            )
            arrives = (1 - mutation_rate) * copies + mutation[old, new]
        chances[old, new] = counts[old] / size * arrives
    return chances


def chain(payoffs, size, selection, mutation_rate=0):
    states = [s for s in itertools.product(range(size + 1), repeat=len(payoffs)) if sum(s) == size]
    matrix = np.zeros((len(states), len(states)))
    for at, state in enumerate(states):
        for (old, new), chance in moves(payoffs, state, selection, mutation_rate).items():
            if state[old]:
                after = tuple(n - (k == old) + (k == new) for k, n in enumerate(state))
                matrix[at, states.index(after)] = chance
    return np.array(states), matrix + np.diag(1 - matrix.sum(axis=1))


def fixation(payoffs, size, selection):
    """The first of two strategies' chance from each count, 0 to ``size``."""
    _, matrix = chain(payoffs, size, selection)
    inner = np.eye(size - 1) - matrix[1:-1, 1:-1]
    return [0, *np.linalg.solve(inner, matrix[1:-1, -1]), 1]


def mean_shares(payoffs, size, selection, mutation_rate):
    states, matrix = chain(payoffs, size, selection, mutation_rate)
    return np.linalg.matrix_power(matrix, 2**20)[0] @ states / size


def stationary(rates):
    """By the Markov chain tree theorem, for ``rates[from][to]`` as fractions."""
    count, weights = len(rates), []
    for root in range(count):
        others, total = [each for each in range(count) if each != root], Fraction(0)
        for parents in itertools.product(range(count), repeat=count - 1):
            parent, ends = dict(zip(others, parents, strict=True)), others
            for _ in others:
                ends = [parent.get(each, root) for each in ends]
            if set(ends) == {root}:
                total += math.prod(rates[child][to] for child, to in parent.items())
        weights.append(total)
    return [float(weight / sum(weights)) for weight in weights]

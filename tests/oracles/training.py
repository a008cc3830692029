"""Slow, plain versions of the trainers' kernels."""

from itertools import product

import numpy as np


def scripted_score(machine, table, draws, rewards):
    """A machine's mean reward against a table, given each turn's 16 random bits."""
    state, move, other_state, total = machine.start, machine.first_move, 0, 0.0
    for bits in draws.tolist():
        other = int(bits // 4 >= round(table.cooperation[other_state] * 2**14))
        move, other = move ^ (bits // 2 % 2), other ^ (bits % 2)
        outcome = 2 * move + other
        total += rewards[outcome]
        other_state = table.successor[other_state, 2 * other + move]
        state, move = machine.targets[state][outcome], machine.replies[state][outcome]
    return total / len(draws)


def expected_reinforce(policy, table, rewards, turns, discount):
    """The mean of REINFORCE's estimate against a deterministic table, over every possible match."""
    states = policy.shape[1]
    entering = np.exp(policy[:-1]) / np.exp(policy[:-1]).sum(axis=1, keepdims=True)
    defecting = 1 / (1 + np.exp(-policy[-1]))
    expected = np.zeros(policy.shape)
    for choices in product(product(range(states), (0, 1)), repeat=turns):
        gene, other_state, chance = 2 * states, 0, 1.0
        trace, estimate = np.zeros((2, *policy.shape))
        for state, move in choices:
            chance *= entering[gene, state] * (defecting[state] if move else 1 - defecting[state])
            trace *= discount
            trace[gene] += np.eye(states)[state] - entering[gene]
            trace[-1, state] += move - defecting[state]
            other = int(1 - table.cooperation[other_state])
            estimate += rewards[2 * move + other] * trace
            gene, other_state = 2 * state + other, table.successor[other_state, 2 * other + move]
        expected += chance * estimate / turns
    return expected

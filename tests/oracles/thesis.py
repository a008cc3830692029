"""Pipes's two protocols, written as the thesis tells them. Numba can compile them as they are."""

import numpy as np
from numba.extending import register_jitable

from axelrod_ewa.native.streams import below, uniform


@register_jitable(forceinline=True)
def pick(weights, stream):
    """An index, drawn in proportion to its weight."""
    stream, chance = uniform(stream)
    left = 0.0
    for index in range(len(weights)):
        left += weights[index]
    left *= chance
    for index in range(len(weights) - 1):
        left -= weights[index]
        if left < 0:
            return stream, index
    return stream, len(weights) - 1


@register_jitable
def play_turn(move, cooperation, noise, stream):
    """Both moves as carried out."""
    stream, chance = uniform(stream)
    other = int(chance >= cooperation)
    if noise:
        stream, own_chance = uniform(stream)
        stream, other_chance = uniform(stream)
        move, other = move ^ int(own_chance < noise), other ^ int(other_chance < noise)
    return stream, move, other


def reinforce(opponents, shares, rewards, states, turns, games, noise, stream):
    """The weights of moves [state, move] and of transitions [state, opponent's move, state]."""
    move_sum, edge_sum = np.ones((states, 2)), np.ones((states, 2, states))
    move_count, edge_count = move_sum.copy(), edge_sum.copy()
    move_weight, edge_weight = move_sum.copy(), edge_sum.copy()
    for _ in range(games):
        stream, opponent = pick(shares, stream)
        state, opponent_state = 0, opponents.start[opponent]
        edge, last_edge, last_choice, last_reward = (0, 0, 0), (0, 0, 0), (0, 0), 0.0
        for turn in range(turns):
            stream, move = pick(move_weight[state], stream)
            cooperation = opponents.cooperation[opponent_state]
            stream, own, other = play_turn(move, cooperation, noise, stream)
            reward = rewards[2 * own + other]
            if turn >= 1:
                move_sum[last_choice] += (last_reward + reward) / 2
                move_count[last_choice] += 1
                move_weight[last_choice] = move_sum[last_choice] / move_count[last_choice]
            if turn >= 2:
                edge_sum[last_edge] += (last_reward + reward) / 2
                edge_count[last_edge] += 1
                edge_weight[last_edge] = edge_sum[last_edge] / edge_count[last_edge]
            last_choice, last_edge, last_reward = (state, move), edge, reward
            stream, target = pick(edge_weight[state, other], stream)
            edge, state = (state, other, target), target
            opponent_state = opponents.successor[opponent_state, 2 * other + own]
    return move_weight, edge_weight


@register_jitable
def score(machine, opponent, rewards, turns, noise, stream):
    """One game's total. A machine has a row a state: its targets on C and on D, and its move."""
    state, opponent_state, total = 0, 0, 0.0
    for _ in range(turns):
        cooperation = opponent.cooperation[opponent_state]
        stream, own, other = play_turn(machine[state, 2], cooperation, noise, stream)
        total += rewards[2 * own + other]
        state = machine[state, other]
        opponent_state = opponent.successor[opponent_state, 2 * other + own]
    return stream, total


@register_jitable
def mutate(machine, stream):
    states = len(machine)
    for state in range(states):
        stream, eighth = below(stream, 8)
        if eighth == 0:
            machine[state, 2] ^= 1
        if eighth == 1:
            stream, again = below(stream, 2)
            for _ in range(1 + again):
                stream, edge = below(stream, 2)
                stream, machine[state, edge] = below(stream, states)
    return stream


def evolve(opponent, rewards, states, turns, noise, stream):
    """The best machine, its recorded fitness, and the number of generations."""
    machines, fitness = [], []
    for _ in range(50):
        machine = np.zeros((states, 3), np.int64)
        for state in range(states):
            for column, bound in enumerate((states, states, 2)):
                stream, machine[state, column] = below(stream, bound)
        stream, total = score(machine, opponent, rewards, turns, noise, stream)
        machines.append(machine)
        fitness.append(total)
    best, stale, generations = max(fitness), 0, 0
    while True:
        order = [pair[1] for pair in sorted([(-f, index) for index, f in enumerate(fitness)])][:50]
        machines, fitness = [machines[i] for i in order], [fitness[i] for i in order]
        if stale == 50 or generations == 500:
            return machines[0], fitness[0], generations
        for parent in range(50):
            child = machines[parent].copy()
            stream = mutate(child, stream)
            stream, total = score(child, opponent, rewards, turns, noise, stream)
            machines.append(child)
            fitness.append(total)
        stale = 0 if max(fitness) > best else stale + 1
        best, generations = max(fitness), generations + 1

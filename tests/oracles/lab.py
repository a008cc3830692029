"""Plain versions of the estimators: EM for the mixture, and every sequence of hidden machines."""

import numpy as np

from axelrod_ewa.agents.agent import working_copy
from tests.oracles.ewa import PlainLearner


def prescriptions(machine, own, other):
    """The machine's move in each period, after these moves; ``own=None`` reads its own."""
    state, moves = machine.start, [machine.first_move]
    for period in range(len(other) - 1):
        outcome = 2 * (moves[-1] if own is None else own[period]) + other[period]
        moves.append(machine.replies[state][outcome])
        state = machine.targets[state][outcome]
    return np.array(moves)


def em_log_likelihood(mismatches, choices, steps):
    shares, tremble = np.full(mismatches.shape[1], 1 / mismatches.shape[1]), 0.25
    for _ in range(steps):
        joint = shares * tremble**mismatches * (1 - tremble) ** (choices[:, None] - mismatches)
        posterior = joint / joint.sum(axis=1, keepdims=True)
        shares = posterior.mean(axis=0)
        tremble = min((posterior * mismatches).sum() / choices.sum(), 0.5)
    return np.log(joint.sum(axis=1)).sum()


def mixture_log_likelihood(plays, strategies, prior, trembles, prescribed=False):
    """Choice by choice. A strategy is its chances and transitions; ``prior`` is by subject."""
    rows = plays[["subject", "period", "action", "executed", "other_action"]].to_numpy().tolist()
    likelihoods = {row[0]: [1] * len(strategies) for row in rows}
    for at, ((chances, transitions), tremble) in enumerate(zip(strategies, trembles, strict=True)):
        for subject, period, action, own, other in rows:
            if period == 1:
                state = 0
            if prescribed:
                own = {0: "D", 1: "C"}.get(chances[state], action)
            chance = {0: tremble, 1: 1 - tremble}.get(chances[state], chances[state])
            likelihoods[subject][at] *= chance if action == "C" else 1 - chance
            state = transitions[state][["CC", "CD", "DC", "DD"].index(own + other)]
    return np.log((np.array(prior) * list(likelihoods.values())).sum(axis=1)).sum()


def agent_likelihood(agent, match, supergames, tremble, draw=None):
    """One subject's, by the agent's methods in Python. ``draw`` stands for its random numbers."""
    agent, likelihood = working_copy(agent), 1
    agent.setup(match)
    agent.random = draw
    for moves in supergames:
        agent.reset()
        for intended, own, other in moves:
            chance = agent.act()
            chance = chance * (1 - tremble) + (1 - chance) * tremble
            likelihood *= 1 - chance if intended else chance
            if other >= 0:
                agent.observe(own, other)
        agent.finish()
    return likelihood


def mean_payoff(machine, rival, payoffs, turns):
    state, rival_state = machine.start, rival.start
    move, rival_move, total = machine.first_move, rival.first_move, 0
    for _ in range(turns):
        ours, theirs = 2 * move + rival_move, 2 * rival_move + move
        total += payoffs[ours]
        move, state = machine.replies[state][ours], machine.targets[state][ours]
        rival_move, rival_state = (
            rival.replies[rival_state][theirs],
            rival.targets[rival_state][theirs],
        )
    return total / turns


def learning_log_likelihood(supergames, rule, payoffs, tremble):
    """One subject's; ``supergames`` holds arrays of (intended, executed, other's) moves."""
    machines, length = rule.machines, rule.cluster_length
    clusters = [game[at : at + length] for game in supergames for at in range(0, len(game), length)]
    plain = PlainLearner(rule, payoffs.tolist())
    payoffs, sensitivity = payoffs - float(plain.baseline), float(plain.sensitivity)
    attractions = np.array([plain.attractions], float) - float(plain.baseline)
    weights, experience, beliefs, total, tables = np.ones(1), rule.initial_experience, [], 0.0, {}
    for number, cluster in enumerate(clusters, 1):
        intended, own, other = cluster.T
        turns = len(cluster)
        errors = np.array([sum(prescriptions(m, own, other) != intended) for m in machines])
        odds = np.exp(sensitivity * (attractions - attractions.max(axis=1, keepdims=True)))
        chances = odds / odds.sum(axis=1, keepdims=True)
        joint = weights[:, None] * chances * tremble**errors * (1 - tremble) ** (turns - errors)
        total += np.log(joint.sum())
        if number == len(clusters):
            break
        weights = joint.ravel() / joint.sum()
        parent, played = np.divmod(np.arange(joint.size), len(machines))

        misses = np.array([sum(prescriptions(m, other, own) != other) for m in machines])
        beliefs.append((misses == misses.min()) / sum(misses == misses.min()))
        surprise = ((np.mean(beliefs, axis=0) - beliefs[-1]) ** 2).sum()
        decay = 1 - surprise / 2 if rule.decay is None else rule.decay
        if turns not in tables:
            tables[turns] = [
                [mean_payoff(m, r, payoffs, turns) for r in machines] for m in machines
            ]
        forgone, obtained = tables[turns] @ beliefs[-1], payoffs[2 * own + other].mean()
        attention = 1.0 * (forgone >= obtained - 1e-9) if rule.attention is None else rule.attention
        direct = np.eye(len(machines))[played] * obtained
        reinforcement = (1 - attention) * direct + attention * forgone
        attractions = decay * experience * attractions[parent] + reinforcement
        experience = decay * experience + 1
        attractions /= experience
    return total

"""Where a machine spends its time against a field."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.task import TrainingTask

# Matches against each opponent, if chance plays a part in them.
REPETITIONS = 10


class StateUse(NamedTuple):
    """A turn is played in the state that the machine enters as it makes its move."""

    state: int
    share_of_turns: float
    share_of_matches: float  # that pass through it
    cooperation: float  # the share of its turns in which the machine means to cooperate
    payoff: float  # the machine's, per turn
    typical_opponent: str  # the one against which it spends longest there
    route: tuple[int, ...]  # the states by which a match reached it soonest, from the start


def state_use(
    machine: Machine,
    opponents: Sequence[tuple[str, AgentOpponent]],
    task: TrainingTask,
    seed: int,
    progress_bar: bool,
) -> list[StateUse]:
    """The states that the matches reach, the most used first. Opponents count equally."""
    turns, matches, cooperation, earnings, longest = np.zeros((5, machine.n_states))
    typical, routes = {}, dict[int, tuple[int, ...]]()
    with progress("Playing the field", len(opponents), progress_bar) as bar:
        for index, (name, opponent) in enumerate(opponents):
            repetitions = 1 if opponent.is_certain(task) else REPETITIONS
            share, spent = 1 / repetitions / len(opponents), Counter[int]()
            for outcomes in opponent.play(machine, task, streams(seed, 0, repetitions, index)):
                states, moves = _course(machine, outcomes.tolist())
                np.add.at(turns, states, share)
                np.add.at(cooperation, states, share * np.equal(moves, 0))
                np.add.at(earnings, states, share * task.rewards[outcomes])
                matches[np.unique(states)] += share
                spent.update(states)
                _note_routes(states, routes)
            for state, count in spent.items():
                if count / repetitions > longest[state]:
                    longest[state], typical[state] = count / repetitions, name
            bar.update()
    return [
        StateUse(
            state,
            float(turns[state] / task.turns),
            float(matches[state]),
            float(cooperation[state] / turns[state]),
            float(earnings[state] / turns[state]),
            typical[state],
            routes[state],
        )
        for state in sorted(routes, key=lambda state: (-turns[state].round(9), state))
    ]


def key_states(machine: Machine, uses: Sequence[StateUse], limit: int) -> list[int]:
    """The most used states, each with those on the way to it, as far as they fit in the limit."""
    chosen = {machine.start}
    for use in uses:
        # The route is needed only from its last state that a chosen one leads to.
        adjacent = chosen.union(*(machine.targets[state] for state in chosen))
        joins = max(at for at, state in enumerate(use.route) if state in adjacent)
        if len(extended := chosen.union(use.route[joins:])) <= limit:
            chosen = extended
    return sorted(chosen)


def _course(machine: Machine, outcomes: list[int]) -> tuple[list[int], list[int]]:
    """The state of each turn, and the move that the machine meant."""
    states, moves = [machine.start], [machine.first_move]
    for outcome in outcomes[:-1]:
        moves.append(machine.replies[states[-1]][outcome])
        states.append(machine.targets[states[-1]][outcome])
    return states, moves


def _note_routes(states: list[int], routes: dict[int, tuple[int, ...]]) -> None:
    route: tuple[int, ...] = ()
    for state in states:
        if state not in routes or len(route) + 1 < len(routes[state]):
            routes[state] = (*route, state)
        route = routes[state]

"""Every minimal Moore machine up to a size."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES

MAX_ENUMERATED_STATES = 8
MAX_CANDIDATES = 500_000


def all_machines(max_states: int = 2, max_transitions: int | None = None) -> tuple[Machine, ...]:
    """List every minimal Moore machine up to a size, each once.

    The machines read only the opponent's move. There are 2, 26, 1,054 and 57,068 of them with up to
    1, 2, 3 and 4 states. A request that needs over 500,000 candidates to be tried is refused.

    Parameters
    ----------
    max_states : int, default 2
        The most states that a machine may have, up to 8.
    max_transitions : int, optional
        The largest ``Machine.complexity`` allowed; by default, any.

    Returns
    -------
    tuple of Machine
        The machines, those with fewest states first. Ioannou and Romero's 26 come in the paper's
        order.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> ewa.all_machines(1)
    (<Machine All-C, 1 state>, <Machine All-D, 1 state>)
    >>> len(ewa.all_machines(2))
    26
    """
    max_states = checks.count("max_states", max_states, 1, MAX_ENUMERATED_STATES)
    if max_transitions is None:
        max_transitions = 2 * max_states
    return _enumerate(max_states, checks.count("max_transitions", max_transitions))


@lru_cache(maxsize=8)
def _enumerate(max_states: int, max_transitions: int) -> tuple[Machine, ...]:
    graphs: list[tuple[int, ...]] = []
    candidates = 0
    for states in range(3, max_states + 1):
        for graph in _graphs(states, max_transitions):
            graphs.append(graph)
            candidates += 2**states
            if candidates > MAX_CANDIDATES:
                raise InputError(
                    f"there are too many machines to list (the limit is {MAX_CANDIDATES:,}); "
                    "lower max_states or max_transitions"
                )
    small = [
        machine
        for machine in PAPER_MACHINES
        if machine.n_states <= max_states and machine.complexity <= max_transitions
    ]
    return (*small, *itertools.chain.from_iterable(map(_minimal_machines, graphs)))


def _graphs(states: int, edges_left: int, done: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    """Flat transition tables that reach every state, numbered in order of discovery."""
    state, found = len(done) // 2, max(done, default=0) + 1
    if state == states:
        yield done
    elif state < found:
        for on_c in range(min(found + 1, states)):
            for on_d in range(min(max(found, on_c + 1) + 1, states)):
                left = edges_left - len({on_c, on_d})
                if left >= states - state - 1:
                    yield from _graphs(states, left, (*done, on_c, on_d))


def _minimal_machines(graph: tuple[int, ...]) -> Iterator[Machine]:
    """The machines on one graph in which every two states differ, for all outputs at once."""
    on_c, on_d = np.array(graph[::2]), np.array(graph[1::2])
    states = len(on_c)
    outputs = np.array(list(itertools.product((0, 1), repeat=states)))
    differ = outputs[:, :, None] != outputs[:, None, :]
    for _ in range(states - 2):
        differ |= differ[:, on_c[:, None], on_c] | differ[:, on_d[:, None], on_d]
    minimal = outputs[differ.sum(axis=(1, 2)) == states * (states - 1)]
    targets = tuple(graph[2 * state : 2 * state + 2] * 2 for state in range(states))
    for moves, replies in zip(minimal.tolist(), minimal[:, targets].tolist(), strict=True):
        yield Machine(targets, tuple(map(tuple, replies)), moves[0], 0, tuple(moves))

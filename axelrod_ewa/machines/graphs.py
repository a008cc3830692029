"""What follows from a transition table alone, whatever moves its states play."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


def reachable_states(targets: Sequence[Sequence[int]], start: int) -> list[int]:
    """The states that ``start`` leads to, in breadth-first order."""
    order, seen = [start], {start}
    for state in order:
        for target in targets[state]:
            if target not in seen:
                seen.add(target)
                order.append(target)
    return order


def closed_groups(targets: ArrayLike) -> list[list[int]]:
    """The groups of states that all lead to each other and to no other, by lowest state."""
    table = np.asarray(targets)
    component = _components(table)
    has_exit = component[(component[table] != component[:, None]).any(axis=1)]
    groups: dict[int, list[int]] = {}
    for state in np.flatnonzero(~np.isin(component, has_exit)).tolist():
        groups.setdefault(component[state], []).append(state)
    return list(groups.values())


def has_point_of_no_return(targets: ArrayLike) -> bool:
    """Whether play can go round in two groups of states, one of which never leads to the other."""
    table = np.asarray(targets)
    component = _components(table)
    can_stay = (component[table] == component[:, None]).any(axis=1)
    return bool(np.ptp(component[can_stay]))


def _components(table: NDArray[np.integer]) -> NDArray[np.int32]:
    """A number for each state, shared by those that all lead to each other."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    states, width = table.shape
    edges = np.arange(states).repeat(width), table.ravel()
    graph = csr_array((np.ones(table.size), edges), (states, states))
    return connected_components(graph, connection="strong")[1]

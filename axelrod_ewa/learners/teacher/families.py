"""General families of fixed strategies. Each treats C and D alike, and knows nothing of a game."""

import itertools
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.enumeration import all_machines
from axelrod_ewa.machines.tables import Table, pack, table_of

MOVES = (0, 1)


class Library(NamedTuple):
    """Every family's tables end to end, as opponents: outcomes have the teacher's move first."""

    cooperation: NDArray[np.float64]  # [state]
    successor: NDArray[np.uint32]  # [state, outcome]
    start: NDArray[np.uint32]  # [table]
    family: NDArray[np.int64]  # [table]


def _table(start: Hashable, chance: Callable[..., float], after: Callable[..., Any]) -> Table:
    """The table of a strategy whose next state depends on its state and its opponent's move."""
    states, numbers, successor = [start], {start: 0}, []
    for state in states:
        following = [after(state, move) for move in MOVES]
        for each in following:
            if numbers.setdefault(each, len(states)) == len(states):
                states.append(each)
        successor.append([numbers[each] for each in following] * 2)
    return Table(np.array([chance(each) for each in states], float), np.array(successor, np.int32))


def _machines(*sizes: int) -> Iterator[Table]:
    return (table_of(each) for each in all_machines(3) if each.n_states in sizes)


def _memory_one() -> Iterator[Table]:
    """A first move, and a chance of C after each outcome."""
    successor = np.tile(np.arange(1, 5, dtype=np.int32), (5, 1))
    for first, *replies in itertools.product((1.0, 0.0), *[(0, 0.25, 0.75, 1)] * 4):
        yield Table(np.array([first, *replies]), successor)


def _reactive(replies: tuple[int, ...], imagined: int) -> Table:
    """Replies to its opponent's last few moves, which it imagines at first to be all the same."""
    size = len(replies)
    return _table(imagined * (size - 1), replies.__getitem__, lambda s, move: (2 * s + move) % size)


def _reactives(memory: int) -> Iterator[Table]:
    for imagined in MOVES:
        for replies in itertools.product(MOVES, repeat=2**memory):
            yield _reactive(replies, imagined)


def _tally(counted: int, reply: int, rise: int, fall: int, limit: int, room: int) -> Table:
    """Counts one move up and the other down, and gives its reply while the count is high."""
    lowest, highest = -room * bool(fall), limit + room * bool(fall)
    return _table(
        0,
        lambda count: (count >= limit) != reply,
        lambda count, move: min(max(count + (rise if move == counted else -fall), lowest), highest),
    )


def _tallies() -> Iterator[Table]:
    for counted, reply in itertools.product(MOVES, MOVES):
        for limit in (1, 2, 3, 4, 6, 10):
            yield _tally(counted, reply, 1, 0, limit, 0)  # in all
            yield _tally(counted, reply, 1, limit, limit, 0)  # in a row
        for (rise, fall), limit, room in itertools.product(
            ((1, 1), (3, 1), (1, 3)), (1, 3), (3, 10)
        ):
            yield _tally(counted, reply, rise, fall, limit, room)


def _spell(counted: int, reply: int, limit: int, length: int, truce: int) -> Table:
    """Once it has counted enough of one move, it replies for a spell, and then calls a truce."""
    return _table(
        0,
        lambda step: (limit <= step < limit + length) != reply,
        lambda step, move: (step + (step >= limit or move == counted)) % (limit + length + truce),
    )


def _spells() -> Iterator[Table]:
    return itertools.starmap(
        _spell, itertools.product(MOVES, MOVES, (1, 2, 3), (1, 2, 4, 10), (0, 2))
    )


def _cycle(moves: tuple[int, ...]) -> Table:
    return _table(0, moves.__getitem__, lambda step, _: (step + 1) % len(moves))


def _cycles() -> Iterator[Table]:
    for period in range(3, 7):
        yield from map(_cycle, itertools.product(MOVES, repeat=period))


def _follower(matches: bool, rise: int, fall: int, room: int, sensitivity: float) -> Table:
    """Leans to matching, or to opposing, the move that it has seen more of, as a learner does."""
    return _table(
        0,
        lambda lead: 1 / (1 + np.exp(-sensitivity * lead * (1 if matches else -1))),
        lambda lead, move: min(max(lead + (-fall if move else rise), -room), room),
    )


def _followers(matches: bool) -> Iterator[Table]:
    steps = ((1, 1), (2, 1), (1, 2), (3, 1), (1, 3))
    for (rise, fall), room, sensitivity in itertools.product(steps, (2, 5, 12), (1, 4)):
        yield _follower(matches, rise, fall, room, sensitivity)


FAMILIES: dict[str, Callable[[], Iterator[Table]]] = {
    "one or two states": lambda: _machines(1, 2),
    "three states": lambda: _machines(3),
    "memory one": _memory_one,
    "memory two": lambda: _reactives(2),
    "memory three": lambda: _reactives(3),
    "tally": _tallies,
    "spell": _spells,
    "cycle": _cycles,
    "matching follower": lambda: _followers(True),
    "opposing follower": lambda: _followers(False),
}


@cache
def library() -> Library:
    families = [[*members()] for members in FAMILIES.values()]
    cooperation, successor, start = pack([*itertools.chain(*families)])
    return Library(
        cooperation,
        np.ascontiguousarray(successor[:, MIRRORED], np.uint32),
        start.astype(np.uint32),
        np.repeat(np.arange(len(families)), [len(each) for each in families]),
    )

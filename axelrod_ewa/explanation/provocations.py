"""How a machine answers an opponent who defects. No noise enters these matches."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.tables import Table

Moves = NDArray[np.int8]

_MOST_PROBES = 100


class Retaliation(NamedTuple):
    """The answer to one defection by an opponent who otherwise cooperates.

    A *reprisal* is a defection on a turn where the machine would otherwise have cooperated.
    """

    turn: int  # of the opponent's defection, from 1
    reprisals: int
    first: int | None  # how many turns later the first reprisal comes
    last: int | None
    forgives: bool  # whether the match's last quarter is free of reprisals
    forgives_tit_for_tat: bool  # the same, if the opponent goes on to copy the machine's moves


def retaliations(table: Table, turns: int) -> list[Retaliation]:
    """One for each turn in the first half of the match, up to a hundred."""
    probes = np.arange(min(turns // 2, _MOST_PROBES))
    unprovoked = _play(table, turns, 1, lambda turn, last: 0)

    def cooperator(turn: int, last: Moves) -> NDArray[np.bool_]:
        return probes == turn

    def tit_for_tat(turn: int, last: Moves) -> NDArray[np.bool_]:
        return (probes == turn) | (probes < turn) & (last == 1)

    lone = _play(table, turns, len(probes), cooperator) > unprovoked
    copied = _play(table, turns, len(probes), tit_for_tat) > unprovoked
    late, found = 3 * turns // 4, []
    for probe in probes.tolist():
        delays = (np.flatnonzero(lone[probe]) - probe).tolist()
        first, last = (delays[0], delays[-1]) if delays else (None, None)
        forgiven = not lone[probe, late:].any(), not copied[probe, late:].any()
        found.append(Retaliation(probe + 1, len(delays), first, last, *forgiven))
    return found


def _play(
    table: Table,
    turns: int,
    matches: int,
    opponent: Callable[[int, Moves], NDArray[np.bool_] | int],
) -> Moves:
    """The machine's moves, by match and turn. The opponent sees the turn and its last moves."""
    moves, rows = np.zeros((matches, turns), np.int8), np.zeros(matches, np.int32)
    for turn in range(turns):
        other = opponent(turn, moves[:, turn - 1])
        moves[:, turn] = table.cooperation[rows] == 0
        rows = table.successor[rows, 2 * moves[:, turn] + other]
    return moves

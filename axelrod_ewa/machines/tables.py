"""Strategies as the arrays that kernels read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.machines.graphs import reachable_states
from axelrod_ewa.machines.machine import Machine


class NoTableError(InputError):
    """A strategy cannot be played exactly from a table. The message says why."""


class Table(NamedTuple):
    """A strategy that starts in state 0, and in each state intends C with some chance."""

    cooperation: NDArray[np.float64]  # [state]
    successor: NDArray[np.int32]  # [state, outcome as carried out, own move first]

    @property
    def is_deterministic(self) -> bool:
        return bool(((self.cooperation == 0) | (self.cooperation == 1)).all())


class PackedTables(NamedTuple):
    """Several tables end to end, their states numbered through."""

    cooperation: NDArray[np.float64]
    successor: NDArray[np.int32]
    start: NDArray[np.int32]  # [table]


def random_table(defection: object) -> Table:
    """The player that defects with this chance, whatever has happened."""
    chance = checks.probability("a random player's chance of defecting", defection)
    return Table(np.array([1 - chance]), np.zeros((1, 4), np.int32))


def table_of(strategy: Machine | Table) -> Table:
    return strategy if isinstance(strategy, Table) else machine_table(strategy)[0]


def machine_of(table: Table, name: str | None = None) -> Machine:
    """The Moore machine of a table that leaves nothing to chance."""
    return Machine.moore(
        (1 - table.cooperation).astype(int).tolist(), table.successor.tolist(), 0, name
    )


def machine_table(machine: Machine) -> tuple[Table, NDArray[np.int64]]:
    """A machine's table, and the machine's own state behind each row of it.

    A row is a reachable pair of a state and the move made on entering it, which covers Moore and
    Mealy machines alike.
    """
    entered = 2 * np.array(machine.targets) + np.array(machine.replies)
    pair_targets = entered.repeat(2, axis=0)
    pairs = np.array(
        reachable_states(pair_targets.tolist(), 2 * machine.start + machine.first_move)
    )
    row_of = np.zeros(len(pair_targets), np.int32)
    row_of[pairs] = np.arange(len(pairs))
    return Table(1.0 - pairs % 2, row_of[pair_targets[pairs]]), pairs // 2


def pack(strategies: Sequence[Machine | Table]) -> PackedTables:
    tables = [table_of(strategy) for strategy in strategies]
    start = np.cumsum([0] + [len(table.cooperation) for table in tables[:-1]], dtype=np.int32)
    return PackedTables(
        np.concatenate([table.cooperation for table in tables]),
        np.concatenate([table.successor + at for table, at in zip(tables, start, strict=True)]),
        start,
    )

"""Exact play of many pairs of tables at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.tables import Table
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.play.chain import Chain, extend_chain, play_forward
from axelrod_ewa.play.elimination import TooManyStatesError
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.runs.chunks import report_progress

# Up to these, a pair costs less to walk than to call from Python, or not much more.
_FEW_STATE_PAIRS, _FEW_TURNS = 1_000, 2_000
_STEPS_IN_A_CALL = 5_000


class TablePairs:
    """Gives ``outcome_shares`` for pairs of these tables, the small ones in one kernel."""

    def __init__(self, tables: Sequence[Table], settings: MatchSettings) -> None:
        self.settings = settings
        self.sizes = np.array([len(table.cooperation) for table in tables])
        self.bounds = np.concatenate([[0], self.sizes.cumsum()])
        self.joined = Table(*map(np.concatenate, zip(*tables, strict=True)))
        self.turns = settings.effective_limit

    @property
    def is_deterministic(self) -> NDArray[np.bool_]:
        return np.logical_and.reduceat(self.joined.cooperation % 1 == 0, self.bounds[:-1])

    def steps(self, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
        """The work of each pair, roughly, as pairs of states times turns."""
        walked = self.sizes[pairs].prod(axis=1) * min(self.turns, _FEW_TURNS)
        return walked + np.where(self._is_small(pairs), 100.0, 10 * _STEPS_IN_A_CALL)

    def shares(self, pairs: NDArray[np.int64]) -> NDArray[np.float64]:
        """``[pair, outcome]``; NaN where two tables reach too many pairs of states to follow."""
        shares, is_small = np.full((len(pairs), 4), np.nan), self._is_small(pairs)
        if is_small.any():
            counts, settings = np.zeros((is_small.sum(), 4)), self.settings
            match = int(self.turns), 1 - settings.ending, settings.noise
            _count_outcomes(self.joined, self.bounds, pairs[is_small], *match, counts)
            shares[is_small] = counts / counts.sum(axis=1, keepdims=True)
        for at in np.flatnonzero(~is_small):
            first, second = (table_at.py_func(self.joined, self.bounds, each) for each in pairs[at])
            try:
                shares[at] = outcome_shares(first, second, self.settings)
            except TooManyStatesError:
                if self.turns == np.inf:  # an endless match cannot be sampled instead
                    raise
            report_progress(at / len(pairs))
        return shares

    def _is_small(self, pairs: NDArray[np.int64]) -> NDArray[np.bool_]:
        return (self.sizes[pairs].prod(axis=1) <= _FEW_STATE_PAIRS) & (self.turns <= _FEW_TURNS)


@kernel
def table_at(joined: Table, bounds: NDArray[np.int64], index: int) -> Table:
    start, stop = bounds[index], bounds[index + 1]
    return Table(joined.cooperation[start:stop], joined.successor[start:stop])


@kernel
def _count_outcomes(
    joined: Table,
    bounds: NDArray[np.int64],
    pairs: NDArray[np.int64],
    turns: int,
    survival: float,
    noise: float,
    counts: NDArray[np.float64],
) -> None:
    room = _FEW_STATE_PAIRS
    chain = Chain(np.empty((room, 4)), np.empty((room, 4), np.int32), np.empty(room, np.int32))
    codes = np.zeros(room, np.int64)
    for pair in range(len(pairs)):
        first = table_at(joined, bounds, pairs[pair, 0])
        second = table_at(joined, bounds, pairs[pair, 1])
        slots = np.full(2 * len(first.cooperation) * len(second.cooperation), -1, np.int32)
        slots[0] = 0
        _, found = extend_chain(first, second, noise, chain, codes, slots, np.int64(0), np.int64(1))
        mass, visits = np.zeros(found), np.zeros(found)
        mass[0] = 1
        play_forward(chain.chance, chain.successor, mass, visits, turns, survival)
        for state in range(found):
            for outcome in range(4):
                counts[pair, outcome] += visits[state] * chain.chance[state, outcome]

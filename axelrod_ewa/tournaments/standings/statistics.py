"""A tournament's arrays, seen from each player's side.

A *side* is one player's view of one pair, as a row of Axelrod's file is of one match. Sides
``2 * pair`` and ``2 * pair + 1`` are the row's and the column's.
"""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.intervals import Floats
from axelrod_ewa.play.possibilities import Bits, has_trap, mean_limits
from axelrod_ewa.tournaments.matches.tally import START, Scoring, Tally
from axelrod_ewa.tournaments.standings.score_samples import ScoreSamples

Array = NDArray[Any]


@dataclass(frozen=True, eq=False)
class PairStatistics:
    size: int  # the number of players
    edges: NDArray[np.int64]
    tally: Tally
    scoring: Scoring
    whole_scores: bool
    possible: Bits  # [pair]: the ``chance_outcomes``, as far as the players show them before play

    @property
    def player(self) -> Array:
        return self.edges.ravel()

    @property
    def opponent(self) -> Array:
        return self.edges[:, ::-1].ravel()

    @property
    def cell(self) -> Array:
        """Each side's place in a flattened matrix of players by opponents."""
        return self.player * self.size + self.opponent

    # The next seven are indexed [side, repetition].

    @property
    def turns(self) -> Array:
        return self.tally.counts.sum(axis=2, dtype=np.int32).repeat(2, axis=0)

    @property
    def scores(self) -> Array:
        scores = _by_side(self.tally.scores[..., 0], self.tally.scores[..., 1])
        return scores.astype(np.int64) if self.whole_scores else scores

    @property
    def score_differences(self) -> Array:
        return (scores := self.scores) - _other_side(scores)

    @property
    def cooperations(self) -> Array:
        counts = self.tally.counts
        return _by_side(counts[..., 0] + counts[..., 1], counts[..., 0] + counts[..., 2])

    @property
    def good_partner(self) -> Array:
        return (cooperations := self.cooperations) >= _other_side(cooperations)

    @property
    def scores_per_turn(self) -> Array:
        return self.scores / self.turns

    @property
    def differences_per_turn(self) -> Array:
        return self.score_differences / self.turns

    @property
    def outcomes(self) -> Array:
        """[side, outcome], over all repetitions."""
        counts = self.tally.counts.sum(axis=1)
        return _by_side(counts, counts[:, MIRRORED])

    @property
    def replies(self) -> Array:
        """[side, outcome or START, own next move], over all repetitions."""
        by_moves = self.tally.transitions.reshape(-1, START + 1, 2, 2)
        return _by_side(by_moves.sum(axis=3), by_moves.sum(axis=2)[:, [*MIRRORED, START]])

    @property
    def curves(self) -> Array:
        """[side, bin of turns, outcome], over all repetitions."""
        return _by_side(self.tally.curves, self.tally.curves[..., MIRRORED])

    @property
    def limits(self) -> Floats:
        """[side, 2]: the least and the most that chance can make of a score per turn.

        Against itself, a player's score is the mean of its two sides.
        """
        outcomes, payoffs = self.possible * self.tally.chancy, self.scoring.payoffs
        scores, alone = self.scores_per_turn, self.edges[:, 0] == self.edges[:, 1]
        rows, columns = (mean_limits(outcomes, payoffs[:, at], scores[at::2]).T for at in (0, 1))
        shared = (scores[::2][alone] + scores[1::2][alone]) / 2
        rows[alone] = columns[alone] = mean_limits(outcomes[alone], payoffs.mean(axis=1), shared).T
        return _by_side(rows, columns)

    def cell_scores(self) -> Floats:
        """[cell, repetition]: scores per turn."""
        return self.cell_means(as_read_back(self.scores_per_turn))

    def cell_samples(self) -> ScoreSamples:
        traps = self.cell_totals(has_trap(self.possible).repeat(2)) > 0
        return ScoreSamples.of_pairs(self.cell_scores(), self.cell_means(self.limits), traps)

    def player_totals(self, values: Array) -> Array:
        """Sums over each player's sides, leaving out self-play."""
        others = self.player != self.opponent
        players, sums, _ = _grouped(self.player[others], values[others])
        totals = np.zeros((self.size, *values.shape[1:]), sums.dtype)
        totals[players] = sums
        return totals

    def player_means(self, values: Array) -> Array:
        """Means of [side, repetition] over each player's sides, leaving out self-play."""
        return self.player_totals(values) / self.meetings.clip(1)[:, None]

    @property
    def meetings(self) -> Array:
        """How many sides each player has, leaving out self-play."""
        return np.bincount(self.player[self.player != self.opponent], minlength=self.size)

    def cell_totals(self, values: Array) -> Array:
        """Sums over the sides in each of the ``cells``."""
        return _grouped(self.cell, values)[1]

    def cell_means(self, values: Array) -> Array:
        _, sums, sides = _grouped(self.cell, values)
        return sums / sides[:, None]

    @property
    def cells(self) -> tuple[Array, Array]:
        """The player and the opponent of each cell that has been played, in order."""
        return np.divmod(np.flatnonzero(np.bincount(self.cell)), self.size)

    def matrix(self, by_cell: Array) -> Array:
        """[player, opponent, ...], with zeros for those who did not meet."""
        full = np.zeros((self.size, self.size, *by_cell.shape[1:]), by_cell.dtype)
        full[self.cells] = by_cell
        return full


def as_read_back(values: Array) -> Array:
    """These numbers as Axelrod has them after writing them to CSV and reading them again.

    Its parser can miss the last bit of a long decimal, which is enough to reorder tied players.
    """
    long = (values.round(6) != values) | (abs(values) >= 1e9)
    if values.dtype.kind == "f" and long.any():
        codes, distinct = pd.factorize(values[long])
        text = io.StringIO("\n".join(map(repr, distinct.tolist())))
        values[long] = pd.read_csv(text, header=None).to_numpy(np.float64)[codes, 0]
    return values


def _by_side(rows: Array, columns: Array) -> Array:
    return np.stack([rows, columns], axis=1).reshape(-1, *rows.shape[1:])


def _other_side(values: Array) -> Array:
    return _by_side(values[1::2], values[::2])


def _grouped(keys: Array, values: Array) -> tuple[Array, Array, Array]:
    """Each key, with its sum and count. pandas compensates rounding, so it must add, as there."""
    wide = values.astype(np.result_type(values, np.int64), copy=False)
    table = wide.reshape(len(keys), np.prod(values.shape[1:], dtype=int))
    sums = pd.DataFrame(table, copy=False).groupby(keys).sum()
    found = sums.index.to_numpy()
    totals = np.ascontiguousarray(sums.to_numpy(wide.dtype)).reshape(-1, *values.shape[1:])
    return found, totals, np.bincount(keys)[found]

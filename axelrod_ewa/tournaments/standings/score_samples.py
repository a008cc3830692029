"""Scores per turn in each repetition, with what their intervals must allow for."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.intervals import Floats, mean_interval, unseen_departures


class ScoreSamples(NamedTuple):
    """A row is one pair's scores, or the total of several pairs'."""

    scores: Floats  # [row, repetition]
    limits: Floats  # [row, 2]
    unseen: Floats  # [row, 2]

    @classmethod
    def of_pairs(cls, scores: Floats, limits: Floats, has_trap: NDArray[np.bool_]) -> Self:
        return cls(scores, limits, unseen_departures(scores, limits.T, has_trap).T)

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def rows(self, which: NDArray[np.bool_]) -> Self:
        return type(self)(*(each[which] for each in self))

    def totals(self, owners: NDArray[np.int64], size: int) -> Self:
        """A row for each owner. Pairs are independent, so the one unseen event befalls just one."""
        totals = [np.zeros((size, each.shape[1])) for each in self]
        for combine, total, each in zip((np.add, np.add, np.maximum), totals, self, strict=True):
            combine.at(total, owners, each)
        return type(self)(*totals)

    def per(self, opponents: NDArray[np.int64] | int) -> Self:
        return type(self)(*(each / np.reshape(opponents, (-1, 1)) for each in self))

    def interval(self, level: float) -> tuple[Floats, Floats, Floats]:
        return mean_interval(self.scores, level, self.limits.T, self.unseen.T)

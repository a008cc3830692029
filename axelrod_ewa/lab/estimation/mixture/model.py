"""The likelihood of a mixture: each subject keeps one strategy, and departs from it at its rates.

A *rate* is a tremble or a mixed state's chance. All that matters of a subject's play is how often
it followed and departed in each of the strategies' cells.
"""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.lab.estimation.candidates import DEPARTED, FOLLOWED
from axelrod_ewa.lab.estimation.mixture.logit import LogitShares
from axelrod_ewa.lab.estimation.mixture.shares import CommonShares
from axelrod_ewa.lab.estimation.mixture.specification import Group, Specification, first_alike
from axelrod_ewa.lab.reading.histories import Floats, bounds

LEAST_RATE = 1e-12


class Rate(NamedTuple):
    name: str | None
    group: int | None  # None if it is pooled
    given: float | None
    is_tremble: bool


class MixtureModel:
    """Subjects are numbered through the groups. A *population* is those who have the same shares.

    ``counts`` is as ``Specification.count`` gives it, for all the groups' subjects.
    """

    def __init__(
        self, specification: Specification, groups: Sequence[Group], counts: Floats | None = None
    ) -> None:
        self.specification, self.groups = specification, groups
        if counts is None:
            counts = np.concatenate([specification.count(each.histories) for each in groups], 1)
        self.counts, self.weights = _by_columns(counts), np.ones(counts.shape[1])
        self.covariates = np.vstack([each.covariates for each in groups])
        self.group_of = np.arange(len(groups)).repeat([len(each.covariates) for each in groups])
        self._edges = bounds(self.group_of)
        self.strategy_of = np.array([cell.strategy for cell in specification.candidates.cells])
        self._cell_edges = bounds(self.strategy_of)
        self._has_one_cell_each = len(self.strategy_of) == len(specification.names)

        by_group = [self._rates_in(group) for group in range(len(groups))]
        every = [rate for rates in by_group for rate in rates]
        self.rates = list(dict.fromkeys(every))
        self.rate_of = first_alike(every).reshape(len(groups), -1)  # [group, cell]
        self.given = np.array([rate.given for rate in self.rates], float)  # NaN if estimated
        self.ceiling = np.array([0.5 if rate.is_tremble else 1 - LEAST_RATE for rate in self.rates])
        self.is_free = np.isnan(self.given) & (self.by_rate(counts.sum(axis=0)) > 0)

        everyone = range(len(groups))
        are_pooled = "shares" in specification.pooled
        self.populations = [everyone] if are_pooled else [everyone[g : g + 1] for g in everyone]
        self.shares = [self._shares_of(population) for population in self.populations]

    @property
    def free_parameters(self) -> int:
        return int(self.is_free.sum()) + sum(each.free_parameters for each in self.shares)

    def rows(self, groups: range) -> slice:
        return slice(self._edges[groups.start], self._edges[groups.stop])

    def population_of(self, group: int) -> int:
        return group if len(self.populations) > 1 else 0

    def fits(self, rates: Floats) -> Floats:
        """``[subject, strategy]``: the log-likelihood of the subject's choices."""
        rates = rates.clip(LEAST_RATE, 1 - LEAST_RATE)[self.rate_of]
        if len(rates) > 1:
            rates = rates[self.group_of]
        by_cell = self.counts[FOLLOWED] * np.log1p(-rates) + self.counts[DEPARTED] * np.log(rates)
        if self._has_one_cell_each:
            return by_cell
        return np.add.reduceat(by_cell, self._cell_edges[:-1], axis=1)

    def by_cell(self, by_strategy: Floats) -> Floats:
        """``[subject, cell]``, with each strategy's value in all its cells."""
        return by_strategy if self._has_one_cell_each else by_strategy[:, self.strategy_of]

    def by_rate(self, by_cell: Floats) -> Floats:
        """Totals for each rate, of values by ``[subject, cell]``."""
        totals = np.add.reduceat(by_cell, self._edges[:-1])
        return np.bincount(self.rate_of.ravel(), totals.ravel()).astype(float, copy=False)

    def expected_counts(self, posterior: Floats) -> Floats:
        """``[FOLLOWED or DEPARTED, rate]``: choices, by each subject's chance of each strategy."""
        return np.array([self.by_rate(self.by_cell(posterior) * each) for each in self.counts])

    def resampled(self, random: np.random.Generator) -> Self:
        """The model of subjects drawn from each group with replacement."""
        sizes = zip(self._edges, np.diff(self._edges), strict=False)
        picks = np.concatenate([first + random.integers(size, size=size) for first, size in sizes])
        times = np.bincount(picks)
        kept = np.flatnonzero(times)
        twin = copy.copy(self)
        twin.counts = self.counts.swapaxes(1, 2).take(kept, axis=2).swapaxes(1, 2)
        twin.weights = times[kept].astype(float)
        twin.covariates, twin.group_of = self.covariates[kept], self.group_of[kept]
        twin._edges = bounds(twin.group_of)
        return twin

    def among(self, strategies: Sequence[int]) -> "MixtureModel":
        counts = self.counts[:, :, np.isin(self.strategy_of, strategies)]
        return MixtureModel(self.specification.among(strategies), self.groups, counts)

    def _rates_in(self, group: int) -> list[Rate]:
        """By cell. Strategies that fit alike cannot be given different trembles."""
        spec, rates = self.specification, []
        scopes = {kind: None if kind in spec.pooled else group for kind in ("tremble", "chances")}
        names = spec.rate_names
        if spec.trembles_by_strategy:
            sharing = (
                range(len(self.groups)) if scopes["tremble"] is None else range(group, group + 1)
            )
            alike = first_alike(self._behaviours(sharing, with_rates=False))
            tremble_of: dict[int, str | None] = {}
            names = [
                tremble_of.setdefault(alike[cell.strategy], name) if cell.chance is None else name
                for name, cell in zip(names, spec.candidates.cells, strict=True)
            ]
        for name, (_, chance) in zip(names, spec.candidates.cells, strict=True):
            given = spec.fixed.get(name) if name else float(chance or 0)
            scope = scopes["tremble" if chance is None else "chances"] if given is None else None
            rates.append(Rate(name, scope, given, chance is None))
        return rates

    def _behaviours(self, groups: range, with_rates: bool) -> list[object]:
        """A key for each strategy, which is equal for those that fit these groups alike."""
        spec, counts = self.specification, self.counts[:, self.rows(groups)]
        keys: list[list[object]] = [
            [k] if spec.is_pinned(k) else [] for k in range(len(spec.names))
        ]
        for cell in np.flatnonzero(counts.any(axis=(0, 1))):
            strategy, chance = spec.candidates.cells[cell]
            rate = self.rate_of[groups, cell].tobytes() if with_rates else chance and strategy + 1
            keys[strategy].append((rate, counts[:, :, cell].tobytes()))
        return [frozenset(key) for key in keys]

    def _shares_of(self, population: range) -> CommonShares | LogitShares:
        spec = self.specification
        classes: NDArray[np.int64] = first_alike(self._behaviours(population, with_rates=True))
        if not spec.covariates:
            return CommonShares(
                classes, np.array([spec.fixed.get(n, math.nan) for n in spec.names])
            )
        names = map(spec.coefficient_names, spec.names)
        fixed = np.array([[spec.fixed.get(each, math.nan) for each in row] for row in names])
        fixed[0] = 0  # the first strategy is the reference
        return LogitShares(classes, fixed, self.covariates[self.rows(population)])


def _by_columns(counts: Floats) -> Floats:
    """With each cell's subjects side by side in memory, since NumPy is slow along a short axis."""
    return np.ascontiguousarray(counts.swapaxes(1, 2)).swapaxes(1, 2)

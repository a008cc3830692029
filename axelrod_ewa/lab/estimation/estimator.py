"""One rule's estimates, intervals and held-out log-likelihood."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.estimation.likelihood import Likelihood
from axelrod_ewa.lab.estimation.peaks import climb, interval_end, widths
from axelrod_ewa.lab.reading.histories import Floats, Histories
from axelrod_ewa.runs.streams import streams

PARTICLES = 500
MAX_FILTER_STEPS = 10**11
_MAX_STEPS_A_SUBJECT = 4 * 10**9
_DEFAULT_LANES = 8
_STEPS_A_BATCH = 3 * 10**7


class Cohort(NamedTuple):
    """Subjects in one seat of one game."""

    histories: Histories
    game: Payoffs
    seat: int
    unit: NDArray[np.int64]  # [subject]: the independent unit, a subject or a fixed pair


class Parameter(NamedTuple):
    """The search runs over log(1 + value / knee): even steps near 0, and even ratios above."""

    knee: float
    low: float
    high: float
    starts: tuple[float, ...]


class Estimate(NamedTuple):
    parameters: dict[str, tuple[float, float, float]]  # the estimate, low and high
    log_likelihood: float
    held_out: Floats  # [unit]
    exact: bool
    approximation: float


def free_parameters(
    rule: LearningRule, cohorts: Sequence[Cohort], hold: Collection[str]
) -> dict[str, Parameter]:
    """Any sensitivity comes first."""
    free = {
        "tremble": Parameter(0.01, 1e-9, 0.5, (0.02, 0.1, 0.3)),
        "decay": Parameter(1, 0, 1, (0.3, 0.9)),
        "attention": Parameter(1, 0, 1, (0.1, 0.8)),
    }
    if rule.choice == "logit" and "sensitivity" not in hold:
        free = _free_sensitivity(rule, cohorts) | free
    unused = {"decay": rule.decay is None, "attention": rule.attention is None}
    return {name: each for name, each in free.items() if not unused.get(name) and name not in hold}


def _free_sensitivity(rule: LearningRule, cohorts: Sequence[Cohort]) -> dict[str, Parameter]:
    """In the games' own units, unless the rule follows their scales and these differ."""
    spans = np.array([np.ptp(each.game.by_outcome(each.seat)) for each in cohorts])
    points = np.array([rule.units(each.game, each.seat).point for each in cohorts])
    alike = math.isclose(points.min(), points.max())
    scaled = rule.scaled_sensitivity is not None or (rule.sensitivity is None and not alike)
    unit = 1 / float((spans / points if scaled else spans).max() or 1)
    name = "scaled_sensitivity" if scaled else "sensitivity"
    return {name: Parameter(unit, 0, 1000 * unit, (unit, 6 * unit, 40 * unit))}


def _steps(lanes: int, machines: int) -> int:
    """The work of one cluster, in steps of merging. An exponential costs about 30."""
    return lanes * machines * (machines + 30)


class Estimator:
    """A rule's likelihood over all cohorts, and the searches on it."""

    def __init__(
        self,
        cohorts: Sequence[Cohort],
        rule: LearningRule,
        depth: int | None,
        hold: Collection[str],
    ) -> None:
        machines = len(rule.machines)
        if depth is None:
            depth = max(1, int(math.log(_DEFAULT_LANES + 0.5, max(machines, 2))))
        self._parts = [(Likelihood(c.histories, rule, c.game, c.seat), c.unit) for c in cohorts]
        updates = np.concatenate([likelihood.updates for likelihood, _ in self._parts])
        most = int(updates.max())
        self.exact = most <= depth or machines == 1 or (rule.attention == 1 and "attention" in hold)
        self._lanes = machines ** max(min(depth, most), 1)
        steps = _steps(self._lanes, machines)
        if steps * int(updates.sum()) > MAX_FILTER_STEPS or steps * most > _MAX_STEPS_A_SUBJECT:
            raise ValueError(
                f"{machines:,} machines at depth {depth} are too many for {updates.sum():,} "
                "clusters; use fewer machines, a lower depth or longer clusters"
            )
        checks.fits_in_memory("the filter's lanes", 64.0 * self._lanes * machines, "lower depth")
        self._units = 1 + max(int(cohort.unit.max()) for cohort in cohorts)
        self.free = free_parameters(rule, cohorts, hold)
        self._knees = np.array([each.knee for each in self.free.values()])
        self._box = np.log1p([[p.low / p.knee, p.high / p.knee] for p in self.free.values()])
        self._machines = machines

    def searches(self, folds: int) -> int:
        return len(self._starts()) + 2 * len(self.free) + 2 * folds

    def estimate(
        self, fold_of: NDArray[np.int64], seed: int, pool: Executor, tick: Callable[[int], object]
    ) -> Estimate:
        """``tick(1)`` follows each of the ``searches``, and ``tick(0)`` each step within one."""

        def by_unit(units: NDArray[np.bool_], point: Floats, seed: int | None = None) -> Floats:
            tick(0)
            return self._by_unit(units, point, seed, pool)

        everyone = partial(by_unit, np.ones(self._units, bool))
        peaks = []
        for candidates in self._starts():
            start = max(candidates, key=lambda point: everyone(point).sum())
            peaks.append(climb(everyone, start, widths(everyone, start, self._box), self._box))
            tick(1)
        peak = max(peaks, key=lambda point: everyone(point).sum())
        scale = widths(everyone, peak, self._box)

        ends = np.zeros((2, len(peak)))
        for side, parameter in np.ndindex(ends.shape):
            ends[side, parameter] = interval_end(everyone, peak, scale, self._box, parameter, side)
            tick(1)

        merged, held_out = np.zeros((2, self._units))
        for fold in np.unique(fold_of):
            unseen = fold_of == fold
            trained = climb(partial(by_unit, ~unseen), peak, scale, self._box)
            tick(1)
            merged[unseen] = by_unit(unseen, trained)
            held_out[unseen] = by_unit(unseen, trained, None if self.exact else seed)
            tick(1)
        return Estimate(
            self._reported(peak, ends),
            float(everyone(peak).sum()),
            held_out,
            self.exact,
            float((held_out - merged).sum()),
        )

    def _starts(self) -> Floats:
        """[search, candidate, parameter]: a search for each start of the first parameter."""
        grid = np.array(list(itertools.product(*(each.starts for each in self.free.values()))))
        searches = len(next(iter(self.free.values())).starts)
        return np.log1p(grid / self._knees).reshape(searches, -1, len(self.free))

    def _reported(self, peak: Floats, ends: Floats) -> dict[str, tuple[float, float, float]]:
        """In the parameters' own units, with the search's limits as the 0 and ∞ they stand for."""
        points = np.vstack([peak, ends])
        values = np.minimum(self._knees * np.expm1(points), [p.high for p in self.free.values()])
        values[points <= self._box[:, 0] + 1e-12] = 0
        if next(iter(self.free)).endswith("sensitivity") and ends[1, 0] >= self._box[0, 1] - 1e-12:
            values[2, 0] = math.inf
        return dict(zip(self.free, map(tuple, values.T.tolist()), strict=True))

    def _by_unit(
        self, units: NDArray[np.bool_], point: Floats, seed: int | None, pool: Executor
    ) -> Floats:
        """These units' log-likelihoods: by merging or, given a seed, by sampling."""
        parameters = dict(zip(self.free, self._knees * np.expm1(point), strict=True))

        def run(batch: tuple[int, NDArray[np.int64]]) -> Floats:
            part, subjects = batch
            likelihood, unit = self._parts[part]
            if seed is None:
                totals = likelihood.by_subject(subjects, parameters, self._lanes)
            else:
                dice = streams(seed, 0, len(unit), part)[subjects]
                totals = likelihood.by_subject(subjects, parameters, PARTICLES, dice)
            return np.bincount(unit[subjects], totals, self._units).astype(float)

        batches = list(self._batches(units, self._lanes if seed is None else PARTICLES))
        return np.sum(list((pool.map if len(batches) > 1 else map)(run, batches)), axis=0)[units]

    def _batches(self, units: NDArray[np.bool_], lanes: int) -> Iterator[tuple[int, np.ndarray]]:
        """Subjects in batches of some hundredths of a second, for threads and for Ctrl-C."""
        steps = _steps(lanes, self._machines)
        for part, (likelihood, unit) in enumerate(self._parts):
            subjects = np.flatnonzero(units[unit])
            batch = (likelihood.updates[subjects] + 1).cumsum() * steps // _STEPS_A_BATCH
            for each in np.split(subjects, np.flatnonzero(np.diff(batch)) + 1):
                yield part, each

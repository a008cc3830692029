"""A rule's log-likelihood as a function of its parameters, and how to maximise it."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation import derivative_free, gradient_search
from axelrod_ewa.lab.estimation.gradient_search import ByUnit
from axelrod_ewa.lab.estimation.likelihood import Likelihood
from axelrod_ewa.lab.estimation.parameters import Cohort, free_parameters
from axelrod_ewa.lab.estimation.replay import Replay, draws_at_random
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import report_progress

PARTICLES = 500  # for the held-out scores of a likelihood that is not exact
MAX_FILTER_STEPS = 10**11
_MAX_STEPS_A_SUBJECT = 4 * 10**9
_DEFAULT_LANES = 8
_STEPS_A_BATCH = 3 * 10**7


class Objective(ABC):
    """Over all cohorts. A *point* has a coordinate for each free parameter, within ``box``."""

    exact: bool
    searches: int  # how many separate ones look for the maximum
    _parts: Sequence[Likelihood | Replay]  # [cohort]
    _lanes: tuple[int, int]  # for the search, and for held-out scores

    def __init__(
        self, cohorts: Sequence[Cohort], rule: Agent, hold: Collection[str], seed: int
    ) -> None:
        self.free = free_parameters(rule, cohorts, hold)
        self.box = np.array([each.ends for each in self.free.values()])
        self.units = 1 + max(int(cohort.unit.max()) for cohort in cohorts)
        self._unit_of, self.seed = [cohort.unit for cohort in cohorts], seed
        self._streams = [streams(seed, 0, len(c.unit), at) for at, c in enumerate(cohorts)]

    def by_unit(self, units: NDArray[np.bool_], point: Floats, sampled: bool = False) -> Floats:
        """These units' log-likelihoods, as the search sees them or else from many particles."""
        values = {name: p.value(x) for (name, p), x in zip(self.free.items(), point, strict=True)}
        totals, lanes = np.zeros(self.units), self._lanes[sampled]
        for part, unit, own_streams in zip(self._parts, self._unit_of, self._streams, strict=True):
            merges = isinstance(part, Likelihood) and not sampled
            for subjects in _batches(np.flatnonzero(units[unit]), lanes * part.work):
                report_progress(0)
                drawn = own_streams[:0] if merges else own_streams[subjects]
                found = part.by_subject(subjects, values, lanes, drawn)
                totals += np.bincount(unit[subjects], found, self.units)
        return totals[units]

    def everyone(self, point: Floats) -> Floats:
        return self.by_unit(np.ones(self.units, bool), point)

    @abstractmethod
    def search(self, by_unit: ByUnit, number: int) -> Floats:
        """One of the ``searches`` for the highest maximum."""

    @abstractmethod
    def scale_and_smoothness(self, by_unit: ByUnit, maximum: Floats) -> tuple[Floats, bool]:
        """Each parameter's scale at a maximum, and whether a search there can use gradients."""


class FilteredObjective(Objective):
    """EWA's, which sums over the hidden machines. It is smooth, so the search uses gradients."""

    def __init__(
        self,
        cohorts: Sequence[Cohort],
        rule: LearningRule,
        hold: Collection[str],
        seed: int,
        depth: int | None,
    ) -> None:
        machines = len(rule.machines)
        if depth is None:
            depth = max(1, int(math.log(_DEFAULT_LANES + 0.5, max(machines, 2))))
        self._parts = parts = [Likelihood(c.histories, rule, c.game, c.seat) for c in cohorts]
        updates = np.concatenate([likelihood.updates for likelihood in parts])
        most = int(updates.max())
        self.exact = most <= depth or machines == 1 or rule.attention == 1
        self._lanes = machines ** max(min(depth, most), 1), PARTICLES
        steps = self._lanes[0] * parts[0].steps_a_lane
        if steps * int(updates.sum()) > MAX_FILTER_STEPS or steps * most > _MAX_STEPS_A_SUBJECT:
            raise InputError(
                f"{machines:,} machines at depth {depth} are too many for {updates.sum():,} "
                "clusters; use fewer machines, a lower depth or longer clusters"
            )
        checks.fits_in_memory("the filter's lanes", 64.0 * self._lanes[0] * machines, "lower depth")
        super().__init__(cohorts, rule, hold, seed)
        self.searches = len(next(iter(self.free.values())).starts)

    def search(self, by_unit: ByUnit, number: int) -> Floats:
        """Each search takes one start of the first parameter, and the best of the others'."""
        first, *others = ([each.point(x) for x in each.starts] for each in self.free.values())
        candidates = np.array(list(itertools.product([first[number]], *others)))
        start = max(candidates, key=lambda point: by_unit(point).sum())
        scale = gradient_search.widths(by_unit, start, self.box)
        return gradient_search.maximise(by_unit, start, scale, self.box)

    def scale_and_smoothness(self, by_unit: ByUnit, maximum: Floats) -> tuple[Floats, bool]:
        return gradient_search.widths(by_unit, maximum, self.box), True


class ReplayedObjective(Objective):
    """Any agent's. A greedy choice or a particle can make it jump, so no gradients are used."""

    def __init__(
        self,
        cohorts: Sequence[Cohort],
        rule: Agent,
        hold: Collection[str],
        seed: int,
        particles: int,
    ) -> None:
        super().__init__(cohorts, rule, hold, seed)
        self.exact, self.searches = not draws_at_random(rule), 3
        self._lanes = (1, 1) if self.exact else (particles, max(PARTICLES, 4 * particles))
        self._parts = parts = [Replay(c.histories, rule, c.game, c.seat) for c in cohorts]
        words = max(part.words for part in parts)
        checks.fits_in_memory("the particles", 16.0 * self._lanes[1] * words, "use fewer")

    def search(self, by_unit: ByUnit, number: int) -> Floats:
        given = np.array([each.point(each.starts[-1]) for each in self.free.values()])
        random = np.random.default_rng([self.seed, number])
        return derivative_free.maximise_globally(by_unit, given, self.box, random)

    def scale_and_smoothness(self, by_unit: ByUnit, maximum: Floats) -> tuple[Floats, bool]:
        scale = derivative_free.widths(by_unit, maximum, self.box)
        return scale, self.exact and derivative_free.is_smooth(by_unit, maximum, scale, self.box)


def _batches(subjects: NDArray[np.int64], work: np.ndarray) -> list[NDArray[np.int64]]:
    """Of some hundredths of a second each, for Ctrl-C. ``work`` is in steps of merging."""
    batch = work[subjects].cumsum() // _STEPS_A_BATCH
    if not len(subjects) or batch[0] == batch[-1]:
        return [subjects]
    return np.split(subjects, np.flatnonzero(np.diff(batch)) + 1)

"""Which of a rule's parameters are estimated, and where the search looks for them."""

import math
import reprlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.learners.ewa.units import units_for

_REACH = 1000  # how many linear ranges up the search goes, where a parameter has no upper bound


class Cohort(NamedTuple):
    """Subjects in one seat of one game."""

    histories: SubjectHistories
    game: Payoffs
    seat: int
    unit: NDArray[np.int64]  # [subject]: the independent unit, a subject or a fixed pair


class Parameter(NamedTuple):
    """Searched as log(1 + (value − low) / linear_range): even steps near ``low``, then ratios."""

    linear_range: float
    low: float
    high: float
    starts: tuple[float, ...]
    margin: float = 0  # how far the search stays above ``low``

    @property
    def ends(self) -> Floats:
        span = self.high - self.low if self.high < math.inf else _REACH * self.linear_range
        return np.log1p(np.array([self.margin, span]) / self.linear_range)

    def point(self, value: float) -> float:
        return float(np.clip(np.log1p(max(value - self.low, 0) / self.linear_range), *self.ends))

    def value(self, point: float) -> float:
        return min(float(self.low + self.linear_range * np.expm1(point)), self.high)

    def reported(self, estimate: float, low: float, high: float) -> tuple[float, float, float]:
        """Three points as values, with the search's limits as the bounds that they stand for."""
        bottom, top = self.ends
        values = [self.low if x <= bottom + 1e-12 else self.value(x) for x in (estimate, low, high)]
        return values[0], values[1], self.high if high >= top - 1e-12 else values[2]


_TREMBLE = Parameter(0.01, 0, 0.5, (0.02, 0.1, 0.3), margin=1e-9)


def holdable(rule: Agent) -> list[str]:
    if isinstance(rule, LearningRule):
        return ["sensitivity", "scaled_sensitivity", "decay", "attention", *rule.estimated]
    return list(_declared(rule))


def free_parameters(
    rule: Agent, cohorts: Sequence[Cohort], hold: Collection[str]
) -> dict[str, Parameter]:
    """Any sensitivity of EWA comes first."""
    free = {name: _bounded(rule, name, bounds) for name, bounds in _declared(rule).items()}
    free["tremble"] = _TREMBLE
    if isinstance(rule, LearningRule):
        if rule.choice == "logit" and {"sensitivity", "scaled_sensitivity"}.isdisjoint(hold):
            free = _free_sensitivity(rule, cohorts) | free
        if rule.decay is not None:
            free["decay"] = Parameter(1, 0, 1, (0.3, 0.9))
        # At 0 or 1 it makes the rule reinforcement or fictitious play, which must stay so.
        if rule.attention not in (None, 0, 1):
            free["attention"] = Parameter(1, 0, 1, (0.1, 0.8))
    return {name: each for name, each in free.items() if name not in hold}


def _free_sensitivity(rule: LearningRule, cohorts: Sequence[Cohort]) -> dict[str, Parameter]:
    """In the games' own units, unless the rule follows their scales and these differ."""
    spans = np.array([np.ptp(each.game.by_outcome(each.seat)) for each in cohorts])
    points = np.array([units_for(rule, each.game, each.seat).point for each in cohorts])
    alike = math.isclose(points.min(), points.max())
    scaled = rule.scaled_sensitivity is not None or (rule.sensitivity is None and not alike)
    unit = 1 / float((spans / points if scaled else spans).max() or 1)
    name = "scaled_sensitivity" if scaled else "sensitivity"
    return {name: Parameter(unit, 0, math.inf, (unit, 6 * unit, 40 * unit))}


def _declared(rule: Agent) -> Mapping[str, Any]:
    if not isinstance(rule.estimated, Mapping):
        raise InputError(f"{rule.name}.estimated must be a dict, such as {{'rate': (0, 1)}}")
    return rule.estimated


def _bounded(rule: Agent, name: str, bounds: Any) -> Parameter:
    where, value = f"{rule.name}.estimated", rule.settings().get(name)
    if name == "tremble":
        raise InputError(f"{where} cannot name 'tremble', which fit adds to every rule; rename it")
    if not isinstance(value, float):
        raise InputError(f"{where} names {name!r}, which is not one of its float parameters")
    if not isinstance(bounds, tuple | list) or len(bounds) != 2:
        raise InputError(f"{where} must give {name} a pair (low, high), not {reprlib.repr(bounds)}")
    low = checks.number(f"the lower bound of {name}", bounds[0])
    high = checks.number(f"the upper bound of {name}", bounds[1], low, math.inf)
    if high == low:
        raise InputError(f"{where} leaves {name} no room; hold it, or leave it out")
    span = high - low if high < math.inf else value - low if low < value < math.inf else 1.0
    parameter = Parameter(span, low, high, (value,))
    for end in parameter.ends:  # so that the rule's own checks speak before any work is done
        settings: dict[str, Any] = {name: parameter.value(end)}
        replace(rule, **settings)
    return parameter

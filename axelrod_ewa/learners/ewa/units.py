"""The scale and zero of a game, as a learner sees them.

Ioannou and Romero's sensitivity multiplies payoffs, and their attractions decay towards 0. Both
suit only games like theirs, whose payoffs span 3 to 5 points upwards from between 0 and 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from axelrod_ewa.games import Payoffs
    from axelrod_ewa.learners.ewa.rule import LearningRule

PAPER_SENSITIVITY = 5.0
PAPER_ATTRACTION = 1.5
_NARROWEST, _WIDEST = 3.0, 5.0


class Units(NamedTuple):
    """A payoff is worth ``(payoff − baseline) / point`` on the paper's scale."""

    point: float = 1.0
    baseline: float = 0.0

    @classmethod
    def of(cls, payoffs: NDArray[np.float64]) -> Units:
        """The least change of scale, and then of zero, that makes payoffs like the paper's."""
        lowest, span = float(payoffs.min()), float(np.ptp(payoffs))
        point = span / min(max(span, _NARROWEST), _WIDEST) or 1.0
        return cls(point, lowest - min(max(lowest, 0.0), point))


def units_for(rule: LearningRule, game: Payoffs, seat: int) -> Units:
    """The scale and zero by which the learner in this seat measures its payoffs."""
    return Units() if rule.payoff_units == "literal" else Units.of(game.by_outcome(seat))


def in_units(rule: LearningRule, units: Units) -> tuple[float, float | Sequence[float]]:
    """The sensitivity and the initial attractions in a game, whether given or by default."""
    sensitivity, attractions = rule.sensitivity, rule.initial_attractions
    scaled = PAPER_SENSITIVITY if rule.scaled_sensitivity is None else rule.scaled_sensitivity
    return (
        scaled / units.point if sensitivity is None else sensitivity,
        units.baseline + PAPER_ATTRACTION * units.point if attractions is None else attractions,
    )

"""The scale and zero of a game, as a learner sees them.

Ioannou and Romero's sensitivity multiplies payoffs, and their attractions decay towards 0. Both
suit only games like theirs, whose payoffs span 3 to 5 points upwards from between 0 and 1.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PAPER_SENSITIVITY = 5.0
PAPER_ATTRACTION = 1.5
_NARROWEST, _WIDEST = 3.0, 5.0


class Units(NamedTuple):
    """A payoff is worth ``(payoff − baseline) / point`` on the paper's scale."""

    point: float = 1.0
    baseline: float = 0.0

    @classmethod
    def of(cls, payoffs: NDArray[np.float64]) -> "Units":
        """The least change of scale, and then of zero, that makes payoffs like the paper's."""
        lowest, span = float(payoffs.min()), float(np.ptp(payoffs))
        point = span / min(max(span, _NARROWEST), _WIDEST) or 1.0
        return cls(point, lowest - min(max(lowest, 0.0), point))

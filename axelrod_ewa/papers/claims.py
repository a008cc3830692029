"""A paper's claims, each with a verdict computed from its value and ours."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from axelrod_ewa.intervals import Limits, mean_interval

Verdict: TypeAlias = Literal["holds", "fails", "unclear"]


@dataclass(frozen=True)
class Estimate:
    """Our value and its 95% interval. NaN stands for what the data cannot say."""

    value: float
    low: float
    high: float

    @classmethod
    def exact(cls, value: float) -> "Estimate":
        return cls(float(value), float(value), float(value))

    @classmethod
    def normal(cls, value: float, standard_error: float) -> "Estimate":
        value, margin = float(value), float(stats.norm.ppf(0.975) * standard_error)
        return cls(value, value - margin, value + margin)

    @classmethod
    def mean(cls, samples: ArrayLike, limits: Limits | None = None) -> "Estimate":
        """The mean of independent samples, with the interval of ``mean_interval``."""
        if not np.size(samples):
            return cls.exact(math.nan)
        return cls(*map(float, mean_interval(samples, limits=limits)))

    @classmethod
    def share(cls, happened: ArrayLike) -> "Estimate":
        """The share of independent trials that are true, with Wilson's interval.

        The exact interval of ``intervals.share_interval`` is wider than 95% needs, and a wider
        interval here would favour the verdict "unclear".
        """
        outcomes = np.asarray(happened, bool)
        if not len(outcomes):
            return cls.exact(math.nan)
        test = stats.binomtest(int(outcomes.sum()), len(outcomes))
        return cls(test.statistic, *map(float, test.proportion_ci(method="wilson")))

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference of two independent estimates."""
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "no data"
        if self.low == self.high or math.isnan(self.low):
            return _figure(self.value)
        return f"{_figure(self.value)} [{_figure(self.low)}, {_figure(self.high)}]"


@dataclass(frozen=True)
class Range:
    """The values that a claim allows. It holds if our whole interval lies among them."""

    low: float = -math.inf
    high: float = math.inf

    def verdict(self, ours: Estimate) -> Verdict:
        if self.low <= ours.low and ours.high <= self.high:
            return "holds"
        return "fails" if ours.high < self.low or self.high < ours.low else "unclear"

    def __str__(self) -> str:
        if self.low == self.high:
            return _figure(self.low)
        if math.isinf(self.high):
            return f"≥ {_figure(self.low)}"
        if math.isinf(self.low):
            return f"≤ {_figure(self.high)}"
        return f"{_figure(self.low)} to {_figure(self.high)}"


@dataclass(frozen=True)
class Measured:
    """A figure that the paper estimated. It holds if ours differs by no more than chance."""

    value: float
    standard_error: float = 0.0

    def verdict(self, ours: Estimate) -> Verdict:
        gap = ours - Estimate.normal(self.value, self.standard_error)
        if math.isnan(gap.low):
            return "unclear"
        return "holds" if gap.low <= 0 <= gap.high else "fails"

    def __str__(self) -> str:
        return str(Estimate.normal(self.value, self.standard_error))


@dataclass(frozen=True)
class Claim:
    source: str  # Where the paper says it, such as "Figure 4".
    statement: str
    measure: str  # What the two values are.
    paper: Range | Measured
    ours: Estimate
    main_result: str = ""  # The main result of the paper that it tests, if any.

    @property
    def verdict(self) -> Verdict:
        return self.paper.verdict(self.ours)

    def cells(self) -> tuple[str, ...]:
        """Its row under ``HEADINGS``."""
        fields = self.source, self.statement, self.measure, self.paper, self.ours, self.verdict
        return tuple(map(str, fields))

    def record(self) -> dict[str, Any]:
        """Its row for CSV and JSON, with our value and interval as numbers."""
        return {
            "source": self.source,
            "claim": self.statement,
            "measure": self.measure,
            "paper": str(self.paper),
            "ours": self.ours.value,
            "low": self.ours.low,
            "high": self.ours.high,
            "verdict": self.verdict,
        }


HEADINGS = ("Source", "Claim", "Measure", "Paper", "Ours [95% interval]", "Verdict")


def claims_markdown(claims: Iterable[Claim]) -> str:
    rows = [HEADINGS, ("---",) * len(HEADINGS), *(claim.cells() for claim in claims)]
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows)
    return "".join(f"| {line} |\n" for line in lines)


def _figure(value: float) -> str:
    digits = 3 if abs(value) < 10 else 2
    return f"{round(value, digits) + 0.0:,.{digits}f}".rstrip("0").removesuffix(".")

"""What a mixture assumes, and the subjects that it is to explain."""

import math
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.candidates import Candidates, Cell
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories
from axelrod_ewa.lab.strategies import Candidate

POOLABLE = ("shares", "tremble", "chances")
INTERCEPT = "intercept"


class Group(NamedTuple):
    """The subjects of one treatment, or of whatever else the estimate is by."""

    label: Any
    histories: SubjectHistories
    covariates: Floats  # [subject, covariate]; without covariates, it has no columns


@dataclass(frozen=True)
class Specification:
    """Parameters have the names that users see, such as "TFT", "tremble" and "TFT reward"."""

    strategies: Mapping[str, Candidate]
    prescribed: bool
    trembles_by_strategy: bool
    covariates: Sequence[str]  # with the intercept first, if there are any
    pooled: Sequence[str]
    fixed: Mapping[str, float]

    @cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.strategies.values())

    @cached_property
    def names(self) -> list[str]:
        return list(self.strategies)

    @cached_property
    def rate_names(self) -> list[str | None]:
        """For each cell, its tremble or its estimated chance. A given chance has no name."""
        return [self._rate_name(cell) for cell in self.candidates.cells]

    @cached_property
    def rate_cells(self) -> dict[str, int]:
        """A cell for each named rate, with the trembles first."""
        cells = self.candidates.cells
        order = sorted(range(len(cells)), key=lambda cell: cells[cell].chance is not None)
        return {name: cell for cell in order if (name := self.rate_names[cell])}

    @cached_property
    def parameter_names(self) -> list[str]:
        """The shares, the trembles and estimated chances, and then the coefficients."""
        coefficients = [each for name in self.names[1:] for each in self.coefficient_names(name)]
        return [*self.names, *self.rate_cells, *coefficients]

    def coefficient_names(self, strategy: str) -> list[str]:
        return [f"{strategy} {covariate}" for covariate in self.covariates]

    def count(self, histories: SubjectHistories, stretch: np.ndarray | None = None) -> Floats:
        """Choices by ``[FOLLOWED or DEPARTED, stretch, cell]``; by default, of each subject."""
        stretch = histories.subject if stretch is None else stretch
        counts = self.candidates.count(histories, stretch, histories.period == 0, self.prescribed)
        return counts.astype(float)

    def is_pinned(self, strategy: int) -> bool:
        """Whether any parameter of this strategy's own is fixed."""
        name, cells = self.names[strategy], self.candidates.cells
        if not self.fixed.keys() - {"tremble"}:
            return False
        rates = {self._rate_name(cell) for cell in cells if cell.strategy == strategy} - {"tremble"}
        return not self.fixed.keys().isdisjoint([name, *self.coefficient_names(name), *rates])

    def among(self, strategies: Iterable[int]) -> Self:
        names = [self.names[each] for each in sorted(strategies)]
        return replace(self, strategies={name: self.strategies[name] for name in names})

    def fixing(self, fixed: Mapping[str, float] | None) -> Self:
        """With a user's values for some parameters, checked."""
        if not isinstance(fixed, Mapping | None):
            raise InputError(f"fixed must be a dict of values by name, not {reprlib.repr(fixed)}")
        ranges, values = self._ranges(), {}
        for given, value in (fixed or {}).items():
            name = checks.option("parameter to fix", given, ranges)
            values[name] = checks.number(f"the fixed {name}", value, *ranges[name])
        shares = [values[name] for name in self.names if name in values]
        if shares and self.covariates:
            raise InputError("with covariates, fix a strategy's coefficients rather than its share")
        total = math.fsum(shares)
        if total > 1 + 1e-9 or (len(shares) == len(self.names) and total < 1 - 1e-9):
            raise InputError(f"the fixed shares add up to {total:g}, but all shares must make 1")
        return replace(self, fixed=values) if values else self

    def _ranges(self) -> dict[str, tuple[float, float]]:
        name, uses = Counter(self.parameter_names).most_common(1)[0]
        if uses > 1:
            raise InputError(f"two parameters would be called {name!r}; rename one")
        rates = {
            name: (0.0, 0.5 if self.candidates.cells[cell].chance is None else 1.0)
            for name, cell in self.rate_cells.items()
        }
        shares = dict.fromkeys(self.names, (0.0, 1.0))
        return dict.fromkeys(self.parameter_names, (-1e100, 1e100)) | shares | rates

    def _rate_name(self, cell: Cell) -> str | None:
        strategy = self.names[cell.strategy]
        if cell.chance is None:
            return f"{strategy} tremble" if self.trembles_by_strategy else "tremble"
        return f"{strategy} {cell.chance}" if isinstance(cell.chance, str) else None


def first_alike(keys: Iterable[Any]) -> np.ndarray:
    """A number for each key, from 0 in order of appearance, which equal keys share."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

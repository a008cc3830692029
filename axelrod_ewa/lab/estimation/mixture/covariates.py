"""Columns of the plays as each subject's covariates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.mixture.specification import INTERCEPT
from axelrod_ewa.lab.reading.cells import refuse
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories, bounds

_MOST_LEVELS = 50
_LABELS = ("treatment", "session")


@dataclass(frozen=True)
class Covariates:
    """A column of numbers is one covariate. One of labels gives one for each but the first."""

    levels: Mapping[str, Sequence[Any] | None]

    @classmethod
    def of(cls, plays: pd.DataFrame, columns: Sequence[str]) -> Self:
        return cls({name: _levels(_column(plays, name)) for name in columns})

    @property
    def names(self) -> list[str]:
        names = [
            each
            for column, levels in self.levels.items()
            for each in ([column] if levels is None else [f"{column}={x}" for x in levels[1:]])
        ]
        return [INTERCEPT, *names] if self.levels else []

    def values(self, histories: SubjectHistories) -> Floats:
        """``[subject, covariate]``."""
        first = bounds(histories.subject)[:-1]
        parts = [np.ones((len(first), 1 if self.levels else 0))]
        for name, levels in self.levels.items():
            column = _column(histories.rows, name)
            if levels is None:
                values = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)
            else:
                values = pd.Index(levels).get_indexer(column.astype(object)).astype(float)
                values[values < 0] = np.nan
            _refuse(column, ~np.isfinite(values), "is empty, or has a value that cannot be used")
            _refuse(column, values != values[first][histories.subject], "changes within a subject")
            own = values[first, None]
            parts.append(own if levels is None else own == np.arange(1, len(levels)))
        return np.hstack(parts)


def check_identified(names: Sequence[str], values: Floats, where: str) -> None:
    """Refuse a covariate that is constant, or that the ones before it determine."""
    centred = values[:, 1:] - values[:1, 1:]
    centred /= np.maximum(np.abs(centred).max(axis=0, initial=0), 1e-300)
    for number, name in enumerate(names[1:], 1):
        if np.linalg.matrix_rank(centred[:, :number], rtol=1e-9) < number:
            fault = "follows from the others" if centred[:, number - 1].any() else "is constant"
            advice = "pool the shares or leave it out" if where else "leave it out"
            raise InputError(f"the covariate {name!r} {fault}{where}; {advice}")


def _column(plays: pd.DataFrame, name: str) -> pd.Series:
    if name not in plays:
        raise InputError(
            f"the plays have no column {name!r}; read_plays keeps a covariate that is named in keep"
        )
    return plays[name]


def _levels(column: pd.Series) -> list[Any] | None:
    levels = column.astype("category").cat.remove_unused_categories().cat.categories
    is_number = pd.to_numeric(levels, errors="coerce").notna()
    is_labelled = column.name in _LABELS or isinstance(column.dtype, pd.CategoricalDtype)
    if is_number.any() and not is_labelled:  # a stray word among numbers is refused by its row
        return None
    checks.count(f"the number of labels in {column.name!r}", len(levels), 2, _MOST_LEVELS)
    return levels.tolist()


def _refuse(column: pd.Series, is_wrong: np.ndarray, fault: str) -> None:
    refuse(pd.Series(is_wrong, column.index), lambda _: f"the covariate {column.name!r} {fault}")

"""Plays as arrays, for the estimators."""

import reprlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.cells import refuse
from axelrod_ewa.lab.reading.columns import are_numbered
from axelrod_ewa.lab.reading.matching import starts, subject_key
from axelrod_ewa.lab.reading.tidying import MOVE_COLUMNS
from axelrod_ewa.machines.notation import MOVES

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class SubjectHistories:
    """Every choice, by subject, supergame and period. An unrecorded last move is -1."""

    rows: pd.DataFrame
    action: NDArray[np.int8]
    executed: NDArray[np.int8]
    other_action: NDArray[np.int8]
    period: NDArray[np.int64]  # from 0
    subject: NDArray[np.int64]  # from 0

    @property
    def subjects(self) -> pd.DataFrame:
        """The columns that identify each subject."""
        return self.rows.iloc[bounds(self.subject)[:-1]][subject_key(self.rows)]

    @property
    def outcome(self) -> NDArray[np.int8]:
        """CC, CD, DC, DD as carried out, or -1 where a move is unrecorded."""
        known = (self.executed >= 0) & (self.other_action >= 0)
        return np.where(known, 2 * self.executed + self.other_action, -1).astype(np.int8)


def as_histories(plays: pd.DataFrame) -> SubjectHistories:
    """The arrays of a frame from ``read_plays``, checked again since users filter and edit it."""
    needed = {"subject", "supergame", "period", *MOVE_COLUMNS}
    if not isinstance(plays, pd.DataFrame) or not needed <= set(plays.columns):
        raise InputError(f"plays must come from read_plays, not be {reprlib.repr(type(plays))}")
    if plays.empty:
        raise InputError("plays has no rows")
    key = subject_key(plays)
    rows = plays.sort_values([*key, "supergame", "period"], kind="stable")
    opens_subject = starts(rows, key)
    first = opens_subject | starts(rows, ["supergame"]).to_numpy()
    refuse(
        rows.period != (rows.period.shift(fill_value=0) + 1).mask(first, 1),
        lambda _: "a gap or a duplicate; each supergame must keep its periods from the first on",
    )
    action, executed, other = (
        pd.Index(list(MOVES)).get_indexer(rows[name]).astype(np.int8) for name in MOVE_COLUMNS
    )
    last = first.shift(-1, fill_value=True)
    refuse(
        (action < 0) | (~last & ((executed < 0) | (other < 0))), lambda _: "a move is not C or D"
    )
    subject = opens_subject.to_numpy().cumsum() - 1
    return SubjectHistories(
        rows, action, executed, other, rows.period.to_numpy(np.int64) - 1, subject
    )


def check_order_is_known(histories: SubjectHistories) -> None:
    """A learner carries its experience over, so the alphabet must not decide what came first."""
    labels = histories.rows.supergame
    is_series = (histories.period == 0).sum() > histories.subject[-1] + 1
    is_unordered = isinstance(labels.dtype, pd.CategoricalDtype) and not labels.cat.ordered
    if is_series and is_unordered and not are_numbered([*map(str, labels.unique())]):
        raise InputError(
            f"nothing shows in which order the supergames {reprlib.repr(list(labels.unique()))} "
            "were played; number them, or make their column an ordered categorical"
        )


def bounds(label: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each run of a rising label starts, and where the last one ends."""
    return np.searchsorted(label, np.arange(label[-1] + 2))

"""Which rows are people's play, and which of those the user wants."""

import reprlib
import warnings
from collections.abc import Iterable, Mapping
from enum import IntEnum

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import wide, ztree
from axelrod_ewa.lab.reading.cells import as_list, as_text, folded, is_among, is_empty, refuse
from axelrod_ewa.lab.reading.columns import FILE, OTREE, Text
from axelrod_ewa.lab.reading.headers import positions


class RowStatus(IntEnum):
    KEPT = 0
    UNWANTED = 1  # by ``where``
    UNPLAYED = 2
    DEMO = 3
    BOT = 4
    PRACTICE = 5
    CLOSING = 6  # totals or notes below the table


_FLAGS = {RowStatus.BOT: "participant._is_bot", RowStatus.DEMO: "session.is_demo"}
_NO_SUBJECTS = {
    RowStatus.DEMO: "in oTree's demo sessions",
    RowStatus.BOT: "by oTree's bots",
    RowStatus.PRACTICE: "in z-Tree's practice periods",
}
FLAG_COLUMNS = (*_FLAGS.values(), "participant.visited")


def conditions(where: object) -> dict[str, list[object]]:
    if not isinstance(where, Mapping | None):
        raise InputError(f"where must be a dict of columns and values, not {reprlib.repr(where)}")
    return {
        str(name): [None] if values is None else as_list(values)
        for name, values in (where or {}).items()
    }


def wanted_rows(table: pd.DataFrame, where: Mapping[str, list[object]]) -> np.ndarray:
    wanted = np.ones(len(table), bool)
    for name, values in where.items():
        wanted &= _matches(_column(table, name, values), values)
    return wanted


def row_statuses(
    table: pd.DataFrame, text: Text, where: Mapping[str, list[object]], was_wide: bool
) -> pd.Series:
    """What becomes of each row. Naming a flag in ``where`` leaves that flag to the user."""
    header, status = list(table.columns), np.zeros(len(table), np.int8)

    def flagged(name: str, value: int) -> np.ndarray:
        if not positions(header, name) or positions(where, name):
            return np.zeros(len(table), bool)
        flag = _column(table, name)
        refuse(
            ~is_among(flag, [0, 1, None]) & (text["action"] != ""),
            lambda at: (
                f"{name} is {reprlib.repr(flag.iloc[at])}, not 0 or 1; "
                "give where the value that marks people's play"
            ),
        )
        return is_among(flag, [value]).to_numpy()

    for reason, name in _FLAGS.items():
        status[flagged(name, 1)] = reason
    if ztree.SESSION in header and not positions(where, "Period"):
        status[pd.to_numeric(_column(table, "Period"), errors="coerce") < 1] = RowStatus.PRACTICE

    played = ~np.all([is_empty(column) for column in text.values() if column.name != FILE], axis=0)
    if was_wide or all(positions(header, OTREE[role]) for role in ("subject", "period")):
        played &= _finished(table, text) & ~flagged("participant.visited", 0)
    elif ztree.SESSION in header:  # other runs, such as a quiz, lack the variable
        played &= table[text["action"].name].notna().to_numpy()
    status[_play_ends_at(text) :] = RowStatus.CLOSING
    status[~played] = RowStatus.UNPLAYED
    return pd.Series(status, table.index)


def refuse_unknown_values(tables: list[pd.DataFrame], where: Mapping[str, list[object]]) -> None:
    """A word that matches nothing is a typo. Of a range of numbers, one must match."""
    for name, values in where.items():
        cells = pd.concat([_column(table, name, values) for table in tables]).drop_duplicates()
        words = [value for value in values if np.isnan(_number(value))]
        for group in [values, *([word] for word in words)]:
            if not _matches(cells, group).any():
                raise InputError(
                    f"where finds no row whose {name} is {reprlib.repr(group)[1:-1]}; "
                    f"its values are {reprlib.repr(sorted(cells))}"
                )


def report_left_out(status: pd.Series) -> None:
    counts = [
        f"{(status == reason).sum():,} choices {words}"
        for reason, words in _NO_SUBJECTS.items()
        if (status == reason).any()
    ]
    if counts and not (status == RowStatus.KEPT).any():
        raise InputError(
            f"there are only {' and '.join(counts)}; to read them, give where the column that "
            "marks them, such as session.is_demo, and its value"
        )
    if not (status == RowStatus.KEPT).any():
        kept = " that where keeps" if (status == RowStatus.UNWANTED).any() else " under the header"
        raise InputError(f"there are no rows of play{kept}")
    closing = status.index[status == RowStatus.CLOSING].unique()
    counts += [f"row {row}, which is below the plays and has no move" for row in closing]
    if counts:
        warnings.warn(f"left out {' and '.join(counts)}", stacklevel=3)


def _column(table: pd.DataFrame, name: str, values: Iterable[object] = ()) -> pd.Series:
    found = positions(table.columns, name)
    if len(found) != 1:
        header = ", ".join(map(repr, map(str, table.columns[:60])))
        count = "more than one column" if found else "no column"
        raise InputError(f"there is {count} {name!r} for where; the columns are [{header}]")
    return as_text(table.iloc[:, found[0]], list(values))


def _number(value: object) -> float:
    try:
        return float(folded(value))
    except ValueError:
        return np.nan


def _matches(text: pd.Series, values: list[object]) -> np.ndarray:
    """Cells spelled as a value is, or else equal to it, as 0.50 is to 0.5."""
    cells = text.unique()
    spelled = set(map(folded, cells))
    numbers = {_number(value) for value in values if folded(value) not in spelled} - {np.nan}
    equal = [cell for cell in cells if _number(cell) in numbers]
    return is_among(text, [*values, *equal]).to_numpy()


def _play_ends_at(text: Text) -> int:
    """Below come totals or notes: rows whose period and move no row of play has.

    A row that has a period must have no known subject either, or it may be a damaged choice.
    """
    subject, period, action = (text[role].to_numpy() for role in ("subject", "period", "action"))
    for at in range(len(period) - 1, 0, -1):
        telling = (period, action, subject) if period[at] else (action,)
        if any(cells[at] and cells[at] in cells[:at] for cells in telling):
            return at + 1
    return len(period)


def _finished(table: pd.DataFrame, text: Text) -> np.ndarray:
    """Such tables have every round that was set up. These were played, by the partner too."""
    acted = text["action"] != ""
    if "group" in text:
        moment = [text[role] for role in ("session", "period", "group") if role in text]
        parts = [name for name in (wide.APP, "supergame") if name in table]
        members = acted.groupby([each.to_numpy() for each in [*moment, *map(table.get, parts)]])
        acted &= (members.transform("sum") != 1) | (members.transform("size") == 1)
    return acted.to_numpy()

"""From the text of each role to the frame of plays."""

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import cells
from axelrod_ewa.lab.reading.columns import EXTRA, IDENTIFIERS, Text, require
from axelrod_ewa.lab.reading.matching import present, with_partners
from axelrod_ewa.lab.reading.moves import coded_moves, named_seats
from axelrod_ewa.lab.reading.ordering import in_natural_order, in_order, in_order_of_play
from axelrod_ewa.lab.reading.payoffs import SOURCE_ROWS, source_rows
from axelrod_ewa.lab.reading.selection import RowStatus, report_left_out
from axelrod_ewa.machines.notation import MOVES

MOVE_COLUMNS = ("action", "executed", "other_action")
_LAGGED = {"last_action": "executed", "last_other_action": "other_action"}
MOVE_ROLES = (*MOVE_COLUMNS, *_LAGGED, "other_executed")
_DESIGN = ("treatment", "session", "subject", "supergame", "period", "partner", "seat")
COLUMNS = (*_DESIGN, *MOVE_COLUMNS, "payoff")


def tidy(
    everything: Text,
    cooperate: object,
    defect: object,
    row: object,
    first_period: object,
    supergames_named: bool,
) -> pd.DataFrame:
    report_left_out(everything["status"])
    needed = _needed(everything)
    text = everything if needed.all() else {role: each[needed] for role, each in everything.items()}
    rows = _parsed(text, cooperate, defect, row).assign(place=np.flatnonzero(needed))
    for role in present(rows, *MOVE_COLUMNS):
        require(text[role], rows[role] < 0)
    rows = in_order(rows, everything, _first_periods(first_period))
    for lagged, role in _LAGGED.items():
        if lagged in rows:
            require(text[lagged], (rows[lagged] < 0) & (rows.period > 1))
            rows[role] = rows[lagged].shift(-1, fill_value=-1)
    if "executed" not in rows:
        rows["executed"] = rows.action
    if present(rows, "partner", "group"):
        rows = with_partners(rows, supergames_named)
    rows = in_order_of_play(rows[rows.status == RowStatus.KEPT])

    plays = rows[present(rows, *COLUMNS)]
    spelled = {role: pd.Categorical.from_codes(plays[role], list(MOVES)) for role in MOVE_COLUMNS}
    plays = plays.assign(**spelled)
    for role in filter(lambda role: role.startswith(EXTRA), everything):
        plays[role.removeprefix(EXTRA)] = _values(everything[role].iloc[rows.place]).to_numpy()
    if "payoff" in plays:
        plays.attrs[SOURCE_ROWS] = source_rows(plays)
    return plays.reset_index(drop=True)


def extra_roles(keep: object) -> dict[str, str]:
    """A role for each column that is to be kept as it is."""
    names = [str(name) for name in cells.as_list(keep)]
    for name in names:
        if name in COLUMNS:
            raise InputError(f"keep cannot name {name!r}, as the plays have their own such column")
    return {EXTRA + name: name for name in names}


def _values(text: pd.Series) -> pd.Series:
    """Numbers, if every cell that has a value is one."""
    filled = text.mask(text == "")
    numbers = pd.to_numeric(filled, errors="coerce")
    return numbers if numbers.isna().equals(filled.isna()) else filled


def _needed(text: Text) -> np.ndarray:
    """The rows that are kept, and those of bots among people, which hold partners' moves."""
    kept, bots = (
        (text["status"] == status).to_numpy() for status in (RowStatus.KEPT, RowStatus.BOT)
    )
    if "session" in text:
        bots = bots & text["session"].isin(text["session"][kept].unique()).to_numpy()
    return kept | bots


def _first_periods(given: object) -> list[int]:
    texts = [cells.trimmed(each) for each in cells.as_list(given)]
    if not all(text.isdecimal() for text in texts):
        raise InputError(f"first_period must be a whole number from 0, not {given!r}")
    return [int(text) for text in texts]


def _parsed(text: Text, cooperate: object, defect: object, row: object) -> pd.DataFrame:
    """Labels, periods and moves (0, 1, or -1 if empty), under the names of their roles."""
    period = cells.whole_numbers(text["period"])
    if "supergame" in text and text["supergame"].name == text["period"].name:
        period = pd.Series(1, period.index)
    parsed = {"period": period, "supergame": pd.Series(1, period.index)}
    parsed |= {name: text[name] for name in ("status", "line", "rank") if name in text}
    for role in IDENTIFIERS:
        if role in text:
            require(text[role], cells.is_empty(text[role]))
            parsed[role] = cells.labels(text[role])
    series = [parsed[name] for name in IDENTIFIERS[:4] if name in parsed]
    parsed["supergame"] = in_natural_order(parsed["supergame"])
    if "partner" in text:  # spelled together, so that an id matches itself
        both = cells.labels(pd.concat([text["subject"], text["partner"]]))
        parsed |= {"subject": both.iloc[: len(period)], "partner": both.iloc[len(period) :]}
    if "seat" in text:
        require(text["seat"], cells.is_empty(text["seat"]))
        parsed["seat"] = named_seats(text["seat"], row)
    if "payoff" in text:
        parsed["payoff"] = cells.labels(text["payoff"])

    moves = {role: text[role] for role in MOVE_COLUMNS if role in text}
    for lagged, role in _LAGGED.items():
        if lagged in text and role not in text:
            # A supergame's first period has no last move, whatever stands in for one.
            first = period.groupby([each.to_numpy() for each in series]).transform("min")
            moves[lagged] = text[lagged].mask(period == first, "")
    return pd.DataFrame(parsed | coded_moves(moves, cooperate, defect, series))

"""Tables with a whole supergame's moves in one cell, turned into tables with a row a period."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.cells import as_list, folded, refuse, trimmed
from axelrod_ewa.lab.reading.headers import positions

_MOVES = ("other_action", "executed", "other_executed")
_PAYOFFS = ("payoff", "other_payoff")


def unpacked(table: pd.DataFrame, sought: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """The long form of a table without periods whose moves are lists. Any other stays as it is."""

    def places(*roles: str) -> list[int]:
        names = [name for role in roles for name in sought[role]]
        return [at for name in names for at in positions(table.columns, name)]

    if places("period") or not places("action"):
        return table
    lists = {at: table.iloc[:, at].map(_items) for at in places("action", *_MOVES, *_PAYOFFS)}
    action = lists[places("action")[0]]
    if not _are_sequences(action):
        return table
    periods = action.map(len)
    long = table.iloc[np.arange(len(table)).repeat(periods)].copy()
    for at, items in lists.items():
        if at not in places(*_PAYOFFS):
            _refuse_lost_zeros(table.iloc[:, at].map(trimmed))
        elif not table.iloc[:, at].map(lambda cell: "[" in str(cell)).any():
            items = periods.map(lambda count: [""] * count)  # a total is no period's payoff
        _check_lengths(items.rename(table.columns[at]), periods)
        long.isetitem(at, pd.Series([each for cell in items for each in cell], long.index, object))
    long["period"] = [period + 1 for count in periods for period in range(count)]
    return long.set_axis([f"{row} (period {period})" for row, period in long.period.items()])


def _items(cell: object) -> list[object]:
    """Of a list, or of text such as ``['in', 'out']``, ``C D`` or ``CCDC``."""
    if pd.api.types.is_list_like(cell):
        return as_list(cell)
    if pd.isna(cell) or not trimmed(cell):
        return []
    if trimmed(cell).isalnum() and "," not in str(cell):  # 1,0 is no decimal here
        return list(trimmed(cell))
    inner = str(cell).strip().strip("[](),;| ")
    parts = re.split("[,;|]", inner)
    if len(parts) == 1:
        parts = re.findall(r"""'[^']*'|"[^"]*"|\S+""", inner)
    return [part.strip().strip("'\"") for part in parts]


def _are_sequences(cells: pd.Series) -> bool:
    """Words are made of letters too, but of more than the two that a game's moves have."""
    lists = [[*filter(None, map(folded, items))] for items in cells if len(items) > 1]
    kinds = {move for items in lists for move in items}
    return 0 < len(kinds) <= 2 or any(len(items) > 2 >= len(set(items)) for items in lists)


def _refuse_lost_zeros(cells: pd.Series) -> None:
    """A spreadsheet turns 0011 into 11. It has not if a 0 still leads, or all are equally long."""
    digits = cells[cells.str.isdecimal()]
    has_zero = len(set("".join(digits)) - {"0"}) < 2  # rather than moves called 1 and 2
    if has_zero and digits.str.len().nunique() > 1 and not digits.str.match(r"0\d").any():
        raise InputError(
            f"the moves in {cells.name} may have lost their first zeros by being saved as numbers; "
            "save them as text, with commas between them"
        )


def _check_lengths(items: pd.Series, periods: pd.Series) -> None:
    refuse(
        items.map(len) != periods,
        lambda at: f"{items.name} has {len(items.iloc[at])} entries for {periods.iloc[at]} moves",
    )

"""What a payoff column says: the game that was played, or that a named game was not."""

import itertools
import re
import reprlib
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.games import MIRRORED, OUTCOMES, SEATS, Payoffs
from axelrod_ewa.lab.reading.cells import mapped, trimmed
from axelrod_ewa.lab.reading.matching import present, starts, subject_key, whose

# The key in a frame's ``attrs`` for the file's own numbers of the rows that messages may name.
SOURCE_ROWS = "source_rows"
_NAMED = 5
_IGNORE = "to ignore the column, read the plays with payoff=''"
_BOTH = "both moves and seats were the other way round (check cooperate and row)"
_CAUSES = {
    "the other move were cooperation (check cooperate)": np.r_[3:-1:-1, 7:3:-1],
    "the seats were the other way round (check row)": np.r_[4:8, 0:4],
    _BOTH: np.r_[7:-1:-1],
    "S and T were swapped (a game is R,S,T,P, and payoff is one's own)": np.r_[
        MIRRORED, MIRRORED + 4
    ],
}


def source_rows(plays: pd.DataFrame) -> dict[str, str]:
    """The index of the first few rows with each outcome and payoff, by whose choice each is."""
    kinds = present(plays, "treatment", "seat", "executed", "other_action", "payoff")
    early = plays.groupby(kinds, observed=True).cumcount().to_numpy()
    # Each operation on a frame copies its attrs, so they stay small.
    chosen = np.argsort(early, kind="stable")[: min(200, (early < _NAMED).sum())]
    rows = plays.iloc[chosen]
    return {_choice(rows, at): str(rows.index[at]) for at in range(len(rows))}


def read_game(rows: pd.DataFrame, outcome: NDArray[np.int8]) -> Payoffs:
    """The game in which each seat earns what the column usually gives it."""
    cell, paid = _cells(rows, outcome), _numbers(rows.payoff, None)
    table = _usual(cell, paid).reshape(2, 4)
    if "seat" not in rows or _seats_agree(table, cell):
        table = np.tile(_usual(np.where(cell < 0, -1, cell % 4), paid)[:4], (2, 1))
    odd = (cell >= 0) & (rows.payoff != "").to_numpy() & (paid != table.ravel()[cell])
    unknown = np.flatnonzero(np.isnan(table))
    if len(unknown) or not _are_few(odd, cell):
        worst = unknown[0] if len(unknown) else np.bincount(cell[odd]).argmax()
        found = [str(each) for each in rows.payoff[cell == worst].unique() if each != ""]
        seat = f" in the {SEATS[worst // 4]} seat" if "seat" in rows else ""
        if not found:
            raise InputError(f"no row shows the payoff of {OUTCOMES[worst % 4]}{seat}; give game")
        advice = ", or name the treatment or seat column if games or roles differ"
        raise InputError(
            f"the payoff column has {reprlib.repr(found)} for {OUTCOMES[worst % 4]}{seat}, not one "
            f"plain number; say which game was played with game{advice * (len(found) > 1)}"
        )
    if np.ptp(table) == 0:
        raise InputError("the payoff column is the same for every outcome; give game")
    game = Payoffs(table[0].reshape(2, 2), table[1].reshape(2, 2).T)
    _report(rows, odd, game)
    return game


def check_game(rows: pd.DataFrame, outcome: NDArray[np.int8], game: Payoffs) -> None:
    """Refuse a game that the payoff column contradicts, and warn of a few odd rows."""
    cell = _cells(rows, outcome)
    table = np.r_[game.by_outcome(0), game.by_outcome(1)]
    readings = list(_readings(rows))
    paid = readings[0]
    known = np.where(np.isnan(paid), -1, cell)
    # oTree and z-Tree have the column even where it is unused, or pays only in the last period.
    usual = _usual(known, paid)[np.unique(known[known >= 0])]
    if len(set(paid[known >= 0])) <= 1 or (usual == 0).all():
        return
    for each in readings:
        if (odd := _explained(rows, cell, each, table)) is not None:
            _report(rows, odd, game)
            return
    wrong = (known >= 0) & (paid != table[cell])
    at = int(wrong.argmax())
    raise InputError(
        f"the payoff column contradicts the game {game.name}: {_place(rows, at)} has "
        f"{rows.payoff.iloc[at]} for {OUTCOMES[outcome[at]]}, where the game pays "
        f"{table[cell[at]]:g}. {_cause(rows, outcome, readings, table)}"
    )


def _seats_agree(table: np.ndarray, cell: np.ndarray) -> bool:
    """Whether both seats are paid alike. A difference that rests on one row may be a typo."""
    shared = ~np.isnan(table).any(axis=0)
    rows = np.bincount(cell[cell >= 0], minlength=8).reshape(2, 4).min(axis=0)
    return bool(shared.any() and rows[shared & (table[0] != table[1])].sum() <= 1)


def _cause(
    rows: pd.DataFrame, outcome: NDArray[np.int8], readings: list[np.ndarray], table: np.ndarray
) -> str:
    cell = _cells(rows, outcome)
    fitting = [
        cause
        for cause, order in _CAUSES.items()
        if any(_explained(rows, cell, paid, table[order]) is not None for paid in readings)
    ]
    # Moves and seats may both be wrong, but that is only worth saying if neither alone fits.
    if causes := [cause for cause in fitting if cause != _BOTH] or fitting:
        return f"It would fit if {', or if '.join(causes)}"
    try:
        with warnings.catch_warnings(action="ignore"):
            return f"The column gives the game {read_game(rows, outcome).name}; {_IGNORE}"
    except ValueError:
        return (
            "Check the game, and name the treatment or seat column if games or roles differ; "
            + _IGNORE
        )


def _cells(rows: pd.DataFrame, outcome: NDArray[np.int8]) -> np.ndarray:
    """Each row's outcome, plus 4 in the column seat, or -1 where it is unrecorded."""
    column = (rows.seat == SEATS[1]).to_numpy() if "seat" in rows else 0
    return np.where(outcome < 0, -1, outcome + 4 * column)


def _numbers(column: pd.Series, thousands: bool | None) -> np.ndarray:
    """Payoffs without their currency. 1.250 is over a thousand, or not, or with None unknown."""

    def number(cell: object) -> float:
        text = re.sub(r"^[^\d(+-]*?(?=[\d.+-])|[^\d)]+$|[$€£¥ ]", "", str(cell).replace("−", "-"))
        if re.fullmatch(r"-?[1-9]\d{0,2}([.,]\d{3})+", text):
            if thousands is None:
                return np.nan
            text = re.sub("[.,]", "", text) if thousands else text
        try:
            return float(f"{float(trimmed(text).replace(',', '.')):.7g}")
        except ValueError:
            return np.nan

    return mapped(column.astype(object).fillna(""), number, float).to_numpy()


def _readings(rows: pd.DataFrame) -> Iterator[np.ndarray]:
    """Each period's payoff, in every way that the column may be meant."""
    paid, thousands = _numbers(rows.payoff, False), _numbers(rows.payoff, True)
    yield paid
    if not np.array_equal(paid, thousands, equal_nan=True):
        yield thousands
    # A running total, which may start again in each supergame.
    gains = np.diff(paid, prepend=np.nan).round(6)
    gains[starts(rows, [*subject_key(rows), "supergame"])] = np.nan
    if len(set(paid[~np.isnan(paid)])) > 8 and not np.isnan(gains).all():
        yield gains


def _usual(cell: np.ndarray, paid: np.ndarray) -> np.ndarray:
    """The payoff that most of each cell's rows have, or NaN."""
    usual = np.full(8, np.nan)
    for each in range(8):
        values, counts = np.unique(paid[(cell == each) & ~np.isnan(paid)], return_counts=True)
        if len(counts) and 2 * counts.max() > counts.sum():
            usual[each] = values[counts.argmax()]
    return usual


def _are_few(odd: np.ndarray, cell: np.ndarray) -> bool:
    """Whether odd rows are typos: rare, and not the rule for any outcome."""
    rows = np.bincount(cell[cell >= 0], minlength=8)
    wrong = np.bincount(cell[odd], minlength=8)
    rare = wrong.sum() <= max(0.05 * rows.sum(), min(2, rows.sum() / 8))
    return bool(rare and ((wrong <= 1) | (2 * wrong < rows)).all())


def _explained(
    rows: pd.DataFrame, cell: np.ndarray, paid: np.ndarray, table: np.ndarray
) -> np.ndarray | None:
    """The few rows that the game does not explain, or None if it is contradicted."""
    cell = np.where(np.isnan(paid), -1, cell)
    odd = _unexplained(cell, paid, table)
    if _are_few(odd, cell):
        return odd
    if "session" not in rows or _are_few((cell >= 0) & (paid != _usual(cell, paid)[cell]), cell):
        return None
    for session in rows.groupby("session", observed=True).indices.values():  # each in its currency
        odd[session] = _unexplained(cell[session], paid[session], table)
    return odd if _are_few(odd, cell) else None


def _unexplained(cell: np.ndarray, paid: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The rows that depart from the game, in the units that leave fewest."""
    usual = _usual(cell, paid)
    seen = np.flatnonzero(~np.isnan(usual))
    units = [(1.0, 0.0)]
    for group in [seen, *map(np.array, itertools.combinations(seen, 2))]:
        if len(group) and np.ptp(table[group]):
            units.append(tuple(np.polyfit(table[group], usual[group], 1)))
        elif len(group):
            units.append((1.0, usual[group[0]] - table[group[0]]))
    fits = [
        # Money is rounded to the cent.
        (cell >= 0) & (abs(paid - rate * table[cell] - base) > _slack(rate * np.ptp(table)))
        for rate, base in units
        if rate > 1e-9
    ]
    return min(fits, key=np.sum)


def _slack(spread: float) -> float:
    return max(min(0.006, 0.03 * spread), 1e-6 * spread)


def _report(rows: pd.DataFrame, odd: np.ndarray, game: Payoffs) -> None:
    if odd.any():
        places = "; ".join(_place(rows, at) for at in np.flatnonzero(odd)[:_NAMED])
        warnings.warn(
            f"the payoff does not fit the game {game.name} in {odd.sum():,} of {len(odd):,} rows, "
            f"whose moves are used as they stand: {places}" + "; …" * int(odd.sum() > _NAMED),
            stacklevel=2,
        )


def _choice(rows: pd.DataFrame, at: int) -> str:
    return f"{whose(rows, at)}, period {rows.period.iloc[at]}"


def _place(rows: pd.DataFrame, at: int) -> str:
    choice = _choice(rows, at)
    number = rows.attrs.get(SOURCE_ROWS, {}).get(choice)
    return f"row {number} ({choice})" if number else f"the row of {choice}"

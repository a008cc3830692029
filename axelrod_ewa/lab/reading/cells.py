"""The meaning of cells: text, labels and periods. Errors name the row, which is the index."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError

# How R, pandas, Stata, SQL and spreadsheets write an empty cell.
_NO_VALUE = {"NA", "N/A", "#N/A", "NaN", "nan", "<NA>", "NULL", "."}


@dataclass(frozen=True)
class Labelled:
    """A number in a Stata file, with its value label."""

    code: float
    label: str

    def __str__(self) -> str:
        return self.label


def refuse(bad: pd.Series, problem: Callable[[int], str]) -> None:
    """Raise for the first bad row. ``problem`` describes it, given its position."""
    if bad.any():
        first, more = int(bad.to_numpy().argmax()), int(bad.sum()) - 1
        others = f" ({more:,} more like it)" if more else ""
        raise InputError(f"row {bad.index[first]}: {problem(first)}{others}")


def as_list(values: object) -> list[Any]:
    """A keyword's one value or several, or none for None."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(values)
    return [] if values is None else [values]


def as_text(column: pd.Series, named: Collection[object] = (), coded: bool = False) -> pd.Series:
    """Cells as trimmed text, empty where there is no value, with 7.0 as 7 and 1,5 as 1.5.

    Value labels give way to their codes if ``coded``, or if the user ``named`` a code.
    """
    at, distinct = pd.factorize(column)
    values = distinct.to_numpy()
    texts = [*map(trimmed, values)]
    if len(values) and isinstance(values[0], Labelled):
        codes = [trimmed(value.code) for value in values]
        if coded or (set(map(folded, named)) - set(map(folded, texts))) & set(codes):
            texts = codes
    texts = np.array([*texts, ""], dtype=object)[at]
    return pd.Series(texts, column.index, dtype=object, name=column.name)


def mapped(text: pd.Series, function: Callable[[str], object], dtype: type = object) -> pd.Series:
    """``function`` of each cell, called once for each distinct one."""
    at, distinct = pd.factorize(text.to_numpy())
    return pd.Series(np.array([*map(function, distinct)], dtype)[at], text.index, dtype, text.name)


def is_empty(text: pd.Series) -> pd.Series:
    """Several times as fast as a comparison with the empty string."""
    return pd.Series(~text.to_numpy(object).astype(bool), text.index)


def has_value_labels(column: pd.Series) -> bool:
    categories = getattr(column.dtype, "categories", [])
    return len(categories) > 0 and isinstance(categories[0], Labelled)


def folded(cell: object) -> str:
    """A value as it is compared with what the user named."""
    text = "" if cell is None else trimmed(cell).casefold()
    return {"true": "1", "false": "0"}.get(text, text)


def is_among(text: pd.Series, values: Iterable[object]) -> pd.Series:
    wanted = set(map(folded, values))
    return text.isin([cell for cell in text.unique() if folded(cell) in wanted])


def trimmed(cell: object) -> str:
    text = str(cell)
    if text.isascii() and text.isalnum():  # as most cells are
        return "" if text in _NO_VALUE else text
    text = unicodedata.normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "")
    text = " ".join(text.split())
    # The exponent must have its sign, since 1234e567 may be an id.
    if re.fullmatch(r"-?\d(\.\d+)?[eE]\+0\d", text):
        text = f"{float(text):.12g}"
    # Three decimals stay as they are, since 1,000 and 1.000 may be a thousand.
    if decimal := re.fullmatch(r"(-?\d+)[.,](\d\d?)", text):
        return f"{decimal[1]}.{decimal[2]}" if int(decimal[2]) else decimal[1]
    return "" if text in _NO_VALUE else text


def labels(text: pd.Series) -> pd.Series:
    """Identifiers, in one letter case each, and as numbers if that changes no spelling."""
    codes, spellings = pd.factorize(text)
    usual: dict[str, str] = {}
    for _, spelling in sorted(zip(-np.bincount(codes), spellings, strict=True)):
        usual.setdefault(spelling.casefold(), spelling)
    values = pd.Series([usual[spelling.casefold()] for spelling in spellings])
    numbers = pd.to_numeric(values, errors="coerce")
    if numbers.notna().all() and list(map(trimmed, numbers)) == list(values):
        values = numbers
    return values.take(codes).set_axis(text.index)


def natural(text: str) -> str:
    """A key that sorts as people count: game 2 before game 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text)


def whole_numbers(text: pd.Series) -> pd.Series:
    numbers = mapped(text, lambda cell: int(cell) if re.fullmatch(r"\d{1,9}", cell) else -1, int)
    refuse(
        numbers < 0,
        lambda at: f"{text.name} must be a whole number from 0, not {reprlib.repr(text.iloc[at])}",
    )
    return numbers

"""The meaning of cells: labels, periods and moves. Errors name the row, which is the index."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

_SYNONYMS = {
    **dict.fromkeys(["cooperate", "cooperates", "cooperated", "cooperation", "coop"], "c"),
    **dict.fromkeys(["defect", "defects", "defected", "defection"], "d"),
    "true": "1",
    "false": "0",
}
# How R, pandas, Stata, SQL and spreadsheets write an empty cell.
_NO_VALUE = {"NA", "N/A", "#N/A", "NaN", "nan", "<NA>", "NULL", "."}


def refuse(bad: pd.Series, problem: Callable[[int], str]) -> None:
    """Raise for the first bad row. ``problem`` describes it, given its position."""
    if bad.any():
        first, more = int(bad.to_numpy().argmax()), int(bad.sum()) - 1
        others = f" ({more:,} more like it)" if more else ""
        raise ValueError(f"row {bad.index[first]}: {problem(first)}{others}")


def as_text(column: pd.Series) -> pd.Series:
    """Cells as trimmed text, empty where there is no value, with 7.0 as 7 and 1,5 as 1.5."""
    codes, values = pd.factorize(column)
    texts = np.array([*map(trimmed, values.to_numpy()), ""], dtype=object)
    return pd.Series(texts[codes], column.index, dtype=object, name=column.name)


def trimmed(cell: object) -> str:
    text = unicodedata.normalize("NFC", str(cell)).replace("\u200b", "").replace("\ufeff", "")
    text = " ".join(text.split())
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


def in_natural_order(label: pd.Series) -> pd.Series:
    """Labels that sort as people count: game 2 before game 10."""
    if pd.api.types.is_numeric_dtype(label):
        return label
    order = sorted(label.unique(), key=lambda text: re.sub(r"\d+", lambda n: n[0].zfill(20), text))
    return label.astype(pd.CategoricalDtype(order, ordered=True))


def whole_numbers(text: pd.Series) -> pd.Series:
    codes, spellings = pd.factorize(text)
    numbers = np.array([int(s) if re.fullmatch(r"\d{1,9}", s) else -1 for s in spellings])[codes]
    refuse(
        pd.Series(numbers < 0, text.index),
        lambda at: f"{text.name} must be a whole number from 0, not {reprlib.repr(text.iloc[at])}",
    )
    return pd.Series(numbers, text.index)


def moves(
    columns: Mapping[str, pd.Series], cooperate: object, defect: object
) -> dict[str, pd.Series]:
    """Each column as 0 for C, 1 for D and -1 for an empty cell. All share one coding."""
    counts = pd.concat(text.value_counts() for text in columns.values()).drop("", errors="ignore")
    words = {cell: _word(cell) for cell in counts.index}
    seen = list(counts.groupby(words).sum().sort_values(ascending=False, kind="stable").index)
    coding = _coding(seen, cooperate, defect)
    codes = {"": -1} | {cell: coding.index(word) for cell, word in words.items() if word in coding}
    return {role: _coded(text, codes, coding) for role, text in columns.items()}


def _coded(text: pd.Series, codes: Mapping[str, int], coding: Sequence[str]) -> pd.Series:
    coded = text.map(codes)
    refuse(
        coded.isna(),
        lambda at: (
            f"{text.name} is {reprlib.repr(text.iloc[at])}, "
            f"a third action beside {coding[0]!r} and {coding[1]!r}"
        ),
    )
    return coded.astype(np.int8)


def _word(cell: object) -> str:
    word = trimmed(cell).casefold()
    return _SYNONYMS.get(word, word)


def _coding(seen: Sequence[str], cooperate: object, defect: object) -> tuple[str, str]:
    """The words for C and for D, given the words seen, commonest first."""
    found = f"the actions are {reprlib.repr(sorted(seen))}"
    if cooperate is None:
        # In A/B/C or D/U (down, up) the letters mean something else.
        if defect is not None or not ({"c", "d"} <= set(seen) or {"c", "d"} >= set(seen)):
            raise ValueError(f"{found}; say which is cooperation with cooperate")
        return "c", "d"
    kind = _word(cooperate)
    if defect is not None:
        if _word(defect) == kind:
            raise ValueError(f"cooperate and defect are both {kind!r}")
        return kind, _word(defect)
    if kind == "c" and "d" in seen:
        return "c", "d"
    if kind not in seen:
        raise ValueError(
            f"cooperate is {kind!r}, but {found}; if nobody cooperated, give defect as well"
        )
    return kind, next((word for word in seen if word != kind), "")

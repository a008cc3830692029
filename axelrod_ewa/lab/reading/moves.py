"""Which words mean C and D, and which mean the row and the column."""

import reprlib
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.games import SEATS
from axelrod_ewa.lab.reading.cells import as_list, folded, is_among, mapped, refuse

_SYNONYMS = {
    **dict.fromkeys(["cooperate", "cooperates", "cooperated", "cooperation", "coop"], "c"),
    **dict.fromkeys(["defect", "defects", "defected", "defection"], "d"),
}
_PLAIN = {"c": 0, "d": 1}


def coded_moves(
    columns: Mapping[str, pd.Series], cooperate: object, defect: object, series: Sequence[pd.Series]
) -> dict[str, pd.Series]:
    """Each column as 0 for C, 1 for D and -1 for an empty cell.

    ``series`` tells one subject's supergame from the next.
    """
    kind, unkind = ([*dict.fromkeys(map(_word, as_list(each)))] for each in (cooperate, defect))
    if both := set(kind) & set(unkind):
        raise InputError(f"cooperate and defect are both {min(both)!r}")
    words = {role: mapped(text, _word) for role, text in columns.items()}
    # One column may spell its moves out while another codes them.
    plain = {role for role, text in columns.items() if explains_itself(text)}
    if plain == set(columns) or "d" in kind or "c" in unkind:
        plain = set()
    others = [role for role in columns if role not in plain]
    counts = pd.concat([words[role] for role in others]).value_counts().drop("", errors="ignore")
    coding = _coding(list(counts.index), kind, unkind)
    coded = {
        role: _coded(text, words[role], _PLAIN if role in plain else coding)
        for role, text in columns.items()
    }
    if not unkind and sum(coding.values()) > 1:
        for role in others:
            _refuse_two_defections(words[role].where(coded[role] == 1), series)
    return coded


def explains_itself(text: pd.Series) -> bool:
    cells = set(text.unique()) - {""}
    return set(map(_word, cells)) == set(_PLAIN) or all(folded(cell) in _SYNONYMS for cell in cells)


def named_seats(text: pd.Series, row: object) -> pd.Series:
    """Each cell as "row" or "column", given the word or words for the row."""
    seats = text.str.casefold()
    seen = f"the seats are {reprlib.repr(sorted(seats.unique()))}"
    if not as_list(row):
        refuse(~seats.isin(SEATS), lambda _: f"{seen}; say which is the row player's with row")
        return seats
    is_row = is_among(text, as_list(row))
    if not is_row.any():
        raise InputError(f"row is {row!r}, but {seen}")
    columns = seats[~is_row].value_counts().index[: seats[is_row].nunique()]
    refuse(
        ~is_row & ~seats.isin(columns),
        lambda at: f"{text.name} is {reprlib.repr(text.iloc[at])}, a third seat; {seen}",
    )
    return is_row.map({True: SEATS[0], False: SEATS[1]})


def _word(cell: object) -> str:
    return _SYNONYMS.get(folded(cell), folded(cell))


def _coding(seen: list[str], kind: list[str], unkind: list[str]) -> dict[str, int]:
    """The move that each word means, given the words seen, commonest first."""
    found = f"the actions are {reprlib.repr(sorted(seen))}"
    if not kind:
        # In A/B/C or D/U (down, up) the letters mean something else.
        if unkind or not (set(_PLAIN) <= set(seen) or set(_PLAIN) >= set(seen)):
            raise InputError(f"{found}; say which is cooperation with cooperate")
        return _PLAIN
    if not unkind:
        if kind == ["c"] and "d" in seen:
            return _PLAIN
        used = [word for word in kind if word in seen]
        if not used:
            raise InputError(
                f"cooperate is {' or '.join(map(repr, kind))}, but {found}; "
                "if nobody cooperated, give defect as well"
            )
        unkind = [word for word in seen if word not in kind][: len(used)]
    return dict.fromkeys(kind, 0) | dict.fromkeys(unkind, 1)


def _coded(text: pd.Series, words: pd.Series, coding: Mapping[str, int]) -> pd.Series:
    coded = mapped(words, {**coding, "": -1}.get, float)
    refuse(
        coded.isna(),
        lambda at: (
            f"{text.name} is {reprlib.repr(text.iloc[at])}, a third action beside "
            f"{' and '.join(map(repr, coding))}; list every word in cooperate and defect, "
            "or leave such rows out with where"
        ),
    )
    return coded.astype(np.int8)


def _refuse_two_defections(defections: pd.Series, series: Sequence[pd.Series]) -> None:
    """Each game has its own word for D. Two in one supergame may be a move and a time-out."""
    first = defections.groupby([each.to_numpy() for each in series]).transform("first")
    refuse(
        defections.notna() & (defections != first),
        lambda at: (
            f"{defections.name} has both {first.iloc[at]!r} and {defections.iloc[at]!r} in one "
            "supergame; if both mean defection, list them in defect"
        ),
    )

"""Periods into supergames, and supergames into the order in which they were played."""

import reprlib
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from axelrod_ewa.lab.reading.cells import natural, refuse
from axelrod_ewa.lab.reading.columns import Text, are_numbered
from axelrod_ewa.lab.reading.matching import starts, subject_key, whose
from axelrod_ewa.lab.reading.selection import RowStatus


def in_natural_order(label: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(label):
        return label
    return label.astype(pd.CategoricalDtype(sorted(label.unique(), key=natural), ordered=True))


def in_order(rows: pd.DataFrame, text: Text, first_periods: Sequence[int]) -> pd.DataFrame:
    """The rows sorted, with each supergame's periods counted from 1, none missing or repeated.

    ``text`` still has the rows that were left out, and each row's "place" is its position there.
    The file's own period stays as "clock".
    """
    key = [*subject_key(rows), "supergame"]
    rows = rows.sort_values([*key, "period"], kind="stable")
    period, first = rows.period, starts(rows, key)
    step = period.diff()
    refuse(
        ~first & (step == 0),
        lambda at: (
            f"duplicate of row {rows.index[at - 1]}, period {period.iloc[at]} of "
            f"{whose(rows, at)}; if ids or periods start again, name the session or supergame "
            "column, or keep one part with where"
        ),
    )
    refuse(
        ~first & (step > 1),
        lambda at: (
            f"a gap before period {period.iloc[at]}: {whose(rows, at)} has no period "
            f"{period.iloc[at - 1] + 1}"
            + ("" if "supergame" in text else "; if a new supergame begins, name that column")
        ),
    )
    ends = period[first.shift(-1, fill_value=True)].to_numpy()
    _check_openings(rows[first].assign(end=ends), text, first_periods)
    counted = period.groupby(first.cumsum().to_numpy()).cumcount() + 1
    return rows.assign(clock=period, period=counted)


def in_order_of_play(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with supergames whose labels sort as they were played.

    The order comes from periods that are counted on, or else from ordered categories and labels
    with numbers, or else from the file's own order. Failing that, they are unordered categories.
    """
    if "rank" not in rows:
        return rows
    subject, first = subject_key(rows), rows.period == 1
    who = starts(rows, subject).cumsum().to_numpy()
    which = first.cumsum().to_numpy()
    if (who == which).all():
        return rows
    ranks = list(rows["rank"].unique())
    by_words = False
    if not rows.duplicated([*subject, "clock"]).any():
        when = (rows.clock - rows.period).to_numpy()
    elif are_numbered(ranks):
        numbers = pd.to_numeric(pd.Series(ranks), errors="coerce")
        order = numbers if numbers.notna().all() else pd.Series(map(natural, ranks)).str.casefold()
        when = (
            rows["rank"].map(dict(zip(ranks, order.rank(method="dense"), strict=True))).to_numpy()
        )
    else:
        by_words, when = True, _place_in_file(rows, who, which)
        if when is None:
            return rows.assign(supergame=rows.supergame.astype("category").cat.as_unordered())
    if _rises(when, who):
        return rows

    labels = rows.supergame.astype(object)
    order = pd.Series(when).groupby(labels.to_numpy()).mean().sort_values(kind="stable").index
    rows = rows.assign(supergame=pd.Categorical(labels, order, ordered=True))
    sorting = np.lexsort((rows.period, when, who))
    rows, when, who = rows.iloc[sorting], when[sorting], who[sorting]
    if by_words:
        met = reprlib.repr(list(rows.supergame.unique()))
        warnings.warn(f"supergames are taken in the order of the rows: {met}", stacklevel=3)
    if _rises(rows.supergame.cat.codes.to_numpy(), who):
        return rows
    # Subjects met the labels in different orders, so only numbers can sort for all of them.
    numbers = pd.Series(when).groupby(_sessions(rows)).rank(method="dense")
    return rows.assign(supergame=numbers.to_numpy(np.int64))


def _rises(values: np.ndarray, who: np.ndarray) -> bool:
    return bool(((np.diff(values) >= 0) | (np.diff(who) != 0)).all())


def _sessions(rows: pd.DataFrame) -> np.ndarray:
    return starts(rows, subject_key(rows)[:-1]).cumsum().to_numpy()


def _place_in_file(rows: pd.DataFrame, who: np.ndarray, which: np.ndarray) -> np.ndarray | None:
    """Each supergame's place among its subject's, if the file has them one after another."""
    began = rows.line.groupby(which).transform("first").to_numpy()
    sorting = np.lexsort((rows.period, began, who))
    if not _rises(rows.line.to_numpy()[sorting], who[sorting]):
        return None
    return pd.Series(began).groupby(who).rank(method="dense").to_numpy()


def _check_openings(games: pd.DataFrame, text: Text, first_periods: Sequence[int]) -> None:
    """Each supergame, given by its first row and its "end", must be there from its beginning."""
    subject = subject_key(games)
    games = games.sort_values([*subject, "period"], kind="stable")
    period, opening = games.period, starts(games, subject)
    earliest = period.groupby(_sessions(games)).transform("min")
    expected = earliest.clip(upper=1)
    following = games.end.shift(fill_value=0) + 1
    counted_on = (opening | (period >= following)).all()
    if counted_on:  # as oTree counts rounds, through all supergames
        expected = expected.where(opening, following)
    whole = (period == expected) | period.isin(first_periods)
    if counted_on and not whole.all():
        after_other, after_own = (each[games.place] for each in _what_precedes(text))
        together = period == earliest
        late = opening & together & (not opening.all())
        whole |= ~after_own & (late | after_other & (together | ("supergame" in text)))

    def problem(at: int) -> str:
        gap = f"a gap before period {period.iloc[at]}: {whose(games, at)}"
        advice = "; if a supergame does begin there, give that period as first_period"
        if counted_on and "session" not in games and earliest.iloc[at] > 1:
            advice += ", or name the session column if sessions differ in this"
        return f"{gap} has no period {expected.iloc[at]}{advice}"

    refuse(~whole, problem)


def _what_precedes(text: Text) -> tuple[np.ndarray, np.ndarray]:
    """Whether each row's previous period is in another part of the file, or in its own."""
    roles = [role for role in ("session", "subject", "treatment", "supergame") if role in text]
    rows = pd.DataFrame({role: text[role].str.casefold().to_numpy() for role in roles})
    rows["period"] = pd.to_numeric(text["period"], errors="coerce").to_numpy(float)
    who: list[str] = [role for role in ("session", "subject") if role in text]
    if "supergame" not in text:  # then ``where`` is what marks the parts
        rows["unwanted"] = (text["status"] == RowStatus.UNWANTED).to_numpy()

    def follows(key: list[str], among: pd.DataFrame) -> np.ndarray:
        before = pd.MultiIndex.from_frame(among[key].assign(period=among.period + 1))
        return pd.MultiIndex.from_frame(rows[[*key, "period"]]).isin(before)

    parts = rows.dropna().drop_duplicates()
    restarts = parts.duplicated([*who, "period"]).groupby([parts[role] for role in who])
    counted_on = parts[~restarts.transform("any")]
    return follows(who, counted_on), follows(list(rows.columns.drop("period")), parts)

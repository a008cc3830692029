"""How rows fit together: periods into supergames, and subjects into pairs."""

import numpy as np
import pandas as pd

from axelrod_ewa.lab.reading.cells import refuse


def present(rows: pd.DataFrame, *names: str) -> list[str]:
    return [name for name in names if name in rows]


def subject_key(rows: pd.DataFrame) -> list[str]:
    """The columns that tell subjects apart, since ids may repeat across sessions."""
    return present(rows, "treatment", "session", "subject")


def starts(rows: pd.DataFrame, key: list[str]) -> pd.Series:
    """Whether each of the sorted rows is the first with its ``key``."""
    return (rows[key] != rows[key].shift()).any(axis=1)


def in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows sorted, with each supergame's periods counted from 1, none missing or repeated."""
    subject = subject_key(rows)
    rows = rows.sort_values([*subject, "supergame", "period"], kind="stable")
    period, first = rows.period, starts(rows, [*subject, "supergame"])
    step = period.diff()

    def whose(at: int) -> str:
        # In full, since a mistyped label looks like a gap.
        return ", ".join(f"{name} {rows[name].iloc[at]}" for name in [*subject, "supergame"])

    refuse(
        ~first & (step == 0),
        lambda at: (
            f"duplicate of row {rows.index[at - 1]}, period {period.iloc[at]} of {whose(at)}; "
            "if ids or periods start again, name the session or supergame column"
        ),
    )
    # oTree counts rounds on through all supergames.
    opening = starts(rows, subject)
    if not (opening | (step == 1)).all():
        opening = first
    sessions = [rows[name] for name in subject[:-1]] or np.zeros(len(rows))
    origin = period.groupby(sessions).transform("min").clip(upper=1)
    expected = origin.where(opening, period.shift(fill_value=0) + 1)
    refuse(
        period != expected,
        lambda at: (
            f"a gap before period {period.iloc[at]}: {whose(at)} has no period {expected.iloc[at]}"
        ),
    )
    return rows.assign(period=period.groupby(first.cumsum().to_numpy()).cumcount() + 1)


def with_partners(rows: pd.DataFrame) -> pd.DataFrame:
    """The sorted rows with each one's partner and the partner's move, by partner or group id."""
    moment = present(rows, "treatment", "session", "supergame", "period")
    facing = _by_partner(rows, moment) if "partner" in rows else _by_group(rows, moment)
    partner, move = rows.subject.iloc[facing].array, rows.executed.to_numpy()[facing]
    rows = rows.assign(partner=partner)
    refuse(
        (rows.period > 1) & starts(rows, ["partner"]),
        lambda at: (
            f"subject {rows.subject.iloc[at]} changes partner within a supergame; "
            "name the supergame column"
        ),
    )
    if "seat" in rows:
        refuse(rows.seat == rows.seat.to_numpy()[facing], lambda _: "both players have one seat")
    if "other_action" in rows:
        refuse(
            (rows.other_action >= 0) & (move >= 0) & (rows.other_action != move),
            lambda at: (
                f"the partner's move disagrees with the partner's own row {rows.index[facing[at]]}"
                "; if moves were noisy, name the executed column"
            ),
        )
        move = np.maximum(move, rows.other_action)
    return rows.assign(other_action=move)


def _by_partner(rows: pd.DataFrame, moment: list[str]) -> np.ndarray:
    own, other = (pd.MultiIndex.from_frame(rows[[*moment, who]]) for who in ("subject", "partner"))
    facing, here = own.get_indexer(other), np.arange(len(rows))
    refuse(
        pd.Series(facing < 0, rows.index),
        lambda at: (
            f"partner {rows.partner.iloc[at]} has no row for this period; "
            "if a row holds a whole pair, name that column as other_subject"
        ),
    )
    refuse(
        pd.Series((facing[facing] != here) | (facing == here), rows.index),
        lambda at: (
            f"subject {rows.subject.iloc[at]} and partner {rows.partner.iloc[at]} "
            f"(row {rows.index[facing[at]]}) are not each other's partners"
        ),
    )
    return facing


def _by_group(rows: pd.DataFrame, moment: list[str]) -> np.ndarray:
    here = pd.Series(np.arange(len(rows)), rows.index)
    groups = here.groupby(rows.groupby([*moment, "group"], observed=True).ngroup().to_numpy())
    size = groups.transform("size")
    refuse(
        size != 2,
        lambda at: (
            f"group {rows.group.iloc[at]} needs 2 subjects in this period, and has {size.iloc[at]}"
            + ("; if group ids repeat, name the session column" if size.iloc[at] > 2 else "")
        ),
    )
    return (groups.transform("sum") - here).to_numpy()

"""How rows fit together: whose each is, and who played whom."""

import warnings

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
    is_first = np.zeros(len(rows), bool)
    for name in key:
        codes = pd.factorize(rows[name])[0]
        is_first |= (np.diff(codes, prepend=-1) != 0) | (codes < 0)  # an empty cell equals none
    return pd.Series(is_first, rows.index)


def whose(rows: pd.DataFrame, at: int) -> str:
    """A row's supergame, in full, since a mistyped label looks like a gap."""
    return ", ".join(f"{name} {rows[name].iloc[at]}" for name in [*subject_key(rows), "supergame"])


def with_partners(rows: pd.DataFrame, supergames_named: bool) -> pd.DataFrame:
    """The sorted rows with each one's partner and the partner's move, by partner or group id."""
    moment = present(rows, "treatment", "session", "supergame", "period")
    facing = _by_partner(rows, moment) if "partner" in rows else _by_group(rows, moment)
    partner, move = rows.subject.iloc[facing].array, rows.executed.to_numpy()[facing]
    rows = rows.assign(partner=partner)
    if not supergames_named and _are_strangers(rows):
        warnings.warn("partners are new in every period, so each is a supergame", stacklevel=3)
        moments = rows.groupby(["supergame", "period"], observed=True).ngroup()
        rows = rows.assign(supergame=moments + 1, period=1).drop(columns="rank", errors="ignore")
    refuse(
        (rows.period > 1) & starts(rows, ["partner"]),
        lambda at: (
            f"subject {rows.subject.iloc[at]} changes partner within a supergame; "
            "name the supergame column, which is the period's if partners are drawn every period"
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


def _are_strangers(rows: pd.DataFrame) -> bool:
    """Whether most subjects change partner in every period. Chance reunites a few."""
    changing = starts(rows, ["partner"]).groupby(rows.period.to_numpy()).mean().iloc[1:]
    return len(changing) > 1 and bool((changing > 0.5).all())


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

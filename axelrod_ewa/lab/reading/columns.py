"""Which column of a laboratory's table plays which role."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from axelrod_ewa.lab.reading.cells import as_text, refuse
from axelrod_ewa.lab.reading.sources import positions

Columns: TypeAlias = str | Sequence[str] | None

OTREE = {
    "subject": "participant.code",
    "session": "session.code",
    "group": "group.id_in_subsession",
    "period": "subsession.round_number",
}
IDENTIFIERS = ("treatment", "session", "subject", "supergame", "partner", "group")
_PARTNER_ROLES = ("other_action", "last_other_action", "other_subject", "partner", "group")
# A column called "seat" is more often a place in the room than a place in the game.
_NEVER_ASSUMED = ("seat",)


def sought(asked: Mapping[str, Columns]) -> dict[str, list[str]]:
    """The names that each role may have in the header."""
    return {
        role: [role, OTREE.get(role, role)] if names is None else _listed(names)
        for role, names in asked.items()
    }


def by_role(table: pd.DataFrame, asked: Mapping[str, Columns]) -> dict[str, pd.Series]:
    """The text of each role's column, without empty rows and unplayed rounds."""
    places = _places(table, asked)
    texts = {at: as_text(table.iloc[:, at]) for each in places.values() for at in each}
    filled = np.any([text != "" for text in texts.values()], axis=0)
    if all(positions(table.columns, OTREE[role]) for role in ("subject", "period")):
        moment = [
            texts[at] for role in ("session", "period", "group") for at in places.get(role, [])
        ]
        filled &= _finished(texts[places["action"][0]], moment if "group" in places else [])
    if not filled.any():
        raise ValueError("there are no rows of play under the header")
    columns = {}
    for role, (first, *rest) in places.items():
        columns[role] = texts[first][filled]
        for at in rest:
            part = texts[at][filled]
            joined = (columns[role] + "/" + part).where((columns[role] != "") & (part != ""), "")
            columns[role] = joined.rename(f"{columns[role].name} or {part.name}")
    return columns


def require(text: pd.Series, empty: pd.Series) -> None:
    refuse(empty, lambda _: f"a gap: {text.name} is empty")


def _finished(action: pd.Series, group: list[pd.Series]) -> np.ndarray:
    """oTree exports every round that was set up. These were played, by the partner too."""
    acted = action != ""
    if group:
        members = acted.groupby([each.to_numpy() for each in group])
        acted &= (members.transform("sum") != 1) | (members.transform("size") == 1)
    return acted.to_numpy()


def _listed(names: object) -> list[str]:
    return [str(name) for name in (names if isinstance(names, list | tuple) else [names])]


def _places(table: pd.DataFrame, asked: Mapping[str, Columns]) -> dict[str, list[int]]:
    header = [str(name) for name in table.columns]
    shown = reprlib.Repr()
    shown.maxlist, shown.maxstring = 40, 60
    available = f"the columns are {shown.repr(header)}"

    def place(role: str, name: str) -> int:
        found = positions(header, name)
        if len(found) != 1:
            problem = "more than one column" if found else "no column"
            raise ValueError(f"there is {problem} {name!r} for {role}; {available}")
        return found[0]

    candidates = sought(asked)
    places = {
        role: [place(role, name) for name in candidates[role]]
        for role, names in asked.items()
        if names is not None and candidates[role]
    }
    taken = {at for each in places.values() for at in each}
    told_of_partner = not places.keys().isdisjoint(_PARTNER_ROLES)
    for role in asked:
        if asked[role] is not None or role in _NEVER_ASSUMED:
            continue
        if role in _PARTNER_ROLES and told_of_partner:
            continue
        if role == "group" and not places.keys().isdisjoint(_PARTNER_ROLES):
            continue
        for name in candidates[role]:
            if set(positions(header, name)) - taken:
                places[role] = [place(role, name)]
                break

    missing = [role for role in ("subject", "period", "action") if role not in places]
    if places.keys().isdisjoint(_PARTNER_ROLES):
        missing.append("one of other_action, last_other_action, partner or group")
    if missing:
        raise ValueError(f"say which column is {', which is '.join(missing)}; {available}")
    if "other_subject" in places and "other_action" not in places:
        raise ValueError("with one row a pair, other_subject needs other_action")
    for role in ("other_action", "last_other_action", "last_action"):
        if places.get(role) == places["action"]:
            raise ValueError(f"action and {role} are the same column")
    return places

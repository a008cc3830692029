"""Which column of a laboratory's table plays which role."""

import re
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import wide, ztree
from axelrod_ewa.lab.reading.cells import as_list, as_text, has_value_labels, natural, refuse
from axelrod_ewa.lab.reading.guessing import PARTNER_ROLES, missing_column
from axelrod_ewa.lab.reading.headers import positions

Asked: TypeAlias = Mapping[str, object]
Text: TypeAlias = dict[str, pd.Series]

FILE = "file"
EXTRA = "keeping "  # begins the role of a column that is only carried along
OTREE = {
    "subject": "participant.code",
    "session": "session.code",
    "group": "group.id_in_subsession",
    "period": wide.ROUND,
    "payoff": "player.payoff",
}
_ZTREE = {"session": ztree.SESSION, "supergame": ztree.RUN, "payoff": "Profit"}
IDENTIFIERS = ("treatment", "session", "subject", "supergame", "partner", "group")
# A column called "seat" is more often a place in the room than a place in the game.
_NEVER_ASSUMED = ("seat",)


def sought(asked: Asked, usual: Mapping[str, str] = OTREE) -> dict[str, list[str]]:
    """The names that each role may have in the header."""
    return {
        role: [*dict.fromkeys([role, usual.get(role, role)])]
        if names is None
        else [str(name) for name in as_list(names) if name != ""]
        for role, names in asked.items()
    }


def by_role(
    table: pd.DataFrame, asked: Asked, values: Mapping[str, list[object]], wanted: np.ndarray
) -> Text:
    """The text of each role's column, and as "rank" what its supergames sort by.

    ``values`` holds what the user said that a role's cells may be, and ``wanted`` marks the rows
    that ``where`` keeps.
    """
    columns = {
        role: [table.iloc[:, at] for at in places]
        for role, places in _places(table, asked, wanted).items()
    }
    ids = [columns[role][0] for role in ("subject", "partner", "other_subject") if role in columns]
    # Labels cannot be matched with another column's bare numbers.
    bare_ids = any(pd.api.types.is_numeric_dtype(each) for each in ids)

    def text(role: str, column: pd.Series) -> pd.Series:
        coded = bare_ids and any(column is each for each in ids)
        if role in ("period", "payoff", "other_payoff") and has_value_labels(column):
            coded = pd.to_numeric(as_text(column).replace("", "0"), errors="coerce").isna().any()
        return as_text(column, values.get(role, ()), coded)

    texts = {role: _joined([text(role, each) for each in parts]) for role, parts in columns.items()}
    if "supergame" in columns:
        texts["rank"] = _joined([_rank(each) for each in columns["supergame"]])
    return texts


def require(text: pd.Series, empty: pd.Series) -> None:
    refuse(empty, lambda _: f"a gap: {text.name} is empty")


def are_numbered(labels: list[str]) -> bool:
    """Whether labels show their own order, being single letters or alike but for their numbers."""
    shapes = {re.sub(r"-?\d+(\.\d+)?", "0", label.casefold()) for label in labels if label}
    return len(shapes) <= 1 or all(len(shape) == 1 and shape.isalpha() for shape in shapes)


def _joined(parts: list[pd.Series]) -> pd.Series:
    joined = parts[0]
    for part in parts[1:]:
        both = (joined + "/" + part).where((joined != "") & (part != ""), "")
        joined = both.rename(f"{joined.name} or {part.name}")
    return joined


def _rank(column: pd.Series) -> pd.Series:
    """A column's text, or its categories' places where they were put in an order."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return as_text(column)
    names = [str(each) for each in column.cat.categories]
    alphabetical = names in (sorted(names), sorted(names, key=str.casefold))
    # Stata's encode and R's factor put game 10 before game 2, which nobody means.
    by_default = alphabetical and names != sorted(names, key=natural) and are_numbered(names)
    arranged = column.cat.ordered or not (alphabetical or are_numbered(names))
    places = column.cat.codes.where(column.notna())
    return as_text(places if arranged and not by_default else column)


def _is_one_log(table: pd.DataFrame, places: Mapping[str, list[int]]) -> bool:
    """Whether a file without ids can be one subject's, since no period has two of its moves."""
    if not positions(table.columns, FILE) or not {"period", "action"} <= places.keys():
        return False
    moment = [at for role in ("treatment", "supergame", "period") for at in places.get(role, [])]
    acted = (as_text(table.iloc[:, places["action"][0]]) != "").to_numpy()
    return not table.iloc[acted, moment].duplicated().any()


def _places(table: pd.DataFrame, asked: Asked, wanted: np.ndarray) -> dict[str, list[int]]:
    header = [str(name) for name in table.columns]
    candidates = sought(asked, _ZTREE if ztree.SESSION in header else OTREE)
    places: dict[str, list[int]] = {}
    problems = []

    def place(role: str, names: list[str]) -> None:
        found = [positions(header, name) for name in names]
        for name, each in zip(names, found, strict=True):
            if len(each) != 1:
                count = "more than one column" if each else "no column"
                problems.append(f"there is {count} {name!r} for {role}")
                return
        places[role] = [each[0] for each in found]

    named = [role for role in asked if asked[role] is not None and candidates[role]]
    for role in named:
        place(role, candidates[role])
    # Where partners are new in every period, the period's column numbers the supergames too.
    sharing = [role for role in places if role == "supergame" or role.startswith(EXTRA)]
    taken = {at for role, each in places.items() for at in each if role not in sharing}
    told_of_partner = not set(named).isdisjoint(PARTNER_ROLES)
    for role in sorted(asked, key=lambda role: role == "group"):
        if asked[role] is not None or role in _NEVER_ASSUMED:
            continue
        if role in PARTNER_ROLES and told_of_partner:
            continue
        if role == "group" and not places.keys().isdisjoint(PARTNER_ROLES):
            continue
        busy = taken if role == "period" else taken | set(places.get("supergame", ()))
        for name in candidates[role]:
            if set(positions(header, name)) - busy:
                place(role, [name])
                break

    if asked["subject"] is None and "subject" not in places and _is_one_log(table[wanted], places):
        place("subject", [FILE])
    missing = [role for role in ("subject", "period", "action") if role not in places]
    if places.keys().isdisjoint(PARTNER_ROLES):
        missing.append("one of other_action, last_other_action, partner or group")
    if problems or missing:
        problem = "; ".join(problems) or f"say which column is {', which is '.join(missing)}"
        raise missing_column(problem, table, places, named)
    if "other_subject" in places and "other_action" not in places:
        raise InputError("with one row a pair, other_subject needs other_action")
    for role in ("other_action", "last_other_action", "last_action"):
        if places.get(role) == places["action"]:
            raise InputError(f"action and {role} are the same column")
    return places

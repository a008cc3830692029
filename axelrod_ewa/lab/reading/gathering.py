"""From any number of sources to the text of each role, with what becomes of each row."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.games import SEATS
from axelrod_ewa.lab.reading import selection
from axelrod_ewa.lab.reading.columns import EXTRA, FILE, Asked, Text, by_role, sought
from axelrod_ewa.lab.reading.headers import ADDED, positions
from axelrod_ewa.lab.reading.sequences import unpacked
from axelrod_ewa.lab.reading.sources import Source, load_source, named_sources
from axelrod_ewa.lab.reading.wide import lengthened

_TWO_SIDED = ("subject", "action", "executed", "payoff")


def gather(
    source: Source | Iterable[Source],
    asked: Asked,
    values: Mapping[str, list[object]],
    where: object,
    sheet: str | None,
    encoding: str,
) -> Text:
    """A row for each subject and period. "status" says if it is kept, and "line" where it stood."""
    wanted, candidates = selection.conditions(where), sought(asked)
    names = [*wanted, *(name for each in candidates.values() for name in each)]
    sources = named_sources(source)
    named = not isinstance(source, pd.DataFrame)
    tables, parts = [], []
    for name, each in sources.items():
        table = load_source(each, names, sheet, encoding)
        file = name if isinstance(each, pd.DataFrame) or name == str(each) else Path(each).name
        try:
            long = lengthened(table, candidates, [*names, *selection.FLAG_COLUMNS])
            table = unpacked(table, candidates) if long is None else long
            if named and not positions(table.columns, FILE):
                table = table.assign(**{FILE: name})
                table.attrs[ADDED] = FILE
            chosen = selection.wanted_rows(table, wanted)
            text = by_role(table, asked, values, chosen)
            text["status"] = selection.row_statuses(table, text, wanted, long is not None).where(
                chosen, selection.RowStatus.UNWANTED
            )
        except ValueError as error:
            if len(sources) > 1:
                error.args = (f"{file}: {error}",)
            raise
        if len(sources) > 1:
            rows = pd.Index([f"{row} of {file}" for row in table.index])
            text[FILE] = pd.Series(name, table.index, object, FILE)
            text = {role: column.set_axis(rows) for role, column in text.items()}
        tables.append(table)
        parts.append(text)
    selection.refuse_unknown_values(tables, wanted)
    text = _stacked(parts, asked)
    text["line"] = pd.Series(range(len(text["status"])), text["status"].index)
    return _one_row_a_subject(text)


def _stacked(parts: list[Text], asked: Asked) -> Text:
    if len(parts) == 1:
        return parts[0]
    text = {}
    for role, name in {role: each.name for part in parts for role, each in part.items()}.items():
        columns = [part.get(role, pd.Series("", part["status"].index, object)) for part in parts]
        text[role] = pd.concat(columns).rename(name)
    files = text.pop(FILE)
    kept = text["status"] == selection.RowStatus.KEPT
    subjects = pd.DataFrame({FILE: files, "subject": text["subject"]})[kept].drop_duplicates()
    one_each = subjects[FILE].is_unique and subjects.subject.is_unique
    in_supergames = "supergame" in text and positions(sought(asked)["supergame"], FILE)
    if "session" not in text and asked["session"] is None and not (one_each or in_supergames):
        text["session"] = files
    return text


def _one_row_a_subject(text: Text) -> Text:
    """Each pair's row twice: as the first player saw it, then as the second did."""
    if "other_subject" not in text:
        if "other_executed" in text:
            raise InputError(
                "other_executed is for one row a pair; other_action is the move as seen"
            )
        return {role: column for role, column in text.items() if role != "other_payoff"}
    for role in ("seat", "last_action", "last_other_action"):
        if role in text:
            raise InputError(f"{role} is for one row a subject, so it cannot go with other_subject")
    if ("executed" in text) != ("other_executed" in text):
        raise InputError("with one row a pair, give both executed and other_executed, or neither")
    sides = {role: (role, f"other_{role}") for role in _TWO_SIDED}
    sides["partner"] = ("other_subject", "subject")
    for role in ("treatment", "session", "supergame", "rank", "period", "status", "line"):
        sides[role] = (role, role)
    sides |= {role: (role, role) for role in text if role.startswith(EXTRA)}
    text = {"other_payoff": pd.Series("", text["line"].index, object, "payoff")} | text
    stacked = {
        role: pd.concat([text[own], text[other]]).rename(
            " or ".join(dict.fromkeys([str(text[own].name), str(text[other].name)]))
        )
        for role, (own, other) in sides.items()
        if own in text
    }
    seats = pd.Series(SEATS).repeat(len(text["subject"]))
    return stacked | {"seat": seats.set_axis(stacked["subject"].index)}

"""Tables with a column for each period, turned into tables with a row for each."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.headers import positions, spelling

# For each field, the position of its column in each (app or supergame, period).
Families: TypeAlias = dict[str, dict[tuple[str, int], int]]

APP, ROUND = "app", "subsession.round_number"
_OTREE = re.compile(r"(\w+)\.(\d+)\.((?:player|group|subsession)\..+)", re.IGNORECASE)
_GAP = r"[\W_]*"
_MARK = rf"(?:r|rd|round|p|per|period|t|trial)?{_GAP}"
_NUMBERS = {"{period}": r"(?P<period>\d+)", "{supergame}": r"(?P<part>\d+)"}


def lengthened(
    table: pd.DataFrame, sought: Mapping[str, Sequence[str]], names: Collection[str]
) -> pd.DataFrame | None:
    """The long form of a wide table, or None if the table is long already."""
    header = [str(name) for name in table.columns]
    if any(_is_column(header, name) for name in sought["action"]):
        return None
    if any(map(_OTREE.fullmatch, header)):
        return _from_otree(table, sought["action"], names)
    families = {name: found for name in names if (found := _family(header, name))}
    action = next((name for name in sought["action"] if name in families), None)
    # Beside a period column, move1 and move2 are more likely two players' moves.
    if action is None or any(_is_column(header, name) for name in sought["period"]):
        return None
    moments = sorted(families[action], key=lambda moment: (int(moment[0] or 0), moment[1]))
    numbered = {at for found in families.values() for at in found.values()}
    fixed = [at for at in range(len(header)) if at not in numbered]
    wanted = set(map(spelling, names))
    fixed = [
        at for at in fixed if spelling(header[at]) in wanted or not re.search(r"\d", header[at])
    ]
    return _melted(
        table, fixed, families, moments, "supergame" if moments[0][0] else None, "period"
    )


def stems(header: Sequence[str]) -> list[str]:
    """The numbered families of columns, each spelled as ``read_plays`` takes it."""
    counts = Counter(re.sub(r"\d+", "{}", name) for name in header if "{" not in name)
    marks = {1: ["{period}"], 2: ["{supergame}", "{period}"]}
    return [
        stem.replace("{}", "%s") % tuple(marks[stem.count("{}")])
        for stem, count in counts.items()
        if count > 1 and stem.count("{}") in marks and "%" not in stem
    ]


def _is_column(header: Sequence[str], name: str) -> bool:
    return "{" not in name and bool(positions(header, name))


def _family(header: Sequence[str], name: str) -> dict[tuple[str, int], int]:
    """The columns that ``name`` stands for: by its placeholders, or with a number at either end."""
    if _is_column(header, name):
        return {}
    pieces = re.findall(r"\{period\}|\{supergame\}|[^\W_]+", name)
    if any(pieces.count(mark) > 1 for mark in _NUMBERS):
        raise InputError(f"{name!r} may hold {{period}} and {{supergame}} once each")
    stem = _GAP.join(_NUMBERS.get(piece, piece) for piece in pieces)
    stem = stem.replace(rf"\d+){_GAP}(?P", r"\d+)[\W_]+(?P")
    number = _NUMBERS["{period}"]
    forms = [f"{stem}{_GAP}{_MARK}{number}", f"{_MARK}{number}{_GAP}{stem}"]
    if not _NUMBERS.keys().isdisjoint(pieces):
        forms = [stem]
    found: dict[tuple[str, int], int] = {}
    for form in forms:
        pattern = re.compile(f"{_GAP}{form}{_GAP}", re.IGNORECASE)
        for at, match in enumerate(map(pattern.fullmatch, header)):
            if match:
                numbers = match.groupdict()
                part = str(int(numbers["part"])) if "part" in numbers else ""
                moment = (part, int(numbers.get("period", -1)))
                if found.setdefault(moment, at) != at:
                    raise InputError(
                        f"{name!r} could be {header[found[moment]]!r} or {header[at]!r}; "
                        "spell it in full, with {period} for the number"
                    )
    return found


def _from_otree(table: pd.DataFrame, action: Sequence[str], names: Collection[str]) -> pd.DataFrame:
    header = [str(name) for name in table.columns]
    families: Families = defaultdict(dict)
    fixed, wanted = [], set(map(spelling, names))
    for at, name in enumerate(header):
        match = _OTREE.fullmatch(name)
        if match:
            app, period, field = match[1], int(match[2]), match[3]
            if families[field].setdefault((app, period), at) != at:
                raise InputError(f"there is more than one column {name!r}")
            for alias in (f"{app}.{field}", f"{app}.{{period}}.{field}"):
                if spelling(alias) in wanted:
                    families[alias][app, period] = at
        if not match or spelling(name) in wanted:
            fixed.append(at)
    fields = list(families)
    moves = [fields[at] for name in action for at in positions(fields, name)]
    # Without the move's name, the longest app gives the error its list of columns.
    moments = list(
        families[moves[0] if moves else max(fields, key=lambda each: len(families[each]))]
    )
    apps = list(dict.fromkeys(app for app, _ in moments))
    if moves and len(apps) > 1 and APP not in wanted:
        raise InputError(
            f"{moves[0]} is in the apps {apps}; choose one, as in '{apps[0]}.{moves[0]}', "
            f"or name {APP!r} as the supergame or treatment column"
        )
    used = {name: found for name, found in families.items() if not found.keys().isdisjoint(moments)}
    return _melted(table, fixed, used, moments, APP, ROUND)


def _melted(
    table: pd.DataFrame,
    fixed: list[int],
    families: Families,
    moments: list[tuple[str, int]],
    part: str | None,
    period: str,
) -> pd.DataFrame:
    # The last column is empty, and stands in where a field lacks a period.
    grid = np.column_stack([table.to_numpy(object), np.full(len(table), None)])
    columns = {}
    for name, found in families.items():
        places = [found.get((each, number), found.get((each, -1), -1)) for each, number in moments]
        columns[name] = grid[:, places].ravel()
    for label, values in zip((part, period), zip(*moments, strict=True), strict=True):
        if label and not positions(columns, label):
            columns[label] = np.tile(np.array(values, object), len(table))
    rows = np.arange(len(table)).repeat(len(moments))
    varying = pd.DataFrame(columns, dtype=object)
    long = pd.concat([table.iloc[:, fixed].take(rows).reset_index(drop=True), varying], axis=1)
    whens = [f"{part} {each}, " * bool(part) + f"period {number}" for each, number in moments]
    return long.set_axis([f"{row} ({when})" for row in table.index for when in whens])

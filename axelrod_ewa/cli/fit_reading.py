"""How ``axelrod-ewa fit`` reads its files, and its account of what it understood."""

from __future__ import annotations

import csv
import hashlib
import re
import sys
from collections.abc import Mapping
from dataclasses import asdict, field, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.lab.reading.plays import FROM_OTREE, KEYWORDS, read_plays

if TYPE_CHECKING:
    import pandas as pd

Several = Annotated[list[str] | None, Parameter(negative="", consume_multiple=True)]

_WHERE = "Keeps the rows with COLUMN=VALUE, COLUMN=VALUE,VALUE or COLUMN=FIRST..LAST."
_TIME_OUTS = (
    " oTree stores a time-out as the field's default, with no flag, so any are among these."
)
_OPTION_TYPES: dict[str, Any] = {
    "Columns": Several,
    "Values": Several,
    "Where": Annotated[Several, Parameter(help=_WHERE)],
}

# An option for each keyword of read_plays, with the help from its docstring.
ReadingOptions: Any = Parameter(
    name="*", group="Reading (columns are also found under these names)"
)(
    make_dataclass(
        "ReadingOptions",
        [
            (name, _OPTION_TYPES.get(KEYWORDS[name], str | None), field(default=default))
            for name, default in (read_plays.__kwdefaults__ or {}).items()
        ],
        namespace={"__doc__": read_plays.__doc__},
        frozen=True,
    )
)
ReadingOptions.__module__ = __name__  # cyclopts does not look inside the standard library's types
DEFAULT_READING = ReadingOptions()


def chosen_files(given: list[Path] | None, reading: ReadingOptions) -> list[Path]:
    """The files given, or else the example. An option of several values may swallow one."""
    for name, values in asdict(reading).items():
        last = Path(values[-1] if isinstance(values, list) and len(values) > 1 else "")
        if last.is_file() and (last.suffix or not given):
            raise InputError(f"put {last} before --{name.replace('_', '-')}")
    return given or [SIMULATED_PLAYS]


def read_files(files: list[Path], reading: ReadingOptions, covariates: list[str]) -> pd.DataFrame:
    from axelrod_ewa.lab.reading.guessing import MissingColumnError

    keywords: dict[str, Any] = asdict(reading) | {"where": _conditions(reading.where or [])}
    keywords["keep"] = [
        *(reading.keep or []),
        *(each for each in covariates if each not in KEYWORDS),
    ]
    try:
        return read_plays(files[0] if len(files) == 1 else files, **keywords)
    except MissingColumnError as error:
        raise InputError(error.for_command()) from None


def reading_settings(files: list[Path], reading: ReadingOptions) -> dict[str, Any]:
    """For the output folder. Files' names and some conditions may name subjects, so are digests."""
    from axelrod_ewa.lab.reading.columns import FILE, sought
    from axelrod_ewa.lab.reading.headers import positions

    def digest(content: bytes) -> str:
        return hashlib.sha256(content).hexdigest()

    contents = [digest(each.read_bytes()) for each in files]
    named = sought(
        {role: getattr(reading, role) for role in ("subject", "other_subject", "partner")}
    )
    ids = [FILE, *(name for names in named.values() for name in names)]
    where = reading.where and [
        digest(each.encode()) if positions(ids, each.partition("=")[0]) else each
        for each in reading.where
    ]
    together = (
        contents[0] if len(files) == 1 else digest(f"{[*map(str, files), *contents]}".encode())
    )
    return {"file": together, **asdict(reading), "where": where}


def find_games(
    plays: pd.DataFrame, given: list[str] | None, reading: ReadingOptions
) -> dict[Any, Payoffs]:
    """Each treatment's game, or none if neither the user nor a payoff column gives it."""
    from axelrod_ewa.lab.reading.games import treatments

    if not given and "payoff" not in plays:
        return {}
    try:
        return {name: game for name, (_, game) in treatments(plays, _games(given)).items()}
    except ValueError as error:
        if given or reading.payoff:
            raise
        # Nobody pointed to this column, and oTree and z-Tree have one even where it is unused.
        print("axelrod-ewa:", error, file=sys.stderr)
        return {}


def account(plays: pd.DataFrame, games: Mapping[Any, Payoffs]) -> str:
    """A line for each treatment, by which a user can tell that the file was read as meant."""
    from axelrod_ewa.lab.reading.matching import subject_key

    treated = "treatment" in plays
    lines = []
    for name, rows in plays.groupby("treatment", observed=True) if treated else [("all", plays)]:
        lengths = rows.groupby([*subject_key(rows), "supergame"], observed=True).size()
        each = lengths.groupby(subject_key(rows), observed=True).size()
        game = f"the game {games[name].name}" if games else "no game"
        lines.append(
            f"Read {f'{name}: ' if treated else ''}{_span([len(each)], 'subject')}, each with "
            f"{_span(each, 'supergame')} of {_span(lengths, 'period')}; "
            f"{_span([len(rows)], 'choice')}, {(rows.action == 'C').mean():.1%} of them C; {game}."
            + _TIME_OUTS
            * plays.attrs.get(FROM_OTREE, False)
        )
    return "\n".join(lines)


def _span(counts: Any, noun: str) -> str:
    low, high = min(counts), max(counts)
    return f"{low:,} to " * (low < high) + f"{high:,} {noun}" + "s" * (high != 1)


def _conditions(given: list[str]) -> dict[str, list[object]]:
    where: dict[str, list[object]] = {}
    for condition in given:
        column, equals, values = condition.partition("=")
        if not equals:
            raise InputError(f"give --where as COLUMN=VALUE, not {condition!r}")
        kept = where.setdefault(column.strip(), [])
        for value in next(csv.reader([values])) or [""]:
            if ends := re.fullmatch(r"\s*(-?\d+)\.\.(-?\d+)\s*", value):
                first, last = map(int, ends.groups())
                checks.count(f"the length of {value}", last - first + 1, 1, 100_000)
                kept += range(first, last + 1)
            else:
                kept.append(value)
    return where


def _games(given: list[str] | None) -> str | dict[str, str] | None:
    if not given or (len(given) == 1 and "=" not in given[0]):
        return given[0] if given else None
    if not all("=" in each for each in given):
        raise InputError("give --game one game, or TREATMENT=GAME for each treatment")
    return dict(each.rsplit("=", 1) for each in given)

"""Text whose cells are separated by spaces, or aligned by them."""

import itertools
import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.cells import refuse
from axelrod_ewa.lab.reading.headers import has_row_names, likeness

_WORD = re.compile(r'"[^"]*"|\S+')
_PHRASE = re.compile(r'"[^"]*"|\S+(?: \S+)*')
_TEXT = re.compile(r"[^\W\d]\S|\S[^\W\d]|\d[-:/]\d")  # Neither a number nor a move's letter.
_RULE = re.compile(r"[-=_+\s]*")


def spaced_table(lines: Sequence[str], above: int, sought: Collection[str]) -> pd.DataFrame:
    """The rows below the header, by their places if they line up and else by counting cells."""
    heading = lines[above].split()
    body = {
        number: _plain(line)
        for number, line in enumerate(lines[above + 1 :], above + 2)
        if not _RULE.fullmatch(line) and line.split() != heading
    }
    fields = _fields(_plain(lines[above]), sought)
    names, rows = [field[0].strip('"') for field in fields], list(body.values())
    if spans := _aligned(rows, fields, sought):
        cells = [[row[start:end].strip(' "') for start, end in spans] for row in rows]
        return pd.DataFrame(cells, list(body), names, dtype=object)

    cells = [[word.strip('"') for word in _WORD.findall(row)] for row in rows]
    named = has_row_names([lines[above], *rows], [names, *cells])
    refuse(
        pd.Series([len(row) != len(names) + named for row in cells], list(body)),
        lambda at: (
            f"{len(cells[at])} cells under the {len(names)} names {names}, and spaces do not "
            "show which is which; save the file with commas or tabs"
        ),
    )
    if rows and _may_hide_a_column(lines[above], [lines[number - 1] for number in body]):
        raise InputError(
            "every row has a spare gap, which may be an empty column, and text that may be part "
            "of a cell with a space in it; save the file with commas or tabs"
        )
    return pd.DataFrame([row[named:] for row in cells], list(body), names, dtype=object)


def _plain(line: str) -> str:
    return re.sub(r"[^\S ]", " ", line.rstrip().expandtabs())


def _fields(heading: str, sought: Collection[str]) -> list[re.Match[str]]:
    """The header's names: between its wide gaps, unless single spaces part more of those sought."""
    phrases = [re.findall(r"[^\W_]+", name) for name in sorted(sought, key=len, reverse=True)]
    whole = [" ".join(words) + r"(?!\S)" for words in phrases if len(words) > 1]
    word = re.compile("|".join([*whole, _WORD.pattern]), re.IGNORECASE)
    patterns = [_PHRASE, word] if "  " in heading.strip() else [word]
    best = max(patterns, key=lambda pattern: likeness(pattern.findall(heading), sought)[0])
    return list(best.finditer(heading))


def _may_hide_a_column(heading: str, rows: Sequence[str]) -> bool:
    """Whether an empty cell and a cell of two words could cancel out in the count of each row."""
    for row in rows:
        has_spare_gap = "  " in row.strip() or any(
            row[end] == " " != heading[end] for end in (0, -1)
        )
        close = " ".join(phrase for phrase in _PHRASE.findall(row) if " " in phrase)
        if not has_spare_gap or '"' in row or not _TEXT.search(close):
            return False
    # Under a header without wide gaps, those that vary from row to row only pad numbers.
    return "  " in heading.strip() or len({tuple(re.findall(" +", row)) for row in rows}) == 1


def _aligned(
    lines: list[str], fields: list[re.Match[str]], sought: Collection[str]
) -> list[tuple[int, int]] | None:
    """The characters under each name, if blank margins run down between the columns."""
    if not any("  " in line for line in lines):
        return None
    inked = np.zeros(max(fields[-1].end(), *map(len, lines)) + 1, bool)
    for shape in {re.sub(r"\S", "x", line) for line in lines}:
        inked[: len(shape)] |= np.frombuffer(shape.encode(), "S1") == b"x"
    for field in fields:
        inked[slice(*field.span())] = True
    runs = np.flatnonzero(np.diff(inked, prepend=False)).reshape(-1, 2).tolist()
    under = [next(run for run in runs if field.start() < run[1]) for field in fields]
    if any(left is right for left, right in itertools.pairwise(under)):
        return None
    needed = [
        span for span, field in zip(under, fields, strict=True) if likeness([field[0]], sought)[0]
    ]
    for start, end in [run for run in runs if not any(run is span for span in under)]:
        # A run without a name is part of a cell with a space in it, or holds the rows' names.
        beside = [span for span in under if start - 1 == span[1] or end + 1 == span[0]]
        if len(beside) == 2 and not any(span in needed for span in beside):
            continue
        if len(beside) == 1 and start != runs[0][0]:
            beside[0][:] = min(start, beside[0][0]), max(end, beside[0][1])
        elif start != runs[0][0] or len({line[start:end] for line in lines}) < len(lines):
            return None
    if any("  " in line[start:end].strip() for line in lines for start, end in under):
        return None
    return [(start, end) for start, end in under]

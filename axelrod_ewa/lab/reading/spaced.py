"""Text whose cells are separated by spaces, or aligned by them."""

import io
import itertools
import re
import statistics
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from axelrod_ewa.lab.reading.cells import refuse
from axelrod_ewa.lab.reading.headers import likeness

_WORD = re.compile(r'"[^"]*"|\S+')
_PHRASE = re.compile(r'"[^"]*"|\S+(?: \S+)*')
_TEXT = re.compile(r"[^\W\d]\S|\S[^\W\d]|\d[-:/]\d")  # Neither a number nor a move's letter.
_RULE = re.compile(r"[-=_+\s]*")


class SpacedHeader(NamedTuple):
    line: int
    fields: list[re.Match[str]]


def spaced_header(lines: Sequence[str], names: Collection[str]) -> SpacedHeader:
    """The line most like a header, cut at wide gaps or else at every space outside ``names``."""
    phrases = [re.findall(r"[^\W_]+", name) for name in sorted(names, key=len, reverse=True)]
    whole = [" ".join(words) + r"(?!\S)" for words in phrases if len(words) > 1]
    word = re.compile("|".join([*whole, _WORD.pattern]), re.IGNORECASE)
    lines = [*map(_plain, lines)]
    by_gaps, by_spaces = (
        statistics.mode([len(cut.findall(line)) for line in lines if line] or [0])
        for cut in (_PHRASE, _WORD)
    )
    scored = []
    for number, line in enumerate(lines):
        for cut, width in [(_PHRASE, max(by_gaps, 3)), (_PHRASE, by_spaces), (word, by_spaces)]:
            fields = list(cut.finditer(line))
            found, words = likeness([field[0] for field in fields], names)
            # After the names, what counts is a word over each cell of a usual line.
            score = found, min(words + 1 - width, 0), -abs(len(fields) - width)
            scored.append((score, SpacedHeader(number, fields)))
    return max(scored, key=lambda each: each[0])[1]


def spaced_table(
    lines: Sequence[str], header: SpacedHeader, sought: Collection[str]
) -> pd.DataFrame:
    """The rows below the header, by their places if they line up and else by counting cells."""
    names, heading = [field[0].strip('"') for field in header.fields], lines[header.line].split()
    body = {
        number: _plain(line)
        for number, line in enumerate(lines[header.line + 1 :], header.line + 2)
        if not _RULE.fullmatch(line) and line.split() != heading
    }
    if not body:
        return pd.DataFrame(columns=names)
    if spans := _aligned(list(body.values()), header.fields, sought):
        text = io.StringIO("\n".join(body.values()))
        cells = pd.read_fwf(text, colspecs=spans, header=None, dtype=object, na_filter=False)
        cells = cells.apply(lambda column: column.str.strip('"'))
        return cells.set_axis(list(body)).set_axis(names, axis=1)

    widths = pd.Series({number: len(_WORD.findall(line)) for number, line in body.items()})
    # R writes each row's name in front, and nothing above it.
    named = (widths == len(names) + 1).all() and _start_with_row_names(body.values())
    refuse(
        widths != len(names) + named,
        lambda at: (
            f"{widths.iloc[at]} cells under the {len(names)} names {names}, and spaces do not "
            "show which is which; save the file with commas or tabs"
        ),
    )
    if _may_hide_a_column(lines[header.line], [lines[number - 1] for number in body]):
        raise ValueError(
            "every row has a spare gap, which may be an empty column, and text that may be part "
            "of a cell with a space in it; save the file with commas or tabs"
        )
    text = io.StringIO("\n".join(body.values()))
    cells = pd.read_csv(text, sep=r"\s+", header=None, dtype=object, na_filter=False)
    return cells.iloc[:, int(named) :].set_axis(list(body)).set_axis(names, axis=1)


def _plain(line: str) -> str:
    return re.sub(r"\s", " ", line.rstrip().expandtabs())


def _may_hide_a_column(heading: str, rows: Sequence[str]) -> bool:
    """Whether an empty cell and a cell of two words could cancel out in the count of each row."""
    gaps = set(re.findall(" +", heading))
    if len(gaps) != 1:
        return False
    gap, blanks = gaps.pop(), set()
    for row in rows:
        blanks.add(tuple(at for at, cell in enumerate(row.split(gap)) if not cell))
        close = " ".join(phrase for phrase in _PHRASE.findall(row) if " " in phrase)
        if len(blanks) > 1 or '"' in row or not _TEXT.search(close):
            return False
    return len(blanks.pop()) > heading.split(gap).count("")


def _start_with_row_names(lines: Collection[str]) -> bool:
    firsts = [line.split()[0] for line in lines]
    quoted = all(first.startswith('"') for first in firsts) and len(set(firsts)) == len(firsts)
    return quoted or firsts == [str(number + 1) for number in range(len(firsts))]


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
        elif start != runs[0][0] or not _are_distinct([line[start:end] for line in lines]):
            return None
    if any("  " in line[start:end].strip() for line in lines for start, end in under):
        return None
    return [(start, end) for start, end in under]


def _are_distinct(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)

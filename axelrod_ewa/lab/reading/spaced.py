"""Text whose cells are separated by spaces, or aligned by them."""

import io
import itertools
import re
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading.cells import refuse
from axelrod_ewa.lab.reading.headers import likeness, start_with_row_names

_WORD = re.compile(r'"[^"]*"|\S+')
_PHRASE = re.compile(r'"[^"]*"|\S+(?: \S+)*')
_TEXT = re.compile(r"[^\W\d]\S|\S[^\W\d]|\d[-:/]\d")  # Neither a number nor a move's letter.
_RULE = re.compile(r"[-=_+\s]*")


Cut = Callable[[str], list[re.Match[str]]]


def cuts_by_spaces(names: Collection[str]) -> list[Cut]:
    """A line's cells: between its wide gaps if it has some, or at each space outside ``names``."""
    phrases = [re.findall(r"[^\W_]+", name) for name in sorted(names, key=len, reverse=True)]
    whole = [" ".join(words) + r"(?!\S)" for words in phrases if len(words) > 1]
    word = re.compile("|".join([*whole, _WORD.pattern]), re.IGNORECASE)
    return [
        lambda line: list((_PHRASE if "  " in line.strip() else word).finditer(line)),
        lambda line: list(word.finditer(line)),
    ]


def spaced_table(
    lines: Sequence[str], above: int, cut: Cut, sought: Collection[str]
) -> pd.DataFrame:
    """The rows below the header, by their places if they line up and else by counting cells."""
    fields, heading = cut(plain(lines[above])), lines[above].split()
    names = [field[0].strip('"') for field in fields]
    body = {
        number: plain(line)
        for number, line in enumerate(lines[above + 1 :], above + 2)
        if not _RULE.fullmatch(line) and line.split() != heading
    }
    if not body:
        return pd.DataFrame(columns=names)
    if spans := _aligned(list(body.values()), fields, sought):
        text = io.StringIO("\n".join(body.values()))
        cells = pd.read_fwf(text, colspecs=spans, header=None, dtype=object, na_filter=False)
        cells = cells.apply(lambda column: column.str.strip('"'))
        return cells.set_axis(list(body)).set_axis(names, axis=1)

    widths = pd.Series({number: len(_WORD.findall(line)) for number, line in body.items()})
    named = (widths == len(names) + 1).all() and start_with_row_names(
        [line.split()[0] for line in body.values()]
    )
    refuse(
        widths != len(names) + named,
        lambda at: (
            f"{widths.iloc[at]} cells under the {len(names)} names {names}, and spaces do not "
            "show which is which; save the file with commas or tabs"
        ),
    )
    if _may_hide_a_column(lines[above], [lines[number - 1] for number in body]):
        raise InputError(
            "every row has a spare gap, which may be an empty column, and text that may be part "
            "of a cell with a space in it; save the file with commas or tabs"
        )
    text = io.StringIO("\n".join(body.values()))
    cells = pd.read_csv(text, sep=r"\s+", header=None, dtype=object, na_filter=False)
    return cells.iloc[:, int(named) :].set_axis(list(body)).set_axis(names, axis=1)


def plain(line: str) -> str:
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

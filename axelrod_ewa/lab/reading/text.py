"""Text files: which line is the header, and what separates the cells."""

import io
import itertools
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from axelrod_ewa.lab.reading import ztree
from axelrod_ewa.lab.reading.foreign import refuse_foreign
from axelrod_ewa.lab.reading.headers import HEADER_WITHIN, likeness, under_header
from axelrod_ewa.lab.reading.spaced import spaced_header, spaced_table

_SEPARATORS = ",;\t|"


def text_table(
    path: Path, names: Collection[str], sheet: str | None, encoding: str
) -> pd.DataFrame:
    refuse_foreign(path)
    try:
        lines = path.read_text(encoding).split("\n")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}); save it as "
            "CSV UTF-8 or xlsx, or name its encoding, such as cp1252 or utf-16"
        ) from None
    top = lines[:HEADER_WITHIN]
    if not "".join(top).strip():
        raise ValueError(f"{path} has no header in its first {HEADER_WITHIN} lines")
    if "\0" in top[0]:
        raise ValueError(f"{path} is binary, or text in an encoding to be named, such as utf-16-le")

    scores = {}
    for above, separator in itertools.product(range(len(top)), _SEPARATORS):
        row = top[above].split(separator)
        if (start := ztree.header_start(row)) is not None:
            width = max(line.count(separator) for line in lines) + 1
            cells = _cells(path, lines, above, separator, range(width))
            return ztree.ztree_table(cells.iloc[:, start:], sheet)
        if len(row) > 2:
            scores[above, separator] = likeness(row, names)
    best = max(scores, key=scores.__getitem__, default=None)
    delimited = {above for above, _ in scores}
    spaced = spaced_header(["" if at in delimited else line for at, line in enumerate(top)], names)
    if best is not None:
        # A title may have commas above a spaced table, or a name or two above a delimited one.
        found, _ = likeness([field[0] for field in spaced.fields], names)
        is_title = 4 * len(delimited) < sum(bool(line.strip()) for line in top)
        if found < (scores[best][0] if is_title else max(scores[best][0] + 1, 3)):
            return under_header(_cells(path, lines, *best))
    return spaced_table(lines, spaced, names)


def _cells(
    path: Path, lines: list[str], above: int, separator: str, columns: range | None = None
) -> pd.DataFrame:
    try:
        cells = pd.read_csv(
            # Blank lines stand in for the title, so that pandas counts lines as the file does.
            io.StringIO("\n" * above + "\n".join(lines[above:])),
            sep=separator,
            skiprows=above,
            header=None,
            names=columns,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        raise ValueError(f"{path} is not one table: {str(error).strip()}") from None
    return cells.set_axis(cells.index + above + 1)

"""Text files: which line is the header, and what separates the cells."""

import csv
import io
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import ztree
from axelrod_ewa.lab.reading.foreign import refuse_foreign
from axelrod_ewa.lab.reading.headers import HEADER_WITHIN, find_header, has_row_names, under_header
from axelrod_ewa.lab.reading.spaced import spaced_table

_SEPARATORS = ",;\t|"


def text_table(
    path: Path, names: Collection[str], sheet: str | None, encoding: str
) -> pd.DataFrame:
    refuse_foreign(path)
    try:
        lines = path.read_text(encoding).split("\n")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}); save it as "
            "CSV UTF-8 or xlsx, or name its encoding, such as cp1252 or utf-16"
        ) from None
    if not "".join(top := lines[:HEADER_WITHIN]).strip():
        raise InputError(f"{path} has no header in its first {HEADER_WITHIN} lines")
    if "\0" in top[0]:
        raise InputError(f"{path} is binary, or text in an encoding to be named, such as utf-16-le")

    rows_by_separator = {each: [_split(line, each) for line in top] for each in _SEPARATORS}
    # Words in the cells of a delimited line are not its cells.
    undelimited = [line * (max(map(line.count, _SEPARATORS)) < 2) for line in top]
    separator, above = find_header(rows_by_separator | {" ": [*map(str.split, undelimited)]}, names)
    if separator == " ":
        return spaced_table(lines, above, names)
    rows = rows_by_separator[separator]
    if found := ztree.header_place(rows):
        width = max(line.count(separator) for line in lines) + 1
        cells = _cells(path, lines, found[0], separator, range(width))
        return ztree.ztree_table(cells.iloc[:, found[1] :], sheet)
    if has_row_names(top[above:], rows[above:]):
        lines[above] = separator + lines[above]
    return under_header(_cells(path, lines, above, separator))


def _split(line: str, separator: str) -> list[str]:
    """Each line is read alone, so that a title's stray quote cannot swallow the header."""
    return next(
        csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), []
    )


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
        raise InputError(f"{path} is not one table: {str(error).strip()}") from None
    return cells.set_axis(cells.index + above + 1)

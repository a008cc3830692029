"""Text files: which line is the header, and what separates the cells."""

import io
import re
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import ztree
from axelrod_ewa.lab.reading.foreign import refuse_foreign
from axelrod_ewa.lab.reading.headers import (
    HEADER_WITHIN,
    find_header,
    start_with_row_names,
    under_header,
)
from axelrod_ewa.lab.reading.spaced import Cut, cuts_by_spaces, plain, spaced_table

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
    top = [re.sub(r'"[^"]*"', _as_one_cell, line) for line in lines[:HEADER_WITHIN]]
    if not "".join(top).strip():
        raise InputError(f"{path} has no header in its first {HEADER_WITHIN} lines")
    if "\0" in top[0]:
        raise InputError(f"{path} is binary, or text in an encoding to be named, such as utf-16-le")

    rows_by_cut: dict[str | Cut, list[list[str]]] = {}
    for separator in _SEPARATORS:
        rows_by_cut[separator] = rows = [line.split(separator) for line in top]
        if found := ztree.header_place(rows):
            width = max(line.count(separator) for line in lines) + 1
            cells = _cells(path, lines, found[0], separator, range(width))
            return ztree.ztree_table(cells.iloc[:, found[1] :], sheet)
    undelimited = [plain(line) * (max(map(line.count, _SEPARATORS)) < 2) for line in top]
    for spaces in cuts_by_spaces(names):
        rows_by_cut[spaces] = [[cell[0] for cell in spaces(line)] for line in undelimited]

    cut, above = find_header(rows_by_cut, names)
    if callable(cut):
        return spaced_table(lines, above, cut, names)
    if _lacks_a_name_for_row_names(rows_by_cut[cut][above:]):
        lines[above] = cut + lines[above]
    return under_header(_cells(path, lines, above, cut))


def _as_one_cell(quoted: re.Match[str]) -> str:
    return re.sub(f"[{_SEPARATORS}]", " ", quoted[0])


def _lacks_a_name_for_row_names(rows: Sequence[list[str]]) -> bool:
    """A separator at the end of each row makes one cell too many as well, but an empty one."""
    body = [row for row in rows[1:] if "".join(row).strip()]
    return (
        {len(row) for row in body} == {len(rows[0]) + 1}
        and any(row[-1].strip() for row in body)
        and start_with_row_names([row[0].strip() for row in body])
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

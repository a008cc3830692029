"""From a file or a frame to a table under its header, indexed by the row a user would look up."""

import io
import itertools
import os
import reprlib
import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path

import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.checks import spelling
from axelrod_ewa.runs.files import PathLike

MAX_FILE_BYTES = 2**30
_HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"


def load_source(
    source: PathLike | pd.DataFrame, names: Collection[str], sheet: str | None, encoding: str
) -> pd.DataFrame:
    """The table in ``source``. Its header is the row that holds most of ``names``."""
    if isinstance(source, pd.DataFrame):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"plays come from a path or a DataFrame, not {reprlib.repr(source)}")
    path = Path(source)
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over the limit of 1 GB; keep only the columns you need")
    if path.suffix.lower() == ".dta":
        return _stata(path)
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _workbook(path, names, sheet)
    return _delimited(path, names, encoding)


def positions(header: Iterable[object], name: object) -> list[int]:
    """Where ``name`` stands in a header: exactly, or else apart from case and punctuation."""
    cells = list(header)
    exact = [at for at, cell in enumerate(cells) if str(cell) == str(name)]
    return exact or [at for at, cell in enumerate(cells) if spelling(cell) == spelling(name)]


def _names_found(row: Iterable[object], names: Collection[str]) -> int:
    return len(set(map(spelling, row)) & set(map(spelling, names)))


def _under_header(cells: pd.DataFrame) -> pd.DataFrame:
    """The rows below the first, named by it. Files joined end to end repeat their header."""
    header, rows = cells.iloc[0].fillna(""), cells.iloc[1:]
    suspects = rows[rows.iloc[:, 0].fillna("") == header.iloc[0]].fillna("")
    repeats = suspects.index[(suspects == header).all(axis=1)]
    return rows.drop(repeats).set_axis([str(name).strip() for name in header], axis=1)


def _delimited(path: Path, names: Collection[str], encoding: str) -> pd.DataFrame:
    try:
        text = io.StringIO(path.read_text(encoding))
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}); save it as "
            "CSV UTF-8 or xlsx, or name its encoding, such as cp1252 or utf-16"
        ) from None
    lines = list(itertools.islice(text, _HEADER_WITHIN))
    if not "".join(lines).strip():
        raise ValueError(f"{path} has no header in its first {_HEADER_WITHIN} lines")

    def likeness(choice: tuple[int, str]) -> tuple[int, int]:
        row = lines[choice[0]].split(choice[1])
        return _names_found(row, names), sum(bool(cell.strip()) for cell in row)

    above, separator = max(itertools.product(range(len(lines)), _SEPARATORS), key=likeness)
    text.seek(sum(map(len, lines[:above])))
    try:
        cells = pd.read_csv(
            # Blank lines stand in for the title, so that pandas counts lines as the file does.
            io.StringIO("\n" * above + text.read()),
            sep=separator,
            skiprows=above,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise ValueError(f"{path} is not one table: {str(error).strip()}") from None
    return _under_header(cells.set_axis(cells.index + above + 1))


def _workbook(path: Path, names: Collection[str], sheet: str | None) -> pd.DataFrame:
    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except ImportError:
        raise ValueError("reading xlsx needs openpyxl: install the 'excel' extra") from None
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"{path} is not a readable workbook: {error}") from None
    if sheet is not None:
        sheet = checks.option("sheet", sheet, sheets)
    found = {
        (title, above): _names_found(row, names)
        for title, cells in sheets.items()
        for above, row in enumerate(cells.head(_HEADER_WITHIN).to_numpy())
        if sheet in (None, title)
    }
    if not found:
        raise ValueError(f"{path} is empty")
    title, above = max(found, key=found.__getitem__)
    # Notes may mention a name or two; a sheet of plays has a subject, a period and an action.
    rivals = list(dict.fromkeys(each for (each, _), count in found.items() if count >= 3))
    if len(rivals) > 1:
        raise ValueError(f"{path} has plays on the sheets {rivals}; choose one with sheet")
    cells = sheets[title].iloc[above:]
    return _under_header(cells.set_axis(cells.index + 1))


def _stata(path: Path) -> pd.DataFrame:
    try:
        table = pd.read_stata(path)
    except OSError:
        raise
    except Exception as error:  # pandas lets a damaged file fail in any way at all
        raise ValueError(f"{path} is not a readable Stata file: {error}") from None
    return table.set_axis(table.index + 1)

"""From files or frames to tables under their headers, indexed by the row a user would look up."""

import os
import reprlib
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.reading import ztree
from axelrod_ewa.lab.reading.cells import Labelled, trimmed
from axelrod_ewa.lab.reading.headers import HEADER_WITHIN, find_header, likeness, under_header
from axelrod_ewa.lab.reading.r_files import r_frames
from axelrod_ewa.lab.reading.text import text_table
from axelrod_ewa.runs.files import PathLike

Source: TypeAlias = PathLike | pd.DataFrame

MAX_FILE_BYTES = 2**30


def named_sources(source: Source | Iterable[Source]) -> dict[str, Source]:
    """Each source by its file's name, or by its path where names repeat."""
    single = isinstance(source, str | os.PathLike | pd.DataFrame | Mapping | bytes)
    sources: list = [source] if single or not isinstance(source, Iterable) else list(source)
    if not sources:
        raise InputError("the list of files is empty")
    names, seen = [], set()
    for number, each in enumerate(sources, 1):
        if isinstance(each, pd.DataFrame):
            names.append(f"frame {number}")
            continue
        if not isinstance(each, str | os.PathLike):
            raise InputError(f"plays come from a path or a DataFrame, not {reprlib.repr(each)}")
        if Path(each).resolve() in seen:
            raise InputError(f"{each} is listed twice")
        seen.add(Path(each).resolve())
        names.append(Path(each).stem)
    uses = Counter(name.casefold() for name in names)
    return {
        name if uses[name.casefold()] == 1 else str(each): each
        for name, each in zip(names, sources, strict=True)
    }


def load_source(
    source: Source, names: Collection[str], sheet: str | None, encoding: str
) -> pd.DataFrame:
    """The table in ``source``. Its header is the row that holds most of ``names``."""
    if isinstance(source, pd.DataFrame):
        return source
    path = Path(source)
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the files in it")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of 1 GB; keep only the columns you need")
    match path.suffix.lower():
        case ".dta":
            table = _stata(path)
        case ".rdata" | ".rda" | ".rds":
            frames = r_frames(path)
            headers = {name: frame.columns for name, frame in frames.items()}
            table = frames[_chosen(path, headers, names, sheet, "data frames")]
        case ".xlsx" | ".xlsm":
            return _workbook(path, names, sheet)
        case _:
            return text_table(path, names, sheet, encoding)
    return table.set_axis(range(1, len(table) + 1))


def _chosen(
    path: Path,
    headers: Mapping[str, Iterable[object]],
    names: Collection[str],
    sheet: str | None,
    kind: str,
) -> str:
    """The sheet or frame that holds the plays."""
    found = {title: likeness(header, names) for title, header in headers.items()}
    if not found:
        raise InputError(f"{path} has no {kind} with anything in them")
    if sheet is not None:
        return checks.option("sheet", sheet, found)
    # Notes may mention a name or two; a sheet of plays has a subject, a period and an action.
    best = max(found, key=found.__getitem__)
    rivals = [each for each in found if found[each][0] >= min(3, max(found[best][0], 1))]
    if len(rivals) > 1:
        raise InputError(f"{path} has plays in the {kind} {rivals}; choose one with sheet")
    return best


def _workbook(path: Path, names: Collection[str], sheet: str | None) -> pd.DataFrame:
    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except ImportError:
        raise InputError("reading xlsx needs openpyxl: install the 'excel' extra") from None
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise InputError(f"{path} is not a readable workbook: {error}") from None
    tops = {
        title: each.head(HEADER_WITHIN).to_numpy() for title, each in sheets.items() if len(each)
    }
    above = {title: find_header({title: rows}, names)[1] for title, rows in tops.items()}
    headers = {title: rows[above[title]] for title, rows in tops.items()}
    title = _chosen(path, headers, names, sheet, "sheets")
    cells = sheets[title].set_axis(sheets[title].index + 1)
    if found := ztree.header_place(tops[title]):
        return ztree.ztree_table(cells.iloc[found[0] :, found[1] :], None)
    return under_header(cells.iloc[above[title] :])


def _stata(path: Path) -> pd.DataFrame:
    try:
        with pd.read_stata(path, iterator=True, convert_categoricals=False) as reader:
            table, label_sets = reader.read(), reader.value_labels()
    except OSError:
        raise
    except Exception as error:  # pandas lets a damaged file fail in any way at all
        raise InputError(f"{path} is not a readable Stata file: {error}") from None
    if not label_sets:
        return table
    # pandas has no public way to tell which set belongs to a column. Its own conversion drops the
    # codes, and refuses two values that share a label.
    if not hasattr(reader, "_lbllist"):
        raise InputError(
            f"pandas {pd.__version__} does not say which value labels belong to which column, so "
            f"{path} cannot be read with it; use pandas 3.1 or older, or export the table as CSV"
        )
    for column, name in zip(table.columns, reader._lbllist, strict=True):
        if name in label_sets:
            table[column] = _with_labels(table[column], label_sets[name])
    return table


def _with_labels(column: pd.Series, labels: Mapping[float, str]) -> pd.Categorical:
    """The values in the order of their codes. Two that share a label stay apart."""
    at, codes = pd.factorize(column, sort=True)
    texts = [labels.get(code) or trimmed(code) for code in codes.to_numpy()]
    uses = Counter(text.casefold() for text in texts)
    values = [
        Labelled(code, text if uses[text.casefold()] == 1 else f"{text} ({trimmed(code)})")
        for code, text in zip(codes.to_numpy(), texts, strict=True)
    ]
    return pd.Categorical.from_codes(at, pd.Index(values, dtype=object), ordered=True)

"""Saved files: written atomically, and stamped with their format and its version."""

from __future__ import annotations

import errno
import json
import math
import os
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

if TYPE_CHECKING:
    import pandas as pd

PathLike: TypeAlias = str | os.PathLike[str]
Arrays: TypeAlias = dict[str, NDArray[Any]]

# Every other format is at version 1.
_VERSIONS = {"simulation": 2, "comparison": 2, "strategy-frequencies": 2, "frequencies-by-group": 2}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class NewerFormatError(InputError):
    """A file that is sound, but was written by a later version of this package."""


@contextmanager
def atomic(path: PathLike, overwrite: bool = True) -> Iterator[Path]:
    """A path to write to, which becomes ``path`` only if the block ends without an error.

    Without ``overwrite``, the first of several writers wins.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        if not overwrite:
            # Unlike a rename, a link never replaces a file. Some file systems have no links.
            with suppress(OSError):
                path.hardlink_to(draft)
        if overwrite or not path.exists():
            draft.replace(path)
    except OSError as error:
        if isinstance(error, PermissionError) and error.filename2 and path.is_file():
            raise PermissionError(
                f"cannot replace {path}, which is read-only or open in another program, such as "
                "Excel; close it and try again"
            ) from error
        # The block may use other files too. A write that finds no room names none.
        if error.filename == str(draft) or (not error.filename and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        if draft.exists():
            draft.unlink()


def save_text(path: PathLike, text: str, overwrite: bool = True) -> None:
    with atomic(path, overwrite) as draft:
        draft.write_text(text, encoding="utf-8")


def stamped(kind: str, content: Mapping[str, Any]) -> dict[str, Any]:
    return {"format": f"axelrod-ewa/{kind}", "version": _VERSIONS.get(kind, 1), **content}


def save_json(
    path: PathLike, kind: str, content: Mapping[str, Any], overwrite: bool = True
) -> None:
    text = json.dumps(stamped(kind, content), indent=2, ensure_ascii=False)
    save_text(path, text + "\n", overwrite)


def load_json(path: PathLike, kind: str) -> dict[str, Any]:
    """The content of a JSON file of this kind, without its stamp."""
    return _unstamped(Path(path).read_bytes(), kind, path)


def save_arrays(path: PathLike, kind: str, settings: Mapping[str, Any], arrays: Arrays) -> None:
    """An npz file, with the settings as JSON under the name ``settings``."""
    content: dict[str, Any] = {"settings": json.dumps(stamped(kind, settings)), **arrays}
    with atomic(path) as draft, draft.open("wb") as file:
        np.savez(file, **content)


def load_arrays(path: PathLike, kind: str) -> tuple[dict[str, Any], Arrays]:
    """The settings and the arrays of an npz file of this kind."""
    with Path(path).open("rb") as file:
        try:
            zipped = zipfile.ZipFile(file)
            size = sum(member.file_size for member in zipped.infolist())
            checks.fits_in_memory("its arrays", size, "it is too large")
            # NumPy trusts an array's header before the checksum that covers it is read.
            if damaged := zipped.testzip():
                raise zipfile.BadZipFile(f"{damaged} is damaged")
            with np.lib.npyio.NpzFile(file) as archive:
                arrays = {name: np.asarray(archive[name]) for name in archive}
            header = str(arrays.pop("settings"))
        except _DAMAGED_ARCHIVE as error:
            raise InputError(f"{path} is not a readable {kind} file: {error}") from error
    return _unstamped(header, kind, path), arrays


def format_of(path: Path) -> str:
    """The kind that a JSON or npz file is stamped with, or no text if it has no stamp."""
    with path.open("rb") as file, suppress(*_DAMAGED_ARCHIVE, AttributeError, TypeError):
        is_archive = zipfile.is_zipfile(file)
        file.seek(0)
        header = str(np.lib.npyio.NpzFile(file)["settings"]) if is_archive else file.read()
        package, _, kind = json.loads(header)["format"].partition("/")
        return str(kind) if package == "axelrod-ewa" else ""
    return ""


def save_work(path: PathLike, kind: str, arrays: Arrays) -> None:
    """Arrays that serve only to resume. They are listed, as no checksum covers a zip's index."""
    save_arrays(path, kind, {"arrays": list(arrays)}, arrays)


def load_work(path: PathLike, kind: str) -> Arrays | None:
    """What ``save_work`` wrote; or None if it is missing or damaged, and so has to be redone."""
    try:
        settings, arrays = load_arrays(path, kind)
    except NewerFormatError:
        raise
    except (FileNotFoundError, ValueError):
        return None
    return arrays if arrays.keys() >= set(settings.get("arrays", ())) else None


@contextmanager
def fields_of(path: PathLike) -> Iterator[None]:
    """Blame a file for any field that is missing or malformed while its content is checked."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: field {error} is missing") from None
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def save_table(path: PathLike, frame: pd.DataFrame) -> None:
    """A CSV file without the index. Text that a spreadsheet would run gets a leading ``'``."""
    safe = frame.rename(columns=as_cell_text)
    for column in safe.select_dtypes(exclude=["integer", "bool"]):
        safe[column] = _as_cells(safe[column])
    with atomic(path) as draft:
        safe.to_csv(draft, index=False)


def _as_cells(column: pd.Series) -> pd.Series:
    """Long tables repeat their names and shares, so each distinct one is spelled once."""
    import pandas as pd

    if column.dtype != np.float64 and not pd.api.types.is_string_dtype(column):
        return column if pd.api.types.is_numeric_dtype(column) else column.map(as_cell_text)
    codes, distinct = pd.factorize(column)
    spelled = [*map(repr if column.dtype == np.float64 else as_cell_text, distinct.tolist()), ""]
    return pd.Series(np.array(spelled, object)[codes], column.index, object)


def load_table(path: PathLike, text: Iterable[str] = ()) -> pd.DataFrame:
    """A table written by ``save_table``. The ``text`` columns stay so, even if all digits."""
    import pandas as pd

    frame = pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(text, str))
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = frame[column].map(_from_text)
    return frame.rename(columns=_from_text)


def json_ready(value: Any) -> Any:
    """``value`` in strict JSON's types: NaN becomes null, and infinity ``"inf"``."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): json_ready(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(each) for each in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return str(value) if isinstance(value, Path) else value


_DAMAGED_ARCHIVE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    ValueError,
)


def _unstamped(text: str | bytes, kind: str, path: PathLike) -> dict[str, Any]:
    try:
        content = json.loads(text)
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a {kind} file") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(content, dict) or content.pop("format", None) != f"axelrod-ewa/{kind}":
        raise InputError(f"{path} is not a {kind} file: field 'format' must be axelrod-ewa/{kind}")
    version = content.pop("version", None)
    if type(version) is not int or version < 1:
        raise InputError(f"{path}: field 'version' must be a whole number from 1")
    if version > _VERSIONS.get(kind, 1):
        raise NewerFormatError(
            f"{path} has format version {version}; upgrade axelrod_ewa to read it"
        )
    return content


def _looks_like_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip("'").startswith(_FORMULA_STARTS)


def as_cell_text(cell: Any) -> Any:
    return f"'{cell}" if _looks_like_formula(cell) else cell


def _from_text(cell: Any) -> Any:
    return cell.removeprefix("'") if _looks_like_formula(cell) else cell

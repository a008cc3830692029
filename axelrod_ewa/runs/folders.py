"""Output folders, each of which belongs to one set of settings.

Runs with the same settings may share a folder, even at one time, since they write the same files.
"""

from __future__ import annotations

import json
import os
import reprlib
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

if TYPE_CHECKING:
    from axelrod_ewa.runs.files import PathLike

_RECORD = "settings.json"
_new_records: ContextVar[list[Path]] = ContextVar("new_records")


def cache_folder() -> Path:
    """Where work is kept that any later run may reuse, and that can always be done again."""
    return Path(os.environ.get("AXELROD_EWA_CACHE") or platformdirs.user_cache_dir("axelrod-ewa"))


def claim_folder(folder: PathLike, settings: Mapping[str, Any]) -> Path:
    """Record the settings in a new or empty folder, or check that it holds the same ones."""
    from axelrod_ewa.runs.files import json_ready, load_json, save_json  # --help needs no NumPy

    folder, record = Path(folder), Path(folder, _RECORD)
    wanted = json.loads(json.dumps(json_ready(settings)))
    is_new = not record.exists() and all(file.name == _RECORD for file in _files_in(folder))
    if is_new:
        save_json(record, "settings", wanted, overwrite=False)
    elif not record.exists():
        raise InputError(f"{folder} already holds other files; choose a new or empty folder")
    found = load_json(record, "settings")
    for name in [*wanted, *found]:
        if found.get(name) != wanted.get(name):
            raise InputError(
                f"{folder} holds a run with other settings ({name} was "
                f"{reprlib.repr(found.get(name))}, not {reprlib.repr(wanted.get(name))}); "
                "choose another folder"
            )
    if is_new:
        _new_records.get([]).append(record)
    return folder


def resolve_seed(seed: int | None, checkpoint: PathLike | None = None) -> int:
    """The seed as given. For None, the checkpoint's, or else a fresh one."""
    if seed is None:
        return recorded_seed(checkpoint, secrets.randbits(32))
    return checks.count("seed", seed, 0, 2**64 - 1)


def recorded_seed(checkpoint: PathLike | None, otherwise: int) -> int:
    """The seed of the run that a checkpoint holds, in the folder itself or in one of its parts."""
    from axelrod_ewa.runs.files import load_json

    if checkpoint is not None:
        for record in [Path(checkpoint, _RECORD), *sorted(Path(checkpoint).glob(f"*/{_RECORD}"))]:
            with suppress(OSError, ValueError, KeyError):  # claiming it will say what is wrong
                return checks.count("seed", load_json(record, "settings")["seed"], 0, 2**64 - 1)
    return otherwise


@contextmanager
def releasing_unused_folders() -> Iterator[None]:
    """If the block fails, give up the folders that it claimed and that no run has used since."""
    records: list[Path] = []
    token = _new_records.set(records)
    try:
        yield
    except Exception:
        for record in reversed(records):
            if all(file == record for file in _files_in(record.parent)):
                with suppress(OSError):
                    record.unlink()
                    record.parent.rmdir()
        raise
    finally:
        _new_records.reset(token)


def _files_in(folder: Path) -> Iterator[Path]:
    return (file for file in folder.rglob("[!.]*") if file.is_file())

"""Tables and refusals, remembered in this process and between runs."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import axelrod as axl
import numpy as np
import platformdirs

from axelrod_ewa.bridge.compilation.compiled import Compiled, NotCompilable
from axelrod_ewa.bridge.compilation.identity import match_key, table_key
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.files import load_arrays, save_arrays

FOLDER_VARIABLE = "AXELROD_EWA_CACHE"
_KIND = "player-table"
_MAX_HELD = 4096
_held: dict[Path, Compiled | str] = {}


def remembered(
    ready: axl.Player, turns: int, noisy: bool, compile_anew: Callable[[], Compiled]
) -> Compiled:
    """What ``compile_anew`` returns or raises, filed under no more than it turned out to need."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_dir("axelrod-ewa"))
    player, match = table_key(ready), match_key(ready)
    if player is None or match is None:
        return compile_anew()
    key = f"{player} {noisy}"
    any_match, this_length, this_match = paths = [
        folder / f"{hashlib.sha256(each.encode()).hexdigest()[:32]}.npz"
        for each in (key, f"{key} {turns}", f"{key} {turns} {match}")
    ]
    entry = next(filter(None, map(_held.get, paths)), None) or next(
        filter(None, map(_load, paths)), None
    )
    if entry is None:
        try:
            entry = compile_anew()
            reads_match, bounded = entry.reads_match, entry.max_turns
        except NotCompilable as refusal:
            entry, reads_match, bounded = str(refusal), refusal.reads_match, turns
        _save(this_match if reads_match else this_length if bounded else any_match, entry)
    if isinstance(entry, str):
        raise NotCompilable(entry)
    return entry._replace(table=deepcopy(entry.table))


def _hold(path: Path, entry: Compiled | str) -> Compiled | str:
    if len(_held) >= _MAX_HELD:
        _held.clear()
    _held[path] = entry
    return entry


def _save(path: Path, entry: Compiled | str) -> None:
    _hold(path, entry)
    with suppress(OSError):
        if isinstance(entry, str):
            save_arrays(path, _KIND, {"refusal": entry}, {})
        else:
            limits = {"max_turns": entry.max_turns, "reads_match": entry.reads_match}
            save_arrays(path, _KIND, limits, entry.table._asdict())


def _load(path: Path) -> Compiled | str | None:
    """A missing or damaged entry is a miss. Kernels check no bounds, so this must."""
    with suppress(OSError, ValueError, TypeError):
        settings, arrays = load_arrays(path, _KIND)
        if "refusal" in settings:
            return _hold(path, str(settings["refusal"]))
        cooperation, successor = table = Table(**arrays)
        if (
            (cooperation.dtype, successor.dtype) == (np.float64, np.int32)
            and successor.shape == (*cooperation.shape, 4)
            and 0 <= successor.min() <= successor.max() < len(cooperation)
        ):
            return _hold(path, Compiled(table, **settings))
    return None

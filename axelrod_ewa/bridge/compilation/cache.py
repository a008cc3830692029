"""Tables, programs and refusals, remembered in this process and between runs."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.compilation.compiled import Compiled, Form, NotCompilable
from axelrod_ewa.bridge.compilation.identity import match_key, table_key
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.files import load_arrays, save_arrays
from axelrod_ewa.runs.folders import cache_folder

_KIND = "player-table"
_MAX_HELD = 4096
_held: dict[str, Compiled[Any] | str] = {}
_counts = Counter[str]()


def misses() -> int:
    """How many entries this process has had to make."""
    return _counts["misses"]


def remembered(
    ready: axl.Player, turns: int, method: str, compile_anew: Callable[[], Compiled[Form]]
) -> Compiled[Form]:
    """What ``compile_anew`` returns or raises, filed under no more than it turned out to need."""
    folder = str(cache_folder())
    if (player := table_key(ready)) is None:
        return compile_anew()

    def paths() -> Iterator[str]:
        """For any match, for one of this length, and for this very one if it has a key."""
        yield _path(folder, player, method)
        yield _path(folder, player, method, turns)
        if match := match_key(ready):
            yield _path(folder, player, method, turns, match)

    entry = next(filter(None, (_held.get(path) or _load(path) for path in paths())), None)
    if entry is None:
        _counts["misses"] += 1
        try:
            entry = compile_anew()
            reads_match, bounded = entry.reads_match, entry.max_turns
        except NotCompilable as refusal:
            entry, reads_match, bounded = str(refusal), refusal.reads_match, turns
        for path in [*paths()][2 if reads_match else 1 if bounded else 0 :][:1]:
            _save(path, entry)
    if isinstance(entry, str):
        raise NotCompilable(entry)
    form: Any = entry.form
    return entry._replace(form=form._make(each.copy() for each in form))


def _path(folder: str, *key: object) -> str:
    return f"{folder}/{hashlib.sha256(repr(key).encode()).hexdigest()[:32]}.npz"


def _hold(path: str, entry: Compiled[Any] | str) -> Compiled[Any] | str:
    if len(_held) >= _MAX_HELD:
        _held.clear()
    _held[path] = entry
    return entry


def _save(path: str, entry: Compiled[Any] | str) -> None:
    _hold(path, entry)
    with suppress(OSError):
        if isinstance(entry, str):
            save_arrays(path, _KIND, {"refusal": entry}, {})
        else:
            limits = {"max_turns": entry.max_turns, "reads_match": entry.reads_match}
            save_arrays(path, _KIND, limits, entry.form._asdict())


def _load(path: str) -> Compiled[Any] | str | None:
    """A missing or damaged entry is a miss. Kernels check no bounds, so this must."""
    with suppress(OSError, ValueError, TypeError):
        settings, arrays = load_arrays(path, _KIND)
        if "refusal" in settings:
            return _hold(path, str(settings["refusal"]))
        if "instructions" in arrays:
            from axelrod_ewa.bridge.compilation.programs.program import Program  # needs numba

            program = Program(**arrays)
            return _hold(path, Compiled(program, **settings)) if program.is_in_bounds else None
        cooperation, successor = table = Table(**arrays)
        if (
            (cooperation.dtype, successor.dtype) == (np.float64, np.int32)
            and successor.shape == (*cooperation.shape, 4)
            and 0 <= successor.min() <= successor.max() < len(cooperation)
        ):
            return _hold(path, Compiled(table, **settings))
    return None

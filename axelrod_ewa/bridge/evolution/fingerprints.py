"""What the two fingerprints share: their display, and Axelrod's arguments put in our terms."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.bridge.tournament.tournament import Tournament
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.pairings import Pairings
from axelrod_ewa.results.result import Result, Shown
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import resolve_seed
from axelrod_ewa.strategies.resolution import Resolved, resolve


def resolved(strategy: Any, noisy: bool = True) -> Resolved:
    is_class = isinstance(strategy, type) and issubclass(strategy, axl.Player)
    return strategy() if is_class else resolve(strategy, noisy)


def against_first(opponents: int) -> NDArray[np.int64]:
    return np.column_stack([np.zeros(opponents, np.int64), np.arange(1, opponents + 1)])


def checked_seed(seed: int | None, checkpoint: PathLike | None) -> int:
    return checks.count("seed", resolve_seed(seed, checkpoint), 0, 2**32 - 1)


def run_options(
    processes: int | None, executor: Executor | None, bar: bool, checkpoint: PathLike | None
) -> RunOptions:
    workers = checks.count("processes", processes or 0, 0, checks.MAX_WORKERS) or None
    return RunOptions(workers=workers, executor=executor, progress_bar=bar, checkpoint=checkpoint)


def write_matches(pairings: Pairings, opponents: Sequence[axl.Player], filename: PathLike) -> None:
    players, edges = [pairings.strategies[0], *opponents], against_first(len(opponents)).tolist()
    tournament = Tournament(players, edges=edges, **pairings.described())
    tournament.play(False, filename, progress_bar=pairings.running["progress_bar"])


class Fingerprint(Result):
    """It has its ``data`` and their ``errors`` once its ``fingerprint`` has run."""

    def _check_played(self) -> None:
        if not hasattr(self, "data"):
            raise InputError("there is nothing to show yet; call fingerprint() first")

    def _shown(self) -> Shown:
        return super()._shown() if hasattr(self, "data") else (self._title(),)

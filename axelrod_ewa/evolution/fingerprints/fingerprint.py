"""What the two fingerprints share: their display, and Axelrod's arguments put in our terms."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.pairings import Pairings
from axelrod_ewa.results.result import Result, Shown
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import resolve_seed
from axelrod_ewa.seam import Player, adapter, player_base
from axelrod_ewa.strategies.entries import as_player
from axelrod_ewa.strategies.resolution import Resolved, resolve
from axelrod_ewa.tournaments.job import TournamentJob
from axelrod_ewa.tournaments.schedule import Edges, against_first


def resolved(strategy: Any, noisy: bool = True) -> Resolved:
    is_class = isinstance(strategy, type) and player_base(strategy)
    return strategy() if is_class else resolve(strategy, noisy)


def pictured_pairs(opponents: int) -> Edges:
    """The strategy comes first, and then its opponents."""
    return against_first(np.arange(1, opponents + 1))


def checked_seed(seed: int | None, checkpoint: PathLike | None) -> int:
    return checks.count("seed", resolve_seed(seed, checkpoint), 0, 2**32 - 1)


def run_options(
    processes: int | None, executor: Executor | None, bar: bool, checkpoint: PathLike | None
) -> RunOptions:
    workers = checks.count("processes", processes or 0, 0, checks.MAX_WORKERS) or None
    return RunOptions(workers=workers, executor=executor, progress_bar=bar, checkpoint=checkpoint)


def write_matches(pairings: Pairings, opponents: Sequence[Player], filename: PathLike) -> None:
    players, match = [as_player(pairings.strategies[0]), *opponents], pairings.settings
    told = adapter().match_settings(match.told["game"], match.turns, noise=match.noise)
    edges = pictured_pairs(len(opponents))
    job = TournamentJob(players, told, pairings.repetitions, pairings.seed, edges)
    options = RunOptions(progress_bar=pairings.running["progress_bar"])
    job.play(options, filename=filename, with_statistics=False)


class Fingerprint(Result):
    """It has its ``data`` and their ``errors`` once its ``fingerprint`` has run."""

    def _check_played(self) -> None:
        if not hasattr(self, "data"):
            raise InputError("there is nothing to show yet; call fingerprint() first")

    def _shown(self) -> Shown:
        return super()._shown() if hasattr(self, "data") else (self._title(),)

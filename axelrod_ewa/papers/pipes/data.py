"""The reproduction's studies, run and saved, and read back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import pandas as pd

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.papers.report import load_data, save_data
from axelrod_ewa.runs.chunks import RunOptions, part_of, progress
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.strategies.resolution import as_machine
from axelrod_ewa.training.sink_study import sink_study

# The thesis's rise in sinks against an opponent who always defects appears in this range.
SHORT_TRAININGS = (1, 2, 5, 10, 15, 20, 50, 100)
_TABLES = ("evolution", "reinforcement", "short-training")
_EXAMPLE = Path("data", "figure-3.json")


@dataclass(frozen=True)
class TrainingRuns:
    """The saved studies, with one row per run.

    ``defection`` is the opponent's, in percent, and NaN for Tit-for-Tat.
    """

    evolution: pd.DataFrame
    reinforcement: pd.DataFrame
    short_training: pd.DataFrame
    example: Machine

    @classmethod
    def load(cls, folder: PathLike) -> "TrainingRuns":
        evolution, reinforcement, short_training = (
            table.assign(defection=(100 * pd.to_numeric(table.opponent, errors="coerce")).round())
            for table in load_data(folder, _TABLES).values()
        )
        return cls(evolution, reinforcement, short_training, Machine.load(folder / _EXAMPLE))


def collect(
    folder: PathLike, runs: int, games: int, seed: int, **running: Unpack[RunOptions]
) -> None:
    """Run every study, and save what ``TrainingRuns.load`` reads."""
    as_machine("EvolvedFSM16").save(folder / _EXAMPLE)
    evolution = sink_study("evolution", runs=runs, seed=seed, **part_of(running, "evolution"))
    short = []
    with progress("Short training", len(SHORT_TRAININGS)) as bar:
        for length in SHORT_TRAININGS:
            options: RunOptions = {**part_of(running, f"short-{length}"), "progress_bar": False}
            study = sink_study("reinforcement", [1.0], runs, games=length, seed=seed, **options)
            short.append(study.assign(games=length))
            bar.update()
    options = part_of(running, "reinforcement")
    reinforcement = sink_study("reinforcement", runs=runs, games=games, seed=seed, **options)
    tables = evolution, reinforcement.assign(games=games), pd.concat(short)
    save_data(folder, dict(zip(_TABLES, tables, strict=True)))

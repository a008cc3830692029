"""The tables of a reproduction, from which every claim and figure follows."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import TypeAlias, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import PAPER_GAMES, as_payoffs
from axelrod_ewa.lab.estimation.comparison import human_payoffs
from axelrod_ewa.lab.reading.plays import read_plays
from axelrod_ewa.native.streams import streams
from axelrod_ewa.papers.ioannou_romero.equilibria import equilibrium_table, numbered_pairs
from axelrod_ewa.papers.ioannou_romero.measures import course_measures, final_measures
from axelrod_ewa.papers.ioannou_romero.plan import (
    READINGS,
    PlannedSimulation,
    StudySettings,
    planned_simulations,
)
from axelrod_ewa.runs.chunks import RunOptions, discard_chunks, part_of, run_chunks
from axelrod_ewa.runs.files import Arrays, PathLike
from axelrod_ewa.simulation.result import Simulation

StudyTables: TypeAlias = Mapping[str, pd.DataFrame]
People: TypeAlias = Mapping[str, NDArray[np.float64]]

TABLES = (
    "settings",
    "measures",
    "final_payoffs",
    "payoff_progression",
    "choice_progression",
    "machine_pairs",
    "equilibria",
)
_SWEEPS = ("sensitivity", "noisy machines", "noisy actions", "unequal populations")


def collect(settings: StudySettings, **running: Unpack[RunOptions]) -> StudyTables:
    """Run every study, each on its own random streams."""
    parts = defaultdict(list, settings=[pd.DataFrame([asdict(settings)])])
    for run, tables in _finished_simulations(settings, running):
        for name, text in tables.items():
            table = pd.read_csv(io.BytesIO(text.item()), keep_default_na=False, na_values=[""])
            parts[name].append(_labelled(table, study=run.study, game=run.game))
    for game in PAPER_GAMES:
        for horizon in READINGS:
            table = equilibrium_table(as_payoffs(game), horizon, settings.cluster_length)
            parts["equilibria"].append(_labelled(table, game=game, horizon=horizon))
    return {name: pd.concat(parts[name], ignore_index=True) for name in TABLES}


def read_people(path: PathLike) -> People:
    """For Figure 8: pairs' payoffs over their last 10 periods, in each game that the file has."""
    plays = read_plays(path)
    if "treatment" not in plays:
        raise InputError(f"{path} needs a column 'treatment' that names each row's game")
    games = {
        each: checks.option("treatment", str(each), PAPER_GAMES)
        for each in plays.treatment.unique()
    }
    by_game = plays.groupby(plays.treatment.map(games), observed=True)
    return {game: human_payoffs(part, game, last=10) for game, part in by_game}


def with_people(data: StudyTables, people: People) -> StudyTables:
    """The tables to draw from. These are not for saving, as they hold single subjects' payoffs."""
    rows = [_labelled(_by_seat(each), study="people", game=game) for game, each in people.items()]
    return {**data, "final_payoffs": pd.concat([data["final_payoffs"], *rows], ignore_index=True)}


def select(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    return table[np.logical_and.reduce([table[name] == value for name, value in values.items()])]


def settings_of(data: StudyTables) -> StudySettings:
    (record,) = data["settings"].to_dict("records")
    return StudySettings(**record)


def _finished_simulations(
    settings: StudySettings, running: RunOptions
) -> Iterator[tuple[PlannedSimulation, Arrays]]:
    """Each one's tables as CSV. In a checkpoint they replace its chunks, which are far larger."""
    planned = planned_simulations(settings)
    seeds = streams(settings.seed, 0, len(planned)).tolist()
    options = [part_of(running, f"run-{index}/chunks") for index in range(len(planned))]

    def finish(index: int) -> Arrays:
        result = planned[index].play(seed=seeds[index], **options[index])
        tables = _tables(planned[index], result)
        return {name: np.array(table.to_csv(index=False).encode()) for name, table in tables}

    in_turn: RunOptions = {**part_of(running, "studies"), "workers": 1, "executor": None}
    finished = run_chunks(finish, range(len(planned)), "Studies", asdict(settings), **in_turn)
    for index, tables in enumerate(finished):
        discard_chunks(options[index])
        yield planned[index], tables


def _tables(run: PlannedSimulation, result: Simulation) -> Iterator[tuple[str, pd.DataFrame]]:
    traced, period = result.trace == result.turns, result.rules[0].cluster_range[0]
    measures = final_measures(result, run.units) | (course_measures(result) if traced else {})
    rows = [
        {"level": run.level, "measure": name, **asdict(each)} for name, each in measures.items()
    ]
    yield "measures", pd.DataFrame(rows)
    if run.study in _SWEEPS:
        return
    yield "final_payoffs", _by_seat(result.final_payoffs())
    by_turn = _by_seat(result.payoffs)
    cluster_starts = pd.Index(by_turn.index // period * period, name="turn")
    yield "payoff_progression", by_turn.groupby(cluster_starts).mean().reset_index()
    if traced:
        probabilities = pd.DataFrame(np.mean(result.choice_probabilities, axis=0))
        probabilities = probabilities.rename(columns=lambda index: f"machine_{index + 1}")
        yield "choice_progression", _labelled(probabilities, turn=result.choice_turns)
        yield "machine_pairs", numbered_pairs().assign(share=result.pair_frequencies().ravel())


def _by_seat(payoffs: NDArray[np.float64]) -> pd.DataFrame:
    return pd.DataFrame(payoffs, columns=["row_payoff", "column_payoff"])


def _labelled(table: pd.DataFrame, **labels: object) -> pd.DataFrame:
    return table.assign(**labels)[[*labels, *table]]

"""The report, from saved data alone."""

from functools import partial
from pathlib import Path

import pandas as pd

from axelrod_ewa.papers.claims import Claim
from axelrod_ewa.papers.pipes import figures, findings, thesis
from axelrod_ewa.papers.pipes.claims import all_claims
from axelrod_ewa.papers.pipes.data import TrainingRuns
from axelrod_ewa.papers.pipes.introduction import introduction
from axelrod_ewa.papers.pipes.measures import against_tit_for_tat
from axelrod_ewa.papers.report import Section, write_report
from axelrod_ewa.runs.files import PathLike


def report_from(folder: PathLike) -> tuple[Path, list[Claim]]:
    """Write the figures, the claims and the report of the data in ``folder``."""
    data = TrainingRuns.load(folder)
    claims = all_claims(data)
    runs, games = len(against_tit_for_tat(data.evolution)), data.reinforcement.games.max()
    sections = [*_example(data), *_evolution(data.evolution), *_reinforcement(data)]
    return write_report(folder, introduction(runs, games), claims, sections), claims


def _example(data: TrainingRuns) -> list[Section]:
    sink = figures.sink_alone(data.example)
    return [
        Section(
            "figure-3",
            "Figure 3: an evolved machine",
            "Harper and others' Evolved FSM 16, with the states that Axelrod keeps, numbered from "
            "0. An arrow shows the opponent's last move and the machine's reply.",
            partial(figures.diagram, data.example),
        ),
        Section(
            "figure-4",
            "Figure 4: its sink",
            "State 3 above, which the thesis numbers 4, drawn alone. Whatever the opponent does, "
            "it defects and stays.",
            partial(figures.diagram, sink),
        ),
    ]


def _evolution(runs: pd.DataFrame) -> list[Section]:
    return [
        Section(
            "figure-5",
            "Figure 5: sinks after evolution",
            f"{findings.kinds_of_sinks(runs)} The thesis's points are read off its author's graph.",
            partial(figures.sinks_by_defection, runs, thesis.FIGURE_5),
        ),
        Section(
            "figure-6",
            "Figure 6: fitness after evolution, with and without sinks",
            f"Evolution records the best of many single games. {findings.selection_bias(runs)}",
            partial(figures.fitness_by_defection, runs),
        ),
        *_counts("evolution", runs, 7),
    ]


def _reinforcement(data: TrainingRuns) -> list[Section]:
    runs = data.reinforcement
    longer = runs[(runs.defection == 100) & ~runs.games.isin(data.short_training.games)]
    by_training = pd.concat([data.short_training, longer])
    return [
        Section(
            "figure-9",
            "Figure 9: sinks after reinforcement",
            findings.sinks_against_chance(runs),
            partial(figures.sinks_by_defection, runs),
        ),
        Section(
            "figure-10",
            "Figure 10: fitness after reinforcement, with and without sinks",
            "Here the recorded game is played after training, so it is noisy but not selected.",
            partial(figures.fitness_by_defection, runs),
        ),
        *_counts("reinforcement", runs, 11),
        Section(
            "short-training",
            "Beyond the thesis: sinks by length of training",
            "The thesis finds many sinks against an opponent who always defects. This looks for "
            "them after shorter training, where untried transitions can tie for the highest "
            f"weight, and ties go to state 0. {findings.sinks_by_training(by_training)}",
            partial(figures.sinks_by_training, by_training),
        ),
    ]


def _counts(method: str, runs: pd.DataFrame, number: int) -> list[Section]:
    """The two figures and the table that the thesis has for each method."""
    return [
        Section(
            f"figure-{number}",
            f"Figure {number}: numbers of sinks after {method}",
            "The share of runs that end with each number of sinks. The dotted lines are those "
            "shares for random machines: from the top, 0 sinks, 1, and 2 or more.",
            partial(figures.counts_by_defection, runs),
        ),
        Section(
            f"figure-{number + 1}",
            f"Figure {number + 1} and {thesis.TABLES[method].name}: {method} against Tit-for-Tat",
            "Our runs beside the thesis's thousand.",
            partial(figures.counts_against_tit_for_tat, method, runs),
            figures.tit_for_tat_table(method, runs),
        ),
    ]

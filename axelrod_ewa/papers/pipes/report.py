"""The report, from saved data alone."""

from functools import partial
from pathlib import Path

import pandas as pd

from axelrod_ewa.papers.claims import Claim
from axelrod_ewa.papers.pipes import figures, findings, thesis
from axelrod_ewa.papers.pipes.claims import all_claims
from axelrod_ewa.papers.pipes.data import Data
from axelrod_ewa.papers.pipes.measures import against_tit_for_tat
from axelrod_ewa.papers.report import Section, write_report
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.training.thesis.reinforcement import THESIS_GAMES

_TITLE = "Pipes (2022): sink states in trained machines"
_INTRODUCTION = f"""\
Cameron Pipes's thesis, "Understanding sink state formation in finite state machines using the \
prisoner's dilemma", trains machines of {thesis.STATES} states for games of {thesis.TURNS} turns, \
against 21 random players and Tit-for-Tat, and counts the states that a machine can never leave. \
A machine wired at random has {thesis.CHANCE_SINKS:.4f} such sinks on average: the chance level.

Recorded fitness is the thesis's, the total payoff of one game. Expected fitness is the exact mean \
of that total for the same machine. Bands and whiskers are 95% intervals."""


def report_from(folder: PathLike) -> tuple[Path, list[Claim]]:
    """Write the figures, the claims and the report of the data in ``folder``."""
    data = Data.load(folder)
    claims = all_claims(data)
    runs, games = len(against_tit_for_tat(data.evolution)), data.reinforcement.games.max()
    introduction = f"{_INTRODUCTION}\n\n{scale_of(runs, games)}"
    sections = [*_example(data), *_evolution(data.evolution), *_reinforcement(data)]
    return write_report(folder, _TITLE, introduction, claims, sections), claims


def scale_of(runs: int, games: int) -> str:
    ours = f"{runs:,} runs an opponent, and {games:,} games of reinforcement a run"
    if (runs, games) == (thesis.RUNS, THESIS_GAMES):
        return f"This is the thesis's own scale: {ours}."
    return (
        f"This is not the thesis's scale: it has {ours}. The thesis has {thesis.RUNS:,} runs and "
        f"{THESIS_GAMES:,} games, which --full reproduces."
    )


def _example(data: Data) -> list[Section]:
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
            f"Evolution records the best of many single games. {findings.luck(runs)}",
            partial(figures.fitness_by_defection, runs),
        ),
        *_counts("evolution", runs, 7),
    ]


def _reinforcement(data: Data) -> list[Section]:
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

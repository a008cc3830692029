"""``axelrod-ewa reproduce pipes``."""

from typing import Annotated

from cyclopts import Parameter

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running

_QUICK_GAMES = 1_000
_FEWEST_RUNS, _MOST_RUNS = 10, 100_000


def pipes(
    *,
    full: Annotated[bool, Parameter(negative="")] = False,
    runs: int = 1_000,
    games: int | None = None,
    seed: int = 0,
    output: Output = DEFAULT_OUTPUT,
    running: Running = DEFAULT_RUNNING,
) -> None:
    """Reproduce Pipes (2022): figures, data, and a report that checks its claims.

    Parameters
    ----------
    full
        Train by reinforcement for the thesis's 500,000 games, which takes a long time.
    runs
        Machines trained by each method against each of the 22 opponents.
    games
        Games of reinforcement for each machine; 1,000 by default.
    seed
        Fixes the result, whatever the number of workers.
    """
    if full and games is not None:
        raise InputError("--full sets the number of games; give either it or --games")
    runs = checks.count("runs", runs, _FEWEST_RUNS, _MOST_RUNS)

    from axelrod_ewa.papers.pipes.data import collect
    from axelrod_ewa.papers.pipes.introduction import scale_of
    from axelrod_ewa.papers.pipes.report import report_from
    from axelrod_ewa.papers.summary import json_fields, terminal_text
    from axelrod_ewa.runs.folders import resolve_seed
    from axelrod_ewa.training.thesis.reinforcement import THESIS_GAMES

    if games is None:
        games = THESIS_GAMES if full else _QUICK_GAMES
    settings = {"runs": runs, "games": checks.count("games", games), "seed": resolve_seed(seed)}
    folder = output.folder("reproduce-pipes", settings)
    with running.options(folder) as options:
        collect(folder, runs, games, seed, **options)
    report, claims = report_from(folder)
    text = terminal_text(claims, scale_of(runs, games), report)
    output.show(text, {**settings, **json_fields(claims, report)})

"""``axelrod-ewa reproduce ioannou-romero``."""

import hashlib
from dataclasses import asdict
from pathlib import Path

from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running


def ioannou_romero(
    *,
    pairs: int = 5_000,
    turns: int = 1_000,
    sensitivity: float = 5,
    cluster_length: int = 20,
    forgone: str = "cluster",
    plays: Path | None = None,
    seed: int = 0,
    output: Output = DEFAULT_OUTPUT,
    running: Running = DEFAULT_RUNNING,
) -> None:
    """Reproduce Ioannou and Romero (2012): figures, data, and a report that checks its claims.

    Parameters
    ----------
    pairs
        Pairs in each study. The paper's 500 give wider intervals.
    turns
        Turns that each pair plays.
    sensitivity
        λ of logit choice.
    cluster_length
        Turns between updates.
    forgone
        Forgone payoffs as the mean over the "cluster", or in the "long-run".
    plays
        A file of human play to add to Figure 8, with the columns subject, period, action,
        other_action and treatment (a game's name).
    seed
        Fixes the result, whatever the number of workers.
    """
    from axelrod_ewa.papers.ioannou_romero.data import collect, read_people
    from axelrod_ewa.papers.ioannou_romero.introduction import scale_of
    from axelrod_ewa.papers.ioannou_romero.plan import StudySettings
    from axelrod_ewa.papers.ioannou_romero.report import report_from
    from axelrod_ewa.papers.report import save_data
    from axelrod_ewa.papers.summary import json_fields, terminal_text

    settings = StudySettings(pairs, turns, sensitivity, cluster_length, forgone, seed)
    people = read_people(plays) if plays else {}
    digest = plays and hashlib.sha256(plays.read_bytes()).hexdigest()[:12]
    folder = output.folder("reproduce-ioannou-romero", {**asdict(settings), "plays": digest})
    with running.options(folder) as options:
        save_data(folder, collect(settings, **options))
    report, claims = report_from(folder, people)
    output.show(terminal_text(claims, scale_of(settings), report), json_fields(claims, report))

"""``axelrod-ewa fit``: strategy frequencies, the comparison of payoffs, and fitted rules."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from axelrod_ewa import checks
from axelrod_ewa.cli.fit_models import (
    DEFAULT_LEARNING,
    DEFAULT_MIXTURE,
    Flag,
    LearningOptions,
    MixtureOptions,
)
from axelrod_ewa.cli.fit_reading import (
    DEFAULT_READING,
    ReadingOptions,
    Several,
    account,
    chosen_files,
    find_games,
    read_files,
    reading_settings,
)
from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running

MAX_TREATMENTS = 60  # each has a row of panels


def fit(
    file: Annotated[list[Path] | None, Parameter(negative="")] = None,
    *,
    game: Several = None,
    last: int = 10,
    pairs: int = 5000,
    resamples: int = 1000,
    folds: int = 5,
    seed: int = 0,
    with_subjects: Flag = False,
    mixture: MixtureOptions = DEFAULT_MIXTURE,
    learning: LearningOptions = DEFAULT_LEARNING,
    reading: ReadingOptions = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
    running: Running = DEFAULT_RUNNING,
) -> None:
    """Hold the models against a file of human play.

    Parameters
    ----------
    file
        Text, xlsx, Stata or R; several may each hold a session or a subject. By default, a
        simulated example.
    game
        A name or R,S,T,P, or TREATMENT=GAME for each treatment. By default the payoff column
        gives it; without either, only strategy frequencies are estimated.
    last
        How many final periods the comparison of payoffs covers.
    pairs
        Simulated pairs for each model, treatment and supergame.
    resamples
        Bootstrap resamples.
    folds
        Folds of the held-out comparison.
    seed
        Fixes the simulations, resamples and folds.
    with_subjects
        Also save what is about single subjects: their plays, ids, covariates and posteriors.
    """
    import axelrod_ewa as ewa
    from axelrod_ewa.cli.fit_report import FitReport, check_all_paired
    from axelrod_ewa.runs.chunks import part_of, rehearse

    files = chosen_files(file, reading)
    plays = read_files(files, reading, mixture.covariates or [])
    labelled = plays if "treatment" in plays else plays.assign(treatment="all")
    checks.count("the number of treatments", labelled.treatment.nunique(), 1, MAX_TREATMENTS)
    strategies, rules = mixture.candidates(), learning.named_rules()
    games = find_games(plays, game, reading)
    settings = {
        **reading_settings(files, reading),
        "with_subjects": with_subjects,
        "game": {name: stage.name for name, stage in games.items()},
        **mixture.settings(),
        **learning.settings(),
        "last": checks.count("last", last),
        "pairs": checks.count("pairs", pairs, 2),
        "resamples": checks.count("resamples", resamples, 2),
        "folds": checks.count("folds", folds, 2),
        "seed": checks.count("seed", seed, 0, 2**64 - 1),
    }
    print(account(plays, games), file=sys.stderr)
    title = files[0].name if len(files) == 1 else f"{len(files):,} files"
    held: Any = {"hold": learning.hold, "particles": learning.particles}
    fit_rules = partial(ewa.fit, plays, rules, games, folds=folds, seed=seed, **held)
    if games:
        rehearse(fit_rules)
    estimates = ewa.strategy_frequencies(labelled, strategies, by="treatment", **mixture.keywords())
    if mixture.simulate and not with_subjects:
        check_all_paired(labelled)
    folder = output.folder("fit", settings)
    with running.options(folder) as options:
        report = FitReport(folder, title, len(plays), with_subjects)
        errors = estimates.bootstrap(resamples, seed, **part_of(options, "bootstrap"))
        report.add_frequencies(estimates, errors)
        if mixture.test_fit:
            report.add_test(estimates.test_fit(resamples, seed, **part_of(options, "test")))
        if mixture.simulate:
            report.add_simulated(estimates.simulate(seed))
        if games:
            # Simulated moves would take longer to save than to make again.
            sizes = {"last": last, "pairs": pairs, "resamples": resamples, "seed": seed}
            unsaved: Any = {**sizes, **options, "checkpoint": None}
            report.add_comparison(ewa.compare_plays(plays, rules, games, **unsaved))
            report.add_fit(fit_rules(**part_of(options, "rules")))
        else:
            print("axelrod-ewa: give --game to compare and fit the models too", file=sys.stderr)
    output.show(report.text(), report.data())

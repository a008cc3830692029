"""``axelrod-ewa fit``: strategy frequencies, the comparison of payoffs, and fitted rules."""

from __future__ import annotations

import hashlib
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from axelrod_ewa import checks
from axelrod_ewa.cli.fit_reading import (
    DEFAULT_LAYOUT,
    Layout,
    Several,
    account,
    chosen_files,
    find_games,
    read_files,
)
from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running

MAX_TREATMENTS = 60  # each has a row of panels


def fit(
    file: Annotated[list[Path] | None, Parameter(negative="")] = None,
    *,
    game: Several = None,
    strategies: Several = None,
    own_action: Literal["observed", "prescribed"] = "observed",
    cluster_length: int = 20,
    last: int = 10,
    pairs: int = 5000,
    resamples: int = 1000,
    folds: int = 5,
    seed: int = 0,
    layout: Layout = DEFAULT_LAYOUT,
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
    strategies
        Names among the 20 of the literature, or saved machines; by default, all 20.
    own_action
        Which own move a strategy reads: the subject's, or the one it called for.
    cluster_length
        Periods between the automata model's updates.
    last
        How many final periods the comparison of payoffs covers.
    pairs
        Simulated pairs for each model and treatment.
    resamples
        Bootstrap resamples.
    folds
        Folds of the held-out comparison.
    seed
        Fixes the simulations, resamples and folds.
    """
    import axelrod_ewa as ewa
    from axelrod_ewa.cli.fit_results import Results
    from axelrod_ewa.lab.estimation.rules import PAPER_RULES
    from axelrod_ewa.lab.strategies import named_strategies

    files = chosen_files(file, layout)
    plays = read_files(files, layout)
    labelled = plays if "treatment" in plays else plays.assign(treatment="all")
    checks.count("the number of treatments", labelled.treatment.nunique(), 1, MAX_TREATMENTS)
    machines = named_strategies(strategies)
    rules = PAPER_RULES | {"automata": ewa.LearningRule(cluster_length=cluster_length)}
    games = find_games(plays, game, layout)
    digests = [hashlib.sha256(each.read_bytes()).hexdigest() for each in files]
    settings = {
        "file": digests[0] if len(files) == 1 else [*zip(map(str, files), digests, strict=True)],
        **asdict(layout),
        "game": {name: stage.name for name, stage in games.items()},
        "strategies": {name: machine.fingerprint for name, machine in machines.items()},
        "own_action": own_action,
        "cluster_length": cluster_length,
        "last": checks.count("last", last),
        "pairs": checks.count("pairs", pairs, 2),
        "resamples": checks.count("resamples", resamples, 2),
        "folds": checks.count("folds", folds, 2),
        "seed": checks.count("seed", seed, 0, 2**64 - 1),
    }
    print(account(plays, games), file=sys.stderr)
    title = files[0].name if len(files) == 1 else f"{len(files):,} files"
    with running.options(None) as options:
        results = Results(output.folder("fit", settings), title, len(plays))
        estimates = ewa.strategy_frequencies(
            labelled, machines, own_action=own_action, by="treatment"
        )
        errors = {
            name: each.bootstrap(resamples, seed, **options) for name, each in estimates.items()
        }
        results.add_frequencies(estimates, errors)
        if games:
            sizes = {"last": last, "pairs": pairs, "resamples": resamples, "seed": seed}
            results.add_comparison(ewa.compare_plays(plays, rules, games, **sizes, **options))
            results.add_fit(
                ewa.fit(plays, rules, games, folds=folds, seed=seed, workers=running.workers)
            )
        else:
            print("axelrod-ewa: give --game to compare and fit the models too", file=sys.stderr)
    output.show(results.text(), results.data())

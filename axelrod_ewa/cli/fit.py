"""``axelrod-ewa fit``: strategy frequencies, the comparison of payoffs, and fitted rules."""

from __future__ import annotations

import hashlib
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from axelrod_ewa import checks
from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running
from axelrod_ewa.lab import SIMULATED_PLAYS

MAX_TREATMENTS = 60  # each has a row of panels

Several = Annotated[list[str] | None, Parameter(negative="", consume_multiple=True)]


@Parameter(name="*", group="Columns (by default, those with these names or oTree's)")
@dataclass(frozen=True)
class Layout:
    subject: Several = None
    """The subject's id."""
    period: str | None = None
    """The period within a supergame."""
    action: str | None = None
    """The move chosen."""
    other_action: str | None = None
    """The partner's move."""
    partner: Several = None
    """The partner's id, to find the partner's move by."""
    group: Several = None
    """The pair's id, to find the partner's move by."""
    supergame: Several = None
    """The repeated game, where subjects play several."""
    session: Several = None
    """The session, where ids repeat across sessions."""
    treatment: Several = None
    """The treatment."""
    executed: str | None = None
    """With noise, the move as carried out."""
    last_action: str | None = None
    """The subject's move of the period before, as carried out."""
    last_other_action: str | None = None
    """The partner's move of the period before."""
    other_subject: Several = None
    """With one row a pair, the second subject's id."""
    other_executed: str | None = None
    """With one row a pair and noise, the second move as carried out."""
    seat: str | None = None
    """In an asymmetric game, a column that says row or column."""
    payoff: str | None = None
    """The period's payoff, which gives the game."""
    cooperate: str | None = None
    """The value that means cooperation, unless moves are C and D."""
    defect: str | None = None
    """The value that means defection; by default, the other one."""
    sheet: str | None = None
    """The sheet of a workbook."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file."""


DEFAULT_LAYOUT = Layout()


def fit(
    file: Annotated[Path, Parameter(show_default=False)] = SIMULATED_PLAYS,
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
        CSV, TSV, xlsx or Stata; by default, a simulated example.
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
    from axelrod_ewa.lab.reading.games import treatments
    from axelrod_ewa.lab.strategies import named_strategies

    plays = ewa.read_plays(file, **asdict(layout))
    labelled = plays if "treatment" in plays else plays.assign(treatment="all")
    checks.count("the number of treatments", labelled.treatment.nunique(), 1, MAX_TREATMENTS)
    machines = named_strategies(strategies)
    rules = PAPER_RULES | {"automata": ewa.LearningRule(cluster_length=cluster_length)}
    games = {}
    if game or "payoff" in plays:
        games = {name: stage for name, (_, stage) in treatments(plays, _games(game)).items()}
    settings = {
        "file": hashlib.sha256(file.read_bytes()).hexdigest(),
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
    with running.options(None) as options:
        results = Results(output.folder("fit", settings), file.name, len(plays))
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


def _games(given: list[str] | None) -> str | dict[str, str] | None:
    if not given or (len(given) == 1 and "=" not in given[0]):
        return given[0] if given else None
    if not all("=" in each for each in given):
        raise ValueError("give --game one game, or TREATMENT=GAME for each treatment")
    return dict(each.rsplit("=", 1) for each in given)

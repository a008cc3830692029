"""``axelrod-ewa simulate``."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import axelrod_ewa as ewa
from axelrod_ewa.cli.options import DEFAULT_OUTPUT, DEFAULT_RUNNING, Output, Running
from axelrod_ewa.games import OUTCOMES, SEATS, game_title

if TYPE_CHECKING:
    from axelrod_ewa.simulation.result import Simulation


@Parameter(name="*", group="Learning rule")
@dataclass(frozen=True)
class Rule:
    actions: Annotated[bool, Parameter(negative="")] = False
    """Learn over single moves, as the paper's benchmark does."""
    max_states: int | None = None
    """Learn over all machines with up to this many states: 2 unless given."""
    max_transitions: int | None = None
    """Keep only machines with up to this many distinct transitions."""
    cluster_length: Annotated[list[int] | None, Parameter(consume_multiple=True, negative="")] = (
        None
    )
    """Turns between updates (20 unless given), or the shortest and the longest."""
    sensitivity: float | None = None
    """λ of logit choice in the game's units, from 0 to inf."""
    scaled_sensitivity: float | None = None
    """λ on the paper's scale, in place of --sensitivity: 5 unless either is given."""
    initial_attractions: float | None = None
    """A(0), the same for every machine: 1.5 on the paper's scale unless given."""
    initial_experience: float = 1
    """N(0)."""
    decay: float | None = None
    """A fixed φ, in place of the self-tuning one."""
    attention: float | None = None
    """A fixed δ, in place of the self-tuning one."""
    choice: Literal["logit", "proportional"] = "logit"
    """How attractions become probabilities."""
    belief_sensitivity: float = math.inf
    """β of logit beliefs; inf is uniform over the machines that fit best."""
    forgone: Literal["cluster", "long-run"] = "cluster"
    """Over what span forgone payoffs are averaged."""
    unattended: Literal["decay", "keep"] = "decay"
    """What becomes of attractions that are not reinforced."""
    payoff_units: Literal["adapted", "literal"] = "adapted"
    """Follow the game's scale and zero, or take payoffs as they stand, as the paper does."""

    def build(self) -> ewa.LearningRule:
        settings = dict(vars(self))
        actions, lengths = settings.pop("actions"), settings.pop("cluster_length")
        limits = {name: settings.pop(name) for name in ("max_states", "max_transitions")}
        if limits := {name: limit for name, limit in limits.items() if limit is not None}:
            if actions:
                raise ValueError("--actions has its own two machines, so it takes no --max- limit")
            settings["machines"] = ewa.all_machines(**limits)
        if lengths:
            settings["cluster_length"] = lengths[0] if len(lengths) == 1 else lengths
        return (ewa.LearningRule.actions if actions else ewa.LearningRule)(**settings)


_PAPER_RULE = Rule()
_TABLE_ROWS = 1_000_000  # what a spreadsheet can open


def simulate(
    game: str = "prisoners-dilemma",
    *,
    pairs: int = 500,
    turns: int = 1000,
    noise: float = 0,
    seed: int = 0,
    trace: int | None = None,
    rule: Rule = _PAPER_RULE,
    output: Output = DEFAULT_OUTPUT,
    running: Running = DEFAULT_RUNNING,
) -> None:
    """Simulate many pairs of EWA learners. With --out, save the run, a table and a figure.

    Parameters
    ----------
    game
        A game's name, or its payoffs as R,S,T,P, or eight numbers for two matrices.
    pairs
        How many independent pairs play.
    turns
        How long each pair plays.
    noise
        The chance that a move is flipped.
    seed
        Fixes the result, whatever the number of workers.
    trace
        Keep each pair's moves for only this many final turns.
    """
    from axelrod_ewa.simulation.design import Design

    learning = rule.build()
    design = Design.checked(game, learning, None, turns, noise, seed, trace)
    summary = {**design.summary(), "pairs": pairs}
    folder = output.out and output.folder("simulate", summary)
    with running.options(folder) as options:
        run = ewa.simulate(
            game, learning, pairs=pairs, turns=turns, noise=noise, seed=seed, trace=trace, **options
        )
    if folder:
        _save(run, folder)
    results = _results(run)
    output.show(
        _as_text(run, results), summary | {"rules": [repr(each) for each in run.rules]} | results
    )


def _results(run: Simulation) -> dict[str, Any]:
    from axelrod_ewa.simulation.result import FINAL_TURNS

    last = min(FINAL_TURNS, run.turns)
    likeliest = {}
    for seat, labels, probabilities in zip(
        SEATS, run.option_labels, run.choice_probabilities, strict=True
    ):
        final = probabilities[-1]
        leaders = (-final).argsort(kind="stable")[:5]
        likeliest[seat] = {labels[index]: final[index] for index in leaders}
    return {
        "final_turns": last,
        "final_payoffs": dict(zip(SEATS, run.payoffs[-last:].mean(axis=0), strict=True)),
        "final_outcomes": dict(zip(OUTCOMES, run.outcome_shares[-last:].mean(axis=0), strict=True)),
        "likeliest_machines": likeliest,
    }


def _as_text(run: Simulation, results: dict[str, Any]) -> str:
    def listed(values: dict[str, float], style: str) -> str:
        return ", ".join(f"{name} {value:{style}}" for name, value in values.items())

    return "\n".join(
        [
            f"{game_title(run.game)}: {run.pairs:,} pairs, {run.turns:,} turns, seed {run.seed}",
            f"Over the last {results['final_turns']} turns",
            f"  mean payoff  {listed(results['final_payoffs'], '.3f')}",
            f"  outcomes     {listed(results['final_outcomes'], '.1%')}",
            "Likeliest machines at the end",
            *(
                f"  {seat:<11}  {listed(machines, '.1%')}"
                for seat, machines in results["likeliest_machines"].items()
            ),
        ]
    )


def _save(run: Simulation, folder: Path) -> None:
    from matplotlib.figure import Figure

    from axelrod_ewa.plots.simulation import FOUR_PANELS_SIZE
    from axelrod_ewa.plots.style import save_figure
    from axelrod_ewa.runs.files import save_table

    run.save(folder / "simulation.npz")
    rows = len(run.choice_turns) * sum(map(len, run.option_labels))
    save_table(folder / "machines.csv", run.to_frame(every=math.ceil(rows / _TABLE_ROWS)))
    save_figure(run.plot(Figure(FOUR_PANELS_SIZE, layout="constrained")), folder / "simulation")

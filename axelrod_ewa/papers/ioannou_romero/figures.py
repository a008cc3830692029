"""The paper's figures, and those of our extensions, drawn from the saved tables."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from axelrod_ewa.games import OUTCOMES, PAPER_GAMES, as_payoffs, game_title, payoffs_by_seat
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES, named_machine
from axelrod_ewa.papers.ioannou_romero.data import StudyTables, select, settings_of
from axelrod_ewa.papers.ioannou_romero.plan import FIGURE_11_GAMES, SENSITIVITIES
from axelrod_ewa.plots import simulation as draw
from axelrod_ewa.plots.best_responses import best_responses
from axelrod_ewa.plots.style import panels, styled
from axelrod_ewa.plots.sweep import sweep_lines
from axelrod_ewa.simulation.result import FINAL_TURNS

_SEATS = ["row_payoff", "column_payoff"]
_PAIRS = (len(PAPER_MACHINES),) * 2


def the_26_machines() -> Figure:
    return _diagrams({f"{n}. {each.name}": each for n, each in enumerate(PAPER_MACHINES, 1)}, 4)


def complexity() -> Figure:
    cycle = Machine.moore("CCD", [[1, 1], [2, 2], [0, 0]], name="A cycle of three")
    machines = named_machine("All-C"), named_machine("Alternator"), cycle, named_machine(7)
    return _diagrams({f"{each.name}: R = {each.complexity}": each for each in machines}, 4)


def one_game(data: StudyTables, game: str) -> Figure:
    """Figures 4 to 7."""
    settings = settings_of(data)
    pairs, choices, payoffs = (
        select(data[name], study="machines", game=game)
        for name in ("machine_pairs", "choice_progression", "payoff_progression")
    )
    figure, axes = panels(2, 2, size=(6, 4.2))
    figure.suptitle(game_title(game), fontsize="x-large")
    draw.machine_pairs(pairs.share.to_numpy().reshape(_PAIRS), axes[0])
    probabilities, labels = choices.filter(like="machine_"), settings.rule.option_labels
    draw.choice_progression(choices.turn.to_numpy(), probabilities.to_numpy(), labels, axes[1])
    _final_payoffs(data, "machines", game, axes[2])
    axes[2].set_title(f"Payoffs over the last {FINAL_TURNS} turns")
    by_turn = payoffs[_SEATS].to_numpy().repeat(settings.cluster_length, axis=0)[: settings.turns]
    draw.payoff_progression(by_turn, settings.cluster_length, axes[3])
    return figure


def studies_side_by_side(
    data: StudyTables, studies: Mapping[str, str], games: Sequence[str] = PAPER_GAMES
) -> Figure:
    """Final payoffs, with a row for each study and a column for each game."""
    figure, axes = panels(len(studies), len(games), size=(3.2, 3.1))
    titles = {payoffs: game for game, payoffs in FIGURE_11_GAMES.items()}
    cells = ((study, game) for study in studies for game in games)
    for (study, game), ax in zip(cells, axes, strict=True):
        _final_payoffs(data, study, game, ax)
        ax.set_title(f"{game_title(titles.get(game, game))}\n{studies[study]}", fontsize="medium")
    return figure


def equilibria(data: StudyTables, horizon: str) -> Figure:
    figure, axes = panels(2, 2, size=(5.4, 5.2))
    for game, ax in zip(PAPER_GAMES, axes, strict=True):
        pairs = select(data["equilibria"], game=game, horizon=horizon)
        rows, columns = (_matrix(pairs[name]) for name in ("row_is_best", "column_is_best"))
        best_responses(rows, columns, ax)
        ax.set_title(f"{game_title(game)}: {pairs.is_nash.sum()} Nash pairs")
    keys = axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=3, frameon=False)
    return figure


def sensitivity(data: StudyTables) -> Figure:
    figure, (ax,) = panels(size=(6.5, 4))
    payoffs = select(data["measures"], study="sensitivity", measure="payoff")
    sweep_lines({game_title(game): select(payoffs, game=game) for game in PAPER_GAMES}, ax)
    ax.set(xscale="log", xlabel="Sensitivity λ", ylabel="Final payoff per turn")
    ax.set_xticks(SENSITIVITIES, [str(each) for each in SENSITIVITIES])
    ax.minorticks_off()
    return figure


def errors(data: StudyTables) -> Figure:
    studies = {"26 machines": "noisy machines", "Actions": "noisy actions"}
    rows = {
        title: {
            label: select(data["measures"], study=each, measure=measure)
            for label, each in studies.items()
        }
        for title, measure in (("Final payoff per turn", "payoff"), ("Share of CC", "CC"))
    }
    return _sweeps_by_game(rows, "Noise")


def unequal_populations(data: StudyTables) -> Figure:
    measures = select(data["measures"], study="unequal populations")
    richer = select(measures, measure="column payoff")
    rescaled = {name: richer[name] / richer.level for name in ("value", "low", "high")}
    rows = {
        "Final payoff, in the row's units": {
            "Row (poorer)": select(measures, measure="row payoff"),
            "Column (richer)": richer.assign(**rescaled),
        },
        "Share of turns, row's move first": {
            outcome: select(measures, measure=outcome) for outcome in OUTCOMES
        },
    }
    return _sweeps_by_game(rows, "Factor on the column's payoffs")


def learning_speeds(data: StudyTables, studies: Mapping[str, str]) -> Figure:
    """Each study's mean payoff over its turns in fixed pairs."""
    settings = settings_of(data)
    clusters = -(-settings.turns // settings.cluster_length)
    figure, axes = panels(1, len(PAPER_GAMES), size=(3.2, 3.5))
    for game, ax in zip(PAPER_GAMES, axes, strict=True):
        styled(ax).set(title=game_title(game), xlabel="Turn in a fixed pair")
        for (study, label), line in zip(studies.items(), ("-", "--", "-.", ":"), strict=True):
            course = select(data["payoff_progression"], study=study, game=game).tail(clusters)
            turns = course.turn - course.turn.min()
            ax.plot(turns, course[_SEATS].mean(axis=1), line, label=label)
    axes[0].set_ylabel("Mean payoff per turn")
    keys = axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside lower center", ncols=len(studies), frameon=False)
    return figure


def _diagrams(machines: Mapping[str, Machine], columns: int) -> Figure:
    figure, axes = panels(
        -(-len(machines) // columns), columns, size=(3, 1.55 if len(machines) > columns else 2.4)
    )
    for ax in axes:
        ax.set_axis_off()
    for (title, machine), ax in zip(machines.items(), axes, strict=False):
        machine.plot(ax, legend=False).set_title(title, fontsize="medium")
    return figure


def _final_payoffs(data: StudyTables, study: str, game: str, ax: Axes) -> None:
    payoffs = select(data["final_payoffs"], study=study, game=game)
    corners = payoffs_by_seat(as_payoffs(game))
    draw.final_payoffs(payoffs[_SEATS].to_numpy(), corners, ax)
    if payoffs.empty:
        ax.text(0.5, 0.5, "no data", transform=ax.transAxes, ha="center")


def _sweeps_by_game(rows: Mapping[str, Mapping[str, pd.DataFrame]], varied: str) -> Figure:
    figure, axes = panels(len(rows), len(PAPER_GAMES), size=(3.2, 3), sharey="row")
    cells = ((measure, game) for measure in rows for game in PAPER_GAMES)
    for (measure, game), ax in zip(cells, axes, strict=True):
        sweep_lines({label: select(line, game=game) for label, line in rows[measure].items()}, ax)
        ax.set(title=game_title(game), xlabel=varied)
        if game == PAPER_GAMES[0]:
            ax.set_ylabel(measure)
        else:
            ax.legend().remove()
    return figure


def _matrix(column: pd.Series) -> NDArray[np.bool_]:
    return column.to_numpy().reshape(_PAIRS)

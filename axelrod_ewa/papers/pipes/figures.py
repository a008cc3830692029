"""The thesis's figures and tables, from our runs."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.papers.claims import Estimate
from axelrod_ewa.papers.pipes import thesis
from axelrod_ewa.papers.pipes.measures import (
    SINK_COUNTS,
    against_tit_for_tat,
    curve,
    fitness,
    mean_sinks,
    share_with,
    sink_advantage,
)
from axelrod_ewa.plots.shares import share_bars
from axelrod_ewa.plots.style import BLACK, GREY, panels
from axelrod_ewa.plots.sweep import sweep_lines

_DEFECTION = "Opponent's chance of defecting (%)"
_CHANCE = "Chance: a random machine"
_FITNESSES = {"recorded_fitness": "Recorded fitness", "expected_fitness": "Expected fitness"}
_WIDE = (6.5, 4.2)


def diagram(machine: Machine) -> Figure:
    figure = Figure()
    machine.plot(figure)
    return figure


def sink_alone(machine: Machine) -> Machine:
    (sink,) = machine.sinks()
    replies = machine.replies[sink]
    return Machine.mealy(replies[0], [replies], [[0, 0]], name=f"The sink of {machine.name}")


def sinks_by_defection(runs: pd.DataFrame, published: ArrayLike | None = None) -> Figure:
    figure, (ax,) = panels(size=_WIDE)
    lines = {
        "All sinks": curve(mean_sinks, runs),
        "Reachable sinks": curve(partial(mean_sinks, column="reachable_sinks"), runs),
    }
    if published is not None:
        ax.plot(lines["All sinks"].level, published, "x", color=BLACK, label="Thesis", zorder=3)
    _sink_lines(lines, ax).set_xlabel(_DEFECTION)
    return figure


def sinks_by_training(runs: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(size=_WIDE)
    _sink_lines({"Against 100% defection": curve(mean_sinks, runs, by="games")}, ax)
    ax.set(xlabel="Games of training", xscale="log")
    ax.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def fitness_by_defection(runs: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, (5, 3.3), sharex=True, sharey="row")
    for (column, title), top, bottom in zip(_FITNESSES.items(), axes[:2], axes[2:], strict=True):
        lines = {
            "With sinks": curve(partial(fitness, column, True), runs),
            "Without sinks": curve(partial(fitness, column, False), runs),
        }
        sweep_lines(lines, top).set_title(title)
        top.lines[1].set(linestyle="--", markerfacecolor="none", markersize=6)
        top.legend(frameon=False, fontsize="small")
        bottom.axhline(0, color=GREY, linewidth=1)
        gap = curve(partial(sink_advantage, column), runs)
        sweep_lines({"With sinks less without": gap}, bottom).set_xlabel(_DEFECTION)
    axes[0].set_ylabel(f"Total payoff of {thesis.TURNS} turns")
    axes[2].set_ylabel("Gap in total payoff")
    return figure


def counts_by_defection(runs: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(size=_WIDE)
    lines = {name: curve(partial(share_with, n), runs) for n, name in enumerate(SINK_COUNTS)}
    ax.hlines(_chance_shares(), 0, 100, GREY, "dotted", label="Chance")
    sweep_lines(lines, ax).set(xlabel=_DEFECTION, ylabel="Share of runs")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(
        title="Sinks", frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5)
    )
    return figure


def counts_against_tit_for_tat(method: str, runs: pd.DataFrame) -> Figure:
    figure, (ax,) = panels(size=_WIDE)
    studies = {
        "Ours": against_tit_for_tat(runs),
        "Thesis": pd.DataFrame({"sinks": thesis.TABLES[method].sinks}),
    }
    shares = {name: [share_with(n, some) for n in range(4)] for name, some in studies.items()}
    shares[_CHANCE] = [Estimate.exact(share) for share in _chance_shares()]
    bars = {name: pd.DataFrame(each).assign(level=SINK_COUNTS) for name, each in shares.items()}
    share_bars(bars, ax).set(xlabel="Sinks", ylabel="Share of runs")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def tit_for_tat_table(method: str, runs: pd.DataFrame) -> pd.DataFrame:
    table, runs = thesis.TABLES[method], against_tit_for_tat(runs)
    theirs, ours = _summary(pd.Series(table.sinks)), _summary(runs.sinks)
    published = {True: table.fitness_with_sinks, False: table.fitness_without_sinks}
    for column, title in _FITNESSES.items():
        for with_sinks, score in published.items():
            name = f"{title} {'with' if with_sinks else 'without'} sinks"
            ours[name] = fitness(column, with_sinks, runs).value
            theirs[name] = score if column == "recorded_fitness" else np.nan
    columns = pd.DataFrame({"Thesis": theirs, "Ours": ours})
    text = columns.map(lambda value: f"{round(value, 4):,g}", na_action="ignore")
    return text.reset_index(names="Measure")


def _summary(sinks: pd.Series) -> dict[str, float]:
    """The spread is that of a population, as in the thesis."""
    counts = np.bincount(sinks.clip(upper=3), minlength=4)
    return {
        "Mean sinks": sinks.mean(),
        "Standard deviation": sinks.std(ddof=0),
        "Variance": sinks.var(ddof=0),
        "Standard error": sinks.sem(ddof=0),
        **{f"Runs by sinks: {name}": runs for name, runs in zip(SINK_COUNTS, counts, strict=True)},
    }


def _sink_lines(lines: dict[str, pd.DataFrame], ax: Axes) -> Axes:
    ax.axhline(thesis.CHANCE_SINKS, color=GREY, linestyle="dotted", label=_CHANCE)
    sweep_lines(lines, ax).set(ylabel="Mean sinks", ylim=(0, 1.25 * ax.get_ylim()[1]))
    return ax


def _chance_shares() -> NDArray[np.float64]:
    """The shares of random machines in each of ``SINK_COUNTS``."""
    sinks = stats.binom(thesis.STATES, thesis.CHANCE_OF_SINK)
    return np.append(sinks.pmf(range(3)), sinks.sf(2))

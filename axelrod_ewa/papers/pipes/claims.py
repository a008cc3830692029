"""The thesis's claims, held against our runs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from axelrod_ewa.intervals import UNLIMITED
from axelrod_ewa.papers.claims import Claim, Estimate, Measured, Range
from axelrod_ewa.papers.pipes import thesis
from axelrod_ewa.papers.pipes.data import TrainingRuns
from axelrod_ewa.papers.pipes.measures import (
    against_random,
    against_tit_for_tat,
    chi_square,
    defection_where,
    fitness,
    mean_over_opponents,
    mean_sinks,
    sink_advantage,
    sinks_between,
)

_ABOUT_ONE = Range(0.5, 1.5)
_ALL = Range(1, 1)
# The thesis puts no size on its rises. We ask a slight one to be as large as the 95% error of one
# of its points, or its graph could not have shown it, and a dramatic one to double the rate.
_SLIGHT_RISE = Range(low=Estimate.normal(0, (thesis.CHANCE_SINKS / thesis.RUNS) ** 0.5).high)
_DRAMATIC_RISE = Range(low=thesis.CHANCE_SINKS)

# The thesis's main results.
_ERRATIC = "Evolution trains the most sinks against erratic opponents."
_SINKS_HELP = "Evolved machines with sinks score more than those without."
_RATIONAL = "Against Tit-for-Tat, neither trainer makes many sinks."
_EXTREMES = "Reinforcement trains the most sinks against opponents who nearly always make one move."
_SINKS_HURT = "Sinks cost a reinforced machine a little over one point."
_TRAINERS = "On the whole, evolution trains more sinks than reinforcement."


def all_claims(data: TrainingRuns) -> list[Claim]:
    return [*_evolution(data.evolution), *_reinforcement(data.reinforcement), *_comparisons(data)]


def _evolution(runs: pd.DataFrame) -> Iterator[Claim]:
    expected_gap = partial(sink_advantage, "expected_fitness")
    yield Claim(
        "Figure 5",
        "Evolution's sinks follow the plotted curve.",
        "χ² on 21 points, against its 5% critical value",
        Range(high=stats.chi2.isf(0.05, len(thesis.FIGURE_5))),
        Estimate.exact(chi_square(runs, thesis.FIGURE_5, thesis.RUNS)),
        _ERRATIC,
    )
    yield Claim(
        "Figure 5",
        "Sinks are likeliest at about 65% defection.",
        "% defection with the most sinks",
        Measured(65),
        defection_where(lambda shares: (shares @ np.arange(shares.shape[1])).argmax(), runs),
        _ERRATIC,
    )
    yield Claim(
        "Figure 5",
        "There are fewer sinks against an opponent who never or always defects.",
        "sinks at 65% less sinks at 0% and 100%",
        Range(low=0),
        sinks_between(runs, 65, 65) - mean_sinks(_at_extremes(runs)),
        _ERRATIC,
    )
    yield Claim(
        "Figure 6",
        "Evolved machines with sinks score about one point more.",
        "gap in recorded fitness, mean over opponents",
        _ABOUT_ONE,
        mean_over_opponents(partial(sink_advantage, "recorded_fitness"), runs),
        _SINKS_HELP,
    )
    yield Claim(
        "Figure 6",
        "Against opponents who mostly defect, they can expect that extra point.",
        "gap in expected fitness, mean over 55–95%",
        _ABOUT_ONE,
        mean_over_opponents(expected_gap, runs[runs.defection.between(55, 95)]),
        _SINKS_HELP,
    )
    yield Claim(
        "Discussion",
        "On the whole, evolved machines are better for their sinks.",
        "gap in expected fitness, mean over opponents",
        Range(low=0),
        mean_over_opponents(expected_gap, runs),
        _SINKS_HELP,
    )
    yield Claim(
        "Figure 6",
        "At 0% and 100%, evolved machines score the most possible.",
        "share of runs",
        _ALL,
        Estimate.exact(_optimal_at_extremes(runs).mean()),
    )
    yield Claim(
        "Figure 7",
        "One sink is the likeliest number from 35% defection.",
        "lowest % where it is",
        Measured(35),
        defection_where(lambda shares: (shares.argmax(axis=1) == 1).argmax(), runs),
    )
    yield Claim(
        "Figure 7",
        "One sink is the likeliest number up to 85% defection.",
        "highest % where it is",
        Measured(85),
        defection_where(lambda shares: -1 - (shares[::-1].argmax(axis=1) == 1).argmax(), runs),
    )
    yield _never_more("Figure 7", "No evolved machine has more than three sinks.", 3, runs)
    yield from _against_tit_for_tat("evolution", runs)


def _reinforcement(runs: pd.DataFrame) -> Iterator[Claim]:
    for move, weight in (("C", 2.80), ("D", 1.90)):
        yield Claim(
            "Methods",
            f"Against Tit-for-Tat, the weight of {move} settles at {weight:.2f}.",
            "mean weight, to one in the last digit",
            Range(weight - 0.01, weight + 0.01),
            Estimate.mean(against_tit_for_tat(runs)[f"weight_{move.lower()}"]),
        )
    elsewhere = sinks_between(runs, 15, 95)
    yield Claim(
        "Figures 9, 11",
        "Reinforcement's sinks rise dramatically at 100% defection.",
        "sinks at 100% less sinks at 15–95%",
        _DRAMATIC_RISE,
        sinks_between(runs, 100, 100) - elsewhere,
        _EXTREMES,
    )
    yield Claim(
        "Figures 9, 11",
        "Reinforcement's sinks rise slightly near 0% defection.",
        "sinks at 0–10% less sinks at 15–95%",
        _SLIGHT_RISE,
        sinks_between(runs, 0, 10) - elsewhere,
        _EXTREMES,
    )
    yield Claim(
        "Figure 10",
        "Reinforced machines with sinks score 1.3 points less.",
        "gap in recorded fitness, mean over opponents",
        Measured(-1.3),
        mean_over_opponents(partial(sink_advantage, "recorded_fitness"), runs),
        _SINKS_HURT,
    )
    yield Claim(
        "Figure 10",
        "At 0% and 100%, most reinforced machines score the most possible.",
        "share of runs",
        Range(low=0.5),
        Estimate.share(_optimal_at_extremes(runs)),
    )
    yield _never_more("Figure 11", "No reinforced machine has more than two sinks.", 2, runs)
    yield from _against_tit_for_tat("reinforcement", runs)
    table = thesis.TABLES["reinforcement"]
    for with_sinks, score in (
        (True, table.fitness_with_sinks),
        (False, table.fitness_without_sinks),
    ):
        yield Claim(
            table.name,
            f"Yet those {'with' if with_sinks else 'without'} sinks average {score}.",
            "mean recorded fitness",
            Measured(score),
            fitness("recorded_fitness", with_sinks, against_tit_for_tat(runs), UNLIMITED),
        )


def _comparisons(data: TrainingRuns) -> Iterator[Claim]:
    evolved, reinforced = against_random(data.evolution), against_random(data.reinforcement)
    yield Claim(
        "Discussion",
        "Evolution trains more sinks than reinforcement.",
        "difference in mean sinks",
        Range(low=0),
        mean_over_opponents(mean_sinks, evolved) - mean_over_opponents(mean_sinks, reinforced),
        _TRAINERS,
    )
    yield Claim(
        "Discussion",
        "At 0% and 100%, reinforcement trains more than evolution.",
        "difference in mean sinks",
        Range(low=0),
        mean_sinks(_at_extremes(reinforced)) - mean_sinks(_at_extremes(evolved)),
    )


def _against_tit_for_tat(method: str, runs: pd.DataFrame) -> Iterator[Claim]:
    table, runs = thesis.TABLES[method], against_tit_for_tat(runs)
    yield Claim(
        table.name,
        f"Against Tit-for-Tat, {method} seldom trains a sink.",
        "mean sinks",
        Measured(table.sinks.mean(), stats.sem(table.sinks)),
        mean_sinks(runs),
        _RATIONAL,
    )
    yield Claim(
        table.name,
        f"Against Tit-for-Tat, {method} always scores 150.",
        "share of runs",
        _ALL,
        Estimate.exact((runs.recorded_fitness == 150).mean()),
    )


def _never_more(source: str, statement: str, most: int, runs: pd.DataFrame) -> Claim:
    """A count of a rare event, so its error is its root. The high end allows for one more."""
    seen = int((against_random(runs).sinks > most).sum())
    low, high = (
        Estimate.normal(seen, seen**0.5).low,
        Estimate.normal(seen + 1, (seen + 1) ** 0.5).high,
    )
    return Claim(
        source, statement, "runs with more", Measured(0), Estimate(seen, max(low, 0), high)
    )


def _at_extremes(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs.defection.isin([0, 100])]


def _optimal_at_extremes(runs: pd.DataFrame) -> pd.Series:
    runs = _at_extremes(runs)
    return runs.recorded_fitness == thesis.TURNS * runs.defection.map({0: 5, 100: 1})

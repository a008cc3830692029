"""The report's conclusions, each drawn from the runs."""

import pandas as pd

from axelrod_ewa.papers.claims import Estimate
from axelrod_ewa.papers.pipes import thesis
from axelrod_ewa.papers.pipes.measures import curve, mean_sinks

_MOST_SINKS_AT = 65  # the defection, in percent, at which the thesis finds the most sinks


def kinds_of_sinks(runs: pd.DataFrame) -> str:
    if not runs.sinks.any():
        return "No sinks evolved."
    share = runs.defecting_sinks.sum() / runs.sinks.sum()
    return f"Of all the sinks that evolved, {share:.0%} can be reached and defect."


def selection_bias(runs: pd.DataFrame) -> str:
    some = runs[runs.defection == _MOST_SINKS_AT]
    recorded, expected = some.recorded_fitness, some.expected_fitness
    excess = Estimate.mean(recorded - expected)
    conclusion = (
        "So recorded fitness includes luck, and only the expected gap shows what sinks are worth."
        if excess.low > 0
        else "So these runs show no luck in recorded fitness."
    )
    return (
        f"At {_MOST_SINKS_AT}% defection it records {recorded.mean():.1f}, and those machines "
        f"can expect {expected.mean():.1f}: a difference of {excess}. {conclusion}"
    )


def sinks_against_chance(runs: pd.DataFrame) -> str:
    sinks, chance = mean_sinks(runs), thesis.CHANCE_SINKS
    relation = "cannot be told from"
    if sinks.low > chance:
        relation = "is above"
    elif sinks.high < chance:
        relation = "is below"
    return (
        f"Over all opponents the mean is {sinks}, which {relation} the chance level of "
        f"{chance:.4f}."
    )


def sinks_by_training(runs: pd.DataFrame) -> str:
    points = curve(mean_sinks, runs, by="games")
    lengths = [f"{games:,}" for games in points.level[points.low > thesis.CHANCE_SINKS]]
    if not lengths:
        return "At no length of training is the mean clearly above chance."
    return f"The mean is clearly above chance after these numbers of games: {'; '.join(lengths)}."

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.simulated_plays import example, simulated_table
from axelrod_ewa import LearningRule, Payoffs, all_machines, fit, read_plays
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.lab.estimation.gradient_search import interval_end, maximise, widths
from tests.lab.subjects import pair_plays

GAME = "prisoners-dilemma"
FEW = ["All-C", "All-D", "Tit-for-Tat", "Grim"]
SMALL = LearningRule(machines=FEW, cluster_length=5, sensitivity=2)


def simulated(rule, pairs, turns, seed=0, game=GAME):
    return read_plays(simulated_table(game, rule, pairs, turns, 0.05, seed))


def assert_recovered(estimates, truth):
    """Within about four standard errors, of an interval that says something."""
    assert set(estimates.index) == set(truth)
    for name, row in estimates.iterrows():
        assert row.low <= row.estimate <= row.high
        assert abs(row.estimate - truth[name]) < row.high - row.low < truth[name]


def test_the_example_is_what_its_script_makes():
    pd.testing.assert_frame_equal(pd.read_csv(SIMULATED_PLAYS), example())


@pytest.mark.parametrize(
    ("source", "rule"),
    [("automata", LearningRule(sensitivity=5)), ("actions", LearningRule.actions(sensitivity=2))],
)
def test_picks_the_rule_that_made_the_data(source, rule):
    result = fit(simulated(rule, 15, 60), folds=2, seed=0, workers=1)
    assert result.best == source
    assert result.scores.behind.iloc[1] > 3 * result.scores.behind_error.iloc[1] > 0
    assert result.rule.sensitivity == result.parameters["sensitivity"]
    assert result.rule.sensitivity == pytest.approx(rule.sensitivity, rel=0.4)


def test_recovers_decay_and_attention():
    truth = {"sensitivity": 2, "decay": 0.7, "attention": 0.5}
    plays = simulated(LearningRule(machines=FEW, cluster_length=5, **truth), 30, 50)
    guess = LearningRule(machines=FEW, cluster_length=5, decay=1, attention=0.1)
    result = fit(plays, {"fixed": guess}, GAME, folds=2, seed=0, workers=1)
    assert_recovered(result.estimates.loc["fixed"], truth | {"tremble": 0.05})


def test_each_seat_and_treatment_has_its_own_payoffs():
    games = {"lopsided": Payoffs([[3, 1], [4, 2]], [[6, 0], [0, 1]]), "plain": "chicken"}
    plays = pd.concat(
        simulated(SMALL, 20, 40, game=g).assign(treatment=t) for t, g in games.items()
    )
    with pytest.raises(ValueError, match="seat column"):
        fit(plays, SMALL, games)
    plays["seat"] = np.where(plays.subject % 2, "row", "column")
    result = fit(plays, SMALL, games, folds=2, seed=0, workers=1)
    assert_recovered(result.estimates.loc[result.best], {"sensitivity": 2, "tremble": 0.05})


@pytest.mark.parametrize(("game", "scale"), [("-1,-3,0,-2", 1), ("0.03,0.01,0.04,0.02", 0.01)])
def test_the_sensitivity_is_found_in_the_games_own_units(game, scale):
    plays = simulated(replace(SMALL, sensitivity=5), 30, 40)
    result = fit(plays, replace(SMALL, sensitivity=None), game, folds=2, seed=0, workers=1)
    assert_recovered(result.estimates.loc[result.best], {"sensitivity": 5 / scale, "tremble": 0.05})
    assert result.rule == replace(SMALL, sensitivity=result.parameters["sensitivity"])


def test_games_of_different_scales_share_a_scaled_sensitivity():
    plays, rule = simulated(SMALL, 8, 15), replace(SMALL, sensitivity=None)
    plays = pd.concat([plays.assign(treatment=name) for name in ("points", "dollars")])
    games = {"points": GAME, "dollars": "0.03,0.01,0.04,0.02"}
    options = {"folds": 2, "seed": 0, "workers": 1}
    alike, mixed = fit(plays, rule, GAME, **options), fit(plays, rule, games, **options)
    assert mixed.log_likelihood == pytest.approx(alike.log_likelihood)
    assert mixed.rule.sensitivity is None
    assert mixed.rule.scaled_sensitivity == pytest.approx(alike.rule.sensitivity, rel=1e-3)
    assert list(fit(plays, SMALL, games, **options).parameters) == ["sensitivity", "tremble"]
    assert fit(plays, rule, games, hold="sensitivity", **options).rule == rule


@pytest.mark.parametrize(
    "case", [LearningRule.fictitious_play, LearningRule.averaged_reinforcement]
)
def test_a_special_case_stays_what_it_is(case):
    result = fit(simulated(SMALL, 4, 20), case(machines=FEW, cluster_length=5), folds=2, seed=1)
    found = dict(result.parameters)
    del found["tremble"]
    assert list(found) == ["sensitivity", "decay"]
    assert result.rule == case(machines=FEW, cluster_length=5, **found)
    assert result.scores.exact.item() == (result.rule.attention == 1)


def test_held_parameters_exactness_and_workers():
    plays = simulated(SMALL, 8, 30)
    rule = LearningRule.fictitious_play(0.9, machines=FEW, cluster_length=5)
    held = fit(plays, rule, hold=["decay", "attention"], folds=2, seed=1)
    assert list(held.parameters) == ["sensitivity", "tremble"]
    assert (held.rule.decay, held.scores.exact.item(), held.scores.approximation.item()) == (
        0.9,
        True,
        0,
    )
    assert fit(plays[plays.period <= 15], SMALL, GAME, depth=2, folds=2, seed=1).scores.exact.item()
    twice = pd.concat([plays, plays.assign(treatment="again")]).query("period <= 15")
    one, two = (fit(twice, SMALL, folds=2, seed=1, workers=workers) for workers in (1, 2))
    assert one.scores.equals(two.scores)
    assert not one.scores.exact.item()


def test_data_that_say_nothing_of_sensitivity():
    plays = pair_plays(("CCC", "CCC"), ("DDD", "DDD"), ("CCC", "CCC"))
    estimates = fit(plays, SMALL, GAME, seed=0).estimates.droplevel("rule")
    assert list(estimates.loc["sensitivity", ["low", "high"]]) == [0, math.inf]
    assert estimates.estimate["tremble"] == 0


@pytest.mark.parametrize("spread", [0.5, 3])
def test_intervals_are_the_wider_of_the_models_and_the_sandwich(spread):
    """For a normal mean of supposed variance 1, with a second parameter to profile out."""
    sample = np.random.default_rng(0).normal(0, spread, (200, 2))
    box = np.array([[-5.0, 5], [-5, 5]])

    def by_unit(point):
        return -((sample[:, 0] - point[0]) ** 2 + (sample[:, 1] - point.sum()) ** 2) / 2

    maximum = maximise(by_unit, np.ones(2), np.ones(2), box)
    ends = [
        interval_end(by_unit, maximum, widths(by_unit, maximum, box), box, 0, side)
        for side in (0, 1)
    ]
    error = max(1, sample[:, 0].std(ddof=1)) / 200**0.5
    assert ends == pytest.approx(stats.t.interval(0.95, 199, sample[:, 0].mean(), error), abs=2e-3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": None}, "say which game"),
        ({"game": {"other": GAME}}, "no entry for the treatment"),
        ({"rule": LearningRule(cluster_length=(2, 5))}, "random cluster lengths"),
        ({"rule": LearningRule(machines=all_machines(3), cluster_length=1)}, "too many"),
        ({"rule": {}}, "no rules"),
        ({"folds": 1}, "folds"),
        ({"hold": "tremble"}, "parameter to hold"),
        ({"plays": pair_plays(("CC", "CD"))}, "at least 2"),
    ],
)
def test_bad_input(options, message):
    plays = pair_plays(("C" * 10, "D" * 10), ("C" * 10, "C" * 10))
    with pytest.raises(ValueError, match=message):
        fit(**{"plays": plays, "rule": SMALL, "game": GAME} | options)

"""The defaults follow a game's scale and zero."""

import numpy as np
import pytest

from axelrod_ewa import LearningRule, Payoffs, simulate
from axelrod_ewa.games import NAMED_GAMES
from axelrod_ewa.learners.ewa.rule import as_played
from axelrod_ewa.learners.ewa.units import Units

DILEMMA = np.array([[3, 1], [4, 2]])


def outcomes(game, **settings):
    return simulate(game, pairs=300, seed=1, **settings).outcomes


def cooperation(game, **settings):
    return (outcomes(game, **settings)[:, -200:] == 0).mean()


@pytest.mark.parametrize("game", NAMED_GAMES.values())
def test_the_named_games_are_on_the_papers_scale(game):
    assert Units.of(game.by_outcome()) == (1, 0)
    usual = outcomes(game)
    np.testing.assert_array_equal(usual, outcomes(game, payoff_units="literal"))
    np.testing.assert_array_equal(usual, outcomes(game, sensitivity=5, initial_attractions=1.5))


@pytest.mark.parametrize("scale", [1e-9, 0.01, 1, 100, 1e50])
@pytest.mark.parametrize("shift", [-1e12, -4, 0, 100, 1e12])
def test_the_dilemma_ends_in_cooperation_in_any_units(scale, shift):
    assert cooperation(Payoffs((DILEMMA + shift) * scale)) > 0.95


@pytest.mark.parametrize("game", [DILEMMA - 4, DILEMMA / 100])
def test_the_literal_rule_suits_only_the_papers_scale(game):
    assert cooperation(Payoffs(game), payoff_units="literal") == pytest.approx(0.26, abs=0.05)


def test_given_numbers_are_in_the_games_units():
    initial = np.linspace(0, 3, 26)
    np.testing.assert_array_equal(
        outcomes("stag-hunt", sensitivity=2, initial_attractions=initial),
        outcomes("16,-8,8,0", sensitivity=2 / 8, initial_attractions=8 * initial - 8),
    )


def test_a_scaled_sensitivity_carries_over_between_scales():
    np.testing.assert_array_equal(
        outcomes("stag-hunt", sensitivity=2), outcomes("0.375,0,0.25,0.125", scaled_sensitivity=2)
    )


@pytest.mark.parametrize("settings", [{}, {"choice": "proportional"}, {"unattended": "keep"}])
def test_each_seat_goes_by_its_own_payoffs(settings):
    hunt = NAMED_GAMES["stag-hunt"]
    unequal = Payoffs(np.array(hunt.row) / 64, np.array(hunt.column) - 8)
    np.testing.assert_array_equal(outcomes(unequal, **settings), outcomes(hunt, **settings))


@pytest.mark.parametrize("choice", ["logit", "proportional"])
@pytest.mark.parametrize("payoff", [-7, 0, 0.1, 1e100])
def test_constant_payoffs_leave_the_learner_indifferent(payoff, choice):
    run = simulate(Payoffs(np.full((2, 2), payoff)), choice=choice, pairs=20, seed=1)
    np.testing.assert_allclose(run.choice_probabilities[0], 1 / 26, atol=1e-6)


def test_a_single_initial_attraction_has_no_effect_under_the_default_rule():
    np.testing.assert_array_equal(outcomes("chicken"), outcomes("chicken", initial_attractions=40))


def test_rules_that_play_differently_are_described_differently():
    rules = LearningRule(), LearningRule(sensitivity=5), LearningRule(payoff_units="literal")
    assert {as_played(rule, NAMED_GAMES["chicken"], 0) for rule in rules} == {"LearningRule()"}
    assert len({as_played(rule, Payoffs(10 * DILEMMA), 0) for rule in rules}) == 3

import itertools

import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.agents.s_plus_plus import FIRST_FOLLOWER, FIRST_LEADER, MAXIMIN
from axelrod_ewa.agents.scaled_game import ScaledGame
from axelrod_ewa.agents.steps import advance
from tests.agents.playing import shown
from tests.oracles.teacher import advantage

RULE = ewa.SPlusPlusLearning()


def test_maximin_and_the_attack_equal_a_search_over_mixtures():
    chances = np.linspace(0, 1, 2001)[:, None]
    for own, other in np.random.default_rng(0).random((50, 2, 4)):
        scaled = ScaledGame(tuple(own), tuple(other))
        secured = (chances * own[:2] + (1 - chances) * own[2:]).min(axis=1)
        conceded = (chances * other[:2] + (1 - chances) * other[2:]).max(axis=1)
        best = chances[secured.argmax(), 0], secured.max()
        assert scaled.maximin() == pytest.approx(best, abs=1e-3)
        assert scaled.attack() == pytest.approx(chances[conceded.argmin(), 0], abs=1e-3)


def test_targets_and_aspiration_in_axelrods_game():
    state = shown(RULE, [])[0].state()
    # CC; CC with CD, DC and DD; CD; CD with DC and DD; DC; DC with DD; DD. Maximin is 0.2.
    worth = [0.6, 0.3, 0.8, 0.4, -1, 0.5, -1, -1, -1, 0.2]
    assert state.potentials[FIRST_LEADER:] == pytest.approx(worth * 2)
    assert state.aspiration == pytest.approx(0.8)


def test_the_aspiration_moves_when_an_outcome_repeats():
    assert shown(RULE, [0, 2])[0].state().aspiration == pytest.approx(0.8)
    expected = 0.99**3 * 0.8 + (1 - 0.99**3) * (0.6 + 1 + 0.6) / 3
    assert shown(RULE, [0, 2, 0])[0].state().aspiration == pytest.approx(expected)


@pytest.mark.parametrize(
    ("expert", "chances"), [(FIRST_LEADER, [0, 0, 1]), (FIRST_FOLLOWER, [1] * 3)]
)
def test_only_a_leader_punishes_and_only_until_the_gain_is_lost(expert, chances):
    seated, _ = shown(RULE, [])
    places = seated._layout.places
    for name, value in (("expert", expert), ("aspiration", 0)):
        places[name][0].within(seated.memory)[...] = value
    # Guilt is 1 − 0.6 + 0.1, and each DD takes 0.4 from it.
    assert [advance(seated.memory, outcome, True) for outcome in (1, 3, 3)] == chances


def test_its_best_response_equals_a_plain_recursion():
    outcomes = np.random.default_rng(0).integers(4, size=40).tolist()
    state = shown(RULE, outcomes)[0].state()

    def chance(last):
        moves = [b % 2 for a, b in itertools.pairwise(outcomes) if a == last]
        return (moves.count(0) + 0.5) / (len(moves) + 1)

    for last in range(4):
        expected = advantage(chance, lambda _, outcome: outcome, last, state.payoffs, 0, 0.95, 60)
        found = state._move_value(last, 0) - state._move_value(last, 1)
        assert found == pytest.approx(expected, abs=0.01)


def test_it_plays_maximin_for_good_once_it_has_lost_its_allowance():
    seated, chances = shown(ewa.SPlusPlusLearning(allowance=1), [1] * 6 + [2] * 30)
    assert seated.state().expert == MAXIMIN
    assert not any(chances[6:])


def test_two_of_them_come_to_cooperate():
    run = ewa.simulate("axelrod", RULE, pairs=50, seed=1)
    assert run.final_payoffs(200).mean() > 2.8

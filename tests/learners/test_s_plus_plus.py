import itertools

import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.agents.steps import NEW_MATCH, advance, seed_agent
from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.learners.scaled_game import ScaledGame
from tests.agents.playing import shown
from tests.oracles.teacher import advantage

RULE = ewa.SPlusPlusLearning()
STEADFAST = ewa.SPlusPlusLearning(persistence=1)  # whose aspiration never moves
# Scaled, Axelrod's game pays 0.6 for CC, 0 for CD, 1 for DC and 0.2 for DD.


def runs(history, game="axelrod", rule=STEADFAST):
    """For each of many seeds, the expert in play and its chance of C after each outcome."""
    seated, found = shown(rule, [], game)[0], []
    experts = [*seated.state().learnt()["expert_in_play"]]
    for seed in range(60):
        memory = seated._layout.initial.copy()
        seed_agent(memory, np.uint64(seed))
        advance(memory, NEW_MATCH, True)
        expert, turns = seated._layout.places["expert"][0].within(memory), []
        for outcome in history.split():
            chance = advance(memory, OUTCOMES.index(outcome), True)
            turns.append((experts[expert], chance))
        found.append(turns)
    return found


def experts_after(history, game="axelrod", rule=STEADFAST):
    return {turns[-1][0] for turns in runs(history, game, rule)}


def test_maximin_and_the_attack_equal_a_search_over_mixtures():
    chances = np.linspace(0, 1, 2001)[:, None]
    for own, other in np.random.default_rng(0).random((50, 2, 4)):
        scaled = ScaledGame(tuple(own), tuple(other))
        secured = (chances * own[:2] + (1 - chances) * own[2:]).min(axis=1)
        conceded = (chances * other[:2] + (1 - chances) * other[2:]).max(axis=1)
        best = chances[secured.argmax(), 0], secured.max()
        assert scaled.maximin() == pytest.approx(best, abs=1e-3)
        assert scaled.attack() == pytest.approx(chances[conceded.argmin(), 0], abs=1e-3)


def test_the_first_move_is_random():
    assert shown(RULE, [], "stag-hunt")[1] == [0.5]


def test_it_leads_only_to_a_target_that_pays_against_a_best_response():
    # CC and DC in turn would pay it 0.8, but its opponent does better to defect.
    assert shown(RULE, [])[0].state().aspiration == pytest.approx(0.6)
    assert experts_after("CC") == {"lead CC", "follow CC", "follow CC DC"}
    # In Chicken, the best response to one who stands firm is to give way.
    assert experts_after("CC", "chicken") == {"lead DC", "follow DC"}


def test_a_target_must_give_both_their_maximin_value():
    # CC; CC with CD, DC and DD; CD; CD with DC and DD; DC; DC with DD; DD. Maximin is 0.2.
    worth = [0.6, 0.3, 0.8, 0.4, -1, 0.5, -1, -1, -1, 0.2]
    assert shown(RULE, [])[0].state().prospects.worth == pytest.approx(worth)


def test_it_follows_only_while_the_opponents_recent_moves_fit_a_leader():
    assert experts_after("DD DD") == {"lead CC", "follow CC"}
    # No leader would answer CC with D. The record is wiped when the answer to DD changes.
    assert experts_after("CC CD DD DD") == {"lead CC"}
    assert "follow CC" in experts_after("CC CD DD DD DC DD DD DD")


def test_an_expert_that_is_no_longer_a_candidate_goes_although_it_earned_enough():
    assert all(first != second for (first, _), (second, _) in runs("DC DC"))


def test_the_best_response_overrides_only_while_its_running_mean_is_the_highest():
    # Against a cooperator it promises 1, and has yet to disappoint.
    assert experts_after("DC DC") == {"best response"}
    # It still promises over 0.6 after a poor epoch, but the others are candidates again.
    assert {"best response", "lead CC"} <= experts_after("DC DC DC DC DC DD DD CC CC CD CD")


def test_a_new_leader_can_begin_by_punishing_and_stops_once_the_gain_is_lost():
    # Guilt is 1 − 0.6 + 0.1. DD takes 0.4 from it, and DC 0.6.
    chances = {turns[0][0]: [chance for _, chance in turns] for turns in runs("CD DD DC")}
    assert chances["lead CC"] == [0, 0, 1]
    assert chances["follow CC"] == [1, 1, 1]


def test_a_follower_goes_on_from_the_last_outcome_or_else_tosses_a_coin():
    chances = {turns[0][0]: [chance for _, chance in turns] for turns in runs("DD CC DC")}
    assert chances["follow CC DC"] == [0.5, 0, 1]


def test_the_aspiration_moves_when_an_outcome_repeats():
    # The random first turn counts as seen, but is no part of the epoch's mean.
    assert shown(RULE, [1, 2, 0])[0].state().aspiration == pytest.approx(0.6)
    expected = 0.99**3 * 0.6 + (1 - 0.99**3) * (1 + 0.6 + 0) / 3
    assert shown(RULE, [1, 2, 0, 1])[0].state().aspiration == pytest.approx(expected)


@pytest.mark.parametrize("turns", [3, 40])
def test_its_best_response_equals_a_plain_recursion(turns):
    outcomes = np.random.default_rng(0).integers(4, size=turns).tolist()
    state = shown(RULE, outcomes, "chicken")[0].state()
    chances = []
    for last in range(4):
        moves = [b % 2 for a, b in itertools.pairwise(outcomes) if a == last]
        chances.append(moves.count(0) / len(moves) if moves else 0.5)

    ahead = (state.payoffs + 0.95 * state.plan.values).reshape(2, 2)
    for last, chance in enumerate(chances):
        of_c, of_d = ahead @ [chance, 1 - chance]
        expected = advantage(
            chances.__getitem__, lambda _, to: to, last, state.payoffs, 0, 0.95, 99
        )
        assert of_c - of_d == pytest.approx(expected, abs=1e-3)
        assert state.plan.values[last] == pytest.approx(max(of_c, of_d))


def test_it_plays_maximin_for_good_once_it_has_lost_its_allowance():
    seated, chances = shown(ewa.SPlusPlusLearning(allowance=1), [1] * 6 + [2] * 30)
    assert seated.state().learnt()["expert_in_play"]["maximin"] == 1
    assert not any(chances[6:])


@pytest.mark.parametrize("payoffs", [[[1, 1], [1, 1]], [[1, -1], [-1, 1]]])
def test_it_plays_a_game_that_has_nothing_to_agree_on(payoffs):
    game = ewa.Payoffs(payoffs, np.negative(payoffs))
    run = ewa.simulate(game, RULE, "All-C", pairs=5, turns=300, seed=1)
    assert run.final_payoffs(100)[:, 0].mean() == 1


def test_two_of_them_come_to_cooperate():
    run = ewa.simulate("axelrod", RULE, pairs=50, seed=1)
    assert run.final_payoffs(200).mean() > 2.95

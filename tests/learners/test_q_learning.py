import random
from collections import defaultdict

import numpy as np
import pytest

from axelrod_ewa import QLearning, simulate
from tests.agents.playing import shown


def plain_chances(rule, payoffs, outcomes):
    values = defaultdict(lambda: [max(payoffs) / (1 - rule.discount)] * 2)
    for turn in range(len(outcomes) + 1):
        state = tuple(outcomes[:turn][-rule.memory :])
        lead = round(values[state][0] - values[state][1], 9)
        exploration = rule.exploration * rule.exploration_decay**turn
        yield exploration / 2 + (1 - exploration) * (np.sign(lead) + 1) / 2
        if turn < len(outcomes):
            move, following = outcomes[turn] // 2, tuple(outcomes[: turn + 1][-rule.memory :])
            target = payoffs[outcomes[turn]] + rule.discount * max(values[following])
            values[state][move] += rule.learning_rate * (target - values[state][move])


@pytest.mark.parametrize("memory", [1, 2, 3])
@pytest.mark.parametrize(("seat", "payoffs"), [(0, (3, 0, 5, 1)), (1, (2, -1, 7, 0.5))])
def test_it_follows_the_plain_rule(memory, seat, payoffs):
    rule, outcomes = (
        QLearning(memory, 0.3, 0.8, 0.4, 0.99),
        random.Random(memory).choices(range(4), k=600),
    )
    _, chances = shown(rule, outcomes, "3,0,5,1,2,7,-1,0.5", seat)
    assert chances == pytest.approx(list(plain_chances(rule, payoffs, outcomes)))


@pytest.mark.parametrize(("opponent", "best"), [("All-C", 5), ("All-D", 1), ("Tit-for-Tat", 3)])
def test_it_learns_the_best_response(opponent, best):
    run = simulate("axelrod", QLearning(), opponent, pairs=50, turns=2000, seed=1)
    assert run.final_payoffs()[:, 0].mean() == pytest.approx(best, abs=0.05)


def test_it_learns_from_the_game_whatever_its_units():
    plain, shifted, stag_hunt = (
        simulate(game, QLearning(), "All-C", pairs=20, turns=400, seed=1)
        for game in ("3,0,5,1", "-28,-40,-20,-36", "stag-hunt")
    )
    np.testing.assert_array_equal(plain.outcomes, shifted.outcomes)
    assert stag_hunt.outcome_shares[-50:, 0].mean() > 0.95


def test_values_are_shown_in_the_games_units():
    seated, _ = shown(QLearning(discount=0.5), [3] * 200)
    learnt = seated.state().learnt()
    assert learnt["value_of_C"]["DD"] == 10  # untried, so 5 a turn for ever
    assert learnt["value_of_D"]["DD"] == pytest.approx(1 + 0.5 * 10)


@pytest.mark.parametrize(
    "setting", [{"memory": 4}, {"discount": 1}, {"exploration": -1}, {"memory": 1.5}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises((TypeError, ValueError), match=next(iter(setting))):
        QLearning(**setting)

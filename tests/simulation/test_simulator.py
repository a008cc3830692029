import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from axelrod_ewa import LearningRule, Payoffs, all_machines, simulate, simulate_populations
from axelrod_ewa.games import PAPER_GAMES, as_payoffs
from tests.oracles.ewa import ActionLearner, PlainLearner

UNEQUAL = Payoffs([[3, 0], [0, 2]], [[2, 0], [0, 3]])

# From an independent implementation: (mean, standard error) of the payoff over the last 200 turns,
# and of the share of pairs within 0.25 of (3, 3), in the order of PAPER_GAMES.
REFERENCE = {
    "26": [
        ((2.99928, 0.00006), (0.99895, 0.0001)),
        ((2.83809, 0.00077), (0.33214, 0.00149)),
        ((2.76393, 0.00124), (0.79345, 0.00128)),
        ((2.78299, 0.00117), (0.72751, 0.00141)),
    ],
    "228": [
        ((2.20951, 0.00147), (0.0024, 0.00049)),
        ((2.93874, 0.00174), (0.4875, 0.005)),
        ((2.72097, 0.00402), (0.7549, 0.0043)),
        ((2.66254, 0.00364), (0.4585, 0.00498)),
    ],
    "actions": [
        ((2.00004, 0.000005), (0, 0)),
        ((2.99991, 0.00001), (0, 0)),
        ((2.95554, 0.00192), (0.96975, 0.00121)),
        ((2.48251, 0.00011), (0, 0)),
    ],
}


def assert_within_error(sample, mean, error):
    own_error = np.std(sample) / math.sqrt(len(sample))
    assert abs(np.mean(sample) - mean) <= 4 * math.hypot(error, own_error)


def assert_same(first, second):
    np.testing.assert_array_equal(first.outcomes, second.outcomes)
    np.testing.assert_array_equal(first.choices, second.choices)
    np.testing.assert_array_equal(first.payoffs, second.payoffs)
    for ours, theirs in zip(first.choice_probabilities, second.choice_probabilities, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-6)


@pytest.mark.parametrize("game", PAPER_GAMES)
@pytest.mark.parametrize("model", REFERENCE)
def test_figures_of_an_independent_implementation(model, game):
    rule, pairs = {
        "26": (LearningRule(), 20_000),
        "228": (LearningRule(all_machines(4, 4)), 3000),
        "actions": (LearningRule.actions(), 5000),
    }[model]
    final = simulate(game, rule, pairs=pairs, seed=1).final_payoffs(200)
    payoff, near_three = REFERENCE[model][PAPER_GAMES.index(game)]
    assert_within_error(final.mean(axis=1), *payoff)
    assert_within_error((abs(final - 3) <= 0.25 + 1e-9).all(axis=1), *near_three)


def test_a_separate_action_model_gives_the_same_play():
    generator, payoffs, sample = random.Random(1), as_payoffs("stag-hunt").by_outcome().tolist(), []
    for _ in range(1500):
        first, second = ActionLearner(payoffs), ActionLearner(payoffs)
        for _ in range(10):
            own, other = first.choose(generator), second.choose(generator)
            first.learn(own, other)
            second.learn(other, own)
        sample.append(payoffs[2 * own + other])
    ours = simulate("stag-hunt", LearningRule.actions(), pairs=200_000, turns=10, seed=1)
    assert_within_error(sample, ours.payoffs[-1, 0], 0.002)


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("other_length", [4, 6])
def test_recorded_play_replays_in_the_plain_rule(noise, other_length):
    rules = (
        LearningRule(all_machines()[:8], 4, attention=0.3),
        LearningRule(all_machines()[5:11], other_length, sensitivity=2, unattended="keep"),
    )
    run = simulate(UNEQUAL, *rules, pairs=12, turns=36, noise=noise, seed=3)
    for seat, rule in enumerate(rules):
        length, period = rule.cluster_length, run.choice_turns[1]
        expected = np.zeros((36 // length, len(rule.machines)))
        for outcomes, choices in zip(run.outcomes.tolist(), run.choices[..., seat], strict=True):
            plain = PlainLearner(rule, UNEQUAL.by_outcome(seat).tolist())
            moves = [divmod(outcome, 2)[:: 1 - 2 * seat] for outcome in outcomes]
            for start in range(0, 36, length):
                expected[start // length] += plain.probabilities()
                plain.learn(choices[start // period], moves[start : start + length])
        recorded = run.choice_probabilities[seat][:: length // period]
        np.testing.assert_allclose(recorded, expected / 12, atol=1e-6)


def test_one_seed_gives_one_result_on_any_workers():
    def run(**options):
        return simulate("chicken", **{"pairs": 20_000, "turns": 100, "seed": 7, **options})

    single = run(workers=1)
    with ThreadPoolExecutor(2) as executor:
        others = [run(workers=2), run(workers=3), run(executor=executor)]
    for other in others:
        assert_same(single, other)
        np.testing.assert_array_equal(single.choice_probabilities, other.choice_probabilities)
    np.testing.assert_array_equal(single.outcomes[:50], run(pairs=50).outcomes)
    assert not np.array_equal(single.outcomes, run(seed=8).outcomes)


@pytest.mark.parametrize("function", [simulate, simulate_populations])
def test_the_game_must_be_named(function):
    with pytest.raises(TypeError, match="game"):
        function(turns=20)


@pytest.mark.parametrize("function", [simulate, simulate_populations])
def test_keywords_replace_settings_of_the_first_rule(function):
    actions, keen = LearningRule.actions(), LearningRule.actions(sensitivity=9)
    assert function("chicken", turns=1, decay=0.5).rules == (LearningRule(decay=0.5),) * 2
    assert function("chicken", actions, turns=1, sensitivity=9).rules == (keen, keen)
    assert function("chicken", actions, actions, turns=1, sensitivity=9).rules == (keen, actions)


def test_a_fresh_seed_is_recorded():
    first = simulate("prisoners-dilemma", pairs=20)
    assert_same(first, simulate("prisoners-dilemma", pairs=20, seed=first.seed))


def test_noise_flips_each_move_independently():
    run = simulate(
        "prisoners-dilemma", rule=LearningRule(["All-C"]), pairs=2000, turns=100, noise=0.1, seed=1
    )
    assert run.outcome_shares.mean(axis=0) == pytest.approx([0.81, 0.09, 0.09, 0.01], abs=0.003)


def test_random_clusters_are_uniform_and_common_to_the_pair():
    # This machine cooperates only when it restarts, so it shows where clusters begin.
    rule = LearningRule(["C:DDDD"], cluster_length=(2, 5))
    outcomes = simulate("prisoners-dilemma", rule=rule, pairs=1, turns=50_000, seed=1).outcomes[0]
    assert set(outcomes) == {0, 3}
    lengths = np.diff(np.flatnonzero(outcomes == 0))
    assert np.bincount(lengths) / len(lengths) == pytest.approx([0, 0] + [0.25] * 4, abs=0.015)


@pytest.mark.parametrize("sensitivity", [0, 1e300, math.inf])
def test_extreme_sensitivity_does_not_overflow(sensitivity):
    run = simulate("1e6,-1e6,2e6,0", LearningRule(sensitivity=sensitivity), pairs=50, seed=1)
    final = run.choice_probabilities[0][-1]
    assert final.sum() == pytest.approx(1)
    assert np.allclose(final, 1 / 26) == (sensitivity == 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pairs": 0}, "pairs"),
        ({"turns": -5}, "turns"),
        ({"noise": 1.5}, "noise"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"game": "chiken"}, "chicken"),
        ({"rule": {}}, "a strategy must be"),
        ({"sensitivty": 3}, "did you mean 'sensitivity'"),
        ({"pair": 3}, "did you mean 'pairs'"),
        ({"colour": 3}, "its settings are machines, cluster_length"),
        ({"pairs": 10**8, "turns": 10**6}, "trace=200"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        simulate(**{"game": "chicken"} | arguments)


def test_simulating_loads_no_heavy_library():
    program = (
        "import sys, axelrod_ewa as ewa; ewa.simulate('chicken', pairs=5).final_payoffs();"
        "print(*{'axelrod', 'pandas', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""

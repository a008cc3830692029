import numpy as np
import pytest

from axelrod_ewa import LearningRule, Payoffs, all_machines, simulate, simulate_populations
from tests.oracles.ewa import PlainLearner

UNEQUAL = Payoffs([[3, 1], [4, 2]], [[6, 8], [2, 4]])


def test_without_random_turns_it_is_fixed_pairs():
    single = simulate_populations("chicken", size=20_000, turns=0, fixed_turns=300, seed=1)
    pairs = simulate("chicken", pairs=10_000, turns=300, seed=1)
    assert single.pairs == pairs.pairs
    ours, theirs = (run.final_payoffs(100).mean(axis=1) for run in (single, pairs))
    assert abs(ours.mean() - theirs.mean()) < 4 * theirs.std() * (2 / 10_000) ** 0.5


@pytest.mark.parametrize("noise", [0, 0.1])
def test_each_learner_learns_from_its_own_meetings(noise):
    rule = LearningRule(all_machines()[:7], cluster_length=4)
    run = simulate_populations(UNEQUAL, rule, size=10, turns=24, noise=noise, seed=1)
    expected = np.zeros((6, 7))
    for outcomes, choices in zip(run.outcomes.tolist(), run.choices[..., 0], strict=True):
        plain = PlainLearner(rule, UNEQUAL.by_outcome(0).tolist())
        for cluster, history in enumerate(np.reshape(outcomes, (6, 4)).tolist()):
            expected[cluster] += plain.probabilities()
            plain.learn(choices[cluster], [divmod(outcome, 2) for outcome in history])
    np.testing.assert_allclose(run.choice_probabilities[0], expected / 10, atol=1e-6)


def test_partners_change_and_then_stay():
    # Each learner sticks to the move that it first drew, which marks it.
    stubborn = LearningRule.actions(attention=0, sensitivity=np.inf)
    run = simulate_populations(
        "1,1,1,1", stubborn, stubborn, size=200, turns=5, fixed_turns=5, seed=1
    )
    rows, columns = run.choices.transpose(2, 1, 0)
    assert (rows == rows[0]).all()
    assert len({each.tobytes() for each in columns[:6]}) == 6
    assert (columns[5:] == columns[5]).all()
    assert len(set(columns.sum(axis=1))) == 1


def test_repetitions_differ_but_not_with_the_workers():
    first, second = (
        simulate_populations(
            "prisoners-dilemma", size=20, turns=100, repetitions=3, seed=2, workers=workers
        )
        for workers in (1, 2)
    )
    np.testing.assert_array_equal(first.outcomes, second.outcomes)
    assert not np.array_equal(first.outcomes[:10], first.outcomes[10:20])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"size": 7}, "even"),
        ({"turns": 30, "fixed_turns": 20}, "whole clusters"),
        ({"turns": 0}, "turns"),
        ({"rule": LearningRule(cluster_length=(2, 5))}, "fixed cluster_length"),
        ({"size": 10**6, "rule": LearningRule(all_machines(3))}, "smaller size"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        simulate_populations("prisoners-dilemma", **arguments)

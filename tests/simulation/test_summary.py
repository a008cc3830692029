import numpy as np
import pytest
from scipy import stats

from axelrod_ewa import Payoffs, Simulation, simulate, simulate_populations

UNEQUAL = Payoffs([[3, 0], [5, 1]], [[2, 7], [-1, 0.5]])


def by_measure(run, *arguments):
    return run.summary(*arguments).set_index("measure")


def test_means_are_those_of_the_final_turns():
    run = simulate(UNEQUAL, pairs=50, turns=101, noise=0.1, seed=1)
    outcomes = run.outcomes[:, -30:]
    assert list(run.summary()) == ["measure", "mean", "low", "high"]
    assert by_measure(run, 30)["mean"].to_dict() == pytest.approx(
        {
            "row_payoff": run.payoffs[-30:, 0].mean(),
            "column_payoff": run.payoffs[-30:, 1].mean(),
            "row_cooperation": (outcomes < 2).mean(),
            "column_cooperation": (outcomes % 2 == 0).mean(),
            **{name: (outcomes == n).mean() for n, name in enumerate(["CC", "CD", "DC", "DD"])},
        }
    )
    assert run.summary().equals(run.summary(101))


@pytest.mark.parametrize("game", ["prisoners-dilemma", "stag-hunt"])
def test_intervals_cover_the_long_run_means(game):
    """In the dilemma, most of these runs have no pair that fails to cooperate."""
    truth = simulate(game, pairs=50_000, seed=0, trace=0).summary()["mean"]
    runs = [simulate(game, pairs=128, seed=seed).summary() for seed in range(1, 101)]
    covered = np.mean([truth.between(each.low, each.high) for each in runs], axis=0)
    assert covered.min() >= stats.binom.ppf(0.001, 100, 0.95) / 100
    shares = np.array([each.iloc[2:, 1:] for each in runs])
    assert shares.min() >= 0 and shares.max() <= 1


def test_intervals_are_close_to_students_where_pairs_vary():
    run = simulate("stag-hunt", pairs=2000, seed=1)
    ends = stats.ttest_1samp(run.final_payoffs()[:, 0], 0).confidence_interval(0.99)
    ours = by_measure(run, 200, 0.99).loc["row_payoff"]
    assert ours.high - ours.low == pytest.approx(ends.high - ends.low, rel=0.05)


@pytest.mark.parametrize("game", ["chicken", UNEQUAL])
def test_a_population_is_one_observation(game, tmp_path):
    simulate_populations(game, size=20, turns=60, repetitions=9, seed=1).save(tmp_path / "run")
    run = Simulation.load(tmp_path / "run")
    means = run.final_payoffs()[:, 0].reshape(9, -1).mean(axis=1)
    ends = stats.ttest_1samp(means, 0).confidence_interval()
    assert list(by_measure(run).loc["row_payoff"]) == pytest.approx([means.mean(), *ends])
    assert simulate_populations(game, size=20, turns=60).summary().low.isna().all()


def test_populations_that_all_agree_still_have_an_interval():
    run = simulate_populations(
        "prisoners-dilemma", machines=["All-C"], size=2, turns=20, repetitions=100
    )
    assert list(by_measure(run).loc["CC"]) == pytest.approx([1, 0.97, 1], abs=0.001)


@pytest.mark.parametrize("trace", [0, 199])
def test_untraced_turns_have_means_and_no_intervals(trace):
    summary = simulate("chicken", pairs=20, seed=1, trace=trace).summary()
    np.testing.assert_allclose(
        summary["mean"], simulate("chicken", pairs=20, seed=1).summary()["mean"]
    )
    assert summary[["low", "high"]].isna().all(axis=None)


@pytest.mark.parametrize("bad", [{"turns": 0}, {"level": 95}])
def test_bad_input_names_its_cause(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        simulate("prisoners-dilemma", pairs=2, trace=0).summary(**bad)

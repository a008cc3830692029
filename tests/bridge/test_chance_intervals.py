"""Intervals have a width just where chance plays a part, and hold the exact values."""

import axelrod as axl
import numpy as np
import pytest
from scipy import stats

import axelrod_ewa as ewa

ENDS = ["low", "high"]


def coverage(ends, truth):
    low, high = np.transpose(ends)
    return np.mean((low <= truth) & (truth <= high))


def exact(player, field, **match):
    return np.mean([ewa.expected_payoffs(player, each, turns=200, **match)[0] for each in field])


def test_a_tournament_covers_mistakes_that_it_seldom_sees():
    """Each Grudger meets the two others in matches of its own, so they are independent trials."""
    field = [axl.TitForTat(), axl.Cooperator()]
    result = ewa.Tournament.against([axl.Grudger()] * 100, field, noise=0.0001, seed=0).play()
    truth = exact(axl.Grudger(), field, noise=0.0001)
    assert coverage(result.confidence_intervals()[:100], truth) >= 0.9
    pairs = result.pair_frame()
    assert ((pairs.low >= 0) & (pairs.low < pairs.high) & (pairs.high <= 5)).all()


@pytest.mark.parametrize("table", ["summary", "standings", "opponents"])
def test_a_ranking_covers_mistakes_that_it_has_not_seen(table):
    player, field = axl.Grudger(), [axl.Cooperator()]
    found = ewa.rank(player, field, noise=1e-7, table=table).set_index("name").loc["Grudger"]
    assert found.mean_score == 3
    assert found.low < exact(player, field, noise=1e-7) < found.high


def test_a_trap_is_allowed_for_behind_frequent_small_mistakes(tmp_path):
    patient = ewa.Machine.moore("CCD", [[0, 1], [0, 2], [2, 2]])
    truth = exact("All-C", [patient], noise=0.01)
    match = {"turns": 200, "noise": 0.01, "seed": 0}
    ewa.Tournament.against([axl.Cooperator()] * 100, [patient], **match).play().save(tmp_path)
    assert coverage(ewa.load(tmp_path).confidence_intervals()[:100], truth) >= 0.9
    run = ewa.simulate("axelrod", "All-C", patient, pairs=10, **match)
    assert run.summary(200).low[0] < truth - 0.3


def test_a_players_own_chance_counts_where_it_is_reached(tmp_path):
    forgiving = axl.GTFT(1e-9)
    result = ewa.Tournament([forgiving, axl.Defector(), axl.Cooperator(), axl.Grudger()]).play()
    pairs = result.pair_frame().set_index(["player", "opponent"])
    assert pairs.index[pairs.low < pairs.high].tolist() == [(0, 1), (1, 0)]
    assert pairs.high[0, 1] <= 1  # nobody earns more against a defector
    assert (np.ptp(result.confidence_intervals(), axis=1) > 0).tolist() == [1, 1, 0, 0]
    result.save(tmp_path)
    assert ewa.load(tmp_path).pair_frame().equals(result.pair_frame())


@pytest.mark.parametrize("recorded", [False, True])
def test_a_player_in_python_has_a_width_only_if_it_draws(recorded, tmp_path):
    class Kind(axl.Player):
        def strategy(self, opponent):
            return axl.Action.C

    class Fickle(axl.Player):
        classifier = axl.Random.classifier

        def strategy(self, opponent):
            return self._random.random_choice(1 - 1e-9)

    tournament = ewa.Tournament.against([Kind(), Fickle()], [axl.Defector()], turns=3)
    result = tournament.play(filename=tmp_path / "moves.csv" if recorded else None)
    assert (np.ptp(result.confidence_intervals(), axis=1) > 0).tolist() == [0, 1, 1]


def test_self_play_stays_within_what_both_sides_can_share():
    pairs = ewa.Tournament([axl.Cooperator()], noise=1e-9, repetitions=2).play().pair_frame()
    assert pairs[ENDS].to_numpy().tolist() == [[1, 3]]


def test_a_simulation_whose_pairs_vary_has_students_interval():
    run = ewa.simulate("axelrod", axl.GTFT(0.2), "All-D", pairs=50, turns=20, seed=1)
    students = stats.ttest_1samp(run.final_payoffs()[:, 0], 0).confidence_interval()
    assert run.summary().loc[0, ENDS].tolist() == pytest.approx(students)


def test_a_simulation_stays_within_what_its_players_can_earn(tmp_path):
    ewa.simulate("axelrod", axl.GTFT(1e-9), "All-D", pairs=50, turns=20).save(tmp_path / "run")
    found = ewa.load(tmp_path / "run").summary().set_index("measure")
    assert found.low["row_payoff"] < 0.95 < found.high["row_payoff"] <= 1
    assert found.loc["column_cooperation", ENDS].tolist() == [0, 0]
    certain = ewa.simulate("axelrod", axl.GTFT(0.2), "All-C", pairs=50, turns=20).summary()
    assert certain.low.equals(certain.high)


def test_sampled_payoffs_and_fingerprints_have_errors_before_anything_happens():
    learner = ewa.LearningRule(machines=["All-C"])
    matrix = ewa.payoff_matrix([learner, axl.Grudger()], turns=5, noise=1e-9, seed=0)
    assert (matrix.errors > 0).tolist() == [[True, True], [True, False]]
    _, low, high = matrix.fixation_intervals(10).iloc[1]
    assert low < 0.1 < high
    fingerprint = ewa.TransitiveFingerprint(learner, opponents=[axl.Grudger()])
    fingerprint.fingerprint(turns=3, noise=1e-9, repetitions=10, seed=0)
    assert fingerprint.errors.all()

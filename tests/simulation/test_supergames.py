from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from axelrod_ewa import Experiment, LearningRule, QLearning, read_plays, simulate
from axelrod_ewa.lab.estimation.likelihood import Likelihood
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.simulation import supergames
from tests.oracles.ewa import PlainLearner


def test_the_plays_are_what_the_reader_makes_of_them():
    options = {"supergames": 6, "prob_end": 0.3, "pairs": 25, "noise": 0.2, "seed": 1}
    plays = simulate("3,0,5,1,2,7,-1,0.5", QLearning(), "All-D", **options).to_plays()
    # The reader finds each partner's move from the partner's own row.
    again = read_plays(plays.drop(columns="other_action"), seat="seat")
    pd.testing.assert_frame_equal(plays, again, check_dtype=False)
    columns = plays[plays.seat == "column"]
    assert (columns.action == "D").all()
    assert (columns.executed == "C").mean() == pytest.approx(0.2, abs=0.05)
    assert set(columns.query("executed == 'D' and other_action == 'C'").payoff) == {7}


@pytest.mark.parametrize("beliefs", ["cluster", "recent"])
def test_learning_carries_over_as_fit_has_it(beliefs):
    """If the likelihood is of the process that made the data, its expected slope is 0."""
    rule = LearningRule(
        ["All-C", "All-D", "Tit-for-Tat", "Grim"], 3, 2, attention=1, beliefs=beliefs
    )
    run = simulate("chicken", rule, supergames=8, prob_end=0.3, pairs=1500, seed=1)
    likelihood = Likelihood(as_histories(run.to_plays()), rule, run.game, 0)
    below, at, above = (
        likelihood.by_subject(np.arange(3000), {"sensitivity": each, "tremble": 1e-12}, 4)
        for each in (1.99, 2, 2.01)
    )
    slopes = above - below
    assert abs(slopes.mean()) < 4 * slopes.std() / len(slopes) ** 0.5
    assert at.min() > -27  # no choice needed a tremble


def test_each_supergame_teaches_however_short():
    rule = LearningRule(["All-C", "All-D"], sensitivity=1, attention=1)
    frame = simulate(
        "axelrod", rule, "All-D", supergames=[2, 3, 1], pairs=20_000, seed=1
    ).to_frame()
    plain, expected = PlainLearner(rule, [3, 0, 5, 1]), []
    for _ in range(3):
        expected.append(plain.probabilities()[0])
        plain.learn(0, [(0, 1)])
    assert frame.query("measure == 'row_cooperation'")["mean"].tolist() == pytest.approx(
        expected, abs=0.012
    )


def test_lengths_are_geometric_and_common_to_a_session():
    run = simulate("axelrod", "All-C", supergames=400, prob_end=0.25, turns=6, pairs=205, seed=1)
    assert (run.lengths == run.lengths[::10].repeat(10, axis=0)[:205]).all()
    expected = [0, *(0.25 * 0.75**turn for turn in range(5)), 0.75**5]
    assert np.bincount(run.lengths[::10].ravel()) / 8400 == pytest.approx(expected, abs=0.02)


def test_partners_are_fixed_or_drawn_within_a_session():
    def subjects(*strategies, **options):
        return simulate(
            "axelrod", *strategies, supergames=300, turns=1, pairs=7, seed=1, **options
        ).subjects

    assert (subjects("All-C", partners="fixed") == np.arange(14).reshape(7, 1, 2)).all()
    anyone, by_seat = (
        subjects("All-C", session_pairs=3),
        subjects("All-C", "All-D", session_pairs=3),
    )
    for seated in (anyone, by_seat):
        assert (np.sort(seated.transpose(1, 0, 2).reshape(300, -1)) == np.arange(14)).all()
        assert (seated // 6 == (np.arange(7) // 3)[:, None, None]).all()
    assert (by_seat % 2 == [0, 1]).all()
    partners_of_0 = anyone.sum(axis=2)[(anyone == 0).any(axis=2)]
    assert np.bincount(partners_of_0)[1:] / 300 == pytest.approx([0.2] * 5, abs=0.08)


def test_intervals_cover_the_mean_per_turn():
    # Grim earns 0 once and then 1 a turn, so 0.75 over the expected four turns.
    covered = 0
    for seed in range(100):
        run = simulate(
            "axelrod", "Grim", "All-D", supergames=3, prob_end=0.25, pairs=400, seed=seed
        )
        _, _, low, high = run.summary().iloc[0]
        covered += low <= 0.75 <= high
    assert 87 <= covered < 100


def test_how_it_is_run_changes_nothing(monkeypatch, tmp_path):
    def plays(**running):
        options = {"supergames": 5, "prob_end": 0.02, "pairs": 33, "noise": 0.1, "seed": 2}
        return simulate(
            "chicken", QLearning(), LearningRule(cluster_length=(2, 9)), **options, **running
        ).to_plays()

    whole = plays(workers=1)
    monkeypatch.setattr(supergames, "_CHUNK_WORK", 1)
    monkeypatch.setattr(supergames, "growing_slices", lambda _: iter(lambda: 3, 0))
    for _ in range(2):
        pd.testing.assert_frame_equal(plays(workers=2, checkpoint=tmp_path), whole)
    assert len(list(tmp_path.glob("chunk-*"))) == 4


def test_it_is_saved_and_drawn(tmp_path):
    run = simulate("chicken", QLearning(2), 0.3, supergames=3, prob_end=0.5, pairs=12, seed=1)
    run.save(tmp_path / "run.npz")
    again = Experiment.load(tmp_path / "run.npz")
    pd.testing.assert_frame_equal(again.to_plays(), run.to_plays())
    assert (again.rules[0], str(again.rules[1])) == (QLearning(2), "Random: 0.7")
    assert len(again.plot(Figure()).axes) == 3


def test_a_file_of_version_1_opens():
    run = Experiment.load(Path(__file__).parents[1] / "version-1/experiment.npz")
    assert run.to_plays().query("subject == 1").payoff.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"supergames": 0}, "supergames"),
        ({"supergames": []}, "number of supergames"),
        ({"supergames": [3, 0]}, "length of each"),
        ({"supergames": [3], "turns": 5}, "neither turns"),
        ({"supergames": 3, "trace": 5}, "no trace"),
        ({"supergames": 3, "partners": "old"}, "new, fixed"),
        ({"supergames": 3, "partners": "fixed", "session_pairs": 4}, "own session"),
        ({"partners": "new"}, "for supergames"),
        ({"prob_end": 0}, "give turns"),
        ({"supergames": 10**5, "pairs": 10**6}, "over the limit"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        simulate("prisoners-dilemma", **arguments)

import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from axelrod_ewa import LearningRule, Machine, Payoffs, Simulation, simulate

UNEQUAL = Payoffs([[3, 0], [5, 1]], [[2, 7], [-1, 0.5]])


def unequal_run(**options):
    rules = LearningRule(sensitivity=math.inf), LearningRule.actions(cluster_length=(3, 9))
    return simulate(UNEQUAL, *rules, pairs=30, turns=101, noise=0.1, seed=1, **options)


@pytest.fixture(scope="module")
def run():
    return unequal_run()


def payoffs_by_turn(run):
    return np.stack([np.ravel(each)[run.outcomes] for each in (UNEQUAL.row, UNEQUAL.column)], -1)


@given(last=st.integers(1, 101), extra=st.integers(0, 30))
def test_final_payoffs_over_any_window_and_any_trace(run, last, extra):
    expected = payoffs_by_turn(run)[:, -last:].mean(axis=1)
    short = unequal_run(trace=last + extra)
    np.testing.assert_allclose(short.final_payoffs(last), expected)
    np.testing.assert_array_equal(short.outcomes, run.outcomes[:, -short.trace :])
    np.testing.assert_array_equal(short.choices, run.choices[:, -short.choices.shape[1] :])


def test_final_payoffs_default_to_a_trace_shorter_than_200_turns(run):
    np.testing.assert_allclose(run.final_payoffs(), payoffs_by_turn(run).mean(axis=1))
    with pytest.raises(ValueError, match="traced 101 turns of each pair, not 200"):
        run.final_payoffs(200)


@pytest.mark.parametrize("trace", [101, 50, 48])
@pytest.mark.parametrize("by", ["machine", "pair"])
def test_a_thinned_frame_keeps_rows_and_spans_payoffs(run, by, trace):
    short = unequal_run(trace=trace)
    whole, thinned = short.to_frame(by), short.to_frame(by, every=7)
    turns = whole["turn"].unique()[::7]
    kept = whole[whole["turn"].isin(turns)].reset_index(drop=True)
    assert thinned.drop(columns="payoff").equals(kept.drop(columns="payoff"))
    payoffs = thinned[thinned["turn"] == turns[1]].groupby("seat", sort=False)["payoff"].mean()
    np.testing.assert_allclose(payoffs, run.payoffs[turns[1] : turns[2]].mean(axis=0))


def test_means_do_not_need_a_trace(run):
    bare = unequal_run(trace=0)
    np.testing.assert_allclose(bare.payoffs, payoffs_by_turn(run).mean(axis=0))
    assert bare.outcomes.size == bare.choices.size == 0
    assert bare.to_frame()["share"].isna().all()
    assert len(bare.plot(Figure()).axes) == 3
    with pytest.raises(ValueError, match="traced 0 turns"):
        bare.final_payoffs(10)


def test_the_two_frames_agree(run):
    by_machine = run.to_frame().set_index(["turn", "seat", "machine"])
    by_pair = run.to_frame("pair")
    shares = by_pair.groupby(["turn", "seat", "machine"]).size() / run.pairs
    assert by_machine["share"][shares.index].tolist() == pytest.approx(shares.tolist())
    payoffs = [frame.groupby(["turn", "seat"])["payoff"].mean() for frame in (by_machine, by_pair)]
    np.testing.assert_allclose(*payoffs)


def test_pair_frequencies_count_choices(run):
    assert run.pair_frequencies()[4, 1] == pytest.approx((run.choices == [4, 1]).all(-1).mean())


def test_saving_keeps_everything(run, tmp_path):
    run.save(tmp_path / "run.npz")
    loaded = Simulation.load(tmp_path / "run.npz")
    assert (loaded.game, loaded.rules, loaded.seed) == (run.game, run.rules, run.seed)
    assert loaded.to_frame().equals(run.to_frame())
    assert loaded.to_frame("pair").equals(run.to_frame("pair"))


def test_a_version_1_file_opens():
    loaded = Simulation.load(Path(__file__).parents[1] / "version-1/simulation.npz")
    assert (loaded.game.name, loaded.pairs, loaded.turns) == ("chicken", 2, 6)
    assert loaded.rules[0] == LearningRule(["All-C"], 3, 5, 1.5, payoff_units="literal")
    assert loaded.final_payoffs(6).tolist() == [[1, 4], [1, 4]]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "run.npz"
    simulate("prisoners-dilemma", rule=LearningRule.actions(), pairs=3, turns=9, seed=1).save(path)
    return path


@given(data=st.data())
def test_a_damaged_file_is_refused_or_whole(saved, data):
    content = bytearray(saved.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    content[at:] = data.draw(st.sampled_from([b"", bytes([content[at] ^ 255]) + content[at + 1 :]]))
    damaged = saved.with_name("damaged.npz")
    damaged.write_bytes(content)
    try:
        loaded = Simulation.load(damaged)
    except ValueError as error:
        assert "damaged.npz" in str(error)
    else:
        assert loaded.to_frame().equals(Simulation.load(saved).to_frame())


def test_arrays_that_do_not_fit_the_settings_are_refused(saved, tmp_path):
    np.savez(tmp_path / "odd.npz", **{**np.load(saved), "outcomes": np.zeros(3)})
    with pytest.raises(ValueError, match="outcomes must be"):
        Simulation.load(tmp_path / "odd.npz")


@pytest.mark.parametrize("game", ["chicken", "1,-1,-1,1,-1,1,1,-1", "0,0,0,0"])
def test_plots_draw_any_game_and_any_name(game):
    odd = [Machine.moore(move, [[0, 0]], name="$x^$") for move in "CD"]
    figure = simulate(game, LearningRule(odd), pairs=5, turns=30, seed=1).plot(Figure())
    figure.draw_without_rendering()
    assert all(ax.get_xlabel() and ax.get_ylabel() for ax in figure.axes)


@pytest.mark.parametrize("shared_clock", [True, False])
def test_watching_each_learner_gives_the_recorded_probabilities(shared_clock):
    options = {"pairs": 3, "turns": 40, "noise": 0.1, "shared_clock": shared_clock, "seed": 1}
    run = simulate("3,0,5,1,2,7,-1,0.5", cluster_length=(4, 7), **options)
    for seat in (0, 1):
        courses = [
            run.over_time(pair, seat).query("quantity == 'probability'") for pair in range(3)
        ]
        mean = np.mean([course.value for course in courses], axis=0).reshape(-1, 26)
        np.testing.assert_allclose(mean[:-1], run.choice_probabilities[seat], atol=1e-6)
    assert len(run.plot_learner(figure=Figure()).axes) == 4


@pytest.mark.parametrize("strategies", [("QLearner", "Grim"), (0.3, LearningRule())])
def test_any_two_strategies_are_saved_tabled_and_drawn(tmp_path, strategies):
    run = simulate("chicken", *strategies, pairs=5, turns=120, seed=1)
    run.save(tmp_path / "run.npz")
    again = Simulation.load(tmp_path / "run.npz")
    assert again.to_frame("pair").equals(run.to_frame("pair"))
    assert again.rules[1] == run.rules[1]
    assert again.plot(Figure()).axes[0].get_title().startswith("Outcomes")


def test_without_a_shared_clock_each_learner_has_its_own_clusters():
    # This machine cooperates only when it restarts, so it shows where clusters begin.
    rule = LearningRule(["C:DDDD"], cluster_length=(2, 5))
    shares = (
        simulate("prisoners-dilemma", rule=rule, shared_clock=False, seed=1)
        .outcome_shares[50:]
        .mean(axis=0)
    )
    assert shares == pytest.approx(np.outer([1, 2.5], [1, 2.5]).ravel() / 3.5**2, abs=0.005)

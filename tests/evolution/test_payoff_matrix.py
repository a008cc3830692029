import io
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import axelrod_ewa as ewa
from axelrod_ewa import PayoffMatrix, PopulationRuns, payoff_matrix
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.evolution import pairings
from axelrod_ewa.play import chain, many_pairs
from axelrod_ewa.strategies.resolution import as_table

SAVED = Path(__file__).parents[1] / "version-1"
FIXED = ["Tit-for-Tat", "TF2T", "WSLS", "All-D", 0.3]
ASYMMETRIC = "3,0,1,2,2,1,0,4"


def tangle(states):
    random = np.random.default_rng(states)
    moves, targets = random.integers(2, size=states), random.integers(states, size=(states, 4))
    return ewa.Machine.moore(moves.tolist(), targets.tolist())


def in_disguise(strategies):
    """Agents are sampled, and these have known payoffs."""
    return [TableAgent(as_table(each)) for each in strategies]


@pytest.mark.parametrize("game", ["chicken", ASYMMETRIC])
@pytest.mark.parametrize(
    "match",
    [
        {"turns": 7},
        {"turns": 30, "noise": 0.1},
        {"prob_end": 0.1},
        {"turns": 5, "prob_end": 0.3, "noise": 1},
        {"turns": math.inf},
        {"turns": math.inf, "noise": 0.01},
    ],
)
def test_tables_get_their_expected_payoffs(game, match):
    players = [*FIXED, tangle(45)]
    matrix = payoff_matrix(players, game, **match)
    expected = [[ewa.expected_payoffs(a, b, game, **match) for b in players] for a in players]
    found = np.dstack([matrix.values, matrix.column_values])
    assert found == pytest.approx(np.array(expected), abs=1e-12)
    assert not matrix.errors.any()


@pytest.mark.parametrize("game", ["axelrod", ASYMMETRIC])
@pytest.mark.parametrize("match", [{"turns": 260, "noise": 0.1}, {"prob_end": 0.2, "noise": 0.05}])
def test_sampled_payoffs_miss_by_about_their_errors(game, match):
    exact, misses = payoff_matrix(3 * FIXED, game, **match), []
    found = payoff_matrix(in_disguise(3 * FIXED), game, **match, repetitions=100, seed=0)
    for sampled, truth in ((found, exact), (found.symmetrised(), exact.symmetrised())):
        misses.append((sampled.values - truth.values) / sampled.errors)
    misses.append((found.column_values - exact.column_values) / found.column_errors)
    assert np.abs(misses).max() < 4.5
    assert np.std(misses, axis=(1, 2)) == pytest.approx(1, abs=0.2)


def test_covariances_are_those_of_the_two_seats():
    matrix = payoff_matrix(in_disguise([0.5, 0.2]), "1,0,2,1", seed=0)  # the payoffs add up to 2
    assert matrix.covariances[0, 1] == matrix.covariances[1, 0] < 0
    assert matrix.covariances[0, 1] == pytest.approx(-(matrix.errors[0, 1] ** 2))
    assert matrix.errors[0, 0] == 0


def test_a_match_that_cannot_vary_has_no_error():
    matrix = payoff_matrix(in_disguise(FIXED[:4]), turns=600)
    assert matrix.values == pytest.approx(payoff_matrix(FIXED[:4], turns=600).values)
    assert not matrix.errors.any()


def test_tables_too_large_to_follow_are_sampled(monkeypatch):
    exact = payoff_matrix([tangle(45), "All-C"], noise=0.1)
    monkeypatch.setattr(chain, "MAX_PAIRS", 800)
    found = payoff_matrix([tangle(45), "All-C"], noise=0.1, seed=0)
    assert (found.errors > 0).tolist() == [[True, False], [False, False]]
    assert found.values == pytest.approx(exact.values, abs=4 * found.errors.max())


def test_workers_and_checkpoints_leave_the_result_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(pairings, "_TURNS_PER_CHUNK", 50_000)
    players = [*in_disguise([0.5, 0.1]), *FIXED]
    first = payoff_matrix(players, seed=3, workers=2, checkpoint=tmp_path)
    assert (payoff_matrix(players, seed=3, workers=1).values == first.values).all()
    assert (payoff_matrix(players, seed=4).values != first.values).any()
    monkeypatch.setattr(pairings, "sample_matches", lambda *_, **__: pytest.fail("played again"))
    assert (payoff_matrix(players, seed=3, checkpoint=tmp_path).values == first.values).all()
    with pytest.raises(ValueError, match="the code or an argument of a player"):
        payoff_matrix([*in_disguise([0.5, 0.2]), *FIXED], seed=3, checkpoint=tmp_path)


def test_names():
    assert payoff_matrix(["tit for tat", 7, 0.25]).names == [
        "Tit-for-Tat",
        "Tit-for-Tat (2)",
        "Random: 0.75",
    ]
    assert PayoffMatrix(np.eye(3), names=["a", "a", "a (2)"]).names == ["a", "a (3)", "a (2)"]
    frame = pd.DataFrame([[1, 2], [3, 4]], ["x", "y"], ["x", "y"])
    assert PayoffMatrix(frame).names == ["x", "y"]
    with pytest.raises(ValueError, match="order of its rows"):
        PayoffMatrix(frame[["y", "x"]])


def test_one_population_of_an_asymmetric_game_takes_both_seats():
    matrix = payoff_matrix(["All-C", "Tit-for-Tat", "Grim"], "3,0,0,2,2,0,0,3")
    assert (matrix.symmetrised().values == 2.5).all()
    with pytest.raises(ValueError, match="symmetrised"):
        matrix.fixation(10)


SQUARE = PayoffMatrix([[3, 0], [5, 1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PayoffMatrix([[1, 2, 3], [4, 5, 6]]), "must be square"),
        (lambda: PayoffMatrix([[1, math.nan], [0, 0]]), "each of values"),
        (lambda: PayoffMatrix([["1", "2"], ["3", "4"]]), "array of numbers"),
        (lambda: PayoffMatrix([1, 2]), "must be a matrix"),
        (lambda: PayoffMatrix([[1]], names=["a", "b"]), "2 names for 1"),
        (lambda: PayoffMatrix([[1]], errors=[[-1]]), "each of errors"),
        (lambda: SQUARE.fixation(1), "size must be from 2"),
        (lambda: SQUARE.fixation(5, mutants=5), "mutants must be from 1 to 4"),
        (lambda: SQUARE.stationary(5, -1), "selection must be"),
        (lambda: SQUARE.simulate(5, start=[2, 2]), "add up to the size"),
        (lambda: SQUARE.replicator([0, 0]), "more than 0"),
        (lambda: SQUARE.replicator({"2": 1}), "unknown strategy"),
        (lambda: SQUARE.replicator(time=[2, 1]), "increasing"),
        (lambda: SQUARE.replicator(mutation_rate=[[1, 1], [0, 1]]), "add up to 1"),
        (lambda: PayoffMatrix(-np.eye(2)).replicator(mutation_rate=0.1), "cannot be negative"),
        (lambda: SQUARE.plot_simplex(), "three strategies"),
        (lambda: payoff_matrix([]), "number of players"),
        (lambda: payoff_matrix([ewa.QLearning()], turns=math.inf), "matches must end"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("game", ["axelrod", ASYMMETRIC])
def test_a_matrix_saves_and_loads(game, tmp_path):
    matrix = payoff_matrix([*in_disguise([0.5]), "Grim"], game, repetitions=5)
    matrix.save(tmp_path / "matrix.npz")
    np.testing.assert_equal(vars(PayoffMatrix.load(tmp_path / "matrix.npz")), vars(matrix))
    remade = payoff_matrix([*in_disguise([0.5]), "Grim"], **matrix.settings)
    assert (remade.values == matrix.values).all()


def test_runs_save_and_load(tmp_path):
    runs = SQUARE.simulate(300, 0.1, steps=2000)
    runs.save(tmp_path / "runs.npz")
    np.testing.assert_equal(vars(PopulationRuns.load(tmp_path / "runs.npz")), vars(runs))


def test_files_of_version_1_open():
    matrix = PayoffMatrix.load(SAVED / "payoff-matrix.npz")
    assert matrix.to_frame().loc["All-D"].tolist() == [1.4, 1]
    runs = PopulationRuns.load(SAVED / "population-runs.npz")
    assert runs.to_frame().iloc[0].to_dict() == {"Tit-for-Tat": 0.75, "All-D": 0.25}


def test_pictures_show_the_numbers_and_keep_names_as_text():
    names = ["$\\nonsense$", "_hidden", "C"]
    matrix = PayoffMatrix([[3, 0, 3], [5, 1, 1.02], [3, 0.995, 3]], names=names)
    heat_map, diagram = matrix.plot_fixation(10), matrix.plot_invasions(50, 1)
    assert heat_map.images[0].get_array().data == pytest.approx(matrix.fixation(10).to_numpy())
    assert (len(diagram.patches), len(diagram.lines)) == (2, 1)  # two invasions and one drift
    paths = matrix.plot_replicator(time=5)
    assert [text.get_text() for text in paths.get_legend().texts][1:] == names[1:]
    assert len(matrix.plot_replicator(column_start=[1, 2, 3]).lines) == 6
    many = PayoffMatrix(np.ones((12, 12))).simulate(12, steps=50).plot()
    assert many.get_legend().texts[-1].get_text() == "5 others"
    for ax in (heat_map, diagram, paths, matrix.plot_simplex()):
        ax.figure.savefig(io.BytesIO(), dpi=20)
    pyplot.close("all")


def test_the_settings_of_a_long_run_matrix_make_it_again(tmp_path):
    payoff_matrix(["Tit-for-Tat", "All-D"], turns=math.inf).save(tmp_path / "matrix.npz")
    remade = payoff_matrix(["Tit-for-Tat", "All-D"], **ewa.load(tmp_path / "matrix.npz").settings)
    assert remade.values.tolist() == [[3, 1], [1, 1]]


@pytest.mark.parametrize(
    ("module", "name"), [(pairings, "as_table"), (many_pairs, "outcome_shares")]
)
def test_only_a_refusal_of_exact_play_leads_to_sampling(module, name, monkeypatch):
    def fail(*_):
        raise ValueError("another fault")

    monkeypatch.setattr(module, name, fail)
    with pytest.raises(ValueError, match="another fault"):
        payoff_matrix(["paper:Grim"], turns=5000, noise=0.1)


def test_a_notebook_shows_both_matrices_and_the_summary_of_runs():
    page = PayoffMatrix([[1.5]], [[2.5]], names=["<b>"])._repr_html_()
    assert all(part in page for part in ("1.500", "2.500", "&lt;b&gt;"))
    runs = SQUARE.simulate(10, 1, steps=10, seed=0)
    assert f"{runs.summary()['share'].max():.3f}" in runs._repr_html_()

import nashpy
import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from axelrod_ewa import PayoffMatrix
from axelrod_ewa.evolution import finite_process, replicator
from tests.oracles import evolution as oracle

THREE = np.array([[3, 0, 3], [5, 1, 1.4], [3, 0.9, 3]])
CYCLE = np.array([[1, 0, 2], [2, 1, 0], [0, 2, 1]])
TIMES = np.linspace(0, 10, 50)


@pytest.mark.parametrize("selection", [None, 0.8])
@pytest.mark.parametrize("rate", [0.02, 0.3, 1])
def test_the_simulated_process_has_the_chains_stationary_shares(selection, rate):
    runs = PayoffMatrix(THREE).simulate(
        6, selection, rate, steps=round(4000 / rate), runs=20, seed=0
    )
    found, expected = runs.summary(level=0.9999), oracle.mean_shares(THREE, 6, selection, rate)
    assert ((found.low < expected) & (expected < found.high)).all()
    assert (found.high - found.low).max() < 0.08


@pytest.mark.parametrize("selection", [None, 0.5])
@pytest.mark.parametrize("payoffs", [[[3, 1], [4, 2]], [[0, 0], [0, 0]]])
def test_without_mutation_runs_fix_as_the_formula_says(selection, payoffs):
    matrix = PayoffMatrix(payoffs)
    runs = matrix.simulate(8, selection, 0, start={"0": 5, "1": 3}, runs=2000, seed=0)
    found = runs.fixation(level=0.999).loc["0"]
    assert found.low < matrix.fixation(8, selection, 5).loc["0", "1"] < found.high
    exact = binomtest(round(2000 * found.fixation), 2000).proportion_ci(0.999)
    assert (found.low, found.high) == pytest.approx(tuple(exact))
    assert runs.fixation_steps.min() >= 3


def test_mean_shares_and_fixation_steps_follow_from_the_whole_path():
    options = {"steps": 900, "burn_in": 200, "start": [2, 2, 1], "seed": 0}
    runs = PayoffMatrix(THREE).simulate(5, 1, 0.02, **options)
    assert runs.steps.tolist() == [*range(901)]
    assert runs.mean_shares == pytest.approx(runs.counts[:, 201:].mean(axis=1) / 5)
    assert runs.fixation_steps.tolist() == (runs.counts.max(axis=2) == 5).argmax(axis=1).tolist()
    assert runs.to_frame(3).iloc[0].tolist() == [0.4, 0.4, 0.2]


def test_a_seed_fixes_the_runs_however_they_are_run(monkeypatch, tmp_path):
    def run(matrix=THREE, **options):
        return PayoffMatrix(matrix).simulate(9, steps=3000, runs=4, seed=5, **options).counts

    whole = run(checkpoint=tmp_path)
    monkeypatch.setattr(finite_process, "_WORK_PER_CALL", 500)
    assert (run() == whole).all()
    assert (run(checkpoint=tmp_path) == whole).all()
    with pytest.raises(ValueError, match="other settings"):
        run(THREE + 1, checkpoint=tmp_path)


@pytest.mark.parametrize("mutation", [None, [[0.8, 0.2, 0], [0, 1, 0], [0.1, 0.2, 0.7]]])
def test_replicator_paths_agree_with_nashpy(mutation):
    start = np.array([0.5, 0.3, 0.2])
    expected = nashpy.Game(THREE).replicator_dynamics(start, TIMES, mutation and np.array(mutation))
    found = PayoffMatrix(THREE).replicator(start, TIMES, mutation or 0)
    assert found.to_numpy() == pytest.approx(expected, abs=1e-6)


def test_two_populations_agree_with_nashpy():
    row, column = THREE[:2], np.array([[1, 2, 0], [2, 0.5, 3]])
    starts = np.array([0.6, 0.4]), np.array([0.2, 0.5, 0.3])
    expected = nashpy.Game(row, column).asymmetric_replicator_dynamics(*starts, TIMES / 5)
    found = PayoffMatrix(row, column).replicator(starts[0], TIMES / 5, column_start=starts[1])
    assert found["row"].to_numpy() == pytest.approx(expected[0], abs=1e-6)
    assert found["column"].to_numpy() == pytest.approx(expected[1], abs=1e-6)


def test_two_equal_populations_move_as_one():
    matrix = PayoffMatrix(THREE)
    one, two = (matrix.replicator([1, 2, 3], 5, 0.1, other) for other in (None, [1, 2, 3]))
    assert two["column"].to_numpy() == pytest.approx(one.to_numpy(), abs=1e-8)


def test_a_tiny_share_returns_on_time_and_an_absent_one_never():
    matrix = PayoffMatrix([[1, 1, 1], [0, 0, 0], [9, 9, 9]], names=["good", "poor", "best"])
    path = matrix.replicator({"good": 1e-40, "poor": 1}, time=40 * np.log(10))
    assert path.iloc[-1].tolist() == pytest.approx([0.5, 0.5, 0], abs=1e-8)


def test_nash_and_stable_strategies():
    def verdicts(payoffs):
        return PayoffMatrix(payoffs).stability().iloc[0, :3].tolist()

    assert verdicts([[3, 0], [2, 1]]) == [True, True, True]
    assert verdicts([[3, 0], [5, 1]]) == [False, False, False]
    assert verdicts([[3, 3], [3, 3]]) == [True, False, False]
    assert verdicts([[0.3, 2], [0.1 + 0.2, 1]]) == [True, False, True]
    # Each mutant loses alone. Together they win if each earns over 2 from the other.
    for help_, is_stable in ((1.9, True), (2, False), (2.1, False)):
        assert verdicts([[1, 1, 1], [1, 0, help_], [1, help_, 0]]) == [True, False, is_stable]
    # Here only all three together win.
    for help_, is_stable in ((1.4, True), (1.6, False)):
        assert (
            verdicts(np.pad(help_ - help_ * np.eye(3), (1, 0), constant_values=1))[2] == is_stable
        )
    row = PayoffMatrix(THREE, errors=np.full((3, 3), 0.3)).stability().loc["0"]
    assert (row.best_rival, row.gain, row.gain_error) == ("1", 2, pytest.approx(0.18**0.5))


def test_nash_pairs_of_two_populations():
    found = PayoffMatrix([[3, 0, 0], [0, 2, 2]], [[2, 0, 0], [0, 3, 3]]).stability()
    assert found["strict"].to_dict() == {("0", "0"): True, ("1", "1"): False, ("1", "2"): False}


def test_frames_go_by_their_labels():
    def frame(values, names="CD"):
        return pd.DataFrame(values, [*names], [*names])

    row, column = frame([[3, 0], [5, 1]]), frame([[2, 7], [0, 4]])
    turned = column.iloc[::-1, ::-1]
    for given in (turned, column.iloc[::-1], pd.DataFrame(column.to_numpy())):
        for matrix in (
            PayoffMatrix(row, given, errors=given),
            PayoffMatrix(row, given, errors=given, names=["kind", "mean"]),
            PayoffMatrix(row.to_numpy(), given, errors=given, names=["C", "D"]),
        ):
            assert matrix.column_values.tolist() == matrix.errors.tolist() == [[2, 7], [0, 4]]
    assert PayoffMatrix(row.to_numpy(), column).names == ["C", "D"]
    mutation = frame([[0.7, 0.3], [0, 1]])
    expected = PayoffMatrix(row).replicator(time=1, mutation_rate=mutation.to_numpy())
    assert PayoffMatrix(row).replicator(None, 1, mutation.iloc[::-1, ::-1]).equals(expected)
    with pytest.raises(ValueError, match=r"rows of column_values are labelled \['C', 'X'\]"):
        PayoffMatrix(row, frame(column.to_numpy(), "CX"))
    with pytest.raises(ValueError, match="another order"):
        PayoffMatrix(row, names=["D", "C"])
    with pytest.raises(ValueError, match="rows of mutation_rate are labelled"):
        PayoffMatrix(row).replicator(mutation_rate=frame(np.eye(2), "XY"))


def test_a_constant_in_the_payoffs_changes_nothing_and_a_factor_only_the_time():
    path = PayoffMatrix(CYCLE).replicator([1, 2, 3]).to_numpy()
    assert PayoffMatrix(CYCLE + 1e9).replicator([1, 2, 3]).to_numpy() == pytest.approx(path)
    fast = PayoffMatrix(100 * CYCLE).replicator([1, 2, 3]).to_numpy()
    assert fast[:11] == pytest.approx(path[::100])
    assert fast.prod(axis=1) == pytest.approx(1 / 36)  # which the cycle conserves
    assert PayoffMatrix([[3e9, 1e9], [4e9, 0]]).replicator([9, 1]).iloc[-1, 0] == pytest.approx(0.5)


def test_more_cycles_than_can_be_followed_are_refused(monkeypatch):
    monkeypatch.setattr(replicator, "_PATIENCE", 1000)
    with pytest.raises(ValueError, match="use a shorter time"):
        PayoffMatrix(1e9 * CYCLE).replicator([1, 2, 3])


@pytest.mark.parametrize("rate", [1e-20, 1e-200])
def test_a_tiny_rate_of_mutation_counts(rate):
    """Mutants arise at this rate and then grow at a rate of 1, until as few mutate back."""
    half_way = -np.log(rate)
    path = PayoffMatrix([[1, 1], [2, 2]]).replicator([1, 0], [half_way, 3 * half_way], rate)
    assert path["0"].tolist() == pytest.approx([0.5, 2 * rate], rel=1e-6, abs=0)


def test_runs_that_all_agree_have_an_interval_unless_they_had_to():
    def summary(rate):
        return PayoffMatrix(THREE).simulate(5, 1, rate, steps=10, start=[5, 0, 0], seed=0).summary()

    assert (summary(1e-9).low < summary(1e-9).high).all()
    assert summary(0).low.tolist() == summary(0).high.tolist() == [1, 0, 0]

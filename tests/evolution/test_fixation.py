import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from axelrod_ewa import PayoffMatrix
from axelrod_ewa.evolution.stationary import stationary_shares
from tests.oracles import evolution as oracle

FOUR = PayoffMatrix([[3, 0, 3, 1.5], [5, 1, 1.02, 3], [3, 0.995, 3, 2.25], [4, 0.5, 2.26, 2.25]])


@pytest.mark.parametrize("selection", [None, 0, 0.7])
def test_fixation_solves_the_whole_chain_whichever_payoffs_are_zero(selection):
    for kept, size in itertools.product(itertools.product((0, 1), repeat=4), (2, 3, 6)):
        payoffs = np.reshape(kept, (2, 2)) * [[3, 0.5], [5, 1]]
        expected = oracle.fixation(payoffs, size, selection)
        for mutants in range(1, size):
            found = PayoffMatrix(payoffs).fixation(size, selection, mutants)
            assert found.loc["0", "1"] == pytest.approx(expected[mutants], abs=1e-12)
            assert found.loc["0", "0"] == pytest.approx(mutants / size)


def test_the_fermi_rule_agrees_with_egttools():
    # From EGTtools 0.1.14.2: PairwiseComparison(20, game), with β = 0.1.
    chances = [
        [0.05, 0.007383634768788876, 0.05, 0.017911753874766293],
        [0.18113924292973976, 0.05, 0.01335356656676933, 0.09461264091292132],
        [0.05, 0.07878979691648934, 0.05, 0.06110613538968901],
        [0.11110293771783263, 0.023921821886442665, 0.031425267811374426, 0.05],
    ]
    shares = [0.07791044620808756, 0.3269910028878412, 0.4235382650523653, 0.17156028585170593]
    assert FOUR.fixation(20, 0.1).to_numpy() == pytest.approx(np.array(chances), abs=1e-13)
    assert FOUR.stationary(20, 0.1).tolist() == pytest.approx(shares, abs=1e-13)


def test_a_huge_population_with_constant_fitness():
    matrix, size = PayoffMatrix([[1.25, 1.25], [1, 1]]), 1_000_000
    assert matrix.fixation(size).loc["0", "1"] == pytest.approx(0.2, rel=1e-13)
    logs = matrix.fixation(size, log=True), matrix.fixation(size, 40, log=True)
    assert logs[0].loc["1", "0"] == pytest.approx(math.log(0.25) - size * math.log(1.25), rel=1e-14)
    assert logs[1].loc["1", "0"] == pytest.approx(math.log(math.expm1(10)) - 10 * size, rel=1e-14)


def test_a_sum_that_falls_out_of_range_and_comes_back():
    size, total, product = 400, Decimal(1), Decimal(1)
    for count in range(1, size):
        lead = Decimal(count * 101 - (size - count) * 100) / (size - 1)
        total += (product := product * lead.exp())
    found = PayoffMatrix([[0, 100], [101, 0]]).fixation(size, 1, log=True).loc["0", "1"]
    assert found == pytest.approx(-float(total.ln()), rel=1e-12)


def test_elimination_is_exact_far_below_the_smallest_float():
    random = np.random.default_rng(0)
    for _ in range(5):
        depths = random.integers(3, size=(4, 4)) * 1200
        factors = random.integers(1, 9, size=(4, 4))
        rates = [
            [Fraction(int(factor), 2 ** int(depth)) for factor, depth in zip(*rows, strict=True)]
            for rows in zip(factors, depths, strict=True)
        ]
        found = stationary_shares(np.log(factors) - depths * math.log(2))
        assert found == pytest.approx(oracle.stationary(rates), rel=1e-10, abs=1e-300)


def test_strong_selection_between_two_strict_equilibria():
    # Neither invades with a chance above 1e-10000, and the odds between them are still e.
    size, selection = 1000, 100
    lead = 2 / (selection * (size - 2))
    shares = PayoffMatrix([[1 + lead, 0], [0, 1]]).stationary(size, selection)
    assert shares["0"] / shares["1"] == pytest.approx(math.e, rel=1e-8)


def test_mutants_that_earn_nothing():
    assert PayoffMatrix([[3, 0], [5, 1]]).stationary(10).tolist() == [0, 1]
    cycle = PayoffMatrix([[1, 0, 2], [2, 1, 0], [0, 2, 1]])
    assert cycle.stationary(10).tolist() == pytest.approx([1 / 3] * 3)
    with pytest.raises(ValueError, match=r"can never become .* give selection"):
        PayoffMatrix([[1, 0], [0, 2]]).stationary(10)


@pytest.mark.parametrize("selection", [None, 3])
def test_intervals_hold_the_truth_as_often_as_they_say(selection):
    """Many estimates of one game lie along the diagonal of one large matrix."""
    truth, errors, correlation, copies = np.array([[3, 1.5], [3.2, 2]]), 0.1, -0.8, 20
    random, held = np.random.default_rng(0), []
    expected = PayoffMatrix(truth).fixation(20, selection).iloc[0, 1]
    blocks = np.kron(np.eye(copies), np.ones((2, 2)))
    for _ in range(50):
        draws = random.normal(size=(2 * copies, 2 * copies))
        lower = correlation * draws.T + math.sqrt(1 - correlation**2) * draws
        values = np.tile(truth, (copies, copies)) + errors * (np.triu(draws) + np.tril(lower, -1))
        spread = {"errors": errors * blocks, "covariances": correlation * errors**2 * blocks}
        found = PayoffMatrix(values, **spread).fixation_intervals(20, selection, level=0.8)
        found = found.iloc[1 :: 4 * copies + 2]
        held += [*(found.low <= expected) & (expected <= found.high)]
    assert len(held) == 1000
    assert np.mean(held) == pytest.approx(0.8, abs=0.04)  # three standard errors


def test_exact_payoffs_give_intervals_of_no_width():
    found = FOUR.fixation_intervals(10, mutants=3)
    assert found.low.tolist() == found.high.tolist() == [*FOUR.fixation(10, mutants=3).values.flat]


@pytest.mark.parametrize("method", ["fixation", "stationary", "simulate", "fixation_intervals"])
def test_negative_fitness_is_refused_with_the_remedy(method):
    with pytest.raises(ValueError, match="fitness cannot be negative; give selection"):
        getattr(PayoffMatrix([[-1, -3], [0, -2]]), method)(10)

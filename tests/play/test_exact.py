import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from axelrod_ewa import Machine, Payoffs, expected_payoffs
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play import chain
from axelrod_ewa.play.elimination import expected_totals
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.strategies.resolution import as_table
from tests.generators import games, machines, random_machine
from tests.oracles import exact as oracle

noises = st.sampled_from([0, 0.125, 1])


def shares_of(first, second, turns=None, prob_end=None, noise=0):
    settings = MatchSettings.of("axelrod", turns, prob_end, noise)
    return outcome_shares(as_table(first), as_table(second), settings)


def test_tit_for_tat_against_itself_with_noise():
    payoffs = expected_payoffs("tit-for-tat", "tit-for-tat", turns=200, noise=0.05)
    assert payoffs == approx((2.289671, 2.289671), abs=5e-7)


@given(machines(4), machines(4), games(), st.integers(1, 8), st.sampled_from([0, 0.25, 1]), noises)
def test_matches_the_oracle(first, second, game, turns, prob_end, noise):
    expected = oracle.expected_payoffs(first, second, game, turns, prob_end, noise)
    assert expected_payoffs(first, second, game, turns, prob_end, noise) == approx(expected)


@pytest.mark.parametrize("prob_end", [1, 0.3, 0.02, 0.001, 1e-9, 1e-300])
def test_prob_end_discounts(prob_end):
    expected = (1 - prob_end, 1 + 4 * prob_end)
    assert expected_payoffs("Grim", "All-D", prob_end=prob_end) == approx(expected, rel=1e-13)


@given(machines(), machines(), noises)
def test_the_long_run_is_the_limit_of_long_matches(first, second, noise):
    long_match = shares_of(first, second, 10**9, noise=noise)
    assert shares_of(first, second, noise=noise) == approx(long_match, abs=1e-4)
    assert shares_of(first, second, math.inf, 0, noise) == approx(long_match, abs=1e-4)


def test_the_long_run_of_a_periodic_chain():
    assert expected_payoffs("Tit-for-Tat", "Suspicious Tit-for-Tat") == approx((2.5, 2.5))


def test_the_long_run_of_a_chain_with_two_ends():
    copies_first_move = Machine.moore("CCD", [[1, 2], [1, 1], [2, 2]])
    shares = shares_of(copies_first_move, 0.25)
    assert shares == approx([9 / 16, 3 / 16, 3 / 16, 1 / 16])


@pytest.mark.parametrize("noise", [1e-3, 1e-9, 1e-30])
def test_the_rarest_noise_still_decides_the_long_run(noise):
    assert expected_payoffs("tit-for-tat", "tit-for-tat", noise=noise)[0] == approx(2.25, 1e-12)
    two_strikes = Machine.moore("CCD", [[0, 1], [0, 2], [2, 2]])
    assert shares_of(two_strikes, "All-C", noise=noise)[2] == approx((1 - noise) ** 2, 1e-12)


@pytest.mark.parametrize("noise", [0, 0.1])
def test_large_chains_agree_between_methods(noise):
    pair = random_machine(60, 1), random_machine(40, 2)
    stepped = shares_of(*pair, turns=3_800, prob_end=0.01, noise=noise)
    assert shares_of(*pair, prob_end=0.01, noise=noise) == approx(stepped, abs=1e-13)


def test_a_cycle_of_thousands_of_states():
    states = 5_000
    cycle = Machine.moore("D" + "C" * (states - 1), [[(s + 1) % states] * 2 for s in range(states)])
    expected = 3 - 1 / states
    assert expected_payoffs(cycle, "tit-for-tat") == approx((expected, expected), rel=1e-13)


def test_slices_do_not_change_the_result(monkeypatch):
    whole = expected_payoffs("paper:Grim", 0.1, turns=101, noise=0.01)
    monkeypatch.setattr(chain, "_STEPS_PER_SLICE", 20)
    assert expected_payoffs("paper:Grim", 0.1, turns=101, noise=0.01) == whole


def test_a_chain_may_fill_the_limit_on_pairs_but_not_pass_it(monkeypatch):
    def cycle(states):
        following = [[(state + 1) % states] * 2 for state in range(states)]
        return Machine.moore([1] + [0] * (states - 1), following)

    # The cycles' lengths are coprime, so play visits every pair, over several slices.
    monkeypatch.setattr(chain, "MAX_PAIRS", 400 * 401)
    shares = shares_of(cycle(400), cycle(401), turns=400)
    assert shares == approx([399 / 400, 0, 0, 1 / 400])
    assert len(chain.chain_of(as_table(cycle(400)), as_table(cycle(401)), 0).chance) == 400 * 401
    monkeypatch.setattr(chain, "MAX_PAIRS", 400 * 401 - 1)
    with pytest.raises(ValueError, match="pairs of states"):
        expected_payoffs(cycle(400), cycle(401), turns=400)


def test_the_first_player_has_the_row():
    game = Payoffs([[1, 2], [3, 4]], [[5, 6], [7, 8]])
    assert expected_payoffs("All-C", "All-D", game) == (2, 6)


@pytest.mark.parametrize(
    "name, value",
    [("turns", 0), ("turns", 2.5), ("prob_end", -1), ("noise", math.nan), ("game", "chess")],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        expected_payoffs("Grim", "Grim", **{name: value})


@pytest.mark.parametrize("prob_end", [0, 0.005])
def test_tangled_chains_agree_with_elimination(prob_end):
    pair = as_table(random_machine(500, 2)), as_table(random_machine(18, 3))
    chance, successor, _ = chain.chain_of(*pair, noise=0.3)
    assert len(chance) > 5_000
    counts = expected_totals(chance, successor, prob_end, chance)[0]
    assert shares_of(*pair, None, prob_end, 0.3) == approx(counts / counts.sum(), abs=1e-12)

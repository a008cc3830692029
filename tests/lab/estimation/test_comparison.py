import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

from analysis.simulated_plays import simulated_table
from axelrod_ewa import LearningRule, Payoffs, QLearning, compare_plays, read_plays, simulate
from axelrod_ewa.lab.estimation.comparison import human_payoffs
from axelrod_ewa.lab.estimation.distance import energy_distance, resampled, resampled_pairs
from axelrod_ewa.lab.estimation.pairing import sessions, supergame_records
from axelrod_ewa.lab.reading.histories import as_histories
from tests.lab.subjects import pair_plays

GAME = "prisoners-dilemma"


def distance(first, second, random, resamples=200):
    samples = (
        resampled_pairs(each, np.ones(len(each)), resamples, random) for each in (first, second)
    )
    return energy_distance(*samples)


def test_energy_distance_by_its_definition():
    random = np.random.default_rng(0)
    first, second = random.integers(3, size=(20, 2)), random.integers(4, size=(30, 2))
    wanted = 2 * cdist(first, second).mean() - pdist(first).mean() - pdist(second).mean()
    assert distance(first, second, random)[0] == pytest.approx(wanted)


def test_its_interval_covers_a_known_distance():
    # Between coins that land a unit apart, it is 2 (p − q)².
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        coins = (np.outer(random.random(n) < p, [1, 0]) for n, p in [(50, 0.6), (1000, 0.2)])
        low, high = np.quantile(distance(*coins, random)[1:], [0.025, 0.975])
        covered.append(low <= 0.32 <= high)
    assert 0.89 < np.mean(covered) < 0.995


def test_final_payoffs():
    plays = pair_plays(("DDCC", "DDCD"), ("D", "C"))
    assert human_payoffs(plays, GAME, last=2).tolist() == [[2, 3.5], [3.5, 2], [4, 1], [1, 4]]
    lopsided = Payoffs([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    assert human_payoffs(plays, lopsided, last=1).tolist() == [[2, 20]] * 2 + [[3, 30]] * 2


def test_the_payoff_column_gives_the_game_only_if_it_is_plain():
    plays = pair_plays(("CCDD", "CDCD"))
    assert human_payoffs(plays.assign(payoff=[3, 0, 5, 0.5, 3, 5, 0, 0.5])).mean() == 8.5 / 4
    for payoffs in ([3, 0, 5, 1, 3, 5, 0, 2], ["1.500"] * 8, ["1,500"] * 8):
        with pytest.raises(ValueError, match="not one plain number"):
            human_payoffs(plays.assign(payoff=payoffs))


@pytest.mark.parametrize("source", ["actions", "automata"])
def test_the_model_that_made_the_data_is_nearer(source):
    rule = LearningRule.actions() if source == "actions" else LearningRule()
    plays = read_plays(simulated_table(GAME, rule, 60, 100, 0, seed=0))
    table = compare_plays(plays.drop(columns="partner"), game=GAME, pairs=1000, seed=1).distances
    own, rival = (
        table[(table.index.get_level_values("model") == source) == is_own]
        for is_own in (True, False)
    )
    assert own.human_pairs.item() == 60
    assert own.behind.item() == 0 < rival.behind_low.item()
    assert own.distance.item() < 0.05 < rival.low.item()


def test_models_play_the_experiments_own_lengths_and_noise():
    rule = {"once": LearningRule(machines=["C:DDDD"])}  # cooperates in the first period only
    plays = pair_plays(("C", "C"), ("CC", "CC"), ("CC", "CC"), ("CC", "CC"))
    ends = compare_plays(plays, rule, GAME, pairs=100, seed=0).payoffs["all"]["once"]
    assert pd.Series(ends[:, 0]).value_counts().to_dict() == {2.5: 75, 3: 25}
    flipped = compare_plays(plays.assign(action="D"), rule, GAME, pairs=100, seed=0)
    assert set(flipped.payoffs["all"]["once"][:, 0]) == {2, 2.5}


def test_the_models_follow_the_games_units():
    plays = pair_plays(("C" * 200, "C" * 200), ("C" * 200, "D" * 200))
    points, dollars = (
        compare_plays(plays, game=game, pairs=50, resamples=2, seed=1).distances.model_payoff
        for game in ("3,1,4,2", "0.03,0.01,0.04,0.02")
    )
    assert list(dollars) == pytest.approx(list(points / 100))


def test_only_points_from_different_units_count_as_independent():
    random = np.random.default_rng(0)
    points, unit = random.integers(3, size=(40, 2)), np.arange(40) % 3
    apart = cdist(points, points)[unit[:, None] != unit]
    assert resampled(points, unit, 2, random).within[0] == pytest.approx(apart.mean())


def short_games(rule, pairs=20, seed=0, **design):
    design = {"supergames": 25, "prob_end": 0.4, "session_pairs": 5} | design
    return simulate(GAME, rule, pairs=pairs, seed=seed, workers=1, **design).to_plays()


def test_learning_carries_over_from_one_supergame_to_the_next():
    # Unless it remembers, this learner plays each one-period game at random, for 2.5.
    rule = QLearning(exploration=0, learning_rate=1, discount=0)
    plays = short_games(rule, supergames=[1] * 30, prob_end=None)
    rules = {"own": rule, "coin": 0.5, "nice": "TFT"}
    comparison = compare_plays(plays, rules, GAME, pairs=200, seed=1, workers=1)
    table = comparison.distances.droplevel("treatment")
    assert comparison.payoffs["all"]["own"].shape == (200 * 30, 2)
    assert table.model_payoff["own"] == pytest.approx(plays.payoff.mean(), abs=0.05)
    assert list(table.model_payoff[1:]) == pytest.approx([2.5, 3], abs=0.05)
    assert table.low["own"] == 0 < table.low["coin"] < table.low["nice"]
    assert set(table.units) == {"4 sessions"}


def test_each_session_is_simulated_with_its_own_lengths():
    plays = short_games("CTOD", supergames=3)
    ends = compare_plays(plays, "CTOD", GAME, last=3, pairs=40, seed=0).payoffs["all"]
    assert len(np.unique(ends["subjects"])) > 2
    assert sorted(ends["CTOD"][:, 0]) == pytest.approx(sorted(ends["subjects"][:, 0]))


def test_sessions_are_found_with_or_without_ids():
    plays = short_games(0.5)
    for missing in ([], ["session"], ["partner"], ["session", "partner"]):
        records = supergame_records(as_histories(plays.drop(columns=missing)))
        assert list(sessions(records)) == list(np.arange(40) // 10)
        assert set(records.pair.value_counts()) == {2}
    for design, units in [
        ({"pairs": 5}, "10 subjects"),
        ({"partners": "fixed", "session_pairs": None}, "20 pairs"),
    ]:
        table = compare_plays(short_games(0.5, **design), 0.5, GAME, pairs=40, seed=0).distances
        assert (table.units.item(), table.low.item()) == (units, 0)


def test_subjects_who_all_end_alike_leave_room_for_others():
    plays = simulate(GAME, "ALLD", pairs=20, supergames=[5], seed=0).to_plays()
    found = compare_plays(plays, ["ALLD", "ALLC"], GAME, pairs=4, resamples=5, seed=0).distances
    same, other = found.itertuples()
    assert same.low == same.distance == 0 < same.high
    # With a share p of cooperators, the distance would be (1 − p)² of that between the extremes.
    assert other.low == pytest.approx(0.025 ** (2 / 20) * other.distance)
    assert other.behind_low < other.behind

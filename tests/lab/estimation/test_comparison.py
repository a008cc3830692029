import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

from analysis.simulated_plays import simulated_table
from axelrod_ewa import LearningRule, Payoffs, compare_plays, read_plays
from axelrod_ewa.lab.estimation.comparison import final_payoffs
from axelrod_ewa.lab.estimation.distance import energy_distance, resampled
from tests.lab.subjects import pair_plays

GAME = "prisoners-dilemma"


def distance(first, second, random, resamples=200):
    samples = (resampled(each, np.ones(len(each)), resamples, random) for each in (first, second))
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
    assert final_payoffs(plays, GAME, last=2).tolist() == [[2, 3.5], [3.5, 2], [4, 1], [1, 4]]
    lopsided = Payoffs([[1, 2], [3, 4]], [[10, 20], [30, 40]])
    assert final_payoffs(plays, lopsided, last=1).tolist() == [[2, 20]] * 2 + [[3, 30]] * 2


def test_the_payoff_column_gives_the_game_only_if_it_is_plain():
    plays = pair_plays(("CCDD", "CDCD"))
    assert final_payoffs(plays.assign(payoff=[3, 0, 5, 0.5, 3, 5, 0, 0.5])).mean() == 8.5 / 4
    for payoffs in ([3, 0, 5, 1, 3, 5, 0, 2], ["1.500"] * 8, ["1,500"] * 8):
        with pytest.raises(ValueError, match="not one plain number"):
            final_payoffs(plays.assign(payoff=payoffs))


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

import pickle

import axelrod as axl
import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats

import axelrod_ewa as ewa
from axelrod_ewa.runs.files import load_json, load_table


@pytest.fixture(scope="module")
def result():
    players = [axl.Random(), axl.TitForTat(), axl.Alternator(), axl.MEM2()]
    players[0].name = "=$x^$"
    return ewa.Tournament(players, turns=25, seed=1).play(progress_bar=False, curve_bins=3)


def test_axelrods_own_tools_accept_it(result):
    assert isinstance(result, axl.ResultSet)
    plot = axl.Plot(ewa.Tournament([axl.Random(), axl.Grudger()]).play(progress_bar=False))
    for draw in (plot.boxplot, plot.winplot, plot.sdvplot, plot.lengthplot, plot.payoff):
        assert draw().axes
    pyplot.close("all")
    ecosystem = axl.Ecosystem(result)
    ecosystem.reproduce(3)
    assert sum(ecosystem.population_sizes[-1]) == pytest.approx(1)


def test_it_pickles_even_after_a_summary(result):
    result.summarise()
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert copy.to_frame().equals(result.to_frame())


def test_intervals_are_students(result):
    scores = result.normalised_scores[0]
    expected = stats.ttest_1samp(scores, 0).confidence_interval(0.9)
    assert result.confidence_intervals(0.9)[0] == pytest.approx(tuple(expected))
    assert result.to_frame()["name"].tolist() == result.ranked_names
    single = ewa.Tournament([axl.Random(), axl.Grudger()], repetitions=1).play(progress_bar=False)
    assert np.isnan(single.confidence_intervals()).all()
    with pytest.raises(ValueError, match="level"):
        result.to_frame(95)


def test_pairs_agree_with_the_matrices(result):
    pairs = result.pair_frame()
    assert pairs["mean_score"].tolist() == np.ravel(result.payoff_matrix).tolist()
    others = pairs.query("player != opponent")
    expected = np.array(result.normalised_cooperation)[others["player"], others["opponent"]]
    assert others["cooperation"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("opponent", [axl.Alternator(), axl.MEM2()], ids=str)
def test_curves_are_the_means_over_stretches_of_the_match(opponent):
    players = [axl.Prober4(), opponent]
    result = ewa.Tournament(players, turns=25).play(progress_bar=False, curve_bins=3)
    match = axl.Match(players, 25)
    match.play()
    for seat in (0, 1):
        curve = result.curve_frame().query(f"player == {seat} != opponent")
        scores = np.array(match.scores())[:, seat]
        assert curve["first_turn"].tolist() == [1, 10, 19]
        assert curve["last_turn"].tolist() == [9, 18, 25]
        assert curve["mean_score"].tolist() == [scores[at : at + 9].mean() for at in (0, 9, 18)]


def test_it_saves_and_plots_with_names_as_text(result, tmp_path):
    result.save(tmp_path)
    assert load_table(tmp_path / "ranking.csv")["name"].tolist() == result.ranked_names
    assert "'=$x^$" in (tmp_path / "curves.csv").read_text()
    assert load_json(tmp_path / "tournament.json", "tournament")["seed"] == 1
    result.plot().figure.savefig(tmp_path / "ranking.png")
    pyplot.close("all")

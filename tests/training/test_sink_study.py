import json

import axelrod as axl
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from axelrod_ewa import Machine, Payoffs, sink_study

COLUMNS = ["opponent", "sinks", "reachable_sinks", "recorded_fitness", "expected_fitness"]
REFERENCE_NAMES = {
    "sinks": "sinks",
    "reachable": "reachable_sinks",
    "reachable_defecting": "defecting_sinks",
    "recorded_fitness": "recorded_fitness",
    "exact_fitness": "expected_fitness",
    "generations": "generations",
    "weight_C": "weight_c",
    "weight_D": "weight_d",
}


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference" / "sinks.json").read_text())


@pytest.fixture(scope="module")
def evolved():
    return sink_study("evolution", runs=200, seed=0, progress_bar=False)


def assert_matches(frame, reference):
    for opponent, figures in reference.items():
        runs = frame[frame.opponent.astype(str) == opponent]
        for name in figures.keys() & REFERENCE_NAMES:
            (mean, error), ours = figures[name], runs[REFERENCE_NAMES[name]]
            # A small sample can miss a rare event altogether, so take the larger spread.
            spread = max(ours.std(), error * figures["runs"] ** 0.5)
            margin = 4 * spread * (1 / len(runs) + 1 / figures["runs"]) ** 0.5 + 1e-4
            assert ours.mean() == pytest.approx(mean, abs=margin), (opponent, name)


def test_evolution_matches_an_independent_implementation(evolved, reference):
    assert_matches(evolved, reference["evolution"])


def test_reinforcement_matches_an_independent_implementation(reference):
    opponents = [0.0, 0.5, 0.65, 1.0, "tit-for-tat"]
    frame = sink_study("reinforcement", opponents, 150, games=2000, seed=0, progress_bar=False)
    assert_matches(frame, reference["reinforcement_2000_games"])


def test_evolution_gives_figure_5(evolved, reference):
    chi_square = 0
    for opponent, paper in reference["figure5"]["values"].items():
        sinks = evolved.sinks[evolved.opponent == float(opponent)]
        variance = sinks.var() * (1 / len(sinks) + 1 / 1000)
        chi_square += (sinks.mean() - paper) ** 2 / variance
    assert stats.chi2.sf(chi_square, 21) > 0.01


def test_recorded_fitness_is_luck_that_no_machine_can_expect(evolved):
    runs = evolved[evolved.opponent == 0.65]
    assert runs.expected_fitness.max() <= 120 + 1e-9 < runs.recorded_fitness.min()


@pytest.mark.parametrize(
    "settings", [{"method": "evolution"}, {"method": "reinforcement", "games": 9}]
)
def test_a_run_depends_on_its_seed_and_opponent_alone(settings):
    both = sink_study(opponents=["paper:Grim", 0.3], runs=40, seed=5, workers=2, **settings)
    alone = sink_study(opponents=0.3, runs=30, seed=5, workers=1, **settings)
    assert list(both)[:5] == COLUMNS
    assert both.opponent.tolist() == ["paper:Grim"] * 40 + [0.3] * 40
    assert np.array_equal(both[40:70].to_numpy(), alone.to_numpy())
    assert not alone.equals(sink_study(opponents=0.3, runs=30, seed=6, **settings))


def test_an_unseeded_study_records_its_seed():
    first = sink_study("evolution", [0.5], 3)
    assert first.equals(sink_study("evolution", [0.5], 3, seed=first.attrs["seed"]))


def test_a_study_resumes_and_refuses_another_machine_of_the_same_name(tmp_path):
    def study(moves):
        rival = Machine.moore(moves, [[0, 1], [1, 1]], name="rival")
        return sink_study("evolution", [0.5, rival], 5, seed=1, checkpoint=tmp_path)

    whole = study("CD")
    (tmp_path / "chunk-0.npz").unlink()
    pd.testing.assert_frame_equal(study("CD"), whole)
    with pytest.raises(ValueError, match="other settings"):
        study("DC")


def test_the_column_seat_is_scored_by_its_own_payoffs():
    game = Payoffs([[0, 0], [0, 0]], [[1, 2], [7, 4]])
    frame = sink_study("evolution", ["all-d"], 3, game=game, seat="column", turns=10, seed=1)
    assert set(frame.expected_fitness) == set(frame.recorded_fitness) == {70}


class Greedy(axl.Player):
    """It makes the move that pays it more against C."""

    def strategy(self, opponent):
        game, c, d = self.match_attributes["game"], axl.Action.C, axl.Action.D
        return d if game.score((d, c))[0] > game.score((c, c))[0] else c


def test_an_opponent_in_the_column_is_told_the_game_from_there():
    game = Payoffs([[3, 0], [5, 1]], [[4, 2], [1, 0]])  # the column prefers C, and the row D
    frame = sink_study("evolution", [Greedy()], 3, game=game, seat="row", turns=10, seed=1)
    assert set(frame.expected_fitness) == {50}


def test_namesakes_are_numbered():
    twins = [Machine.moore(move, [[0, 0]], name="Twin") for move in "CD"]
    frame = sink_study("evolution", [*twins, 0.0], 1, turns=10, seed=1)
    assert frame.opponent.tolist() == ["Twin", "Twin (2)", 0.0]
    assert frame.expected_fitness.tolist() == [50, 10, 50]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"method": "annealing"}, "unknown method"),
        ({"opponents": []}, "opponents is empty"),
        ({"opponents": [65]}, "chance of defecting"),
        ({"opponents": [float("nan")]}, "chance of defecting"),
        ({"opponents": [0, 0.0]}, "twice"),
        ({"opponents": ["tit-for-tot"]}, "did you mean"),
        ({"runs": 0}, "runs"),
        ({"runs": 10**9}, "runs"),
        ({"states": 65}, "states"),
        ({"games": 10}, "games is for reinforcement"),
        ({"method": "reinforcement", "games": 0}, "games must be"),
        ({"method": "reinforcement", "turns": 1}, "turns"),
        ({"game": Payoffs([[1, 2], [3, 4]], [[0, 0], [0, 1]])}, "seat"),
    ],
)
def test_bad_input_is_named(bad, message):
    with pytest.raises(ValueError, match=message):
        sink_study(**{"method": "evolution", **bad})

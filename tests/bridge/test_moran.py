import itertools
import math

import axelrod as axl
import numpy as np
import pytest
from axelrod import graph
from matplotlib import pyplot

import axelrod_ewa as ewa
from axelrod_ewa.evolution.moran import many_runs, matches, species
from axelrod_ewa.play import noisy_tables

C, D = axl.Action.C, axl.Action.D


class Sulker(axl.Player):
    """It plays in Python, and at random."""

    name = "Sulker"
    classifier = axl.Random.classifier

    def strategy(self, opponent):
        np.cumsum([0])  # which does not translate
        return self._random.random_choice(1 / (1 + opponent.defections))


class Kinsman(axl.Player):
    name = "Kinsman"
    classifier = axl.Cooperator.classifier

    def strategy(self, opponent):
        return C if isinstance(opponent, Kinsman) else D


class ShortMatch(axl.Match):
    def __init__(self, players, **settings):
        super().__init__(players, **{**settings, "turns": 2})


def population():
    kinds = [axl.TitForTat, axl.Random, axl.Fortress3, Sulker, axl.Fortress3, Kinsman]
    return [kind() for kind in kinds]


def assert_as_axelrod(players, steps=12, **settings):
    ours, theirs = (kind(players(), **settings) for kind in (ewa.MoranProcess, axl.MoranProcess))
    for process in (ours, theirs):
        list(itertools.islice(process, steps))
    assert ours.populations == theirs.populations
    assert len(ours.score_history) == len(theirs.score_history) > 0
    assert ours.score_history == theirs.score_history
    assert [*map(str, ours.players)] == [*map(str, theirs.players)]
    return ours, theirs


@pytest.mark.parametrize("mode", ["bd", "db"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"noise": 0.1},
        {"noise": 1},
        {"prob_end": 0.3},
        {"mutation_rate": 0.4, "stop_on_fixation": False},
        {"game": axl.Game(-1, -3, 0, -2), "fitness_transformation": math.exp},
        {"interaction_graph": graph.complete_graph(6)},
        {"interaction_graph": graph.cycle(6), "reproduction_graph": graph.complete_graph(6)},
        {"interaction_graph": graph.cycle(6, directed=True), "game": axl.Game(4, 1, 6, 2)},
        {"match_class": ShortMatch},
    ],
    ids=lambda settings: ",".join(settings),
)
def test_a_seed_gives_axelrods_populations_and_scores(mode, settings):
    assert_as_axelrod(population, turns=6, mode=mode, seed=1, **settings)


@pytest.mark.parametrize(
    ("game", "turns"), [("0.3,0.1,0.7,0.2", 330), ("3,0,0,2,2,0.1,0,3", 7)], ids=["long", "seats"]
)
def test_tables_side_by_side_score_as_in_the_general_loop(game, turns, monkeypatch):
    kinds = [axl.Grudger, axl.Random, axl.SoftJoss, axl.StochasticWSLS, axl.Fortress3, ewa.QLearner]
    players, played = [kind() for kind in 3 * kinds], []

    def scores():
        process = ewa.MoranProcess(players, turns, noise=0.1, game=game, seed=1)
        return next(next(process)).score_history

    def counted(tables, pairs, seeds):
        played.append(len(pairs))
        return noisy_tables.scores_per_turn(tables, pairs, seeds)

    monkeypatch.setattr(matches, "scores_per_turn", counted)
    side_by_side = scores()
    assert played[0] >= math.comb(15, 2)
    monkeypatch.setattr(species, "MAX_TURNS", 0)
    assert scores() == side_by_side and len(played) == 2


def test_a_crowd_of_noisy_tables_scores_as_in_axelrod():
    def players():
        return [kind() for kind in 4 * (axl.TitForTat, axl.Random, axl.GTFT)]

    assert_as_axelrod(players, steps=1, turns=6, noise=0.2, seed=1)


def test_a_graph_with_named_vertices():
    clusters = graph.attached_complete_graphs(3, loops=False)
    assert_as_axelrod(population, turns=5, interaction_graph=clusters, seed=2)


@pytest.mark.parametrize("keeps_learning", [False, True])
def test_learners_play_as_in_axelrod(keeps_learning):
    def players():
        return [axl.Grudger(), *(ewa.QLearner(keeps_learning=keeps_learning) for _ in range(3))]

    assert_as_axelrod(players, turns=15, seed=3)


def test_play_and_reset():
    def players():
        return [axl.Cooperator(), axl.Defector(), axl.Random(), axl.Grudger()]

    ours, theirs = assert_as_axelrod(players, 1, turns=8, noise=0.1, seed=4)
    for _ in range(2):
        assert ours.winning_strategy_name is None
        assert ours.play() == theirs.play()
        assert (len(ours), ours.fixated) == (len(theirs), True)
        assert ours.winning_strategy_name == theirs.winning_strategy_name
        assert len(ours.populations_plot().collections) == 4
        ours.reset(), theirs.reset()
    pyplot.close("all")


def test_atomic_mutation_is_axelrods_where_its_cache_is_idle():
    def players():
        return [axl.EvolvableCycler(cycle_length=4, seed=seed) for seed in range(4)]

    assert_as_axelrod(players, 5, turns=6, noise=0.1, mutation_method="atomic", seed=1)
    process = ewa.MoranProcess(players(), turns=6, mutation_method="atomic", seed=1)
    cycles = [axl.Cycler(each.cycle) for each in process.players]
    assert process.score_all() == ewa.MoranProcess(cycles, turns=6).score_all()


def test_an_atomic_run_tells_the_column_the_game_from_its_seat():
    class Greedy(axl.EvolvableCycler):
        def strategy(self, opponent):
            game = self.match_attributes["game"]
            return D if game.score((D, C))[0] > game.score((C, C))[0] else C

    game = ewa.Payoffs([[3, 0], [5, 1]], [[4, 2], [1, 0]])  # the column prefers C, and the row D
    players = [Greedy(cycle="CC", seed=seed) for seed in range(2)]
    process = ewa.MoranProcess(players, turns=2, game=game, mutation_method="atomic", seed=1)
    assert process.score_all() == [5, 1]


def test_players_that_share_a_name_are_not_confused():
    replies = {"All-C": (C, C, C), "All-D": (D, D, D), "TFT": (C, C, D)}
    machines = [
        axl.FSMPlayer(((1, C, 1, after_c), (1, D, 1, after_d)), 1, first)
        for first, after_c, after_d in replies.values()
    ]
    assert ewa.MoranProcess(machines, turns=10).score_all() == pytest.approx([3, 6.4, 3.9])
    twins = [type("Twin", (kind,), {"name": "Twin"})() for kind in (axl.Defector, axl.Cooperator)]
    process = ewa.MoranProcess(twins, seed=0)
    assert (process.play()[0], process.winning_strategy_name) == (
        {"Twin": 1, "Twin (2)": 1},
        "Twin",
    )


def test_one_object_listed_twice_is_two_players():
    assert ewa.MoranProcess(2 * [axl.CyclerDC()], turns=2).score_all() == [2, 2]


def test_an_asymmetric_game_is_played_in_both_seats():
    players = [axl.Cooperator(), axl.TitForTat(), Sulker()]
    assert ewa.MoranProcess(players, game="3,0,0,2,2,0,0,3").score_all() == [5, 5, 5]


def test_if_nobody_scores_nobody_is_favoured():
    process = ewa.MoranProcess(["All-D", "Suspicious Tit-for-Tat"], game="chicken", seed=0)
    found = process.play_many(200).fixation(level=0.999)
    assert ((found.low < 0.5) & (found.high > 0.5)).all()


def test_the_formula_agrees_with_axelrods_own_runs():
    def players():
        return [axl.Defector(), axl.Alternator(), axl.Alternator()]

    runs = [axl.MoranProcess(players(), turns=2, seed=seed).play()[-1] for seed in range(300)]
    chance = ewa.payoff_matrix(players()[:2], turns=2).fixation(3).iloc[0, 1]
    margin = 3 * math.sqrt(chance * (1 - chance) / 300)
    assert chance - margin > 1 / 3
    assert np.mean(["Defector" in run for run in runs]) == pytest.approx(chance, abs=margin)


@pytest.mark.parametrize(("steps", "rate"), [(None, 0), (47, 0), (47, 0.2), (40, 0.2)])
def test_many_runs_are_the_single_runs_of_their_seeds(steps, rate, monkeypatch):
    monkeypatch.setattr(many_runs, "recorded_intervals", lambda *_: 10)
    settings = {"turns": 5, "mutation_rate": rate, "stop_on_fixation": steps is None}
    players = 2 * ["TitForTat", "Defector", "Random"]
    runs = ewa.MoranProcess(players, seed=1, **settings).play_many(6, steps, workers=2)
    for at, seed in enumerate(runs.settings["seeds"]):
        process = ewa.MoranProcess(players, seed=seed, **settings)
        list(itertools.islice(process, steps))
        path = np.array([[each[name] for name in runs.names] for each in process.populations])
        assert (runs.counts[at] == path[np.minimum(runs.steps, len(path) - 1)]).all()
        counted = path[steps // 10 + 1 :] if steps else path[-1:]
        assert runs.mean_shares[at] == pytest.approx(counted.mean(axis=0) / 6)
        assert runs.fixation_steps[at] == [*np.flatnonzero(path.max(axis=1) == 6), -1][0]


@pytest.mark.parametrize(("steps", "rate"), [(None, 0), (30, 0.2)])
def test_a_played_run_saves_as_the_same_one_of_many_would(steps, rate, tmp_path):
    players = 2 * ["Random", "Defector", "TitForTat"]
    settings = {"turns": 5, "mutation_rate": rate, "stop_on_fixation": not steps}
    many = ewa.MoranProcess(players, seed=1, **settings).play_many(1, steps, burn_in=steps and 0)
    process = ewa.MoranProcess(players, seed=many.settings["seeds"][0], **settings)
    with pytest.raises(ValueError, match="nothing to save yet"):
        process.save(tmp_path / "run.npz")
    list(itertools.islice(process, steps))
    process.save(tmp_path / "run.npz")
    loaded = ewa.load(tmp_path / "run.npz")
    assert loaded.settings.items() >= process.settings.items()
    for name in ("names", "steps", "counts", "fixation_steps"):
        np.testing.assert_equal(getattr(loaded, name), getattr(many, name))
    np.testing.assert_allclose(loaded.summary(), many.summary())
    assert f"6 players at step {many.steps[-1]}" in process._repr_html_()


def test_an_atomic_run_saves_every_mutant(tmp_path):
    players = [axl.EvolvableCycler(cycle="DDD", seed=seed) for seed in range(3)]
    process = ewa.MoranProcess(players, turns=3, game="3,0,5,0", mutation_method="atomic", seed=1)
    process.stop_on_fixation = False
    list(itertools.islice(process, 4))
    process.save(tmp_path / "run.npz")
    shares = ewa.load(tmp_path / "run.npz").to_frame().to_dict("records")
    counts = [{name: 3 * share for name, share in row.items() if share} for row in shares]
    assert counts == [pytest.approx(dict(each)) for each in process.populations]


def test_many_runs_resume_and_save(tmp_path, monkeypatch):
    def play(transformation):
        settings = {"turns": 5, "seed": 1, "fitness_transformation": transformation}
        process = ewa.MoranProcess(["Random", "Defector"], **settings)
        return process.play_many(5, checkpoint=tmp_path / "chunks")

    first = play(lambda score: score + 1)
    first.save(tmp_path / "runs.npz")
    monkeypatch.setattr(many_runs, "play_runs", lambda *_: pytest.fail("a run was played again"))
    for again in (play(lambda score: score + 1), ewa.PopulationRuns.load(tmp_path / "runs.npz")):
        np.testing.assert_equal(vars(again), vars(first))
    with pytest.raises(ValueError, match="the code or an argument"):
        play(lambda score: score + 2)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"game": "-1,-3,0,-2"}, "cannot be negative; give a fitness_transformation"),
        ({"fitness_transformation": lambda score: -score}, "must be finite and not negative"),
        ({"mutation_rate": 0.1}, "does not end"),
        ({"mode": "dd"}, "unknown mode"),
        ({"interaction_graph": graph.cycle(4)}, "4 vertices for 2 players"),
        ({"interaction_graph": graph.Graph([("a", "b")]), "mode": "db"}, "vertices are 0 to 1"),
        ({"mutation_method": "atomic"}, "evolvable"),
    ],
)
def test_bad_input(settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        ewa.MoranProcess(["Defector", "TitForTat"], **settings).play()


def test_a_payoff_matrix_takes_fields_and_players_in_python():
    matrix = ewa.payoff_matrix(["classics", Kinsman(), Sulker()], turns=2, repetitions=25, seed=0)
    payoffs = matrix.to_frame()
    assert payoffs.loc["Kinsman", ["Kinsman", "Cooperator", "Defector"]].tolist() == [3, 5, 1]
    assert not matrix.errors[:8, :8].any()
    # Against a defector it plays C, and then tosses a coin.
    assert payoffs.loc["Sulker", "Defector"] == pytest.approx(0.25, abs=4 * matrix.errors[9, 2])
    assert matrix.errors[9, 2] == pytest.approx(0.05, rel=0.2)

"""A player that stays in Python is right there, in every kind of job."""

# ruff: noqa: NPY002

import os
import random
from concurrent.futures import ThreadPoolExecutor

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa
from tests.oracles.axelrod_tournament import differences, play_both

C, D = axl.Action.C, axl.Action.D
TURNS = 10
ROW_WANTS_C = ewa.Payoffs([[5, 5], [0, 0]], [[0, 5], [0, 5]])


def stay_in_python():
    os.getpid()


class Shadowing(axl.Player):
    name, defections = "Shadowing", 0

    def strategy(self, opponent):
        stay_in_python()
        return C if self.history else D


class Rewiring(axl.Player):
    name = "Rewiring"

    def strategy(self, opponent):
        stay_in_python()
        opponent.strategy = lambda _: C
        return D


class Forging(axl.Player):
    name = "Forging"

    def strategy(self, opponent):
        stay_in_python()
        self.history.reset()
        return D


class Framing(axl.Player):
    name = "Framing"

    def strategy(self, opponent):
        stay_in_python()
        opponent.history.append(C, C)
        return D


class Lingering(axl.Player):
    """Its count is first set in play, and so outlasts ``reset``."""

    name = "Lingering"

    def strategy(self, opponent):
        stay_in_python()
        self.seen = getattr(self, "seen", [])
        self.seen.append(1)
        return C if len(self.seen) % 7 < 4 else D


class Tossing(axl.Player):
    name = "Tossing"

    def strategy(self, opponent):
        return random.choice([C, D])


class Leaning(axl.Player):
    name = "Leaning"

    def __init__(self):
        super().__init__()
        self.lean = np.random.uniform(0.4, 0.6)

    def strategy(self, opponent):
        return C if np.random.rand() < self.lean else D


def in_tournament(row, column, game="axelrod", repetitions=1, **options):
    tournament = ewa.Tournament([row, column], "", game, TURNS, None, repetitions, seed=1)
    scores = np.array(tournament.play(**options).payoffs)
    return np.column_stack([scores[0, 1], scores[1, 0]])


def in_moran(row, column, game="axelrod", repetitions=1):
    process = ewa.MoranProcess([row, column], TURNS, game=game, seed=1)
    return np.array([process.score_all() for _ in range(repetitions)])


def in_simulation(row, column, game="axelrod", repetitions=1, **options):
    run = ewa.simulate(game, row, column, pairs=repetitions, turns=TURNS, seed=1, **options)
    return run.final_payoffs(TURNS)


def in_supergames(row, column, game="axelrod", repetitions=1):
    lengths = {"pairs": repetitions, "supergames": [TURNS]}
    plays = ewa.simulate(game, row, column, **lengths, seed=1).to_plays()
    return plays.groupby("subject", sort=True)["payoff"].mean().to_numpy().reshape(-1, 2)


def in_matrix(row, column, game="axelrod", repetitions=2, **options):
    settings = {"game": game, "turns": TURNS, "repetitions": repetitions, "seed": 1}
    matrix = ewa.payoff_matrix([row, column], **settings, **options)
    second = matrix.values[1, 0] if matrix.is_symmetric else matrix.column_values[0, 1]
    return np.array([[matrix.values[0, 1], second]])


ENGINES = [in_tournament, in_moran, in_simulation, in_supergames, in_matrix]


def in_axelrod(row, column):
    match = axl.Match((row.clone(), column.clone()), TURNS)
    match.play()
    return match.final_score_per_turn()


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "pair",
    [
        (Shadowing(), axl.Grudger()),
        (axl.Grudger(), Shadowing()),
        (Rewiring(), axl.Defector()),
        (axl.Defector(), Rewiring()),
        (Forging(), axl.Grudger()),
        (Framing(), axl.Alternator()),
    ],
    ids=str,
)
def test_a_player_that_alters_or_hides_things_plays_as_in_axelrod(engine, pair):
    assert engine(*pair)[0] == pytest.approx(in_axelrod(*pair))


def test_the_right_scores_of_a_class_that_shadows_its_defections():
    assert in_simulation(Shadowing(), axl.Grudger())[0] == pytest.approx([3.2, 2.7])


@pytest.mark.parametrize("engine", [in_simulation, in_supergames])
def test_private_state_is_seen_as_it_changes(engine):
    class Counting(axl.Player):
        def __init__(self):
            super().__init__()
            self.score = 0

        def strategy(self, opponent):
            stay_in_python()
            self.score += 1
            return D if opponent.score % 3 else C

    assert engine(Counting(), Counting())[0] == pytest.approx(in_axelrod(Counting(), Counting()))


def test_subjects_in_one_population_see_each_new_partner():
    class Marking(axl.Player):
        def strategy(self, opponent):
            stay_in_python()
            if not self.history:
                opponent.marked_by = self
                return C
            return C if self.marked_by is opponent else D

    plays = ewa.simulate("axelrod", Marking(), pairs=4, supergames=[3] * 4, seed=1).to_plays()
    assert set(plays["action"]) == {"C"}


def test_a_learner_that_must_play_live_still_shows_its_choices(tmp_path):
    class Nosy(axl.Player):
        def strategy(self, opponent):
            stay_in_python()
            return C if opponent.name else D

    rule = ewa.LearningRule(["All-C", "All-D"], cluster_length=4)
    run = ewa.simulate("axelrod", rule, Nosy(), pairs=6, turns=22, seed=1)
    defects = run.outcomes[:, ::4] >> 1
    assert 0 < defects.mean() < 1
    assert (run.choices[:, :, 0] == defects).all()
    run.save(tmp_path / "run.npz")
    assert (ewa.load(tmp_path / "run.npz").choices == run.choices).all()


def test_fingerprints_see_what_a_player_does_to_its_probes():
    ashlock = ewa.AshlockFingerprint(Rewiring(), axl.TitForTat())
    assert set(ashlock.fingerprint(TURNS, 2, step=0.5, seed=1).values()) == {5}
    transitive = ewa.TransitiveFingerprint(axl.Grudger(), opponents=[Shadowing()])
    assert transitive.fingerprint(TURNS, repetitions=2, seed=1).min() == 1


@pytest.mark.parametrize("seat", ["row", "column"])
def test_a_trainer_meets_an_opponent_that_alters_it(seat):
    machine = ewa.EvolutionaryFSM.train(
        [Rewiring()], states=1, turns=TURNS, steps=1, seat=seat, seed=1
    )
    assert machine.training["score"] == pytest.approx(0 if seat == "column" else 0.1)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", [Tossing, Leaning])
def test_undeclared_chance_is_sampled_and_follows_the_seed_alone(engine, kind):
    player, results = kind(), []
    for seed in (1, 2):
        random.seed(seed)
        np.random.seed(seed)
        results.append(engine(player, axl.Cooperator(), repetitions=40))
        assert random.random() == random.Random(seed).random()
        assert np.random.rand() == np.random.RandomState(seed).rand()
    assert (results[0] == results[1]).all()
    assert results[0][:, 0].mean() == pytest.approx(4, abs=0.2)  # four standard errors
    assert engine is in_matrix or results[0][:, 0].std() > 0.2


def test_undeclared_chance_has_an_error_in_a_matrix_and_in_a_ranking():
    assert ewa.payoff_matrix([Tossing(), "All-C"], turns=TURNS, seed=1).errors[0, 1] > 0.01
    ranked = ewa.rank([Tossing()], ["Cooperator"], turns=TURNS, seed=1).iloc[0]
    assert ranked["high"] - ranked["low"] > 0.1


def test_undeclared_chance_does_not_depend_on_how_a_tournament_is_run(tmp_path):
    def play(**options):
        return in_tournament(Tossing(), Leaning(), repetitions=3, **options).tolist()

    with ThreadPoolExecutor(2) as pool:
        assert play() == play(executor=pool) == play(checkpoint=tmp_path)


@pytest.mark.parametrize(
    "settings", [{"turns": 9}, {"prob_end": 0.2}, {"turns": 9, "noise": 0.1}], ids=str
)
def test_an_attribute_that_outlasts_reset_gives_axelrods_results(settings):
    players = [Lingering(), axl.TitForTat(), axl.Random(), Rewiring()]
    assert differences(*play_both(players, repetitions=8, seed=1, **settings)) == []
    players, histories = [Lingering(), Lingering(), axl.TitForTat(), axl.Grudger()], []
    for kind in (ewa.MoranProcess, axl.MoranProcess):
        process = kind([each.clone() for each in players], seed=1, **settings)
        process.play()
        histories.append(process.score_history)
    assert histories[0] == histories[1]


@pytest.mark.parametrize(
    ("kind", "name", "patch"),
    [
        (axl.History, "defections", property(lambda self: 0)),
        (axl.Player, "update_history", lambda self, play, coplay: self.history.append(C, C)),
    ],
)
def test_a_patched_history_or_player_is_honoured(kind, name, patch, monkeypatch):
    monkeypatch.setattr(kind, name, patch)
    pair = Lingering(), axl.Grudger()
    assert in_tournament(*pair)[0] == pytest.approx(in_axelrod(*pair))


class Greedy(axl.Player):
    """It takes itself for the row, as all of Axelrod's players do."""

    def strategy(self, opponent):
        stay_in_python()
        game = self.match_attributes["game"]
        return max(C, D, key=lambda move: game.score((move, C))[0])


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("player", [Greedy(), axl.Adaptive([C, D])], ids=["own", "built-in"])
def test_the_column_is_told_the_game_from_its_own_seat(engine, player):
    assert engine("All-C", player, ROW_WANTS_C)[0, 1] >= 4.5


def test_exact_play_and_trainers_tell_the_column_its_game_too():
    player, match = axl.Adaptive([C, D]), {"game": ROW_WANTS_C, "turns": TURNS}
    assert ewa.expected_payoffs("All-C", player, **match)[1] == pytest.approx(4.5)
    wants_d = ewa.Payoffs([[5, 0], [0, 1]], [[0, 5], [0, 5]])
    machine = ewa.EvolutionaryFSM.train(
        [Greedy()], game=wants_d, seat="row", states=1, turns=5, steps=1, seed=1
    )
    assert machine.training["score"] == pytest.approx(1)


def test_players_that_print_alike_each_have_a_reason():
    first, second = (type(name, (Tossing,), {})() for name in "AB")
    result = ewa.Tournament([first, second], turns=2).play()
    assert list(result.not_compiled) == ["Tossing", "Tossing (2)"]


class NeverForgets(axl.Player):
    def reset(self):
        """It does not call Axelrod's, so its history runs on."""

    def strategy(self, opponent):
        return axl.Action.D if len(self.history) % 7 > 3 else axl.Action.C


class CountsTellings(axl.Player):
    tellings = 0

    def receive_match_attributes(self):
        self.tellings += 1

    def strategy(self, opponent):
        return axl.Action.D if self.tellings % 3 else axl.Action.C


@pytest.mark.parametrize("kind", [NeverForgets, CountsTellings])
def test_a_match_that_axelrod_recalls_starts_as_the_recalled_one_did(kind):
    players = [kind(), axl.TitForTat()]
    assert differences(*play_both(players, prob_end=0.08, repetitions=12, seed=3)) == []


class ResetsOtherwise(axl.Player):
    turns = 0

    def reset(self):
        super().reset()
        self.turns = 2

    def strategy(self, opponent):
        self.turns += 1
        return axl.Action.D if self.turns % 3 else axl.Action.C


def test_a_team_never_resets_its_members():
    team = axl.MetaMajority(team=[ResetsOtherwise, axl.Cooperator, axl.Defector])
    assert differences(*play_both([team, axl.Random()], turns=9, repetitions=2, seed=1)) == []


class Donation(axl.Game):
    def __init__(self, benefit):
        super().__init__(r=benefit - 1, s=-1, t=benefit, p=0)
        self.benefit = benefit


class Calculating(axl.Player):
    def strategy(self, opponent):
        is_worth_it = getattr(self.match_attributes["game"], "benefit", 0) > 2
        return axl.Action.C if is_worth_it else axl.Action.D


def test_every_job_tells_a_player_the_users_own_game():
    game, players = Donation(3), [Calculating(), axl.Cooperator()]
    assert ewa.expected_payoffs(*players, game, turns=4) == (2, 2)
    assert ewa.payoff_matrix(players, game, turns=4).values[0, 1] == 2
    assert ewa.simulate(game, *players, pairs=1, turns=4).final_payoffs(4).tolist() == [[2, 2]]


def test_a_learners_machine_cannot_depend_on_the_length():
    with pytest.raises(ewa.InputError, match="depends on the length"):
        ewa.LearningRule(machines=[axl.BackStabber(), "All-D"])

import math
import pickle

import axelrod as axl
import numpy as np
import pytest
from axelrod import strategy_transformers as transformers

import axelrod_ewa as ewa
from tests.oracles.ewa import PlainLearner

C, D = axl.Action.C, axl.Action.D
UNEQUAL = ewa.axelrod_game(ewa.Payoffs([[3, 0], [0, 2]], [[2, 0], [0, 3]]))
PLAYERS = {
    "automata": ewa.EWALite,
    "actions": ewa.ActionEWALite,
    "settings": lambda: ewa.EWALite(
        machines=list(ewa.all_machines()[:5]),
        initial_attractions=np.arange(5.0),
        cluster_length=[3, 8],
        seat=1,
    ),
    "machine": lambda: ewa.MachinePlayer(ewa.Machine.moore("CD", [[0, 1, 1, 0]] * 2)),
}


@pytest.fixture(params=PLAYERS)
def player(request):
    return PLAYERS[request.param]()


def played(first, second, **options):
    match = axl.Match((first, second), **{"seed": 1, **options})
    match.play()
    return match


def test_a_clone_and_a_reset_player_equal_the_original(player):
    fresh = player.clone()
    assert fresh == player
    moves = played(player, axl.Random(), turns=70, noise=0.1).result
    assert player.history != fresh.history
    assert played(player.clone(), axl.Random(), turns=70, noise=0.1).result == moves
    player.reset()
    assert player == fresh


def test_a_player_pickled_in_mid_match_plays_on_the_same(player):
    opponent = axl.Cycler("CCDCDDD")
    match = played(player, opponent, turns=33, game=ewa.Chicken())
    twin, twin_opponent = pickle.loads(pickle.dumps(player)), axl.Cycler("CCDCDDD")
    played(axl.Cooperator(), twin_opponent, turns=33)
    assert twin == player
    for _ in range(100):
        assert match.simultaneous_play(twin, twin_opponent) == match.simultaneous_play(
            player, opponent
        )


def test_clones_do_not_share_mutable_arguments():
    attractions = [1.0, 2.0]
    player = ewa.ActionEWALite(initial_attractions=attractions)
    attractions[0] = 9
    assert player.clone().attractions.tolist() == [1, 2]


def test_repetitions_of_a_match_differ():
    match = axl.Match((ewa.EWALite(), axl.TitForTat()), seed=1)
    assert match.play() != match.play()


def test_different_learners_print_differently_and_briefly():
    names = [
        repr(ewa.EWALite()),
        repr(ewa.ActionEWALite()),
        repr(ewa.EWALite(sensitivity=3, cluster_length=10)),
        repr(ewa.EWALite(seat="row")),
    ]
    assert names == [
        "EWA-lite",
        "Action EWA-lite",
        "EWA-lite: cluster_length=10, sensitivity=3",
        "EWA-lite: seat=row",
    ]


@pytest.mark.parametrize("opponent", [axl.Random(), axl.Grudger(), axl.FirstByJoss()])
@pytest.mark.parametrize("seat", [0, 1])
def test_it_learns_the_match_game_from_moves_after_noise(opponent, seat):
    # With every machine attended to, the attractions follow from the moves alone.
    learner = ewa.EWALite(attention=1, cluster_length=5, seat=seat)
    players = (learner, opponent)[:: 1 - 2 * seat]
    match = played(*players, turns=30, noise=0.2, game=UNEQUAL)
    plain = PlainLearner(learner.rule, [(3, 0, 0, 2), (2, 0, 0, 3)][seat])
    moves = [(both[seat].value, both[1 - seat].value) for both in match.result]
    for start in range(0, 30, 5):
        plain.learn(None, moves[start : start + 5])
    for ours, expected in [
        (learner.attractions, plain.attractions),
        (learner.beliefs, plain.past_beliefs[-1]),
        (learner.cumulative_beliefs, plain.cumulative_beliefs),
        (learner.to_frame()["probability"], plain.probabilities()),
        ([learner.experience], [plain.experience]),
    ]:
        np.testing.assert_allclose(ours, np.array(expected, float), atol=1e-12)


def test_an_asymmetric_game_needs_a_seat():
    with pytest.raises(ValueError, match="seat"):
        played(ewa.EWALite(), axl.Cooperator(), game=UNEQUAL)


def test_games_that_axelrod_calls_equal_are_told_apart():
    for matrix, best in (([[5, 5], [1, 1]], C), ([[1, 1], [5, 5]], D)):
        game = axl.AsymmetricGame(np.array(matrix), np.ones((2, 2)))
        learner = ewa.ActionEWALite(seat="row", sensitivity=math.inf)
        assert played(learner, axl.Cooperator(), turns=9, game=game).result[-1][0] == best


def test_small_integer_payoffs_do_not_overflow():
    matrix = np.array([[100, 0], [120, 20]], np.int8)
    learner = ewa.EWALite(machines=["All-C"], initial_experience=0)
    played(learner, axl.Cooperator(), game=axl.AsymmetricGame(matrix, matrix.T))
    assert learner.attractions.tolist() == [100]


@pytest.mark.parametrize("noise", [0, 0.05])
def test_two_players_behave_as_simulate_does(noise):
    match = axl.Match((ewa.EWALite(), ewa.EWALite()), 200, game=ewa.StagHunt(), noise=noise, seed=1)
    scores = []
    for _ in range(300):
        match.play()
        scores.append(np.mean(match.scores()[100:]))
    expected = ewa.simulate("stag-hunt", pairs=10_000, turns=200, noise=noise, seed=1)
    assert abs(np.mean(scores) - expected.payoffs[100:].mean()) < 4 * np.std(scores) / 300**0.5


def test_it_starts_from_what_it_learned():
    first = ewa.EWALite()
    played(first, axl.Defector(), turns=400)
    second = ewa.EWALite(initial_attractions=first.attractions, initial_experience=first.experience)
    np.testing.assert_array_equal(second.choice_probabilities, first.choice_probabilities)
    assert played(second, axl.Defector(), turns=20).cooperation()[0] <= 1


def test_looking_at_a_learner_does_not_change_its_play():
    watched, opponent = ewa.ActionEWALite(), axl.Alternator()
    match = played(watched, opponent, turns=1)
    moves = list(match.result)
    for _ in range(30):
        assert watched.attractions.shape == (2,)
        moves.append(match.simultaneous_play(watched, opponent))
    assert moves == played(ewa.ActionEWALite(), axl.Alternator(), turns=31).result


def test_the_dual_plays_and_learns_as_a_mirror():
    plain, dual = ewa.EWALite(), transformers.DualTransformer()(ewa.EWALite)()
    moves = [played(each, axl.CyclerCCD(), turns=100).result for each in (plain, dual)]
    assert [own.flip() for own, _ in moves[0]] == [own for own, _ in moves[1]]
    np.testing.assert_array_equal(dual.attractions, plain.attractions)


@pytest.mark.parametrize(
    "transformer",
    [
        transformers.FlipTransformer(),
        transformers.NoisyTransformer(0.2),
        transformers.ForgiverTransformer(0.3),
        transformers.InitialTransformer([D, D]),
        transformers.FinalTransformer([D, D]),
        transformers.JossAnnTransformer((0.2, 0.2)),
        transformers.MixedTransformer(0.3, axl.Defector),
    ],
)
def test_transformed_learners_repeat_from_a_seed_and_pickle(transformer):
    player = transformer(ewa.EWALite)(sensitivity=3)
    moves = played(player, axl.TitForTat(), turns=60).result
    assert player.experience > 1
    for twin in (player.clone(), pickle.loads(pickle.dumps(player))):
        assert played(twin, axl.TitForTat(), turns=60).result == moves


def test_prob_end_and_no_reset():
    learner = ewa.ActionEWALite(decay=1)
    match = axl.Match((learner, axl.Cooperator()), prob_end=0.1, reset=False, seed=1)
    turns = len(match.play()) + len(match.play())
    assert learner.experience == 1 + turns


def test_a_tournament_is_the_same_in_two_processes():
    players = [make() for make in PLAYERS.values()]
    tournament = {"game": ewa.Chicken(), "turns": 50, "repetitions": 2, "noise": 0.05, "seed": 1}
    serial, parallel = (
        axl.Tournament(players, **tournament).play(progress_bar=False, processes=processes)
        for processes in (None, 2)
    )
    assert serial.scores == parallel.scores


def test_moran_process_tells_machines_apart():
    names = ("All-C", "All-D", "Tit-for-Tat")
    unnamed = [ewa.Machine.moore(**ewa.named_machine(name).definition()) for name in names]
    process = axl.MoranProcess([ewa.MachinePlayer(each) for each in unnamed], turns=10, seed=1)
    assert process.score_all() == pytest.approx([3.0, 6.4, 3.9])


def test_moran_process_tells_learners_apart():
    players = [ewa.EWALite(), ewa.EWALite(sensitivity=1), axl.Defector()]
    populations = axl.MoranProcess(players, turns=40, seed=1).play()
    assert (len(populations[0]), len(populations[-1])) == (3, 1)


def test_fingerprint_shows_a_learner_exploiting_cooperators():
    fingerprint = axl.AshlockFingerprint(ewa.ActionEWALite)
    scores = fingerprint.fingerprint(turns=50, repetitions=2, step=0.5, progress_bar=False, seed=1)
    assert scores[(1.0, 0.0)] > 4.5
    assert scores[(0.0, 1.0)] < 1.1


def test_a_subclass_with_its_own_arguments_clones():
    class Hasty(ewa.EWALite):
        def __init__(self, haste=2):
            super().__init__(cluster_length=20 // haste)

    assert Hasty(4).clone().rule.cluster_length == 5


def test_bad_arguments_name_their_cause():
    with pytest.raises(TypeError, match="sensitivty"):
        ewa.EWALite(sensitivty=3)
    with pytest.raises(ValueError, match="row, column"):
        ewa.EWALite(seat="left")


def test_a_player_follows_its_games_units_and_reports_attractions_in_them():
    def trained(game):
        learner = ewa.EWALite()
        axl.Match((learner, axl.TitForTat()), 400, game=ewa.axelrod_game(game), seed=1).play()
        return learner

    usual, rescaled = trained("stag-hunt"), trained("-7.25,-8,-7.5,-7.75")
    assert list(rescaled.history) == list(usual.history)
    np.testing.assert_allclose(rescaled.attractions, usual.attractions / 4 - 8)

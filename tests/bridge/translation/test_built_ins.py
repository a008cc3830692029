"""Programs and families, each held to the live player on histories that are forced on it."""

import pickle

import axelrod as axl
import numpy as np
import pytest
from axelrod.strategies import ann, hunter
from axelrod.strategies.finite_state_machines import SimpleFSM

import axelrod_ewa as ewa
from axelrod_ewa.agents.steps import NEW_MATCH, seed_agent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.seating.compiled_player import CompiledPlayer
from axelrod_ewa.native.mersenne import seed_generator
from axelrod_ewa.play.loop import intended_move, new_generators
from axelrod_ewa.translation.reading.values import NotCompilable
from tests.oracles.axelrod_tournament import differences, play_both

C, D = ACTIONS = axl.Action.C, axl.Action.D
TURNS = 110
DRAWS = np.random.default_rng(1).random((3, TURNS))
# Each gives the opponent's move from the turn and the player's moves so far, this turn's included.
OPPONENTS = [
    lambda turn, _: DRAWS[0, turn] < 0.5,
    lambda turn, _: DRAWS[1, turn] < 0.1,
    lambda turn, _: turn % 40 > 4,
    lambda turn, _: turn % 5 == 3,
    lambda turn, _: turn >= 9 and turn % 12 == 0,
    lambda turn, own: turn > 0 and own[-2],
    lambda turn, own: own[-1],
]


def compiled_agent(player, settings):
    compiled = CompiledPlayer(player, settings)
    return compiled.ready_made or compiled.seated(compiled.version)


def assert_plays_as_live(player, kind, settings=None, opponents=OPPONENTS):
    settings = settings or AxelrodSettings(turns=TURNS)
    seated = pickle.loads(pickle.dumps(compiled_agent(player, settings)))
    assert type(seated.agent).__name__ == kind
    # One memory plays every match, so each must leave nothing behind.
    memory, (generator,), live = seated.memory.copy(), new_generators(1), player.clone()
    for seed, opponent in enumerate(opponents):
        settings.make_ready(live).set_seed(seed)
        seed_agent(memory, np.uint64(seed))
        seed_generator(generator, np.uint32(seed))
        shown, event, played = axl.Player(), NEW_MATCH, []
        for turn in range(settings.longest):
            move = live.strategy(shown).value
            assert intended_move(memory, event, generator) == move, (seed, turn)
            played.append(move ^ int(seed < 2 and DRAWS[2, turn] < 0.1))
            other = int(opponent(turn, played))
            live.update_history(ACTIONS[played[-1]], ACTIONS[other])
            shown.update_history(ACTIONS[other], ACTIONS[played[-1]])
            event = 2 * played[-1] + other


@pytest.mark.parametrize(
    "player",
    [
        *(axl.GoByMajority(), axl.HardGoByMajority(17), axl.FirstByGraaskamp(alpha=1e-4)),
        *(axl.CycleHunter(), axl.EventualCycleHunter(), axl.SecondByTranquilizer()),
        *(axl.RiskyQLearner(), axl.CautiousQLearner(), axl.MathConstantHunter()),
        *(axl.LimitedRetaliate(0.7, 3), axl.ContriteTitForTat(), axl.Michaelos(), axl.Punisher()),
        *(axl.FirstByAnonymous(), axl.SecondByKluepfel(), axl.AdaptorBrief()),
        *(axl.Inverse(), axl.MEM2(), axl.MemoryDecay(), axl.EvolvedHMM5()),
    ],
    ids=str,
)
def test_a_program_plays_as_the_live_player(player):
    assert_plays_as_live(player, "ProgramAgent")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_program_follows_the_game_and_divides_payoffs_by_zero_as_numpy_does():
    extreme = axl.BushMosteller(aspiration_level_divider=5, learning_rate=1)  # Its odds reach 0/0.
    for game in (axl.Game(0, 0, 2, 0), axl.Game(3.1, 0.2, 5.3, 0.7)):
        for player in (extreme, axl.Adaptive(), axl.RiskyQLearner()):
            match = {"game": game, "turns": TURNS, "repetitions": 2, "seed": 1}
            assert differences(*play_both([player, axl.Random()], **match)) == []


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_division_by_zero_raises_just_where_it_does_in_axelrod():
    # Its odds are Python's numbers, which raise, until a payoff makes one of them NumPy's.
    player = axl.BushMosteller(learning_rate=1)
    game = axl.Game(r=3, s=0, t=0, p=2)
    assert type(compiled_agent(player, AxelrodSettings(game, 20)).agent).__name__ == "ProgramAgent"

    def scores(tournament, opponent, seed):
        each = tournament([player, opponent], game=game, turns=20, repetitions=1, seed=seed)
        try:
            return each.play(progress_bar=False).scores
        except ZeroDivisionError:
            return None

    cases = [(each, seed) for each in (axl.Alternator(), axl.Random()) for seed in range(1, 5)]
    found = [scores(ewa.Tournament, *each) for each in cases]
    assert found == [scores(axl.Tournament, *each) for each in cases]
    assert None in found
    assert any(found)


def test_networks_agree_even_where_rounding_decides():
    tenths = np.random.default_rng(2).integers(-3, 4, (6, 19 * 2)) / 10
    for player in (axl.EvolvedANN5(), *(axl.ANN(17, 2, each.tolist()) for each in tenths)):
        assert_plays_as_live(player, "NetworkAgent", opponents=OPPONENTS[:2])


@pytest.mark.parametrize(
    "kind", [axl.MetaMinority, axl.NiceMetaWinner, axl.MetaWinnerEnsemble, axl.MetaHunterAggressive]
)
def test_teams(kind):
    team = [axl.Random, axl.TitForTat, axl.EvolvedHMM5, axl.Alternator, axl.ForgetfulFoolMeOnce]
    size = 40 if kind is axl.MetaWinnerEnsemble else 2 if kind is axl.MetaHunterAggressive else 4
    settings = AxelrodSettings(ewa.Chicken(), TURNS)
    assert_plays_as_live(kind(team=(team * 8)[-size:]), "TeamAgent", settings, OPPONENTS[:2])


def test_a_team_names_the_member_that_does_not_compile():
    with pytest.raises(NotCompilable, match="its member DBS"):
        compiled_agent(axl.MetaWinner(team=[axl.Grudger, axl.DBS]), AxelrodSettings())


@pytest.mark.parametrize(
    ("holder", "name", "patch", "player"),
    [
        (hunter, "is_alternator", lambda history: False, axl.AlternatorHunter()),
        (hunter, "detect_cycle", lambda *_, **__: None, axl.CycleHunter()),
        (hunter, "is_alternator", lambda history: False, axl.MetaHunter()),
        (ann, "relu", np.vectorize(lambda value: -abs(value)), axl.EvolvedANN()),
        (SimpleFSM, "move", lambda self, seen: seen.flip(), axl.Fortress3()),
        (axl.MetaMajority, "meta_strategy", lambda *_: D, axl.MetaMajority([axl.Cooperator])),
        (axl.RandomGenerator, "random_choice", lambda self, p=0.5: D, axl.Random()),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_patch_to_axelrod_counts_for_as_long_as_it_lasts(
    holder, name, patch, player, monkeypatch
):
    def scores():
        players = [player, axl.CyclerCCD() if name == "detect_cycle" else axl.Alternator()]
        ours, theirs = play_both(players, turns=30, repetitions=1, edges=[(0, 1)], seed=1)
        assert ours.scores == theirs.scores
        return ours.scores

    before = scores()
    with monkeypatch.context() as patched:
        patched.setattr(holder, name, patch)
        assert scores() != before
    assert scores() == before


def test_they_play_in_simulations_with_supergames():
    players = axl.MetaHunter(), axl.EvolvedANN5()
    moves = [(str(a), str(b)) for a, b in axl.Match(players, turns=70).play()]
    plays = ewa.simulate("axelrod", *players, pairs=2, supergames=[70, 20]).to_plays()
    assert [*map(tuple, plays[["action", "other_action"]].to_numpy()[:90])] == moves + moves[:20]

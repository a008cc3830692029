import itertools
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import axelrod as axl
import numpy as np
import pytest
from axelrod import strategy_transformers as transformers

import axelrod_ewa as ewa
from axelrod_ewa.tournaments.matches import compiled_pairs, sharing_out
from tests.bridge.fields import as_players
from tests.oracles.axelrod_tournament import differences, play_both

C, D = axl.Action.C, axl.Action.D
SEXES = ewa.Payoffs([[3, 0], [0, 2]], [[2, 0], [0, 3]])


def mixed_field():
    machine = ewa.MachinePlayer(ewa.named_machine("Win-Stay Lose-Shift"))
    ours = [ewa.EWALite(cluster_length=(2, 5)), ewa.ActionEWALite(), machine]
    built_in = as_players(["Random", "ForgetfulFoolMeOnce", "MEM2"])
    return [
        *ours,
        *built_in,
        transformers.NoisyTransformer(0.1)(axl.DBS)(tree_depth=1),
        axl.Alexei(),
    ]


def play(players, **settings):
    return ewa.Tournament(players, **settings).play(progress_bar=False)


@pytest.mark.parametrize(
    "settings",
    [
        {"turns": 23},
        {"turns": 23, "noise": 0.2, "game": ewa.Chicken()},
        {"prob_end": 0.2, "noise": 0.1, "game": axl.Game(3.1, -0.2, 5.3, 0.7)},
        {"turns": 9, "prob_end": 0.2, "noise": 1},
        {"prob_end": 1},
        {"turns": 9, "match_attributes": {"length": 4, "game": ewa.StagHunt()}},
        {"turns": 9, "edges": [(1, 0), (0, 1), (2, 2), (3, 4), (3, 4), (7, 5), (6, 0)]},
    ],
    ids=str,
)
def test_results_equal_axelrods_in_every_attribute(settings):
    ours, theirs = play_both(mixed_field(), repetitions=3, seed=7, **settings)
    assert differences(ours, theirs) == []
    assert ours == theirs
    assert ours.summarise() == theirs.summarise()
    assert list(ours.not_compiled) == [ours.players[6]]


@pytest.mark.parametrize(("start", "noise"), [(0, 0), (3, 0.1)])
def test_a_sample_of_the_short_run_field_equals_axelrod(start, noise):
    players = [axl.Random(0.6), *as_players(["short-run"])[start::7]]
    edges = [(0, at) if at % 2 else (at, 0) for at in range(len(players))]
    results = play_both(players, turns=14, noise=noise, repetitions=3, edges=edges, seed=start)
    assert differences(*results) == []


def test_the_memory_one_teams_equal_axelrod():
    players = as_players(
        ["Random", "MetaMajorityMemoryOne", "MetaWinnerMemoryOne", "NMWEMemoryOne"]
    )
    edges = [(0, 1), (2, 0), (0, 3)]
    results = play_both(players, turns=30, noise=0.1, repetitions=2, edges=edges, seed=1)
    assert differences(*results) == []


def test_long_matches_that_pause_equal_axelrod(monkeypatch):
    monkeypatch.setattr(compiled_pairs, "growing_slices", lambda _: itertools.repeat(1))
    players = [axl.StochasticWSLS(), ewa.EWALite()]
    assert differences(*play_both(players, turns=2100, noise=0.1, repetitions=2, seed=1)) == []


class Contrary(axl.Fortress3):
    def strategy(self, opponent):
        return super().strategy(opponent).flip()


class Wavering(axl.FSMPlayer):
    """Its table changes with each reset."""

    resets = 0

    def __init__(self):
        Wavering.resets += 1
        super().__init__(initial_action=(C, D)[Wavering.resets % 3 == 0])


class Impatient(ewa.EWALite):
    def strategy(self, opponent):
        return D if len(self.history) % 3 else super().strategy(opponent)


def test_changed_strategies_are_never_played_from_a_parents_table():
    retuned, rewired = axl.GTFT(), axl.TitForTat()
    retuned.p, rewired.strategy = 0.9, lambda opponent: D
    compiled = [retuned, rewired, axl.SecondByMikkelson(), axl.Random(0), axl.Cycler("DCC")]
    compiled += [axl.EvolvableFSMPlayer(num_states=3, seed=1), axl.ReactivePlayer((0.9, 0.2))]
    compiled += [Contrary(), transformers.FlipTransformer(name_prefix=None)(axl.Predator)()]
    compiled += [transformers.DualTransformer()(axl.WinShiftLoseStay)()]
    changed = [
        *(Wavering(), Impatient(), axl.Darwin()),
        transformers.RetaliationTransformer(2)(axl.Cooperator)(),
    ]
    results = []
    for tournament in (ewa.Tournament, axl.Tournament):
        Wavering.resets, axl.Darwin.genome = 0, [C]
        each = tournament(compiled + changed, turns=8, repetitions=2, noise=0.1, seed=2)
        results.append(each.play(progress_bar=False))
    assert differences(*results) == []
    assert list(results[0].not_compiled) == list(map(str, changed))


def test_a_subclass_is_told_from_its_namesake():
    frame = play([ewa.EWALite(), Impatient()], turns=5).to_frame().sort_values("player")
    assert frame["compiled"].tolist() == [True, False]


def test_playing_again_goes_on_through_axelrods_seeds():
    players = [axl.Random(), axl.GTFT()]
    ours, theirs = (kind(players, turns=9, seed=3) for kind in (ewa.Tournament, axl.Tournament))
    first = ours.play(progress_bar=False)
    assert first == theirs.play(progress_bar=False)
    assert first != ours.play(progress_bar=False) == theirs.play(progress_bar=False)


def test_a_fresh_seed_is_recorded():
    first = play([axl.Random(), axl.GTFT()])
    assert first == play([axl.Random(), axl.GTFT()], seed=first.settings["seed"])


@pytest.mark.filterwarnings("ignore:.*build_results")
@pytest.mark.parametrize(
    ("settings", "build_results"),
    [
        ({"turns": 7}, True),
        ({"prob_end": 0.3, "noise": 0.2, "game": axl.Game(3, 0, 5, 1.1)}, True),
        ({"turns": 7}, False),
    ],
)
def test_the_file_is_axelrods_byte_for_byte(tmp_path, monkeypatch, settings, build_results):
    monkeypatch.setattr(sharing_out, "_CHUNK_WORK", 50_000)
    for name, kind in (("ours", ewa.Tournament), ("theirs", axl.Tournament)):
        tournament = kind(mixed_field(), repetitions=2, seed=5, **settings)
        result = tournament.play(build_results, str(tmp_path / name), progress_bar=False)
        assert (result is not None) == build_results
    assert (tmp_path / "ours").read_text() == (tmp_path / "theirs").read_text()


def test_a_name_stays_text_in_the_file(tmp_path):
    player = axl.Cooperator()
    player.name = "=1+1"
    ewa.Tournament([player], turns=2).play(filename=tmp_path / "file.csv", progress_bar=False)
    assert ",'=1+1,'=1+1,CC," in (tmp_path / "file.csv").read_text()


def test_an_asymmetric_game_is_played_from_both_seats():
    result = play(as_players(["Cooperator", "TitForTat", "Grudger"]), game=SEXES, turns=10)
    assert np.all(np.array(result.normalised_scores) == 2.5)
    assert np.all(np.array(result.normalised_cooperation) == 1)
    assert result.cooperating_rating == result.initial_cooperation_rate == [1, 1, 1]


def test_order_does_not_matter_in_an_asymmetric_game():
    players = [ewa.EWALite(), Impatient(), axl.Random(), axl.TitForTat(), ewa.ActionEWALite()]
    forwards, backwards = (
        play(each, game=SEXES, turns=45, noise=0.1, repetitions=2, seed=1).scores
        for each in (players, players[::-1])
    )
    assert forwards == backwards[::-1]


def test_learners_are_told_their_seat():
    c_as_row_d_as_column = ewa.Payoffs([[5, 5], [0, 0]], [[0, 5], [0, 5]])
    players = [ewa.ActionEWALite(seat="row"), axl.Alternator()]
    assert play(players, game=c_as_row_d_as_column, seed=1).payoff_matrix[0][1] > 4.8


def test_a_few_against_a_field():
    few, field = as_players(["Defector", "TitForTat"]), as_players(["Cooperator", "Alternator"])
    result = ewa.Tournament.against(few, field, turns=10).play(progress_bar=False)
    assert result.payoff_matrix[0] == [0, 0, 5, 3]
    assert len(result.pair_frame()) == 8


def test_built_ins_that_cannot_play_are_named_before_play():
    players = as_players(["TitForTat", "ZDExtort3", "FirstByDowning"])
    with pytest.raises(ValueError, match=r"cannot play Prisoner's Dilemma: ZD-Extort3 \("):
        play(players, game="prisoners-dilemma")
    with pytest.raises(ValueError, match="ZD-Extort3, First by Downing"):
        play(players, game=SEXES)


def test_a_field_drops_those_that_cannot_play_unless_asked_for():
    with pytest.warns(UserWarning, match="First by Downing"):
        assert len(ewa.Tournament("first-tournament", game=SEXES).players) == 14
    with pytest.raises(ValueError, match="First by Downing"):
        ewa.Tournament(["classics", "FirstByDowning"], game=SEXES).play()


def test_an_error_in_a_users_player_names_the_match():
    broken = type("Broken", (axl.Player,), {"name": "Broken", "strategy": lambda *_: 1 / 0})
    with pytest.raises(ZeroDivisionError, match="Cooperator against Broken"):
        play([axl.Cooperator(), broken()])


def test_how_it_is_run_does_not_change_the_result(tmp_path, monkeypatch):
    monkeypatch.setattr(sharing_out, "_CHUNK_WORK", 20_000)
    local = type("Local", (axl.Random,), {})
    flipped = transformers.FlipTransformer()(axl.Alexei)

    def run(seed=1, **options):
        tournament = ewa.Tournament(
            [*mixed_field(), local(), flipped()], turns=9, repetitions=2, seed=seed
        )
        return tournament.play(progress_bar=False, **options)

    plain = run(workers=1)
    with ThreadPoolExecutor(2) as pool:
        assert run(workers=3) == run(executor=pool) == run(processes=2) == plain
    assert run(checkpoint=tmp_path) == plain
    chunks = sorted(tmp_path.rglob("chunk-*.npz"))
    kept = {chunk: chunk.stat().st_mtime_ns for chunk in chunks[::2]}
    for chunk in chunks[1::2]:
        chunk.unlink()
    assert run(checkpoint=tmp_path) == plain
    assert len(kept) > 3
    assert kept == {chunk: chunk.stat().st_mtime_ns for chunk in kept}
    with pytest.raises(ValueError, match="seed was 1, not 2"):
        run(seed=2, checkpoint=tmp_path)


def test_memory_does_not_grow_with_turns():
    players = [axl.TitForTat(), axl.Random()]
    play(players, noise=0.1)
    tracemalloc.start()
    result = play(players, noise=0.1, turns=3_000_000, repetitions=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    assert result.payoff_matrix[0][1] == pytest.approx(2.25, abs=0.01)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": []}, "number of players"),
        ({"players": [axl.TitForTat]}, r"is a class; a player is TitForTat\(\)"),
        ({"players": {"a": axl.TitForTat()}}, "list of strategies"),
        ({"players": [None]}, "axl.Player"),
        ({"turns": 0}, "turns"),
        ({"turns": 2.5}, "turns"),
        ({"repetitions": -1}, "repetitions"),
        ({"repetitions": 10**9}, "over the limit"),
        ({"noise": float("nan")}, "noise"),
        ({"prob_end": 0}, "give turns"),
        ({"prob_end": 1e-12}, "larger prob_end"),
        ({"prob_end": 1e-20}, "prob_end"),
        ({"seed": 2**32}, "seed"),
        ({"game": "chiken"}, "chicken"),
        ({"game": axl.Game(float("inf"), 0, 1, 2)}, "payoff"),
        ({"edges": [(0, 2)]}, "player 2"),
        ({"edges": [(0, 0)]}, "player 1 has none"),
        ({"edges": [0, 1]}, "pairs"),
        ({"edges": []}, "pairs"),
        ({"match_attributes": {"turns": 5}}, "length"),
    ],
    ids=str,
)
def test_bad_input_names_its_cause(settings, message):
    with pytest.raises((TypeError, ValueError), match=message):
        play(**{"players": [axl.TitForTat(), axl.Defector()], **settings})

import json
from concurrent.futures import ThreadPoolExecutor

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.bridge import playable
from axelrod_ewa.cli.main import main
from axelrod_ewa.identity import remembered
from axelrod_ewa.runs.files import load_table
from axelrod_ewa.tournaments.ranking import field_scores
from tests.bridge.fields import as_players

FIELD = [axl.TitForTat(), axl.Random(), axl.Defector(), axl.MEM2(), axl.Cooperator()]
SHORT = {"turns": 20, "repetitions": 4, "seed": 3}
SOURCE = """
import axelrod as axl

class Mine(axl.Player):
    name = "=Mine"

    def strategy(self, opponent):
        return axl.Action.D if opponent.defections > 2 else axl.Action.C
"""


class Patient(axl.Player):
    name = "Patient"

    def __init__(self, patience=2):
        super().__init__()
        self.patience = patience

    def strategy(self, opponent):
        return axl.Action.D if opponent.defections > self.patience else axl.Action.C


@pytest.fixture
def plays(tmp_path, monkeypatch):
    """A list that grows each time a field is played, starting with nothing remembered."""
    played, play = [], field_scores._play
    monkeypatch.setattr(remembered, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(field_scores, "_play", lambda *given: played.append(1) or play(*given))
    return played


@pytest.mark.parametrize(
    "match",
    [{"noise": 0.1}, {"prob_end": 0.1, "game": ewa.Chicken()}, {"game": "3,0,0,2,2,0,0,3"}],
    ids=str,
)
def test_each_player_gets_the_result_of_its_own_whole_round_robin(match):
    players, settings = [Patient(), axl.Random(0.8)], SHORT | match
    summary = ewa.rank(players, FIELD, **settings)
    standings = ewa.rank(players, FIELD, table="standings", **settings)
    opponents = ewa.rank(players, FIELD, table="opponents", **settings)
    for position, player in enumerate(players):
        whole = ewa.Tournament([player, *FIELD], **settings).play()
        expected = whole.to_frame().set_index("name")
        found = standings[standings["player"] == position].set_index("name")
        scores = ["mean_score", "low", "high", "median_score"]
        assert np.allclose(found[scores], expected.loc[found.index, scores], rtol=0, atol=1e-12)
        ranks = expected["median_score"].round(9).rank(method="min", ascending=False)
        assert found["rank"].to_dict() == ranks.to_dict()
        assert found.index[found["newcomer"]].tolist() == [str(player)]
        columns = ["rank", *scores]
        assert summary.loc[position, columns].tolist() == found.loc[str(player), columns].tolist()

        met = opponents[opponents["player"] == position].set_index("opponent_name")
        met, matrix = met.loc[whole.players[1:]], np.array(whole.payoff_matrix)
        assert np.allclose(met["opponent_score"], matrix[1:, 0])
        assert np.allclose(met["gain"], matrix[0, 1:] - matrix[1:, 1:].mean(axis=0))


def test_gains_and_losses_are_measured_against_the_field():
    # Against Defector the field earns (0.9 + 1 + 0) / 3, and against Cooperator (3 + 5 + 3) / 3.
    row = ewa.rank("Grudger", ["TitForTat", "Defector", "Cooperator"], turns=10).iloc[0]
    assert (row["gains_most"], row["loses_most"]) == (["Tit For Tat", "Defector"], ["Cooperator"])
    assert (row["mean_score"], row["out_of"]) == (pytest.approx(6.9 / 3), 4)


def test_those_that_tie_share_the_better_rank():
    field = ["TitForTat", "Grudger", "Defector", "Cooperator"]
    standings = ewa.rank("TitForTat", field, turns=30, table="standings")
    assert standings["rank"].tolist() == [1, 1, 1, 4, 5]


def test_a_field_is_played_once_for_all_newcomers(plays):
    first = ewa.rank(Patient(), FIELD, noise=0.1, **SHORT)
    both = ewa.rank([Patient(), "paper:Grim"], [each.clone() for each in FIELD], noise=0.1, **SHORT)
    assert both.iloc[:1].equals(first)
    assert len(plays) == 1


def test_any_change_to_the_field_or_the_settings_plays_it_again(plays, monkeypatch):
    usual = {"field": [Patient(), "Defector"], **SHORT}
    changes = [
        *({}, {"turns": 21}, {"repetitions": 5}, {"seed": 4}, {"noise": 0.1}, {"prob_end": 0.1}),
        *({"game": axl.Game(r=4)}, {"game": "3,0,0,2,2,0,0,3"}, {"game": "3,0,0,2,2,0,0,4"}),
        *({"field": [Patient(3), "Defector"]}, {"field": ["Defector", Patient()]}),
    ]
    for change in changes * 2:
        ewa.rank("paper:Grim", **usual | change)
    assert len(plays) == len(changes)
    monkeypatch.setattr(Patient, "strategy", lambda self, opponent: axl.Action.D)
    assert ewa.rank("paper:Grim", **usual).loc[0, "mean_score"] == pytest.approx(0.95)
    assert len(plays) == len(changes) + 1


def test_a_field_that_has_no_digest_is_never_remembered(plays):
    class Opaque(axl.Player):
        def strategy(self, opponent):
            return eval("axl.Action.C")

    for _ in range(2):
        ewa.rank("Grim", [Opaque(), "Defector"], **SHORT)
    assert len(plays) == 2


def test_a_damaged_or_unwritable_cache_costs_only_time(plays, tmp_path):
    def ranked():
        return ewa.rank("Grim", FIELD, table="standings", **SHORT)

    expected = ranked()
    [file] = (tmp_path / "cache").iterdir()
    sound = file.read_bytes()
    flipped = bytearray(sound)
    flipped[sound.index(b"conceded") - 60] ^= 1
    for damaged in (b"", sound[:-30], flipped):
        file.write_bytes(damaged)
        assert ranked().equals(expected)
    assert ranked().equals(expected)
    assert len(plays) == 4
    file.unlink()
    file.parent.rmdir()
    file.parent.write_text("not a folder")
    assert ranked().equals(expected)


def test_runs_can_share_the_cache_at_one_time(plays, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        frames = list(pool.map(lambda _: ewa.rank("Grim", FIELD, **SHORT), range(4)))
    played = len(plays)
    assert all(frame.equals(ewa.rank("Grim", FIELD, **SHORT)) for frame in frames)
    assert (len(plays), len(list((tmp_path / "cache").iterdir()))) == (played, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"table": "opponent"}, "unknown table"),
        ({"level": 95}, "level"),
        ({"seed": None}, "seed must be a whole number"),
        ({"field": []}, "number of players in field"),
        ({"players": []}, "number of players in players"),
        ({"players": Patient}, "is a class"),
        ({"players": "ZDExtort3", "game": "prisoners-dilemma"}, "cannot play"),
    ],
)
def test_bad_input_is_refused_before_the_field_plays(arguments, message, plays):
    with pytest.raises((TypeError, ValueError), match=message):
        ewa.rank(**{"players": "Grim", "field": FIELD} | arguments)
    assert not plays


def test_who_cannot_play_a_game_is_remembered_and_still_named(plays, monkeypatch):
    def entered(game):
        return len(ewa.Tournament("first-tournament", game=game).players)

    for _ in range(2):
        assert entered("axelrod") == 15
        with pytest.warns(UserWarning, match="First by Downing"):
            assert entered("3,0,0,2,2,0,0,3") < 15
        monkeypatch.setattr(playable, "failure", None)


def test_the_whole_field_has_the_long_running_strategies_and_no_cheats():
    kinds = {type(player) for player in as_players("all")}
    assert kinds > {axl.DBS, axl.MetaWinner, *axl.short_run_time_strategies}
    assert axl.Darwin not in kinds


def test_the_command_ranks_a_class_in_a_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(SOURCE)
    command = ["rank", "mine.py:Mine", "--field", "classics", "--turns", "20", "--noise", "0.1"]
    expected = ewa.rank(Patient(), "classics", turns=20, noise=0.1).assign(name="=Mine")
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["summary"] == expected.to_dict("records")
    assert main([*command, "--out", "out"]) == 0
    printed = capsys.readouterr().out
    assert f"=Mine ranks {expected.loc[0, 'rank']} of 9" in printed
    assert expected.loc[0, "loses_most"][0] in printed.partition("Loses most")[2]
    assert load_table("out/summary.csv").loc[0, "name"] == "=Mine"
    assert (len(load_table("out/standings.csv")), len(load_table("out/opponents.csv"))) == (9, 8)

    (tmp_path / "mine.py").write_text(SOURCE.replace("> 2", "> 3"))
    assert main([*command, "--out", "out"]) == 2
    assert "other settings" in capsys.readouterr().err

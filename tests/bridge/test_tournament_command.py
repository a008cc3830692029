import json

import pytest

import axelrod_ewa as ewa
from axelrod_ewa.bridge.players.roster import our_players
from axelrod_ewa.cli.main import main
from axelrod_ewa.games import PAPER_GAMES
from axelrod_ewa.runs.files import load_table
from tests.bridge.fields import as_players


def test_by_default_it_ranks_our_players_and_the_classics_in_four_games(tmp_path, capsys):
    assert main(["tournament", "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert printed.count("Tit For Tat") == printed.count("Evolutionary FSM") == 4
    table = load_table(tmp_path / "ranking.csv")
    assert table["game"].value_counts().to_dict() == dict.fromkeys(PAPER_GAMES, 15)
    assert (tmp_path / "ranking.png").stat().st_size > 10_000


def test_json_is_the_librarys_result_and_the_folder_keeps_its_settings(tmp_path, capsys):
    command = ["tournament", "tit for tat", "Random", "--game", "Chicken", "--out", str(tmp_path)]
    assert main([*command, "--json", "--seed", "4", "--no-round-robin"]) == 0
    ranking = json.loads(capsys.readouterr().out)["games"]["chicken"]["ranking"]
    field = as_players(["TitForTat", "Random"])
    tournament = ewa.Tournament.against(our_players("chicken"), field, game="chicken", seed=4)
    assert ranking == tournament.play(progress_bar=False).to_frame().to_dict("records")
    assert main([*command, "--seed", "5"]) == 2
    assert "other settings" in capsys.readouterr().err


def test_a_field_leaves_out_those_that_cannot_play_and_says_so(tmp_path, capsys):
    options = ["--game", "3,0,0,2,2,0,0,3", "--turns", "5", "--no-round-robin"]
    assert main(["tournament", "first-tournament", *options, "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr()
    assert "First by Downing" in printed.err
    assert "First by Downing" not in printed.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["TitForTta"], "did you mean 'TitForTat'"),
        (["ZDExtort3"], "cannot play Prisoner's Dilemma"),
        (["--game", "1,2,3"], "four numbers"),
        (["--repetitions", "0"], "repetitions"),
        (["--repetitions", "999999999"], "over the limit"),
    ],
)
def test_bad_input_leaves_no_folder(arguments, message, tmp_path, capsys):
    assert main(["tournament", *arguments, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

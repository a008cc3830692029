import json
import sys
from pathlib import Path

import pytest

import axelrod_ewa as ewa
from axelrod_ewa.cli.main import main
from axelrod_ewa.cli.options import Output
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.strategies.resolution import resolve
from axelrod_ewa.strategies.source_files import running_files_named_in
from axelrod_ewa.tournaments.matches.lazy_pickles import LazyPickle

SOURCE = """
import axelrod as axl
import axelrod_ewa as ewa

print("running")

class Patient(axl.Player):
    def __init__(self, patience):
        super().__init__()
        self.patience = patience

    def strategy(self, opponent):
        return axl.Action.D if opponent.defections > self.patience else axl.Action.C

class Rule(ewa.LearningRule):
    pass

player, Player, limit = Patient(2), Patient(3), 2
machine = ewa.Machine.moore("CD", [[0, 1], [1, 1]])

if __name__ == "__main__":
    raise SystemExit("not a script")
"""


@pytest.fixture(autouse=True)
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(SOURCE)


def test_a_file_runs_once_and_gives_classes_and_objects(capsys):
    words = ["mine.py:Rule", f"--opponent={Path.cwd()}/mine.py:player", "mine.py:machine"]
    with running_files_named_in(words):
        rule, player, machine = (resolve(word.removeprefix("--opponent=")) for word in words)
    assert isinstance(rule, ewa.LearningRule)
    assert (player.patience, machine.n_states) == (2, 2)
    assert capsys.readouterr().err == "running\n"


def test_a_file_runs_only_if_the_command_line_names_it(capsys):
    with pytest.raises(ValueError, match="only from the command line"):
        ewa.LearningRule(machines=["mine.py:machine"])
    with running_files_named_in(["other.py:machine"]), pytest.raises(ValueError, match="only from"):
        resolve("mine.py:machine")
    assert not capsys.readouterr().err


def test_other_commands_take_the_form(capsys):
    assert main(["inspect", "mine.py:machine", "--opponent", "mine.py:machine"]) == 0
    assert (
        main(["simulate", "axelrod", "--column", "mine.py:player", "--pairs", "2", "--turns", "9"])
        == 0
    )


def test_what_a_file_prints_stays_out_of_the_json(capsys):
    assert main(["inspect", "mine.py:machine", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)


def test_an_edit_changes_the_digest_and_the_default_folder():
    found = []
    for text in (SOURCE, SOURCE, SOURCE.replace(" > ", " >= ")):
        Path("mine.py").write_text(text)
        with running_files_named_in(["mine.py:player"]):
            found.append((digest(resolve("mine.py:player")), Output().folder("tournament", {})))
    assert found[0] == found[1]
    assert not set(found[0]) & set(found[2])


READERS = """
from pathlib import Path
import axelrod as axl

class Reader(axl.Player):
    def strategy(self, opponent):
        return axl.Action.from_char(Path("move").read_text())

class Other(axl.Player):
    def strategy(self, opponent):
        return axl.Action.D
"""


def printed(capsys, *words):
    assert main([*words, "--turns", "4", "--game", "axelrod", "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_player_without_a_digest_plays_afresh_and_is_saved(capsys, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **__: path.touch())
    Path("readers.py").write_text(READERS)
    reader, folders = "readers.py:Reader", set()
    for move, earned in (("C", 3), ("D", 5)):
        Path("move").write_text(move)
        ranked = printed(capsys, "rank", reader, "--field", "All-C", "--out", "ranked")
        assert ranked["summary"][0]["mean_score"] == earned
        players = "--row", reader, "--column", "All-C", "--pairs", "1"
        printed(capsys, "simulate", *players, "--out", "simulated")
        assert ewa.load("simulated/simulation.npz").payoffs[0, 0] == earned
        folders.add(folder := printed(capsys, "evolve", reader, "All-C")["folder"])
        assert ewa.load(f"{folder}/payoffs.npz").values[0, 1] == earned
    assert len(folders) == 2


def test_a_tournament_keeps_players_that_only_print_alike(capsys, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda _, path, **__: path.touch())
    Path("readers.py").write_text(READERS)
    Path("move").write_text("C")
    field = "readers.py:Reader", "readers.py:Other", "readers.py:Reader", "Grudger", "Grudger"
    result = printed(capsys, "tournament", *field, "--no-round-robin", "--repetitions", "1")
    rows = [row for row in result["games"]["axelrod"]["ranking"] if row["group"] == "field"]
    assert sorted(row["name"] for row in rows) == ["Grudger", "Player", "Player (2)"]
    assert {row["cooperation"] for row in rows if row["name"] != "Grudger"} == {0, 1}


def test_a_file_can_import_its_neighbours():
    Path("folder").mkdir()
    Path("folder/neighbour_of_mine.py").write_text(SOURCE)
    Path("folder/first.py").write_text("from neighbour_of_mine import machine")
    search_path = list(sys.path)
    with running_files_named_in(["folder/first.py:machine"]):
        assert resolve("folder/first.py:machine").n_states == 2
    del sys.modules["neighbour_of_mine"]
    assert sys.path == search_path


def test_a_player_travels_with_its_class():
    with running_files_named_in(["mine.py:player"]):
        packed = LazyPickle(resolve("mine.py:player")).pickled
    Path("mine.py").unlink()
    assert packed.load().clone().patience == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("missing.py:Mine", "there is no file missing.py"),
        ("mine.py", "as in mine.py:MyStrategy"),
        ("mine.py:Patent", "choose from Patient, Rule, player, Player, machine"),
        ("mine.py:PLAYER", "could be player or Player"),
        ("mine.py:limit", "is not an axl.Player"),
        ("mine.py:Patient", "cannot be made without arguments"),
    ],
)
def test_a_mistake_gets_one_line(text, message, capsys):
    assert main(["rank", text]) == 2
    assert message in capsys.readouterr().err


def test_an_error_in_the_file_keeps_its_traceback():
    Path("mine.py").write_text("int('one')")
    with pytest.raises(ValueError, match="invalid literal"):
        main(["rank", "mine.py:Mine"])

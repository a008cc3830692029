import json

import pytest

from axelrod_ewa import PayoffMatrix, PopulationRuns, named_machine
from axelrod_ewa.cli.main import main
from axelrod_ewa.runs.files import load_table


def test_an_asymmetric_game_with_mutation(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("axelrod_ewa.plots.style.save_plot", lambda *_, **__: None)
    words = ["evolve", "All-D", "Grim", "--game", "3,0,5,1,2,4,0,1", "--mutation-rate", "0.1"]
    assert main([*words, "--size", "5", "--steps", "500", "--json", "--out", str(tmp_path)]) == 0
    rows = {row["strategy"]: row for row in json.loads(capsys.readouterr().out)["strategies"]}
    chances = PayoffMatrix.load(tmp_path / "payoffs.npz").symmetrised().fixation(5)
    assert rows["Grim"]["invades"] == rows["All-D"]["is_invaded"] == chances.loc["Grim", "All-D"]
    shares = PopulationRuns.load(tmp_path / "runs.npz").summary()["share"]
    assert rows["Grim"]["simulated_share"] == shares["Grim"]
    assert len(load_table(tmp_path / "fixation.csv")) == 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--game", "-1,-3,0,-2"], "give selection"),
        (["--size", "1"], "size must be"),
        (["--mutation-rate", "2"], "mutation_rate must be"),
        (["Grim"], "two or more"),
    ],
)
def test_bad_input_leaves_no_folder(words, message, tmp_path, capsys):
    assert main(["evolve", *words, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_folder_refuses_a_machine_that_has_changed(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("axelrod_ewa.plots.style.save_plot", lambda *_, **__: None)
    words = ["evolve", "All-D", str(tmp_path / "mine.json"), "--out", str(tmp_path / "out")]
    for name, status in (("Grim", 0), ("Grim", 0), ("Tit-for-Tat", 2)):
        named_machine(name).save(tmp_path / "mine.json")
        assert main(words) == status
    assert "the players' code was" in capsys.readouterr().err

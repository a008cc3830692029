import json

import pytest

from axelrod_ewa import Machine, load, named_machine
from axelrod_ewa.cli.main import main


def facts(capsys, *arguments):
    assert main(["inspect", *arguments, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("word", ["12", "grim", "C:CDDD"])
def test_one_of_the_26(capsys, word):
    assert facts(capsys, word)["definition"] == named_machine("Grim").definition()


def test_a_saved_machine(capsys, tmp_path):
    Machine.moore("CDD", [[0, 1], [1, 1], [2, 2]]).save(path := tmp_path / "saved")
    found = facts(capsys, str(path))
    assert (found["sinks"], found["reachable_sinks"], found["unreachable"]) == ([1, 2], [1], [2])
    assert facts(capsys, str(path), "--minimised")["states"] == found["minimal_states"] == 2


def test_a_match(capsys):
    match = facts(capsys, "7", "--opponent", "7", "--turns", "200", "--noise", "0.05")["match"]
    assert match["payoff"] == pytest.approx(2.289671)
    assert match["equivalent"]
    assert facts(capsys, "Grim", "--opponent", "0.5")["match"][
        "mean_turn_of_a_sink"
    ] == pytest.approx(3)


def test_the_explanation_is_for_the_given_match(capsys):
    explanation = facts(capsys, "7", "--turns", "10")["explanation"]
    assert explanation["best_response_payoff"] == pytest.approx(3.2)
    too_long = facts(capsys, "7", "--turns", "20000")
    assert too_long["explanation"] is None
    assert "turns must be" in too_long["not_explained"]


def test_out_saves_the_machine_and_its_pictures(capsys, tmp_path):
    assert main(["inspect", "Grim", "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "to 1, play D" in printed
    assert "it retaliates at once, and does not forgive" in printed
    assert ["sinks", "state", "1"] in [line.split() for line in printed.splitlines()]
    assert (tmp_path / "key-states.png").exists()
    assert load(tmp_path / "explanation.npz").machine == load(tmp_path / "machine.json")
    assert main(["inspect", "Grim", "--game", "chicken", "--out", str(tmp_path)]) == 2
    assert "other settings" in capsys.readouterr().err
    assert Machine.load(tmp_path / "machine.json") == named_machine("Grim")
    assert {file.suffix for file in tmp_path.glob("machine.*")} == {".json", ".dot", ".png", ".pdf"}


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["27"], "from 1 to 26"),
        (["missing.json"], "missing.json"),
        (["Grim", "--opponent", "7", "--noise", "2"], "noise"),
        (["Grim", "--opponent", "1.5"], "chance of defecting"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(["inspect", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line

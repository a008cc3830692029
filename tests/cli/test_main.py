import io
import json
import sys
from contextvars import Context

import numpy as np
import pytest

from axelrod_ewa import checks, named_machine
from axelrod_ewa.cli.main import main
from axelrod_ewa.runs.folders import claim_folder

PRISON = "-1,-3,0,-2"


@pytest.mark.parametrize("command", ["simulate", "reproduce ioannou-romero"])
def test_greek_letters_reach_output_in_an_encoding_without_them(command, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main([*command.split(), "--help"]) == 0
    sys.stdout.flush()
    assert rb"\u03bb" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("game", [[PRISON], ["--game", PRISON], [f"--game={PRISON}"]])
def test_a_game_may_start_with_a_negative_payoff(game, capsys):
    assert main(["simulate", *game, "--pairs", "2", "--turns", "20", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["game"] == PRISON


@pytest.mark.parametrize("command", ["tournament", "train", "inspect Grim", "fit"])
def test_every_command_reads_negative_payoffs_as_a_game(command, tmp_path, capsys):
    assert main([*command.split(), "--game", "-.5,-3,0", "--out", str(tmp_path)]) == 2
    assert "-.5,-3,0' must be four numbers" in capsys.readouterr().err


def strategy(fault):
    fault()


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda: np.zeros(2) + np.zeros(3), ValueError),
        (lambda: json.loads(""), ValueError),
        (lambda: checks.fits_in_memory("a bug in the package", None, ""), TypeError),
        (lambda: strategy(lambda: checks.count("memory", -1)), ValueError),
        (lambda: strategy(lambda: np.load("no-such-weights.npy")), FileNotFoundError),
    ],
)
def test_an_accident_is_not_reported_as_bad_input(fault, error, tmp_path, monkeypatch):
    monkeypatch.setattr("axelrod_ewa.simulate", lambda *_, **__: fault())
    with pytest.raises(error):
        main(["simulate", "chicken", "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


def test_a_failed_run_leaves_a_folder_that_another_has_begun_to_use(tmp_path, monkeypatch):
    def fail_after_another_run_starts(*_, **__):
        Context().run(claim_folder, tmp_path / "chunks", {})
        checks.count("pairs", 0)

    monkeypatch.setattr("axelrod_ewa.simulate", fail_after_another_run_starts)
    assert main(["simulate", "chicken", "--out", str(tmp_path)]) == 2
    assert len(list(tmp_path.rglob("settings.json"))) == 2


def test_a_pattern_stands_for_the_files_that_it_matches(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("All-C", "All-D", "~$Grim"):
        named_machine(name).save(f"[mine]/{name}.json")
    monkeypatch.setattr("axelrod_ewa.cli.evolve._save", lambda *_: None)
    assert main(["evolve", "[mine]/*.json", "--json"]) == 0
    strategies = json.loads(capsys.readouterr().out)["strategies"]
    assert sorted(row["strategy"] for row in strategies) == ["All-C", "All-D"]
    assert main(["inspect", "*.json"]) == 2
    assert "*.json" in capsys.readouterr().err


def test_a_fraction_is_not_rounded_to_a_whole_number(tmp_path, capsys):
    assert main(["simulate", "chicken", "--turns", "2.5", "--out", str(tmp_path)]) == 2
    assert "--turns: It must be a whole number" in capsys.readouterr().err


def test_an_error_in_a_users_set_up_keeps_its_traceback(tmp_path):
    (tmp_path / "own.py").write_text(
        "import axelrod as axl\n"
        "class Loads(axl.Player):\n"
        "    def __init__(self): open('no-such-weights.txt')\n"
    )
    with pytest.raises(FileNotFoundError):
        main(["rank", f"{tmp_path / 'own.py'}:Loads", "--out", str(tmp_path / "out")])

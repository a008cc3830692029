import subprocess
import sys

import pytest

import axelrod_ewa as ewa
from axelrod_ewa.cli.main import main
from axelrod_ewa.lab.strategies import candidate_strategies
from axelrod_ewa.machines.literature import LAB_STRATEGIES
from axelrod_ewa.strategies.resolution import resolve

GRIM = ewa.named_machine("Grim")


def test_every_function_takes_a_saved_machine(tmp_path):
    GRIM.save(path := tmp_path / "grim.json")
    for saved in (path, str(path)):
        assert ewa.expected_payoffs(saved, "ALLD", turns=10) == pytest.approx((0.9, 1.4))
        assert ewa.best_response(saved, turns=10).payoff == pytest.approx(3.2)
        assert ewa.absorption(saved, 0.5).mean_turn == pytest.approx(3)
        assert ewa.LearningRule([saved, "TF2T"]).machines == (GRIM, LAB_STRATEGIES["TF2T"])
        assert candidate_strategies([saved, 7]) == {"Grim": GRIM, "Tit-for-Tat": resolve("7")}


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("Alternator", "axelrod:Alternator"),
        ("win-stay lose-shift", "axelrod:WinStayLoseShift"),
        ("Grim", "lab:GRIM"),
        ("C:CDDD", "memory-one:C:CDDD"),
    ],
)
def test_a_name_of_two_strategies_is_refused_where_they_differ(name, other):
    machine = ewa.named_machine(name)
    for spelled in (name, name.upper(), name.lower()):
        assert ewa.expected_payoffs(spelled, 0.3) == ewa.expected_payoffs(machine, 0.3)
        assert resolve(f"paper:{spelled}") == machine
        with pytest.raises(ValueError, match=f"ambiguous.*'{other}'.*'paper:"):
            ewa.expected_payoffs(spelled, 0.3, noise=0.05)
    with pytest.raises(ValueError, match="ambiguous"):
        candidate_strategies([name])


def test_the_two_grims_are_never_mistaken():
    assert resolve("lab:grim") == candidate_strategies(["GRIM"])["GRIM"] == LAB_STRATEGIES["GRIM"]
    assert ewa.named_machine("lab:GRIM") == LAB_STRATEGIES["GRIM"] != GRIM
    assert resolve("paper:GRIM") == candidate_strategies(["paper:Grim"])["Grim"] == GRIM


@pytest.mark.parametrize("name", ["GRIM", "WinStayLoseShift"])
def test_a_namesakes_spelling_is_refused_where_the_papers_machine_would_be_taken(name, capsys):
    for make in (ewa.named_machine, lambda name: ewa.LearningRule([name])):
        with pytest.raises(ValueError, match="ambiguous"):
            make(name)
    assert main(["inspect", name]) == 2
    assert "ambiguous" in capsys.readouterr().err


def test_a_memory_one_code_replies_to_the_moves_that_came_out():
    # Against All-C with noise, C:CDDD meant C in the second turn only if the first was CC.
    noise, plays_c = 0.1, 0.81 * 0.9 + 0.19 * 0.1
    payoff = ewa.expected_payoffs("memory-one:C:CDDD", "All-C", "1,1,0,0", turns=2, noise=noise)[0]
    assert payoff == pytest.approx((0.9 + plays_c) / 2)
    assert resolve("memory-one:c:cddc") == LAB_STRATEGIES["WSLS"].minimised()
    assert resolve("memory-one:C:CDCD") == resolve("C:CDCD") == resolve("Tit-for-Tat")
    with pytest.raises(ValueError, match="four replies"):
        resolve("memory-one:CDDC")


def test_numbers():
    assert [
        ewa.expected_payoffs("All-D", each)[0] for each in (0, 1.0, "paper:1", "0.5", 2, "0")
    ] == (pytest.approx([5, 1, 5, 3, 1, 5]))
    for one in (1, "1"):
        with pytest.raises(ValueError, match=r"ambiguous: write 1\.0"):
            ewa.expected_payoffs(one, "Grim")
        assert ewa.LearningRule([one]).machines == (ewa.named_machine("All-C"),)


def test_pavlov_reads_its_own_slips_and_named_machine_knows_lab_names():
    assert resolve("Pavlov").respond("C*C") == "DDD"
    assert ewa.named_machine("Pavlov") == ewa.named_machine("WSLS") == LAB_STRATEGIES["WSLS"]
    assert ewa.named_machine("TFT") == ewa.named_machine(7)


def test_what_has_no_table_or_machine_is_refused_with_the_reason():
    with pytest.raises(ValueError, match=r"learns.*simulate"):
        ewa.best_response(ewa.LearningRule())
    with pytest.raises(ValueError, match="plays at random"):
        ewa.LearningRule([0.5])


def test_these_names_need_no_axelrod():
    script = """
import sys
from axelrod_ewa.machines.named import MACHINES
from axelrod_ewa.strategies.resolution import as_machine
print(all(as_machine(name) == MACHINES[name] for name in MACHINES.keys() - {"GRIM"}))
print("axelrod" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True", b"False"]


def test_a_mistyped_name_is_refused_without_importing_axelrod():
    script = """
import sys
from axelrod_ewa.cli.main import main
commands = "tournament GTFT", "rank GTFT --field", "train --held-out", "inspect", "simulate --row"
for command in commands:
    assert main([*command.split(), "ZDExtrot2", "--game", "chicken"]) == 2
assert "axelrod" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("did you mean 'ZDExtort2'?")) == (0, 5), done.stderr

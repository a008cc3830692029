import subprocess
import sys

import pytest

import axelrod_ewa as ewa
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


@pytest.mark.parametrize("name", ["Alternator", "win-stay lose-shift"])
def test_a_name_of_two_strategies_is_refused_where_they_differ(name):
    machine = ewa.named_machine(name)
    assert ewa.expected_payoffs(name, 0.3) == ewa.expected_payoffs(machine, 0.3)
    assert resolve(f"paper:{name}") == machine
    with pytest.raises(ValueError, match=f"ambiguous.*'axelrod:.*'paper:{machine.name}'"):
        ewa.expected_payoffs(name, 0.3, noise=0.05)
    with pytest.raises(ValueError, match="ambiguous"):
        candidate_strategies([name])


def test_the_two_grims_are_never_mistaken():
    assert resolve("GRIM") == candidate_strategies(["GRIM"])["GRIM"] == LAB_STRATEGIES["GRIM"]
    assert resolve("Grim") == candidate_strategies(["paper:Grim"])["Grim"] == GRIM
    with pytest.raises(ValueError, match=r"'GRIM'.*'paper:Grim'"):
        candidate_strategies(["grim"])


def test_numbers():
    assert [ewa.expected_payoffs("All-D", each)[0] for each in (0, 1.0, "1", "0.5", 2)] == (
        pytest.approx([5, 1, 5, 3, 1])
    )
    with pytest.raises(ValueError, match=r"ambiguous: write 1\.0"):
        ewa.expected_payoffs(1, "Grim")


def test_pavlov_reads_its_own_slips_and_is_no_typo_for_all_d():
    assert resolve("Pavlov").respond("C*C") == "DDD"
    with pytest.raises(ValueError, match="unknown machine 'Pavlov'; there are"):
        ewa.named_machine("Pavlov")


def test_what_has_no_table_or_machine_is_refused_with_the_reason():
    with pytest.raises(ValueError, match=r"learns.*simulate"):
        ewa.best_response(ewa.LearningRule())
    with pytest.raises(ValueError, match="plays at random"):
        ewa.LearningRule([0.5])


def test_these_names_need_no_axelrod():
    script = """
import sys
from axelrod_ewa.strategies.names import MACHINES
from axelrod_ewa.strategies.resolution import as_machine
print(all(as_machine(name) == MACHINES[name] for name in MACHINES), "axelrod" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"True", b"False"]


def test_a_mistyped_name_is_refused_without_importing_axelrod():
    script = """
import sys
from axelrod_ewa.cli.main import main
commands = "tournament GTFT", "rank GTFT --field", "train --held-out", "inspect", "simulate --row"
for command in commands:
    assert main([*command.split(), "ZDExtrot2"]) == 2
assert "axelrod" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("did you mean 'ZDExtort2'?")) == (0, 5), done.stderr

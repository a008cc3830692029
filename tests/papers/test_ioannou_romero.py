import json
import shutil
from collections import Counter
from pathlib import Path

import nashpy
import numpy as np
import pandas as pd
import pytest
from pytest import approx

from axelrod_ewa import all_machines, expected_payoffs, named_machine, simulate
from axelrod_ewa.cli.main import main
from axelrod_ewa.games import PAPER_GAMES, as_payoffs
from axelrod_ewa.papers import report
from axelrod_ewa.papers.ioannou_romero import data, plan
from axelrod_ewa.papers.ioannou_romero.equilibria import equilibrium_table, machine_payoffs
from axelrod_ewa.papers.ioannou_romero.introduction import scale_of
from axelrod_ewa.papers.ioannou_romero.measures import course_measures, final_measures
from axelrod_ewa.papers.ioannou_romero.report import report_from

COMMAND = ["reproduce", "ioannou-romero", "--pairs", "100"]
PLAYS = """subject,period,action,other_action,treatment
a,1,C,D,Chicken
a,2,C,C,Chicken
b,1,D,C,Chicken
b,2,C,C,Chicken
"""


@pytest.mark.parametrize("game", PAPER_GAMES)
@pytest.mark.parametrize("horizon", plan.READINGS)
def test_best_responses_agree_with_nashpy(game, horizon):
    payoffs = machine_payoffs(as_payoffs(game), horizon, 20)
    peer, pure = nashpy.Game(payoffs, payoffs.T), np.eye(26)
    for pair in equilibrium_table(as_payoffs(game), horizon, 20).itertuples():
        best = peer.is_best_response(pure[pair.row_machine - 1], pure[pair.column_machine - 1])
        assert (pair.row_is_best, pair.column_is_best, pair.is_nash) == (*best, all(best))


@pytest.mark.parametrize("horizon, turns", [("cluster", 20), ("long-run", None)])
def test_the_matrix_holds_exact_payoffs(horizon, turns):
    for pair in equilibrium_table(as_payoffs("chicken"), horizon, 20)[::7].itertuples():
        machines = named_machine(pair.row_machine), named_machine(pair.column_machine)
        exact = expected_payoffs(*machines, "chicken", turns)
        assert (pair.row_payoff, pair.column_payoff) == approx(exact)
        row_moves, column_moves = zip(*pair.opening.split(), strict=True)
        assert machines[0].respond(column_moves[:-1]) == "".join(row_moves)


def test_the_larger_sets_are_named_by_size():
    for study, bounds in plan.LARGER_SETS.items():
        assert study == f"{len(all_machines(*bounds))} machines"


def test_measures_agree_with_an_independent_implementation():
    run = simulate("chicken", pairs=4_000, seed=0, progress_bar=False)
    measures = final_measures(run, run.pairs) | course_measures(run)
    reference = {
        "payoff": 2.78299,
        "CC": 0.72764,
        "near (3, 3)": 0.72751,
        "near (1, 4)": 0.08019,
        "cooperators": 0.73973,
        "rarer of 2 and 22": 0.02659,
    }
    for name, value in reference.items():
        assert measures[name].value == approx(value, abs=measures[name].high - measures[name].low)


def test_a_population_is_one_observation():
    run = simulate("stag-hunt", pairs=40, seed=0, progress_bar=False)
    halves = run.final_payoffs().reshape(2, -1).mean(axis=1)
    payoff = final_measures(run, units=2)["payoff"]
    assert payoff.value - payoff.low == approx(12.7062 * abs(halves[0] - halves[1]) / 2, rel=1e-4)
    assert payoff.high == 3  # the most that can be earned


@pytest.fixture(scope="module")
def small():
    """The whole command, with its dearest parts cut down and its figures built but not rendered."""

    def touch(figure, stem):
        assert figure.axes
        return [Path(__file__)] * 2

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "BASELINE_CLUSTERS", 5)
        patch.setattr(plan, "NOISES", (0, 0.05))
        patch.setattr(plan, "ADVANTAGES", (1, 2))
        patch.setitem(plan.LARGER_SETS, "1054 machines", (1, 1))
        patch.setattr(report, "save_figure", touch)
        yield patch


@pytest.fixture(scope="module")
def folder(small, tmp_path_factory):
    home = tmp_path_factory.mktemp("ioannou-romero")
    (home / "plays.csv").write_text(PLAYS)
    assert main([*COMMAND, "--plays", str(home / "plays.csv"), "--out", str(home / "out")]) == 0
    return home / "out"


@pytest.mark.parametrize(
    "claim, verdict",
    [
        ("Grim against Grim is the commonest pair", "holds"),
        ("the action model misses cooperation", "holds"),
        ("Pairs that alternate, from the first turn", "holds"),
        ("Prisoner's Dilemma: 228 machines keep the trend", "fails"),
        ("insensitive to λ, from 1 to 50", "fails"),
        ("always cooperate are Nash (T = 20)", "fails"),
        ("always cooperate are Nash (long run)", "fails"),
        ("other than machine 1 are Nash (T = 20)", "fails"),
        ("other than machine 1 are Nash (long run)", "holds"),
    ],
)
def test_verdicts(folder, claim, verdict):
    claims = pd.read_csv(folder / "claims.csv")
    assert claims[claims.claim.str.endswith(claim)].verdict.tolist() == [verdict]


def test_the_papers_miscount_is_not_a_claim(folder):
    claims = pd.read_csv(folder / "claims.csv")
    assert set(claims[claims.source == "Appendix"].verdict) == {"holds"}


def test_no_shares_interval_leaves_0_to_1(folder):
    measures = pd.read_csv(folder / "data" / "measures.csv")
    shares = measures[~measures.measure.str.contains("payoff|change|lead")]
    assert (shares.low.min(), shares.high.max()) == (0, 1)


def test_the_report_measures_what_decay_does(folder, tmp_path, monkeypatch):
    assert "most of the cooperation depends on" in (folder / "report.html").read_text()
    monkeypatch.setattr("axelrod_ewa.papers.ioannou_romero.report.write_report", lambda *all: all)
    path = shutil.copytree(folder / "data", tmp_path / "data") / "measures.csv"
    measures = pd.read_csv(path)
    kept = measures.study == "no decay"

    def conclusions(table):
        table.to_csv(path, index=False)
        return [each.text for each in report_from(tmp_path)[0][-1] if each.name == "decay"]

    assert conclusions(measures[~kept]) == []
    measures.loc[kept, ["value", "low", "high"]] = 1
    assert "does not depend on" in conclusions(measures)[0]


def test_studies_off_the_papers_scale_use_its_literal_rule():
    for run in plan.planned_simulations(plan.StudySettings(2, 500, 5, 20, "cluster", 0)):
        assert {rule.payoff_units for rule in run.play.args[1:]} == {"literal"}


def test_a_users_own_data_joins_figure_8_but_is_not_saved(folder):
    saved = report.load_data(folder, ["final_payoffs"])
    assert "people" not in set(saved["final_payoffs"].study)
    assert "The last row is from the file" in (folder / "report.html").read_text()
    drawn = data.with_people(saved, data.read_people(folder.parent / "plays.csv"))
    people = data.select(drawn["final_payoffs"], study="people")
    assert people.to_numpy()[:, 1:].tolist() == [["chicken", 2, 3.5], ["chicken", 3.5, 2]]


def test_a_second_run_resumes_and_gives_the_same(folder, small, capsys):
    small.setattr("axelrod_ewa.papers.ioannou_romero.report.write_report", lambda *_: "report")
    before = {file: file.read_bytes() for file in folder.glob("data/*")}
    assert not any(folder.glob("chunks/run-*/chunks/chunk-*"))
    (folder / "chunks" / "studies" / "chunk-0.npz").write_text("damaged")
    again = [*COMMAND, "--plays", str(folder.parent / "plays.csv"), "--out", str(folder), "--json"]
    assert main(again) == 0
    assert {file: file.read_bytes() for file in folder.glob("data/*")} == before
    printed = json.loads(capsys.readouterr().out)
    assert printed["claims"] == [claim.record() for claim in report_from(folder)[1]]
    assert Counter(printed["tally"]) == Counter(each["verdict"] for each in printed["claims"])
    assert printed["main_results"][-1] == {
        "result": "The results do not depend much on the sensitivity λ.",
        "verdict": "fails",
    }


def test_other_settings_than_the_papers_are_called_a_variant():
    assert "variant" not in scale_of(plan.StudySettings(20, 1000, 5, 20, "long-run", 1))
    text = scale_of(plan.StudySettings(500, 1000, 1, 20, "cluster", 0))
    assert text.endswith("a variant of the paper, which has --sensitivity 5.")


def test_a_run_goes_on_when_another_in_its_folder_overtakes_it(tmp_path, monkeypatch):
    settings = plan.StudySettings(20, 500, 5, 20, "cluster", 0)
    monkeypatch.setattr(
        data, "planned_simulations", lambda settings: plan.planned_simulations(settings)[:1]
    )
    alone, overtaking = data.collect(settings), []

    def overtaken_while_saving_a_chunk(*arguments, **arrays):
        monkeypatch.setattr(np, "savez", savez)
        overtaking.append(data.collect(settings, checkpoint=tmp_path))
        savez(*arguments, **arrays)

    savez = np.savez
    monkeypatch.setattr(np, "savez", overtaken_while_saving_a_chunk)
    for tables in (data.collect(settings, checkpoint=tmp_path), *overtaking):
        pd.testing.assert_frame_equal(tables["measures"], alone["measures"])
    assert overtaking


@pytest.mark.parametrize(
    "option, value", [("--turns", "100"), ("--forgone", "total"), ("--sensitivity", "nan")]
)
def test_bad_settings_claim_no_folder(tmp_path, capsys, option, value):
    assert main([*COMMAND, option, value, "--out", str(tmp_path / "out")]) == 2
    assert option[2:] in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("old, new", [("Chicken", "Poker"), ("treatment", "room")])
def test_plays_must_name_the_papers_games(tmp_path, old, new):
    (tmp_path / "plays.csv").write_text(PLAYS.replace(old, new))
    with pytest.raises(ValueError, match="treatment"):
        data.read_people(tmp_path / "plays.csv")

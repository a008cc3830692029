import json
import re

import pandas as pd
import pytest

from axelrod_ewa import MixedStrategy, load, read_plays, strategy_frequencies
from axelrod_ewa.cli.fit_reading import account
from axelrod_ewa.cli.main import main
from axelrod_ewa.lab import SIMULATED_PLAYS
from tests.lab.reading.samples import LAYOUTS
from tests.lab.subjects import about_subjects

QUICK = ["--pairs", "100", "--resamples", "8", "--folds", "2", "--workers", "1"]


@pytest.fixture
def coded(tmp_path):
    table = (
        pd.read_csv(SIMULATED_PLAYS).query("subject <= 8 and period <= 40").drop(columns="payoff")
    )
    table["action"] = (table.action == "C").astype(int)
    table["treatment"] = ["=1+1" if subject <= 4 else "$x^$" for subject in table.subject]
    table.rename(columns={"subject": "id"}).to_csv(tmp_path / "plays.csv", sep=";", index=False)
    return ["fit", str(tmp_path / "plays.csv"), "--subject", "id", "--out", str(tmp_path / "out")]


def test_does_all_three_and_keeps_text_as_text(coded, tmp_path, capsys):
    games = ["--game", "=1+1=3,1,4,2", "--game", "$x^$=prisoners-dilemma"]
    assert main([*coded, "--cooperate", "1", *games, *QUICK, "--json", "--with-subjects"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["scores"][0]["rule"] == "automata"
    assert {row["treatment"] for row in result["distances"]} == {"=1+1", "$x^$"}
    saved = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"shares.png", "comparison.png", "held-out.png", "estimates.csv"} <= saved
    assert list(load(tmp_path / "out/frequencies.npz")) == ["$x^$", "=1+1"]
    assert load(tmp_path / "out/comparison.npz").games["=1+1"].row == ((3, 1), (4, 2))
    assert load(tmp_path / "out/fit.npz").rule.cluster_length == 20
    assert "\n'=1+1," in (tmp_path / "out/posteriors.csv").read_text()


def test_fits_the_rules_named_and_keeps_its_work_but_nothing_about_a_single_subject(
    tmp_path, capsys
):
    table = pd.read_csv(SIMULATED_PLAYS).query("subject <= 14 and period <= 13")
    table = table.assign(subject=table.subject.map("person{}".format), age=table.subject % 3 + 0.25)
    table = table.assign(partner=table.partner.map("person{}".format))
    files = [str(tmp_path / f"{name}.csv") for name in table.subject.unique()]
    for file, (_, rows) in zip(files, table.groupby("subject", sort=False), strict=True):
        rows.to_csv(file, index=False)
    options = "--strategies ALLD TFT --select bic --rules TFT actions --covariates age --starts 1"
    options += " --simulate --json --where"
    command = ["fit", *files, *options.split(), f"subject={','.join(table.subject.unique())}"]
    assert main([*command, *QUICK, "--out", str(tmp_path / "out")]) == 0
    scores = json.loads(capsys.readouterr().out)["scores"]
    assert {row["rule"] for row in scores} == {"TFT", "actions"}
    assert list((tmp_path / "out/chunks/rules").rglob("chunk-*.npz"))
    assert about_subjects(tmp_path / "out", "person", {14, 7, len(table)}) == []
    assert "age" not in pd.read_csv(tmp_path / "out/simulated.csv")
    assert read_plays(tmp_path / "out/simulated.csv").subject.nunique() == 14


def test_a_simulation_does_not_repeat_real_partners_unasked(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("subject,period,action,other_action\n1,1,C,D\n2,1,C,D\n")
    assert main(["fit", str(tmp_path / "a.csv"), "--simulate", "--out", str(tmp_path / "out")]) == 2
    assert "would save their real moves" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "which is cooperation"),
        (["--cooperate", "1", "--game", "chess"], "unknown game"),
        (["--cooperate", "1", "--game", "chicken", "stag-hunt"], "TREATMENT=GAME"),
        (["--cooperate", "1", "--pairs", "0"], "pairs"),
        (["--cooperate", "1", "--covariates", "age"], "no column 'age'"),
        (["--cooperate", "1", "--fixed", "tremble"], "NAME=VALUE"),
        (["--cooperate", "1", "--game", "chicken", "--hold", "speed"], "parameter to hold"),
    ],
)
def test_bad_input_claims_no_folder(coded, tmp_path, capsys, options, message):
    assert main([*coded, *options]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_says_what_it_understood_of_several_files_and_assumes_no_game(tmp_path, capsys):
    table = pd.read_csv(SIMULATED_PLAYS).query("subject <= 4").assign(payoff=0, action="in")
    table.loc[table.subject == 1, "action"] = "out"
    files = [str(tmp_path / name) for name in ("mon.csv", "tue.csv")]
    for file in files:
        table.to_csv(file, index=False)
    reading = ["--cooperate", "in", "enter", "--where", "period=11..19,20"]
    options = [*reading, "--strategies", "ALLD", "TFT", *QUICK, "--out", str(tmp_path / "out")]
    assert main(["fit", *files, *options]) == 0
    said = capsys.readouterr().err
    assert (
        "Read simulated: 8 subjects, each with 1 supergame of 10 periods; "
        "80 choices, 75.0% of them C; no game."
    ) in said
    assert "--game" in said
    assert set(pd.read_csv(tmp_path / "out/shares.csv").strategy) == {"ALLD", "TFT", "tremble"}
    assert not (tmp_path / "out/scores.csv").exists()


def test_says_that_otree_hides_time_outs():
    otree = read_plays(LAYOUTS / "otree_wide.csv", action="player.decision")
    assert "stores a time-out as the field's default" in account(otree, {})
    assert "time-out" not in account(read_plays(SIMULATED_PLAYS), {})


def test_suggests_options_for_missing_columns(coded, capsys):
    assert main(coded[:2]) == 2
    assert "; try --subject id\n" in capsys.readouterr().err


@pytest.mark.parametrize("others", [[], [str(SIMULATED_PLAYS)]])
def test_an_option_does_not_swallow_a_file(coded, capsys, others):
    assert main(["fit", *others, *QUICK, *coded[-2:], "--cooperate", "C", coded[1]]) == 2
    assert "before --cooperate" in capsys.readouterr().err


def test_the_help_has_the_keywords_of_read_plays(capsys):
    assert main(["fit", "--help"]) == 0
    assert re.search(r"--other-payoff +\S* +With one row", capsys.readouterr().out)


def test_the_mixtures_options(tmp_path, capsys):
    table = pd.read_csv(SIMULATED_PLAYS).query("period <= 20").drop(columns="payoff")
    table = table.assign(treatment=(table.subject - 1) // 12, age=20 + table.subject % 5)
    table.to_csv(tmp_path / "plays.csv", index=False)
    options = "--strategies ALLD SGRIM M=1,1,p,1,p --covariates age --pooled shares chances"
    options += " --trembles strategy --fixed ALLD.tremble=0.1 --starts 2 --test-fit --simulate"
    command = ["fit", str(tmp_path / "plays.csv"), "--out", str(tmp_path / "out"), *QUICK]
    assert main([*command, *options.split(), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    plays = read_plays(table, keep="age")
    wanted = strategy_frequencies(
        plays,
        ["ALLD", "SGRIM", MixedStrategy([1, 1, "p", 1, "p"], name="M")],
        by="treatment",
        covariates="age",
        pooled=["shares", "chances"],
        trembles="strategy",
        fixed={"ALLD tremble": 0.1},
        starts=2,
    )
    ours = {row["strategy"]: row["estimate"] for row in result["shares"] if row["treatment"] == 1}
    assert ours == pytest.approx(wanted[1].parameters.to_dict())
    assert (len(result["coefficients"]), len(result["tests"])) == (8, 8)
    assert len(read_plays(tmp_path / "out/simulated.csv")) == len(plays)

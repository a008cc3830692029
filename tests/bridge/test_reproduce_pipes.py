import json
from collections import Counter

import pytest

from axelrod_ewa.cli.main import main
from axelrod_ewa.papers.pipes.report import report_from
from axelrod_ewa.runs.files import load_table

SMALL = ["reproduce", "pipes", "--runs", "10", "--games", "200"]


def test_the_command_reports_resumes_and_redraws(tmp_path, capsys, monkeypatch):
    assert main([*SMALL, "--out", str(tmp_path), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    claims = printed["claims"]
    assert Counter(printed["tally"]) == Counter(each["verdict"] for each in claims)
    assert [each["verdict"] for each in claims if "149.66" in each["claim"]] == ["unclear"]
    page = (tmp_path / "report.html").read_text()
    assert "not the thesis&#39;s scale" in page
    assert page.count("data:image/png") == 11
    for number in range(3, 13):
        assert (tmp_path / "figures" / f"figure-{number}.pdf").stat().st_size > 1000
    assert len(load_table(tmp_path / "data" / "reinforcement.csv")) == 22 * 10

    # Drawing is slow, and has been checked above.
    monkeypatch.setattr("axelrod_ewa.papers.pipes.report.write_report", lambda *_: "report")
    saved = {file: file.read_bytes() for file in (tmp_path / "data").iterdir()}
    for file in [*saved, *tmp_path.glob("chunks/*/chunk-1*.npz")]:
        file.unlink()
    assert main([*SMALL, "--out", str(tmp_path), "--workers", "1"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].startswith(f"Of {len(claims)} claims, ")
    assert {file: file.read_bytes() for file in saved} == saved
    assert [claim.verdict for claim in report_from(tmp_path)[1]] == [c["verdict"] for c in claims]

    assert main([*SMALL, "--out", str(tmp_path), "--seed", "1"]) == 2
    assert "seed was 0" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--full", "--games", "5"], "either"),
        (["--runs", "1"], "runs must be"),
        (["--games", "0"], "games must be"),
        (["--seed", "-1"], "seed must be"),
    ],
)
def test_bad_options_leave_no_folder(options, message, tmp_path, capsys):
    assert main(["reproduce", "pipes", *options, "--out", str(tmp_path / "out")]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()

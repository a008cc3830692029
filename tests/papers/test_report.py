import re

import pandas as pd
import pytest

from axelrod_ewa.papers.claims import Claim, Estimate, Range
from axelrod_ewa.papers.report import Introduction, Section, load_data, save_data, write_report
from axelrod_ewa.papers.summary import ON_FAILURE, json_fields, main_results, terminal_text
from axelrod_ewa.plots.style import panels


def test_the_report_stands_alone_and_keeps_text_as_text(tmp_path):
    claims = [Claim("<b>", "=1+1", "<b>", Range(low=1), Estimate.exact(0), "<b>")]
    table = pd.DataFrame({"<b>": ["<b>"]})
    section = Section("figure-1", 'a"b <b>', "one\n\n<b>", lambda: panels()[0], table)
    introduction = Introduction(*["<b>"] * 4)
    page = write_report(tmp_path, introduction, claims, [section]).read_text(encoding="utf-8")
    assert "<b>" not in page
    assert '<tr class="fails">' in page
    assert {link[0] for link in re.findall(r'(?:src|href)="(#|data:|.)', page)} == {"#", "d"}
    assert "'=1+1" in (tmp_path / "claims.csv").read_text(encoding="utf-8")
    assert sorted(file.suffix for file in (tmp_path / "figures").iterdir()) == [".pdf", ".png"]


def claim(verdict, main_result=""):
    ours = {"holds": Estimate(3, 2, 4), "fails": Estimate.exact(0), "unclear": Estimate(1, 0, 2)}
    return Claim("Figure 1", f"One that {verdict}", "Pairs", Range(1), ours[verdict], main_result)


@pytest.mark.parametrize(
    "verdicts, overall",
    [
        ("holds holds", "holds"),
        ("fails fails", "fails"),
        ("unclear", "unclear"),
        ("fails holds unclear", "holds in part"),
        ("holds unclear", "holds where clear"),
        ("unclear fails", "fails where clear"),
    ],
)
def test_a_main_result_follows_its_own_claims(verdicts, overall):
    claims = [claim("fails"), *(claim(verdict, "Result") for verdict in verdicts.split())]
    assert [result.verdict for result in main_results(claims)] == [overall]


def test_the_report_opens_and_the_terminal_ends_with_the_finding(tmp_path):
    claims = [claim("holds", "Result"), claim("fails", "Result"), claim("holds")]
    tally = "Of 3 claims, 2 hold, 1 fails and 0 are unclear."
    report = write_report(tmp_path, Introduction("Title", "Model", "Scale", "Terms"), claims, [])
    page = report.read_text(encoding="utf-8")
    opening = page[page.index("<p>Model") : page.index("<p>Terms")]
    for text in (tally, ON_FAILURE, "Scale", "1 of 2", "One that fails", "holds in part"):
        assert text in opening
    assert "One that holds" not in opening
    assert terminal_text(claims, "Scale", report).splitlines()[-1] == f"{tally} {ON_FAILURE}"
    assert json_fields(claims, report)["tally"] == {"holds": 2, "fails": 1, "unclear": 0}


def test_data_comes_back_as_saved(tmp_path):
    table = pd.DataFrame({"name": ["=1+1"], "value": [0.1 + 0.2]})
    save_data(tmp_path, {"runs": table})
    pd.testing.assert_frame_equal(load_data(tmp_path, ["runs"])["runs"], table)

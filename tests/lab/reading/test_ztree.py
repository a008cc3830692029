"""z-Tree's own output."""

import re

import pandas as pd
import pytest

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    BASE,
    LAYOUTS,
    ZTREE,
    moves,
)


def test_ztree_with_practice_other_runs_and_moved_columns(saved):
    raw = (LAYOUTS / "ztree_raw.xls").read_text()
    quiz = "990101_0900\t1\tsubjects\tPeriod\tSubject\tAnswer\n990101_0900\t1\tsubjects\t1\t1\t7\n"
    practice = "".join(raw.splitlines(True)[:7]).replace("subjects\t1", "subjects\t0")
    moved = re.sub(r"(subjects(?:\t\w+){3})(\t\w+)(\t\w+)", r"\1\3\2", raw)
    runs = [
        text.replace("0900\t1", f"0900\t{run}") for run, text in [(2, practice + raw), (10, moved)]
    ]
    with pytest.warns(UserWarning, match="4 choices in z-Tree's practice"):
        plays = read_plays(saved(quiz * 60 + "".join(runs), "990101_0900.xls"), **ZTREE)
    assert moves(plays) == [each * 2 for each in BASE]
    assert list(plays.payoff[:8]) == [6, 0, 4, 6] * 2


def test_ztree_saved_again_by_excel(tmp_path):
    cells = pd.read_csv(LAYOUTS / "ztree_raw.xls", sep="\t", names=range(10))
    cells.to_excel(tmp_path / "z.xlsx", header=False, index=False)
    cells.to_csv(tmp_path / "z.csv", header=False, index=False, sep=";")
    for name in ("z.xlsx", "z.csv"):
        assert moves(read_plays(tmp_path / name, **ZTREE)) == BASE

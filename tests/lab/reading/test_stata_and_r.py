"""The files of Stata and of R."""

import pandas as pd
import pytest
import rdata

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    BASE,
    LAYOUTS,
    PAIRED,
    STATA,
    base,
    moves,
)


@pytest.mark.parametrize("cooperate", [1, ["Cooperate", 1]])
def test_stata_labels(cooperate):
    plays = read_plays(LAYOUTS / "labelled.dta", **STATA, cooperate=cooperate)
    assert list(plays.supergame.cat.categories) == ["Practice", "2", "3", "4"]
    assert moves(plays) == moves(plays, "other_action") == ["DDDDCCCC"] * 2


def test_stata_labels_in_where_and_in_ids():
    for first in (1, "Practice"):
        plays = read_plays(
            LAYOUTS / "labelled.dta", **STATA, cooperate=1, defect=0, where={"match": first}
        )
        assert moves(plays) == ["DD"] * 2
    plays = read_plays(LAYOUTS / "labelled.dta", **STATA | {"subject": "room"}, cooperate=1)
    assert set(plays.subject) == {"Other (1)", "Other (2)"}


def test_a_pandas_that_hides_the_label_sets_is_blamed_and_not_the_file(monkeypatch):
    value_labels = pd.io.stata.StataReader.value_labels

    def forgetting(reader):
        found = value_labels(reader)
        del reader._lbllist
        return found

    monkeypatch.setattr(pd.io.stata.StataReader, "value_labels", forgetting)
    with pytest.raises(ValueError, match=r"^pandas \S+ does not say which value labels"):
        read_plays(LAYOUTS / "labelled.dta", **STATA, cooperate=1)


def test_a_scaled_column_is_a_covariate():
    scaled = read_plays(LAYOUTS / "scaled_column.rds", keep="m").m
    assert list(scaled) == pytest.approx([-(1.25**0.5), 0, 1.25**0.5] * 2)


def test_r_files(tmp_path):
    table = base().astype({"choice": object}).astype({"choice": "category"})
    rdata.write_rds(tmp_path / "plays.rds", table)
    rdata.write_rda(tmp_path / "two.rda", {"pilot": table.head(4), "main": table, "n": 4})
    assert moves(read_plays(tmp_path / "plays.rds", **PAIRED)) == BASE
    assert moves(read_plays(tmp_path / "two.rda", **PAIRED, sheet="main")) == BASE
    with pytest.raises(ValueError, match=r"\['pilot', 'main'\]; choose one with sheet"):
        read_plays(tmp_path / "two.rda", **PAIRED)

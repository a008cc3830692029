"""Text whose cells are separated by spaces."""

import pytest
from pandas.testing import assert_frame_equal

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    PAIRED,
    base,
)

UNTIDY = base().assign(note=["", "too slow"] * 8, seen="2020-01-01 10:00", **{"Total gain": 9})
SPACINGS = {
    "single": base().to_csv(sep=" ", index=False),
    "double": base().to_csv(sep=" ", index=False).replace(" ", "  "),
    "quoted": UNTIDY.to_csv(sep=" ", index=False, quoting=1),
    "R's row names": base().rename(str).to_csv(sep=" ", quoting=2).removeprefix('"" '),
    "wide gaps in the header alone": "  ".join([*base(), "Total gain\n"])
    + base().assign(gain=9).to_csv(sep=" ", index=False, header=False),
    "printed": base().to_string(),
    "ruled": base().to_string(index=False).replace("\n", "\n--- ----\n", 1),
    "blanks and spaces in cells": UNTIDY[[*UNTIDY.columns[::-1]]].to_string(index=False),
    "title with commas": "Pilot, day 1, room 2\n" + base().to_string(index=False),
    "joined": base().head(8).to_string(index=False) + "\n" + base().tail(8).to_string(index=False),
}


@pytest.mark.parametrize("spacing", SPACINGS)
def test_spaces(saved, spacing):
    assert_frame_equal(read_plays(saved(SPACINGS[spacing]), **PAIRED), read_plays(base(), **PAIRED))


def test_spaces_that_do_not_show_a_missing_cell(saved):
    with pytest.raises(ValueError, match="row 4: 4 cells under the 5 names"):
        read_plays(saved(SPACINGS["single"].replace("3 2 1 D", "3 1 D")), **PAIRED)


def test_spaces_in_a_name_and_in_another_columns_cells(saved):
    rows = [f"1  {period}  1  1 0  0  1" for period in range(1, 5)]
    text = "\n".join(["subject  period  Sure now  at  action  other_action", *rows])
    with pytest.raises(ValueError, match="7 cells under the 6 names"):
        read_plays(saved(text), cooperate=0)


@pytest.mark.parametrize("gap", [" ", "  "])
@pytest.mark.parametrize("note", [0, 2, 6])
def test_an_empty_column_that_makes_up_for_a_cell_with_a_space(saved, gap, note):
    rows = [["subject", "period", "room", "action", "other_action", "sure"]]
    rows += [["1", str(period), "Lab 1", "0", "1", "0"] for period in range(1, 13)]
    for row in rows:
        row.insert(note, "" if row[0] == "1" else "note")
    with pytest.raises(ValueError, match="an empty column"):
        read_plays(saved("\n".join(map(gap.join, rows))), cooperate=0)


def test_a_name_of_two_words_that_makes_up_for_a_cell_of_two(saved):
    table = base().assign(arm="low pay", **{"Total gain": 9, "long name here": "a b c"})
    text = table[["id", "choice", "arm", "Total gain", "round", "pair", "long name here"]]
    with pytest.raises(ValueError, match="a cell with a space in it"):
        read_plays(saved(text.to_string(index=False)), **PAIRED, treatment="arm")


@pytest.mark.parametrize(
    "row",
    ["1 {} C D x ", "1 {:3} Cooperate Defect pilot", "1  {}  C  D  pilot", "1 {:2} C D pilot"],
)
def test_spare_spaces_that_hide_no_cell(saved, row):
    rows = ["subject period action other_action room", *map(row.format, range(1, 13))]
    assert list(read_plays(saved("\n".join(rows))).other_action) == ["D"] * 12

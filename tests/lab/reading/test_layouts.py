"""What holds for every format: the play read, its words, several files, and advice."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    BASE,
    LAYOUTS,
    LISTED,
    PAIRED,
    SPACED,
    WIDE,
    ZTREE,
    R,
    base,
    moves,
)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("ztree_raw.xls", ZTREE),
        ("space_aligned.dat", SPACED | {"partner": "Part"}),
        ("space_aligned.dat", SPACED | {"other_action": "Their Move"}),
        ("plays.RData", R),
        ("moves_in_a_cell.csv", LISTED),
        ("two_games.csv", PAIRED | {"where": {"game": "SH"}, "cooperate": "in"}),
        ("two_games.csv", PAIRED | {"where": {"Game": ["bos"]}, "cooperate": ["in", "teal"]}),
        ("role_names.csv", PAIRED | {"seat": "role", "row": "teal", "cooperate": "teal"}),
    ],
)
def test_the_base_play(name, keywords):
    plays = read_plays(LAYOUTS / name, **keywords)
    assert moves(plays) == BASE
    assert moves(plays, "other_action") == [BASE[1], BASE[0], BASE[3], BASE[2]]


@pytest.mark.parametrize(
    "name",
    [
        "workspace_with_table.RData",
        "workspace_with_function.RData",
        "scaled_column.rds",
        "factor_with_na_level.rds",
        "row_names_tabs.txt",
    ],
)
def test_what_r_writes_beside_the_plays(name):
    assert moves(read_plays(LAYOUTS / name)) == ["CDC", "DCC"]


def test_a_separator_after_each_row_is_not_taken_for_row_names(saved):
    with pytest.raises(ValueError, match="not one table"):
        read_plays(saved("subject,period,action,other_action\n1,1,C,D,\n2,1,D,C,\n"))


@pytest.mark.parametrize("total", ["Total,,,,39", "Sum,40,,,39", ",,9,9,39\n\nSource: our own lab"])
def test_rows_below_the_table_are_left_out_with_a_word(saved, total):
    text = (LAYOUTS / "closing_total.csv").read_text()
    with pytest.warns(UserWarning, match="left out row 18"):
        assert moves(read_plays(saved(text.replace("Total,,,,39", total)))) == BASE
    with pytest.raises(ValueError, match="row 18: period must be"):
        read_plays(saved(text.replace("Total,,,,39", "4,,C,D,0")))


def test_new_partners_in_each_round_are_suggested():
    with pytest.raises(ValueError, match="partner='opponent'") as refusal:
        read_plays(LAYOUTS / "strangers_by_opponent.csv")
    with pytest.warns(UserWarning, match="partners are new"):
        plays = read_plays(LAYOUTS / "strangers_by_opponent.csv", **refusal.value.keywords)
    assert (moves(plays), set(plays.period)) == (BASE, {1})


def test_places_in_a_pair_are_suggested_with_the_pair():
    table = pd.DataFrame({"player": [1, 2] * 3, "pair": [1, 1, 2, 2, 3, 3], "t": 1, "move": "C"})
    with pytest.raises(ValueError, match=r"subject=\['pair', 'player'\]"):
        read_plays(table)


def test_each_game_has_its_own_words():
    keywords = PAIRED | {"treatment": "game", "cooperate": ["in", "teal"]}
    assert moves(read_plays(LAYOUTS / "two_games.csv", **keywords)) == BASE * 2
    with pytest.raises(ValueError, match="a third action"):
        read_plays(LAYOUTS / "two_games.csv", **keywords | {"cooperate": ["in", "tael"]})
    untidy = base().replace({"C": "in", "D": "out"})
    untidy.loc[[0, 2], "choice"] = "enter", "timeout"
    with pytest.raises(ValueError, match="both 'timeout' and 'out'"):
        read_plays(untidy, **PAIRED, cooperate=["in", "enter"])


@pytest.mark.parametrize("cooperate", [1, ["coop", 1]])
def test_columns_coded_differently(cooperate):
    keywords = {"subject": "id", "action": "my.decision", "last_other_action": "other.decision1"}
    plays = read_plays(LAYOUTS / "mixed_coding.csv", **keywords, cooperate=cooperate)
    assert moves(plays) == BASE
    assert moves(plays, "other_action") == ["CDC?", "CCD?", "CCD?", "DDC?"]
    for unsaid in (None, "coop"):
        with pytest.raises(ValueError, match=r"\['0', '1'\]"):
            read_plays(LAYOUTS / "mixed_coding.csv", **keywords, cooperate=unsaid)


@pytest.mark.parametrize(
    ("row", "message"), [(None, "say which is the row"), ("red", "row is 'red', but")]
)
def test_seats_are_not_guessed(row, message):
    with pytest.raises(ValueError, match=message):
        read_plays(LAYOUTS / "role_names.csv", **PAIRED, seat="role", row=row, cooperate="teal")


def test_a_log_of_one_subject(saved):
    keywords = {"period": "round", "action": "participant_move", "other_action": "bot_move"}
    keywords |= {"cooperate": "A", "where": {"trial_type": "decision"}}
    assert moves(read_plays(LAYOUTS / "event_log.csv", **keywords)) == ["CCDCDD"]
    log = (LAYOUTS / "event_log.csv").read_text()
    files = [saved(log, "ann.csv"), saved(log.replace("1,A,A", "1,B,A"), "bob.csv")]
    plays = read_plays(files, **keywords)
    assert (moves(plays), set(plays.subject)) == (["CCDCDD", "DCDCDD"], {"ann", "bob"})


def test_a_file_for_each_session_or_subject(saved):
    text = base().to_csv(index=False)
    sessions = [saved(text, "mon.csv"), saved(text.upper().replace(",", ";"), "tue.csv")]
    plays = read_plays(sessions, **PAIRED)
    assert (moves(plays), set(plays.session)) == (BASE * 2, {"mon", "tue"})
    subjects = [saved(rows.to_csv(), f"{id}.csv") for id, rows in base().groupby("id")]
    assert_frame_equal(read_plays(subjects, **PAIRED), read_plays(base(), **PAIRED))
    for other, message in [
        (sessions[0], "listed twice"),
        (saved(text.replace("choice", "move"), "a.csv"), "a.csv: there is no column 'choice'"),
        (saved(text.replace("3,2,1,D", "3,2,1,X"), "b.csv"), "row 4 of b.csv: choice is 'X'"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_plays([sessions[0], other], **PAIRED)


@pytest.mark.parametrize(
    ("name", "opening", "message"),
    [
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "Excel 97"),
        ("a.sav", b"$FL2@(#)", "SPSS"),
        ("a.csv", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("a.csv", b"\n<!DOCTYPE html>", "web page"),
        ("a.json", b'[\n {"id": 1}]', "JSON"),
        ("a.zip", b"PK\x03\x04", "archive"),
        ("a.sbj", b"Subject\t1\t2", "questionnaire"),
        ("a.rds", b"id,round", "not a readable R file"),
    ],
)
def test_other_files_are_named(saved, name, opening, message):
    with pytest.raises(ValueError, match=message):
        read_plays(saved(opening, name))


@pytest.mark.parametrize(
    ("name", "cooperate", "played"),
    [
        ("plays.RData", 1, BASE),
        ("space_aligned.dat", 0, BASE),
        ("ztree_raw.xls", 1, BASE),
        ("mixed_coding.csv", 1, BASE),
        ("long_comments.csv", None, BASE),
        ("game_contradicts_payoff.csv", "in", BASE),
        ("event_log.csv", "A", ["CCDCDD"]),
        ("otree_wide.csv", None, WIDE),
        ("wide_suffix.csv", None, WIDE),
    ],
)
def test_the_suggested_call_works(name, cooperate, played):
    with pytest.raises(ValueError, match=r"the columns are .*try read_plays") as refusal:
        read_plays(LAYOUTS / name)
    keywords = refusal.value.keywords
    assert all(f"{role}={column!r}" in str(refusal.value) for role, column in keywords.items())
    if name == "event_log.csv":
        keywords |= {"where": {"trial_type": "decision"}}
    assert moves(read_plays(LAYOUTS / name, **keywords, cooperate=cooperate)) == played

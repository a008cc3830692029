import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from axelrod_ewa import read_plays

CLEAN = """\
id,game,round,move,seen,mate,pair,ip
1,1,1,C,D,2,7,x
1,1,2,D,D,2,7,x
1,1,3,D,C,2,7,x
2,1,1,D,C,1,7,x
2,1,2,D,D,1,7,x
2,1,3,C,D,1,7,x
1,2,1,C,C,2,8,x
2,2,1,C,C,1,8,x
"""
COLUMNS = {"subject": "id", "supergame": "game", "period": "round", "action": "move"}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "plays.csv"
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return read_plays(path, **COLUMNS | (options or {"other_action": "seen"}))

    return read


def table():
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    return pd.DataFrame(rows, columns=header)


def spelled(plays, column):
    return "".join(plays[column].astype(object).fillna("?"))


@pytest.mark.parametrize("how", [{"other_action": "seen"}, {"partner": "mate"}, {"group": "pair"}])
def test_finds_the_partners_move(read, how):
    plays = read(CLEAN, **how)
    assert list(plays.subject) == [1, 1, 1, 1, 2, 2, 2, 2]
    assert list(plays.period) == [1, 2, 3, 1] * 2
    assert spelled(plays, "action") == "CDDCDDCC"
    assert spelled(plays, "other_action") == "DDCCCDDC"
    assert "x" not in plays.to_numpy()


SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "upper case": CLEAN.upper(),
    "mixed case": CLEAN.replace("C", "c", 3),
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "empty rows": "\n" + CLEAN.replace("x\n", "x\n\n,,,,,,,\n"),
    "title": 'Session 3; "pilot, move by round\n\n' + CLEAN,
    "quoted": "\n".join('"' + line.replace(",", '", "') + '"' for line in CLEAN.splitlines()),
    "words": CLEAN.replace("C", "Cooperate").replace("D", "defect"),
    "floats": CLEAN.replace("1,", "1.0,"),
    "joined files": CLEAN.replace("1,2,1,C", CLEAN.splitlines()[0] + "\n1,2,1,C"),
    "all at once": "\ufeffTitle;;\r\n"
    + CLEAN.lower().replace(",", " ; ").replace("\n", "\r\n\r\n"),
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_files_as_people_save_them(read, variant):
    assert_frame_equal(read(SAVED_AS[variant]), read(CLEAN))


def test_workbooks_and_stata_files(read, tmp_path):
    numeric = table().astype({"id": "float32", "game": int, "round": int, "mate": float})
    numeric.to_stata(tmp_path / "plays.dta", write_index=False)
    with pd.ExcelWriter(tmp_path / "plays.xlsx") as book:
        pd.DataFrame({"notes": ["id"]}).to_excel(book, sheet_name="Notes")
        numeric.to_excel(book, sheet_name="Data", startrow=2, startcol=1, index=False)
    for name in ("plays.dta", "plays.xlsx"):
        plays = read_plays(tmp_path / name, **COLUMNS, partner="mate")
        assert_frame_equal(plays, read(CLEAN, partner="mate"))


def test_asks_which_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "plays.xlsx") as book:
        table().to_excel(book, sheet_name="One")
        table().head(6).to_excel(book, sheet_name="Two")
    with pytest.raises(ValueError, match="choose one with sheet"):
        read_plays(tmp_path / "plays.xlsx", **COLUMNS, group="pair")
    assert len(read_plays(tmp_path / "plays.xlsx", **COLUMNS, group="pair", sheet="two")) == 6


@settings(max_examples=5)
@given(st.permutations(range(8)), st.integers(0, 1))
def test_row_order_and_first_period_do_not_matter(order, origin):
    moved = table().iloc[order].assign(round=lambda rows: rows["round"].astype(int) - 1 + origin)
    assert_frame_equal(*(read_plays(each, **COLUMNS, group="pair") for each in (moved, table())))


def test_ids_may_repeat_across_sessions_and_treatments_are_kept():
    both = pd.concat([table().assign(day="1.1", arm="a"), table().assign(day="1.10", arm="a")])
    plays = read_plays(both, **COLUMNS, group="pair", session="day", treatment=["arm", "ip"])
    assert set(plays.session) == {"1.1", "1.10"}
    assert set(plays.treatment) == {"a/x"}
    with pytest.raises(ValueError, match=r"duplicate.*name the session"):
        read_plays(both, **COLUMNS, group="pair")


def test_supergames_sort_as_people_count():
    named = table().replace({"game": {"1": "game 9", "2": "game 10"}})
    assert read_plays(named, **COLUMNS, group="pair").supergame[0] == "game 9"


def test_one_row_a_pair(read):
    plays = read_plays(
        table().query("id == '1'"), **COLUMNS, other_subject="mate", other_action="seen"
    )
    assert list(plays.seat) == ["row"] * 4 + ["column"] * 4
    assert_frame_equal(plays.drop(columns="seat"), read(CLEAN, partner="mate"))


def test_the_partner_sees_the_executed_move():
    noisy = table().assign(done=list("DDDDDCCD"))
    plays = read_plays(noisy, **COLUMNS, executed="done", group="pair")
    assert spelled(plays, "action") == "CDDCDDCC"
    assert spelled(plays, "executed") == "DDDCDDCD"
    assert spelled(plays, "other_action") == "DDCDDDDC"


def test_lagged_columns_ignore_what_stands_in_the_first_period():
    lagged = table().assign(mine=["", "D", "D", "NA", "D", "D", "-9", "C"], theirs=list(".DD.CD.."))
    plays = read_plays(lagged, **COLUMNS, last_action="mine", last_other_action="theirs")
    assert spelled(plays, "executed") == "DD??DD??"
    assert spelled(plays, "other_action") == "DD??CD??"


def test_an_otree_export_with_unreached_rounds_and_a_demo():
    rows = [
        (code, session, 1, number, 1 + (number > 2), move, "10.0.0.1")
        for code, session, moves in [
            ("a1", "s", [1, 0, 1, 1, None]),
            ("b2", "s", [0, 0, 1, None, None]),
            ("e5", "s", [None] * 5),
            ("c3", "demo", [None] * 5),
            ("d4", "demo", [None] * 5),
        ]
        for number, move in enumerate(moves, 1)
    ]
    header = """participant.code session.code group.id_in_subsession subsession.round_number
        subsession.match player.cooperate participant.ip_address"""
    export = pd.DataFrame(rows, columns=header.split())
    plays = read_plays(
        export, action="player.cooperate", supergame="subsession.match", cooperate=True
    )
    assert list(plays.period) == [1, 2, 1, 1, 2, 1]
    assert spelled(plays, "action") == "CDCDDC"
    assert spelled(plays, "other_action") == "DDCCDC"
    assert "10.0.0.1" not in plays.to_numpy()


@pytest.mark.parametrize(("c", "d"), [("1", "0"), ("0", "1"), ("2", "1"), ("A", "B"), ("U", "D")])
def test_never_guesses_which_value_is_cooperation(read, c, d):
    coded = table().replace({"move": {"C": c, "D": d}})
    with pytest.raises(ValueError, match="say which is cooperation"):
        read_plays(coded, **COLUMNS, group="pair")
    assert_frame_equal(
        read_plays(coded, **COLUMNS, group="pair", cooperate=c), read(CLEAN, group="pair")
    )


@pytest.mark.parametrize(
    ("old", "new", "options", "message"),
    [
        ("1,1,2,D,D,2,7,x\n", "", {}, "row 3: a gap.*no period 2"),
        ("2,1,1,D,C,1,7,x\n", "", {}, "row 5: a gap.*no period 1"),
        ("1,1,3,D", "1,1,2,D", {}, "row 4: duplicate of row 3"),
        ("1,1,3,D", "1,1,3,X", {}, "row 4: move is 'X', a third action"),
        ("1,1,3,D", "1,1,3,", {}, "row 4: a gap: move is empty"),
        ("1,1,3,D,C", "1,1,3,D,", {}, "row 4: a gap: seen is empty"),
        ("1,1,3,D", ",1,3,D", {}, "row 4: a gap: id is empty"),
        ("1,1,3,D", "1,1,2.5,D", {}, "row 4: round must be a whole number"),
        ("1,1,3,D", "1,1,3,D,D", {}, "line 4"),
        ("2,2,1,C,C,1,8,x\n", "2,2,1", {}, "row 9: a gap"),
        ("2,2,1,C,C,1,8,x\n", "", {"group": "pair"}, "row 8: group 8 needs 2 subjects"),
        ("2,2,1,C,C,1,8,x\n", "", {"partner": "mate"}, "row 8: partner 2 has no row"),
        ("2,2,1,C,C,1", "2,2,1,C,C,2", {"partner": "mate"}, "not each other's partners"),
        ("1,1,2,D,D", "1,1,2,D,C", {"group": "pair", "other_action": "seen"}, "row 3.*own row 6"),
        ("seen,mate", "seen,seen", {}, "more than one column 'seen'"),
        ("seen", "other", {}, "no column 'seen'.*'other'"),
        ("", "", {"cooperate": "c"}, "one of other_action"),
        ("", "", {"group": "pair", "cooperate": 1}, "cooperate is '1', but"),
        ("", "", {"other_action": "move"}, "the same column"),
        (CLEAN, "", {}, "no header"),
        (CLEAN, CLEAN.splitlines()[0], {}, "no rows"),
    ],
)
def test_faults_are_named(read, old, new, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN.replace(old, new), **options)


def test_rows_are_counted_as_the_file_counts_them(read):
    with pytest.raises(ValueError, match="row 7: move is 'X'"):
        read("Title\n\n" + CLEAN.replace("1,1,3,D", "\n1,1,3,X"))


def test_new_partners_need_a_supergame():
    rows = {"subject": [1, 2, 3, 4] * 2, "period": np.repeat([1, 2], 4), "action": "C"}
    with pytest.raises(ValueError, match="changes partner"):
        read_plays(pd.DataFrame(rows | {"group": [1, 1, 2, 2, 1, 2, 1, 2]}))


def test_other_encodings_are_named_not_guessed(read):
    text = CLEAN.replace("x", "é")
    with pytest.raises(ValueError, match="name its encoding"):
        read(text.encode("cp1252"))
    assert_frame_equal(
        read(text.encode("utf-16"), other_action="seen", encoding="utf-16"), read(CLEAN)
    )


def test_labels_with_decimal_commas_and_accents():
    for spellings, label in [(["1,5", "1.5"], 1.5), (["caf\u00e9", "cafe\u0301"], "caf\u00e9")]:
        plays = read_plays(table().assign(treatment=spellings * 4), **COLUMNS, group="pair")
        assert set(plays.treatment) == {label}


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("name", ["plays.xlsx", "plays.dta"])
def test_damaged_files(tmp_path, name):
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(ValueError, match="is not a readable"):
        read_plays(tmp_path / name)


def test_the_full_dal_bo_frechette_file(shared):
    folder = shared / "lab-data"
    columns = {"subject": "id", "supergame": "match", "period": "round", "action": "coop"}
    plays = read_plays(folder / "dalbo_frechette_2011.csv", **columns, group="group", cooperate=1)
    assert (len(plays), plays.subject.nunique()) == (37_042, 266)
    # The late sample lists the partner's move itself.
    decisions = plays.groupby("subject").cumcount() + 1
    late = plays[decisions.groupby([plays.subject, plays.supergame]).transform("min") > 110]
    listed = pd.read_csv(folder / "dalbo_frechette_2011_late.csv")
    assert np.array_equal(
        pd.crosstab(late.action, late.other_action),
        pd.crosstab(listed.choice, listed["other.choice"]),
    )


def test_other_columns_are_kept_by_name():
    table = pd.DataFrame(
        [
            (2, 1, 2, "C", "31", "f"),
            (1, 2, 1, "D", "", "m"),
            (1, 2, 2, "C", "", "m"),
            (2, 1, 1, "C", "31", "f"),
        ],
        columns=["subject", "partner", "period", "action", "age", "sex"],
    )
    plays = read_plays(table, keep=["age", "sex"])
    assert (list(plays.age.fillna(0)), list(plays.sex)) == ([0, 0, 31, 31], list("mmff"))
    pairs = table[table.subject == 2].assign(other_action="D")
    assert (
        list(
            read_plays(pairs, other_subject="partner", other_action="other_action", keep="age").age
        )
        == [31] * 4
    )
    with pytest.raises(ValueError, match="keep cannot name"):
        read_plays(table, keep="period")

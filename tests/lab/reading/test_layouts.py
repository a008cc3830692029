"""Invented files in the layouts that laboratories use, and untidier ones of each kind."""

import re
from pathlib import Path

import pandas as pd
import pytest
import rdata
from pandas.testing import assert_frame_equal

from axelrod_ewa import read_plays

LAYOUTS = Path(__file__).with_name("layouts")
BASE = ["CCDC", "CDCC", "DDCD", "CCDD"]
PAIRED = {"subject": "id", "group": "pair", "period": "round", "action": "choice"}
SPACED = {"subject": "Subj", "period": "Round", "action": "Own Move", "cooperate": 0}
R = {"subject": "id", "partner": "oid", "period": "round", "action": "coop", "cooperate": 1}
STATA = {"subject": "id", "supergame": "match", "action": "coop", "other_action": "ocoop"}
ZTREE = {"action": "Choice", "cooperate": 1}
OTREE = {"action": "player.cooperate", "cooperate": 1}


def moves(plays, column="action"):
    """Each subject's moves, in the order in which the estimators take them."""
    key = [name for name in ("treatment", "session", "subject") if name in plays]
    rows = plays.sort_values([*key, "supergame", "period"])
    text = rows[column].astype(object).fillna("?")
    return list(text.groupby([rows[name] for name in key]).agg("".join))


def layout(name):
    return pd.read_csv(LAYOUTS / name)


def base():
    return layout("game_contradicts_payoff.csv").replace({"in": "C", "out": "D"})


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="plays.txt"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("ztree_raw.xls", ZTREE),
        ("space_aligned.dat", SPACED | {"partner": "Part"}),
        ("space_aligned.dat", SPACED | {"other_action": "Their Move"}),
        ("plays.RData", R),
        ("two_games.csv", PAIRED | {"where": {"game": "SH"}, "cooperate": "in"}),
        ("two_games.csv", PAIRED | {"where": {"Game": ["bos"]}, "cooperate": ["in", "teal"]}),
        ("role_names.csv", PAIRED | {"seat": "role", "row": "teal", "cooperate": "teal"}),
    ],
)
def test_the_base_play(name, keywords):
    plays = read_plays(LAYOUTS / name, **keywords)
    assert moves(plays) == BASE
    assert moves(plays, "other_action") == [BASE[1], BASE[0], BASE[3], BASE[2]]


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


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"game": ["SH", "PD"]}, r"no row whose game is 'PD'.*\['BOS', 'SH'\]"),
        ({"games": "SH"}, "no column 'games' for where"),
        ({"game": "SH", "round": [7, 8]}, "no row whose round"),
        ({"game": "SH", "choice": "teal"}, "no rows of play that where keeps"),
    ],
)
def test_typos_in_where(where, message):
    with pytest.raises(ValueError, match=message):
        read_plays(LAYOUTS / "two_games.csv", **PAIRED, cooperate="in", where=where)


def test_where_compares_numbers_as_numbers():
    both = pd.concat([base().assign(delta="0.50"), base().assign(delta="0.75", choice="D")])
    assert moves(read_plays(both, **PAIRED, where={"delta": 0.5})) == BASE


def parts(*names):
    """The base play once for each name, with rounds counted on. The first part is all D."""
    table = pd.concat(
        base().assign(part=name, round=base()["round"] + 4 * at) for at, name in enumerate(names)
    )
    return table.assign(choice=table.choice.mask(table.part == names[0], "D"))


def test_a_late_part_whose_rounds_are_counted_on():
    table, twice = parts(1, 2, 3, 4), [each * 2 for each in BASE]
    assert moves(read_plays(table, **PAIRED, where={"part": 3})) == BASE
    assert moves(read_plays(table, **PAIRED, treatment="part"))[4:] == BASE * 3
    assert moves(read_plays(table, **PAIRED, supergame="part", where={"part": [2, 4]})) == twice
    assert moves(read_plays(table.query("part > 2"), **PAIRED, supergame="part")) == twice
    assert moves(read_plays(table.query("part == 3"), **PAIRED, first_period=9)) == BASE


@pytest.mark.parametrize(
    ("rows", "keywords"),
    [
        ("part == 3", {}),
        ("round > 0", {"supergame": "part", "where": {"round": range(6, 17)}}),
        ("round % 4 != 1", {"supergame": "part"}),
        ("part > 2 and (round != 9 or pair == 1)", {"supergame": "part"}),
        ("round != 9 or pair == 1", {"where": {"part": 3}}),
    ],
)
def test_a_supergame_without_its_beginning_is_refused(rows, keywords):
    with pytest.raises(ValueError, match=r"a gap before period.*first_period"):
        read_plays(parts(1, 2, 3, 4).query(rows), **PAIRED, **keywords)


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


@pytest.mark.parametrize(
    "labels",
    [
        pd.CategoricalDtype(["warm-up", "main"], ordered=True),
        pd.CategoricalDtype(["warm-up", "main"]),
        pd.CategoricalDtype([7, 3], ordered=True),
        pd.CategoricalDtype(["early", "late"], ordered=True),
    ],
)
def test_categories_order_supergames(labels):
    first, second = labels.categories
    table = pd.concat([base().assign(part=second), base().assign(part=first, choice="D")])
    for supergame in ("part", ["part", "pair"]):
        plays = read_plays(table.astype({"part": labels}), **PAIRED, supergame=supergame)
        assert moves(plays) == ["DDDD" + each for each in BASE]


def test_other_evidence_of_the_order_of_play():
    played = ["DDDD" + each for each in BASE]
    assert moves(read_plays(parts("b", "a").iloc[::-1], **PAIRED, supergame="part")) == played
    table = parts("game 2", "game 10").assign(round=lambda rows: (rows["round"] - 1) % 4)
    assert (
        moves(read_plays(table.astype({"part": "category"}), **PAIRED, supergame="part")) == played
    )
    table = table.replace({"game 2": "SH", "game 10": "BOS"})
    swapped = table.replace({"SH": "BOS", "BOS": "SH"})
    with pytest.warns(UserWarning, match="in the order of the rows"):
        assert moves(read_plays([table, swapped], **PAIRED, supergame="part")) == played * 2


def test_otree_demos_and_bots_are_no_subjects():
    with pytest.warns(UserWarning, match="6 choices in oTree's demo sessions and 6 .* bots"):
        plays = read_plays(LAYOUTS / "otree_demo_and_bots.csv", **OTREE)
    assert (moves(plays), set(plays.payoff)) == (["CCC"] * 2, {3})
    demo = layout("otree_demo_and_bots.csv").query("`session.code` == 's2'")
    with pytest.raises(ValueError, match="only 6 choices in oTree's demo"):
        read_plays(demo, **OTREE)
    assert len(read_plays(demo, **OTREE, defect=0, where={"session.is_demo": True})) == 6


def test_a_flag_is_read_or_refused(saved):
    text = (LAYOUTS / "otree_demo_and_bots.csv").read_text()
    with pytest.warns(UserWarning, match="bots"):
        assert len(read_plays(saved(re.sub(r"(cc\d),1", r"\1,1E+00", text)), **OTREE)) == 6
    with pytest.raises(ValueError, match=r"row 14: participant\._is_bot is 'WAHR'"):
        read_plays(saved(re.sub(r"(cc\d),1", r"\1,WAHR", text)), **OTREE)


def test_a_bot_is_still_a_partner():
    table = layout("otree_demo_and_bots.csv").head(6)
    table["participant._is_bot"], table["player.cooperate"] = [False, True] * 3, [1, 0] * 3
    with pytest.warns(UserWarning, match="3 choices by oTree's bots"):
        plays = read_plays(table, **OTREE)
    assert (moves(plays), moves(plays, "other_action")) == (["CCC"], ["DDD"])


@pytest.mark.filterwarnings("ignore:partners are new")
@pytest.mark.parametrize("supergame", [None, "subsession.round_number"])
def test_otree_strangers(supergame):
    plays = read_plays(
        LAYOUTS / "otree_strangers.csv",
        action="player.decision",
        cooperate="B",
        supergame=supergame,
    )
    assert (moves(plays), set(plays.period)) == (BASE, {1})
    assert moves(plays, "other_action")[0] == "CDDC"


def test_otree_blocks_with_unplayed_rounds():
    plays = read_plays(LAYOUTS / "otree_unplayed_rounds.csv", **OTREE, supergame="subsession.block")
    assert (moves(plays), list(plays.period)) == (["CCCCC"] * 2, [1, 2, 3, 1, 2] * 2)


WIDE = ["CCC", "CCD", "CDC", "CDD", "DCC", "DCD", "DDC", "DDD", "CCC", "CCD"]


@pytest.mark.parametrize("action", ["player.decision", "pd.player.decision"])
def test_otree_wide(action):
    plays = read_plays(LAYOUTS / "otree_wide.csv", action=action)
    assert moves(plays) == WIDE
    assert moves(plays, "other_action") == [WIDE[at ^ 1] for at in range(10)]


def test_otree_wide_with_several_apps():
    table = layout("otree_wide.csv")
    later = table.filter(like="pd.").replace("Cooperate", "Defect")
    table = table.join(later.rename(columns=lambda name: name.replace("pd.", "again.")))
    table["survey.1.player.arm"] = "high"
    with pytest.raises(ValueError, match=r"in the apps \['pd', 'again'\]"):
        read_plays(table, action="player.decision")
    with pytest.warns(UserWarning, match="order of the rows"):
        plays = read_plays(table, action="player.decision", supergame="app")
    assert moves(plays) == [each + "DDD" for each in WIDE]
    plays = read_plays(table, action="pd.player.decision", treatment="survey.1.player.arm")
    assert (moves(plays), set(plays.treatment)) == (WIDE, {"high"})


@pytest.mark.parametrize("suffix", ["", "_r", "_r{period}", "_r*"])
def test_other_wide_tables(suffix):
    keywords = {"subject": "id", "action": f"move{suffix}", "other_action": f"bot{suffix}"}
    plays = read_plays(LAYOUTS / "wide_suffix.csv", **keywords)
    assert moves(plays) == WIDE
    assert moves(plays, "other_action")[2] == "CCD"


def test_wide_tables_with_supergames_and_uneven_ends():
    played = {(10, 1): "CC", (2, 10): "D ", **{(2, period): "CC" for period in range(1, 10)}}
    table = pd.DataFrame(
        {f"m{game}.{period}": list(played[game, period]) for game, period in played}
    )
    keywords = {"subject": "id", "other_action": "o{supergame}.{period}"}
    table = table.join(table.rename(columns=lambda name: "o" + name[1:])).assign(id=[1, 2])
    plays = read_plays(table, action="m{supergame}.{period}", **keywords)
    assert moves(plays) == ["C" * 9 + "DC", "C" * 10]
    with pytest.raises(ValueError, match=r"row 0 \(supergame 2, period 4\): a gap"):
        read_plays(table.assign(**{"m2.3": ""}), action="m{supergame}.{period}", **keywords)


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


UNTIDY = base().assign(note=["", "too slow"] * 8, seen="2020-01-01 10:00", **{"Total gain": 9})
SPACINGS = {
    "single": base().to_csv(sep=" ", index=False),
    "double": base().to_csv(sep=" ", index=False).replace(" ", "  "),
    "quoted": UNTIDY.to_csv(sep=" ", index=False, quoting=1),
    "R's row names": base().rename(str).to_csv(sep=" ", quoting=2).removeprefix('"" '),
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


@pytest.mark.parametrize("row", ["1 {} C D x ", "1  {}  C  D  pilot", "1 {:2} C D pilot"])
def test_spare_spaces_that_hide_no_cell(saved, row):
    rows = ["subject period action other_action room", *map(row.format, range(1, 13))]
    assert list(read_plays(saved("\n".join(rows))).other_action) == ["D"] * 12


def test_r_files(tmp_path):
    table = base().astype({"choice": object}).astype({"choice": "category"})
    rdata.write_rds(tmp_path / "plays.rds", table)
    rdata.write_rda(tmp_path / "two.rda", {"pilot": table.head(4), "main": table, "n": 4})
    assert moves(read_plays(tmp_path / "plays.rds", **PAIRED)) == BASE
    assert moves(read_plays(tmp_path / "two.rda", **PAIRED, sheet="main")) == BASE
    with pytest.raises(ValueError, match=r"\['pilot', 'main'\]; choose one with sheet"):
        read_plays(tmp_path / "two.rda", **PAIRED)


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

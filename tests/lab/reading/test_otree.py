"""oTree's long and wide exports."""

import re

import pytest

from axelrod_ewa import read_plays
from tests.lab.reading.samples import (
    BASE,
    LAYOUTS,
    OTREE,
    WIDE,
    layout,
    moves,
)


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

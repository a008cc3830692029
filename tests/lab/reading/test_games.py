from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from axelrod_ewa import Payoffs, compare_plays, fit, read_plays
from axelrod_ewa.lab.estimation.comparison import human_payoffs
from axelrod_ewa.lab.reading.games import treatments

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LAYOUTS = Path(__file__).with_name("layouts")
PAIRED = {"subject": "id", "group": "pair", "period": "round", "action": "choice"}
STAG_HUNT = Payoffs([[6, 0], [4, 3]])


def game_of(plays, game=None):
    return treatments(plays, game)["all"][1]


def paid(change=lambda payoff: payoff, outcomes=(0, 1, 2, 3) * 25):
    """One subject's Stag Hunt, with its payoffs changed."""
    outcome = np.array(outcomes)
    table = pd.DataFrame({"subject": 1, "action": outcome // 2, "other_action": outcome % 2})
    payoff = change(pd.Series(STAG_HUNT.by_outcome()[outcome]))
    return read_plays(table.assign(period=table.index, payoff=payoff), cooperate=0)


@pytest.mark.parametrize("estimator", [compare_plays, fit])
def test_the_wrong_move_as_cooperation(estimator):
    plays = read_plays(LAYOUTS / "game_contradicts_payoff.csv", **PAIRED, cooperate="out")
    with pytest.raises(ValueError, match=r"row 2 \(subject 1.* 6 for DD.*check cooperate"):
        estimator(plays, game="6,0,4,3")


def test_the_right_move_as_cooperation():
    plays = read_plays(LAYOUTS / "game_contradicts_payoff.csv", **PAIRED, cooperate="in")
    assert human_payoffs(plays, "6,0,4,3").mean() == 3.125


@pytest.mark.parametrize(
    "change",
    [
        lambda payoff: 10 * payoff + 5,
        lambda payoff: (0.043 * payoff).round(2),
        lambda payoff: (payoff / 3).astype("float32"),
        lambda payoff: (300 * payoff).map("{:,.0f} points".format),
        lambda payoff: (payoff - 4).map("€{:.2f}".format),
        lambda payoff: payoff.cumsum(),
        lambda payoff: 0 * payoff,
        lambda payoff: (0 * payoff).mask(payoff.index == 99, 325),
        lambda payoff: payoff.where(payoff.index > 50),
    ],
)
def test_other_units_and_unused_columns_contradict_nothing(change):
    assert game_of(paid(change), STAG_HUNT) == STAG_HUNT


def test_each_session_may_have_its_currency():
    both = pd.concat([paid().assign(session=1), paid(lambda payoff: 7 * payoff).assign(session=2)])
    assert game_of(both, STAG_HUNT) == STAG_HUNT


@pytest.mark.parametrize(
    ("plays", "game", "cause"),
    [
        (paid(), "6,4,0,3", "S and T were swapped"),
        (paid(), "6,0,5,3", "The column gives the game 6,0,4,3"),
        (paid(lambda payoff: payoff.map("${:.2f}".format)), "3,4,0,6", "check cooperate"),
        (paid(outcomes=[0] * 200 + [3] * 3), "3,4,0,6", "check cooperate"),
        (paid(lambda payoff: payoff + (payoff.index > 50)), "6,0,4,3", "name the treatment"),
    ],
)
def test_contradictions(plays, game, cause):
    with pytest.raises(ValueError, match=f"contradicts.*{cause}"):
        game_of(plays, game)


@pytest.mark.parametrize("game", [None, STAG_HUNT])
def test_a_few_odd_rows_are_reported(game):
    plays = paid(lambda payoff: payoff.mask(payoff.index.isin([17, 60]), 9))
    with pytest.warns(UserWarning, match=r"in 2 of 100 rows.*row 17 \(.*row 60 \("):
        assert game_of(plays, game) == STAG_HUNT


def test_an_asymmetric_game_from_the_payoff_column():
    def read(**seats):
        return read_plays(LAYOUTS / "role_names.csv", **PAIRED, cooperate="teal", **seats)

    game = Payoffs([[7, 2], [2, 4]], [[4, 2], [2, 7]])
    assert game_of(read(seat="role", row="teal")) == game
    with pytest.raises(ValueError, match=r"check cooperate.*check row"):
        game_of(read(seat="role", row="plum"), game)
    with pytest.raises(ValueError, match="seat column"):
        game_of(read())


def test_both_payoffs_in_one_row_a_pair():
    pairs = pd.DataFrame({"action": list("CCDD"), "other_action": list("CDCD")})
    pairs = pairs.assign(subject=1, other_subject=2, period=pairs.index, payoff=[1, 2, 3, 4])
    game = Payoffs([[1, 2], [3, 4]], [[5, 6], [7, 8]])
    assert game_of(read_plays(pairs.assign(other_payoff=[5, 6, 7, 8]))) == game
    with pytest.raises(ValueError, match="in the column seat"):
        game_of(read_plays(pairs))

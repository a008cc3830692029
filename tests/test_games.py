import math

import pandas as pd
import pytest
from hypothesis import given

from axelrod_ewa import Payoffs
from axelrod_ewa.games import as_payoffs
from tests.generators import games


def test_each_seat_sees_its_own_move_first():
    game = Payoffs([[1, 2], [3, 4]], [[5, 6], [7, 8]])
    assert game.by_outcome(0).tolist() == [1, 2, 3, 4]
    assert game.by_outcome(1).tolist() == [5, 7, 6, 8]
    assert not game.is_symmetric
    assert Payoffs([[1, 2], [3, 4]], [[1, 3], [2, 4]]) == Payoffs([[1, 2], [3, 4]])


@given(games())
def test_a_name_gives_its_game_back(game):
    assert as_payoffs(game.name) == game


def test_names_ignore_case_and_punctuation():
    assert (
        as_payoffs("Prisoner's Dilemma") == as_payoffs("prisoners_dilemma") == as_payoffs("3,1,4,2")
    )


@pytest.mark.parametrize(
    "matrix", [[[1, 2]], [[1, 2], [3]], [[1, 2], [3, math.nan]], [[1, 2], [3, math.inf]], "abcd", 3]
)
def test_bad_payoffs_are_refused(matrix):
    with pytest.raises(ValueError, match="payoff"):
        Payoffs(matrix)


@pytest.mark.parametrize("game", ["1,2,3", "1,2,3,x", ",".join("1" * 12), "", "pd", None, [1, 2]])
def test_bad_games_are_refused(game):
    with pytest.raises((TypeError, ValueError), match="game"):
        as_payoffs(game)


def test_a_frame_goes_by_its_labels():
    frame = pd.DataFrame([[1, 5], [0, 3]], ["defect", "cooperate"], ["D", "C"])
    assert Payoffs(frame).name == Payoffs(frame.iloc[::-1]).name == "axelrod"

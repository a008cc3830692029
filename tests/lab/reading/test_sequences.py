"""Tables with a whole supergame's moves in one cell."""

import pandas as pd
import pytest

from axelrod_ewa import read_plays
from tests.lab.reading.samples import BASE, moves


def table(spelled, **columns):
    others = [BASE[at ^ 1] for at in range(4)]
    cells = {"action": [*map(spelled, BASE)], "other_action": [*map(spelled, others)]}
    return pd.DataFrame({"subject": range(4), **cells, **columns})


def coded(c, d, play):
    return [c if move == "C" else d for move in play]


@pytest.mark.parametrize(
    ("spelled", "cooperate"),
    [
        (str, None),
        (list, None),
        (" ".join, None),
        (lambda play: "".join(coded("1", "0", play)), 1),
        (lambda play: str(coded(1.0, -1.0, play)), 1),
        (lambda play: ", ".join(coded("Option J", "Option F", play)), "option j"),
    ],
)
def test_each_way_to_write_the_moves(spelled, cooperate):
    plays = read_plays(table(spelled), cooperate=cooperate)
    assert (moves(plays), moves(plays, "other_action")[0]) == (BASE, BASE[1])


def test_two_moves_are_not_a_decimal():
    plays = read_plays(table(lambda play: "1,0"), cooperate=1)
    assert moves(plays) == ["CD"] * 4


def test_payoffs_are_read_from_lists_and_never_from_totals():
    assert list(read_plays(table(str, payoff="[3, 0, 5, 3]")).payoff[:4]) == [3, 0, 5, 3]
    assert set(read_plays(table(str, payoff=11)).payoff) == {""}


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (table(str, other_action="CDC"), "row 0: other_action has 3 entries for 4 moves"),
        (table(str, action="C,,D,C"), r"row 0 \(period 2\): a gap"),
        (table(str, action=["CCXC", *BASE[1:]]), r"period 3\): action is 'X'"),
        (table(lambda play: int("".join(coded("1", "0", play)))), "lost their first zeros"),
        (table(lambda play: "Cooperate"), "which column is period"),
    ],
)
def test_faults_are_named(faulty, message):
    with pytest.raises(ValueError, match=message):
        read_plays(faulty)

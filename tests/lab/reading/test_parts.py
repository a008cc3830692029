"""Parts of an experiment: choosing them with where, and their order of play."""

import pandas as pd
import pytest

from axelrod_ewa import compare_plays, fit, read_plays, strategy_frequencies
from tests.lab.reading.samples import (
    BASE,
    LAYOUTS,
    PAIRED,
    base,
    moves,
)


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


def test_no_learner_takes_the_alphabet_for_the_order_of_play():
    table = pd.concat([base().assign(part="warm-up"), base().assign(part="main")])
    plays = read_plays(table.sort_values("round"), **PAIRED, supergame="part", payoff="")
    assert strategy_frequencies(plays, ["ALLD"]).choices == 32
    for estimator in (fit, compare_plays):
        with pytest.raises(ValueError, match="in which order the supergames"):
            estimator(plays, "ALLD", "chicken")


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

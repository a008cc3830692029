"""Each table against its published definition, written as a rule over the whole history."""

import itertools
import json

import pytest

from axelrod_ewa import Machine
from axelrod_ewa.lab.strategies import LAB_STRATEGIES, candidate_strategies
from tests.oracles.lab import prescriptions


def either(own, other):
    return "".join("D" if "D" in both else "C" for both in zip(own, other, strict=True))


def punishing(own, other):
    left = 0
    for move in either(own, other):
        left = left - 1 if left else 2 * (move == "D")
    return left > 0


DEFECTS = {
    "ALLC": lambda own, other: False,
    "ALLD": lambda own, other: True,
    "TFT": lambda own, other: other.endswith("D"),
    "TF2T": lambda own, other: other.endswith("DD"),
    "TF3T": lambda own, other: other.endswith("DDD"),
    "T2FT": lambda own, other: "D" in other[-2:],
    "T2F2T": lambda own, other: "DD" in other[-3:],
    "GRIM": lambda own, other: "D" in either(own, other),
    "GRIM2": lambda own, other: "DD" in either(own, other),
    "GRIM3": lambda own, other: "DDD" in either(own, other),
    "WSLS": lambda own, other: own[-1:] != other[-1:],
    "WSLS2": lambda own, other: own[-2:] != other[-2:] or ("C" + own).endswith("CD"),
    "T2": punishing,
    "CTOD": lambda own, other: len(own) > 0,
    "DCALT": lambda own, other: len(own) % 2 == 0,
}
DEFECTS |= {
    f"D{name}": lambda own, other, name=name: not own or DEFECTS[name](own, other)
    for name in ("TFT", "TF2T", "TF3T", "GRIM2", "GRIM3")
}


@pytest.mark.parametrize("name", DEFECTS)
def test_follows_its_definition(name):
    for moves in itertools.product("CD", repeat=10):
        own, other = "".join(moves[:5]), "".join(moves[5:])
        codes = ([int(move == "D") for move in side + "C"] for side in (own, other))
        wanted = [DEFECTS[name](own[:turn], other[:turn]) for turn in range(6)]
        assert list(prescriptions(LAB_STRATEGIES[name], *codes)) == wanted, (own, other)


def test_the_reference_differs_only_after_own_trembles(shared):
    tables = json.loads((shared / "reference/lab.json").read_text())["strategies"]
    assert set(tables) == set(LAB_STRATEGIES)
    differing = set()
    for name, table in tables.items():
        ours, theirs = LAB_STRATEGIES[name], Machine.moore(table["outputs"], table["next"])
        for moves in itertools.product("CD", repeat=7):
            assert ours.respond(moves) == theirs.respond(moves)
        if ours.minimised() != theirs.minimised():
            differing.add(name)
    assert differing == {"WSLS2", "DGRIM2", "DGRIM3"}


def test_names():
    assert list(candidate_strategies(["GRIM", "tf2t", "All-D"])) == ["GRIM", "TF2T", "All-D"]
    for strategies, message in [
        ([], "number of"),
        (["TFT", "tft"], "same name"),
    ]:
        with pytest.raises(ValueError, match=message):
            candidate_strategies(strategies)

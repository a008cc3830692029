import os
import subprocess
import sys
from dataclasses import replace

import pytest

from axelrod_ewa import LearningRule, named_machine
from axelrod_ewa.identity.digest import digest

NOTEBOOK = """
import functools, random
from dataclasses import dataclass
from random import choice
import numba, numpy as np

LIMIT = 3
WEIGHTS = np.array([0.5, 1.5])
WORDS = {"one", "two", "three"}

@functools.cache
def remembered(turn):
    return turn * 11

@numba.njit
def compiled(turn):
    return turn + 17

def scaled(factor):
    return lambda turn: factor * turn

class Base:
    patience = 5

    @property
    def mood(self):
        return "calm"

@dataclass(frozen=True)
class Mine(Base):
    rule: object
    share: float = 0.25

    def act(self, turn, offset=7):
        if turn > LIMIT and any(word in WORDS for word in "ab"):
            return Mine.act(self, remembered(turn) - compiled(offset))
        return choice(WEIGHTS) * random.random()

strategy = Mine(scaled(13))
"""


def made_by(source):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope["strategy"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("LIMIT = 3", "LIMIT = 4"),
        ("1.5]", "2.5]"),
        ('"three"', '"four"'),
        ("* 11", "* 12"),
        ("+ 17", "- 17"),
        ("scaled(13)", "scaled(14)"),
        ("patience = 5", "patience = 6"),
        ("calm", "cross"),
        ("0.25", "0.26"),
        ("offset=7", "offset=8"),
        ("turn > LIMIT", "turn >= LIMIT"),
        ("import choice", "import shuffle as choice"),
    ],
)
def test_every_edit_that_changes_play_changes_the_digest(before, after):
    edited = digest(made_by(NOTEBOOK.replace(before, after)))
    assert edited not in (None, digest(made_by(NOTEBOOK)))


def test_layout_use_and_unrelated_globals_do_not_count():
    used = made_by(f"# A comment.\n\nother = (n for n in [1])\n{NOTEBOOK}\nremembered(1)")
    assert digest(used) == digest(made_by(NOTEBOOK)) is not None


def test_it_is_the_same_in_another_process_and_needs_no_axelrod():
    script = f"""{NOTEBOOK}
import sys
from axelrod_ewa import LearningRule
from axelrod_ewa.identity.digest import digest
print(digest((strategy, LearningRule())), "axelrod" in sys.modules)
"""
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.split() == [digest((made_by(NOTEBOOK), LearningRule())), "False"]


@pytest.mark.parametrize(
    "source",
    [
        "strategy = (move for move in 'CD')",
        "def strategy(): return open('moves.txt').read()",
        "def strategy(): import my_own_module",
    ],
)
def test_what_cannot_be_seen_has_no_digest(source):
    assert digest(made_by(source)) is None


def test_machines_and_rules_are_known_by_their_play():
    grim = named_machine("Grim")
    assert digest(grim) == digest(replace(grim, name="Other")) != digest(grim.dual())
    rule = LearningRule(["Grim", "All-C"])
    fresh = digest(rule)
    assert repr(rule) and rule.option_labels
    assert digest(rule) == fresh == digest(LearningRule([12, 1])) != digest(LearningRule([1, 12]))

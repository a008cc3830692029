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
        "from pathlib import Path\ndef strategy(): return Path('moves').read_text()",
        "import pathlib\nstrategy = lambda path=pathlib.Path('moves'): path.read_text()",
        "import numpy as np\ndef strategy(): return np.loadtxt('moves')",
        "from numpy import fromfile\ndef strategy(): return fromfile('moves')",
        "import numpy as np\ndef strategy(name): return getattr(np, name)('moves')",
        "import numpy as np\ndef strategy(): return np.datetime64('now')",
        "import numpy as np\ndef strategy(): return np.random.default_rng().random()",
        "import os\ndef strategy(): return os.environ['MOVE']",
        "from os import getenv\ndef strategy(): return getenv('MOVE')",
        "import time\ndef strategy(): return time.time() % 2",
        "def strategy():\n  import time\n  return time.time() % 2",
        "from datetime import date\ndef strategy(): return date.today().day % 2",
        "import random\ndef strategy(): return random.SystemRandom().random()",
        "def strategy():\n  import random\n  random.seed()",
        "def strategy(other): return id(other) % 3",
        "def strategy(other): return hash(other.name) % 2",
        "import axelrod_ewa as ewa\ndef strategy(path): return ewa.Machine.load(path)",
        "import axelrod_ewa as ewa\ndef strategy(n): return ewa.simulate('chicken', f'{n}.json')",
    ],
)
def test_what_cannot_be_seen_has_no_digest(source):
    assert digest(made_by(source)) is None


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\nstrategy = lambda x: np.exp(np.array(x, np.float32)).sum() / np.pi",
        "import numpy as np\nstrategy = lambda: np.random.choice(np.zeros(2), p=np.ones(2) / 2)",
        "def strategy():\n  import math, random\n  return math.exp(random.random())",
        "from collections import Counter, deque\nstrategy = lambda: (Counter(), deque(maxlen=3))",
        "import typing\nclass strategy(typing.NamedTuple):\n  move: int = 0",
        "import enum\nclass strategy(enum.Enum):\n  CALM = enum.auto()",
        "import abc\nclass strategy(abc.ABC):\n  def act(self): print(super().__repr__())",
        "import axelrod_ewa as ewa\ndef strategy(seed): return ewa.simulate('chicken', seed=seed)",
    ],
)
def test_pure_code_and_the_global_generators_have_a_digest(source):
    assert digest(made_by(source)) == digest(made_by(source)) is not None


def test_machines_and_rules_are_known_by_their_play():
    grim = named_machine("Grim")
    assert digest(grim) == digest(replace(grim, name="Other")) != digest(grim.dual())
    rule = LearningRule(["Grim", "All-C"])
    fresh = digest(rule)
    assert repr(rule) and rule.option_labels
    assert digest(rule) == fresh == digest(LearningRule([12, 1])) != digest(LearningRule([1, 12]))

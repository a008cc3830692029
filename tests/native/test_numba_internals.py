"""Numba's private names stay in two files, and a version that was not tested never goes wrong."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import axelrod_ewa as ewa
from axelrod_ewa.agents import numba_check
from axelrod_ewa.native import numba_internals

PRIVATE = re.compile(
    r"numba\.(core|cpython|np|misc|_)|from numba import .*\b(core|cpython|np|misc)\b"
    r"|\b(_nrt|no_cpython_wrapper|no_cfunc_wrapper|pipeline_class|_numba_type_)\b"
    r"|\.(call_conv|fndesc|overloads|type_annotation|codegen|targetoptions)\b"
)
JOB = """
import axelrod_ewa as ewa
from axelrod_ewa.agents.agent import MatchAttributes
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, advance
from axelrod_ewa.games import NAMED_GAMES

seated = SeatedAgent(ewa.QLearning(), MatchAttributes(NAMED_GAMES["chicken"]))
chances = [advance(seated.memory, event, True) for event in (NEW_MATCH, 1, 1, 3, 1, 3, 0, 1)]
"""


def test_only_two_files_use_private_names():
    files = Path(ewa.__file__).parent.rglob("*.py")
    users = [path.name for path in files if PRIVATE.search(path.read_text("utf-8"))]
    assert sorted(users) == ["numba_internals.py", "numba_ir.py"]


def test_an_untested_version_plays_the_same_without_the_shortcuts(tmp_path):
    before = "import numba; numba.__version__ = '7.0.0'"
    after = (
        "from axelrod_ewa.agents.numba_check import check_numba\n"
        "assert type(advance) is type(numba.njit(lambda: 0))\n"
        "assert check_numba.cache_info().currsize\n"
        "print(chances)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", before + JOB + after],
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)},
        text=True,
    )
    exec(JOB, here := {})
    assert printed.strip() == str(here["chances"])
    assert len(set(here["chances"])) > 3


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("step_address", lambda *_: None.get_pointer_to_function),
        ("advance", lambda *_: 0.5),
    ],
)
def test_an_untested_version_that_works_otherwise_is_refused(monkeypatch, name, changed):
    monkeypatch.setattr(numba_internals, "IS_TESTED", False)
    monkeypatch.setattr(numba_check, name, changed)
    with pytest.raises(ImportError, match=r"with numba [\d.]+.*pip install 'numba<0\.\d+'"):
        ewa.simulate("chicken", ewa.QLearning(), pairs=1, turns=5, progress_bar=False)

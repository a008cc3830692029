"""A release of Axelrod that differs from the installed one only in its comments."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import axelrod as axl

PROGRAM = """
from axelrod_ewa.runs.importing import quick_axelrod_import
with quick_axelrod_import():
    import axelrod as axl
import axelrod_ewa as ewa
players = [axl.Adaptive(), axl.EvolvedANN5(), axl.MetaHunter(), axl.RiskyQLearner()]
print(axl.__file__, ewa.Tournament(players, turns=2).play(progress_bar=False).not_compiled)
"""


def test_every_kind_of_player_still_compiles(tmp_path):
    copy = shutil.copytree(Path(axl.__file__).parent, tmp_path / "axelrod")
    for name in "game.py", "player.py", "strategies/ann.py", "strategies/meta.py":
        (copy / name).write_bytes(b"# A comment.\n" + (copy / name).read_bytes())
    path = os.pathsep.join([str(tmp_path), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONPATH": path}, text=True
    )
    assert printed == f"{copy / '__init__.py'} {{}}\n"

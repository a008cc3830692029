"""Players that ordinary pickling cannot carry to another process."""

import linecache
import multiprocessing
import os
import pickle
import sys
from types import ModuleType

import axelrod as axl
import pytest
from axelrod.strategy_transformers import FlipTransformer, InitialTransformer
from distributed import Client, LocalCluster

import axelrod_ewa as ewa

CELL = """
import os
import axelrod as axl
import axelrod_ewa as ewa
from axelrod.strategy_transformers import FlipTransformer, NoisyTransformer

HOME, AWAY = os.getpid(), False

class Mine(axl.Player):
    name = "Mine"
    classifier = {"stochastic": False}

    def __init__(self, every):
        super().__init__()
        self.every = every

    @classmethod
    def unused(cls):
        pass

    def strategy(self, opponent):
        assert (os.getpid() != HOME) == AWAY
        return axl.Action.C if len(self.history) % self.every else axl.Action.D

class MyGame(axl.Game):
    pass

def sequence(*moves):
    while True:
        yield from moves

def play(**options):
    players = [Mine(2), FlipTransformer()(Mine)(3), NoisyTransformer(0.2)(Mine)(4)]
    players += [axl.SequencePlayer(sequence, (0, 1, 1)), axl.MetaMajority(team=[axl.Random])]
    each = ewa.Tournament(players, game=MyGame(4, 0, 5, 1), turns=9, repetitions=2, seed=1)
    return each.play(progress_bar=False, **options).scores

here, AWAY = play(), True
"""
QUICK_START = """
from axelrod_ewa.runs.importing import quick_axelrod_import
(quick := quick_axelrod_import()).__enter__()
"""


@pytest.fixture
def notebook(monkeypatch, tmp_path):
    """A main module with no file, whose source only linecache holds."""
    (tmp_path / "sitecustomize.py").write_text(QUICK_START)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setitem(sys.modules, "__main__", main := ModuleType("__main__"))
    monkeypatch.setitem(linecache.cache, "<cell>", (1, None, CELL.splitlines(True), "<cell>"))
    exec(compile(CELL, "<cell>", "exec"), vars(main))
    return main


def test_a_notebooks_players_play_in_spawned_processes(notebook):
    before = multiprocessing.get_start_method(allow_none=True)
    multiprocessing.set_start_method("spawn", force=True)  # as Axelrod 4.14 does
    try:
        assert notebook.play(processes=1) == notebook.here
    finally:
        multiprocessing.set_start_method(before, force=True)


def test_a_notebooks_players_play_on_dask(notebook):
    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=1, **local) as cluster, Client(cluster) as client:
        assert notebook.play(executor=client.get_executor(pure=False)) == notebook.here


def test_a_sequence_player_plays_its_generator():
    player = axl.SequencePlayer(lambda: (turn % 3 for turn in range(10**6)))
    tournament = ewa.Tournament([player, axl.Cooperator()], turns=9, repetitions=1)
    assert tournament.play(progress_bar=False).scores == [[33], [18]]


def test_a_transformed_machine_player_unpickles():
    kind = InitialTransformer([axl.Action.C] * 2)(FlipTransformer()(ewa.MachinePlayer))
    player = kind(ewa.named_machine("Grim"))
    arrived = pickle.loads(pickle.dumps(player))
    assert arrived == player
    moves = [own for own, _ in axl.Match((arrived, axl.Cycler("CCCD")), turns=6).play()]
    assert axl.action.actions_to_str(moves) == "CCDDCC"

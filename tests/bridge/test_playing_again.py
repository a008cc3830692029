"""A pair that a compiled player gives up has the results that it would have had in Python."""

import random

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.agents.memory import FAILURE
from axelrod_ewa.agents.seated import PlayAgainInPython, SeatedAgent
from axelrod_ewa.agents.table import ANY_MATCH, TableAgent
from axelrod_ewa.bridge.seating.compiled_player import CompiledPlayer
from axelrod_ewa.machines.tables import Table
from tests.bridge.test_live_play import ENGINES, Lingering, in_matrix, in_simulation


class Touchy(axl.Player):
    name, classifier = "Touchy", axl.Random.classifier

    def strategy(self, opponent):
        random.random()  # which keeps it in Python
        return self._random.random_choice(0.3) if opponent.defections else axl.Action.C


class GivingUp(SeatedAgent):
    """It plays as ``Touchy`` does until the opponent defects, and then it fails."""

    def __init__(self):
        table = Table(np.array([1, 2.0]), np.array([[0, 1, 0, 1], [1] * 4], np.int32))
        super().__init__(TableAgent(table), ANY_MATCH)

    def moved_to(self, match):
        return self

    def check(self, memory):
        if memory[FAILURE]:
            GivingUp.times += 1
            raise PlayAgainInPython


def compile_touchy(monkeypatch):
    def ready_made(compiled, usual=CompiledPlayer.ready_made.func):
        return GivingUp() if isinstance(compiled.player, Touchy) else usual(compiled)

    GivingUp.times = 0
    monkeypatch.setattr(CompiledPlayer, "ready_made", property(ready_made))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("other", [axl.Random(), Lingering()], ids=str)
def test_the_pair_is_played_again_from_its_seed(engine, other, monkeypatch):
    in_python = engine(Touchy(), other, repetitions=4)
    compile_touchy(monkeypatch)
    assert (engine(Touchy(), other, repetitions=4) == in_python).all()
    assert GivingUp.times or (engine.__name__, str(other)) == ("in_moran", "Lingering")


def test_a_job_goes_on_and_resumes(tmp_path, monkeypatch):
    def play(resumable):
        folders = [tmp_path / str(job) if resumable else None for job in range(4)]
        players = [axl.Cooperator(), axl.Alternator(), Touchy(), axl.TitForTat(), axl.Random()]
        tournament = ewa.Tournament(players, prob_end=0.1, repetitions=3, seed=1)
        result = tournament.play(filename=tmp_path / "moves.csv", checkpoint=folders[0])
        run = in_simulation(Touchy(), "All-D", repetitions=3, checkpoint=folders[1])
        matrix = in_matrix(Touchy(), "All-D", checkpoint=folders[2])
        options = {"states": 1, "turns": 5, "steps": 1, "seed": 1, "checkpoint": folders[3]}
        scores = ewa.EvolutionaryFSM.train([Touchy()], **options).training["scores"]
        moves = (tmp_path / "moves.csv").read_text()
        return result.scores, moves, run.tolist(), matrix.tolist(), scores

    in_python = play(resumable=False)
    compile_touchy(monkeypatch)
    assert play(resumable=True) == play(resumable=True) == in_python

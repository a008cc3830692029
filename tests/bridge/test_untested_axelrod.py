"""Another version of Axelrod gives Axelrod's results, or else an error that says what to do."""

import re
from pathlib import Path
from unittest.mock import Mock

import axelrod as axl
import pytest

import axelrod_ewa as ewa
from axelrod_ewa.bridge import agreement
from axelrod_ewa.bridge.axelrod_internals import TESTED_VERSIONS, is_unpatched

JOBS = {
    "Tournament": lambda kind, players: kind(players, turns=9, seed=2).play(progress_bar=False),
    "MoranProcess": lambda kind, players: kind(players, turns=9, noise=0.1, seed=2).play(),
}


def played(name, library=ewa):
    return JOBS[name](getattr(library, name), [axl.Random(), axl.Inverse(), axl.Grudger()])


@pytest.fixture
def untested(monkeypatch):
    monkeypatch.setattr(axl, "__version__", "9.0.0")
    monkeypatch.setattr(agreement, "_confirmed", set())


def test_the_installed_version_is_one_that_was_tested():
    assert axl.__version__ in TESTED_VERSIONS


@pytest.mark.parametrize(
    ("kind", "name", "patch"),
    [
        (axl.History, "append", lambda self, play, coplay: None),
        (axl.Player, "defections", property(lambda self: 0)),
        (axl.Action, "flip", Mock()),
    ],
)
def test_a_patched_class_is_noticed(kind, name, patch, monkeypatch):
    assert is_unpatched(axl.History, axl.Player, axl.Action, axl.RandomGenerator, axl.Game)
    monkeypatch.setattr(kind, name, patch)
    assert not is_unpatched(axl.Game, kind)


@pytest.mark.parametrize("name", JOBS)
def test_a_version_that_plays_alike_is_used(name, untested):
    assert played(name) == played(name, axl)


@pytest.mark.parametrize("name", JOBS)
def test_a_version_that_draws_noise_otherwise_is_refused_every_time(name, untested, monkeypatch):
    def play(self, player, coplayer, noise=0, usual=axl.Match.simultaneous_play):
        self._random.random()
        return usual(self, player, coplayer, noise)

    monkeypatch.setattr(axl.Match, "simultaneous_play", play)
    for _ in range(2):
        with pytest.raises(RuntimeError, match=rf"plays a {name} in another way.*axelrod==4"):
            played(name)


def test_a_missing_private_method_names_the_cause(monkeypatch):
    result = played("Tournament")
    monkeypatch.delattr(axl.ResultSet, "_build_eigenjesus_rating")
    with pytest.raises(RuntimeError, match="works out eigenjesus_rating in another way"):
        _ = result.eigenjesus_rating


def test_private_names_stay_in_one_file():
    private = re.compile(r'_build_|\._(co)?plays|(?<!self)\._(history|seed)|"_history"')
    files = Path(ewa.__file__).with_name("bridge").rglob("*.py")
    found = [file.name for file in files if private.search(file.read_text("utf-8"))]
    assert found == ["axelrod_internals.py"]

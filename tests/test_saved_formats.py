"""Folders saved in version 1 keep opening. Machines and simulations are tested with their own."""

import shutil
from pathlib import Path

import pytest

from axelrod_ewa import LearningRule, Simulation, expected_payoffs, simulate
from axelrod_ewa.play.possibilities import has_trap
from axelrod_ewa.runs.files import load_arrays
from axelrod_ewa.simulation import simulator
from axelrod_ewa.simulation.saved_strategies import strategy_from_json
from tests.training.jobs import YARDSTICKS, field_of, run, task_of


@pytest.fixture
def saved(tmp_path):
    return shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "saved")


def test_a_checkpoint_resumes_without_playing_again(saved, monkeypatch):
    monkeypatch.setattr(simulator, "play_pairs", lambda *_: pytest.fail("a chunk was played"))
    rules = LearningRule(["All-C"], 3), LearningRule(["All-D"], 3)
    resumed = simulate("chicken", *rules, pairs=2, turns=6, seed=1, checkpoint=saved / "checkpoint")
    assert resumed.final_payoffs(6).tolist() == [[1, 4], [1, 4]]


def test_a_simulation_off_the_papers_scale_keeps_the_literal_rule(saved):
    loaded = Simulation.load(saved / "prison.npz")
    loaded.save(saved / "again.npz")
    rules = Simulation.load(saved / "again.npz").rules
    remade = simulate(loaded.game, *rules, pairs=8, turns=30, seed=loaded.seed)
    assert remade.choice_probabilities[0] == pytest.approx(loaded.choice_probabilities[0], abs=1e-6)


def test_a_checkpoint_off_the_papers_scale_resumes_only_under_the_literal_rule(saved, monkeypatch):
    monkeypatch.setattr(simulator, "play_pairs", lambda *_: pytest.fail("a chunk was played"))
    rule = LearningRule(["All-C", "All-D", "Grim"], 3)
    options = {"pairs": 8, "turns": 30, "seed": 1, "checkpoint": saved / "prison-checkpoint"}
    with pytest.raises(ValueError, match="other settings"):
        simulate("-1,-3,0,-2", rule, **options)
    resumed = simulate("-1,-3,0,-2", rule, payoff_units="literal", **options)
    assert (resumed.outcomes == Simulation.load(saved / "prison.npz").outcomes).all()


def test_a_simulation_of_the_earlier_s_plus_plus_opens_but_is_not_replayed(saved):
    Simulation.load(saved / "s-plus-plus.npz").save(saved / "again.npz")
    loaded = Simulation.load(saved / "again.npz")
    assert loaded.final_payoffs(50)[:, 0] == pytest.approx([1.24, 0.58, 1.02, 1.26])
    with pytest.raises(ValueError, match="has changed since"):
        loaded.over_time()
    afresh = simulate("chicken", *loaded.rules, pairs=1, turns=9, seed=1)
    afresh.save(saved / "afresh.npz")
    assert Simulation.load(saved / "afresh.npz").over_time().equals(afresh.over_time())


def test_a_checkpoint_of_the_earlier_s_plus_plus_is_refused_and_kept(saved):
    folder = saved / "s-plus-plus-checkpoint"
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(ValueError, match=r"other settings \(rules"):
        simulate("chicken", "SPlusPlus", pairs=4, turns=50, seed=1, checkpoint=folder)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_search_goes_on(saved):
    earlier = load_arrays(saved / "training/search.npz", "search")[1]["history"].tolist()
    opponent = YARDSTICKS["TitFor2Tats"]
    machine, record = run(field_of([opponent], task_of(turns=20, states=3)), 3, saved / "training")
    assert (record["steps"], record["history"][:2]) == (3, earlier)
    assert expected_payoffs(machine, opponent, turns=20)[0] >= 4


def test_a_strategy_saved_without_its_repertoire_may_have_a_trap():
    content = {"name": "Handshake", "digest": None, "option_labels": [], "choice_period": None}
    assert has_trap(strategy_from_json(content).repertoire).all()

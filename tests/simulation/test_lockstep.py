import hashlib
import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest

from axelrod_ewa import LearningRule, Payoffs, all_machines, simulate, simulate_populations
from axelrod_ewa.simulation import blocks, memo, pairs, populations
from axelrod_ewa.simulation.design import Design
from tests.simulation.test_simulator import assert_same

UNEQUAL = Payoffs([[3, 0], [0, 2]], [[2, 0], [0, 3]])
SOME = all_machines()[3:11]
DESIGNS = {
    "default": ("chicken", LearningRule()),
    "asymmetric": (UNEQUAL, LearningRule()),
    "actions": ("chicken", LearningRule.actions(sensitivity=2)),
    "random clusters": ("chicken", LearningRule(cluster_length=(10, 30))),
    "some clusters too long to key": (
        UNEQUAL,
        LearningRule(cluster_length=(1, 40), attention=0.3),
        LearningRule(SOME, (1, 40), unattended="keep", initial_experience=0),
    ),
    "graded and mistaken beliefs": (
        "stag-hunt",
        LearningRule(cluster_length=7, belief_sensitivity=1.5, decay=0.9),
        LearningRule(cluster_length=7, opponent_machines=SOME),
    ),
    "long-run payoffs": ("chicken", LearningRule(cluster_length=31, forgone="long-run")),
    "too many rivals for a gist": (
        "chicken",
        LearningRule(SOME, 6, opponent_machines=all_machines(4, 4)[:45], sensitivity=math.inf),
    ),
}


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("name", DESIGNS)
def test_tables_memos_and_single_turns_give_the_same_moves(monkeypatch, name, noise):
    def run():
        count = 600 if name == "actions" else 150
        return simulate(*DESIGNS[name], pairs=count, turns=213, trace=101, noise=noise, seed=5)

    usual = run()
    monkeypatch.setattr(pairs, "history_table", lambda *_: None)
    assert_same(usual, run())
    for limit, size in ("_MAX_HISTORIES", 16), ("_MAX_INFERENCES", 2):
        monkeypatch.setattr(memo, limit, size)
        assert_same(usual, run())
    monkeypatch.setattr(Design, "in_lockstep", False)
    assert_same(usual, run())


@pytest.mark.parametrize(
    ("settings", "digest"),
    [
        ({}, "ef3bc5d8b05b"),
        ({"noise": 0.02}, "f21a95468100"),
        ({"rule": LearningRule(cluster_length=(10, 30))}, "ff9ad18dd7bc"),
        ({"rule": LearningRule.actions()}, "a4b571dc0d6a"),
    ],
)
def test_a_seed_gives_the_moves_of_the_first_release(settings, digest):
    run = simulate("chicken", pairs=300, seed=1, **settings)
    assert hashlib.sha256(run.outcomes.tobytes() + run.choices.tobytes()).hexdigest()[:12] == digest


def test_the_odds_are_the_same_on_a_processor_without_fused_arithmetic():
    program = """
import hashlib, numpy as np, axelrod_ewa as ewa
from axelrod_ewa.learners.ewa import choice, model, update
rule = model.build_model(ewa.LearningRule(), ewa.Payoffs([[3, 1], [4, 2]]), 0)
learners = update.new_learners(rule, 1000)
odds = choice.new_odds(learners, np.float32)
choice.weigh(rule.settings, np.random.default_rng(1).random((26, 1000)), odds)
print(hashlib.sha256(odds.weights.tobytes() + odds.totals.tobytes()).hexdigest())
"""
    here, generic = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | more)
        for more in ({}, {"NUMBA_CPU_NAME": "generic"})
    )
    assert here == generic


@pytest.mark.parametrize(
    "run",
    [
        lambda: simulate("prisoners-dilemma", pairs=140, turns=100, seed=1),
        lambda: simulate(
            "prisoners-dilemma", pairs=140, turns=100, cluster_length=(10, 30), noise=0.1, seed=1
        ),
        lambda: simulate_populations("prisoners-dilemma", size=60, turns=100, noise=0.1, seed=1),
    ],
)
def test_slices_do_not_change_a_result(monkeypatch, run):
    whole = run()
    for module in blocks, pairs:
        monkeypatch.setattr(module, "SLICE_WORK", 20_000)
    assert_same(whole, run())


@pytest.mark.parametrize(
    ("module", "simulator", "size"),
    [(pairs, simulate, {"pairs": 60}), (populations, simulate_populations, {"size": 20_000})],
)
def test_costly_clusters_can_be_interrupted_early(monkeypatch, module, simulator, size):
    """Without a table, one update among 1,054 machines can take a million operations."""
    inferences_a_slice = []

    def play(block, *arguments):
        start, stop = arguments[-2:]
        inferences_a_slice.append(2 * len(block.meetings.ends) * (stop - start) / block.parts)
        raise KeyboardInterrupt

    monkeypatch.setattr(module, "play_in_lockstep", play)
    with pytest.raises(KeyboardInterrupt):
        simulator("chicken", rule=LearningRule(all_machines(3), 1), noise=0.05, seed=1, **size)
    assert inferences_a_slice[0] <= 1000


def test_a_longer_run_does_not_save_more_chunks(tmp_path):
    counts = []
    for turns in 50_000, 200_000:
        simulate(
            "prisoners-dilemma",
            pairs=130,
            turns=turns,
            trace=200,
            seed=1,
            checkpoint=tmp_path / str(turns),
        )
        counts.append(len(list(tmp_path.glob(f"{turns}/chunk-*"))))
    assert counts == [2, 2]


def test_a_checkpoint_of_as_many_chunks_with_other_pairs_is_refused(tmp_path):
    """The first release cut this run into two chunks as well, but of 108 pairs and 22."""
    settings = {"pairs": 130, "turns": 55_000, "trace": 0, "seed": 1, "checkpoint": tmp_path}
    simulate("prisoners-dilemma", **settings)
    record = tmp_path / "settings.json"
    earlier = json.loads(record.read_text())
    assert (earlier.pop("pairs_in_a_chunk"), earlier["chunks"]) == (128, 2)
    record.write_text(json.dumps(earlier))
    with pytest.raises(ValueError, match="pairs_in_a_chunk"):
        simulate("prisoners-dilemma", **settings)


def test_noise_of_one_flips_every_move():
    run = simulate(
        "prisoners-dilemma", rule=LearningRule(["All-C"]), pairs=5, turns=50, noise=1, seed=1
    )
    np.testing.assert_array_equal(run.outcomes, 3)

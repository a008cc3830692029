"""Training against learners."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from axelrod_ewa import Agent, LearningRule, named_machine, simulate
from axelrod_ewa.training.genomes import genome_of
from axelrod_ewa.training.validation import Validation
from tests.training.jobs import field_of, run, task_of


@pytest.fixture
def learner():
    return field_of([LearningRule()], task_of(states=4))


def fresh_score(machine):
    run = simulate("axelrod", machine, LearningRule(), pairs=1000, turns=200, seed=99)
    return run.final_payoffs(200)[:, 0].mean()


def test_the_history_is_real_and_the_machine_no_worse_than_tit_for_tat(learner):
    machine, record = run(learner, steps=3, workers=1)
    assert record["history"] == sorted(record["history"])
    assert record["history"][-1] == pytest.approx(fresh_score(machine), abs=0.1)
    assert fresh_score(machine) >= fresh_score(named_machine("Tit-for-Tat")) - 0.03


def test_an_incumbent_gives_way_only_to_a_better_machine(learner):
    validation = Validation(learner)
    grim, tit_for_tat = (genome_of(named_machine(name), 2) for name in ("Grim", "Tit-for-Tat"))
    state = validation.challenge(validation.challenge({}, grim), tit_for_tat)
    assert state["holder"] is tit_for_tat
    assert validation.challenge(state, grim) == {}


def test_a_lead_within_the_sampling_error_is_not_enough(learner):
    genome = genome_of(named_machine("Tit-for-Tat"), 2)
    scores = Validation(learner).challenge({}, genome)["holder_scores"]
    scatter = np.resize([0.5, -0.5], len(scores))

    def wins_with(lead):
        incumbent = {
            "holder": genome_of(named_machine("Grim"), 2),
            "holder_scores": scores + scatter - lead,
        }
        return bool(Validation(learner).challenge(incumbent, genome))

    assert (wins_with(0.02), wins_with(0.1)) == (False, True)


def test_simple_machines_keep_to_the_limit_on_states():
    field = field_of([LearningRule()], task_of(turns=40, states=1))
    assert run(field, steps=1, kind="moore")[0].n_states == 1


def test_a_run_against_an_agent_travels_and_resumes(tmp_path):
    class Pickling(ThreadPoolExecutor):
        def submit(self, *job):
            return super().submit(*pickle.loads(pickle.dumps(job)))

    field = field_of([LearningRule(), "Grim"], task_of(turns=20, states=3))
    with Pickling(2) as executor:
        run(field, 1, tmp_path, executor=executor)
    assert run(field, 2, tmp_path) == run(field, 2, workers=1)


class Overconfident(Agent):
    """Its chance of C passes 1 after one opening."""

    def setup(self, match):
        self.seen = 1

    def act(self):
        return 2.0 if self.seen == 0b10010 else 0.5

    def observe(self, own, other):
        self.seen = min(2 * self.seen + other, 64)


def test_an_agent_that_fails_stops_the_run():
    with pytest.raises(ValueError, match="Overconfident"):
        run(field_of([Overconfident()], task_of(turns=6, states=3)), steps=1)

from concurrent.futures import ThreadPoolExecutor

import pytest

from axelrod_ewa import best_response, expected_payoffs
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.games import NAMED_GAMES
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.methods import METHODS
from axelrod_ewa.training.population import phase_of
from axelrod_ewa.training.search import Budget, search
from tests.training.jobs import YARDSTICKS, field_of, moore, run, task_of, trainer_of


def mixed_field(seed=1):
    return field_of([YARDSTICKS["TitFor2Tats"], 0.4], task_of(turns=10, states=5), seed)


@pytest.mark.parametrize("method", ["evolution", "policy-gradient"])
@pytest.mark.parametrize("game", NAMED_GAMES)
def test_both_trainers_come_within_2_percent_of_the_best_response(method, game):
    for opponent in YARDSTICKS.values():
        machine, _ = run(field_of([opponent], task_of(game)), method=method)
        best = best_response(opponent, game, 200).payoff
        assert expected_payoffs(machine, opponent, game, 200)[0] >= 0.98 * best


def test_cycles_double_in_length():
    assert [step for step in range(130) if phase_of(step) == 0] == [0, 4, 12, 28, 60, 124]
    assert [step for step in range(130) if phase_of(step) == 1] == [3, 11, 27, 59, 123]


@pytest.mark.parametrize("options", [{"crossover": True}, {"method": "policy-gradient"}])
def test_the_seed_alone_fixes_the_run(options):
    options = {"steps": 5, "population": 3, **options}
    alone = run(mixed_field(), workers=1, **options)
    assert run(mixed_field(), workers=3, **options) == alone
    with ThreadPoolExecutor(2) as executor:
        assert run(mixed_field(), executor=executor, **options) == alone
    assert run(mixed_field(seed=2), **options) != alone


@pytest.mark.parametrize("method", METHODS)
def test_an_interrupted_run_keeps_its_best_and_resumes(method, tmp_path):
    trainer = trainer_of(mixed_field() if method == "evolution" else moore(mixed_field()), method)
    step = trainer.step

    def step_until_interrupted(state):
        result = step(state)
        if len(state["history"]) == 2:
            raise KeyboardInterrupt
        return result

    trainer.step = step_until_interrupted
    machine, record = search(trainer, Budget.checked(5, None, None), tmp_path, False)
    assert (record["steps"], record["stopped_by"]) == (2, "interrupt")
    assert machine == run(mixed_field(), 2, method=method)[0]
    assert run(mixed_field(), 5, tmp_path, method=method) == run(mixed_field(), 5, method=method)
    with pytest.raises(ValueError, match="already taken 5 steps"):
        run(mixed_field(), 4, tmp_path, method=method)


def test_a_damaged_checkpoint_is_redone(tmp_path):
    (tmp_path / "search.npz").write_text("damaged")
    assert run(mixed_field(), 2, tmp_path) == run(mixed_field(), 2)


def test_a_timed_run_is_remade_from_its_steps():
    machine, record = run(mixed_field(), steps=None, seconds=0.05)
    assert record["stopped_by"] == "seconds"
    assert run(mixed_field(), record["steps"]) == (machine, record | {"stopped_by": "steps"})


def test_patience_stops_a_run_that_no_longer_improves():
    _, record = run(field_of(["All-C"], task_of()), steps=50, patience=3)
    assert record["stopped_by"] == "patience"
    assert record["steps"] < 10
    assert record["history"][-4:] == [5] * 4


@pytest.mark.parametrize("opponent", ["Tit-for-Tat", TableAgent(as_table("Tit-for-Tat"))])
def test_the_thesis_machine_follows_its_recorded_weights_and_resumes(opponent, tmp_path):
    field = field_of([opponent], task_of(turns=50, states=4))
    run(field, 1, tmp_path, method="thesis")
    machine, record = run(field, 2, method="thesis")
    assert run(field, 2, tmp_path, method="thesis") == (machine, record)
    assert machine.outputs == tuple(int(d > c) for c, d in record["move_weights"])
    exact = expected_payoffs(machine, "Tit-for-Tat", turns=50)[0]
    assert record["history"][-1] == pytest.approx(exact)

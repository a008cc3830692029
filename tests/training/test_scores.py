import numpy as np
import pytest

from axelrod_ewa import expected_payoffs
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.training import scores
from axelrod_ewa.training.scores import measure
from tests.training.jobs import YARDSTICKS, field_of, task_of


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_table_too_large_to_solve_is_played(noise):
    size, machine = 2_100_000, YARDSTICKS["WinStayLoseShift"]
    ticks = np.arange(size, dtype=np.int32)
    clock = Table(1.0 - ticks % 2, np.roll(ticks, -1)[:, None].repeat(4, axis=1))
    measured = measure(machine, field_of([clock], task_of(noise=noise)), False)
    exact = expected_payoffs(machine, YARDSTICKS["Alternator"], turns=200, noise=noise)[0]
    assert measured["score"] == pytest.approx(exact, abs=4 * measured["standard_error"] + 1e-12)
    assert (0 < measured["standard_error"] < 0.005) == (noise > 0)


def test_a_played_score_has_an_error_before_any_mistake_is_seen(monkeypatch):
    monkeypatch.setattr(scores, "_MOST_EXACT_PAIRS", 0)
    machine, task = YARDSTICKS["WinStayLoseShift"], task_of(noise=1e-9)
    measured = measure(machine, field_of([machine], task), False)
    assert measured["score"] == pytest.approx(3) and 0.001 < measured["standard_error"] < 0.01

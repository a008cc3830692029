import numpy as np
import pytest
from hypothesis import given, settings

from axelrod_ewa import expected_payoffs, named_machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.stand_ins import fit_stand_in, with_recall
from tests.generators import machines
from tests.oracles.training import record_of
from tests.training.jobs import YARDSTICKS


def random_moves(seed, matches=40, turns=60):
    rates = np.linspace(0.02, 0.8, matches)[:, None]
    return (np.random.default_rng(seed).random((matches, turns)) < rates).astype(int)


def records_of(table, moves):
    return np.array([record_of(table, row) for row in moves], np.uint8)


def majority(limit=60):
    """Defects when the other has defected more often than not."""
    balance = np.roll(np.arange(-limit, limit + 1), -limit)
    following = np.clip(balance[:, None] + [-1, 1, -1, 1], -limit, limit) % len(balance)
    return Table((balance <= 0).astype(float), following.astype(np.int32))


@pytest.mark.parametrize(
    "strategy", [*(YARDSTICKS[name] for name in ("TitFor2Tats", "Grudger")), majority()]
)
def test_a_stand_in_predicts_matches_that_it_has_not_seen(strategy):
    table = as_table(strategy)
    stand_in = fit_stand_in(records_of(table, random_moves(1)))
    assert (records_of(stand_in, random_moves(2)) == records_of(table, random_moves(2))).all()


def test_a_coin_is_given_no_memory():
    meant = np.random.default_rng(1).random((40, 60)) < 0.3
    stand_in = fit_stand_in((6 * meant + random_moves(2)).astype(np.uint8))
    assert stand_in.cooperation == pytest.approx([0.7], abs=0.03)


def test_a_generous_tit_for_tat_is_recovered():
    moves = random_moves(1, matches=200)
    meant = np.roll(moves, 1, axis=1) * (np.random.default_rng(2).random(moves.shape) < 0.7)
    meant[:, 0] = 0
    stand_in = fit_stand_in((6 * meant + moves).astype(np.uint8))
    payoff = expected_payoffs(named_machine("All-D"), stand_in, turns=60)[0]
    assert payoff == pytest.approx((5 + 59 * (0.3 * 5 + 0.7)) / 60, abs=0.06)


@settings(max_examples=25)
@given(machines(), machines())
def test_recall_mends_any_table_along_recorded_histories(truth, guess):
    moves = random_moves(1, matches=12, turns=15)
    records = records_of(as_table(truth), moves)
    assert (records_of(with_recall(as_table(guess), records), moves) == records).all()

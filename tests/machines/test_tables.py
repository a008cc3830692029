import pytest
from hypothesis import given
from hypothesis import strategies as st

from axelrod_ewa.machines.tables import machine_table, pack
from axelrod_ewa.strategies.resolution import as_table
from tests.generators import machines

histories = st.lists(st.integers(0, 3), max_size=20)


@given(machines(), histories)
def test_a_table_follows_its_machine_through_any_outcomes(machine, outcomes):
    table, state_of_row = machine_table(machine)
    row, state = 0, machine.start
    assert table.cooperation[0] == 1 - machine.first_move
    for outcome in outcomes:
        row = table.successor[row, outcome]
        assert table.cooperation[row] == 1 - machine.replies[state][outcome]
        state = machine.targets[state][outcome]
        assert state_of_row[row] == state


@given(st.lists(machines(3), min_size=1, max_size=3), histories)
def test_packed_tables_play_as_they_did_apart(strategies, outcomes):
    packed = pack(strategies)
    for strategy, packed_row in zip(strategies, packed.start, strict=True):
        table, row = as_table(strategy), 0
        for outcome in outcomes:
            assert packed.cooperation[packed_row] == table.cooperation[row]
            packed_row, row = packed.successor[packed_row, outcome], table.successor[row, outcome]


def test_a_number_is_a_chance_of_defecting():
    assert as_table(0.75).cooperation.tolist() == [0.25]


@pytest.mark.parametrize("strategy", [1.5, True, None])
def test_bad_strategies(strategy):
    with pytest.raises((TypeError, ValueError), match="chance of defecting"):
        as_table(strategy)

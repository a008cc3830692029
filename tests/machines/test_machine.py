import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from axelrod_ewa import Machine
from tests.generators import machines, moves

GRIM = Machine.moore("CD", [[0, 1], [1, 1]])
# From the start, C leads to the closed pair 1, 2 and D to sink 3. Nothing leads to sink 4.
BRANCHING = Machine.moore("CCDDC", [[1, 3], [2, 2], [1, 2], [3, 3], [4, 4]])


def test_moore_and_mealy_machines_play_their_tables():
    assert GRIM.respond("CCDC") == "CCCDD"
    assert Machine.mealy("D", ["CD"], [[0, 0]]).respond("CDC") == "DCDC"


def test_noise_reverses_the_move_that_the_machine_then_reads():
    win_stay = Machine.mealy("C", ["CDDC"], [[0, 0]])
    assert win_stay.respond("CCC") == "CCCC"
    assert win_stay.respond("CC*C") == "CDDD"


def test_moves_and_tables_may_be_written_in_several_ways():
    assert Machine.moore(np.array([0, 1]), np.array([[0, 1, 0, 1], [1, 1, 1, 1]])) == GRIM
    assert Machine.moore(["c", "d"], [(0, 1), (1, 1)]) == GRIM


def test_the_name_and_training_do_not_change_identity():
    named = replace(GRIM, name="Grim", training={"seed": 1})
    assert {GRIM, named} == {pickle.loads(pickle.dumps(GRIM))}
    assert named.fingerprint == GRIM.fingerprint != GRIM.dual().fingerprint


@given(machines())
def test_a_small_machine_prints_as_the_call_that_builds_it(machine):
    assert eval(repr(machine)) == machine


def test_sinks_and_closed_groups():
    assert BRANCHING.sinks() == [3, 4]
    assert BRANCHING.reachable_sinks() == [3]
    assert BRANCHING.reachable_states() == [0, 1, 2, 3]
    assert BRANCHING.closed_groups() == [[1, 2], [3], [4]]


@given(machines(8))
def test_closed_groups_are_the_smallest_reachable_sets(machine):
    reach = [replace(machine, start=state).reachable_states() for state in range(machine.n_states)]
    smallest = {tuple(each) for each in reach if all(reach[state] == each for state in each)}
    assert machine.closed_groups() == sorted(map(list, smallest))


@given(machines(), moves())
def test_the_dual_makes_the_opposite_move(machine, opponent):
    opposite = machine.respond(opponent).translate(str.maketrans("CD", "DC"))
    assert machine.dual().respond(opponent) == opposite
    assert machine.dual().dual() == machine


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (("CX", [[0, 1], [1, 1]]), "outputs must hold C or D"),
        (("C", [[0, 1], [1, 1]]), "1 moves for 2 states"),
        (("CD", [[0, 1], [1, 2]]), r"transitions\[1\]"),
        (("CD", [[0, 1], [1, 1.0]]), r"transitions\[1\]"),
        (("CD", [[0, 1, 1], [1, 1]]), "2 or 4 entries"),
        (("", []), "rows in transitions"),
        (("C", [[0, 0]], 1), "start"),
        (("C", [[0, 0]], 0, 7), "name"),
    ],
)
def test_bad_definitions_name_the_cause(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        Machine.moore(*arguments)

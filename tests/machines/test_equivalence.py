import itertools

from hypothesis import given, settings

from axelrod_ewa import Machine, all_machines, named_machine
from tests.generators import machines


def as_mealy(machine):
    return Machine.mealy(machine.first_move, machine.replies, machine.targets, machine.start)


@settings(max_examples=200)
@given(machines(3), machines(3))
def test_machines_differ_on_the_last_turn_of_the_moves_found(first, second):
    moves = first.distinguishing_moves(second)
    if moves is not None:
        left, right = first.respond(moves[:-1]), second.respond(moves[:-1])
        assert left[:-1] == right[:-1] and left[-1] != right[-1]
    assert (moves is None) == (as_mealy(first).minimised() == as_mealy(second).minimised())


def test_no_shorter_moves_tell_them_apart():
    for first, second in itertools.combinations(all_machines(3)[::40], 2):
        length = len(first.distinguishing_moves(second))
        shorter = itertools.product("CD", repeat=length - 2) if length > 1 else []
        assert all(first.respond(moves) == second.respond(moves) for moves in shorter)


@given(machines(8))
def test_a_machine_is_equivalent_to_its_minimal_mealy_form(machine):
    assert machine.is_equivalent(as_mealy(machine).minimised())


def test_some_machines_differ_only_after_noise_in_their_own_move():
    reads_own_move = Machine.mealy("C", ["CDDC"], [[0, 0]])
    assert reads_own_move.distinguishing_moves(named_machine("Win-Stay Lose-Shift")) == "C*C"

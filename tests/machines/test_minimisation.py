from aalpy.automata import MealyMachine, MooreMachine
from hypothesis import given, settings
from hypothesis import strategies as st

from axelrod_ewa import Machine
from tests.generators import machines

noisy_moves = st.lists(st.sampled_from(["C", "D", "C*", "D*"]), max_size=30).map("".join)


def in_aalpy(machine):
    states = [machine.start, *(set(machine.reachable_states()) - {machine.start})]
    if machine.kind == "moore":
        setup = {s: (machine.outputs[s], dict(enumerate(machine.targets[s]))) for s in states}
        return MooreMachine.from_state_setup(setup)
    steps = {s: zip(machine.replies[s], machine.targets[s], strict=True) for s in states}
    return MealyMachine.from_state_setup({s: dict(enumerate(steps[s])) for s in states})


@settings(max_examples=150)
@given(machines(10))
def test_sizes_agree_with_aalpy(machine):
    peer = in_aalpy(machine)
    peer.minimize()
    assert machine.minimised().n_states == len(peer.states)


@given(machines(10), noisy_moves)
def test_minimising_never_changes_play(machine, opponent):
    assert machine.minimised().respond(opponent) == machine.respond(opponent)


@given(machines(8), st.randoms())
def test_the_numbering_of_states_does_not_matter(machine, random):
    order = random.sample(range(machine.n_states), machine.n_states)
    shuffled = Machine.mealy(
        machine.first_move,
        [machine.replies[state] for state in order],
        [[order.index(target) for target in machine.targets[state]] for state in order],
        order.index(machine.start),
    )
    as_mealy = Machine.mealy(machine.first_move, machine.replies, machine.targets, machine.start)
    assert shuffled.minimised() == as_mealy.minimised()


def test_a_long_counter_keeps_every_state():
    states = 5_000
    counter = Machine.moore(
        "C" * states + "D", [[min(s + 1, states)] * 2 for s in range(states + 1)]
    )
    assert counter.minimised() == counter

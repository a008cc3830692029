"""Exact play, minimisation and diagrams, beside Axelrod's sampling and AALpy."""

import numpy as np
from aalpy.automata import MooreMachine
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl


def random_machine(states: int) -> ewa.Machine:
    rng = np.random.default_rng(states)
    return ewa.Machine.moore(rng.integers(2, size=states), rng.integers(states, size=(states, 2)))


def milliseconds(what: str, job) -> float:
    seconds = best_seconds(job)
    report(what, f"{1000 * seconds:,.2f} ms")
    return seconds


def minimise_with_aalpy(machine: ewa.Machine) -> None:
    rows = {
        state: (machine.outputs[state], dict(enumerate(machine.targets[state][:2])))
        for state in machine.reachable_states()
    }
    MooreMachine.from_state_setup(rows).minimize()


small, other, large = random_machine(18), random_machine(16), random_machine(5_000)
noisy = {"turns": 200, "noise": 0.05}
match = axl.Match((ewa.MachinePlayer(small), ewa.MachinePlayer(other)), seed=0, **noisy)
sampled = milliseconds("One sampled axl.Match, 18 × 16 states, 200 noisy turns", match.play)
exact = milliseconds(
    "expected_payoffs, the same", lambda: ewa.expected_payoffs(small, other, **noisy)
)
report("  against one sampled match", f"{sampled / exact:.1f}×")
milliseconds("  in the long run", lambda: ewa.expected_payoffs(small, other, noise=0.05))
milliseconds("  5,000 × 18 states", lambda: ewa.expected_payoffs(large, small, **noisy))
milliseconds("  and in the long run", lambda: ewa.expected_payoffs(large, small, noise=0.05))
milliseconds("best_response, 5,000 states", lambda: ewa.best_response(large, **noisy))
milliseconds("  in the long run", lambda: ewa.best_response(large, noise=0.05))

medium = random_machine(100)
peer = milliseconds("AALpy's minimize, 100 states", lambda: minimise_with_aalpy(medium))
ours = milliseconds("minimised, the same", medium.minimised)
report("  against AALpy", f"{peer / ours:.1f}×")
milliseconds("  5,000 states", large.minimised)
milliseconds("A diagram as PNG, 18 states", small._repr_png_)

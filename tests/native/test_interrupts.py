"""Ctrl-C while a kernel runs in the main thread."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import axelrod_ewa

PACKAGE = Path(axelrod_ewa.__file__).parent


def is_kernel(node):
    return isinstance(node, ast.FunctionDef) and any(
        ast.unparse(each).startswith(("kernel", "lean_kernel")) for each in node.decorator_list
    )


def is_plain(annotation):
    """Whether numba can hand such a value to Python without running Python code."""
    match annotation:
        case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=items)):
            return all(map(is_plain, items))
        case ast.Name(id="int" | "float" | "bool") | ast.Constant(value=None):
            return True
        case ast.Attribute(value=ast.Name(id="np"), attr=name):
            return name.startswith(("int", "uint", "float", "bool"))
    return False


def names_in_python(node):
    """The names that are used outside kernels, other than for their ``py_func``."""
    if is_kernel(node) or getattr(node, "attr", None) == "py_func":
        return
    if isinstance(node, ast.Name | ast.Attribute):
        yield node.id if isinstance(node, ast.Name) else node.attr
    for child in ast.iter_child_nodes(node):
        yield from names_in_python(child)


def test_kernels_that_python_calls_return_only_numbers():
    # It reads the annotations, which mypy holds to the code.
    modules = {path: ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}
    used = {path: set(names_in_python(tree)) for path, tree in modules.items()}
    anywhere = set().union(*used.values())
    called = [
        node
        for path, tree in modules.items()
        for node in ast.walk(tree)
        if is_kernel(node) and node.name in (used[path] if node.name[0] == "_" else anywhere)
    ]
    assert {"anneal", "play_forward"} <= {node.name for node in called}
    assert [node.name for node in called if not is_plain(node.returns)] == []


# Each job is first run small, so that the signal finds it in a kernel and not in the compiler.
INTERRUPTED = """
import os, signal, threading, time
import numpy as np
import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

{job}

signal.signal(signal.SIGINT, signal.default_int_handler)
job(small)
for delay in (0.03, 0.06, 0.09):
    try:
        threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
        job(large)
    except KeyboardInterrupt:
        print("interrupted")
"""

EXPECTED_PAYOFFS = """
def tangle(states):
    random = np.random.default_rng(states)
    moves, targets = random.integers(2, size=states), random.integers(states, size=(states, 4))
    return ewa.Machine.moore(moves.tolist(), targets.tolist())

small, large = (tangle(3), tangle(4)), (tangle(1200), tangle(1201))

def job(machines):
    ewa.expected_payoffs(*machines, turns=200, noise=0.1)
"""

TOURNAMENT = """
with quick_axelrod_import():
    import axelrod as axl

small, large = 10, 100_000

def job(turns):
    players = [ewa.EWALite()], [axl.Random()]
    ewa.Tournament.against(*players, turns=turns, repetitions=turns // 10).play()
"""

ENDLESS_LOOP = """
class Dithers(ewa.Agent):
    step: int = 1

    def setup(self, match):
        self.turn = 0

    def act(self):
        waited = 0
        while self.turn > 100 and waited < 10:
            waited += self.step
        return 1.0

    def observe(self, own, other):
        self.turn += 1

small, large, workers = 1, 0, iter([2, 1, 2, 2])

def job(step):
    ewa.simulate("axelrod", Dithers(step), "All-C", pairs=5000, turns=200, workers=next(workers))
"""
JOBS = {"payoffs": EXPECTED_PAYOFFS, "tournament": TOURNAMENT, "endless loop": ENDLESS_LOOP}


@pytest.mark.parametrize("job", JOBS)
def test_ctrl_c_in_a_kernel_is_a_keyboard_interrupt(job):
    command = [sys.executable, "-c", INTERRUPTED.format(job=JOBS[job])]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout.split()) == (0, ["interrupted"] * 3), done.stderr

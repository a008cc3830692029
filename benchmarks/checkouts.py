"""Timing the same jobs in two checkouts of the package, each in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

from timing import best_seconds

THIS_CHECKOUT = Path(__file__).resolve().parents[1]


def environment(checkout, **more):
    """The variables with which Python imports the package from this checkout."""
    return {**os.environ, "PYTHONPATH": str(checkout), **more}


class Timer:
    """A process that times entries of ``module.JOBS`` with the package of one checkout."""

    def __init__(self, checkout, module):
        self.process = subprocess.Popen(
            [sys.executable, "-c", f"import checkouts, {module}; checkouts.serve({module}.JOBS)"],
            cwd=THIS_CHECKOUT / "benchmarks",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment(checkout),
        )

    def seconds(self, job):
        print(job, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())


def seconds_in_turn(checkouts, module, jobs, repeats=5):
    """Yield each job with its least CPU time in each checkout.

    The checkouts take turns, so that a busy moment on the machine slows them alike.
    """
    timers = [Timer(checkout, module) for checkout in checkouts]
    try:
        for job in jobs:
            rounds = [[timer.seconds(job) for timer in timers] for _ in range(repeats)]
            yield job, [min(times) for times in zip(*rounds, strict=True)]
    finally:
        for timer in timers:
            timer.process.communicate()


def serve(jobs):
    """Answer each name on standard input with the CPU time of that job."""
    for line in sys.stdin:
        print(best_seconds(jobs[line.strip()], 1), flush=True)

"""What a newcomer waits for: commands with empty caches, and ranking a class of their own.

Given the path of a checkout of another version, it also times that version's commands.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from checkouts import THIS_CHECKOUT, environment
from timing import report

RANK = """
import time
from axelrod_ewa.runs.importing import quick_axelrod_import
with quick_axelrod_import():
    import axelrod as axl
began = time.perf_counter()
import axelrod_ewa as ewa

class Patient(axl.Player):
    def strategy(self, opponent):
        return axl.Action.D if opponent.defections > 2 else axl.Action.C

ewa.rank(Patient(), noise={noise}, progress_bar=False)
print(time.perf_counter() - began)
"""


def run(checkout, caches, *arguments, check=True):
    """The CPU seconds of a process and its children, and what it printed."""
    variables = environment(checkout, NUMBA_CACHE_DIR=caches, AXELROD_EWA_CACHE=caches)
    before = os.times()
    done = subprocess.run(
        [sys.executable, *arguments], check=check, capture_output=True, cwd=caches, env=variables
    )
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), done.stdout


def commands(checkouts):
    for line in "simulate prisoners-dilemma", "tournament", "tournament ZDExtrot2":
        seconds = []
        for checkout in checkouts:
            with tempfile.TemporaryDirectory() as empty:
                words = "-m", "axelrod_ewa", *line.split()
                seconds.append(run(checkout, empty, *words, check="ZDExtrot2" not in line)[0])
        beside = [f"{seconds[0] / other:.0%} of the other's {other:.1f}" for other in seconds[1:]]
        report(f"axelrod-ewa {line}, empty caches", ", ".join([f"{seconds[0]:.1f} CPU-s", *beside]))


def ranking():
    states = ("empty caches", 0), ("remembered", 0), ("adding 5% noise", 0.05), ("again", 0.05)
    with tempfile.TemporaryDirectory() as caches:
        for state, noise in states:
            _, printed = run(THIS_CHECKOUT, caches, "-c", RANK.format(noise=noise))
            report(f"rank in the short-run field, {state}", f"{float(printed):.1f} s after import")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="*", type=Path, help="a checkout of another version")
    commands([THIS_CHECKOUT, *(path.resolve() for path in parser.parse_args().other)])
    ranking()

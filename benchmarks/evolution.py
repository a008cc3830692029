"""The Moran process and fingerprints beside Axelrod's, and matrix dynamics beside EGTtools'.

EGTtools is not among the development dependencies: ``pip install egttools`` adds its lines.
"""

import importlib.util
import itertools
import subprocess
import sys
from functools import partial

import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

QUIET = {"progress_bar": False}
SIZE = 100
ALL_MACHINES = """
import re, time
began = time.process_time()
import axelrod_ewa as ewa
matrix = ewa.payoff_matrix(ewa.all_machines(3), noise={noise}, progress_bar=False)
matrix.stationary(100, selection=1)
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(time.process_time() - began, peak)
"""


def compare(what: str, peer: str, theirs: float, ours: float) -> None:
    report(f"{what}: {peer}", f"{1000 * theirs:,.1f} ms")
    report("  ours", f"{1000 * ours:,.2f} ms")
    report(f"  against {peer}", f"{theirs / ours:,.0f}×")


def moran_process() -> None:
    """Whole runs, with setting up and compiling the players, which end in the same population."""
    kinds = [axl.TitForTat, axl.Defector, axl.Cooperator, axl.Grudger, axl.WinStayLoseShift]

    def run(process: type, noise: float) -> list:
        players = [kind() for kind in 2 * kinds]
        return [process(players, turns=200, noise=noise, seed=seed).play() for seed in range(3)]

    for noise in (0.05, 0):
        theirs = []
        seconds = best_seconds(lambda: theirs.extend(run(axl.MoranProcess, noise)), 1)  # noqa: B023
        assert run(ewa.MoranProcess, noise) == theirs
        what = f"Three Moran runs, 10 players, noise {noise}, {sum(map(len, theirs)) - 3} steps"
        compare(what, "Axelrod", seconds, best_seconds(partial(run, ewa.MoranProcess, noise), 5))
    learners = ewa.MoranProcess(5 * [ewa.EWALite(), axl.TitForTat()], turns=1000, seed=0)
    seconds = best_seconds(lambda: learners.play_many(20, workers=1, **QUIET), 2)
    report("A run of 5 EWA-lite and 5 Tit-for-Tat, 1,000 turns", f"{50 * seconds:,.0f} ms")


def fingerprints() -> None:
    """Axelrod's time is in proportion to its points, so 121 stand for the 10,201."""
    theirs = axl.AshlockFingerprint(axl.WinStayLoseShift)
    seconds = best_seconds(lambda: theirs.fingerprint(step=0.1, seed=0, **QUIET), 1)
    ours = ewa.AshlockFingerprint(axl.WinStayLoseShift)
    our_seconds = best_seconds(lambda: ours.fingerprint(**QUIET))
    scaled = seconds * len(ours.points) / len(theirs.points)
    compare("Ashlock fingerprint, 10,201 points (scaled from 121)", "Axelrod", scaled, our_seconds)
    learner = ewa.AshlockFingerprint(ewa.EWALite)
    seconds = best_seconds(lambda: learner.fingerprint(seed=0, **QUIET), 2)
    report("  ours for EWA-lite, sampled", f"{1000 * seconds:,.0f} ms")


def matrix_dynamics() -> None:
    import egttools as egt

    payoffs = ewa.payoff_matrix(ewa.all_machines(3)[:100]).values.copy()
    game = egt.games.Matrix2PlayerGameHolder(100, payoffs)
    matrix, theirs = ewa.PayoffMatrix(payoffs), []

    def rare_mutation() -> None:
        model = egt.analytical.PairwiseComparison(SIZE, game)
        transitions, _ = model.calculate_transition_and_fixation_matrix_sml(0.02)
        theirs.extend(egt.utils.calculate_stationary_distribution(transitions.T))

    seconds = best_seconds(rare_mutation, 1)
    ours = best_seconds(lambda: matrix.stationary(SIZE, 0.02), 5)
    compare("Rare-mutation distribution, 100 strategies", "EGTtools", seconds, ours)
    difference = np.abs(matrix.stationary(SIZE, 0.02) - theirs).max()
    report("  the largest difference", f"{difference:.0e}")

    for count, rate in itertools.product((4, 26), (0.001, 0.01)):
        among = payoffs[:count, :count].copy()
        game = egt.games.Matrix2PlayerGameHolder(count, among)
        process = egt.numerical.PairwiseComparisonNumerical(SIZE, game, 100_000)
        start = np.bincount(np.arange(SIZE) % count)
        seconds = best_seconds(partial(process.evolve, 1_000_000, 1, rate, start), 1)
        simulate = ewa.PayoffMatrix(among).simulate
        ours = best_seconds(partial(simulate, SIZE, 1, rate, runs=1, start=start, seed=0, **QUIET))
        compare(f"A million steps, {count} strategies, mutation {rate}", "EGTtools", seconds, ours)


def all_machines() -> None:
    """In a new process, so that imports and peak memory count. The first may compile kernels."""
    for noise, repeats in ((0, 2), (0.01, 1)):
        for _ in range(repeats):
            command = [sys.executable, "-c", ALL_MACHINES.format(noise=noise)]
            seconds, kilobytes = subprocess.check_output(command, text=True).split()
        figure = f"{float(seconds):.1f} s, {int(kilobytes) / 1024:,.0f} MB"
        report(f"1,054 machines, payoffs to stationary distribution, noise {noise}", figure)


if __name__ == "__main__":
    parts = {
        job.__name__: job for job in (moran_process, fingerprints, matrix_dynamics, all_machines)
    }
    for name in sys.argv[1:] or parts:
        if name != "matrix_dynamics" or importlib.util.find_spec("egttools"):
            parts[name]()

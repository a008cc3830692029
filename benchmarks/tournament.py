"""Whole ``play()`` calls, with the ranking read, beside Axelrod and EGTtools. In CPU time."""

import resource
import subprocess
import sys
import time
import warnings
from itertools import combinations_with_replacement

import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

from axelrod.strategies.finite_state_machines import FSMPlayer

from axelrod_ewa.bridge.entries import as_players


def ranking(tournament, players, **settings):
    return tournament(players, seed=1, **settings).play(progress_bar=False).ranking


def beside_axelrod(what, players, target, repeats=1, **settings):
    ranking(ewa.Tournament, players, **settings | {"repetitions": 1})  # Warms kernels and tables.
    rankings = []

    def seconds(tournament, repeats):
        return best_seconds(
            lambda: rankings.append(ranking(tournament, players, **settings)), repeats
        )

    slow = seconds(axl.Tournament, repeats)
    quick = seconds(ewa.Tournament, 3 if slow < 15 else 1)
    if rankings[0] != rankings[-1]:
        sys.exit(f"{what}: the rankings differ")
    report(what, f"{quick:.3f} s, {slow / quick:,.1f}× Axelrod", target)


def beside_egttools():
    what = "4 Tit-for-Tats, noise 0.05: 10 pairs × 10,000 matches × 200 turns"
    players = [axl.TitForTat() for _ in range(4)]
    ours = best_seconds(lambda: ranking(ewa.Tournament, players, noise=0.05, repetitions=10_000))
    report(what, f"{20 / ours:.0f} million turns/s")
    try:
        from egttools.behaviors.NormalForm.TwoActions import ImperfectTFT
        from egttools.games import NormalFormGame
    except ImportError:
        report("  the same in EGTtools", "not installed", "2×; pip install egttools")
        return
    peers, payoffs = [ImperfectTFT(0.05) for _ in range(4)], np.array([[1.0, 5], [0, 3]])
    theirs = best_seconds(lambda: NormalFormGame(200, payoffs, peers))
    report("  the same in EGTtools", f"{20 / theirs:.0f} million; ours {theirs / ours:.1f}×", "2×")


def thousand_machines():
    players = [ewa.MachinePlayer(machine) for machine in ewa.all_machines(3)[:1000]]
    start = time.process_time()
    result = ewa.Tournament(players, noise=0.05, seed=1).play(progress_bar=False)
    result.to_frame(), result.payoff_matrix
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    report("1,000 machines, noise 0.05, 10 repetitions", f"{seconds:.1f} s, {peak:.2f} GB", "2 GB")


def main():
    warnings.simplefilter("ignore", RuntimeWarning)
    field = as_players(["short-run"])
    tables = [player for player in field if isinstance(player, FSMPlayer | axl.MemoryOnePlayer)]
    tables = [player for player in tables if not isinstance(player, axl.SecondByMikkelson)]
    learners = [ewa.EWALite(), ewa.ActionEWALite(), *as_players(["classics"])]
    beside_axelrod(
        f"{len(tables)} FSM and memory-one built-ins, noise 0.05, 3 repetitions",
        tables,
        "100×",
        noise=0.05,
        repetitions=3,
    )
    beside_axelrod("Both learners and 8 classics, Chicken", learners, "100×", game=ewa.Chicken())
    five = [axl.Cooperator(), axl.Defector(), axl.TitForTat(), axl.Grudger(), axl.Random()]
    beside_axelrod("Five classics", five, "1×", repeats=3)
    five = [axl.Adaptive(), axl.GoByMajority(), axl.Golden(), axl.Retaliate(), axl.Inverse()]
    beside_axelrod("Five that do not compile, 1 repetition", five, "1×", repeats=3, repetitions=1)
    beside_egttools()
    subprocess.run([sys.executable, __file__, "--machines"], check=True)
    # Axelrod needs a quarter of an hour for all pairs, so by default each player gets a few.
    share = 1 if "--all-pairs" in sys.argv else 53
    pairs = list(combinations_with_replacement(range(len(field)), 2))
    edges = [pair for pair in pairs if sum(pair) % share == 0]
    what = f"All {len(field)} short-run, {len(edges):,} of {len(pairs):,} pairs (--all-pairs)"
    beside_axelrod(what, field, "2.5×", edges=edges)


if __name__ == "__main__":
    thousand_machines() if "--machines" in sys.argv else main()

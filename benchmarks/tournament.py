"""Whole ``play()`` calls, with the ranking read, beside Axelrod and EGTtools. In CPU time.

--field times only the short-run field, and --all-pairs has Axelrod play all of it.
"""

import resource
import subprocess
import sys
import time
import warnings
from functools import partial

import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

from axelrod.strategies.finite_state_machines import FSMPlayer

from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.named_players import FIELDS
from axelrod_ewa.bridge.seating.contestants import contestants_of


def ranking(tournament, players, **settings):
    # On one core, so that no CPU time is spent in other processes.
    options = {"workers": 1} if tournament is ewa.Tournament else {}
    return tournament(players, seed=1, **settings).play(progress_bar=False, **options).ranking


def beside_axelrod(what, players, repeats=1, **settings):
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
    report(what, f"{quick:.3f} s, {slow / quick:,.1f}× Axelrod")


def beside_egttools():
    what = "4 Tit-for-Tats, noise 0.05: 10 pairs × 10,000 matches × 200 turns"
    players = [axl.TitForTat() for _ in range(4)]
    ours = best_seconds(lambda: ranking(ewa.Tournament, players, noise=0.05, repetitions=10_000))
    report(what, f"{20 / ours:.0f} million turns/s")
    try:
        from egttools.behaviors.NormalForm.TwoActions import ImperfectTFT
        from egttools.games import NormalFormGame
    except ImportError:
        report("  the same in EGTtools", "needs pip install egttools")
        return
    peers, payoffs = [ImperfectTFT(0.05) for _ in range(4)], np.array([[1.0, 5], [0, 3]])
    theirs = best_seconds(lambda: NormalFormGame(200, payoffs, peers))
    report("  the same in EGTtools", f"{20 / theirs:.0f} million; ours {theirs / ours:.1f}×")


def thousand_machines():
    players = [ewa.MachinePlayer(machine) for machine in ewa.all_machines(3)[:1000]]
    start = time.process_time()
    result = ewa.Tournament(players, noise=0.05, seed=1).play(progress_bar=False)
    result.to_frame(), result.payoff_matrix
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    report("1,000 machines, noise 0.05, 10 repetitions", f"{seconds:.1f} s, {peak:.2f} GB")


def translating(field):
    """It must come first, since programs are remembered."""
    ranking(ewa.Tournament, [axl.Random(0.25), axl.MetaHunter(), axl.EvolvedANN()], turns=1)
    start = time.process_time()
    contestants_of(field, AxelrodSettings(), progress_bar=False)
    report(
        f"Compiling the {len(field)} short-run strategies", f"{time.process_time() - start:.1f} s"
    )


def whole_field(field):
    """Axelrod needs a quarter of an hour for all pairs, so by default it plays a sample."""
    warnings.simplefilter("ignore", RuntimeWarning)
    pairs = np.column_stack(np.triu_indices(len(field)))
    size = len(pairs) if "--all-pairs" in sys.argv else 1500
    edges = np.random.default_rng(1).permutation(pairs)[:size].tolist()
    for noise in (0, 0.05):
        what = f"{len(field)} short-run, {size:,} random pairs, 3 repetitions, noise {noise}"
        beside_axelrod(what, field, edges=[*map(tuple, edges)], repetitions=3, noise=noise)
    for noise in (0, 0.05):
        seconds = best_seconds(partial(ranking, ewa.Tournament, field, noise=noise), 1)
        report(f"All {len(pairs):,} pairs, 10 repetitions, noise {noise}", f"{seconds:.1f} s")


def main():
    warnings.simplefilter("ignore", RuntimeWarning)
    field = [kind() for kind in FIELDS["short-run"]]
    translating(field)
    tables = [player for player in field if isinstance(player, FSMPlayer | axl.MemoryOnePlayer)]
    tables = [player for player in tables if not isinstance(player, axl.SecondByMikkelson)]
    learners = [ewa.EWALite(), ewa.ActionEWALite(), *(kind() for kind in FIELDS["classics"])]
    beside_axelrod(
        f"{len(tables)} FSM and memory-one built-ins, noise 0.05, 3 repetitions",
        tables,
        noise=0.05,
        repetitions=3,
    )
    beside_axelrod("Two EWA learners and 8 classics, Chicken", learners, game=ewa.Chicken())
    five = [axl.Cooperator(), axl.Defector(), axl.TitForTat(), axl.Grudger(), axl.Random()]
    beside_axelrod("Five classics", five, repeats=3)
    five = [
        axl.Calculator(),
        axl.Inverse(),
        axl.MEM2(),
        axl.MemoryDecay(),
        axl.SecondByHarrington(),
    ]
    beside_axelrod("Five slow ones, 1 repetition", five, repeats=3, repetitions=1)
    beside_egttools()
    subprocess.run([sys.executable, __file__, "--machines"], check=True)
    whole_field(field)


if __name__ == "__main__":
    if "--machines" in sys.argv:
        thousand_machines()
    elif "--field" in sys.argv:
        whole_field([kind() for kind in FIELDS["short-run"]])
    else:
        main()

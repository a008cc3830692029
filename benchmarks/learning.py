"""``simulate`` beside vectorised NumPy, and the Players beside Tit-for-Tat.

Given the path of a checkout of another version, it also times that beside this one.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy_peer
from checkouts import THIS_CHECKOUT, environment, seconds_in_turn
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.games import PAPER_GAMES
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.runs.importing import quick_axelrod_import

LARGE_SET = f"""
import axelrod_ewa as ewa
rule = ewa.LearningRule(ewa.all_machines(3))
for game in {PAPER_GAMES}:
    ewa.simulate(game, rule, pairs=500, seed=1, progress_bar=False).final_payoffs(200)
"""


def four_games(pairs, rule=None, workers=1, **options):
    for game in PAPER_GAMES:
        ewa.simulate(
            game, rule, pairs=pairs, seed=1, workers=workers, progress_bar=False, **options
        )


def populations(**options):
    for game in PAPER_GAMES:
        ewa.simulate_populations(game, size=2000, seed=1, workers=1, progress_bar=False, **options)


def fit():
    plays = ewa.read_plays(SIMULATED_PLAYS, subject="subject", partner="partner", action="action")
    ewa.fit(plays, game="prisoners-dilemma", seed=1, workers=1, progress_bar=False)


def axelrod_matches(player):
    with quick_axelrod_import():
        import axelrod as axl

    for seed in range(100):
        first = getattr(axl if player == "TitForTat" else ewa, player)()
        axl.Match((first, axl.TitForTat()), turns=200, seed=seed).play()


OTHER_RULES = {
    "actions": partial(four_games, 5000, ewa.LearningRule.actions()),
    "26 machines, 2% noise": partial(four_games, 2000, noise=0.02),
    "26 machines, random clusters": partial(
        four_games, 1000, ewa.LearningRule(cluster_length=(10, 30))
    ),
    "228 machines": partial(four_games, 2000, ewa.LearningRule(ewa.all_machines(4, 4))),
}
JOBS = {
    "26 machines": partial(four_games, 50_000),
    **OTHER_RULES,
    "1,054 machines": partial(four_games, 128, ewa.LearningRule(ewa.all_machines(3))),
    "500 pairs": partial(four_games, 500),
    "one pair, 100,000 turns": partial(four_games, 1, turns=100_000),
    "populations": populations,
    "populations, 2% noise": partial(populations, noise=0.02),
    "fit": fit,
    "EWALite in axl.Match": partial(axelrod_matches, "EWALite"),
    "ActionEWALite in axl.Match": partial(axelrod_matches, "ActionEWALite"),
}


def against_numpy():
    tables = [numpy_peer.prepare(game) for game in PAPER_GAMES]
    peer = 16_000 / best_seconds(lambda: [numpy_peer.simulate(each, 4000) for each in tables])
    ours = 200_000 / best_seconds(lambda: four_games(50_000))
    report("NumPy, 26 machines, pairs per CPU-second", f"{peer:,.0f}")
    report("simulate, 26 machines, pairs per CPU-second", f"{ours:,.0f} ({ours / peer:.1f}×)")
    one, two = (
        best_seconds(lambda n=n: four_games(100_000, workers=n), clock=time.perf_counter)
        for n in (1, 2)
    )
    report("gain from a second core", f"{one / two:.2f}×")


def other_rules():
    for what, job in OTHER_RULES.items():
        pairs = len(PAPER_GAMES) * job.args[0]
        report(f"simulate, {what}, pairs per CPU-second", f"{pairs / best_seconds(job):,.0f}")


def whole_processes():
    def seconds(*arguments):
        def run():
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

        return best_seconds(run, 2, time.perf_counter)

    warm = seconds("-m", "axelrod_ewa", "simulate", "prisoners-dilemma")
    report("axelrod-ewa simulate, warm", f"{warm:.2f} s")
    large = seconds("-c", LARGE_SET)
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    figure = f"{large:.1f} s, {memory:.2f} GB"
    report("1,054 machines × 500 pairs × 4 games, whole process", figure)


def players():
    def seconds(player):
        return best_seconds(partial(axelrod_matches, player), 5) / 100

    plain = seconds("TitForTat")
    report("200-turn axl.Match, TitForTat", f"{1000 * plain:.2f} ms")
    for player in ("EWALite", "ActionEWALite"):
        report(f"200-turn axl.Match, {player}", f"{seconds(player) / plain:.2f}×")


def cold_seconds(checkout):
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "axelrod_ewa", "simulate", "prisoners-dilemma"]
        variables = environment(checkout, NUMBA_CACHE_DIR=empty)
        run = partial(
            subprocess.run, command, check=True, capture_output=True, cwd=empty, env=variables
        )
        return best_seconds(run, 1, time.perf_counter)


def beside(other):
    def compare(what, ours, theirs):
        report(what, f"{theirs:.3f} s → {ours:.3f} s, {theirs / ours:.2f}×")

    print("\nThe other checkout's time, this one's, and how many times as fast this one is")
    checkouts = THIS_CHECKOUT, other
    for job, seconds in seconds_in_turn(checkouts, "learning", JOBS):
        compare(job, *seconds)
    compare("axelrod-ewa simulate, cold", *map(cold_seconds, checkouts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=Path, help="a checkout of another version")
    other = parser.parse_args().other
    if other and not (other / "axelrod_ewa/__init__.py").is_file():
        parser.error(f"{other} is not a checkout of this package")
    whole_processes()
    against_numpy()
    other_rules()
    players()
    if other:
        beside(other.resolve())

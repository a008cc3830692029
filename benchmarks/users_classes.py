"""Tournaments of other people's classes, beside Axelrod. In CPU time, with translation included.

    python benchmarks/users_classes.py FILE.py ... [--check]

Each file's players make one round robin of 1,000 turns and 20 repetitions, without noise and with.
Axelrod would need over an hour for each, so its time is scaled from a random sample of the pairs,
on which the results must be equal. With --check, nothing is timed: each player meets one other
for two matches, in both tournaments.
"""

import runpy
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from timing import report

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

MATCH = {"turns": 1000, "seed": 1}
NOISES = 0, 0.1


def players_in(file):
    scope = runpy.run_path(str(file), run_name=file.stem)
    kinds = [each for each in scope.values() if isinstance(each, type)]
    return [
        each() for each in kinds if issubclass(each, axl.Player) and each.__module__ == file.stem
    ]


def timed(tournament, players, **settings):
    """The result, or the class of the error that a player raises, and the time."""
    options = {"workers": 1} if tournament is ewa.Tournament else {}
    start = time.process_time()
    try:
        result = tournament(players, **MATCH, **settings).play(progress_bar=False, **options)
        result.ranking  # noqa: B018
    except Exception as error:
        result = type(error)
    return result, time.process_time() - start


def beside_axelrod(players, noise, repetitions):
    """Axelrod's time for a pair, from a ring of pairs that takes in every player."""
    order = np.random.default_rng(1).permutation(len(players)).tolist()
    edges = [*zip(order, order[1:] + order[:1], strict=True)][::2]
    edges += [] if len(players) % 2 == 0 else [(order[-1], order[-1])]
    sample = {"edges": edges, "noise": noise, "repetitions": repetitions}
    (ours, _), (theirs, seconds) = (
        timed(each, players, **sample) for each in (ewa.Tournament, axl.Tournament)
    )
    if getattr(ours, "payoffs", ours) != getattr(theirs, "payoffs", theirs):
        sys.exit(f"the results differ with noise {noise}")
    return ours, seconds / len(edges) / repetitions


def main():
    warnings.simplefilter("ignore", RuntimeWarning)
    files = [Path(each) for each in sys.argv[1:] if not each.startswith("--")]
    ewa.Tournament([axl.Punisher(), axl.Random(), axl.Darwin()], turns=1).play()  # loads kernels
    for file in files:
        for noise in NOISES:
            what, players = f"{file.name}, noise {noise}", players_in(file)
            if "--check" in sys.argv:
                result, _ = beside_axelrod(players, noise, repetitions=2)
                left = len(result.not_compiled) if hasattr(result, "not_compiled") else None
                outcome = (
                    f"both raise {result.__name__}"
                    if left is None
                    else f"{len(players) - left} of {len(players)} compile; equal"
                )
                report(what, outcome)
                continue
            result, ours = timed(ewa.Tournament, players, noise=noise, repetitions=20)
            _, each_match = beside_axelrod(players, noise, repetitions=2)
            theirs = each_match * 20 * len(players) * (len(players) + 1) / 2
            report(
                what,
                f"{ours:.1f} s, {theirs / ours:,.0f}× Axelrod"
                if hasattr(result, "ranking")
                else f"raises {result.__name__}",
            )


if __name__ == "__main__":
    main()

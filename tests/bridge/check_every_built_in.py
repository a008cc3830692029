"""Check every built-in against Axelrod, in every result attribute, to the last bit.

    python -m tests.bridge.check_every_built_in [--round-robin] [CASE ...]

Each meets itself and a panel, in alternating seats; with --round-robin, everyone meets everyone.
The long-run strategies, which take Axelrod a hundred times as long, have a short case of their own.
CI runs the case "sample", which has a panel of two.
"""

import sys
import time
import warnings

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

import axelrod_ewa as ewa
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.strategies.entries import entered
from tests.oracles.axelrod_tournament import differences, play_both

ENDING = {"turns": 200, "prob_end": 0.02}
CASES = {
    "plain": {},
    "noise": {"noise": 0.1},
    "prob_end": ENDING,
    "chicken": {**ENDING, "noise": 0.1, "game": ewa.Chicken()},
    "fractions": {"turns": 60, "noise": 0.05, "game": axl.Game(3.1, -0.2, 5.3, 0.7)},
    "1000-turns": {"turns": 1000, "noise": 0.01, "repetitions": 1},
    "sample": {"turns": 60, "noise": 0.05},
    "long-run": {"turns": 10, "noise": 0.1, "repetitions": 1},
}
# Axelrod's time to build a result grows with the square of its players, so they go in batches.
BATCH = 56


def panel():
    machine = ewa.Machine.moore("CDC", [[0, 1, 2, 1], [2, 1, 0, 0], [0, 1, 1, 2]])
    ours = [ewa.EWALite(), ewa.ActionEWALite(), ewa.MachinePlayer(machine)]
    randoms = [axl.Random(0.1), axl.Random(0.5), axl.Random(0.9)]
    return [*ours, *randoms, axl.TitForTat(), axl.Cooperator(), axl.Alternator()]


def check(name, round_robin):
    began, seed, settings = time.process_time(), [*CASES].index(name), CASES[name]
    field = entered("field", "short-run", AxelrodSettings(settings.get("game", "axelrod")), print)
    few = panel()
    if name == "long-run":  # Each reset of a large team builds every strategy.
        field, few = [kind() for kind in axl.long_run_time_strategies], [axl.Random()]
    if name == "sample":
        few = few[3:5]
    size = len(field) if round_robin else BATCH
    pairs, in_python, wrong = 0, 0, set()
    for start in range(0, len(field), size):
        players = few + field[start : start + size]
        edges = [
            (one, other) if (one + other + seed) % 2 else (other, one)
            for one in range(len(few), len(players))
            for other in range(one + 1)
            if other < len(few) or other == one or round_robin
        ]
        ours, theirs = play_both(players, edges=edges, seed=seed, **{"repetitions": 2, **settings})
        pairs, in_python = pairs + len(edges), in_python + len(ours.not_compiled)
        wrong.update(differences(ours, theirs))
        for player, mine, right in zip(players, ours.payoffs, theirs.payoffs, strict=True):
            if mine != right and player not in few:
                print(f"  {player} differs")
    print(
        f"Axelrod {axl.__version__}, {name}: {pairs:,} pairs,",
        f"{len(field) - in_python} of {len(field)} built-ins compiled:",
        f"DIFFERENT {sorted(wrong)}" if wrong else "equal",
        f"({time.process_time() - began:.0f} s)",
        flush=True,
    )
    return not wrong


def main():
    warnings.simplefilter("ignore", RuntimeWarning)
    names = [each for each in sys.argv[1:] if each != "--round-robin"] or CASES
    agreed = [check(name, "--round-robin" in sys.argv) for name in names]
    return not all(agreed)


if __name__ == "__main__":
    sys.exit(main())

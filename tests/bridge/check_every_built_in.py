"""Check every short-run built-in against Axelrod, in every result attribute, to the last bit.

    python -m tests.bridge.check_every_built_in [--round-robin]

Each meets itself and a panel, in alternating seats; with --round-robin, everyone meets everyone.
"""

import sys
import warnings

from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

import axelrod_ewa as ewa
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.entries import playable_players
from tests.oracles.axelrod_tournament import differences, play_both

CASES = {
    "plain": {},
    "noise": {"noise": 0.1},
    "prob_end": {"turns": 200, "prob_end": 0.02},
    "noise, prob_end, Chicken": {
        "turns": 200,
        "prob_end": 0.02,
        "noise": 0.1,
        "game": ewa.Chicken(),
    },
}


def main():
    warnings.simplefilter("ignore", RuntimeWarning)
    machine = ewa.Machine.moore("CDC", [[0, 1, 2, 1], [2, 1, 0, 0], [0, 1, 1, 2]])
    panel = [ewa.EWALite(), ewa.ActionEWALite(), ewa.MachinePlayer(machine), axl.TitForTat()]
    panel += [axl.Random(0.1), axl.Random(0.5), axl.Random(0.9), axl.Cooperator(), axl.Alternator()]
    failed = False
    for seed, (name, settings) in enumerate(CASES.items()):
        players = (
            panel
            + playable_players(["short-run"], AxelrodSettings(settings.get("game", "axelrod")))[0]
        )
        edges = [
            (one, other) if (one + other + seed) % 2 else (other, one)
            for one in range(len(players))
            for other in range(one + 1)
            if other < len(panel) or other == one or "--round-robin" in sys.argv
        ]
        ours, theirs = play_both(players, edges=edges, repetitions=2, seed=seed, **settings)
        wrong = differences(ours, theirs)
        failed |= bool(wrong)
        built_ins = len(players) - len(panel)
        print(
            f"Axelrod {axl.__version__}, {name}: {len(edges):,} pairs,",
            f"{built_ins - len(ours.not_compiled)} of {built_ins} built-ins compiled:",
            f"DIFFERENT {wrong}" if wrong else "equal",
            flush=True,
        )
    return failed


if __name__ == "__main__":
    sys.exit(main())

"""How often the 95% intervals of played scores cover the exact ones, beside plain Student's.

python analysis/interval_coverage.py [SEEDS]
"""

import sys
from functools import partial

import numpy as np

import axelrod_ewa as ewa
from axelrod_ewa.intervals import mean_interval
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

QUIET = {"workers": 1, "progress_bar": False}
NICE = [axl.TitForTat(), axl.Cooperator()]
MIXED = [*NICE, axl.Defector(), axl.Random(), axl.WinStayLoseShift(), axl.Alternator()]
SLIPPING = axl.MemoryOnePlayer((0.9995, 0, 1, 0))
# It defects for good after two defections in a row.
PATIENT = ewa.Machine.moore("CCD", [[0, 1], [0, 2], [2, 2]], name="Patient Grudger")


def tournament(player, field, units, seed, **match):
    """The interval, and the independent scores behind it."""
    result = ewa.Tournament.against([player], field, repetitions=units, seed=seed, **match)
    result = result.play(**QUIET)
    return result.confidence_intervals()[0], result.normalised_scores[0]


def rank(player, field, units, seed, **match):
    found = ewa.rank(player, field, repetitions=units, seed=seed, **match, **QUIET)
    whole = ewa.Tournament([player, *field], repetitions=units, seed=seed, **match).play(**QUIET)
    return found.loc[0, ["low", "high"]], whole.normalised_scores[0]


def simulate(player, field, units, seed, **match):
    run = ewa.simulate("axelrod", player, *field, pairs=units, seed=seed, **match, **QUIET)
    scores = run.final_payoffs(run.turns)[:, 0]
    return run.summary(run.turns).loc[0, ["low", "high"]], scores


# What plays, who, against whom, and the repetitions or pairs, turns and noise.
CASES = [
    (tournament, axl.Grudger(), NICE, 10, 200, 0.0001),
    (rank, axl.TitForTat(), NICE, 10, 200, 0.001),
    (rank, axl.Grudger(), MIXED, 10, 200, 0.001),
    (simulate, axl.GTFT(0.2), [axl.Defector()], 50, 20, 0),
    (tournament, axl.TitForTat(), MIXED, 10, 200, 0.05),
    (tournament, axl.Prober(), NICE, 5, 50, 0.002),
    (tournament, axl.HardTitForTat(), MIXED, 20, 1000, 0.00005),
    (tournament, axl.Cooperator(), [axl.Grudger()], 100, 30, 0.0005),
    (tournament, SLIPPING, [axl.Grudger(), axl.Random()], 10, 100, 0),
    (simulate, SLIPPING, [axl.Grudger()], 30, 100, 0),
    (simulate, axl.GTFT(0.002), [axl.Defector()], 50, 20, 0),
    (simulate, axl.Grudger(), [axl.TitForTat()], 200, 50, 0.0002),
    (tournament, axl.TitFor2Tats(), [axl.TitFor2Tats()], 10, 200, 0.01),
    (tournament, axl.Cooperator(), [PATIENT], 10, 200, 0.01),
    (tournament, axl.Cooperator(), [PATIENT], 100, 200, 0.01),
    (simulate, axl.Cooperator(), [PATIENT], 30, 200, 0.01),
    (simulate, axl.Cooperator(), [PATIENT], 300, 200, 0.01),
    (tournament, axl.Cooperator(), [PATIENT], 30, 200, 0.05),
    (tournament, axl.Prober(), NICE, 10, 200, 0.01),
    (tournament, axl.Cooperator(), [axl.Handshake()], 10, 200, 0.01),
    (tournament, axl.FoolMeOnce(), NICE, 10, 200, 0.002),
    (tournament, axl.Prober(), MIXED, 10, 200, 0.05),
    (tournament, axl.Grudger(), MIXED, 10, 200, 0.05),
    (tournament, axl.WinStayLoseShift(), NICE, 10, 200, 0.01),
    (tournament, axl.HardTitForTat(), [axl.TitFor2Tats()], 10, 200, 0.01),
    (tournament, axl.GoByMajority(), NICE, 10, 200, 0.01),
]


def measured(seeds, play, player, field, units, turns, noise):
    exact = partial(ewa.expected_payoffs, player, game="axelrod", turns=turns, noise=noise)
    truth = np.mean([exact(each)[0] for each in field])
    runs = [play(player, field, units, seed, turns=turns, noise=noise) for seed in range(seeds)]
    ours = np.array([ends for ends, _ in runs], float).T
    plain = np.array(mean_interval([scores for _, scores in runs])[1:])
    covered = [f"{np.mean((low <= truth) & (truth <= high)):.0%}" for low, high in (plain, ours)]
    widths = [f"{np.median(high - low):.3f}" for low, high in (plain, ours)]
    opponents = ", ".join(each.name for each in field)
    return play.__name__, player, opponents, units, turns, noise, *covered, *widths


if __name__ == "__main__":
    print("Result | Player | Field | Units | Turns | Noise | Student's | Ours | Median widths")
    for case in CASES:
        print(*measured(int(sys.argv[1]) if sys.argv[1:] else 400, *case), sep=" | ", flush=True)

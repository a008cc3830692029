"""Reading plays and estimating from them: ``python benchmarks/lab.py``."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.lab.estimation.mixture import climb
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.lab.strategies import LAB_STRATEGIES

sys.path.append(str(Path(__file__).parents[1]))
from analysis.simulated_plays import mixture_table, simulated_table
from tests.oracles.lab import em_log_likelihood

SHARES = {"ALLD": 0.3, "TFT": 0.2, "GRIM": 0.15, "TF2T": 0.15, "GRIM2": 0.1, "GRIM3": 0.1}
GAME = "prisoners-dilemma"
QUIET = {"seed": 1, "workers": 1, "progress_bar": False}


def frequencies(folder: Path) -> None:
    seconds = []
    for subjects in (500, 5000):
        path, size = folder / "plays.csv", f"{40 * subjects:,} choices"
        mixture_table(SHARES, 0.1, subjects, 8, 5, seed=1).to_csv(path, index=False)
        report(f"read_plays, {size}", f"{best_seconds(partial(ewa.read_plays, path)):.3f} s")
        estimate = partial(ewa.strategy_frequencies, ewa.read_plays(path))
        seconds.append(best_seconds(estimate))
        target = "1 s" if subjects == 500 else ""
        report(f"strategy_frequencies, 20 strategies, {size}", f"{seconds[-1]:.3f} s", target)
    report("  time at ten times the size", f"{seconds[1] / seconds[0]:.1f}×", "about 10× or less")


def against_em() -> None:
    plays = ewa.read_plays(mixture_table(SHARES, 0.1, 500, 8, 5, seed=1))
    estimate, histories = ewa.strategy_frequencies(plays), as_histories(plays)
    counts = histories.mismatches(
        list(LAB_STRATEGIES.values()), histories.subject, histories.period == 0
    )
    arrays = counts.astype(float), np.bincount(histories.subject).astype(float)
    steps = 16
    while em_log_likelihood(*arrays, steps) < estimate.log_likelihood - 1e-6:
        steps += steps // 4
    ours = best_seconds(partial(climb, *arrays, np.ones(len(counts)), 0.25))
    plain = best_seconds(partial(em_log_likelihood, *arrays, steps))
    report("one climb to the peak, 20,000 choices", f"{1000 * ours:.1f} ms")
    report(f"  against plain EM in NumPy ({steps:,} steps)", f"{plain / ours:.1f}× as fast", "2×")
    seconds = best_seconds(partial(estimate.bootstrap, 1000, **QUIET), 1)
    report("1,000 bootstrap resamples, 20,000 choices", f"{seconds:.2f} s")


def learning() -> None:
    for pairs in (25, 250):
        plays = ewa.read_plays(simulated_table(GAME, ewa.LearningRule(), pairs, 100, 0.05, seed=1))
        jobs = {
            "compare_plays, both models": partial(ewa.compare_plays, plays),
            "fit, automata": partial(ewa.fit, plays, ewa.LearningRule()),
            "fit, actions": partial(ewa.fit, plays, ewa.LearningRule.actions()),
        }
        for name, job in jobs.items():
            seconds = best_seconds(partial(job, **QUIET), 2 if pairs == 25 else 1)
            report(f"{name}, {len(plays):,} choices", f"{seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        frequencies(Path(scratch))
    against_em()
    learning()

"""The sink study's two trainers, beside Axelrod's Match and a plain numba loop."""

import sys
import time
from pathlib import Path

import numba
import numpy as np
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.machines.tables import pack
from axelrod_ewa.runs.importing import quick_axelrod_import
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.sink_study import THESIS_OPPONENTS
from axelrod_ewa.training.thesis.evolution import POPULATION
from axelrod_ewa.training.thesis.reinforcement import THESIS_GAMES

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.oracles.thesis import reinforce

with quick_axelrod_import():
    import axelrod as axl

STATES, TURNS = 18, 50
QUIETLY = {"seed": 0, "workers": 1, "progress_bar": False}
plain_loop = numba.njit(reinforce, fastmath=True, error_model="numpy")


def seconds_a_match(matches: int = 500) -> float:
    random = np.random.default_rng(0)
    moves, targets = random.integers(0, 2, STATES), random.integers(0, STATES, (STATES, 2))
    player = ewa.MachinePlayer(ewa.Machine.moore(moves, targets.tolist()))
    match = axl.Match((player, axl.Random(0.35)), TURNS, seed=0)
    return (
        best_seconds(lambda: [(match.play(), match.final_score()) for _ in range(matches)])
        / matches
    )


def evolution() -> None:
    ewa.sink_study("evolution", 0.5, 1, **QUIETLY)
    start = time.process_time()
    study = ewa.sink_study("evolution", **QUIETLY)
    seconds = time.process_time() - start
    ours, theirs = seconds / (POPULATION * (study.generations + 1).sum()), seconds_a_match()
    report("Evolution: the whole study, 22 opponents × 1,000 runs", f"{seconds:.1f} CPU-s")
    report("  a machine bred, played for 50 turns and ranked", f"{ours * 1e9:.0f} ns")
    report("  a machine played for 50 turns in axl.Match", f"{theirs * 1e6:.0f} µs")
    report("  ratio", f"{theirs / ours:,.0f}×")


def nanoseconds_a_turn(opponents: tuple, games: int, runs: int = 1, noise: float = 0) -> float:
    def study() -> None:
        ewa.sink_study("reinforcement", opponents, runs, games=games, noise=noise, **QUIETLY)

    return best_seconds(study) * 1e9 / (len(opponents) * runs * games * TURNS)


def plain_nanoseconds_a_turn(games: int = 10_000) -> float:
    def study() -> None:
        for opponent in THESIS_OPPONENTS:
            field = pack([as_table(opponent)]), np.ones(1), np.array([3.0, 0, 5, 1])
            plain_loop(*field, STATES, TURNS, games, 0.0, np.uint64(0))

    return best_seconds(study) * 1e9 / (len(THESIS_OPPONENTS) * games * TURNS)


def reinforcement() -> None:
    ours, plain = nanoseconds_a_turn(THESIS_OPPONENTS, THESIS_GAMES), plain_nanoseconds_a_turn()
    report(
        "Reinforcement: 500,000 games, mean over the 22 opponents",
        f"{ours:.2f} ns per turn",
    )
    report("  a plain numba loop", f"{plain:.1f} ns per turn")
    report("  ratio", f"{plain / ours:.1f}×")
    minutes = ours * 1e-9 * len(THESIS_OPPONENTS) * 1000 * THESIS_GAMES * TURNS / 60
    report("  the whole thesis, at that rate", f"{minutes:.0f} CPU-minutes")
    for what, cost in {
        "against Tit-for-Tat": nanoseconds_a_turn(("tit-for-tat",), THESIS_GAMES),
        "against Tit-for-Tat, 5% noise": nanoseconds_a_turn(
            ("tit-for-tat",), THESIS_GAMES, 1, 0.05
        ),
        "runs of only 2,000 games": nanoseconds_a_turn(THESIS_OPPONENTS, 2000, 10),
    }.items():
        report(f"  {what}", f"{cost:.1f} ns per turn")


if __name__ == "__main__":
    evolution()
    reinforcement()

"""Simulated subjects. ``python analysis/simulated_plays.py`` makes the package's example."""

import numpy as np
import pandas as pd

import axelrod_ewa as ewa
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.lab.strategies import LAB_STRATEGIES
from axelrod_ewa.machines.tables import pack
from axelrod_ewa.runs.files import save_table


def simulated_table(
    game: str, rule: ewa.LearningRule, pairs: int, turns: int, tremble: float, seed: int
) -> pd.DataFrame:
    """A simulation as a laboratory would record it, one row for each subject and period."""
    run = ewa.simulate(game, rule, pairs=pairs, turns=turns, noise=tremble, seed=seed, workers=1)
    pair, seat, period = np.indices((pairs, 2, turns)).reshape(3, -1)
    outcome, payoffs = run.outcomes[pair, period], as_payoffs(game)
    return pd.DataFrame(
        {
            "treatment": "simulated",
            "subject": 2 * pair + seat + 1,
            "partner": 2 * pair + (1 - seat) + 1,
            "period": period + 1,
            "action": np.where(outcome >> (1 - seat) & 1, "D", "C"),
            "payoff": np.reshape([payoffs.row, payoffs.column], (2, 4))[seat, outcome],
        }
    )


def mixture_table(
    shares: dict[str, float],
    tremble: float,
    subjects: int,
    supergames: int,
    periods: int,
    seed: int,
) -> pd.DataFrame:
    """Subjects who each keep one strategy, against partners who cooperate 70% of the time."""
    random, shape = np.random.default_rng(seed), (subjects, supergames, periods)
    tables = pack([LAB_STRATEGIES[name] for name in shares])
    kinds = random.choice(len(shares), (subjects, 1), p=list(shares.values()))
    state = tables.start[kinds].repeat(supergames, axis=1)
    own, other = random.random(shape) < tremble, random.random(shape) < 0.3
    for period in range(periods):
        own[..., period] ^= tables.cooperation[state] == 0
        state = tables.successor[state, 2 * own[..., period] + other[..., period]]
    columns = dict(zip(["subject", "supergame", "period"], np.indices(shape), strict=True))
    columns |= {"action": np.where(own, "D", "C"), "other_action": np.where(other, "D", "C")}
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})


def example() -> pd.DataFrame:
    """Twelve pairs of the paper's automata learners (sensitivity 5), with a tremble of 0.05."""
    table = simulated_table("prisoners-dilemma", ewa.LearningRule(), 12, 100, 0.05, seed=1)
    return table.astype({"payoff": int})


if __name__ == "__main__":
    save_table(SIMULATED_PLAYS, example())

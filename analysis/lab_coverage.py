"""How often the lab estimators' 95% intervals cover the truth, on simulated subjects.

python analysis/lab_coverage.py [EXPERIMENTS] [PART ...]
"""

import sys
from collections.abc import Iterator
from functools import partial

import pandas as pd
from simulated_plays import mixture_table, simulated_table
from tqdm import trange

import axelrod_ewa as ewa

GAME, TREMBLE, PAIRS, TURNS = "prisoners-dilemma", 0.05, 30, 100
SHARES = {"ALLD": 0.3, "TFT": 0.4, "GRIM": 0.2, "WSLS": 0.1}
FEW = ["All-C", "All-D", "Tit-for-Tat", "Grim", "Win-Stay Lose-Shift"]
RULES = {
    "automata": ewa.LearningRule(),
    "actions": ewa.LearningRule.actions(sensitivity=2),
    "fixed": ewa.LearningRule(FEW, cluster_length=10, sensitivity=3, decay=0.7, attention=0.5),
}
SEMI_GRIM = {"tremble": TREMBLE, "SGRIM chance": 0.35}
SEMI_GRIM |= {"TFT intercept": 0, "TFT x": 1, "SGRIM intercept": 0.5, "SGRIM x": -0.5}
QUIET = {"workers": 1, "progress_bar": False}


# The source of the data, a quantity, its truth, its estimate, and whether it was covered.
Rows = Iterator[tuple[str, str, float, float, bool]]


def mixture(seed: int) -> Rows:
    plays = ewa.read_plays(mixture_table(SHARES, TREMBLE, 2 * PAIRS, 4, 6, seed))
    table = ewa.strategy_frequencies(plays, list(SHARES)).bootstrap(200, seed, **QUIET)
    for name, truth in (SHARES | {"tremble": TREMBLE}).items():
        row = table.loc[name]
        yield "mixture", name, truth, row.estimate, row.low <= truth <= row.high


def rare_type(seed: int) -> Rows:
    """One sample in eight has nobody of the rarest type."""
    shares = {"ALLD": 0.45, "TFT": 0.5, "ALLC": 0.05}
    plays = ewa.read_plays(mixture_table(shares, TREMBLE, 40, 4, 6, seed))
    table = ewa.strategy_frequencies(plays, list(shares)).bootstrap(200, seed, **QUIET)
    for name, truth in shares.items():
        row = table.loc[name]
        yield "rare type", name, truth, row.estimate, row.low <= truth <= row.high


def semi_grim(seed: int) -> Rows:
    """Subjects who play each other, and whose shares follow a covariate."""
    design = ewa.simulate(GAME, 0.5, pairs=2 * PAIRS, supergames=[6] * 4, seed=seed, **QUIET)
    design = design.to_plays().assign(x=lambda plays: plays.subject % 3 - 1)
    estimate = partial(
        ewa.strategy_frequencies, strategies=["ALLD", "TFT", "SGRIM"], covariates="x"
    )
    found = estimate(estimate(design, fixed=SEMI_GRIM).simulate(seed=seed), starts=3)
    table = found.bootstrap(100, seed, **QUIET)
    for name, truth in SEMI_GRIM.items():
        row = table.loc[name]
        yield "Semi-Grim", name, truth, row.estimate, row.low <= truth <= row.high
    p_value = found.test_fit(19, seed, **QUIET).p_value.iloc[0]
    yield "Semi-Grim", "p-value", 0.5, p_value, p_value > 0.05


def short_games(seed: int) -> Rows:
    """Sessions of 16 subjects, who carry their learning through 30 supergames."""
    rule, design = ewa.QLearning(), {"supergames": 30, "prob_end": 0.25, "session_pairs": 8}
    for sessions in (1, 3):
        plays = ewa.simulate(
            GAME, rule, pairs=8 * sessions, seed=seed, **design, **QUIET
        ).to_plays()
        sizes = {"pairs": 480, "resamples": 300, "seed": seed + 10**6}
        row = ewa.compare_plays(plays, rule, GAME, **sizes, **QUIET).distances
        yield f"{sessions} sessions", "distance", 0, row.distance.item(), row.low.item() <= 0


def q_learning(seed: int) -> Rows:
    rule = ewa.QLearning(learning_rate=0.3, exploration=0)
    plays = ewa.simulate(
        GAME, rule, pairs=PAIRS, supergames=[10] * 4, noise=TREMBLE, seed=seed, **QUIET
    )
    plays = plays.to_plays().assign(action=lambda plays: plays.executed)
    hold = ["discount", "exploration", "exploration_decay"]
    fit = ewa.fit(plays, ewa.QLearning(exploration=0), GAME, hold=hold, folds=2, seed=seed, **QUIET)
    for name, row in fit.estimates.loc[fit.best].iterrows():
        truth = getattr(rule, name, TREMBLE)
        yield "Q-learning", name, truth, row.estimate, row.low <= truth <= row.high


def ewa_rules(seed: int) -> Rows:
    for source, rule in RULES.items():
        plays = ewa.read_plays(simulated_table(GAME, rule, PAIRS, TURNS, TREMBLE, seed))
        rivals = {source: rule} if source == "fixed" else None
        fit = ewa.fit(plays, rivals, GAME, folds=2, seed=seed, **QUIET)
        for name, row in fit.estimates.loc[source].iterrows():
            truth = getattr(rule, name, TREMBLE)
            yield source, name, truth, row.estimate, row.low <= truth <= row.high
        if rivals is None:
            yield source, "picked", 1, fit.best == source, fit.best == source
        if source == "automata":
            sizes = {"pairs": 2000, "resamples": 300, "seed": seed + 10**6}
            row = ewa.compare_plays(plays, rule, GAME, noise=TREMBLE, **sizes, **QUIET).distances
            yield source, "distance", 0, row.distance.item(), row.low.item() <= 0


PARTS = {
    part.__name__: part
    for part in (mixture, rare_type, semi_grim, short_games, q_learning, ewa_rules)
}

if __name__ == "__main__":
    experiments = int(sys.argv[1]) if sys.argv[1:] else 100
    parts = [PARTS[name] for name in sys.argv[2:] or PARTS]
    results = pd.DataFrame(
        [row for seed in trange(experiments) for part in parts for row in part(seed)],
        columns=["source", "quantity", "truth", "estimate", "covered"],
    ).astype({"estimate": float})
    groups = results.groupby(["source", "quantity", "truth"], sort=False)
    print(groups.agg({"estimate": "median", "covered": "mean"}).round(3).to_string())

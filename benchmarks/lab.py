"""Reading plays and estimating from them: ``python benchmarks/lab.py [DATA_FOLDER]``.

With a folder that holds dalbo_frechette_2011_late.csv, the mixtures are estimated on those plays.
Without one, they are estimated on as many simulated choices.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_softmax, logsumexp
from timing import best_seconds, report

import axelrod_ewa as ewa
from axelrod_ewa.lab.estimation.candidates import Candidates
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import maximise
from axelrod_ewa.lab.estimation.mixture.specification import Group, Specification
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
        report(f"strategy_frequencies, 20 strategies, {size}", f"{seconds[-1]:.3f} s")
    report("  time at ten times the size", f"{seconds[1] / seconds[0]:.1f}×")


def against_em() -> None:
    plays = ewa.read_plays(mixture_table(SHARES, 0.1, 500, 8, 5, seed=1))
    estimate, histories = ewa.strategy_frequencies(plays), as_histories(plays)
    everyone = Group(None, histories, np.zeros((estimate.subjects, 0)))
    model = MixtureModel(Specification(LAB_STRATEGIES, False, False, [], [], {}), [everyone])
    arrays = model.counts[1], np.bincount(histories.subject).astype(float)
    steps = 16
    while em_log_likelihood(*arrays, steps) < estimate.log_likelihood - 1e-6:
        steps += steps // 4
    ours = best_seconds(partial(maximise, model, np.array([0.25])))
    plain = best_seconds(partial(em_log_likelihood, *arrays, steps))
    report("one search for the maximum, 20,000 choices", f"{1000 * ours:.1f} ms")
    report(f"  against plain EM in NumPy ({steps:,} steps)", f"{plain / ours:.1f}× as fast")
    seconds = best_seconds(partial(estimate.bootstrap, 1000, **QUIET), 1)
    report("1,000 bootstrap resamples, 20,000 choices", f"{seconds:.2f} s")


def six_treatments(folder: Path | None) -> pd.DataFrame:
    if folder:
        columns = {"supergame": "game", "action": "choice", "other_action": "other.choice"}
        plays = ewa.read_plays(folder / "dalbo_frechette_2011_late.csv", subject="id", **columns)
    else:
        names = [f"D{delta}R{reward}" for delta in (5, 75) for reward in (32, 40, 48)]
        tables = []
        for number, name in enumerate(names):
            nice = 0.1 + 0.15 * number
            shares = {"ALLD": 1 - nice, "GRIM": nice / 4, "TFT": 3 * nice / 4}
            tables.append(mixture_table(shares, 0.09, 44, 7, 4, number).assign(treatment=name))
        plays = ewa.read_plays(pd.concat(tables, ignore_index=True))
    name = plays.treatment.astype(str).str
    return plays.assign(high_delta=name.startswith("D75"), reward=name[-2:].astype(int) / 8 - 5)


def plain_logit(plays: pd.DataFrame, names: list[str], covariates: list[str]) -> float:
    """The covariate model's maximum by SciPy's BFGS, from as many starts as ours takes."""
    histories = as_histories(plays)
    candidates = Candidates(LAB_STRATEGIES[name] for name in names)
    followed, departed = candidates.count(histories, histories.subject, histories.period == 0)
    values = histories.rows.groupby(histories.subject)[covariates].first().assign(intercept=1)
    values = values.to_numpy(float)

    def loss(point: np.ndarray) -> float:
        odds = values @ np.vstack([np.zeros(3), point[1:].reshape(2, 3)]).T
        fits = departed * np.log(expit(point[0])) + followed * np.log(expit(-point[0]))
        return -logsumexp(log_softmax(odds, axis=1) + fits, axis=1).sum()

    starts = np.random.default_rng(0).normal(size=(10, 7)) - 2 * np.eye(7)[0]
    return -min(minimize(loss, start).fun for start in starts)


def extensions(folder: Path | None) -> None:
    plays, names, covariates = (
        six_treatments(folder),
        ["ALLD", "GRIM", "TFT"],
        ["high_delta", "reward"],
    )
    estimate = partial(ewa.strategy_frequencies, plays)
    ours, peer = (
        partial(estimate, names, covariates=covariates),
        partial(plain_logit, plays, names, covariates),
    )
    found = ours()
    report(f"covariate model, {len(plays):,} choices", f"{best_seconds(ours):.3f} s")
    report("  SciPy's BFGS on the same likelihood", f"{best_seconds(peer, 1):.3f} s")
    report("  our log-likelihood, less its", f"{found.log_likelihood - peer():.1e}")
    jobs = {
        "  200 bootstrap resamples": partial(found.bootstrap, 200, **QUIET),
        "  test of fit, 200 simulations": partial(found.test_fit, 200, **QUIET),
        "with Semi-Grim, in six treatments": partial(estimate, [*names, "SGRIM"], by="treatment"),
        "selection among 20 strategies by BIC": partial(estimate, select="bic"),
    }
    for name, job in jobs.items():
        report(name, f"{best_seconds(job, 1):.2f} s")


def learning() -> None:
    for pairs in (25, 250):
        plays = ewa.read_plays(simulated_table(GAME, ewa.LearningRule(), pairs, 100, 0.05, seed=1))
        jobs = {
            "compare_plays, both models": partial(ewa.compare_plays, plays),
            "fit, automata": partial(ewa.fit, plays, ewa.LearningRule()),
            "fit, actions": partial(ewa.fit, plays, ewa.LearningRule.actions()),
        }
        if pairs == 25:
            jobs["fit, Q-learning"] = partial(ewa.fit, plays, ewa.QLearning())
        for name, job in jobs.items():
            seconds = best_seconds(partial(job, **QUIET), 2 if pairs == 25 else 1)
            report(f"{name}, {len(plays):,} choices", f"{seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        frequencies(Path(scratch))
    against_em()
    extensions(Path(sys.argv[1]) if sys.argv[1:] else None)
    learning()

"""Fit learning rules to human play by maximum likelihood, and compare them on unseen subjects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.lab.estimation.estimator import Cohort, Estimate, Estimator
from axelrod_ewa.lab.estimation.rules import Rules, named_rules
from axelrod_ewa.lab.reading.games import Games, seats, treatments
from axelrod_ewa.lab.reading.histories import Histories, as_histories
from axelrod_ewa.lab.reading.matching import subject_key
from axelrod_ewa.runs.chunks import progress, worker_count
from axelrod_ewa.runs.streams import resolve_seed

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_HOLDABLE = ("sensitivity", "scaled_sensitivity", "decay", "attention")


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Fitted rules. ``rule``, ``parameters`` and ``log_likelihood`` are those of the ``best``."""

    estimates: pd.DataFrame  # by rule and parameter
    scores: pd.DataFrame  # by rule, the best on held-out subjects first
    rules: Mapping[str, LearningRule]  # with the estimates filled in
    seed: int

    @property
    def best(self) -> str:
        return str(self.scores.index[0])

    @property
    def rule(self) -> LearningRule:
        return self.rules[self.best]

    @property
    def parameters(self) -> dict[str, float]:
        return self.estimates.loc[self.best, "estimate"].to_dict()

    @property
    def log_likelihood(self) -> float:
        return float(self.scores.log_likelihood.iloc[0])

    def plot(self, ax: Axes | None = None) -> Axes:
        from axelrod_ewa.plots.human_play import plot_held_out

        return plot_held_out(self.scores, ax)

    def __repr__(self) -> str:
        tables = (self.estimates, self.scores)
        return "\n\n".join(table.round(4).to_string() for table in tables)


def fit(
    plays: pd.DataFrame,
    rule: Rules = None,
    game: Games = None,
    *,
    hold: str | Iterable[str] = (),
    folds: int = 5,
    depth: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    progress_bar: bool = True,
) -> Fit:
    """Estimate sensitivity and tremble, and decay and attention where the rule fixes them.

    ``rule`` is one rule, or several by name; by default, the paper's two. ``game`` is one game,
    or one for each treatment; by default the payoff column gives it. Rules are scored by
    cross-validation in ``folds``. Parameters named in ``hold`` keep the rule's values. The
    likelihood tells apart the last ``depth`` hidden machines.

    The sensitivity is in the games' own units. Where they differ in scale and the rule gives no
    sensitivity, each game has its own, and the one estimate is of ``scaled_sensitivity``.
    """
    rules, seed = named_rules(rule), resolve_seed(seed)
    folds = checks.count("folds", folds, 2, 1000)
    depth = None if depth is None else checks.count("depth", depth, 1, 64)
    held = [
        checks.option("parameter to hold", name, _HOLDABLE).removeprefix("scaled_")
        for name in ([hold] if isinstance(hold, str) else hold)
    ]
    cohorts = _cohorts(plays, game)
    units = 1 + max(int(cohort.unit.max()) for cohort in cohorts)
    if units < 2:
        raise ValueError("a fit needs at least 2 subjects, or 2 pairs if partners are fixed")
    folds = min(folds, units)
    fold_of = np.random.default_rng(seed).permutation(units) % folds
    estimators = {name: Estimator(cohorts, each, depth, held) for name, each in rules.items()}
    searches = sum(estimator.searches(folds) for estimator in estimators.values())
    with (
        ThreadPoolExecutor(worker_count(workers)) as pool,
        progress("Fitting", searches, progress_bar) as bar,
    ):
        found = {
            name: estimator.estimate(fold_of, seed, pool, bar.update)
            for name, estimator in estimators.items()
        }
    estimates = pd.DataFrame(
        [(name, key, *row) for name in found for key, row in found[name].parameters.items()],
        columns=["rule", "parameter", "estimate", "low", "high"],
    )
    return Fit(
        estimates.set_index(["rule", "parameter"]),
        _scores(found, sum(len(cohort.unit) for cohort in cohorts), len(plays)),
        {name: _filled_in(rules[name], found[name]) for name in rules},
        seed,
    )


def _filled_in(rule: LearningRule, estimate: Estimate) -> LearningRule:
    numbers: dict[str, Any] = {name: row[0] for name, row in estimate.parameters.items()}
    del numbers["tremble"]
    return replace(rule, **numbers)


def _scores(found: Mapping[str, Estimate], subjects: int, choices: int) -> pd.DataFrame:
    ranked = sorted(found, key=lambda name: -found[name].held_out.sum())
    rows = []
    for name in ranked:
        estimate = found[name]
        behind = found[ranked[0]].held_out - estimate.held_out
        size = len(estimate.parameters)
        rows.append(
            {
                "log_likelihood": estimate.log_likelihood,
                "aic": 2 * size - 2 * estimate.log_likelihood,
                "bic": math.log(subjects) * size - 2 * estimate.log_likelihood,
                "held_out": estimate.held_out.sum(),
                "per_choice": estimate.held_out.sum() / choices,
                "behind": behind.sum(),
                "behind_error": math.sqrt(len(behind) * behind.var(ddof=1)),
                "exact": estimate.exact,
                "approximation": estimate.approximation,
            }
        )
    return pd.DataFrame(rows, pd.Index(ranked, name="rule"))


def _cohorts(plays: pd.DataFrame, game: Games) -> list[Cohort]:
    cohorts, units = [], 0
    for histories, payoffs in treatments(plays, game).values():
        unit = units + _units(histories)
        units = int(unit.max()) + 1
        seat = pd.Series(seats(histories, payoffs)).groupby(histories.subject).mean().to_numpy()
        if not np.isin(seat, (0, 1)).all():
            raise ValueError("in an asymmetric game, each subject must keep one seat")
        for each in np.unique(seat):
            seated = as_histories(histories.rows[(seat == each)[histories.subject]])
            cohorts.append(Cohort(seated, payoffs, int(each), unit[seat == each]))
    return cohorts


def _units(histories: Histories) -> NDArray[np.int64]:
    """A number for each subject, shared by two who met only each other."""
    own = np.arange(histories.subject[-1] + 1)
    if "partner" not in histories.rows:
        return own
    named = histories.rows[[*subject_key(histories.rows)[:-1], "partner"]]
    met = pd.MultiIndex.from_frame(histories.subjects).get_indexer(pd.MultiIndex.from_frame(named))
    least, most = pd.Series(met).groupby(histories.subject).agg(["min", "max"]).to_numpy().T
    only = np.where((least == most) & (least >= 0), least, own)
    return pd.factorize(np.where(only[only] == own, np.minimum(own, only), own))[0]

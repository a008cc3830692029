"""Fit learning rules to human play by maximum likelihood, and compare them on unseen subjects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.lab.estimation.estimator import RuleEstimate, estimate
from axelrod_ewa.lab.estimation.objectives import FilteredObjective, Objective, ReplayedObjective
from axelrod_ewa.lab.estimation.pairing import histories_key, partners
from axelrod_ewa.lab.estimation.parameters import Cohort, holdable
from axelrod_ewa.lab.estimation.rules import Rules, named_rules
from axelrod_ewa.lab.reading.cells import as_list
from axelrod_ewa.lab.reading.games import Games, seats, treatments
from axelrod_ewa.lab.reading.histories import SubjectHistories, as_histories
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.streams import resolve_seed
from axelrod_ewa.strategies.resolution import Resolved, as_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """Fitted rules. ``rule``, ``parameters`` and ``log_likelihood`` are those of the ``best``."""

    estimates: pd.DataFrame  # by rule and parameter
    scores: pd.DataFrame  # by rule, the best on held-out subjects first
    rules: Mapping[str, Any]  # with the estimates filled in
    seed: int

    @property
    def best(self) -> str:
        return str(self.scores.index[0])

    @property
    def rule(self) -> Any:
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
    particles: int = 50,
    seed: int | None = None,
    **running: Unpack[RunOptions],
) -> Fit:
    """Estimate rules' parameters by maximum likelihood, and score them on held-out subjects.

    Every rule has a tremble. A ``LearningRule`` also has its sensitivity estimated, and its decay
    and attention if it gives them as numbers. Any other agent names its own in ``estimated``.

    Parameters
    ----------
    plays : pandas.DataFrame
        From ``read_plays``.
    rule : strategy, list or dict, optional
        Agents, such as ``QLearning()``, or fixed strategies; by default, the paper's two rules.
    game : game or dict, optional
        One game, or one for each treatment; by default, the payoff column gives it.
    hold : list of str
        Parameters that keep the rules' own values.
    folds : int
        Each fold is scored with the estimates from the others.
    depth : int, optional
        How many of a ``LearningRule``'s last hidden machines the likelihood tells apart.
    particles : int
        How many copies of an agent that calls ``self.random()`` the search follows.
    seed : int, optional
        Fixes the folds, the particles and the search.
    workers, executor, progress_bar, checkpoint
        How to run the job. None of these changes the result.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> from axelrod_ewa.lab import SIMULATED_PLAYS
    >>> plays = ewa.read_plays(SIMULATED_PLAYS)
    >>> ewa.fit(plays, ["automata", "TFT"], folds=2, seed=1, progress_bar=False).best
    'automata'
    """
    rules, seed = named_rules(rule), resolve_seed(seed)
    agents = {name: _as_agent(each) for name, each in rules.items()}
    folds = checks.count("folds", folds, 2, 1000)
    depth = None if depth is None else checks.count("depth", depth, 1, 64)
    particles = checks.count("particles", particles, 2, 100_000)
    held = _checked_hold(as_list(hold), agents.values())
    cohorts = _cohorts(plays, game)
    units = 1 + max(int(cohort.unit.max()) for cohort in cohorts)
    if units < 2:
        raise ValueError("a fit needs at least 2 subjects, or 2 pairs if partners are fixed")
    folds = min(folds, units)
    fold_of = np.random.default_rng(seed).permutation(units) % folds
    objectives: dict[str, Objective] = {
        name: FilteredObjective(cohorts, agent, held, seed, depth)
        if type(agent) is LearningRule
        else ReplayedObjective(cohorts, agent, held, seed, particles)
        for name, agent in agents.items()
    }
    settings = {"hold": held, "folds": folds, "depth": depth, "particles": particles, "seed": seed}
    if running.get("checkpoint") is not None:
        settings |= _identities(agents, cohorts)
    found = estimate(objectives, fold_of, settings, running)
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


def _as_agent(rule: Resolved) -> Agent:
    return rule if isinstance(rule, Agent) else TableAgent(as_table(rule, None))


def _checked_hold(hold: Sequence[str], agents: Iterable[Agent]) -> list[str]:
    names = dict.fromkeys(name for agent in agents for name in holdable(agent))
    if hold and not names:
        raise ValueError("these rules have no parameter to hold")
    return sorted({checks.option("parameter to hold", name, names) for name in hold})


def _identities(agents: Mapping[str, Agent], cohorts: Sequence[Cohort]) -> dict[str, Any]:
    """What a checkpoint compares, beside the options."""
    rules = [[name, digest([agent, agent.estimated])] for name, agent in agents.items()]
    for name, identity in rules:
        if identity is None:
            raise ValueError(
                f"a checkpoint could not tell whether {name} has changed, as it depends on things "
                "that cannot be compared; fit without checkpoint"
            )
    plays = digest([(histories_key(each.histories), each.unit, each.seat) for each in cohorts])
    return {"rules": rules, "plays": plays, "games": [each.game.name for each in cohorts]}


def _filled_in(rule: Any, estimate: RuleEstimate) -> Any:
    numbers = {name: row[0] for name, row in estimate.parameters.items() if name != "tremble"}
    return replace(rule, **numbers) if numbers else rule


def _scores(found: Mapping[str, RuleEstimate], subjects: int, choices: int) -> pd.DataFrame:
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


def _units(histories: SubjectHistories) -> NDArray[np.int64]:
    """A number for each subject, shared by two who met only each other."""
    own = np.arange(histories.subject[-1] + 1)
    met = partners(histories)
    least, most = pd.Series(met).groupby(histories.subject).agg(["min", "max"]).to_numpy().T
    only = np.where((least == most) & (least >= 0), least, own)
    return pd.factorize(np.where(only[only] == own, np.minimum(own, only), own))[0]

"""Fit learning rules to human play by maximum likelihood, and compare them on unseen subjects."""

import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs
from axelrod_ewa.identity.digest import digest, identified
from axelrod_ewa.lab.estimation.estimator import RuleEstimate, estimate
from axelrod_ewa.lab.estimation.fit_result import Fit
from axelrod_ewa.lab.estimation.objectives import FilteredObjective, Objective, ReplayedObjective
from axelrod_ewa.lab.estimation.pairing import histories_key, partners
from axelrod_ewa.lab.estimation.parameters import Cohort, holdable
from axelrod_ewa.lab.estimation.rules import Rules, as_agent, described, named_rules
from axelrod_ewa.lab.reading.cells import as_list
from axelrod_ewa.lab.reading.games import Games, seats, treatments
from axelrod_ewa.lab.reading.histories import SubjectHistories, as_histories, check_order_is_known
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import resolve_seed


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
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> Fit:
    """Estimate rules' parameters by maximum likelihood, and score them on held-out subjects.

    Every rule has a tremble, the chance per choice that a subject's move is not the rule's. A
    ``LearningRule`` also has its sensitivity estimated, and its decay and attention if it gives
    them as numbers. An attention of 0 or 1 is kept, since it makes the rule reinforcement or
    fictitious play. Any other ``Agent`` names its own parameters in ``estimated``.

    Parameters
    ----------
    plays : pandas.DataFrame
        The subjects' choices, from ``read_plays``.
    rule : strategy, list or dict, optional
        Agents, such as ``QLearning()``, or fixed strategies, or a dict of them by your own names.
        By default they are ``"actions"`` and ``"automata"``, the two learning rules of Ioannou and
        Romero (2012).
    game : game or dict, optional
        One game, or a dict with one for each treatment. By default the payoff column gives it.
    hold : str or list of str, optional
        Parameters that keep the rules' own values.
    folds : int, default 5
        Into how many parts the subjects are split. Each is scored with the others' estimates.
    depth : int, optional
        The machines that a ``LearningRule`` plays are hidden, and the likelihood tells apart
        sequences of them that differ in the last ``depth``. By default it is 1 for the 26 machines
        and 3 for the two actions. Each step multiplies the time by the number of machines.
    particles : int, default 50
        How many copies the search follows of an agent that draws random numbers of its own.
    seed : int, optional
        Fixes the folds, the particles and the search.
    workers, executor, progress_bar, checkpoint : optional
        How to run the job, which never changes its result: the number of threads (by default, one
        for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
        progress; and a folder that keeps finished work, so that the same call resumes.

    Returns
    -------
    Fit
        The estimates with their intervals, the scores, and the rules as fitted.

    Examples
    --------
    One choice in ten of these subjects is a C, so a defector explains them with that tremble.

    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> fit = ewa.fit(plays, "ALLD", "prisoners-dilemma", folds=2, seed=1)
    >>> round(fit.parameters["tremble"], 2)
    0.1
    """
    running = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    rules, seed = named_rules(rule), resolve_seed(seed, checkpoint)
    agents = {name: as_agent(each) for name, each in rules.items()}
    folds = checks.count("folds", folds, 2, 1000)
    depth = None if depth is None else checks.count("depth", depth, 1, 64)
    particles = checks.count("particles", particles, 2, 100_000)
    held = _checked_hold(as_list(hold), agents.values())
    parts = treatments(plays, game)
    cohorts = _cohorts(parts.values())
    units = 1 + max(int(cohort.unit.max()) for cohort in cohorts)
    if units < 2:
        raise InputError("a fit needs at least 2 subjects, or 2 pairs if partners are fixed")
    folds = min(folds, units)
    fold_of = np.random.default_rng(seed).permutation(units) % folds
    objectives: dict[str, Objective] = {
        name: FilteredObjective(cohorts, agent, held, seed, depth)
        if type(agent) is LearningRule
        else ReplayedObjective(cohorts, agent, held, seed, particles)
        for name, agent in agents.items()
    }
    settings = {"hold": held, "folds": folds, "depth": depth, "particles": particles, "seed": seed}
    code, running = identified(agents.values(), running)
    compared = _compared(agents, code, cohorts) if code else {}
    found = estimate(objectives, fold_of, settings | compared, running)
    estimates = pd.DataFrame(
        [(name, key, *row) for name in found for key, row in found[name].parameters.items()],
        columns=["rule", "parameter", "estimate", "low", "high"],
    )
    return Fit(
        estimates.set_index(["rule", "parameter"]),
        _scores(found, sum(len(cohort.unit) for cohort in cohorts), len(plays)),
        {name: _filled_in(rules[name], found[name]) for name in rules},
        described(rules, {name: payoffs for name, (_, payoffs) in parts.items()}) | settings,
    )


def _checked_hold(hold: Sequence[str], agents: Iterable[Agent]) -> list[str]:
    names = dict.fromkeys(name for agent in agents for name in holdable(agent))
    if hold and not names:
        raise InputError("these rules have no parameter to hold")
    return sorted({checks.option("parameter to hold", name, names) for name in hold})


def _compared(
    agents: Mapping[str, Agent], code: list[str], cohorts: Sequence[Cohort]
) -> dict[str, Any]:
    """What a checkpoint compares, beside the options."""
    rules = [*agents, *code, *(dict(each.estimated) for each in agents.values())]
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


def _cohorts(parts: Iterable[tuple[SubjectHistories, Payoffs]]) -> list[Cohort]:
    cohorts, units = [], 0
    for histories, payoffs in parts:
        check_order_is_known(histories)
        unit = units + _units(histories)
        units = int(unit.max()) + 1
        seat = pd.Series(seats(histories, payoffs)).groupby(histories.subject).mean().to_numpy()
        if not np.isin(seat, (0, 1)).all():
            raise InputError("in an asymmetric game, each subject must keep one seat")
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

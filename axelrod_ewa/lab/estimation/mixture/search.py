"""A mixture's maximum likelihood: Newton steps in the shares, and EM steps in the rates."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.candidates import DEPARTED
from axelrod_ewa.lab.estimation.mixture.model import LEAST_RATE, MixtureModel
from axelrod_ewa.lab.reading.histories import Floats

CRITERIA = ("aic", "bic", "icl")
_TOLERANCE = 1e-8
_MAX_STEPS = 20_000


class Maximum(NamedTuple):
    rates: Floats
    points: Sequence[Floats]  # for each population, its shares or coefficients
    prior: Floats  # [subject, strategy]
    posterior: Floats  # [subject, strategy]
    by_subject: Floats  # the log-likelihood


def maximum_likelihood(model: MixtureModel, starts: int | None = None) -> Maximum:
    """The highest maximum from several starts, which are the same on every run."""
    if starts is None:
        rates = int(model.is_free[np.unique(model.rate_of[0])].sum())
        starts = min(10 * rates, 100) if rates > 1 else 10 if model.specification.covariates else 3
    maxima = [
        maximise(model, *start) for _, start in zip(range(starts), _starts(model), strict=False)
    ]
    if len(model.groups) > 1:
        maxima.append(maximise(model, *_best_of_each_group(model, maxima)))
    return highest(maxima)


def highest(maxima: Sequence[Maximum]) -> Maximum:
    return max(maxima, key=lambda maximum: maximum.by_subject.sum())


def maximise(model: MixtureModel, rates: Floats, points: Sequence[Floats] | None = None) -> Maximum:
    """The local maximum reached from these rates, and these points or else equal shares."""
    rates = np.where(np.isnan(model.given), rates.clip(LEAST_RATE, model.ceiling), model.given)
    points = points or [shares.start() for shares in model.shares]
    rows = [model.rows(population) for population in model.populations]
    portions = [model.weights[each] / model.weights[each].sum() for each in rows]
    choices = model.counts.sum(axis=0) * model.weights[:, None]
    departures = model.counts[DEPARTED] * model.weights[:, None]
    posterior = np.empty((len(choices), len(model.specification.names)), order="F")
    for _ in range(_MAX_STEPS):
        fits, steps = model.fits(rates), []
        for shares, own, portion, point in zip(model.shares, rows, portions, points, strict=True):
            steps.append(shares.step(fits[own], portion, model.covariates[own], point))
            # With a trace of a share, an unused strategy still tunes its rates, and may come back.
            np.multiply(steps[-1].prior + 1e-100, steps[-1].ratio, out=posterior[own])
        points = [step.point for step in steps]
        weights = model.by_cell(posterior)
        trials = model.by_rate(weights * choices)
        moved = np.divide(
            model.by_rate(weights * departures),
            trials,
            out=rates.copy(),
            where=model.is_free & (trials > 0),
        )
        moved = np.minimum(moved, model.ceiling, out=moved, where=model.is_free)
        change = trials @ np.abs(moved - rates) / trials.sum()
        if max(change, *(step.possible_gain for step in steps)) < _TOLERANCE:
            by_subject = np.concatenate([step.log_likelihood for step in steps])
            rates = np.where(model.is_free & (moved < 1e-9), 0, rates)
            prior = np.empty_like(posterior)
            for own, step in zip(rows, steps, strict=True):
                prior[own], posterior[own] = step.prior, step.prior * step.ratio
            return Maximum(rates, points, prior, posterior, by_subject)
        rates = moved
    raise InputError(f"the mixture did not converge in {_MAX_STEPS:,} steps; use fewer strategies")


def rates_from(source: MixtureModel, maximum: Maximum, target: MixtureModel) -> Floats:
    """A start for one model from the maximum of another, which has many of the same rates."""
    known = dict(zip(source.rates, maximum.rates.clip(1e-3, 1 - 1e-3), strict=True))
    return np.array([known.get(rate, 0.25) for rate in target.rates])


def criteria(model: MixtureModel, maximum: Maximum, groups: range | None = None) -> dict[str, Any]:
    """The information criteria of these groups' subjects, with every parameter that they use."""
    groups = groups or range(len(model.groups))
    parameters = int(model.is_free[np.unique(model.rate_of[groups])].sum())
    parameters += sum(
        model.shares[at].free_parameters for at in {*map(model.population_of, groups)}
    )
    entropy = 0.0
    for group in groups:
        classes = model.shares[model.population_of(group)].classes
        posterior = maximum.posterior[model.rows(range(group, group + 1))]
        sizes = np.bincount(classes)[classes]  # which of a class a subject follows is no question
        entropy += float((entr(posterior * sizes) / sizes).sum())
    by_subject = maximum.by_subject[model.rows(groups)]
    log_likelihood = float(by_subject.sum())
    bic = math.log(len(by_subject)) * parameters - 2 * log_likelihood
    return {
        "log_likelihood": log_likelihood,
        "free_parameters": parameters,
        "aic": 2 * parameters - 2 * log_likelihood,
        "bic": bic,
        "icl": bic + 2 * entropy,
    }


def _starts(model: MixtureModel) -> Iterator[tuple[Floats, list[Floats] | None]]:
    """Three even trembles; then rates about those of subjects drawn at random, for ever."""
    choices, departures = model.counts.sum(axis=0), model.counts[DEPARTED]
    is_tremble = np.array([rate.is_tremble for rate in model.rates])
    fewest = np.add.reduceat(departures, np.flatnonzero(np.diff(model.strategy_of, prepend=-1)), 1)
    least = min(fewest.min(axis=1).sum() * len(model.specification.names) / choices.sum(), 0.49)
    for tremble in (least, (least + 0.5) / 2, 0.49):
        yield np.where(is_tremble, tremble, 0.5), None
    random = np.random.default_rng(0)
    while True:
        chosen = random.dirichlet(np.full(len(choices), 1 / len(choices)), len(model.strategy_of))
        departed, trials = (model.by_rate(chosen.T * each) for each in (departures, choices))
        rates = random.beta(departed + 1, trials - departed + 1)
        rates[is_tremble] = 0.5 * random.random(is_tremble.sum()) ** 2
        yield rates, [shares.start(random) for shares in model.shares]


def _best_of_each_group(
    model: MixtureModel, maxima: Sequence[Maximum]
) -> tuple[Floats, list[Floats]]:
    """One start is seldom the best for every group at once, so combine the best of each."""
    top = highest(maxima)
    rates, points = top.rates.copy(), list(top.points)
    for group in range(len(model.groups)):
        rows = model.rows(range(group, group + 1))
        best = maxima[int(np.argmax([maximum.by_subject[rows].sum() for maximum in maxima]))]
        is_own = np.array([rate.group == group for rate in model.rates])
        rates[is_own] = best.rates[is_own]
        if len(points) > 1:
            points[group] = best.points[group]
    return rates, points

"""A maximum in the terms that users know: parameters by name, and the errors of coefficients."""

from typing import cast

import numpy as np
from scipy.special import expit, logit

from axelrod_ewa.checks import InputError
from axelrod_ewa.lab.estimation.mixture.logit import LogitShares
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import Maximum
from axelrod_ewa.lab.reading.histories import Floats

_LEAST_EVIDENCE = 1e-4  # in choices
_STEP = 1e-4


def parameter_values(model: MixtureModel, maximum: Maximum) -> Floats:
    """``[group, parameter]``. A rate is NaN if nobody follows the strategy into its states."""
    rates = np.where(
        np.isnan(model.given) & (rate_trials(model, maximum) < _LEAST_EVIDENCE),
        np.nan,
        maximum.rates,
    )
    cells, rows = list(model.specification.rate_cells.values()), []
    for group in range(len(model.groups)):
        own, population = model.rows(range(group, group + 1)), model.population_of(group)
        parts = [
            model.weights[own] @ maximum.prior[own] / model.weights[own].sum(),
            rates[model.rate_of[group, cells]],
        ]
        if isinstance(shares := model.shares[population], LogitShares):
            parts.append(shares.coefficients(maximum.points[population])[1:].ravel())
        rows.append(np.concatenate(parts))
    return np.array(rows)


def mean_tremble(model: MixtureModel, maximum: Maximum, group: int) -> float:
    """The chance of a tremble, over a group's choices in pure states."""
    own, rates = model.rows(range(group, group + 1)), model.rate_of[group]
    is_tremble = np.array([rate.is_tremble for rate in model.rates])[rates]
    trials = (model.by_cell(maximum.posterior[own]) * model.counts[:, own].sum(0)).sum(0)
    if not trials[is_tremble].sum():
        return float("nan")
    trembles = maximum.rates[rates][is_tremble]
    return float(np.average(trembles - trembles[0], weights=trials[is_tremble]) + trembles[0])


def check_possible(model: MixtureModel, maximum: Maximum) -> None:
    """Refuse a rate fixed at 0 or 1 that leaves some choice without an explanation."""
    followed, departed = model.expected_counts(maximum.posterior)
    impossible = departed * (model.given == 0) + followed * (model.given == 1)
    if impossible.sum() > 0.5:
        name, _, given, _ = model.rates[int(impossible.argmax())]
        raise InputError(f"with {name} fixed at {given:g}, no strategy explains some subjects")


def coefficient_errors(model: MixtureModel, maximum: Maximum, group: int) -> Floats:
    """``[strategy, covariate]``, from the log-likelihood's curvature in all the parameters."""
    logits = cast("list[LogitShares]", model.shares)
    inside = model.is_free & (maximum.rates > 1e-6) & (maximum.rates < model.ceiling - 1e-6)
    edges = np.cumsum([each.free_parameters for each in logits])

    def slope(point: Floats) -> Floats:
        *points, log_odds = np.split(point, edges)
        rates, slopes, posteriors = maximum.rates.copy(), [], []
        rates[inside] = expit(log_odds)
        fits = model.fits(rates)
        for shares, population, own in zip(logits, model.populations, points, strict=True):
            covariates = model.covariates[model.rows(population)]
            here = shares.at(fits[model.rows(population)], covariates, own)
            posteriors.append(here.prior * here.ratio)
            slopes.append(shares.spread(posteriors[-1] - here.prior, covariates).sum(axis=0))
        followed, departed = model.expected_counts(np.vstack(posteriors))
        return np.concatenate([*slopes, (departed * (1 - rates) - followed * rates)[inside]])

    top = np.concatenate([*maximum.points, logit(maximum.rates[inside])])
    curvature = [(slope(top - h) - slope(top + h)) / (2 * _STEP) for h in _STEP * np.eye(len(top))]
    curvatures, directions = np.linalg.eigh(np.reshape(curvature, (len(top), len(top))))
    # Where the data say nothing of a coefficient, its error must come out huge rather than fail.
    roots = np.split(directions / np.sqrt(np.maximum(curvatures, 1e-12)), edges)
    return logits[model.population_of(group)].errors(roots[model.population_of(group)])


def rate_trials(model: MixtureModel, maximum: Maximum) -> Floats:
    return model.by_rate(model.by_cell(maximum.posterior) * model.counts.sum(axis=0))

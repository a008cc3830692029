"""A mixture's two bootstraps: of the subjects, for intervals, and of the model, to test its fit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.identity.digest import identified
from axelrod_ewa.intervals import share_interval
from axelrod_ewa.lab.estimation.candidates import DEPARTED
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.reporting import (
    parameter_values,
    rate_trials,
)
from axelrod_ewa.lab.estimation.mixture.search import Maximum, maximise, rates_from
from axelrod_ewa.lab.estimation.mixture.simulation import MixtureSimulator
from axelrod_ewa.lab.estimation.pairing import histories_key
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories
from axelrod_ewa.runs.chunks import RunOptions, report_progress, run_chunks, split
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.folders import resolve_seed

WHOLE_MODEL = "whole model"
_CONTEXTS = 5  # the first period, and after each outcome

Draw = Callable[[np.random.Generator], Floats]
Job = Callable[[MixtureModel, Maximum, int, int | None, RunOptions], list[pd.DataFrame]]


def bootstrap(
    model: MixtureModel, maximum: Maximum, resamples: int, seed: int | None, running: RunOptions
) -> list[pd.DataFrame]:
    """For each group, every parameter with its standard error and 95% interval.

    No resample has a type of subject, or a departure, that the sample lacks. So each percentile
    interval is widened to the exact one that would hold if every subject's strategy were known.
    """
    if min(len(group.covariates) for group in model.groups) < 2:
        raise InputError("a bootstrap needs at least 2 subjects")
    draws = _draws(
        "Resampling", model, partial(_resample, model, maximum), resamples, seed, running
    )
    index, tables = pd.Index(model.specification.parameter_names, name="strategy"), []
    for group, estimate in enumerate(parameter_values(model, maximum)):
        own = pd.DataFrame(draws[:, group], columns=index)
        error, low, high = _as_if_counted(model, maximum, group, estimate)
        columns = {
            "error": np.fmax(own.std(), error),
            "low": np.fmin(own.quantile(0.025), low),
            "high": np.fmax(own.quantile(0.975), high),
        }
        tables.append(pd.DataFrame({"estimate": estimate, **columns}, index))
    return tables


def _as_if_counted(model: MixtureModel, maximum: Maximum, group: int, estimate: Floats) -> Floats:
    """``[error, low or high, parameter]``, or NaN for what is not an estimated share or rate."""
    spec, population = model.specification, model.population_of(group)
    shares, names = model.shares[population], len(spec.names)
    whole, trials, most = np.ones((3, len(estimate))) * [[1], [np.nan], [1]]

    # The free shares divide what the fixed ones leave, and those that fit alike split their part.
    is_free = np.array([name not in spec.fixed for name in spec.names])
    if shares.free_parameters:
        room = estimate[:names][is_free].sum()
        alike = 1 if spec.covariates else np.bincount(shares.classes)[shares.classes]
        subjects = model.weights[model.rows(model.populations[population])].sum()
        whole[:names], trials[:names] = room / alike, np.where(is_free, room * subjects, np.nan)

    rates = model.rate_of[group, list(spec.rate_cells.values())]
    places = slice(names, names + len(rates))
    trials[places] = np.where(model.is_free, rate_trials(model, maximum), np.nan)[rates]
    most[places] = model.ceiling[rates]

    found = np.full((3, len(estimate)), np.nan)
    for at in np.flatnonzero((trials > 0) & ~np.isnan(estimate)):
        share, count = min(estimate[at] / whole[at], 1), trials[at]
        _, low, high = share_interval(share * count, count)
        # At least the error that one case in all of them would have.
        found[:, at] = whole[at] * np.array([1 / (count + 2), low, min(high, most[at])])
    return found


def goodness_of_fit(
    model: MixtureModel, maximum: Maximum, resamples: int, seed: int | None, running: RunOptions
) -> list[pd.DataFrame]:
    """For each group, χ² in all and by strategy, and how often the model itself gives as much."""
    real = [group.histories for group in model.groups]
    simulate = partial(_simulate, model, maximum, [MixtureSimulator(each) for each in real])
    draws = _draws("Testing", model, simulate, resamples, seed, running)
    observed = _chi_squares(model, maximum, real)
    p_values = (1 + (draws >= observed - 1e-9).sum(axis=0)) / (1 + len(draws))
    index = pd.Index([WHOLE_MODEL, *model.specification.names], name="strategy")
    columns = {"chi_square": observed, "expected": draws.mean(axis=0), "p_value": p_values}
    return [
        pd.DataFrame({name: values[group] for name, values in columns.items()}, index)
        for group in range(len(real))
    ]


def _draws(
    label: str,
    model: MixtureModel,
    draw: Draw,
    resamples: int,
    seed: int | None,
    running: RunOptions,
) -> Floats:
    resamples = checks.count("resamples", resamples, 2, 1_000_000)
    seed = resolve_seed(seed, running.get("checkpoint"))
    settings: dict[str, object] = {"resamples": resamples, "seed": seed}
    digests, running = identified(_compared(model), running)
    settings |= zip(("mixture", "plays"), digests, strict=False)
    chunks = split(resamples, min(max(400_000 // model.counts.size, 1), 50))
    parts = run_chunks(partial(_repeat, draw, seed), chunks, label, settings, **running)
    return np.concatenate([part["draws"] for part in parts])


def _compared(model: MixtureModel) -> Iterator[object]:
    """What a checkpoint compares, beside the options: the mixture, and the plays."""
    spec = model.specification
    strategies = {name: each.fingerprint for name, each in spec.strategies.items()}
    yield [strategies, spec.prescribed, spec.rate_names, spec.pooled, spec.fixed]
    yield [(histories_key(group.histories), group.covariates) for group in model.groups]


def _repeat(draw: Draw, seed: int, runs: range) -> Arrays:
    draws: list[Floats] = []
    for run in runs:
        report_progress(len(draws) / len(runs))
        draws.append(draw(np.random.default_rng([seed, run])))
    return {"draws": np.array(draws)}


def _resample(model: MixtureModel, maximum: Maximum, random: np.random.Generator) -> Floats:
    resampled = model.resampled(random)
    return parameter_values(resampled, maximise(resampled, rates_from(model, maximum, model)))


def _simulate(
    model: MixtureModel,
    maximum: Maximum,
    simulators: Sequence[MixtureSimulator],
    random: np.random.Generator,
) -> Floats:
    played = []
    for group, simulator in enumerate(simulators):
        prior, rates = (
            maximum.prior[model.rows(range(group, group + 1))],
            maximum.rates[model.rate_of],
        )
        played.append(simulator.play(model.specification, prior, rates[group], random))
    groups = [g._replace(histories=each) for g, each in zip(model.groups, played, strict=True)]
    refitted = MixtureModel(model.specification, groups)
    return _chi_squares(refitted, maximise(refitted, rates_from(model, maximum, refitted)), played)


def _chi_squares(
    model: MixtureModel, maximum: Maximum, played: Sequence[SubjectHistories]
) -> Floats:
    """``[group, all and then each strategy]``: Pearson's χ² of the departures after each outcome.

    Each subject counts towards a strategy by its posterior chance of following it.
    """
    rows = []
    for group, histories in enumerate(played):
        context = np.where(histories.period > 0, 1 + np.roll(histories.outcome, 1), 0)
        posterior = model.by_cell(maximum.posterior[model.rows(range(group, group + 1))])
        counts = np.zeros((2, _CONTEXTS * len(posterior), len(model.strategy_of)))
        found = model.specification.count(histories, _CONTEXTS * histories.subject + context)
        counts[:, : found.shape[1]] = found
        counts = np.einsum(
            "dsxc,sc->dxc", counts.reshape(2, len(posterior), _CONTEXTS, -1), posterior
        )
        trials, rates = counts.sum(axis=0), maximum.rates[model.rate_of[group]]
        terms = (counts[DEPARTED] - trials * rates) ** 2 / (trials * rates * (1 - rates) + 1e-6)
        by_strategy = np.bincount(model.strategy_of, terms.sum(axis=0))
        rows.append([by_strategy.sum(), *by_strategy])
    return np.array(rows)

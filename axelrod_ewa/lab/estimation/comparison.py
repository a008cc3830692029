"""Ioannou and Romero's Figure 8 for any data: where human and simulated pairs end up."""

from concurrent.futures import Executor
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import MIRRORED, OUTCOMES, Payoffs, payoffs_by_seat
from axelrod_ewa.intervals import share_interval, unseen_reach
from axelrod_ewa.lab.estimation.comparison_result import SUBJECTS, Comparison
from axelrod_ewa.lab.estimation.distance import (
    PayoffSample,
    energy_distance,
    resampled,
    resampled_pairs,
    with_unseen,
)
from axelrod_ewa.lab.estimation.model_payoffs import SimulatedTreatment
from axelrod_ewa.lab.estimation.pairing import schedules, sessions, supergame_records
from axelrod_ewa.lab.estimation.replay import observed_noise
from axelrod_ewa.lab.estimation.rules import Rules, described, named_rules
from axelrod_ewa.lab.reading.games import Games, seats, treatments
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories, check_order_is_known
from axelrod_ewa.runs.chunks import RunOptions, part_of
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.runs.folders import claim_folder, resolve_seed

_BATCHES = 100  # simulated sessions are resampled in at most this many


def compare_plays(
    plays: pd.DataFrame,
    rules: Rules = None,
    game: Games = None,
    *,
    last: int = 10,
    pairs: int = 5000,
    noise: float | None = None,
    resamples: int = 1000,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> Comparison:
    """Compare the payoffs with which subjects end each supergame with those of simulated pairs.

    Each model plays itself in the experiment's own supergames, and keeps what it learns. This is
    the comparison in Figure 8 of Ioannou and Romero (2012), measured by the energy distance of
    Székely and Rizzo (2013), which is 0 only for equal distributions.

    Parameters
    ----------
    plays : pandas.DataFrame
        The subjects' choices, from ``read_plays``.
    rules : strategy, list or dict, optional
        Any strategies, or a dict of them by your own names. By default they are ``"actions"`` and
        ``"automata"``, the two learning rules of Ioannou and Romero (2012).
    game : game or dict, optional
        One game, or a dict with one for each treatment. By default the payoff column gives it.
    last : int, default 10
        Payoffs are means over this many final periods of each supergame, or over all of a shorter
        one.
    pairs : int, default 5000
        How many pairs are simulated for each model and treatment.
    noise : float, optional
        The chance per turn that a simulated move is reversed. By default it is the share of the
        subjects' executed moves that were not intended.
    resamples : int, default 1000
        How many bootstrap samples the intervals come from.
    seed : int, optional
        Fixes the simulations and the bootstrap.
    workers, executor, progress_bar, checkpoint : optional
        How to run the job, which never changes its result: the number of threads (by default, one
        for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
        progress; and a folder that keeps finished work, so that the same call resumes.

    Returns
    -------
    Comparison
        The distances with their intervals, and the payoffs behind them.

    Examples
    --------
    Tit-for-Tat and a defector end by defecting, just as two defectors do.

    >>> import axelrod_ewa as ewa
    >>> design = {"pairs": 4, "supergames": [5, 5], "partners": "fixed", "seed": 1}
    >>> plays = ewa.simulate("prisoners-dilemma", "TFT", "ALLD", **design).to_plays()
    >>> options = {"game": "prisoners-dilemma", "last": 3, "pairs": 10, "resamples": 10}
    >>> comparison = ewa.compare_plays(plays, ["ALLC", "ALLD"], **options, seed=1)
    >>> comparison.distances.distance.idxmin()
    ('all', 'ALLD')
    """
    running = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    models, seed = named_rules(rules), resolve_seed(seed, checkpoint)
    if SUBJECTS in models:
        raise InputError(f"a rule cannot be named {SUBJECTS!r}")
    last, pairs = checks.count("last", last), checks.count("pairs", pairs, 2, 10_000_000)
    resamples = checks.count("resamples", resamples, 2, 100_000)
    noise = None if noise is None else checks.probability("noise", noise)
    parts, random = treatments(plays, game), np.random.default_rng(seed)
    records = {treatment: _records(*part, last) for treatment, part in parts.items()}
    for treatment, own in records.items():
        check_order_is_known(parts[treatment][0])
        recorded = own[own.turns > 0]
        if recorded.pair.nunique() < 2 or recorded.subject.nunique() < 2:
            raise InputError(f"treatment {treatment!r} needs at least 2 pairs to compare")
    size = 16.0 * pairs * len(models) * sum(len(r) / r.subject.nunique() for r in records.values())
    checks.fits_in_memory("the simulated payoffs", 4 * size, "use fewer pairs")
    if checkpoint is not None:
        # Each simulation records a seed that follows from this one, and refuses other settings.
        with suppress(ValueError):
            claim_folder(checkpoint, {"seed": seed})
    rows, payoffs = [], {}
    for number, (treatment, (histories, stage)) in enumerate(parts.items()):
        own, plans = records[treatment], schedules(records[treatment])
        is_series = len(own) > len(plans)
        session = sessions(own) if is_series else np.arange(len(plans)) // 2
        own = own[own.turns > 0].assign(unit=lambda rows, of=session: of[rows.subject])
        humans, stretch, units = _humans(own, stage, is_series, resamples, random)
        level = observed_noise(histories) if noise is None else noise
        session_pairs = max(int(np.median(np.bincount(session))) // 2, 1)
        simulated_treatment = SimulatedTreatment(
            stage, plans, session_pairs, level, last, pairs, seed
        )
        simulated, draws = {}, {}
        unseen = _folded(payoffs_by_seat(stage), stage), _unseen_part(humans, own.pair.nunique())
        for index, (name, rule) in enumerate(models.items()):
            ends, unit = simulated_treatment.play(rule, part_of(running, f"{number}-{index}"))
            sample = _model(_folded(ends, stage), unit if is_series else None, resamples, random)
            values = energy_distance(humans, sample)
            values += (stretch - 1) * (values - values[0])
            simulated[name], draws[name] = (
                ends,
                np.append(values, with_unseen(humans, sample, values[0], *unseen)),
            )
        payoffs[treatment] = simulated | {SUBJECTS: own[["own", "other"]].to_numpy()}
        nearest = min(draws.values(), key=lambda values: values[0])
        for name, values in draws.items():
            distance, behind = np.maximum(_summary(values), 0), _summary(values - nearest)
            means = simulated[name].mean(), payoffs[treatment][SUBJECTS].mean()
            rows.append((treatment, name, own.pair.nunique(), *means, *distance, *behind, units))
    columns = "treatment model human_pairs model_payoff human_payoff distance low high"
    table = pd.DataFrame(rows, columns=f"{columns} behind behind_low behind_high units".split())
    games = {treatment: stage for treatment, (_, stage) in parts.items()}
    settings = described(models, games) | {
        "last": last,
        "pairs": pairs,
        "noise": noise,
        "resamples": resamples,
        "seed": seed,
    }
    return Comparison(table.set_index(["treatment", "model"]), payoffs, games, settings)


def human_payoffs(plays: pd.DataFrame, game: Games = None, last: int = 10) -> Floats:
    """Both players' mean payoffs over the ``last`` periods, for each subject and supergame.

    The subject's own comes first or, in an asymmetric game, the row player's.
    """
    last = checks.count("last", last)
    records = pd.concat(_records(*part, last) for part in treatments(plays, game).values())
    return records[records.turns > 0][["own", "other"]].to_numpy()


def _records(histories: SubjectHistories, game: Payoffs, last: int) -> pd.DataFrame:
    """The ``supergame_records``, with the final payoffs."""
    records, outcome = supergame_records(histories), histories.outcome
    supergame, turns = (histories.period == 0).cumsum() - 1, records.turns.to_numpy()
    counted = (outcome >= 0) & (histories.period >= (turns - last)[supergame])
    from_row = np.where(seats(histories, game) == 0, outcome, MIRRORED[outcome])
    for name, matrix in (("own", game.row), ("other", game.column)):
        earned = np.bincount(supergame, np.ravel(matrix)[from_row] * counted)
        records[name] = earned / np.clip(turns, 1, last)
    return records


def _humans(
    records: pd.DataFrame,
    game: Payoffs,
    is_series: bool,
    resamples: int,
    random: np.random.Generator,
) -> tuple[PayoffSample, float, str]:
    """Their sample, how far its resamples must be stretched, and what was resampled."""
    if not is_series:
        by_pair = records.groupby("pair")
        points = _folded(by_pair[["own", "other"]].first().to_numpy(), game)
        sample = resampled_pairs(points, by_pair.size().to_numpy(float), resamples, random)
        return sample, 1, f"{by_pair.ngroups} pairs"
    has_sessions = records.unit.nunique() > 1
    unit, labels = pd.factorize(records.unit if has_sessions else records.subject)
    points, units = _folded(records[["own", "other"]].to_numpy(), game), len(labels)
    # A bootstrap of few units is too narrow, as a normal interval is beside Student's.
    stretch = stdtrit(units - 1, 0.975) / ndtri(0.975) * (units / (units - 1)) ** 0.5
    kind = "pairs" if records.groupby("unit").subject.nunique().max() <= 2 else "sessions"
    if not has_sessions:  # half of a subject's effect on the payoffs shows in its partners' records
        stretch, kind = 2 * stretch, "subjects"
    return resampled(points, unit, resamples, random), stretch, f"{units} {kind}"


def _model(
    points: Floats, session: np.ndarray | None, resamples: int, random: np.random.Generator
) -> PayoffSample:
    if session is None or not session.any():
        return resampled_pairs(points, np.ones(len(points)), resamples, random)
    return resampled(points, session % _BATCHES, resamples, random)


def _folded(points: Floats, game: Payoffs) -> Floats:
    """In a symmetric game it does not matter who earned which."""
    return np.sort(points, axis=1) if game.is_symmetric else points


def _unseen_part(humans: PayoffSample, pairs: int) -> float:
    """Where most pairs end alike, resampling misses those that would not: how many they may be."""
    differing = round(pairs * (1 - humans.mass[0].max()))
    return float(unseen_reach(differing, pairs) * share_interval(0, pairs)[2])


def _summary(values: Floats) -> list[float]:
    """Of the estimate, its resamples, and then its values with unseen pairs at each outcome."""
    resamples, unseen = np.split(values[1:], [-len(OUTCOMES)])
    low, high = np.quantile(resamples, [0.025, 0.975])
    return [values[0], min(low, *unseen), max(high, *unseen)]

"""Ioannou and Romero's Figure 8 for any data: where human and simulated pairs end up."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.games import MIRRORED, Payoffs
from axelrod_ewa.lab.estimation.distance import energy_distance, resampled
from axelrod_ewa.lab.estimation.rules import Rules, named_rules
from axelrod_ewa.lab.reading.games import Games, seats, treatments
from axelrod_ewa.lab.reading.histories import Floats, Histories, bounds
from axelrod_ewa.lab.reading.matching import present
from axelrod_ewa.runs.chunks import RunOptions, part_of, progress
from axelrod_ewa.runs.streams import resolve_seed, streams
from axelrod_ewa.simulation.simulator import simulate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUBJECTS = "subjects"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How far each model's pairs end from the human pairs, in each treatment."""

    distances: pd.DataFrame  # by treatment and model
    payoffs: Mapping[Any, Mapping[str, Floats]]  # [treatment][each model, and "subjects"]: (n, 2)
    games: Mapping[Any, Payoffs]
    seed: int

    def plot(self, figure: Figure | None = None) -> Figure:
        """A row of panels for each treatment: the models, then the humans."""
        from axelrod_ewa.plots.human_play import plot_comparison

        return plot_comparison(self.payoffs, self.games, self.distances, figure)

    def __repr__(self) -> str:
        return self.distances.round(3).to_string()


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
    **running: Unpack[RunOptions],
) -> Comparison:
    """Mean payoffs over the ``last`` periods, of the humans and of ``pairs`` simulated pairs.

    ``rules`` and ``game`` are as for ``fit``. Simulated pairs start afresh and play supergames as
    long as the humans', with the ``noise`` seen between intended and executed moves by default.
    """
    models, seed = named_rules(rules), resolve_seed(seed)
    if SUBJECTS in models:
        raise ValueError(f"a rule cannot be named {SUBJECTS!r}")
    last, pairs = checks.count("last", last), checks.count("pairs", pairs, 2, 10_000_000)
    resamples = checks.count("resamples", resamples, 2, 100_000)
    parts, random = treatments(plays, game), np.random.default_rng(seed)
    rows, payoffs = [], {}
    for number, (treatment, (histories, stage)) in enumerate(parts.items()):
        records = _records(histories, stage, last)
        by_pair = records.groupby("pair")
        if by_pair.ngroups < 2:
            raise ValueError(f"treatment {treatment!r} needs at least 2 pairs to compare")
        points = _folded(by_pair[["own", "other"]].first().to_numpy(), stage)
        humans = resampled(points, by_pair.size().to_numpy(float), resamples, random)
        lengths = np.quantile(
            records.turns, (np.arange(pairs) + 0.5) / pairs, method="inverted_cdf"
        )
        level = _observed_noise(histories) if noise is None else noise
        simulated = {
            name: _simulated(
                stage, rule, lengths, last, level, seed, part_of(running, f"{number}-{index}")
            )
            for index, (name, rule) in enumerate(models.items())
        }
        payoffs[treatment] = simulated | {SUBJECTS: records[["own", "other"]].to_numpy()}
        draws = {
            name: energy_distance(
                humans, resampled(_folded(ends, stage), np.ones(pairs), resamples, random)
            )
            for name, ends in simulated.items()
        }
        nearest = min(draws.values(), key=lambda values: values[0])
        for name, values in draws.items():
            distance, behind = np.maximum(_summary(values), 0), _summary(values - nearest)
            means = simulated[name].mean(), payoffs[treatment][SUBJECTS].mean()
            rows.append((treatment, name, by_pair.ngroups, *means, *distance, *behind))
    columns = "treatment model human_pairs model_payoff human_payoff distance low high"
    table = pd.DataFrame(rows, columns=[*columns.split(), "behind", "behind_low", "behind_high"])
    games = {treatment: stage for treatment, (_, stage) in parts.items()}
    return Comparison(table.set_index(["treatment", "model"]), payoffs, games, seed)


def final_payoffs(plays: pd.DataFrame, game: Games = None, last: int = 10) -> Floats:
    """Both players' mean payoffs over the ``last`` periods, for each subject and supergame.

    The subject's own comes first or, in an asymmetric game, the row player's.
    """
    last = checks.count("last", last)
    records = [_records(*part, last) for part in treatments(plays, game).values()]
    return pd.concat(records)[["own", "other"]].to_numpy()


def _records(histories: Histories, game: Payoffs, last: int) -> pd.DataFrame:
    """For each subject and supergame: the recorded turns, the final payoffs and the pair."""
    outcome, supergame = histories.outcome, (histories.period == 0).cumsum() - 1
    first = bounds(supergame)[:-1]
    turns = np.bincount(supergame, outcome >= 0).astype(np.int64)
    counted = (outcome >= 0) & (histories.period >= (turns - last)[supergame])
    mirrored = np.append(MIRRORED, -1).astype(np.int8)[outcome]
    from_row = np.where(seats(histories, game) == 0, outcome, mirrored)
    records = histories.rows.iloc[first].reset_index(drop=True).assign(turns=turns)
    for name, matrix in (("own", game.row), ("other", game.column)):
        earned = np.bincount(supergame, np.ravel(matrix)[from_row] * counted)
        records[name] = earned / np.clip(turns, 1, last)

    # Two records are one pair's if their moves mirror each other, which needs no partner ids.
    views = (np.split(each, first[1:]) for each in (outcome, mirrored))
    moves = [(own.tobytes(), other.tobytes()) for own, other in zip(*views, strict=True)]
    records["moves"] = pd.factorize(np.array([min(both) for both in moves], object))[0]
    records["side"] = [(own > other) - (own < other) for own, other in moves]
    alike = [*present(records, "session"), "supergame", "moves"]
    rank = records.groupby([*alike, "side"], observed=True).cumcount()
    records["rank"] = rank.where(records.side != 0, rank // 2)
    records["pair"] = records.groupby([*alike, "rank"], observed=True).ngroup()
    return records[turns > 0]


def _observed_noise(histories: Histories) -> float:
    known = histories.executed >= 0
    return float((histories.executed != histories.action)[known].mean())


def _simulated(
    game: Payoffs,
    rule: LearningRule,
    lengths: np.ndarray,
    last: int,
    noise: float,
    seed: int,
    running: RunOptions,
) -> Floats:
    ends = []
    distinct = np.column_stack(np.unique(lengths, return_counts=True)).tolist()
    with progress("Simulating", len(distinct), running.get("progress_bar", True)) as bar:
        for turns, pairs in distinct:
            run = simulate(
                game,
                rule,
                pairs=pairs,
                turns=turns,
                trace=last,
                noise=noise,
                seed=int(streams(seed, turns, turns + 1)[0]),
                **part_of(running, str(turns)),
            )
            ends.append(run.final_payoffs(min(last, turns)))
            bar.update()
    return np.vstack(ends)


def _folded(points: Floats, game: Payoffs) -> Floats:
    """In a symmetric game it does not matter who earned which."""
    return np.sort(points, axis=1) if game.is_symmetric else points


def _summary(values: Floats) -> list[float]:
    return [values[0], *np.quantile(values[1:], [0.025, 0.975])]

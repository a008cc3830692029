"""The job behind ``PayoffMatrix.simulate``: its checks, its chunks and its result."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.finite_process import MAX_STEPS, ProcessPlan, run_process
from axelrod_ewa.evolution.fixation import UpdateRule
from axelrod_ewa.evolution.matrix_input import Amounts, checked_amounts
from axelrod_ewa.evolution.population_runs import MAX_RUNS, PopulationRuns, recorded_intervals
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.runs.chunks import RunOptions, joined, run_chunks, split
from axelrod_ewa.runs.files import json_ready
from axelrod_ewa.runs.folders import resolve_seed

if TYPE_CHECKING:
    from axelrod_ewa.evolution.matrix import PayoffMatrix

_STEPS_PER_CHUNK, _MOST_RUNS_IN_A_CHUNK = 5_000_000, 1000


def simulate_runs(
    matrix: PayoffMatrix,
    rule: UpdateRule,
    mutation_rate: float,
    steps: int,
    runs: int,
    start: Amounts | None,
    burn_in: int | None,
    seed: int | None,
    running: RunOptions,
) -> PopulationRuns:
    strategies = checks.count("the number of strategies", len(matrix.names), 2)
    rate = checks.probability("mutation_rate", mutation_rate)
    steps = checks.count("steps", steps, 1, MAX_STEPS)
    runs, seed = checks.count("runs", runs, 1, MAX_RUNS), resolve_seed(seed, running["checkpoint"])
    burn_in = checks.count("burn_in", steps // 10 if burn_in is None else burn_in, 0, steps - 1)
    counts = None
    if start is not None:
        amounts = checked_amounts("start", start, matrix.names)
        if (amounts % 1).any() or amounts.sum() != rule.size:
            raise InputError(f"start must be whole numbers that add up to the size, {rule.size:,}")
        counts = amounts.astype(np.int64)
    intervals = min(steps, recorded_intervals(runs, strategies))
    points = np.array([point * steps // intervals for point in range(intervals + 1)])

    settings = {"size": rule.size, "selection": rule.selection if rule.is_fermi else None}
    settings |= {"mutation_rate": rate, "steps": steps, "runs": runs, "burn_in": burn_in}
    made_with = json_ready({**settings, "seed": seed, "start": counts, "payoffs": matrix.settings})
    compared = {**made_with, "payoffs": running["checkpoint"] and digest(matrix.values)}
    work = partial(
        run_process, ProcessPlan(matrix.values, rule, rate, burn_in, points), counts, seed
    )
    per_chunk = min(max(1, _STEPS_PER_CHUNK // max(steps, rule.size)), _MOST_RUNS_IN_A_CHUNK)
    arrays = joined(run_chunks(work, split(runs, per_chunk), "Evolving", compared, **running))
    return PopulationRuns(matrix.names, made_with, points, **arrays)

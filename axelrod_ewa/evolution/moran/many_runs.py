"""Runs of a Moran process as ``PopulationRuns``: many new ones, or the one that was played."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.evolution.finite_process import MAX_STEPS
from axelrod_ewa.evolution.moran.run import MoranRules, MoranRun
from axelrod_ewa.evolution.population_runs import MAX_RUNS, PopulationRuns, recorded_intervals
from axelrod_ewa.identity.digest import identified
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import (
    RunOptions,
    joined,
    report_progress,
    run_chunks,
    split,
    worker_count,
)
from axelrod_ewa.runs.files import Arrays

_TURNS_PER_CHUNK = 20_000_000


def played_run(
    populations: Sequence[Counter[str]], settings: dict[str, Any], until_fixation: bool
) -> PopulationRuns:
    """One run, with every step and no burn-in."""
    steps = len(populations) - 1
    if not steps and not until_fixation:
        raise InputError("there is nothing to save yet; call play(), or iterate over the process")
    names = list(dict.fromkeys(name for population in populations for name in population))
    checks.fits_in_memory("the run", 2 * len(populations) * len(names), "save a shorter one")
    size, column = populations[0].total(), {name: at for at, name in enumerate(names)}
    counts = np.zeros((len(populations), len(names)), np.min_scalar_type(size))
    for row, population in zip(counts, populations, strict=True):
        row[[column[name] for name in population]] = list(population.values())
    shares = (counts[-1:] if until_fixation else counts[1:]).mean(axis=0) / size
    fixed_at = next((step for step, each in enumerate(populations) if len(each) == 1), -1)
    length = {"steps": None, "burn_in": None} if until_fixation else {"steps": steps, "burn_in": 0}
    arrays = np.arange(steps + 1), counts[None], shares[None], np.array([fixed_at])
    return PopulationRuns(names, {**settings, "runs": 1, **length}, *arrays)


def many_runs(
    rules: MoranRules,
    settings: dict[str, Any],
    runs: int,
    steps: int | None,
    burn_in: int | None,
    running: RunOptions,
) -> PopulationRuns:
    """The job behind ``MoranProcess.play_many``."""
    runs = checks.count("runs", runs, 1, MAX_RUNS)
    species, size = rules.species, len(rules.species.of_players)
    if steps is not None:
        steps = checks.count("steps", steps, 1, MAX_STEPS)
        burn_in = checks.count("burn_in", steps // 10 if burn_in is None else burn_in, 0, steps - 1)
    elif rules.mutation_rate or burn_in is not None:
        raise InputError("runs with mutation or a burn_in need a number of steps")
    intervals = min(recorded_intervals(runs, len(species.names)), 256)
    settings = {**settings, "runs": runs, "steps": steps, "burn_in": burn_in}
    code, running = identified(
        [*species.players, rules.fitness_transformation, rules.match_class], running
    )
    compared = {**settings, "the code or an argument of a player or a function": code}

    seeds = (streams(settings["seed"], 0, runs) >> np.uint64(32)).astype(np.int64)
    turns_in_a_run = (steps or size**2) * size**2 * min(species.settings.longest, 10_000)
    per_chunk = min(max(1, _TURNS_PER_CHUNK // turns_in_a_run), 100)
    chunks = [seeds[span] for span in split(runs, per_chunk)]
    work = partial(play_runs, rules, steps, burn_in or 0, intervals)
    workers = worker_count(running["workers"])
    # Threads help only where kernels do most of the work.
    running = {**running, "workers": workers if species.plays_in_kernels else 1}
    played = joined(run_chunks(work, chunks, "Evolving", compared, **running))
    return PopulationRuns(
        species.names,
        {**settings, "seeds": seeds.tolist()},
        *on_common_steps(played, steps),
        played["mean_shares"],
        played["fixation_steps"],
    )


def play_runs(
    rules: MoranRules, steps: int | None, burn_in: int, intervals: int, seeds: NDArray[np.int64]
) -> Arrays:
    """Runs of so many ``steps``, or until fixation.

    Each keeps its counts at every ``stride`` steps, a power of two that doubles whenever there
    are more than so many ``intervals``. After its end, the final counts fill the rest.
    """
    kinds, size = len(rules.species.names), len(rules.species.of_players)
    counts = np.empty((len(seeds), intervals + 1, kinds), np.min_scalar_type(size))
    shares = np.empty((len(seeds), kinds))
    strides, ends, fixed_at = np.empty((3, len(seeds)), np.int64)
    for at, seed in enumerate(seeds.tolist()):
        run, step, stride, held = MoranRun(rules, seed), 0, 1, np.zeros(kinds)
        path, fixed_at[at] = [run.counts.copy()], 0 if run.is_fixed else -1
        while step < (steps or MAX_STEPS) and (rules.mutation_rate or not run.is_fixed):
            run.step()
            step += 1
            if step > stride * intervals:
                path, stride = path[::2], 2 * stride
            if step % stride == 0:
                path.append(run.counts.copy())
            if steps and step > burn_in:
                held += run.counts
            if fixed_at[at] < 0 and run.is_fixed:
                fixed_at[at] = step
            if step % 8 == 1:
                report_progress((at + (step / steps if steps else 0)) / len(seeds))
        counts[at, : len(path)], counts[at, len(path) :] = path, run.counts
        held += np.multiply(run.counts, steps - max(step, burn_in) if steps else 1)
        shares[at], strides[at], ends[at] = held / held.sum(), stride, step
    timing = {"strides": strides, "ends": ends, "fixation_steps": fixed_at}
    return {"counts": counts, "mean_shares": shares, **timing}


def on_common_steps(runs: Arrays, steps: int | None) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """The steps at which all of these runs have counts, up to the last of any, and those counts."""
    last, counts = steps or int(runs["ends"].max()), runs["counts"]
    intervals, stride = counts.shape[1] - 1, 1
    while stride * intervals < last:
        stride *= 2
    common = np.append(np.arange(0, last, stride), last)
    places = np.minimum(-(-common // runs["strides"][:, None]), intervals)
    return common, counts[np.arange(len(counts))[:, None], places]

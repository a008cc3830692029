"""A finite, well-mixed population, simulated one birth or imitation at a time."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.evolution.fixation import UpdateRule
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import below, streams, uniform
from axelrod_ewa.runs.chunks import report_progress
from axelrod_ewa.runs.files import Arrays

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

MAX_STEPS = 10**15
_NEVER = 2**62
_WORK_PER_CALL = 20_000_000
# The entries of a population's clock. KINDS is how many strategies are present.
_STEP, _NEXT_MUTATION, _KINDS, _NEXT_POINT, _FIXED_AT = range(5)


class ProcessPlan(NamedTuple):
    payoffs: Floats
    rule: UpdateRule
    mutation_rate: float
    burn_in: int
    points: Counts  # the steps after which counts are recorded, from 0 to the last


class _RunState(NamedTuple):
    members: Counts  # each individual's strategy
    counts: Counts
    present: Counts  # the strategies that have members come first
    cumulative_fitness: Floats  # over those
    held_since: Counts  # the step since which each count has stood
    time_held: Floats  # each count, summed over the steps after the burn-in
    clock: Counts
    stream: NDArray[np.uint64]


def run_process(plan: ProcessPlan, start: Counts | None, seed: int, runs: range) -> Arrays:
    """Without a ``start``, each individual draws its strategy at random."""
    strategies, size, steps = len(plan.payoffs), plan.rule.size, int(plan.points[-1])
    recorded = np.zeros((len(runs), len(plan.points), strategies), np.int64)
    shares, fixed_at = np.empty((len(runs), strategies)), np.empty(len(runs), np.int64)
    kinds = min(strategies, size)
    budget = max(1, _WORK_PER_CALL // (20 + kinds ** (1 if plan.rule.is_fermi else 2)))
    for run, stream in enumerate(streams(seed, runs.start, runs.stop)):
        counts = start
        if counts is None:
            counts = np.random.default_rng(stream).multinomial(size, [1 / strategies] * strategies)
        population = _RunState(
            np.repeat(np.arange(strategies), counts),
            counts.copy(),
            np.argsort(counts == 0, kind="stable"),
            np.zeros(strategies),
            np.zeros(strategies, np.int64),
            np.zeros(strategies),
            np.array([0, -1, np.count_nonzero(counts), 0, -1]),
            np.array([stream]),
        )
        while not _advance(plan, population, budget, recorded[run]):
            report_progress((run + population.clock[_STEP] / steps) / len(runs))
        last_stretch = steps - np.maximum(population.held_since, plan.burn_in)
        held = population.time_held + population.counts * last_stretch.astype(float)
        shares[run], fixed_at[run] = held / held.sum(), population.clock[_FIXED_AT]
        report_progress((run + 1) / len(runs))
    compact = recorded.astype(np.min_scalar_type(size))
    return {"counts": compact, "mean_shares": shares, "fixation_steps": fixed_at}


@lean_kernel
def _advance(plan: ProcessPlan, population: _RunState, budget: int, recorded: Counts) -> bool:
    """Go on for at most ``budget`` events, and say whether the run is over."""
    members, counts, clock, size = (
        population.members,
        population.counts,
        population.clock,
        plan.rule.size,
    )
    step, next_mutation, kinds = clock[_STEP], clock[_NEXT_MUTATION], clock[_KINDS]
    point, stream, is_stale = clock[_NEXT_POINT], population.stream[0], True
    for _ in range(budget):
        if next_mutation < step:
            stream, next_mutation = _after_wait(stream, step, plan.mutation_rate)
        if kinds == 1:  # nothing can change before the next mutation
            if clock[_FIXED_AT] < 0:
                clock[_FIXED_AT] = step
            step = next_mutation
        while plan.points[point] <= step:
            for strategy in range(len(counts)):
                recorded[point, strategy] = counts[strategy]
            point += 1
            if point == len(plan.points):
                return True
        stream, replaced = below(stream, size)
        old = new = members[replaced]
        if not plan.rule.is_fermi:
            if is_stale:
                _sum_fitness(plan.payoffs, population, kinds)
            stream, new = _parent(stream, population, kinds)
            is_stale = False
        elif step != next_mutation:
            stream, other = below(stream, size - 1)
            model = members[other + (other >= replaced)]
            if model != old:
                lead = _earnings(plan.payoffs, population, kinds, model)
                lead -= _earnings(plan.payoffs, population, kinds, old)
                stream, draw = uniform(stream)
                if draw * (1 + math.exp(-plan.rule.selection * lead / (size - 1))) < 1:
                    new = model
        if step == next_mutation:
            stream, other = below(stream, len(counts) - 1)
            new = other + (other >= new)
        if new != old:
            members[replaced], is_stale = new, True
            kinds = _recount(population, kinds, old, -1, step, plan.burn_in)
            kinds = _recount(population, kinds, new, 1, step, plan.burn_in)
        step += 1
    clock[_STEP], clock[_NEXT_MUTATION], clock[_KINDS] = step, next_mutation, kinds
    clock[_NEXT_POINT], population.stream[0] = point, stream
    return False


@lean_kernel(forceinline=True)
def _after_wait(stream: np.uint64, step: int, rate: float) -> tuple[np.uint64, int]:
    """The first step from this one on that has a mutation."""
    stream, draw = uniform(stream)
    wait = np.log1p(-draw) / np.log1p(-rate) if rate else np.inf
    return stream, step + int(min(wait, _NEVER))


@lean_kernel(forceinline=True)
def _earnings(payoffs: Floats, population: _RunState, kinds: int, strategy: int) -> float:
    """What one individual earns from all the others."""
    total = 0.0
    for place in range(kinds):
        rival = population.present[place]
        total += payoffs[strategy, rival] * (population.counts[rival] - (rival == strategy))
    return total


@lean_kernel(forceinline=True)
def _sum_fitness(payoffs: Floats, population: _RunState, kinds: int) -> None:
    total = 0.0
    for place in range(kinds):
        strategy = population.present[place]
        total += population.counts[strategy] * _earnings(payoffs, population, kinds, strategy)
        population.cumulative_fitness[place] = total


@lean_kernel(forceinline=True)
def _parent(stream: np.uint64, population: _RunState, kinds: int) -> tuple[np.uint64, int]:
    """A strategy, in proportion to its members' fitness or, if none has any, to their number."""
    stream, draw = uniform(stream)
    total, place = population.cumulative_fitness[kinds - 1], 0
    if total == 0:
        return stream, population.members[int(draw * len(population.members))]
    while place < kinds - 1 and population.cumulative_fitness[place] <= draw * total:
        place += 1
    return stream, population.present[place]


@lean_kernel(forceinline=True)
def _recount(
    population: _RunState, kinds: int, strategy: int, change: int, step: int, burn_in: int
) -> int:
    """Add or remove a member, and return how many strategies are present."""
    counts, present = population.counts, population.present
    stood = step - max(population.held_since[strategy], burn_in)
    population.time_held[strategy] += counts[strategy] * float(max(stood, 0))
    population.held_since[strategy] = step
    counts[strategy] += change
    if counts[strategy] == 0:
        for place in range(kinds):
            if present[place] == strategy:
                present[place] = present[kinds - 1]
        return kinds - 1
    if counts[strategy] == change:
        present[kinds] = strategy
        return kinds + 1
    return kinds

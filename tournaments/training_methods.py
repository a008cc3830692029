"""Ways to search, given about equal time, against the short-run strategies that are tables.

Their scores are exact, so only the search differs.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from axelrod_ewa import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.importing import quick_axelrod_import
from axelrod_ewa.training.annealing import Evolution
from axelrod_ewa.training.field import Field
from axelrod_ewa.training.genomes import machine_of_genome
from axelrod_ewa.training.policy_gradient import PolicyGradient
from axelrod_ewa.training.population import Optimiser, PopulationTrainer
from axelrod_ewa.training.scores import measure
from axelrod_ewa.training.search import Budget, search
from axelrod_ewa.training.task import TrainingTask

SEEDS, STATES, PLAIN_SECONDS = (1, 2, 3), 32, 8


class HillClimbing(Evolution):
    def temperature(self, phase: float) -> float:
        return 1e-9


def by_method(
    method: Callable[[TrainingTask], Optimiser], steps: int, field: Field, moore: bool = True
) -> Machine:
    field = Field(replace(field.task, moore=moore), field.opponents, field.seed)
    population = PopulationTrainer(method(field.task), field, {"workers": 1})
    return search(population, Budget.checked(steps, None, None), progress_bar=False)[0]


def plain_evolution(field: Field) -> Machine:
    """Twenty parents, twenty children with two random genes changed, and the better half kept."""
    draws, width = np.random.default_rng(field.seed), field.task.width
    parents = draws.integers(2 * STATES, size=(20, STATES * width + 1), dtype=np.uint16)
    end = time.process_time() + PLAIN_SECONDS
    for stream in streams(field.seed, 0, 10**6):
        mutated = draws.random(parents.shape) < 2 / parents.shape[1]
        novel = draws.integers(2 * STATES, size=parents.shape, dtype=np.uint16)
        pool, sample = np.vstack([parents, np.where(mutated, novel, parents)]), field.sample(stream)
        parents = pool[np.argsort([-sample.fitness(genome) for genome in pool])[:20]]
        if time.process_time() > end:
            break
    return machine_of_genome(parents[0], width, moore=False)


def evolution(
    steps: int = 12, kind: type[Evolution] = Evolution, moore: bool = False, **options: int
) -> partial:
    defaults = {"population": 2, "crossover": False}
    return partial(by_method, partial(kind, **defaults | options), steps, moore=moore)


WAYS = {
    "Annealing (the default)": evolution(),
    "Annealing, Moore": evolution(moore=True),
    "Annealing, crossover": evolution(crossover=True),
    "Annealing, population 6": evolution(4, population=6),
    "Hill climbing": evolution(kind=HillClimbing),
    "Plain genetic algorithm": plain_evolution,
    "Policy gradient": partial(by_method, partial(PolicyGradient, population=2), 28),
}


def main() -> None:
    from axelrod_ewa.training.opponents import as_opponents, weighted_players

    print("| Noise | Reads own move | Search | Mean | Range | CPU-seconds |\n" + "|---" * 6 + "|")
    for noise, own_move, ways in ((0, False, WAYS), (0.05, True, WAYS), (0.05, False, [*WAYS][:1])):
        task = TrainingTask.checked("axelrod", None, "score", 200, noise, STATES, own_move)
        everyone = as_opponents(weighted_players("short-run", None, task), task, True)
        tables = [each for each in everyone if isinstance(each.strategy, Table)]
        for way in ways:
            began = time.process_time()
            machines = [WAYS[way](Field(task, tables, seed)) for seed in SEEDS]
            seconds = (time.process_time() - began) / len(SEEDS)
            scores = [measure(each, Field(task, tables, 0), False)["score"] for each in machines]
            print(
                f"| {noise:.0%} | {'yes' if own_move else 'no'} | {way} | {np.mean(scores):.3f} "
                f"| {min(scores):.3f} to {max(scores):.3f} | {seconds:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    with quick_axelrod_import():
        main()

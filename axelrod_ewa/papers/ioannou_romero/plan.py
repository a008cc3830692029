"""The simulations behind the paper's figures, its baseline, and the extensions it asks for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.games import PAPER_GAMES, Payoffs, as_payoffs
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.machines.enumeration import all_machines
from axelrod_ewa.runs.folders import resolve_seed
from axelrod_ewa.simulation.populations import simulate_populations
from axelrod_ewa.simulation.result import FINAL_TURNS, Simulation
from axelrod_ewa.simulation.simulator import simulate

READINGS = ("cluster", "long-run")
LARGER_SETS = {"228 machines": (4, 4), "1054 machines": (3, 6)}  # Most states and transitions.
SENSITIVITIES = (1, 2, 3, 5, 10, 20, 50)
NOISES = (0, 0.005, 0.01, 0.02, 0.05, 0.1)
ADVANTAGES = (1, 1.5, 2, 3, 5)
# McKelvey and Palfrey's payoffs, as far as our text of Figure 11 keeps them.
FIGURE_11_GAMES = {"battle-of-the-sexes": "3,18,6,3", "chicken": "5,2,6,1"}
BASELINE_SIZE, BASELINE_CLUSTERS, BASELINE_STEP = 1_000, 1_000, 0.1
UNEQUAL_SIZE = 250
SETTLING_TURN = 300
PAPER_SETTINGS = {"turns": 1_000, "sensitivity": 5, "cluster_length": 20}


@dataclass(frozen=True)
class StudySettings:
    pairs: int
    turns: int
    sensitivity: float
    cluster_length: int
    forgone: str
    seed: int

    def __post_init__(self) -> None:
        checks.count("pairs", self.pairs, 2, 100_000)
        checks.count("turns", self.turns, SETTLING_TURN + FINAL_TURNS, 20_000)
        checks.count("cluster_length", self.cluster_length, 1, FINAL_TURNS)
        resolve_seed(self.seed)
        vars(self)["forgone"] = self.rule.forgone

    @property
    def rule(self) -> LearningRule:
        """Literal, since Figure 11 and the unequal payoffs are off the paper's usual scale."""
        given: dict[str, Any] = vars(self)
        names = ("sensitivity", "cluster_length", "forgone")
        return LearningRule(payoff_units="literal", **{name: given[name] for name in names})

    @property
    def other_reading(self) -> Any:
        return READINGS[self.forgone == READINGS[0]]

    @property
    def repetitions(self) -> int:
        """How many times each population is simulated."""
        return max(2, self.pairs // UNEQUAL_SIZE)


class PlannedSimulation(NamedTuple):
    """One study's simulation of one game, at one level."""

    study: str
    game: str
    level: float  # Of what the study varies, or else 0.
    play: Callable[..., Simulation]  # Takes the seed and the run options.
    units: int  # How many independent groups its pairs fall into.


def planned_simulations(settings: StudySettings) -> list[PlannedSimulation]:
    """A simulation's place here fixes its seed and its checkpoint, so new studies go last."""
    return [*_fixed_pairs(settings), *_populations(settings), *_without_decay(settings)]


def _fixed_pairs(settings: StudySettings) -> Iterator[PlannedSimulation]:
    def run(
        study: str, game: str, rule: LearningRule, level: float = 0, **more: Any
    ) -> PlannedSimulation:
        options = {"pairs": settings.pairs, "turns": settings.turns, "trace": FINAL_TURNS, **more}
        return PlannedSimulation(
            study, game, level, partial(simulate, game, rule, **options), settings.pairs
        )

    rule = settings.rule
    actions = LearningRule.actions(sensitivity=settings.sensitivity, payoff_units="literal")
    larger = {
        name: replace(rule, machines=all_machines(*most)) for name, most in LARGER_SETS.items()
    }
    for game in PAPER_GAMES:
        yield run("machines", game, rule, trace=None)
        yield run("other reading", game, replace(rule, forgone=settings.other_reading), trace=None)
        yield run("actions", game, actions)
        for study, larger_rule in larger.items():
            yield run(study, game, larger_rule)
        for sensitivity in SENSITIVITIES:
            yield run("sensitivity", game, replace(rule, sensitivity=sensitivity), sensitivity)
        for noise in NOISES:
            yield run("noisy machines", game, rule, noise, noise=noise)
            yield run("noisy actions", game, actions, noise, noise=noise)
    for game in FIGURE_11_GAMES.values():
        yield run("machines", game, rule)
        yield run("actions", game, actions)


def _populations(settings: StudySettings) -> Iterator[PlannedSimulation]:
    rule, units = settings.rule, settings.repetitions
    reinforcement = replace(
        rule,
        attention=0,
        unattended="keep",
        decay=1 - BASELINE_STEP,
        initial_experience=1 / BASELINE_STEP,
    )
    play = partial(simulate_populations, repetitions=units, trace=FINAL_TURNS)
    for game in PAPER_GAMES:
        baseline = partial(
            play, game, reinforcement, size=BASELINE_SIZE, fixed_turns=settings.turns
        )
        practice = BASELINE_CLUSTERS * settings.cluster_length
        yield PlannedSimulation("baseline", game, 0, partial(baseline, turns=practice), units)
        yield PlannedSimulation("unpractised baseline", game, 0, partial(baseline, turns=0), units)
        payoffs = as_payoffs(game)
        for advantage in ADVANTAGES:
            unequal = Payoffs(payoffs.row, advantage * np.array(payoffs.column))
            both = partial(play, unequal, rule, rule, size=UNEQUAL_SIZE, turns=settings.turns)
            yield PlannedSimulation("unequal populations", game, advantage, both, units)


def _without_decay(settings: StudySettings) -> Iterator[PlannedSimulation]:
    rule = replace(settings.rule, unattended="keep")
    play = partial(simulate, pairs=settings.pairs, turns=settings.turns, trace=FINAL_TURNS)
    for game in PAPER_GAMES:
        yield PlannedSimulation("no decay", game, 0, partial(play, game, rule), settings.pairs)

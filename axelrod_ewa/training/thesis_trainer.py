"""The thesis's reinforcement rule, as a trainer against any field."""

from typing import Any, cast

import numpy as np

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, pack
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.training.field import Field, Purpose, shares_of
from axelrod_ewa.training.genomes import as_genome
from axelrod_ewa.training.thesis.reinforcement import Reinforcement

GAMES_A_STEP = 10_000


class ThesisTrainer:
    """It selects nothing: the machine is the last one. Stand-ins stay as first surveyed."""

    def __init__(self, field: Field) -> None:
        self.field = Field(field.task, field.opponents, field.seed, plays_agents=False)
        self._learner: Reinforcement | None = None

    def start(self, progress_bar: bool) -> Arrays:
        return self.field.survey(progress_bar) | {"genome": np.empty(0, np.uint16)}

    def can_resume(self, state: Arrays) -> bool:
        return self.field.has_records_in(state)

    def step(self, state: Arrays) -> tuple[Arrays, float, bool]:
        field, task, step = self.field, self.field.task, len(state["history"])
        if self._learner is None:
            self._lineup = field.lineup(state)
            self._learner = Reinforcement(
                pack(cast(list[Table], self._lineup.opponents)),
                task.rewards,
                streams(field.seed, 0, 1, Purpose.FOUNDING)[0],
                shares=shares_of(field.opponents),
                states=task.states,
                turns=task.turns,
                noise=task.noise,
            )
            # The rule is quick, so a resumed run plays its earlier steps again.
            for _ in range(step):
                sum(self._learner.train(GAMES_A_STEP))
        sum(self._learner.train(GAMES_A_STEP))

        genome = as_genome(self._learner.machine(), task.width)
        stream = streams(field.seed, 0, 1, Purpose.SEARCH, step)[0]
        fitness = self._lineup.fitness(self._lineup.sample(stream, thorough=True), genome)
        learnt: Arrays = {
            "genome": genome,
            "move_weights": self._learner.move_weights.copy(),
            "transition_weights": self._learner.transition_weights.copy(),
        }
        is_new = not np.array_equal(genome, state["genome"])
        return state | learnt, task.objective_of(fitness), is_new

    def result(self, state: Arrays) -> tuple[Machine, dict[str, Any]]:
        """The machine is not minimised, so that its states are those of the weights."""
        weights = {name: state[name] for name in ("move_weights", "transition_weights")}
        moves, targets = (each.argmax(axis=-1).tolist() for each in weights.values())
        return Machine.moore(moves, targets), {
            name: each.tolist() for name, each in weights.items()
        }

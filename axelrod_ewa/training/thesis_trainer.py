"""The thesis's reinforcement rule, as a trainer against any field."""

from typing import Any

import numpy as np

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.training.field import Field, Purpose
from axelrod_ewa.training.genomes import genome_of
from axelrod_ewa.training.thesis.against_agents import RunningMeans, reinforce
from axelrod_ewa.training.thesis.reinforcement import Reinforcement

GAMES_A_STEP = 10_000
_WEIGHTS = ("move_weights", "transition_weights")
_SAMPLES = ("move_samples", "transition_samples")


class ThesisTrainer:
    """It selects nothing: the machine is the last one."""

    def __init__(self, field: Field) -> None:
        self.field = field.for_search()
        self._learner: Reinforcement | None = None

    def start(self, progress_bar: bool) -> Arrays:
        states = self.field.task.states
        shapes = [(states, 2), (states, 2, states)] * 2
        ones = dict(zip(_WEIGHTS + _SAMPLES, map(np.ones, shapes), strict=True))
        return ones | {"genome": np.empty(0, np.uint16)}

    def step(self, state: Arrays) -> tuple[Arrays, float, bool]:
        field, task, step = self.field, self.field.task, len(state["history"])
        judging, playing = streams(field.seed, 0, 2, Purpose.SEARCH, step)
        if field.has_only_tables:
            learnt = self._against_tables(step)
        else:
            learnt = self._against_agents(state, playing)
        genome = genome_of(_heaviest(learnt), task.width)
        fitness = field.sample(judging, thorough=True).fitness(genome)
        is_new = not np.array_equal(genome, state["genome"])
        return state | learnt | {"genome": genome}, task.objective_of(fitness), is_new

    def result(self, state: Arrays) -> tuple[Machine, dict[str, Any]]:
        """The machine is not minimised, so that its states are those of the weights."""
        return _heaviest(state), {name: state[name].tolist() for name in _WEIGHTS}

    def _against_tables(self, step: int) -> Arrays:
        field, task = self.field, self.field.task
        if self._learner is None:
            self._learner = Reinforcement(
                field.packed,
                task.rewards,
                streams(field.seed, 0, 1, Purpose.FOUNDING)[0],
                shares=field.shares,
                states=task.states,
                turns=task.turns,
                noise=task.noise,
            )
            # The rule is quick, so a resumed run plays its earlier steps again.
            for _ in range(step):
                sum(self._learner.train(GAMES_A_STEP))
        sum(self._learner.train(GAMES_A_STEP))
        return {name: getattr(self._learner, name).copy() for name in _WEIGHTS}

    def _against_agents(self, state: Arrays, stream: np.uint64) -> Arrays:
        task, sample = self.field.task, self.field.sample(stream)
        learnt = {name: state[name].copy() for name in _WEIGHTS + _SAMPLES}
        moves, transitions = (
            RunningMeans(*(learnt[name].reshape(-1, learnt[name].shape[-1]) for name in names))
            for names in zip(_WEIGHTS, _SAMPLES, strict=True)
        )
        rewards = task.rewards - min(task.rewards.min(), 0)
        # A hundred games at a time, so that Ctrl-C is heard.
        for own in streams(int(stream), 0, GAMES_A_STEP // 100, Purpose.SEARCH):
            with sample.playing(genome_of(_heaviest(learnt), task.width)) as arena:
                reinforce(arena, rewards, moves, transitions, 100, own)
        return learnt


def _heaviest(weights: Arrays) -> Machine:
    moves, targets = (weights[name].argmax(axis=-1).tolist() for name in _WEIGHTS)
    return Machine.moore(moves, targets)

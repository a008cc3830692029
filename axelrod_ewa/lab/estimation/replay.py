"""The likelihood of subjects' choices under any agent, which watches them and gives its chances.

An agent that draws random numbers of its own has a hidden state. Copies of it then serve as
particles: each is weighed by the chances that it gave, and the unlikely ones are replaced.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent, MatchAttributes
from axelrod_ewa.agents.memory import CLOCK, PENDING, Memory
from axelrod_ewa.agents.own_steps import compiled_methods
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NOTHING, checked_chance, end_match, seed_agent, step
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories, bounds
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.streams import random_bits, uniform
from axelrod_ewa.play.loop import raise_failure

_SOURCES_OF_CHANCE = {"random", "_seed", "_stream", "_clock"}


def draws_at_random(agent: Agent) -> bool:
    """Whether anything but the moves can decide its chance of C."""
    return not _SOURCES_OF_CHANCE.isdisjoint(compiled_methods(type(agent))[1])


def observed_noise(histories: SubjectHistories) -> float:
    known = histories.executed >= 0
    return float((histories.executed != histories.action)[known].sum() / max(known.sum(), 1))


class Replay:
    """The choices of subjects who share one seat of one game, to be shown to an agent.

    As in a simulation of supergames, it is not told their lengths, and keeps what it learns.
    """

    def __init__(self, histories: SubjectHistories, agent: Agent, game: Payoffs, seat: int) -> None:
        self._first = bounds(histories.subject)
        opens, outcome = histories.period == 0, histories.outcome
        self._choices = (
            histories.action,
            np.where(outcome < 0, NOTHING, outcome).astype(np.int8),
            opens,
        )
        is_series = int(opens.sum()) >= len(self._first)
        match = MatchAttributes(game, seat, math.inf, observed_noise(histories), is_series)
        self._seated = SeatedAgent(agent, match)
        self.words = len(self._seated.memory)
        # For each subject and particle, in steps of merging.
        self.work = np.diff(self._first) * (30 * agent.turn_cost) + self.words

    def by_subject(
        self,
        subjects: NDArray[np.int64],
        parameters: Mapping[str, float],
        particles: int,
        streams: NDArray[np.uint64],
    ) -> Floats:
        """Log-likelihoods with this tremble and any of the agent's parameters replaced."""
        settings: dict[str, Any] = dict(parameters)
        tremble = settings.pop("tremble")
        usual = self._seated
        seated = SeatedAgent(replace(usual.agent, **settings), usual.match, like=usual)
        memories = np.zeros((particles, len(seated.memory)), np.uint64)
        space, totals = (
            (np.empty(particles), np.empty(particles, np.int64)),
            np.zeros(len(subjects)),
        )
        spans = self._first[subjects], self._first[subjects + 1]
        if not _replay(
            seated.memory, memories, *self._choices, *spans, streams, tremble, *space, totals
        ):
            raise_failure([seated], [memories])
        return totals


@lean_kernel
def _replay(
    initial: Memory,
    memories: Memory,
    action: NDArray[np.int8],
    seen: NDArray[np.int8],
    opens: NDArray[np.bool_],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    streams: NDArray[np.uint64],
    tremble: float,
    weights: Floats,
    copies: NDArray[np.int64],
    totals: Floats,
) -> bool:
    """Add up each subject's log-likelihood. False means that the agent failed."""
    particles = len(memories)
    for subject in range(len(starts)):
        stream, product = streams[subject], 1.0
        for particle in range(particles):
            weights[particle] = 1 / particles
            for word in range(len(initial)):
                memories[particle, word] = initial[word]
        for row in range(starts[subject], stops[subject]):
            total = squares = 0.0
            for particle in range(particles):
                memory = memories[particle]
                if opens[row]:
                    if row > starts[subject] and not end_match(memory):
                        return False
                    stream, seed = random_bits(stream)
                    seed_agent(memory, seed >> np.uint64(32))
                event = np.int64(memory[PENDING])
                chance = checked_chance(memory, event, step(memory, event, True))
                if chance < 0:
                    return False
                memory[PENDING] = seen[row]
                meant = 1 - chance if action[row] else chance
                weights[particle] *= tremble + (1 - 2 * tremble) * meant
                total += weights[particle]
                squares += weights[particle] ** 2
            for particle in range(particles):
                weights[particle] /= total
            product *= total
            if product < 1e-200:  # a logarithm for each choice would double the time
                totals[subject] += math.log(product)
                product = 1.0
            if 2 * total**2 < particles * squares:
                stream, offset = uniform(stream)
                _resample(memories, weights, offset, copies)
        totals[subject] += math.log(product)
    return True


@lean_kernel(forceinline=True)
def _resample(memories: Memory, weights: Floats, offset: float, copies: NDArray[np.int64]) -> None:
    """Systematic resampling, in place. A copy keeps the random streams of the one it replaces."""
    particles, passed, taken = len(weights), 0.0, 0
    for particle in range(particles):
        passed += weights[particle]
        reached = min(int(passed * particles + offset), particles)
        copies[particle] = (reached if particle < particles - 1 else particles) - taken
        taken += copies[particle]
        weights[particle] = 1 / particles
    source = 0
    for particle in range(particles):
        if copies[particle] == 0:
            while copies[source] < 2:
                source += 1
            copies[source] -= 1
            memories[particle, PENDING] = memories[source, PENDING]
            for word in range(CLOCK + 1, memories.shape[1]):
                memories[particle, word] = memories[source, word]

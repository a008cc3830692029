"""What evolution and policy gradient share: improve each member, judge them, keep the best."""

from functools import partial
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import RunOptions, run_chunks
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.training.arena import Arena
from axelrod_ewa.training.field import Field, Purpose
from axelrod_ewa.training.genomes import Genome, as_machine
from axelrod_ewa.training.lineup import Lineup
from axelrod_ewa.training.validation import INCUMBENT, Validation

Member: TypeAlias = NDArray[Any]

_FIRST_CYCLE = 4
# With stand-ins, real play is costly, so there are only so many validations in each cycle.
_VALIDATIONS_PER_CYCLE = 4


class Optimiser(Protocol):
    """A way to improve a machine. ``phase`` runs from 0 to 1 through each cycle."""

    moore: bool
    population: int

    def founder(self, index: int, stream: np.uint64) -> Member: ...
    def sample(self, lineup: Lineup, member: Member, stream: np.uint64) -> Arena: ...
    def improve(self, arena: Arena, phase: float, member: Member, stream: np.uint64) -> Member: ...
    def genome(self, member: Member) -> Genome: ...
    def breed(self, ranked: list[Member], phase: float, stream: np.uint64) -> list[Member]: ...


def phase_of(step: int) -> float:
    """Cycles last 4, 8, 16... steps, so whenever a run stops, a long one has lately finished."""
    length = _cycle_length(step)
    return (step + _FIRST_CYCLE - length) / (length - 1)


def ends_in_validation(step: int) -> bool:
    return (step + _FIRST_CYCLE + 1) % (_cycle_length(step) // _VALIDATIONS_PER_CYCLE) == 0


def _cycle_length(step: int) -> int:
    return _FIRST_CYCLE * 2 ** ((step // _FIRST_CYCLE + 1).bit_length() - 1)


class PopulationTrainer:
    """Against tables alone, the result is the search's ``best``. Otherwise validation decides."""

    def __init__(self, optimiser: Optimiser, field: Field, running: RunOptions) -> None:
        self.optimiser, self.field = optimiser, field
        self.running: RunOptions = {**running, "checkpoint": None, "progress_bar": False}
        self._lineup: Lineup | None = None
        only_tables = all(isinstance(each.strategy, Table) for each in field.opponents)
        self._validation = None if only_tables else Validation(field, optimiser.moore)

    def start(self, progress_bar: bool) -> Arrays:
        founding = streams(self.field.seed, 0, self.optimiser.population, Purpose.FOUNDING)
        members = [self.optimiser.founder(index, stream) for index, stream in enumerate(founding)]
        best = self.optimiser.genome(members[0])
        state = self.field.survey(progress_bar) | {"members": np.array(members), "best": best}
        return state | (self._validation.start(progress_bar) if self._validation else {})

    def can_resume(self, state: Arrays) -> bool:
        return self.field.has_records_in(state) and (INCUMBENT in state) == bool(self._validation)

    def step(self, state: Arrays) -> tuple[Arrays, float, bool]:
        optimiser, state, step = self.optimiser, dict(state), len(state["history"])
        phase = phase_of(step)
        training, judging, breeding, *own = streams(
            self.field.seed, 0, 3 + optimiser.population, Purpose.SEARCH, step
        )
        lineup = self._lineup or self.field.lineup(state)
        work = partial(_improve, optimiser, lineup, training, phase)
        chunks = list(zip(state["members"], own, strict=True))
        members = [each["member"] for each in run_chunks(work, chunks, "", {}, **self.running)]

        arena = lineup.sample(judging, thorough=True)
        members.sort(key=lambda member: -lineup.fitness(arena, optimiser.genome(member)))
        leader = optimiser.genome(members[0])
        if self.field.costly:
            # The leader may owe its place to a stand-in's mistake, so the real opponents answer.
            self.field.record_against(
                state, self._machine(leader), self._machine(state["best"]), step
            )
            lineup = self.field.lineup(state)
            arena = lineup.sample(judging, thorough=True)
        self._lineup = lineup

        # The best so far is judged again, on the same sample, so one high score cannot keep it.
        held, challenge = (
            (round(lineup.fitness(arena, genome), 12), -self._machine(genome).n_states)
            for genome in (state["best"], leader)
        )
        state["best"] = leader if challenge > held else state["best"]
        state["members"] = np.array(optimiser.breed(members, phase, breeding))
        if not self._validation:
            return state, self.field.task.objective_of(max(held, challenge)[0]), challenge > held

        incumbent = state[INCUMBENT]
        if not self.field.costly or ends_in_validation(step):
            finalists = {self._machine(genome): genome for genome in (state["best"], leader)}
            for genome in finalists.values():
                state |= self._validation.challenge(state, genome)
        # Between validations, only the search itself can tell whether it is making headway.
        is_new = state[INCUMBENT] is not incumbent or (bool(self.field.costly) and challenge > held)
        return state, self._validation.score(state), is_new

    def result(self, state: Arrays) -> tuple[Machine, dict[str, Any]]:
        return self._machine(state[INCUMBENT if self._validation else "best"]), {}

    def _machine(self, genome: Genome) -> Machine:
        return as_machine(genome, self.field.task.width, self.optimiser.moore)


def _improve(
    optimiser: Optimiser,
    lineup: Lineup,
    common: np.uint64,
    phase: float,
    chunk: tuple[Member, np.uint64],
) -> Arrays:
    member, stream = chunk
    arena = optimiser.sample(lineup, member, common)
    member = optimiser.improve(arena, phase, member, stream)
    lineup.check(arena)
    return {"member": member}

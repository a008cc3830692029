"""Choosing the machine to return by real play, where the search's own judgement may be wrong.

The *incumbent* starts as the best of the simple machines. A challenger plays the same matches
against the real opponents, with common random numbers, and takes its place only by a lead that
sampling error is unlikely to explain.
"""

import math

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES, named_machine
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.training.field import Field, Purpose, shares_of
from axelrod_ewa.training.genomes import Genome, as_genome, as_machine
from axelrod_ewa.training.lineup import Lineup
from axelrod_ewa.training.scores import repetitions
from axelrod_ewa.training.seeded_match import SeededMatch

Scores = NDArray[np.float64]  # [match], in the objective's units; NaN if it was not played

# The names of the incumbent's genome and scores in a saved state.
INCUMBENT, INCUMBENT_SCORES = "holder", "holder_scores"
# A challenger must lead by so many standard errors, or one among many would win by chance.
_MARGIN = 2.0
# It is screened on one in so many of the costly matches, and goes on unless it is so far behind.
_SCREENING, _HOPELESS = 8, 2.0


class Validation:
    def __init__(self, field: Field, moore: bool) -> None:
        self.field, self.moore, task = field, moore, field.task
        self.shares = shares_of(field.opponents)
        self._tried: set[tuple[Machine, Machine | None]] = set()
        direct = np.array([*field.direct], int)
        self._lineup, self._opponent = None, np.empty(0, int)
        if len(direct):
            shares = self.shares[direct] / self.shares[direct].sum()
            self._lineup = Lineup(task, [*field.direct.values()], shares)
            stream = streams(field.seed, 0, 1, Purpose.VALIDATION)[0]
            self._arena = self._lineup.sample(stream, thorough=True)
            self._opponent = direct[self._arena.opponent]
        # The costly opponents' matches, by their places among the scores.
        self._screening: dict[int, SeededMatch] = {}
        self._remaining: dict[int, SeededMatch] = {}
        for index, opponent in field.costly.items():
            count = repetitions(opponent, self.shares[index], task)
            for at, stream in enumerate(streams(field.seed, 0, count, Purpose.VALIDATION, index)):
                stage = self._screening if at < max(count // _SCREENING, 2) else self._remaining
                stage[len(self._opponent) + at] = SeededMatch(opponent, task, stream)
            self._opponent = np.append(self._opponent, [index] * count)

    def start(self, progress_bar: bool) -> Arrays:
        """The best of the machines of up to two states that the task has room for."""
        task = self.field.task
        state: Arrays = {}
        # The first to play sets the pace, and the others are dropped sooner if it is a good one.
        simple = dict.fromkeys([named_machine("Tit-for-Tat"), *PAPER_MACHINES])
        with progress("Trying simple machines", len(simple), progress_bar) as bar:
            for genome in (as_genome(machine, task.width) for machine in simple):
                if self._machine(genome).n_states <= task.states:
                    state |= self.challenge(state, genome, margin=0)
                bar.update()
        return state

    def challenge(self, state: Arrays, genome: Genome, margin: float = _MARGIN) -> Arrays:
        """The new incumbent and its scores, or nothing if the old one stays."""
        machine, scores = self._machine(genome), np.full(len(self._opponent), np.nan)
        incumbent = self._machine(state[INCUMBENT]) if INCUMBENT in state else None
        if machine == incumbent or (machine, incumbent) in self._tried:
            return {}
        self._tried.add((machine, incumbent))
        if self._lineup:
            direct = self._lineup.scores(self._arena, genome)
            scores[: len(direct)] = self.field.task.objective_of(direct)
        for place, match in self._screening.items():
            scores[place] = match.score(machine)
        if incumbent:
            lead, error = self._mean(scores - state[INCUMBENT_SCORES])
            if lead < -_HOPELESS * error:
                return {}
        for place, match in self._remaining.items():
            scores[place] = match.score(machine)
        if incumbent:
            lead, error = self._mean(scores - state[INCUMBENT_SCORES])
            if (round(lead - margin * error, 12), incumbent.n_states) <= (0, machine.n_states):
                return {}
        return {INCUMBENT: genome, INCUMBENT_SCORES: scores}

    def score(self, state: Arrays) -> float:
        return self._mean(state[INCUMBENT_SCORES])[0]

    def _mean(self, scores: Scores) -> tuple[float, float]:
        """The weighted mean over the opponents, and its standard error."""
        opponent, scores = self._opponent[~np.isnan(scores)], scores[~np.isnan(scores)]
        counts = np.bincount(opponent)
        means = np.bincount(opponent, scores) / counts
        squares = np.bincount(opponent, (scores - means[opponent]) ** 2)
        variances = squares / (counts - 1).clip(1) / counts
        return math.fsum(self.shares * means), math.sqrt(math.fsum(self.shares**2 * variances))

    def _machine(self, genome: Genome) -> Machine:
        return as_machine(genome, self.field.task.width, self.moore)

"""Choosing the machine to return by real play, where the search's own judgement may be wrong.

A *holder* starts as the best of the simple machines. A challenger plays the same matches against
the real opponents, and takes its place only by beating it by more than luck is likely to explain.
"""

import math

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES, named_machine
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.streams import streams
from axelrod_ewa.training.field import Field, Purpose, shares_of
from axelrod_ewa.training.genomes import Genome, as_genome, as_machine
from axelrod_ewa.training.lineup import Lineup
from axelrod_ewa.training.scores import live_scores, repetitions

Scores = NDArray[np.float64]  # [match], in the objective's units; NaN if it was not played

# A challenger must lead by so many standard errors, or one among many would win by luck.
_MARGIN = 2.0
# It first plays one in so many of the costly matches, and goes on unless it is so far behind.
_HEAT, _HOPELESS = 8, 2.0


class Trials:
    def __init__(self, field: Field, moore: bool) -> None:
        self.field, self.moore, task = field, moore, field.task
        self.shares = shares_of(field.opponents)
        self._tried: set[tuple[Machine, Machine | None]] = set()
        quick = np.array([*field.rivals], int)
        self._lineup, self._rival = None, np.empty(0, int)
        if len(quick):
            shares = self.shares[quick] / self.shares[quick].sum()
            self._lineup = Lineup(task, [*field.rivals.values()], shares)
            luck = streams(field.seed, 0, 1, Purpose.TRIALS)[0]
            self._arena = self._lineup.sample(luck, thorough=True)
            self._rival = quick[self._arena.rival]
        # Each costly opponent's streams, and where its matches begin among the scores.
        self._costly: dict[int, tuple[NDArray[np.uint64], int]] = {}
        for index, live in field.live.items():
            count = repetitions(live, self.shares[index], task)
            luck = streams(field.seed, 0, count, Purpose.TRIALS, index)
            self._costly[index] = luck, len(self._rival)
            self._rival = np.append(self._rival, [index] * count)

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
        """The new holder and its scores, or nothing if the old one stays."""
        machine, scores = self._machine(genome), np.full(len(self._rival), np.nan)
        holder = self._machine(state["holder"]) if "holder" in state else None
        if machine == holder or (machine, holder) in self._tried:
            return {}
        self._tried.add((machine, holder))
        if self._lineup:
            quick = self._lineup.scores(self._arena, genome)
            rewards = self.field.task.rewards
            scores[: len(quick)] = rewards.min() + np.ptp(rewards) * quick
        self._play_costly(machine, scores, in_heat=True)
        if holder:
            lead, error = self._mean(scores - state["holder_scores"])
            if lead < -_HOPELESS * error:
                return {}
        self._play_costly(machine, scores, in_heat=False)
        if holder:
            lead, error = self._mean(scores - state["holder_scores"])
            if (round(lead - margin * error, 12), holder.n_states) <= (0, machine.n_states):
                return {}
        return {"holder": genome, "holder_scores": scores}

    def score(self, state: Arrays) -> float:
        return self._mean(state["holder_scores"])[0]

    def _play_costly(self, machine: Machine, scores: Scores, in_heat: bool) -> None:
        for index, (luck, first) in self._costly.items():
            heat = max(len(luck) // _HEAT, 2)
            part = slice(heat) if in_heat else slice(heat, None)
            played = live_scores(machine, self.field.live[index], self.field.task, luck[part])
            scores[first : first + len(luck)][part] = played

    def _mean(self, scores: Scores) -> tuple[float, float]:
        """The weighted mean over the opponents, and its standard error."""
        rival, scores = self._rival[~np.isnan(scores)], scores[~np.isnan(scores)]
        counts = np.bincount(rival)
        means = np.bincount(rival, scores) / counts
        variances = np.bincount(rival, (scores - means[rival]) ** 2) / (counts - 1).clip(1) / counts
        return math.fsum(self.shares * means), math.sqrt(math.fsum(self.shares**2 * variances))

    def _machine(self, genome: Genome) -> Machine:
        return as_machine(genome, self.field.task.width, self.moore)

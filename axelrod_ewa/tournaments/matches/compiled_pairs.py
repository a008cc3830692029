"""Pairs of agents, played by the kernel."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import PlayAgainInPython
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.loop import new_generators
from axelrod_ewa.runs.chunks import growing_slices, report_progress
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.tournaments.lineup import Entrant
from axelrod_ewa.tournaments.matches import kernel
from axelrod_ewa.tournaments.matches.kernel import EntrantArrays, Workspace, play_blocks
from axelrod_ewa.tournaments.matches.tally import Scoring, Tally, new_tally
from axelrod_ewa.translation.agent import without_scratch


class StoppedEntrants(dict[int, str]):
    """For each entrant that could not go on in some pair, where it first stopped."""

    def as_arrays(self) -> Arrays:
        return {
            "stopped": np.array([*self], np.int64),
            "stopped_at": np.array([*self.values()], str),
        }

    def add(self, arrays: Arrays) -> None:
        for entrant, place in zip(arrays["stopped"].tolist(), arrays["stopped_at"], strict=True):
            self.setdefault(entrant, str(place))


class CompiledPairs:
    """Plays chunks of pairs, each a row, a column and a seed.

    ``again`` plays a pair in Python, given the same three numbers, if an entrant cannot go on.
    """

    def __init__(
        self,
        entrants: Sequence[Entrant],
        settings: MatchSettings,
        scoring: Scoring,
        record: bool,
        again: Callable[[int, int, int], Arrays] | None = None,
    ) -> None:
        self.entrants, self.scoring, self.again = entrants, scoring, again
        self.costs = np.array([each.seated.agent.turn_cost for each in entrants])
        self.match = settings.longest, settings.ending, settings.noise
        self.recorded_each = record * scoring.repetitions * settings.longest

    @cached_property
    def arrays(self) -> EntrantArrays:
        seated = [each.seated for each in self.entrants]
        seeded = np.array([each.seeded for each in self.entrants])
        is_stochastic = np.array([each.is_stochastic for each in seated])
        keeps_learning = np.array([each.match.keeps_learning for each in seated])
        heads = [without_scratch(each) for each in seated]
        bounds = np.cumsum([0, *map(len, heads)])
        return EntrantArrays(np.concatenate(heads), bounds, seeded, is_stochastic, keeps_learning)

    def __getstate__(self) -> dict[str, Any]:
        """The arrays hold addresses, so another process makes its own."""
        return {name: value for name, value in vars(self).items() if name != "arrays"}

    def __call__(self, pairs: NDArray[np.int64]) -> Arrays:
        tally = new_tally(len(pairs), self.scoring)
        space, stops = self.workspace(len(pairs)), StoppedEntrants()
        # An agent may be far slower than a table, so each pairing of them finds its own pace.
        rows, columns = np.where(self.costs[pairs[:, :2]] > 1, pairs[:, :2] + 1, 0).T
        pairings = rows * (len(self.costs) + 1) + columns
        order = np.argsort(pairings, kind="stable")
        starts = np.flatnonzero(np.diff(pairings[order], prepend=-1))
        for done, chosen in zip(starts.tolist(), np.split(order, starts[1:]), strict=True):
            for part in self.play(pairs, chosen, space, tally, kernel.new_cursor(), stops):
                report_progress((done + part) / len(pairs))
        return self.results(tally, space) | stops.as_arrays()

    def workspace(self, pairs: int) -> Workspace:
        return Workspace(
            np.zeros((2, max(len(each.seated.memory) for each in self.entrants)), np.uint64),
            new_generators(3),
            np.empty(pairs * self.recorded_each or kernel.BLOCK, np.uint8),
            self.recorded_each,
        )

    def results(self, tally: Tally, space: Workspace) -> Arrays:
        if not self.recorded_each:
            return tally._asdict()
        stretches = zip(space.outcomes.reshape(len(tally.counts), -1), tally.counts, strict=True)
        outcomes = np.concatenate([stretch[: counts.sum()] for stretch, counts in stretches])
        return {**tally._asdict(), "outcomes": outcomes}

    def play(
        self,
        pairs: NDArray[np.int64],
        chosen: NDArray[np.int64],
        space: Workspace,
        tally: Tally,
        cursor: NDArray[np.int64],
        stops: StoppedEntrants,
    ) -> Iterator[float]:
        """Play the chosen pairs, pausing to yield how many are done."""
        arguments = self.arrays, self.match, self.scoring, pairs, chosen, space, tally, cursor
        turns = 1_000_000 // int(self.costs[pairs[chosen[0], :2]].sum())
        for blocks in growing_slices(max(1, turns // min(self.match[0], kernel.BLOCK))):
            if not play_blocks(*arguments, blocks):
                self._recover(pairs, chosen[cursor[kernel.PAIRS_DONE]], space, tally, stops)
                cursor[kernel.PAIRS_DONE] += 1
                cursor[kernel.REPETITION] = cursor[kernel.TURN] = 0
            pairs_done, repetition, turn, length = cursor[: kernel.LENGTH + 1].tolist()
            if pairs_done == len(chosen):
                return
            yield pairs_done + (repetition + turn / length) / self.scoring.repetitions

    def _recover(
        self,
        pairs: NDArray[np.int64],
        pair: int,
        space: Workspace,
        tally: Tally,
        stops: StoppedEntrants,
    ) -> None:
        """Raise the error of the agent that failed, or put Python's results in the pair's place."""
        for entrant, memory in zip(pairs[pair, :2].tolist(), space.memories, strict=True):
            try:
                self.entrants[entrant].seated.check(memory)
            except PlayAgainInPython as stop:
                if not self.again:
                    raise
                stops.setdefault(entrant, str(stop))
        assert self.again
        results = self.again(*pairs[pair].tolist())
        for name, whole in tally._asdict().items():
            whole[pair] = results[name][0]
        if self.recorded_each:
            outcomes = results["outcomes"]
            space.outcomes[pair * self.recorded_each :][: len(outcomes)] = outcomes

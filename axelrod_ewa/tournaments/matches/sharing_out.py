"""Sharing a tournament's pairs out among threads, processes and executors."""

import hashlib
import heapq
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.python_play import PYTHON_TURN
from axelrod_ewa.runs.chunks import RunOptions, part_of, run_chunks, worker_count
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.processes import process_pool, repays_processes
from axelrod_ewa.tournaments.lineup import IN_PYTHON, Lineup
from axelrod_ewa.tournaments.matches.compiled_pairs import StoppedEntrants
from axelrod_ewa.tournaments.matches.lazy_pickles import LazyPickle
from axelrod_ewa.tournaments.matches.python_pairs import (
    PythonChunk,
    compiled_pairs,
    play_in_python,
)
from axelrod_ewa.tournaments.matches.tally import Scoring, Tally

# The work in a chunk, in turns of one table. A turn in Python is worth some hundreds.
_CHUNK_WORK = 20_000_000
_RECORDED_TURN = 20
_MATCH_SET_UP = 100
_PYTHON_SECONDS, _LONG_RUN_SECONDS = 7e-6, 5e-4  # for a turn

Positions = NDArray[np.int64]
Job = Generator[tuple[Positions, Arrays], None, None]


@dataclass
class SharedOutPairs:
    """A pair's row and column are positions among the lineup's performers."""

    lineup: Lineup
    pairs: NDArray[np.int64]  # [pair]: row, column, seed
    chosen: NDArray[np.int64]  # [pair, seat]: an entrant, or IN_PYTHON
    settings: MatchSettings
    scoring: Scoring
    record: bool
    compared: dict[str, Any]  # what a checkpoint must have in common with this run
    reusable: list[bool]  # [player]: whether a checkpoint may keep its matches
    stops: StoppedEntrants = field(default_factory=StoppedEntrants)  # which play fills in

    def play(
        self, tally: Tally, processes: int | None, running: RunOptions
    ) -> Generator[tuple[int, NDArray[np.uint8]], None, None]:
        """Fill in ``tally``. If recording, yield each pair's position and outcomes, in order."""
        compiled = np.logical_and(*(self.chosen != IN_PYTHON).T)
        stays = np.ones(len(self.pairs), np.bool_)
        executor = running.get("executor")
        # A checkpoint must hold the same chunks however the rest of it is run.
        if not compiled.all() and (processes or executor or running.get("checkpoint")):
            stays = ~self._both(self._can_travel())
        if processes is None and not executor and not compiled.all():
            processes, stays = self._by_default(~compiled, stays, running)
        with ExitStack() as stack:
            if processes and not executor and not (compiled | stays).all():
                executor = stack.enter_context(process_pool(processes))
            # Processes start first: forking is safe only while we have no threads at work.
            kept, unkept = self._both(self.reusable), running.copy()
            unkept["checkpoint"] = None
            parts = [(kept, running), (~kept, unkept)]
            jobs = [
                self._in_python(name, ~compiled & where & part, pool, options)
                for name, where, pool in (
                    ("python", ~stays, executor),
                    ("python-here", stays, None),
                )
                for part, options in parts
            ]
            jobs += [
                self._compiled(compiled & part, options) for part, options in parts if part.any()
            ]
            stored = [_stored(stack.enter_context(closing(job)), tally, self.stops) for job in jobs]
            yield from heapq.merge(*stored, key=itemgetter(0))

    def _by_default(
        self, in_python: NDArray[np.bool_], stays: NDArray[np.bool_], running: RunOptions
    ) -> tuple[int | None, NDArray[np.bool_]]:
        """How many processes to use unasked, and the pairs that then stay here.

        A user's code may carry state from one pair to the next, so only built-ins go.
        """
        cores = min(worker_count(running.get("workers")), worker_count(None))
        if cores == 1 or not repays_processes(self._python_seconds(in_python)):
            return None, stays
        if self.settings.runs_users_code:
            return None, stays
        built_in = self._both([not each.runs_users_code for each in self.lineup.performers])
        goes = in_python & built_in
        if repays_processes(self._python_seconds(goes)):  # or the pickling would be wasted
            goes &= self._both(self._can_travel())
        is_fixed = running.get("checkpoint") and (in_python & ~stays & ~goes).any()
        if is_fixed or not repays_processes(self._python_seconds(goes)):
            return None, stays
        return cores, ~goes

    def _python_seconds(self, which: NDArray[np.bool_]) -> float:
        """A rough guess at how long these pairs take."""
        is_long_run = np.array([each.is_long_run for each in self.lineup.performers])
        in_python = self.pairs[which, :2][self.chosen[which] == IN_PYTHON]
        turn_seconds = np.where(is_long_run[in_python], _LONG_RUN_SECONDS, _PYTHON_SECONDS)
        return float(self.scoring.repetitions * self._usual_turns * turn_seconds.sum())

    @property
    def _usual_turns(self) -> float:
        prob_end, longest = self.settings.prob_end, self.settings.longest
        return min(longest, 1 / prob_end) if prob_end else longest

    @cached_property
    def _pickles(self) -> list[LazyPickle]:
        return [LazyPickle(performer) for performer in self.lineup.performers]

    @cached_property
    def _entrant_pickles(self) -> list[LazyPickle]:
        return [LazyPickle(entrant) for entrant in self.lineup.entrants]

    def _can_travel(self) -> list[bool]:
        """Whether another process would play each alike. Darwin's genome would stay behind."""
        can = [
            bool(lazy.pickled) and performer.obeys_rules
            for performer, lazy in zip(self.lineup.performers, self._pickles, strict=True)
        ]
        for owner, lazy in zip(self.lineup.owners, self._entrant_pickles, strict=True):
            can[owner] &= bool(lazy.pickled)
        return can

    def _both(self, by_player: list[bool]) -> NDArray[np.bool_]:
        holds = np.array(by_player)
        return holds[self.pairs[:, 0]] & holds[self.pairs[:, 1]]

    def _in_python(
        self, name: str, which: NDArray[np.bool_], executor: Executor | None, running: RunOptions
    ) -> Job:
        work = partial(play_in_python, self.scoring, self.record)
        groups = self._groups(which, PYTHON_TURN)
        chunks = [self._python_chunk(group) for group in groups]
        options: RunOptions = {**part_of(running, name), "workers": 1, "executor": executor}
        yield from self._run("Playing in Python", work, groups, chunks, options)

    def _python_chunk(self, group: Positions) -> PythonChunk:
        pairs, chosen = self.pairs[group], self.chosen[group]
        performers = {at: self._pickles[at] for at in np.unique(pairs[:, :2]).tolist()}
        compiled = np.unique(chosen[chosen != IN_PYTHON]).tolist()
        entrants = {at: self._entrant_pickles[at] for at in compiled}
        return PythonChunk(pairs, chosen, performers, entrants)

    def _compiled(self, which: NDArray[np.bool_], running: RunOptions) -> Job:
        work = compiled_pairs(self.lineup, self.settings, self.scoring, self.record)
        costs = work.costs + _RECORDED_TURN * self.record
        groups = self._groups(which, costs[self.chosen[which]].sum(axis=1))
        chunks = [np.column_stack([self.chosen[group], self.pairs[group, 2]]) for group in groups]
        yield from self._run("Playing", work, groups, chunks, part_of(running, "compiled"))

    def _groups(self, which: NDArray[np.bool_], turn_cost: Any) -> list[Positions]:
        """The positions of these pairs, in runs of about equal work."""
        if not len(positions := np.flatnonzero(which)):
            return []
        turns = self.settings.longest if self.record else self._usual_turns
        work = (
            np.full(len(positions), (turns + _MATCH_SET_UP) * self.scoring.repetitions) * turn_cost
        )
        chunk_of = (work.cumsum() - work) // _CHUNK_WORK
        return np.split(positions, np.flatnonzero(np.diff(chunk_of, prepend=-1)))[1:]

    def _run(
        self,
        label: str,
        work: Callable[[Any], Arrays],
        groups: list[Positions],
        chunks: Sequence[Any],
        options: RunOptions,
    ) -> Job:
        if groups:
            pairs = hashlib.sha256(self.pairs[np.concatenate(groups)].tobytes()).hexdigest()[:16]
            settings = {**self.compared, "pairs": pairs, "record": self.record}
            yield from zip(
                groups, run_chunks(work, chunks, label, settings, **options), strict=True
            )


def _stored(
    job: Job, tally: Tally, stops: StoppedEntrants
) -> Iterator[tuple[int, NDArray[np.uint8]]]:
    for positions, arrays in job:
        stops.add(arrays)
        for name, whole in tally._asdict().items():
            whole[positions] = arrays[name]
        if "outcomes" in arrays:
            ends = arrays["counts"].sum(axis=(1, 2)).cumsum()
            yield from zip(positions.tolist(), np.split(arrays["outcomes"], ends[:-1]), strict=True)

"""Where a model's pairs end up, when they play an experiment's own supergames."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.games import Payoffs, payoffs_by_seat
from axelrod_ewa.lab.reading.histories import Floats
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import RunOptions, part_of, progress
from axelrod_ewa.simulation.simulator import simulate
from axelrod_ewa.strategies.resolution import Resolved

Schedule = tuple[tuple[int, int], ...]  # each supergame's periods, and how many are recorded


class SimulatedTreatment(NamedTuple):
    """How one treatment is simulated."""

    game: Payoffs
    schedules: pd.Series  # of each subject
    session_pairs: int  # 1 for fixed partners
    noise: float
    last: int
    pairs: int
    seed: int

    def play(self, rule: Resolved, running: RunOptions) -> tuple[Floats, NDArray[np.int64]]:
        """``[pair and supergame, seat]``, and the simulated session that each row is from."""
        ends, sessions, begun = [], [], 0
        allotted = self._allotted()
        with progress("Simulating", len(allotted), running.get("progress_bar", True)) as bar:
            for number, (schedule, pairs) in enumerate(allotted):
                if type(rule) is LearningRule and self.schedules.map(len).max() == 1:
                    ends.append(self._one_match(rule, schedule[0][1], pairs, running)[:, None])
                else:
                    ends.append(self._series(rule, schedule, pairs, number, running))
                session = begun + np.arange(pairs) // self.session_pairs
                sessions.append(session.repeat(ends[-1].shape[1]))
                begun = int(session[-1]) + 1
                bar.update()
        return np.vstack([each.reshape(-1, 2) for each in ends]), np.concatenate(sessions)

    def _allotted(self) -> list[tuple[Schedule, int]]:
        """The pairs for each schedule, in proportion to the subjects who had it."""
        known = sorted(each for each in self.schedules if any(turns for _, turns in each))
        places = np.ceil((np.arange(self.pairs) + 0.5) / self.pairs * len(known)).astype(int) - 1
        return list(Counter(known[at] for at in places).items())

    def _one_match(self, rule: Resolved, turns: int, pairs: int, running: RunOptions) -> Floats:
        """EWA's fast path, which cannot carry learning over."""
        run = simulate(
            self.game,
            rule,
            pairs=pairs,
            turns=turns,
            trace=self.last,
            noise=self.noise,
            seed=int(streams(self.seed, turns, turns + 1)[0]),
            **part_of(running, str(turns)),
        )
        return run.final_payoffs(min(self.last, turns))

    def _series(
        self, rule: Resolved, schedule: Schedule, pairs: int, number: int, running: RunOptions
    ) -> Floats:
        """``[pair, supergame, seat]``, for the supergames in which any outcome was recorded."""
        periods, turns = np.array(schedule).T
        is_fixed = self.session_pairs == 1
        run = simulate(
            self.game,
            rule,
            pairs=pairs,
            supergames=periods.tolist(),
            partners="fixed" if is_fixed else "new",
            session_pairs=None if is_fixed else self.session_pairs,
            noise=self.noise,
            seed=int(streams(self.seed, number, number + 1, 1)[0]),
            **part_of(running, f"series-{number}"),
        )
        outcomes = run.outcomes.reshape(pairs, -1)
        payoffs = payoffs_by_seat(self.game)
        ends = [
            payoffs[outcomes[:, start + max(count - self.last, 0) : start + count]].mean(axis=1)
            for start, count in zip(periods.cumsum() - periods, turns, strict=True)
            if count
        ]
        return np.stack(ends, axis=1)

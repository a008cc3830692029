"""The pairs in which both players compile."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.learner import new_learner
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings
from axelrod_ewa.bridge.tournament.matches.entrants import Entrant
from axelrod_ewa.bridge.tournament.matches.kernel import (
    BLOCK,
    Cursor,
    Entrants,
    Rules,
    Workspace,
    play_blocks,
)
from axelrod_ewa.bridge.tournament.matches.mersenne import GENERATOR_LENGTH
from axelrod_ewa.bridge.tournament.matches.tally import Scoring, Tally, new_tally
from axelrod_ewa.machines.tables import pack
from axelrod_ewa.runs.chunks import report_progress
from axelrod_ewa.runs.files import Arrays

_WORK_BETWEEN_PAUSES = 20_000_000  # in turns of one table


class CompiledPairs:
    """Plays chunks of pairs, each a row, a column and a seed."""

    def __init__(
        self, entrants: Sequence[Entrant], settings: AxelrodSettings, scoring: Scoring, record: bool
    ) -> None:
        self.models = [each.model for each in entrants]
        self.costs = np.array([each.cost for each in entrants])
        self.entrants = Entrants(
            pack([each.table for each in entrants]),
            np.array([each.seeded for each in entrants]),
            np.array([(each.table.cooperation % 1).any() for each in entrants]),
            np.array([model is not None for model in self.models]),
        )
        self.rules = Rules(settings.longest, settings.prob_end or 0.0, settings.noise)
        self.scoring = scoring
        self.recorded_each = record * scoring.repetitions * settings.longest

    def __call__(self, pairs: NDArray[np.int64]) -> Arrays:
        tally = new_tally(len(pairs), self.scoring)
        space = Workspace(
            np.zeros((3, GENERATOR_LENGTH), np.uint32),
            np.zeros(2, np.uint32),
            np.empty(len(pairs) * self.recorded_each or BLOCK, np.uint8),
            self.recorded_each,
        )
        # One call serves all the pairs that have the same learners in the same seats.
        who_learns = np.where(self.entrants.learns[pairs[:, :2]], pairs[:, :2] + 1, 0)
        lineups = who_learns @ [len(self.models) + 1, 1]
        done = 0
        for lineup in np.unique(lineups):
            chosen = np.flatnonzero(lineups == lineup)
            for progress in self._play(pairs, chosen, space, tally):
                report_progress((done + progress) / len(pairs))
            done += len(chosen)
        if not self.recorded_each:
            return tally._asdict()
        stretches = zip(space.outcomes.reshape(len(pairs), -1), tally.counts, strict=True)
        outcomes = np.concatenate([stretch[: counts.sum()] for stretch, counts in stretches])
        return {**tally._asdict(), "outcomes": outcomes}

    def _play(
        self, pairs: NDArray[np.int64], chosen: NDArray[np.int64], space: Workspace, tally: Tally
    ) -> Iterator[float]:
        """Play the chosen pairs, pausing now and then to yield how many are done."""
        seats = pairs[chosen[0], :2]
        seated = [(model, new_learner(model)) for at in seats if (model := self.models[at])]
        learners = (seated[0], seated[-1]) if seated else None
        blocks = math.ceil(_WORK_BETWEEN_PAUSES / BLOCK / self.costs[seats].sum())
        arguments = (self.entrants, learners, self.rules, self.scoring, pairs, chosen, space, tally)
        at = Cursor()
        while (at := play_blocks(*arguments, at, blocks)).pairs_done < len(chosen):
            yield at.pairs_done + (at.repetition + at.turn / at.turns) / self.scoring.repetitions

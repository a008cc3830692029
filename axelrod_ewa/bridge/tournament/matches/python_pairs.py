"""The pairs with a player that does not compile, whom the kernel calls back in Python."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.steps import end_match
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.players.in_python import LiveSeat, SeatAgainstAgent, SeatedCallback
from axelrod_ewa.bridge.tournament.matches import kernel
from axelrod_ewa.bridge.tournament.matches.compiled_pairs import CompiledPairs
from axelrod_ewa.bridge.tournament.matches.entrants import Entrant
from axelrod_ewa.bridge.tournament.matches.history_only import HistoryOnly, OpponentInspected
from axelrod_ewa.bridge.tournament.matches.lazy_pickles import LazyPickle
from axelrod_ewa.bridge.tournament.matches.seats import RememberingSeat, facing_seats
from axelrod_ewa.bridge.tournament.matches.tally import Scoring, new_tally
from axelrod_ewa.play.loop import PYTHON_PLAY, raise_failure
from axelrod_ewa.runs.chunks import joined, report_progress
from axelrod_ewa.runs.files import Arrays


class PythonChunk(NamedTuple):
    """Pairs, each a row, a column and a seed, with just the players and entrants that they need."""

    pairs: NDArray[np.int64]
    players: dict[int, LazyPickle]
    entrants: dict[int, LazyPickle]
    inspectors: set[int]  # the players that must see their opponent's very object


def play_in_python(
    match_settings: LazyPickle, scoring: Scoring, record: bool, chunk: PythonChunk
) -> Arrays:
    with PYTHON_PLAY:
        return _PythonPairs(match_settings.load(), scoring, record, chunk).play()


class _PythonPairs:
    def __init__(
        self, settings: AxelrodSettings, scoring: Scoring, record: bool, chunk: PythonChunk
    ) -> None:
        self.settings, self.scoring, self.record, self.pairs = (
            settings,
            scoring,
            record,
            chunk.pairs,
        )
        self.player = cache(lambda at: chunk.players[at].load())
        self.entrant = cache(lambda at: chunk.entrants[at].load())
        self.inspectors = chunk.inspectors
        self.results: list[Arrays] = []

    def play(self) -> Arrays:
        for row, column, seed in self.pairs.tolist():
            try:
                self.results.append(self._pair(row, column, seed))
            except Exception as error:
                error.add_note(f"in the match of {self.player(row)} against {self.player(column)}")
                raise
            report_progress(len(self.results) / len(self.pairs))
        return joined(self.results)

    def _pair(self, row: int, column: int, seed: int) -> Arrays:
        """One that compiles plays in Python too, if the other needs more of it than its history."""
        entrants = self.entrant(row), self.entrant(column)
        live = column if entrants[0] else row
        if any(entrants) and live not in self.inspectors:
            shown = HistoryOnly()
            with suppress(OpponentInspected):
                try:
                    seat = SeatAgainstAgent(self.player(live), shown, self.settings)
                    return self._matches([each or seat for each in entrants], seed)
                finally:
                    if shown.was_inspected:
                        raise OpponentInspected
        return self._matches(
            facing_seats(self.player(row), self.player(column), self.settings), seed
        )

    def _matches(self, seats: Sequence[Entrant | LiveSeat], seed: int) -> Arrays:
        cursor = kernel.new_cursor()
        seeded = [
            each.seeded if isinstance(each, Entrant) else is_stochastic(each.player)
            for each in seats
        ]
        varies = bool(self.settings.noise) or any(seeded)

        def entered(seat: Entrant | LiveSeat, is_seeded: bool) -> Entrant:
            if isinstance(seat, Entrant):
                return seat
            if not varies and (self.record or self.settings.prob_end):
                seat = RememberingSeat(seat, partial(cursor.item, kernel.LENGTH))  # type: ignore[assignment]
            return Entrant(SeatedCallback(lambda: seat, varies, self.settings), is_seeded)

        entrants = [*map(entered, seats, seeded)]
        work = CompiledPairs(entrants, self.settings, self.scoring, self.record)
        space, tally = work.workspace(1), new_tally(1, self.scoring)
        for part in work.play(np.array([[0, 1, seed]]), np.array([0]), space, tally, cursor):
            report_progress((len(self.results) + part) / len(self.pairs))
        # A player may learn from the last turn too.
        if not all(map(end_match, space.memories)):
            raise_failure([each.seated for each in entrants], space.memories)
        return work.results(tally, space)

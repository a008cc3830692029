"""The matches of one step of a Moran process: compiled, remembered, or played in Python."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.evolution.moran.neighbours import Pairs
from axelrod_ewa.evolution.moran.species import Species
from axelrod_ewa.native.mersenne import LANES
from axelrod_ewa.play.noisy_tables import scores_per_turn
from axelrod_ewa.runs.chunks import report_progress
from axelrod_ewa.tournaments.matches.compiled_pairs import StoppedEntrants
from axelrod_ewa.tournaments.matches.kernel import Workspace, new_cursor
from axelrod_ewa.tournaments.matches.tally import new_tally

Floats = NDArray[np.float64]


class StepMatches:
    """Plays the matches of one run."""

    def __init__(self, species: Species, has_self_play: bool) -> None:
        self.species, count = species, len(species.names)
        is_random = species.is_random[:, None] | species.is_random
        self._in_python = species.in_python.copy()
        if has_self_play and not species.settings.noise:
            # Axelrod's cache answers for two of a species with what one did against itself.
            self._in_python |= np.eye(count, dtype=bool) & ~is_random
        self._repeats = ~is_random & (not species.settings.ending)
        for kind in np.flatnonzero(self._in_python.any(axis=0) | self._in_python.any(axis=1)):
            if species.founders.runs_users_code(int(kind)):
                self._repeats[kind] &= ~self._in_python[kind]
                self._repeats[:, kind] &= ~self._in_python[:, kind]
        if has_self_play and species.settings.noise:
            np.fill_diagonal(self._repeats, False)
        self._known = np.full((count, count, 2), np.nan)
        self.individuals = species.founders.individuals()
        self._is_plain = not (has_self_play or self._in_python.any() or self._repeats.any())

    def scores(self, members: NDArray[np.int64], pairs: Pairs, seeds: NDArray[np.int64]) -> Floats:
        """Each seat's score per turn, ``[pair, seat]``. ``members`` is each one's species."""
        kinds = members[pairs]
        if self._is_plain:
            return self._compiled(kinds, seeds)
        rows, columns = kinds.T
        scores = self._known[rows, columns]
        if not (unknown := np.isnan(scores[:, 0])).any():
            return scores
        in_python = self._in_python[rows, columns] | (pairs[:, 0] == pairs[:, 1])
        if (compiled := unknown & ~in_python).any():
            scores[compiled] = self._compiled(kinds[compiled], seeds[compiled])
        for at in np.flatnonzero(unknown & in_python):
            scores[at] = self.individuals.play(pairs[at], kinds[at], seeds[at])
        learnt = unknown & self._repeats[rows, columns]
        self._known[rows[learnt], columns[learnt]] = scores[learnt]
        return scores

    def _compiled(self, kinds: Pairs, seeds: NDArray[np.int64]) -> Floats:
        entrants = self.species.entrants[kinds[:, 0], kinds[:, 1]]
        # The fast path takes as long for a few matches as for one in every lane.
        if len(seeds) < LANES or not self.species.noisy_tables:
            return self._in_general_loop(entrants, seeds)
        tables, places = self.species.noisy_tables
        pairs, scores = places[entrants], np.empty(entrants.shape)
        fast = (pairs[:, 0] >= 0) & (pairs[:, 1] >= 0)
        scores[fast] = scores_per_turn(tables, pairs[fast], seeds[fast])
        if not fast.all():
            scores[~fast] = self._in_general_loop(entrants[~fast], seeds[~fast])
        return scores

    def _in_general_loop(self, entrants: Pairs, seeds: NDArray[np.int64]) -> Floats:
        matches = np.empty((len(seeds), 3), np.int64)
        matches[:, :2], matches[:, 2] = entrants, seeds
        pairs = self.species.compiled_pairs
        tally, chosen = new_tally(len(matches), pairs.scoring), np.arange(len(matches))
        for _ in pairs.play(
            matches, chosen, self._workspace, tally, new_cursor(), StoppedEntrants()
        ):
            report_progress(0)  # so that an interrupted job stops here
        return tally.scores[:, 0] / tally.counts.sum(axis=2)

    @cached_property
    def _workspace(self) -> Workspace:
        return self.species.compiled_pairs.workspace(0)

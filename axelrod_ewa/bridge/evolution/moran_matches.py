"""The matches of one step of a Moran process: compiled, remembered, or played by Axelrod."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.entries import contestants_of
from axelrod_ewa.bridge.evolution.axelrod_matches import AxelrodMatches
from axelrod_ewa.bridge.evolution.neighbours import Pairs
from axelrod_ewa.bridge.players import conduct
from axelrod_ewa.bridge.players.contestants import IN_PYTHON
from axelrod_ewa.bridge.tournament.matches.kernel import Workspace, new_cursor
from axelrod_ewa.bridge.tournament.matches.python_pairs import compiled_pairs
from axelrod_ewa.bridge.tournament.matches.tally import Scoring, new_tally
from axelrod_ewa.identity.digest import play_alike
from axelrod_ewa.native.mersenne import LANES
from axelrod_ewa.play.noisy_tables import MAX_TURNS, NoisyTables, laid_out, scores_per_turn
from axelrod_ewa.runs.chunks import report_progress

Floats = NDArray[np.float64]


class Species:
    """The distinct strategies among some players, compiled where they can be.

    Players are of one species if they print alike and play alike.
    """

    def __init__(
        self, players: Sequence[axl.Player], settings: AxelrodSettings, match_class: type
    ) -> None:
        self.settings, self.match_class = settings, match_class
        namesakes: dict[str, list[int]] = defaultdict(list)
        self.founders: list[axl.Player] = []
        of_players = []
        for player in players:
            known = namesakes[str(player)]
            same = next((at for at in known if _play_alike(self.founders[at], player)), None)
            if same is None:
                known.append(same := len(self.founders))
                self.founders.append(player)
            of_players.append(same)
        self.of_players = np.array(of_players)
        self.names = checks.distinct_names(self.founders, len(self.founders))
        self.both_seats = not settings.payoffs.is_symmetric
        count = len(self.founders)
        keeps_learning = [_keeps_learning(each) for each in self.founders]
        scoring = Scoring(settings.scores().astype(np.float64), 1, 1, settings.longest)
        self.entrants = np.full((count, count, 2), IN_PYTHON)  # [row's species, column's, seat]
        if match_class is axl.Match:
            contestants = contestants_of(self.founders, settings, progress_bar=True)
            pairs = np.moveaxis(np.indices((count, count)), 0, -1)
            pairs[..., 1] += self.both_seats * count
            self.entrants = contestants.entrants_of(pairs)
            for owner in contestants.carrying_over():
                keeps_learning[owner % count] = True
            self.compiled_pairs = compiled_pairs(contestants, settings, scoring, record=False)
        # One that keeps learning differs from its kin, so each is a Python object of its own.
        self.entrants[keeps_learning] = self.entrants[:, keeps_learning] = IN_PYTHON
        self.in_python = (self.entrants == IN_PYTHON).any(axis=-1)
        self._runs_users_code: dict[int, bool] = {}
        self.is_random = np.array([is_stochastic(each) for each in self.founders])
        self.is_random |= 0 < settings.noise < 1 or match_class is not axl.Match
        varies = self.is_random.any() or settings.ending > 0
        self.plays_in_kernels = bool(varies and not self.in_python.any())

    @cached_property
    def noisy_tables(self) -> tuple[NoisyTables, NDArray[np.int64]] | None:
        """The fast path if it can serve, and each entrant's place among its tables, or -1."""
        settings, entrants = self.settings, self.compiled_pairs.entrants
        served = {
            at: (each.seated.agent.table, each.seeded)
            for at, each in enumerate(entrants)
            if each and type(each.seated.agent) is TableAgent
            if each.seeded or not each.seated.is_stochastic
        }
        is_short = not settings.ending and settings.longest <= MAX_TURNS
        if not (served and is_short and 0 < settings.noise < 1):
            return None
        places, payoffs = np.full(len(entrants), -1), self.compiled_pairs.scoring.payoffs
        places[list(served)] = range(len(served))
        tables, seeded = zip(*served.values(), strict=True)
        return laid_out(tables, seeded, payoffs, settings.longest, settings.noise), places

    def runs_users_code(self, kind: int) -> bool:
        if kind not in self._runs_users_code:
            self._runs_users_code[kind] = conduct.runs_users_code(self.founders[kind])
        return self._runs_users_code[kind]


class StepMatches:
    """Plays the matches of one run. ``players`` holds those individuals that are Python objects."""

    def __init__(self, species: Species, has_self_play: bool) -> None:
        self.species, count = species, len(species.names)
        is_random = species.is_random[:, None] | species.is_random
        self._in_python = species.in_python.copy()
        if has_self_play and not species.settings.noise:
            # Axelrod's cache answers for two of a species with what one did against itself.
            self._in_python |= np.eye(count, dtype=bool) & ~is_random
        self._repeats = ~is_random & (not species.settings.ending)
        for kind in np.flatnonzero(self._in_python.any(axis=0) | self._in_python.any(axis=1)):
            if species.runs_users_code(int(kind)):
                self._repeats[kind] &= ~self._in_python[kind]
                self._repeats[:, kind] &= ~self._in_python[:, kind]
        if has_self_play and species.settings.noise:
            np.fill_diagonal(self._repeats, False)
        self._known = np.full((count, count, 2), np.nan)
        self._by_axelrod = AxelrodMatches(species.founders, species.settings, species.match_class)
        self._is_plain = not (has_self_play or self._in_python.any() or self._repeats.any())

    def scores(
        self, members: NDArray[np.int64], players: list[Any], pairs: Pairs, seeds: NDArray[np.int64]
    ) -> Floats:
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
            varies = any(map(self.species.runs_users_code, kinds[at]))
            scores[at] = self._by_axelrod.play(players, pairs[at], kinds[at], seeds[at], varies)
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
        for _ in pairs.play(matches, chosen, self._workspace, tally, new_cursor()):
            report_progress(0)  # so that an interrupted job stops here
        return tally.scores[:, 0] / tally.counts.sum(axis=2)

    @cached_property
    def _workspace(self) -> Workspace:
        return self.species.compiled_pairs.workspace(0)


def _keeps_learning(player: axl.Player) -> bool:
    return bool(getattr(player, "keeps_learning", False))


def _play_alike(first: axl.Player, second: axl.Player) -> bool:
    if type(first) is type(second) and not first.init_kwargs and not second.init_kwargs:
        return True
    return first == second if (alike := play_alike(first, second)) is None else alike

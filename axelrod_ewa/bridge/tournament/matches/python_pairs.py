"""The pairs with a player that does not compile, whom the kernel calls back in Python."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.seated import PlayAgainInPython
from axelrod_ewa.agents.steps import end_match
from axelrod_ewa.bridge.axelrod_settings import is_stochastic
from axelrod_ewa.bridge.players.contestants import IN_PYTHON, Contestants, Entrant
from axelrod_ewa.bridge.players.in_python import SeatedCallback
from axelrod_ewa.bridge.players.live_seat import LiveSeat, Performer
from axelrod_ewa.bridge.tournament.matches import kernel
from axelrod_ewa.bridge.tournament.matches.compiled_pairs import CompiledPairs
from axelrod_ewa.bridge.tournament.matches.lazy_pickles import LazyPickle
from axelrod_ewa.bridge.tournament.matches.seats import RememberingSeat, RewindingSeat
from axelrod_ewa.bridge.tournament.matches.tally import Scoring, new_tally
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.loop import raise_failure
from axelrod_ewa.play.python_play import python_play, seed_global_generators
from axelrod_ewa.runs.chunks import joined, report_progress
from axelrod_ewa.runs.files import Arrays


class PythonChunk(NamedTuple):
    """Pairs, with just the performers and entrants that they need."""

    pairs: NDArray[np.int64]  # [pair]: row, column, seed
    chosen: NDArray[np.int64]  # [pair, seat]: an entrant, or IN_PYTHON
    performers: dict[int, LazyPickle]
    entrants: dict[int, LazyPickle]


def compiled_pairs(
    contestants: Contestants, settings: MatchSettings, scoring: Scoring, record: bool
) -> CompiledPairs:
    """They play a pair again with both in Python, if an entrant asks for that."""
    owners = [LazyPickle(contestants.performers[at]) for at in contestants.owners]
    again = partial(_play_live, owners, scoring, record)
    return CompiledPairs(contestants.entrants, settings, scoring, record, again)


def _play_live(
    owners: Sequence[LazyPickle], scoring: Scoring, record: bool, row: int, column: int, seed: int
) -> Arrays:
    with python_play():
        performers = owners[row].load(), owners[column].load()
        return _play_pair(performers, (None, None), seed, scoring, record, lambda _: None)


def play_in_python(scoring: Scoring, record: bool, chunk: PythonChunk) -> Arrays:
    performer = cache(lambda at: chunk.performers[at].load())
    entrant = cache(lambda at: None if at == IN_PYTHON else chunk.entrants[at].load())
    results: list[Arrays] = []

    def report(part: float) -> None:
        report_progress((len(results) + part) / len(chunk.pairs))

    with python_play():
        for (*pair, seed), chosen in zip(chunk.pairs.tolist(), chunk.chosen.tolist(), strict=True):
            performers, rest = [*map(performer, pair)], (seed, scoring, record, report)
            try:
                results.append(_play_pair(performers, [*map(entrant, chosen)], *rest))
            except PlayAgainInPython:
                results.append(_play_pair(performers, (None, None), *rest))
            report(0)
    return joined(results)


def _play_pair(
    performers: Sequence[Performer],
    compiled: Sequence[Entrant | None],
    seed: int,
    scoring: Scoring,
    record: bool,
    report: Callable[[float], None],
) -> Arrays:
    """All its repetitions. Each seat that has no entrant plays in Python."""
    try:
        cursor = kernel.new_cursor()
        entrants = _entered(performers, compiled, seed, record, cursor)
        work = CompiledPairs(entrants, performers[0].settings, scoring, record)
        space, tally = work.workspace(1), new_tally(1, scoring)
        for part in work.play(np.array([[0, 1, seed]]), np.array([0]), space, tally, cursor):
            report(part)
        # A player may learn from the last turn too.
        if not all(map(end_match, space.memories)):
            raise_failure([each.seated for each in entrants], space.memories)
        return work.results(tally, space)
    except Exception as error:
        error.add_note(f"in the match of {performers[0].player} against {performers[1].player}")
        raise


def _entered(
    performers: Sequence[Performer],
    compiled: Sequence[Entrant | None],
    seed: int,
    record: bool,
    cursor: NDArray[np.int64],
) -> list[Entrant]:
    """An entrant for each seat: the compiled one, or one that calls Python."""
    settings, is_live = performers[0].settings, not any(compiled)
    in_python = [at for at, entrant in enumerate(compiled) if not entrant]
    if runs_users_code := any(performers[at].runs_users_code for at in in_python):
        seed_global_generators(seed)
    # As in Axelrod, both are cloned before either is reset.
    clones = {at: performers[at].player.clone() for at in in_python}
    seats = {
        at: LiveSeat(clone, performers[at], performers[1 - at] if is_live else None)
        for at, clone in clones.items()
    }
    seeded = [
        each.seeded if each else is_stochastic(seats[at].player) for at, each in enumerate(compiled)
    ]
    declares_chance = bool(settings.noise) or any(seeded)

    def entered(at: int) -> Entrant:
        seat = seats[at]
        length = partial(cursor.item, kernel.LENGTH)
        if not declares_chance and runs_users_code:
            seat = RewindingSeat(seats[at], length)
        elif not declares_chance and (record or settings.prob_end):
            seat = RememberingSeat(seats[at], length)
        varies = declares_chance or runs_users_code
        return Entrant(SeatedCallback(lambda _: seat, varies, is_live), seeded[at])

    return [each or entered(at) for at, each in enumerate(compiled)]

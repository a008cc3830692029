"""What a field's members score against each other, remembered between runs."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from axelrod_ewa.identity.remembered import cache_path
from axelrod_ewa.intervals import Floats
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import load_arrays, save_arrays
from axelrod_ewa.tournaments.job import TournamentJob

_KIND = "field-scores"


class FieldScores(NamedTuple):
    """Scores are per turn."""

    totals: Floats  # [member, repetition]: the sum over the other members
    limits: Floats  # [member, 2]: of the totals, as in ``ScoreSamples``
    unseen: Floats  # [member, 2]
    conceded: Floats  # [member]: the mean score of all the members against it


def field_scores(job: TournamentJob, options: RunOptions, processes: int | None) -> FieldScores:
    """The scores among all the players of a round robin but the first."""
    field = job.players[1:]
    names = [str(member) for member in field]  # in an asymmetric game, seeds follow them
    path = cache_path("scores.npz", field, (job.settings, job.match.told["game"], names))
    if path and (kept := _load(path, len(field), job.repetitions)):
        return kept
    scores = _play(job, options, processes)
    if path:
        with suppress(OSError):
            save_arrays(path, _KIND, {}, scores._asdict())
    return scores


def _play(job: TournamentJob, options: RunOptions, processes: int | None) -> FieldScores:
    statistics = job.play(options, processes).statistics
    samples, (member, opponent) = statistics.cell_samples(), statistics.cells
    among = (member > 0) & (opponent > 0) & (member != opponent)
    totals = samples.rows(among).totals(member[among] - 1, statistics.size - 1)
    return FieldScores(*totals, statistics.matrix(samples.scores)[1:, 1:].mean(axis=(0, 2)))


def _load(path: Path, members: int, repetitions: int) -> FieldScores | None:
    """A missing or damaged entry is a miss."""
    with suppress(OSError, ValueError, TypeError):
        scores = FieldScores(**load_arrays(path, _KIND)[1])
        if (scores.totals.shape, scores.conceded.shape) == ((members, repetitions), (members,)):
            return scores
    return None

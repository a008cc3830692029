"""What a field's members score against each other, remembered between runs."""

from typing import NamedTuple

from axelrod_ewa.identity.remembered import remembered
from axelrod_ewa.intervals import Floats
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.tournaments.job import TournamentJob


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
    sources = [job.settings, job.match.told["game"], names, *field]
    return FieldScores(
        **remembered("field-scores", sources, lambda: _play(job, options, processes))
    )


def _play(job: TournamentJob, options: RunOptions, processes: int | None) -> Arrays:
    statistics = job.play(options, processes).statistics
    samples, (member, opponent) = statistics.cell_samples(), statistics.cells
    among = (member > 0) & (opponent > 0) & (member != opponent)
    totals = samples.rows(among).totals(member[among] - 1, statistics.size - 1)
    conceded = statistics.matrix(samples.scores)[1:, 1:].mean(axis=(0, 2))
    return FieldScores(*totals, conceded)._asdict()

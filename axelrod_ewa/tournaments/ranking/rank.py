"""``rank``."""

from concurrent.futures import Executor

from axelrod_ewa import checks
from axelrod_ewa.games import GameLike
from axelrod_ewa.intervals import checked_level
from axelrod_ewa.results.frames import Ranking
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.tournaments.ranking.placings import TABLES, RankingJob


def rank(
    players: Strategies,
    field: Strategies = "short-run",
    game: GameLike = "axelrod",
    *,
    turns: int | None = None,
    prob_end: float | None = None,
    noise: float = 0,
    repetitions: int = 10,
    seed: int = 0,
    table: str = "summary",
    level: float = 0.95,
    processes: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> Ranking:
    """Find where each player would finish if it alone joined a field's round robin.

    The scores are those of ``Tournament([player, *field])`` with the same settings. The field's own
    matches are played once and kept on disk, so a later call plays only the player's.

    Parameters
    ----------
    players : strategy or list of strategies
        The strategies to rank. They do not meet each other.
    field : str or list of strategies, default "short-run"
        ``"classics"``, ``"first-tournament"``, ``"short-run"`` or ``"all"``, or a list of
        strategies and such names.
    game : str, Payoffs or axelrod.Game, default "axelrod"
        The game.
    turns : int, optional
        The length of a match; 200 unless there is ``prob_end``.
    prob_end : float, optional
        The chance that a match ends after each turn.
    noise : float, default 0
        The chance that each move is flipped.
    repetitions : int, default 10
        How many matches each pair plays.
    seed : int, default 0
        Fixes the result. It has a default, since the field has to be played again for each seed.
    table : {"summary", "standings", "opponents"}, default "summary"
        The summary has a row for each player. The standings have each player's whole round robin.
        The opponents have a row for each player and each member of the field.
    level : float, default 0.95
        The confidence level of the intervals.
    processes : int, optional
        As for ``Tournament.play``.
    workers, executor, progress_bar, checkpoint : optional
        How to run the job, which never changes its result: the number of threads (by default, one
        for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
        progress; and a folder that keeps finished work, so that the same call resumes.

    Returns
    -------
    Ranking
        A pandas frame. The summary has ``name``, ``rank``, ``out_of``, ``mean_score`` per turn with
        its interval from ``low`` to ``high``, ``median_score``, and the opponents against whom the
        player ``gains_most`` and ``loses_most``.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> frame = ewa.rank(["Grudger", "Cooperator"], field=["TitForTat", "Defector", "Alternator"])
    >>> frame[["name", "rank", "out_of", "loses_most"]]
             name  rank  out_of              loses_most
    0     Grudger     1       4                      []
    1  Cooperator     4       4  [Alternator, Defector]
    """
    table, level = checks.option("table", table, TABLES), checked_level(level)
    match = {"game": game, "turns": turns, "prob_end": prob_end, "noise": noise}
    job = RankingJob(players, field, **match, repetitions=repetitions, seed=seed)
    options = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    return job.play(processes, options).table(table, level)

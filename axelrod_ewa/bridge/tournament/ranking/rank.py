"""``rank``."""

from concurrent.futures import Executor

import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.bridge.tournament.ranking.placings import Placings, RankingJob
from axelrod_ewa.games import GameLike
from axelrod_ewa.intervals import checked_level
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.strategies.resolution import Strategies

TABLES = {
    "summary": Placings.summary,
    "standings": Placings.standings,
    "opponents": Placings.opponents,
}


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
) -> pd.DataFrame:
    """Where each player would finish if it alone joined the field's round robin.

    The scores are those of ``Tournament([player, *field])`` with the same settings. The field's
    own matches are played once and kept on disk, so a later call plays only the player's.

    Parameters
    ----------
    players
        A strategy, or a list of them. They do not meet each other.
    field
        ``"classics"``, ``"first-tournament"``, ``"short-run"`` or ``"all"``, or a list of
        strategies and such names.
    game, turns, prob_end, noise, repetitions
        As for ``Tournament``.
    seed
        Fixed by default, since the field has to be played again for each new seed.
    table
        ``"summary"`` has a row for each player, ``"standings"`` has each player's whole round
        robin, and ``"opponents"`` has a row for each player and each member of the field.
    level
        The confidence level of ``low`` and ``high``.
    processes, workers, executor, progress_bar, checkpoint
        As for ``Tournament.play``. None of them changes the result.

    Returns
    -------
    pandas.DataFrame
        The summary has ``name``, ``rank``, ``out_of``, ``mean_score`` with its interval from
        ``low`` to ``high``, and ``median_score``, which decides the rank as it does in Axelrod.
        ``gains_most`` and ``loses_most`` each list up to three opponents, against whom the
        player's score is furthest above or below what the field scores against them.

    Examples
    --------
    >>> frame = rank(["Grudger", "Cooperator"], field=["TitForTat", "Defector", "Alternator"])
    >>> frame[["name", "rank", "out_of", "loses_most"]]
             name  rank  out_of              loses_most
    0     Grudger     1       4                      []
    1  Cooperator     4       4  [Alternator, Defector]
    """
    tabulate, level = TABLES[checks.option("table", table, TABLES)], checked_level(level)
    match = {"game": game, "turns": turns, "prob_end": prob_end, "noise": noise}
    seed = checks.count("seed", seed, 0, 2**32 - 1)
    job = RankingJob(players, field, **match, repetitions=repetitions, seed=seed)
    options = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    return tabulate(job.play(processes, options), level)

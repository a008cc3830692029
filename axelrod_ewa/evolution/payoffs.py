"""``payoff_matrix``: every strategy against every other, and against itself."""

from concurrent.futures import Executor

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.evolution.matrix import PayoffMatrix
from axelrod_ewa.evolution.matrix_input import MAX_STRATEGIES
from axelrod_ewa.evolution.pairings import MAX_REPETITIONS, Pairings
from axelrod_ewa.games import GameLike
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.runs.chunks import RunOptions
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.strategies.entries import named_strategies
from axelrod_ewa.strategies.resolution import Strategies

_USUAL_TURNS = 200


def payoff_matrix(
    players: Strategies,
    game: GameLike = "axelrod",
    turns: float | None = None,
    prob_end: float | None = None,
    noise: float = 0,
    *,
    repetitions: int = 100,
    seed: int | None = None,
    names: list[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> PayoffMatrix:
    """Find what each strategy earns per turn against each, itself included.

    A payoff is exact where both strategies are fixed ones that ``expected_payoffs`` can solve. Any
    other is the mean of independent matches, in each of which a learner starts afresh, and has a
    standard error.

    Parameters
    ----------
    players : list of strategies
        Axelrod players, machines, learning rules, names or fields.
    game : str, Payoffs or axelrod.Game, default "axelrod"
        In an asymmetric game, each pair plays in both seats and the result has two matrices.
    turns : int, optional
        The length of a match; 200 unless there is ``prob_end``. With ``math.inf``, the payoffs are
        long-run means, and all of them must be exact.
    prob_end : float, optional
        The chance that a match ends after each turn. A payoff is then the expected total over the
        expected length.
    noise : float, default 0
        The chance that each move comes out as the opposite of what was intended.
    repetitions : int, default 100
        How many matches a pair plays if its payoffs are not exact.
    seed : int, optional
        Fixes the result. Without it, one is drawn and kept in ``settings``.
    names : list of str, optional
        What to call the strategies; by default, what they print, numbered if that repeats.
    workers, executor, progress_bar, checkpoint : optional
        How to run the job, which never changes its result: the number of threads (by default, one
        for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
        progress; and a folder that keeps finished work, so that the same call resumes.

    Returns
    -------
    PayoffMatrix
        The payoffs and their errors, with methods that say what evolution makes of them.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> ewa.payoff_matrix(["Tit-for-Tat", "All-D"], turns=10).values.tolist()
    [[3.0, 0.9], [1.4, 1.0]]
    """
    checks.count("repetitions", repetitions, 2, MAX_REPETITIONS)
    if turns is None and prob_end is None:
        turns = _USUAL_TURNS
    settings = MatchSettings.of(game, turns, prob_end, noise)
    entries = named_strategies("players", players, settings)
    size = checks.count("the number of players", len(entries), 1, MAX_STRATEGIES)
    labels = checks.distinct_names([name for name, _ in entries] if names is None else names, size)
    running = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    pairings = Pairings([each for _, each in entries], settings, repetitions, seed, running)

    is_symmetric = settings.payoffs.is_symmetric
    rows, columns = np.triu_indices(size, 0 if is_symmetric else -size)
    means, covariances = pairings.payoffs(np.column_stack([rows, columns]))
    values, errors = np.empty((2, 2, size, size))
    covariance = np.empty((size, size))
    for seat in (1, 0):
        place = (0, columns, rows) if seat and is_symmetric else (seat, rows, columns)
        values[place], errors[place] = means[:, seat], np.sqrt(covariances[:, seat, seat])
        covariance[place[1:]] = covariances[:, 0, 1]
    made_with = pairings.described()
    if prob_end is None:
        made_with["turns"] = settings.limit  # since None would ask for the usual length
    return PayoffMatrix(
        values[0],
        None if is_symmetric else values[1],
        names=labels,
        errors=errors[0],
        column_errors=None if is_symmetric else errors[1],
        covariances=covariance,
        settings=made_with,
    )

"""Exact expected payoffs of two fixed strategies."""

import math

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.play.chain import Chain, chain_of, walk
from axelrod_ewa.play.elimination import dense_moves, expected_totals, sparse_moves
from axelrod_ewa.strategies.resolution import Strategy, as_table


def expected_payoffs(
    first: Strategy,
    second: Strategy,
    game: GameLike = "axelrod",
    turns: float | None = None,
    prob_end: float | None = None,
    noise: float = 0.0,
) -> tuple[float, float]:
    """Compute two fixed strategies' exact payoffs per turn against each other.

    A payoff per turn is the expected total over the expected length of the match, and in a match
    that never ends it is the long-run mean. It comes from the Markov chain of the two players'
    states, with no sampling.

    Parameters
    ----------
    first, second : strategy
        The row player and the column player. Each is a ``Machine``, an Axelrod player that compiles
        to a table, a name, a saved machine's path, or a random player's chance of defecting.
    game : str, Payoffs or axelrod.Game, default "axelrod"
        The game that is played in each turn.
    turns : int, optional
        The length of the match. With neither this nor ``prob_end``, the match never ends.
    prob_end : float, optional
        The chance that the match ends after each turn. With ``turns`` too, it ends at whichever
        comes first.
    noise : float, default 0
        The chance that each move comes out as the opposite of what was intended.

    Returns
    -------
    tuple of float
        The payoffs per turn of ``first`` and of ``second``.

    Notes
    -----
    Long matches are solved by Grassmann, Taksar and Heyman's elimination of states, which never
    subtracts, and so stays accurate however small the noise is.

    Examples
    --------
    Tit-for-Tat loses the first of ten turns to All-D. With any noise at all, two players of
    Tit-for-Tat meet all four outcomes equally often in the long run.

    >>> import axelrod_ewa as ewa
    >>> ewa.expected_payoffs("Tit-for-Tat", "All-D", turns=10)
    (0.9, 1.4)
    >>> round(ewa.expected_payoffs("Tit-for-Tat", "Tit-for-Tat", noise=1e-9)[0], 6)
    2.25
    """
    settings = MatchSettings.of(game, turns, prob_end, noise)
    tables = as_table(first, settings), as_table(second, settings.from_seat(1))
    shares, payoffs = outcome_shares(*tables, settings), settings.payoffs
    return float(shares @ np.ravel(payoffs.row)), float(shares @ np.ravel(payoffs.column))


def outcome_shares(first: Table, second: Table, settings: MatchSettings) -> NDArray[np.float64]:
    """The shares of turns that end CC, CD, DC and DD, the first player's move first."""
    chain = chain_of(first, second, settings.noise)
    counts = _outcome_counts(chain, settings)
    return counts / counts.sum()


def _outcome_counts(chain: Chain, settings: MatchSettings) -> NDArray[np.float64]:
    """The expected counts of the outcomes, up to a factor, by the quickest exact method."""
    pairs, turns, ending = len(chain.chance), settings.effective_limit, settings.ending
    if turns == math.inf or 2_000 < turns < settings.limit:
        shares = _shares_if_mixing(chain, ending) if pairs > 5_000 else None
        if shares is not None:
            return shares
        return expected_totals(chain.chance, chain.successor, ending, chain.chance)[0]
    if pairs <= 1_000 and turns > 5_000 + pairs**2:
        moves = dense_moves(chain.chance * (1 - ending), chain.successor)
        counting = np.block([[moves, chain.chance], [np.zeros((4, pairs)), np.eye(4)]])
        return np.linalg.matrix_power(counting, int(turns))[0, pairs:]
    _, visits = walk(chain.chance, chain.successor, int(turns), 1 - ending)
    return visits @ chain.chance


def _shares_if_mixing(chain: Chain, ending: float) -> NDArray[np.float64] | None:
    """The outcome shares of endless play, if they soon cease to depend on where play is now.

    Chains that mix quickly are the ones that elimination is slow on. Every later turn's chances
    lie between the least and the greatest over all pairs, so the error has a certain bound.
    """
    moves = sparse_moves(chain.chance, chain.successor)
    ahead, earlier, weight = chain.chance, np.zeros(4), 1.0
    for _ in range(10):
        spread = np.ptp(ahead, axis=0).max()
        for _ in range(100):
            earlier += weight * ending * ahead[0]
            ahead, weight = moves @ ahead, weight * (1 - ending)
        remaining = np.ptp(ahead, axis=0).max()
        if weight * remaining < 1e-13:
            return earlier + weight * ahead[0]
        if remaining > spread / 2:
            break
    return None

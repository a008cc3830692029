"""What each table is worth, by backward induction, and the prior that follows from the game."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.learners.scaled_game import Floats, ScaledGame
from axelrod_ewa.learners.teacher.families import Library
from axelrod_ewa.learners.teacher.tuning import Tuning

# Plans are kept for these numbers of turns left. The last also serves when the length is unknown.
HORIZONS = (1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
_TRIAL_TURNS = 24  # the length of the matches by which the prior judges a table


def _move_values(
    tables: Library, cooperation: Floats, payoffs: Sequence[float], ahead: Floats
) -> Iterator[Floats]:
    """For C and then D, by state: this turn's expected payoff, plus the value ahead."""
    for outcome in (0, 2):
        on_c, on_d = (
            payoffs[each] + ahead.take(tables.successor[:, each]) for each in (outcome, outcome + 1)
        )
        yield on_d + cooperation * (on_c - on_d)


def advantages(
    tables: Library, cooperation: Floats, scaled: ScaledGame, noise: float, discount: float
) -> NDArray[np.float32]:
    """How much more C earns than D, with the best play afterwards: ``[horizon, state]``."""
    values, kept = np.zeros(len(cooperation)), []
    for left in range(1, HORIZONS[-1] + 1):
        of_c, of_d = _move_values(tables, cooperation, scaled.own, discount * values)
        values = np.maximum(of_c, of_d) - noise * abs(of_c - of_d)
        if left in HORIZONS:
            kept.append(of_c - of_d)
    return np.array(kept).round(9).astype(np.float32)


def poorer_payoff(tables: Library, scaled: ScaledGame, moves: Sequence[int] = ()) -> Floats:
    """The lesser of two mean payoffs when each table meets these moves, or its best response."""
    own = other = np.zeros(len(tables.cooperation))
    for turn in reversed(range(_TRIAL_TURNS)):
        own_c, own_d = _move_values(tables, tables.cooperation, scaled.own, own)
        other_c, other_d = _move_values(tables, tables.cooperation, scaled.other, other)
        # Where it is indifferent, the best response does the table a favour.
        lead = own_c - own_d + 1e-6 * (other_c - other_d)
        plays_c = moves[turn % len(moves)] == 0 if moves else lead > 0
        own, other = np.where(plays_c, own_c, own_d), np.where(plays_c, other_c, other_d)
    return np.minimum(own, other)[tables.start] / _TRIAL_TURNS


def prior(tables: Library, scaled: ScaledGame, convention: Sequence[int], tuning: Tuning) -> Floats:
    """A mixture of any table, one that keeps to the convention, and one that also enforces it."""
    cc, cd, dc, dd = scaled.other
    odds = np.array(
        [
            1,
            tuning.three_state_odds,
            tuning.memory_one_odds,
            tuning.memory_two_odds,
            tuning.memory_three_odds,
            tuning.tally_odds,
            tuning.spell_odds,
            tuning.cycle_odds,
            0,
            0,
        ]
    )
    sizes = np.bincount(tables.family)
    plain = (odds / sizes)[tables.family]
    # A follower is credible only if it leans towards its best reply.
    odds = np.zeros(len(sizes))
    odds[-2:] = cc > cd and dd > dc, cc < cd and dd < dc
    followers = tuning.follower_odds * (odds / sizes)[tables.family]

    moves = [outcome >> 1 for outcome in convention]
    keeps = np.maximum(*(poorer_payoff(tables, scaled, each) for each in (moves, moves[::-1])))
    enforces = keeps + poorer_payoff(tables, scaled)
    mixture = (
        _shares(plain)
        + tuning.keeping_odds * _shares(plain * np.exp(tuning.sharpness * keeps))
        + tuning.enforcing_odds * _shares(plain * np.exp(tuning.sharpness * enforces))
    )
    return _shares(_shares(mixture) + followers)


def _shares(weights: Floats) -> Floats:
    return weights / weights.sum()

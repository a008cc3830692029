"""What a game offers each player, without its units: security, threats and things to agree on."""

import itertools
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import MatchAttributes
from axelrod_ewa.games import MIRRORED

Floats = NDArray[np.float64]

# A target is two outcomes that are played in turn. They may be the same one.
TARGETS = np.array([*itertools.combinations_with_replacement(range(4), 2)])
TIE = 1e-7  # scaled payoffs that are closer than this are equal


class ScaledGame(NamedTuple):
    """Both players' payoffs, each scaled to run from 0 to 1, by the first one's outcome."""

    own: tuple[float, ...]
    other: tuple[float, ...]

    @classmethod
    def of(cls, match: MatchAttributes) -> Self:
        return cls(_scaled(match.payoffs), _scaled(match.opponent_payoffs))

    @property
    def swapped(self) -> Self:
        """The game as the other player sees it."""
        return type(self)(*(tuple(each[at] for at in MIRRORED) for each in self[::-1]))

    @property
    def is_symmetric(self) -> bool:
        return self == self.swapped

    def of_targets(self) -> tuple[Floats, Floats]:
        """What each player earns a turn from each of the ``TARGETS``."""
        return np.take(self.own, TARGETS).mean(axis=1), np.take(self.other, TARGETS).mean(axis=1)

    def maximin(self, noise: float = 0) -> tuple[float, float]:
        """The chance of intending C that secures the most, and what it secures."""
        return _maximin(slips(noise) @ self.own)

    def attack(self) -> float:
        """The chance of C that holds the other player to the least."""
        return _maximin(-np.array(self.other))[0]


def slips(noise: float) -> Floats:
    """The chance of each outcome as ``[intended, carried out]``."""
    one_move = np.array([[1 - noise, noise], [noise, 1 - noise]])
    return np.multiply.outer(one_move, one_move).swapaxes(1, 2).reshape(4, 4)


def _scaled(payoffs: Floats) -> tuple[float, ...]:
    # Rounding makes the same game in other units the very same numbers.
    shares = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1)
    return tuple(shares.round(9).ravel().tolist())


def _maximin(payoffs: Floats) -> tuple[float, float]:
    cc, cd, dc, dd = payoffs.tolist()
    chances = [1.0, 0.0]
    if (cc - cd) * (dd - dc) > 0:  # some mixture earns the same against both moves
        chances.append((dd - dc) / (cc - cd + dd - dc))
    secured = [min(c * cc + (1 - c) * dc, c * cd + (1 - c) * dd) for c in chances]
    return chances[int(np.argmax(secured))], max(secured)

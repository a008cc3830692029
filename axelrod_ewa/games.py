"""Payoff matrices of 2×2 games, and the named games.

Everywhere in the package C is 0 and D is 1, and a turn's *outcome* is ``2 * own + other``:
CC, CD, DC, DD are 0 to 3, as seen by the player in question.
"""

from __future__ import annotations

import reprlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

if TYPE_CHECKING:
    import axelrod as axl

Matrix: TypeAlias = tuple[tuple[float, float], tuple[float, float]]
Seat: TypeAlias = Literal["row", "column", 0, 1]
GameLike: TypeAlias = "str | Payoffs | axl.AsymmetricGame"

OUTCOMES = ("CC", "CD", "DC", "DD")
MIRRORED = np.array([0, 2, 1, 3])  # each outcome as the other player sees it
SEATS: tuple[Literal["row", "column"], ...] = ("row", "column")


@dataclass(frozen=True, init=False)
class Payoffs:
    """The payoffs of a game in which each of two players chooses C or D.

    Both matrices are indexed ``[row's move][column's move]``, as in Axelrod, with 0 for C and 1
    for D. Wherever the package asks for a game, it takes a ``Payoffs``, an Axelrod game, four
    numbers as text (``"3,0,5,1"``) or a name: "prisoners-dilemma", "battle-of-the-sexes",
    "stag-hunt", "chicken" or "axelrod".

    Parameters
    ----------
    row : array_like
        The row player's payoffs per turn, as ``[[R, S], [T, P]]``. A frame whose labels are
        C and D goes by them.
    column : array_like, optional
        The column player's payoffs per turn. By default the game is symmetric.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> game = ewa.Payoffs([[3, 0], [5, 1]])
    >>> game.name, game.column
    ('axelrod', ((3.0, 5.0), (0.0, 1.0)))
    >>> sexes = ewa.Payoffs([[3, 0], [0, 2]], [[2, 0], [0, 3]])
    >>> sexes.is_symmetric
    False
    >>> sexes.by_outcome(sexes.seat_index("column")).tolist()
    [2.0, 0.0, 0.0, 3.0]
    """

    row: Matrix
    column: Matrix

    def __init__(self, row: ArrayLike, column: ArrayLike | None = None) -> None:
        (r, s), (t, p) = matrix = _checked_matrix(row)
        object.__setattr__(self, "row", matrix)
        object.__setattr__(
            self, "column", ((r, t), (s, p)) if column is None else _checked_matrix(column)
        )

    @property
    def is_symmetric(self) -> bool:
        """Whether the two seats face the same game."""
        return self.row == tuple(zip(*self.column, strict=True))

    @property
    def name(self) -> str:
        """The game's name if it has one, or else its payoffs as ``--game`` takes them."""
        for name, game in NAMED_GAMES.items():
            if game == self:
                return name
        rows = self.row if self.is_symmetric else self.row + self.column
        return ",".join(repr(payoff).removesuffix(".0") for row in rows for payoff in row)

    def by_outcome(self, seat: int = 0) -> NDArray[np.float64]:
        """List what one player earns from each outcome.

        Parameters
        ----------
        seat : int, default 0
            0 for the row player and 1 for the column player.

        Returns
        -------
        numpy.ndarray
            Its payoffs for CC, CD, DC and DD, in which its own move comes first.
        """
        return (np.array(self.column).T if seat else np.array(self.row)).flatten()

    def seat_index(self, seat: Seat | None) -> int:
        """Turn a seat's name into its number.

        Parameters
        ----------
        seat : {"row", "column", 0, 1} or None
            The seat. It may be None only in a symmetric game, where it stands for the row.

        Returns
        -------
        int
            0 for the row and 1 for the column.
        """
        if seat is not None:
            return checked_seat(seat)
        if not self.is_symmetric:
            raise InputError(
                "the game is asymmetric, so the player must be told its seat: "
                "pass seat='row' or seat='column'"
            )
        return 0

    def __repr__(self) -> str:
        matrices = [self.row] if self.is_symmetric else [self.row, self.column]
        return f"Payoffs({', '.join(str([list(row) for row in each]) for each in matrices)})"


def payoffs_by_seat(game: Payoffs) -> NDArray[np.float64]:
    """Both players' payoffs as ``[outcome, seat]``, with the row's move first."""
    return np.column_stack([np.ravel(game.row), np.ravel(game.column)])


def transposed(game: Payoffs) -> Payoffs:
    """The game with the seats exchanged."""
    return Payoffs(np.transpose(game.column), np.transpose(game.row))


def checked_seat(seat: Seat) -> int:
    if isinstance(seat, str):
        return SEATS.index(checks.option("seat", seat, SEATS))
    return checks.count("seat", seat, 0, 1)


def as_payoffs(game: GameLike) -> Payoffs:
    """The payoffs of a name, of ``"R,S,T,P"``, of a ``Payoffs`` or of an Axelrod game."""
    if isinstance(game, Payoffs):
        return game
    if isinstance(game, str):
        if "," in game:
            return _parse(game)
        return NAMED_GAMES[checks.option("game", game, NAMED_GAMES)]
    if not hasattr(game, "scores"):
        raise InputError(
            f"game must be a name, a Payoffs or an Axelrod game, not {reprlib.repr(game)}"
        )
    if np.shape(game.A) != (2, 2):
        raise InputError(f"only 2×2 games are supported, not one of shape {np.shape(game.A)}")
    score = {(row.value, column.value): both for (row, column), both in game.scores.items()}
    return Payoffs(*([[score[r, c][seat] for c in (0, 1)] for r in (0, 1)] for seat in (0, 1)))


def _parse(text: str) -> Payoffs:
    try:
        row, *column = np.array(text.split(","), dtype=float).reshape(-1, 2, 2)
        (column_payoffs,) = column or [None]
    except ValueError:
        raise InputError(
            f"game {reprlib.repr(text)} must be four numbers R,S,T,P, or eight for two matrices"
        ) from None
    return Payoffs(row, column_payoffs)


def _checked_matrix(matrix: Any) -> Matrix:
    for axis, labels in enumerate(getattr(matrix, "axes", ())):  # of a frame
        if [str(label)[:1].upper() for label in labels] == ["D", "C"]:
            matrix = matrix.take([1, 0], axis=axis)
    try:
        (a, b), (c, d) = np.asarray(matrix, dtype=object)
    except (TypeError, ValueError):
        raise InputError(f"payoffs must be a 2×2 matrix, not {reprlib.repr(matrix)}") from None
    a, b, c, d = (checks.number("each payoff", payoff) for payoff in (a, b, c, d))
    return (a, b), (c, d)


NAMED_GAMES = {
    "prisoners-dilemma": Payoffs([[3, 1], [4, 2]]),
    "battle-of-the-sexes": Payoffs([[1, 4], [2, 1]]),
    "stag-hunt": Payoffs([[3, 0], [2, 1]]),
    "chicken": Payoffs([[3, 1], [4, 0]]),
    "axelrod": Payoffs([[3, 0], [5, 1]]),
}
PAPER_GAMES = ("prisoners-dilemma", "battle-of-the-sexes", "stag-hunt", "chicken")
_TITLES = ("Prisoner's Dilemma", "Battle of the Sexes", "Stag Hunt", "Chicken", "Axelrod's game")


def game_title(game: GameLike) -> str:
    """A game's name as a figure or a heading shows it."""
    name = as_payoffs(game).name
    return dict(zip(NAMED_GAMES, _TITLES, strict=True)).get(name, f"Game {name}")

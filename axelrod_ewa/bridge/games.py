"""The paper's games, and any other payoffs, as Axelrod games."""

import axelrod as axl
import numpy as np

from axelrod_ewa.games import NAMED_GAMES, GameLike, Matrix, as_payoffs


def _array(matrix: Matrix) -> np.ndarray:
    """Whole payoffs stay integers, as in Axelrod's own game, where totals cannot overflow."""
    payoffs = np.array(matrix)
    whole = np.all((payoffs == payoffs.round()) & (abs(payoffs) < 2**31))
    return payoffs.astype(np.int64) if whole else payoffs


class _NamedGame(axl.Game):
    name: str

    def __init__(self) -> None:
        super().__init__(*_array(NAMED_GAMES[self.name].row).flat)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class PrisonersDilemma(_NamedGame):
    """Ioannou and Romero's Prisoner's Dilemma, as an Axelrod game.

    Its payoffs are R, S, T, P = 3, 1, 4, 2. D pays more than C against either move, yet both
    players earn more from CC than from DD. Axelrod's own dilemma, 3, 0, 5, 1, is called "axelrod".

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = axl.Cooperator(), axl.Defector()
    >>> match = axl.Match(players, turns=10, game=ewa.PrisonersDilemma())
    >>> _ = match.play()
    >>> [int(total) for total in match.final_score()]
    [10, 40]
    """

    name = "prisoners-dilemma"


class BattleOfTheSexes(_NamedGame):
    """Ioannou and Romero's Battle of the Sexes, as an Axelrod game.

    Its payoffs are R, S, T, P = 1, 4, 2, 1. In this symmetric form both players want their moves to
    differ, and each would rather be the one to play C.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = axl.Cooperator(), axl.Defector()
    >>> match = axl.Match(players, turns=10, game=ewa.BattleOfTheSexes())
    >>> _ = match.play()
    >>> [int(total) for total in match.final_score()]
    [40, 20]
    """

    name = "battle-of-the-sexes"


class StagHunt(_NamedGame):
    """Ioannou and Romero's Stag Hunt, as an Axelrod game.

    Its payoffs are R, S, T, P = 3, 0, 2, 1. CC and DD are both equilibria: CC pays more, but D is
    the safer move.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = axl.Cooperator(), axl.Defector()
    >>> match = axl.Match(players, turns=10, game=ewa.StagHunt())
    >>> _ = match.play()
    >>> [int(total) for total in match.final_score()]
    [0, 20]
    """

    name = "stag-hunt"


class Chicken(_NamedGame):
    """Ioannou and Romero's game of Chicken, as an Axelrod game.

    Its payoffs are R, S, T, P = 3, 1, 4, 0. Each player does best to play D against C, but DD is
    the worst outcome for both.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> players = axl.Cooperator(), axl.Defector()
    >>> match = axl.Match(players, turns=10, game=ewa.Chicken())
    >>> _ = match.play()
    >>> [int(total) for total in match.final_score()]
    [10, 40]
    """

    name = "chicken"


def axelrod_game(game: GameLike) -> axl.AsymmetricGame:
    """Turn any game into the kind that ``axl.Match`` and ``axl.Tournament`` take.

    Parameters
    ----------
    game : str, Payoffs or axelrod.AsymmetricGame
        A game's name, its payoffs as text (``"R,S,T,P"``, or eight numbers for two matrices), or a
        ``Payoffs``. An Axelrod game is returned as it is.

    Returns
    -------
    axelrod.AsymmetricGame
        An ``axl.Game`` if the payoffs are symmetric.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> game = ewa.axelrod_game("4,0,7,2")
    >>> [int(payoff) for payoff in game.score((axl.Action.D, axl.Action.C))]
    [7, 0]
    """
    payoffs = as_payoffs(game)
    if isinstance(game, axl.AsymmetricGame):
        return game
    if payoffs.is_symmetric:
        return axl.Game(*_array(payoffs.row).flat)
    return axl.AsymmetricGame(_array(payoffs.row), _array(payoffs.column))

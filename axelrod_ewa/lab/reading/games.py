"""Each treatment's game and seats."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from axelrod_ewa.checks import InputError
from axelrod_ewa.games import SEATS, GameLike, Payoffs, as_payoffs
from axelrod_ewa.lab.reading.cells import trimmed
from axelrod_ewa.lab.reading.histories import SubjectHistories, as_histories
from axelrod_ewa.lab.reading.payoffs import check_game, read_game

Games: TypeAlias = "GameLike | Mapping[Any, GameLike] | None"


def treatments(plays: pd.DataFrame, game: Games) -> dict[Any, tuple[SubjectHistories, Payoffs]]:
    """Each treatment's histories and game. Plays without treatments have one, called "all"."""
    whole = as_histories(plays)
    parts = {"all": whole}
    if "treatment" in plays:
        groups = whole.rows.groupby("treatment", observed=True)
        parts = {name: as_histories(rows) for name, rows in groups}
    return {name: (part, _game_of(name, part, game)) for name, part in parts.items()}


def seats(histories: SubjectHistories, game: Payoffs) -> NDArray[np.int64]:
    """Each choice's seat, 0 for the row. In a symmetric game everybody is the row player."""
    if game.is_symmetric:
        return np.zeros(len(histories.action), np.int64)
    if "seat" not in histories.rows:
        raise InputError("the game is asymmetric, so read_plays must be told the seat column")
    return (histories.rows.seat == SEATS[1]).to_numpy(np.int64)


def _game_of(treatment: Any, histories: SubjectHistories, game: Games) -> Payoffs:
    rows = histories.rows
    if game is None:
        if "payoff" not in rows:
            raise InputError("say which game was played, with game or with a payoff column")
        return read_game(rows, histories.outcome)
    payoffs = _named_for(treatment, game)
    if "payoff" in rows:
        seats(histories, payoffs)  # an asymmetric game is checked seat by seat
        check_game(rows, histories.outcome, payoffs)
    return payoffs


def _named_for(treatment: Any, game: "GameLike | Mapping[Any, GameLike]") -> Payoffs:
    if not isinstance(game, Mapping):
        return as_payoffs(game)
    for name, each in game.items():
        if trimmed(name).casefold() == trimmed(treatment).casefold():
            return as_payoffs(each)
    raise InputError(f"game has no entry for the treatment {treatment!r}")

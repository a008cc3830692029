"""An experiment played again, by subjects who follow an estimated mixture."""

from dataclasses import replace

import numpy as np
import pandas as pd

from axelrod_ewa.lab.estimation.mixture.specification import Specification
from axelrod_ewa.lab.estimation.pairing import supergame_records
from axelrod_ewa.lab.reading.histories import Floats, SubjectHistories
from axelrod_ewa.machines.notation import MOVES


class MixtureSimulator:
    """The same pairs, lengths and noise. A partner who is not in the plays moves as recorded."""

    def __init__(self, histories: SubjectHistories) -> None:
        self._histories = histories
        records = supergame_records(histories)
        firsts = records.groupby("pair")["first"]
        shift = (firsts.transform("sum") - 2 * records["first"]).where(
            firsts.transform("size") == 2, 0
        )
        # From each row to the partner's row of the same period, or 0.
        self._to_partner = shift.to_numpy().repeat(records.periods.to_numpy())
        order = np.argsort(histories.period, kind="stable")
        self._by_period = np.split(order, np.bincount(histories.period).cumsum()[:-1])

    def play(
        self,
        specification: Specification,
        prior: Floats,
        rates: Floats,
        random: np.random.Generator,
    ) -> SubjectHistories:
        """``prior`` is ``[subject, strategy]``, and ``rates`` has one for each cell."""
        real, tables = self._histories, specification.candidates
        strategy = (prior.cumsum(axis=1)[:, :-1] < random.random((len(prior), 1))).sum(axis=1)
        state = tables.start[strategy][real.subject]
        draws, is_noise = random.random(len(state)), real.action != real.executed
        action, executed, other = real.action.copy(), real.executed.copy(), real.other_action.copy()
        for period, rows in enumerate(self._by_period):
            if period:
                last, own = state[rows - 1], executed[rows - 1]
                if specification.prescribed:
                    own = np.where(tables.is_pure[last], tables.move[last], action[rows - 1])
                state[rows] = tables.successor[last, 2 * own + other[rows - 1]]
            action[rows] = tables.move[state[rows]] ^ (
                draws[rows] < rates[tables.cell_of[state[rows]]]
            )
            executed[rows] = action[rows] ^ is_noise[rows]
            paired = rows[self._to_partner[rows] != 0]
            other[paired] = executed[paired + self._to_partner[paired]]
        executed[real.executed < 0], other[real.other_action < 0] = -1, -1
        return replace(real, action=action, executed=executed, other_action=other)


def as_plays(histories: SubjectHistories) -> pd.DataFrame:
    """The rows with the histories' own moves, and without the payoffs of the earlier ones."""
    moves = {
        name: pd.Categorical.from_codes(getattr(histories, name), list(MOVES))
        for name in ("action", "executed", "other_action")
    }
    rows = histories.rows.drop(columns="payoff", errors="ignore")
    return rows.assign(**moves).reset_index(drop=True)

"""What an agent has learnt, now and over the course of a match."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from axelrod_ewa import checks
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, advance

if TYPE_CHECKING:
    import pandas as pd

_USUAL_MOMENTS = 500


def learnt_by(seated: SeatedAgent) -> Mapping[str, Mapping[str, float]]:
    """What the agent chooses to show or else each element of the attributes that can change."""
    state = seated.state()
    if (shown := state.learnt()) is not None:
        return shown
    return {
        name: {
            ", ".join(map(str, index)): float(value)
            for index, value in np.ndenumerate(getattr(state, name))
        }
        for name in seated.variables
    }


def watch(opening: SeatedAgent, outcomes: Sequence[int], every: int | None = None) -> pd.DataFrame:
    """Take a seeded agent through a match again. Its own move comes first in the ``outcomes``."""
    import pandas as pd

    if every is None:
        period = (opening.agent.choice_period or (1,))[0]
        every = period * max(1, -(-len(outcomes) // (period * _USUAL_MOMENTS)))
    every, seated = checks.count("every", every), opening.fresh()
    size = sum(map(len, learnt_by(seated).values())) * (len(outcomes) // every + 2)
    checks.fits_in_memory("the frame", 200.0 * size, "raise `every`")
    rows = []
    for turn, event in enumerate([NEW_MATCH, *outcomes]):
        if advance(seated.memory, event, turn < len(outcomes)) < 0:
            seated.check(seated.memory)
        if turn % every == 0 or turn == len(outcomes):
            for quantity, values in learnt_by(seated).items():
                rows += [(turn, quantity, *each) for each in values.items()]
    frame = pd.DataFrame(rows, columns=["turn", "quantity", "label", "value"])
    if seated.state().learnt() is None:
        changes = frame.groupby(["quantity", "label"]).value.transform("nunique") > 1
        frame = frame[changes.groupby(frame.quantity).transform("any")].reset_index(drop=True)
    return frame

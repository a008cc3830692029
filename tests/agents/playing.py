"""Taking an agent through given moves."""

import numpy as np

from axelrod_ewa.agents.agent import MatchAttributes
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, advance, seed_agent
from axelrod_ewa.games import as_payoffs


def shown(agent, outcomes, game="axelrod", seat=0, **told):
    """The agent after these outcomes, and its chance of C before each and after the last."""
    seated = SeatedAgent(agent, MatchAttributes(as_payoffs(game), seat, **told))
    seed_agent(seated.memory, np.uint64(1))
    chances = []
    for event in (NEW_MATCH, *outcomes):
        chances.append(advance(seated.memory, event, True))
        seated.check(seated.memory)
    return seated, chances

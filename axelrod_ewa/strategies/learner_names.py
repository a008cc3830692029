"""The package's own learners by name. They lie above the resolver, so it asks as a user would."""

from collections.abc import Callable

import axelrod_ewa as ewa
from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent


def our_agents() -> dict[str, type[Agent]]:
    """Each class by the name of its Axelrod player."""
    kinds: list[type[Agent]] = [ewa.QLearning, ewa.SPlusPlusLearning, ewa.BayesianTeaching]
    return {str(kind.player_name): kind for kind in kinds}


def agent_named(name: str) -> Agent | None:
    """The agent whose player has this name, with its defaults."""
    makers: dict[str, Callable[[], Agent]] = {
        "EWALite": ewa.LearningRule,
        "ActionEWALite": ewa.LearningRule.actions,
    }
    makers |= our_agents() | {kind.name: kind for kind in our_agents().values()}
    found = [
        make for each, make in makers.items() if checks.spelling(each) == checks.spelling(name)
    ]
    return found[0]() if found else None

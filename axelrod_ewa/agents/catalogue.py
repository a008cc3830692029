"""The package's own learning agents."""

from collections.abc import Callable

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.agents.q_learning import QLearning
from axelrod_ewa.agents.s_plus_plus.learning import SPlusPlusLearning
from axelrod_ewa.agents.teacher.teaching import BayesianTeaching


def our_agents() -> dict[str, type[Agent]]:
    """Each class by the name of its Axelrod player."""
    kinds: list[type[Agent]] = [QLearning, SPlusPlusLearning, BayesianTeaching]
    return {str(kind.player_name): kind for kind in kinds}


def agent_named(name: str) -> Agent | None:
    """The agent whose player has this name, with its defaults."""
    makers: dict[str, Callable[[], Agent]] = {
        "EWALite": LearningRule,
        "ActionEWALite": LearningRule.actions,
    }
    makers |= our_agents() | {kind.name: kind for kind in our_agents().values()}
    found = [
        make for each, make in makers.items() if checks.spelling(each) == checks.spelling(name)
    ]
    return found[0]() if found else None

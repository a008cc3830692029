"""The package's own learning agents, found by looking, so that a new one is only a new file."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache

from axelrod_ewa import agents, checks
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.ewa.rule import LearningRule


@cache
def our_agents() -> dict[str, type[Agent]]:
    """Each class by the name of its Axelrod player."""
    found = pkgutil.walk_packages(agents.__path__, f"{agents.__name__}.")
    return {
        kind.player_name: kind
        for module in found
        for kind in vars(importlib.import_module(module.name)).values()
        if isinstance(kind, type) and issubclass(kind, Agent) and kind.player_name
    }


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

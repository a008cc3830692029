"""Axelrod's players as compiled agents."""

from contextlib import suppress
from functools import partial

import axelrod as axl

from axelrod_ewa.agents.agent import Agent, given_name, with_name
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.table import ANY_MATCH, seated_table
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.compilation.compiled import NotCompilable
from axelrod_ewa.bridge.compilation.identity import is_library_class
from axelrod_ewa.bridge.compilation.programs.agents import traced_agent
from axelrod_ewa.bridge.conversion import check_plain, ready_clone, ready_table
from axelrod_ewa.bridge.families.hidden_markov import hidden_markov_agent
from axelrod_ewa.bridge.families.networks import network_agent
from axelrod_ewa.bridge.families.teams import team_agent
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.machines.tables import Table

# A table plays fastest, but one with more states takes longer to find than a program does.
_SMALL_TABLE = 1000


def compiled_agent(player: axl.Player, settings: AxelrodSettings) -> SeatedAgent:
    """The agent that plays as a clone of the player does, or else ``NotCompilable``."""
    if follows_its_rule(player):
        return settings.make_ready(player.clone())._seated()
    return _fixed_agent(player, settings)


def _fixed_agent(player: axl.Player, settings: AxelrodSettings) -> SeatedAgent:
    ready = ready_clone(player, settings)
    if is_library_class(type(player)):
        found = (
            hidden_markov_agent(ready)
            or network_agent(ready)
            or team_agent(ready, partial(_fixed_agent, settings=settings))
            or _table_or_program(player, ready, settings)
        )
    else:
        found = ready_table(player, ready, settings, settings.noise > 0).form
    return seated_table(found) if isinstance(found, Table) else SeatedAgent(found, ANY_MATCH)


def _table_or_program(
    player: axl.Player, ready: axl.Player, settings: AxelrodSettings
) -> Table | Agent:
    """Each allows for noise, so that none has to be found again."""
    check_plain(ready)
    with suppress(NotCompilable):
        return ready_table(player, ready, settings, True, _SMALL_TABLE).form
    with suppress(NotCompilable):
        return traced_agent(player, ready, settings)
    return ready_table(player, ready, settings, True).form


def rule_of(player: axl.Player) -> Agent | None:
    """The rule of a player that does no more than follow it, from scratch."""
    if not follows_its_rule(player) or player.keeps_learning:
        return None
    return with_name(player.rule, given_name(player))


def follows_its_rule(player: axl.Player) -> bool:
    """Whether it is an ``AgentPlayer``, with every method that takes part in play as it was."""
    if not isinstance(player, AgentPlayer) or not is_stochastic(player):
        return False
    shown_only = ("__repr__", "to_frame", "over_time", "plot")
    ours = {name: each for kind in AgentPlayer.__mro__[-2::-1] for name, each in vars(kind).items()}
    return all(
        getattr(type(player), name) is method
        and name not in vars(player)
        and method.__code__.co_filename.endswith("player.py")
        for name, method in ours.items()
        if hasattr(method, "__code__") and name not in shown_only
    )

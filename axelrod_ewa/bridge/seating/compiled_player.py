"""Axelrod's players in compiled form."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import axelrod as axl

from axelrod_ewa.agents.agent import Agent, given_name, with_name
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.table import seated_table
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conduct.reachable import is_library_code
from axelrod_ewa.bridge.families.networks import network_agent
from axelrod_ewa.bridge.families.stored import stored_machine, thue_morse_table
from axelrod_ewa.bridge.families.teams import team_agent, team_of
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.bridge.seating.black_box import explored
from axelrod_ewa.bridge.translating import set_up
from axelrod_ewa.bridge.translating.versions import Version, VersionFinder
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import table_of
from axelrod_ewa.translation.agent import MAX_TURNS, SeatedInPlace, SeatedProgram
from axelrod_ewa.translation.agent_tables import agent_table
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.tabulation import Tabulated

# Translating a larger team takes seconds, only to find that it has too many states.
_LARGEST_TABLED_TEAM = 12


class CompiledPlayer:
    """What plays as a clone of a player does. Each part raises ``NotCompilable`` if there is none.

    That is a learner's own rule, one of the ``families``, a program, or a black box's table.
    """

    def __init__(
        self, player: axl.Player, settings: AxelrodSettings, is_seeded: bool | None = None
    ) -> None:
        self.player, self.settings = player, settings
        self.is_seeded = is_stochastic(player) if is_seeded is None else is_seeded

    @cached_property
    def ready(self) -> axl.Player:
        """A clone that has been reset for the match."""
        return set_up.ready_clone(self.player, self.settings)

    @cached_property
    def machine(self) -> Machine | None:
        if found := stored_machine(self.ready):
            set_up.check_repeatable(self.player, self.settings)
        return found

    @cached_property
    def versions(self) -> VersionFinder:
        return VersionFinder(self.player, self.ready, self.settings, self.is_seeded)

    @cached_property
    def version(self) -> Version:
        """Its program against its own kind, which is its only one unless it ``asks``."""
        if self.settings.longest > MAX_TURNS:
            raise NotCompilable("the match is too long for a program")
        return self.versions.against(self.ready)

    @cached_property
    def ready_made(self) -> SeatedAgent | None:
        """Its agent, unless that is to be made from a program."""
        player, settings = self.player, self.settings
        if follows_its_rule(player):
            return settings.make_ready(player.clone())._seated()
        if team := team_of(player, settings):
            members = [
                CompiledPlayer(each, settings, self.is_seeded)._as_member() for each in team.members
            ]
            return SeatedInPlace(team_agent(team, members, self.is_seeded))
        if found := self._stored_table(settings.longest):
            return seated_table(found.table)
        if network := network_agent(self.ready):
            set_up.check_repeatable(player, settings)
            return SeatedInPlace(network)
        if self.is_black_box:
            return seated_table(explored(player, settings, settings.noise > 0).table)
        if not self.version.translated and not self.version.asks:
            raise NotCompilable(self.version.reason)
        return None

    def seated(
        self, version: Version, carries_over: bool = False, links: Any = None
    ) -> SeatedAgent:
        """With ``links``, even if there are none, it is a program whose cells can be read."""
        if links is None and (table := version.table_for_play(self.settings.longest)):
            return seated_table(table)
        if not version.translated:
            raise NotCompilable(version.reason)
        return SeatedProgram(version.translated.program, self.settings.longest, carries_over, links)

    def exact_table(self, is_noisy: bool) -> Tabulated:
        """For a first match. Unless ``is_noisy``, it holds only if moves are as intended."""
        if found := self._stored_table(self.settings.longest):
            return found
        if rule := rule_of(self.player):
            return agent_table(rule, self.settings, is_noisy)
        if isinstance(self.player, axl.MetaPlayer) and len(self.ready.team) > _LARGEST_TABLED_TEAM:
            raise NotCompilable("its team is too large")
        version = self.versions.against(self.ready)
        if not version.translated and self._has_opted_in:
            return explored(self.player, self.settings, is_noisy)
        if version.translated and version.asks:
            raise NotCompilable("it asks more of its opponent than its history")
        if (
            version.translated
            and version.translated.carries_over
            and type(self.player).reset is not axl.Player.reset
        ):
            raise NotCompilable("its reset keeps something from one match to the next")
        return version.exact_table(self.settings.longest, is_noisy)

    def _stored_table(self, turns: int) -> Tabulated | None:
        return (
            Tabulated(table_of(self.machine))
            if self.machine
            else thue_morse_table(self.ready, turns)
        )

    @property
    def is_black_box(self) -> bool:
        return self._has_opted_in and not self.version.translated

    @property
    def _has_opted_in(self) -> bool:
        return vars(type(self.player)).get("compilable") is True

    def _as_member(self) -> SeatedAgent:
        """A team makes its members afresh for each match, and shows them a history of their own."""
        try:
            if follows_its_rule(self.player):
                raise NotCompilable("it learns")
            if not is_library_code(type(self.player).reset):
                place = set_up.place_of(type(self.player), "reset")
                raise NotCompilable(f"{place}: a reset of its own, which a team never calls")
            if self.ready_made:
                return self.ready_made
            if self.version.asks or self.version.opponent.history.has_shown_coplays:
                raise NotCompilable("it asks more of its opponent than its moves")
            return self.seated(self.version)
        except NotCompilable as reason:
            raise NotCompilable(f"its member {self.player} does not compile: {reason}") from None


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

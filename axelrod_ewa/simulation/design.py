"""What defines a simulation. It is small, so that it travels to other processes and into files."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from axelrod_ewa import checks
from axelrod_ewa.agents.ewa.model import Model, build_model
from axelrod_ewa.agents.ewa.rule import LearningRule, checked_rule
from axelrod_ewa.games import GameLike
from axelrod_ewa.machines.files import machine_from_json, machine_to_json
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.runs.files import json_ready
from axelrod_ewa.runs.streams import resolve_seed
from axelrod_ewa.simulation.records import Timeline

# What each of a pair's random streams is for.
ROW, COLUMN, NOISE, CLOCK = range(4)

MAX_TURNS = 10_000_000
_MACHINE_SETS = ("machines", "opponent_machines")
_MAY_BE_INFINITE = ("sensitivity", "scaled_sensitivity", "belief_sensitivity")


@dataclass(frozen=True)
class Design(MatchSettings):
    turns: int
    rules: tuple[LearningRule, LearningRule]
    seed: int
    trace: int

    @classmethod
    def checked(
        cls,
        game: GameLike,
        rule: LearningRule | None,
        opponent_rule: LearningRule | None,
        turns: int,
        noise: float,
        seed: int | None,
        trace: int | None,
    ) -> Design:
        rule = LearningRule() if rule is None else checked_rule("rule", rule)
        other = rule if opponent_rule is None else checked_rule("opponent_rule", opponent_rule)
        turns = checks.count("turns", turns, 1, MAX_TURNS)
        trace = turns if trace is None else min(checks.count("trace", trace, 0), turns)
        more = {"rules": (rule, other), "seed": resolve_seed(seed), "trace": trace}
        return cls.of(game, turns, None, noise, MAX_TURNS, **more)

    @property
    def machine_counts(self) -> tuple[int, int]:
        return len(self.rules[0].machines), len(self.rules[1].machines)

    @property
    def in_lockstep(self) -> bool:
        """Whether the two players' clusters coincide, as they do if their lengths are alike."""
        return self.rules[0].cluster_range == self.rules[1].cluster_range

    @property
    def is_symmetric(self) -> bool:
        return self.payoffs.is_symmetric and self.rules[0] == self.rules[1]

    @cached_property
    def timeline(self) -> Timeline:
        lengths = [rule.cluster_range[0] for rule in self.rules]
        is_fixed = all(isinstance(rule.cluster_length, int) for rule in self.rules)
        period = math.gcd(*lengths) if is_fixed else min(lengths)
        return Timeline(self.turns, period, self.turns - self.trace)

    def models(self) -> tuple[Model, Model]:
        return build_model(self.rules[0], self.payoffs, 0), build_model(
            self.rules[1], self.payoffs, 1
        )

    def summary(self) -> dict[str, Any]:
        """Brief, yet different for different settings."""
        numbers = {name: getattr(self, name) for name in ("turns", "noise", "seed", "trace")}
        rules = [rule.as_played(self.payoffs, seat) for seat, rule in enumerate(self.rules)]
        return {"game": self.payoffs.name, "rules": rules, **numbers}

    def to_json(self) -> dict[str, Any]:
        return {**self.summary(), "rules": [_rule_to_json(rule) for rule in self.rules]}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> Design:
        rule, opponent_rule = (_rule_from_json(rule) for rule in content["rules"])
        rest = (content[name] for name in ("turns", "noise", "seed", "trace"))
        return cls.checked(content["game"], rule, opponent_rule, *rest)


def _rule_to_json(rule: LearningRule) -> dict[str, Any]:
    settings = rule.settings()
    for name in _MACHINE_SETS:
        settings[name] = settings[name] and [machine_to_json(each) for each in settings[name]]
    return json_ready(settings)


def _rule_from_json(content: dict[str, Any]) -> LearningRule:
    settings = {"payoff_units": "literal", **content}  # version 1 had no other units
    for name in _MACHINE_SETS:
        settings[name] = settings[name] and [machine_from_json(each) for each in settings[name]]
    for name in _MAY_BE_INFINITE:
        settings[name] = settings.get(name) and float(settings[name])
    return LearningRule(**settings)

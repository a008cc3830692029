"""The rules that plays are held against."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from axelrod_ewa.agents.agent import Agent, given_name
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import Payoffs
from axelrod_ewa.lab.estimation.labels import saveable_label
from axelrod_ewa.lab.strategies import as_lab_name
from axelrod_ewa.learners.ewa.rule import LearningRule
from axelrod_ewa.strategies.resolution import Resolved, Strategy, as_rule, as_table, label

Rules: TypeAlias = Strategy | Mapping[str, Strategy] | Sequence[Strategy] | None

PAPER_RULES = {"actions": LearningRule.actions(), "automata": LearningRule()}


def named_rules(rules: Rules) -> dict[str, Resolved]:
    """Strategies by name; by default, the paper's two rules."""
    if rules is None:
        return dict(PAPER_RULES)
    named: dict[str, Resolved] = {}
    if isinstance(rules, Mapping):
        named = {str(name): _resolved(rule) for name, rule in rules.items()}
    else:
        given: Any = rules if type(rules) in (list, tuple) else [rules]
        for rule in map(_resolved, given):
            if named.setdefault(name := _name(rule), rule) is not rule and not (
                isinstance(rule, Agent) and rule == named[name]
            ):
                raise InputError(f"two rules are called {reprlib.repr(name)}; name them in a dict")
    if not named:
        raise InputError("there are no rules")
    return named


def described(rules: Mapping[str, Resolved], games: Mapping[Any, Payoffs]) -> dict[str, Any]:
    """Rules and each treatment's game in words, for a result's settings."""
    return {
        "rules": {name: _name(rule) for name, rule in rules.items()},
        "game": {saveable_label(treatment): game.name for treatment, game in games.items()},
    }


def as_agent(rule: Resolved) -> Agent:
    return rule if isinstance(rule, Agent) else TableAgent(as_table(rule, None))


def _resolved(rule: Strategy) -> Resolved:
    is_papers = isinstance(rule, str) and rule in PAPER_RULES
    return PAPER_RULES[str(rule)] if is_papers else as_rule(as_lab_name(rule), noisy=True)


def _name(rule: Resolved) -> str:
    if name := given_name(rule):
        return name
    if type(rule) is LearningRule:
        kind = "actions" if rule.machines == PAPER_RULES["actions"].machines else "automata"
        return f"{kind}({rule.describe(PAPER_RULES[kind])})".removesuffix("()")
    if isinstance(rule, Agent):
        return f"{rule.name}({rule.describe()})".removesuffix("()")
    return str(label(rule))

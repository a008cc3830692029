"""The learning rules that plays are held against."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from axelrod_ewa.agents.ewa.rule import LearningRule, checked_rule

Rules: TypeAlias = LearningRule | Mapping[str, LearningRule] | Sequence[LearningRule] | None

PAPER_RULES = {"actions": LearningRule.actions(), "automata": LearningRule()}


def named_rules(rules: Rules) -> dict[str, LearningRule]:
    """Rules by name; by default, the paper's two."""
    if rules is None:
        return dict(PAPER_RULES)
    if not isinstance(rules, Mapping):
        listed: Sequence[Any] = rules if isinstance(rules, list | tuple) else [rules]
        rules = {_name(checked_rule("each rule", rule)): rule for rule in listed}
    if not rules:
        raise ValueError("there are no rules")
    return {str(name): checked_rule("each rule", rule) for name, rule in rules.items()}


def _name(rule: LearningRule) -> str:
    kind = "actions" if rule.machines == PAPER_RULES["actions"].machines else "automata"
    return f"{kind}({rule.describe(PAPER_RULES[kind])})".removesuffix("()")

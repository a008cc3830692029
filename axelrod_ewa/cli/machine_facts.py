"""What ``axelrod-ewa inspect`` says of a machine."""

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import axelrod_ewa as ewa
from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.machines.notation import MOVES
from axelrod_ewa.machines.tables import NoTableError
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.strategies.resolution import as_machine, as_table

_LISTED_STATES = 100
_LISTS_OF_STATES = ("sinks", "reachable_sinks", "unreachable")


def facts_of(machine: ewa.Machine) -> dict[str, Any]:
    return {
        "name": machine.name,
        "kind": machine.kind,
        "states": machine.n_states,
        "minimal_states": machine.minimised().n_states,
        "complexity": machine.complexity,
        "sinks": machine.sinks(),
        "reachable_sinks": machine.reachable_sinks(),
        "closed_groups": machine.closed_groups(),
        "unreachable": sorted(set(range(machine.n_states)) - set(machine.reachable_states())),
        "training": machine.training,
        "definition": machine.definition(),
    }


def match_facts(machine: ewa.Machine, name: str, match: dict[str, Any]) -> dict[str, Any]:
    settings = MatchSettings.of(**match)
    opponent = as_table(name, settings.from_seat(1))
    own, other = ewa.expected_payoffs(machine, opponent, **match)
    absorbed = ewa.absorption(machine, opponent, **match)
    facts: dict[str, Any] = {
        "payoff": own,
        "opponent_payoff": other,
        "best_possible_payoff": ewa.best_response(opponent, **match, seat="row").payoff,
        "chance_of_a_sink": absorbed.chance,
        "mean_turn_of_a_sink": absorbed.mean_turn if absorbed.chance else None,
    }
    if opponent.is_deterministic:
        # Without noise, a player may have a table and yet too many states to allow for noise.
        with suppress(NoTableError):
            moves = machine.distinguishing_moves(as_machine(name, settings))
            facts |= {"equivalent": moves is None, "distinguishing_moves": moves}
    return facts


def as_text(
    machine: ewa.Machine, facts: Mapping[str, Any], explanation: ewa.Explanation | None
) -> str:
    shown = {name: value for name, value in facts.items() if name != "definition"}
    shown |= {name: _states(facts[name]) for name in _LISTS_OF_STATES}
    shown["closed_groups"] = "; ".join(map(_states, facts["closed_groups"]))
    explained = [str(explanation), ""] if explanation else []
    return "\n".join([*_lines(shown), "", *explained, *_transition_table(machine)])


def _states(states: list[int]) -> str:
    """A bare number would read as a count."""
    return f"state{'s' * (len(states) > 1)} {_value(states)}" if states else "none"


def _lines(facts: Mapping[str, Any], indent: str = "") -> list[str]:
    lines = []
    for name, value in facts.items():
        heading = indent + name.replace("_", " ")
        if isinstance(value, Mapping):
            lines += [heading, *_lines(value, indent + "  ")]
        elif value is not None:
            lines.append(f"{heading:<23} {textwrap.shorten(_value(value), 200, placeholder=' …')}")
    return lines


def _value(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _transition_table(machine: ewa.Machine) -> list[str]:
    seen = OUTCOMES if machine.reads_own_move else MOVES
    reads = "its own move, then the opponent's" if machine.reads_own_move else "the opponent's move"
    lines = [
        f"It starts in state {machine.start} and plays {MOVES[machine.first_move]}. After {reads}:",
        "state" + "".join(f"{each:>16}" for each in seen),
    ]
    for state in range(min(machine.n_states, _LISTED_STATES)):
        steps = zip(seen, machine.targets[state], machine.replies[state], strict=False)
        cells = (f"to {target}, play {MOVES[reply]}" for _, target, reply in steps)
        lines.append(f"{state:5}" + "".join(f"{cell:>16}" for cell in cells))
    return lines + ["  …  --json lists every state"] * (machine.n_states > _LISTED_STATES)

"""A machine as the states and arrows of a diagram, and as Graphviz's DOT."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.machines.notation import MOVES
from axelrod_ewa.plots.graph import Arrow, Graph, State

if TYPE_CHECKING:
    from axelrod_ewa.machines.machine import Machine


def graph_of(machine: Machine) -> Graph:
    sinks, reachable = set(machine.sinks()), set(machine.reachable_states())
    states, arrows = [], []
    for state in range(machine.n_states):
        move = MOVES[machine.outputs[state]] if machine.outputs else ""
        states.append(State(move, state in sinks, state in reachable, state))
        outcomes_of = defaultdict(list)
        for outcome, step in enumerate(
            zip(machine.targets[state], machine.replies[state], strict=True)
        ):
            outcomes_of[step].append(outcome)
        for (target, reply), outcomes in outcomes_of.items():
            seen = "".join(sorted({MOVES[outcome % 2] for outcome in outcomes}))
            label = _condition(outcomes, seen) + ("" if move else f"/{MOVES[reply]}")
            arrows.append(Arrow(state, target, seen, label))
    opening = "start" if machine.outputs else f"start/{MOVES[machine.first_move]}"
    return Graph(states, arrows, machine.start, opening)


def _condition(outcomes: list[int], seen: str) -> str:
    """The opponent's move alone if that decides, or else outcomes, own move first."""
    if len(outcomes) == 4:
        return "any"
    if len(outcomes) == 2 and len(seen) == 1:
        return seen
    return ",".join(OUTCOMES[outcome] for outcome in outcomes)


def to_dot(machine: Machine) -> str:
    graph = graph_of(machine)
    lines = ["rankdir=LR", "node [shape=circle]", f'start [shape=none, label="{graph.opening}"]']
    if machine.name:
        lines.append(f"label={_quoted(machine.name)}")
    for number, state in enumerate(graph.states):
        marks = ", peripheries=2" * state.sink + ", style=dashed, color=gray" * (
            not state.reachable
        )
        label = f"{number}: {state.move}" if state.move else number
        lines.append(f'{number} [label="{label}"{marks}]')
    lines.append(f"start -> {graph.start}")
    lines += [f'{each.source} -> {each.target} [label="{each.label}"]' for each in graph.arrows]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

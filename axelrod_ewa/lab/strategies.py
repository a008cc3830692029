"""The strategies among which subjects are taken to choose."""

from collections.abc import Mapping
from typing import TypeAlias

from axelrod_ewa import checks
from axelrod_ewa.machines.literature import LAB_STRATEGIES
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.strategies import resolution

Strategies: TypeAlias = Mapping[str, resolution.Strategy] | resolution.Strategies

MAX_STRATEGIES = 5000


def named_strategies(strategies: Strategies | None) -> dict[str, Machine]:
    """Machines by name, from a mapping or a list of strategies; by default, the literature's 20."""
    if strategies is None:
        return dict(LAB_STRATEGIES)
    if isinstance(strategies, Mapping):
        pairs = [(str(name), _machine(each)) for name, each in strategies.items()]
    else:
        machines = map(_machine, resolution.listed("strategies", strategies))
        pairs = [(each.name or each.fingerprint, each) for each in machines]
    checks.count("the number of strategies", len(pairs), 1, MAX_STRATEGIES)
    if len(dict(pairs)) < len(pairs):
        raise ValueError("two strategies have the same name")
    return dict(pairs)


def _machine(strategy: resolution.Strategy) -> Machine:
    """Subjects tremble, so namesakes that part only after a slip must be told apart."""
    if not isinstance(strategy, str):
        return resolution.as_machine(strategy)
    if strategy != "GRIM" and checks.spelling(strategy) == "grim":
        raise ValueError(
            f"{strategy!r} is ambiguous for subjects, who tremble: write 'GRIM' for the strategy "
            "that either player's defection sets off, or 'paper:Grim' if only the partner's does"
        )
    return resolution.as_machine(resolution.resolve(strategy, noisy=True))

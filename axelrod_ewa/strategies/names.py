"""The names that need no Axelrod, and those among them that two strategies share."""

from typing import TypeGuard

from axelrod_ewa import checks
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import MACHINES, prefixed_machine, refuse_shared_name

# Opponents that only a trainer takes, since they follow from the machine in training.
OWN_OPPONENTS = ("own-copy", "own-best-response")
_BY_SPELLING = {checks.spelling(name): MACHINES[name] for name in reversed(MACHINES)}
# Axelrod's classes that share a name with one of the paper's machines.
NAMESAKES = (
    "TitForTat",
    "SuspiciousTitForTat",
    "AntiTitForTat",
    "Bully",
    "Alternator",
    "WinStayLoseShift",
)


def machine_named(name: str, noisy: bool) -> Machine | None:
    """The machine with this name, if it is one of these. See ``resolve`` for ``noisy``."""
    if machine := prefixed_machine(name):
        return machine
    if name.casefold() == "winstayloseshift":  # as one word, it is Axelrod's class
        return None
    if noisy:
        refuse_shared_name(name)
    return MACHINES.get(name) or _BY_SPELLING.get(checks.spelling(name))


def axelrod_namesake(name: str) -> str | None:
    """The class in Axelrod that has this name too."""
    spelled = checks.spelling(name)
    return next((each for each in NAMESAKES if checks.spelling(each) == spelled), None)


def is_own_opponent(entry: object) -> TypeGuard[str]:
    return isinstance(entry, str) and checks.spelling(entry) in map(checks.spelling, OWN_OPPONENTS)

"""The names that need no Axelrod: the paper's 26 machines and the lab literature's 20.

Letter case and punctuation do not count, except in the two names that ``_EXACT`` sets apart.
"""

from dataclasses import replace
from typing import TypeGuard

from axelrod_ewa import checks
from axelrod_ewa.machines.literature import LAB_STRATEGIES
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_NAMES

# Nowak and Sigmund's name for the Win-Stay Lose-Shift that reads its own last move.
_PAVLOV = replace(LAB_STRATEGIES["WSLS"], name="Pavlov")
# Opponents that only a trainer takes, since they follow from the machine in training.
OWN_OPPONENTS = ("own-copy", "own-best-response")
MACHINES = PAPER_NAMES | LAB_STRATEGIES | {"Pavlov": _PAVLOV}
_BY_SPELLING = {checks.spelling(name): MACHINES[name] for name in reversed(MACHINES)}
# Each is spelled as one of the paper's machines is, and is another strategy: the lab's, Axelrod's.
_EXACT = {"GRIM": LAB_STRATEGIES["GRIM"], "WinStayLoseShift": None}

# Axelrod's classes that share a name with one of the paper's machines, and whether the two also
# play alike under noise. Those that do not read their own move as it was carried out.
NAMESAKES = {
    "TitForTat": True,
    "SuspiciousTitForTat": True,
    "AntiTitForTat": True,
    "Bully": True,
    "Alternator": False,
    "WinStayLoseShift": False,
}


def machine_named(name: str, noisy: bool) -> Machine | None:
    """The machine with this name, if it is one of these. See ``resolve`` for ``noisy``."""
    if name in _EXACT:
        return _EXACT[name]
    machine = MACHINES.get(name) or _BY_SPELLING.get(checks.spelling(name))
    namesake = axelrod_namesake(name)
    if machine and noisy and namesake and not NAMESAKES[namesake]:
        raise ValueError(
            f"{name!r} is ambiguous where moves can slip, as Axelrod's player reads its own slips "
            "and the paper's machine does not; "
            f"write 'axelrod:{namesake}' or 'paper:{machine.name}'"
        )
    return machine


def axelrod_namesake(name: str) -> str | None:
    """The class in Axelrod that has this name too."""
    spelled = checks.spelling(name)
    return next((each for each in NAMESAKES if checks.spelling(each) == spelled), None)


def is_own_opponent(entry: object) -> TypeGuard[str]:
    return isinstance(entry, str) and checks.spelling(entry) in map(checks.spelling, OWN_OPPONENTS)

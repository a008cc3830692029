"""Ioannou and Romero's 26 machines of one and two states, by number and by familiar name."""

from axelrod_ewa import checks
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.notation import MOVES

# The first move, then the reply to CC, CD, DC and DD, in the paper's order. Its Figure 3 is not
# in the text that we have, so the order is reconstructed from what the text says of each number.
_CODES = """
    C:CCCC D:DDDD D:CCCC D:CCCD C:CDCC D:CDCC C:CDCD D:CDCD D:CCDC C:CDDC D:CDDC C:CDDD C:DCCC
    D:DCCC C:DCCD D:DCCD C:DDCC D:DDCC C:DDCD D:DDCD C:DCDC D:DCDC C:DCDD C:DDDC D:DDDC C:DDDD
"""
_FAMILIAR_NAMES = {
    "C:CCCC": "All-C",
    "D:DDDD": "All-D",
    "C:CDCD": "Tit-for-Tat",
    "D:CDCD": "Suspicious Tit-for-Tat",
    "C:CDDC": "Win-Stay Lose-Shift",
    "D:CDDC": "Suspicious Win-Stay Lose-Shift",
    "C:CDDD": "Grim",
    "C:DDCC": "Alternator",
    "D:DDCC": "Suspicious Alternator",
    "C:DCDC": "Anti-Tit-for-Tat",
    "D:DCDC": "Bully",
}


def _decode(code: str) -> Machine:
    first, *replies = (MOVES.index(letter) for letter in code.replace(":", ""))
    name = _FAMILIAR_NAMES.get(code, code)
    return Machine.moore(MOVES, [replies[:2], replies[2:]], first, name).minimised()


PAPER_MACHINES = tuple(_decode(code) for code in _CODES.split())
PAPER_NAMES = dict(zip(_CODES.split(), PAPER_MACHINES, strict=True))
PAPER_NAMES |= {familiar: PAPER_NAMES[code] for code, familiar in _FAMILIAR_NAMES.items()}


def named_machine(name: str | int) -> Machine:
    """Look up one of Ioannou and Romero's 26 machines of one and two states.

    Parameters
    ----------
    name : str or int
        The machine's number in the paper, from 1 to 26; a familiar name, such as ``"Tit-for-Tat"``,
        ``"Grim"``, ``"Win-Stay Lose-Shift"`` or ``"All-D"``; or a code such as ``"C:CDDD"``, which
        gives the first move and then the replies to CC, CD, DC and DD, own move first.

    Returns
    -------
    Machine
        A minimal Moore machine.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> ewa.named_machine("Grim") == ewa.named_machine(12) == ewa.named_machine("C:CDDD")
    True
    """
    if not isinstance(name, str):
        return PAPER_MACHINES[checks.count("a machine's number", name, 1, len(PAPER_MACHINES)) - 1]
    return PAPER_NAMES[checks.option("machine", name, PAPER_NAMES)]

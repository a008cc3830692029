"""The 20 strategies of the literature on strategy frequencies, under their usual names.

The set is Fudenberg, Rand and Dreber's (2012). Rows of 2 read the partner's move; rows of 4 read
CC, CD, DC, DD.
"""

from axelrod_ewa.machines.machine import Machine

_TABLES = {
    "ALLC": ("C", [[0, 0]]),
    "ALLD": ("D", [[0, 0]]),
    "TFT": ("CD", [[0, 1], [0, 1]]),
    "TF2T": ("CCD", [[0, 1], [0, 2], [0, 2]]),
    "TF3T": ("CCCD", [[0, 1], [0, 2], [0, 3], [0, 3]]),
    "T2FT": ("CDD", [[0, 1], [2, 1], [0, 1]]),
    "T2F2T": ("CCDD", [[0, 1], [0, 2], [3, 2], [0, 1]]),
    "GRIM": ("CD", [[0, 1, 1, 1], [1, 1]]),
    "GRIM2": ("CCD", [[0, 1, 1, 1], [0, 2, 2, 2], [2, 2]]),
    "GRIM3": ("CCCD", [[0, 1, 1, 1], [0, 2, 2, 2], [0, 3, 3, 3], [3, 3]]),
    "WSLS": ("CD", [[0, 1, 1, 0], [0, 1, 1, 0]]),
    # After: two good rounds; a miss; one CC; one DD; two DDs.
    "WSLS2": ("CDDDC", [[0, 1, 1, 3], [2, 1, 1, 3], [0, 1, 1, 3], [0, 1, 1, 4], [0, 1, 1, 4]]),
    "T2": ("CDD", [[0, 1, 1, 1], [2, 2], [0, 0]]),
    "CTOD": ("CD", [[1, 1], [1, 1]]),
    "DCALT": ("DC", [[1, 1], [0, 0]]),
}


def _opening_with_d(name: str) -> Machine:
    """A strategy as it is, first round counted, but for a first move of D."""
    outputs, rows = _TABLES[name]
    return Machine.moore(outputs + "D", [*rows, rows[0]], len(rows), f"D{name}").minimised()


LAB_STRATEGIES = {name: Machine.moore(*table, name=name) for name, table in _TABLES.items()} | {
    f"D{name}": _opening_with_d(name) for name in ("TFT", "TF2T", "TF3T", "GRIM2", "GRIM3")
}

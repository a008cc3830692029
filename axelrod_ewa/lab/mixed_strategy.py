"""A strategy that leaves some of its moves to chance."""

import hashlib
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

_MEMORY_ONE = ((1, 2, 3, 4),) * 5


@dataclass(frozen=True)
class MixedStrategy:
    """A strategy for ``strategy_frequencies``, whose chances of C are given or estimated.

    Parameters
    ----------
    chances : list of float or str
        Each state's chance of C. A word stands for a chance to estimate, and states with the same
        word share one. Subjects tremble only where the chance is 0 or 1. Without ``transitions``
        there are five: in the first period, and after CC, CD, DC and DD, own move first.
    transitions : list of lists of int, optional
        For each state, the next one after CC, CD, DC and DD. A supergame starts in state 0.
    name : str, optional
        Its name in the results. By default it is named after its chances.

    Examples
    --------
    This subject answers four defections, and forgives one of them.

    >>> import pandas as pd
    >>> import axelrod_ewa as ewa
    >>> moves = {"action": list("CDDCD"), "other_action": list("DDDDD")}
    >>> plays = ewa.read_plays(pd.DataFrame({"subject": 1, "period": range(1, 6), **moves}))
    >>> generous = ewa.MixedStrategy([1, 1, "forgiveness", 1, "forgiveness"], name="GTFT")
    >>> ewa.strategy_frequencies(plays, [generous]).parameters.round(3).to_dict()
    {'GTFT': 1.0, 'tremble': 0.0, 'GTFT forgiveness': 0.25}
    """

    chances: Sequence[float | str]
    transitions: Sequence[Sequence[int]] = _MEMORY_ONE
    name: str = ""

    def __post_init__(self) -> None:
        chances = tuple(map(_chance, _checked_list("chances", self.chances)))
        rows = [
            _checked_list("each row", row) for row in _checked_list("transitions", self.transitions)
        ]
        if self.transitions is _MEMORY_ONE and len(chances) != 5:
            raise InputError(
                f"there are {len(chances)} chances; give five, for the first period and for after "
                "CC, CD, DC and DD, or give transitions"
            )
        if not rows or [len(row) for row in rows] != [4] * len(chances):
            raise InputError("transitions needs a row for each chance, with 4 states in each")
        transitions = tuple(
            tuple(checks.count("each next state", state, 0, len(rows) - 1) for state in row)
            for row in rows
        )
        name = self.name or ",".join(c if isinstance(c, str) else f"{c:g}" for c in chances)
        vars(self).update(chances=chances, transitions=transitions, name=str(name))

    @property
    def fingerprint(self) -> str:
        """A short digest of the chances and transitions."""
        return hashlib.sha256(repr((self.chances, self.transitions)).encode()).hexdigest()[:12]


def _checked_list(name: str, values: Any) -> list[Any]:
    if isinstance(values, str | dict) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, not {reprlib.repr(values)}")
    return list(values)


def _chance(value: object) -> float | str:
    if not isinstance(value, str):
        return checks.probability("each chance", value)
    if not value[:1].isalpha():
        raise InputError(f"a chance is a number, or a word if it is to be estimated; not {value!r}")
    return value


# Breitmoser's Semi-Grim.
SGRIM = MixedStrategy([1, "chance", 0], [[0, 1, 1, 2]] * 3, "SGRIM")

"""The record of what a strategy does with unknown numbers, which becomes its program."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any, NoReturn

from axelrod_ewa.bridge.compilation.programs import program as op
from axelrod_ewa.bridge.compilation.programs.unknowns import NUMBER_TYPES, Unknown, is_whole
from axelrod_ewa.bridge.compilation.views import Interruption

_LARGEST_WHOLE = 2**31


class Recorder:
    """Writes a program, one path through a turn at a time.

    A path follows the ``answers`` to its tests, and is new from the last of them on. It passes
    each further test, and leaves the path that fails it in ``forks``.
    """

    def __init__(self) -> None:
        self.instructions: list[list[int]] = []
        self.values = [0.0]
        self.depth: float = 0
        self.forks: list[tuple[list[bool], int]] = []
        self.refusal: str | None = None
        self.needed: int | None = None  # the slot whose exact value was needed, if that is why
        self.types_needed: set[int] = set()  # slots of which it matters whether they are NumPy's
        self.negations: dict[int, int] = {}  # from the slot of a whole number negated, to its own
        self._slots: dict[Hashable, int] = {}
        self._operands: dict[int, tuple[int, int]] = {}
        self.begin([])

    def begin(self, answers: list[bool]) -> None:
        self._answers, self._given = answers, list[bool]()
        self._computed: set[int] = set()
        self._tested: dict[tuple[int, int, int], bool] = {}
        self.bounds: dict[int, tuple[float, float]] = {op.TURNS_PLAYED: (0, math.inf)}

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or reason
        raise Interruption

    def slot(self, key: Hashable, value: float = 0.0) -> int:
        if key not in self._slots:
            self._slots[key] = len(self.values)
            self.values.append(value)
        return self._slots[key]

    def slot_of(self, number: Any) -> int:
        if type(number) is Unknown:
            if not number.offset:
                return number.slot
            return self.compute(op.ADD, Unknown(self, number.slot), number.offset).slot
        if type(number) not in NUMBER_TYPES or (is_whole(number) and abs(number) > _LARGEST_WHOLE):
            self.refuse(f"it computes with {number!r}")
        return self.slot(float(number).hex(), float(number))

    def sources(self, slot: int) -> set[int]:
        """The slot, and all from which its value is computed."""
        return {slot}.union(*map(self.sources, self._operands.get(slot, ())))

    def need_types(self, *numbers: Any) -> None:
        """Note that these were taken for Python's numbers, as all their sources must then be."""
        for each in numbers:
            if type(each) is Unknown and not each.numpy:
                self.types_needed |= self.sources(each.slot)

    def write(self, operation: int, target: int = 0, left: int = 0, right: int = 0) -> None:
        if len(self._given) >= len(self._answers):
            self.instructions.append([operation, target, left, right])

    def compute(self, operation: int, left: Any, right: Any = 0, whole: bool = False) -> Unknown:
        operands = self.slot_of(left), self.slot_of(right)
        occasion = len(self._computed) if operation >= op.DRAW_FRACTION else None
        slot = self.slot((operation, *operands, occasion))
        if slot not in self._computed:
            self._computed.add(slot)
            self._operands[slot] = operands
            self.write(operation, slot, *operands)
        return Unknown(self, slot, whole)

    def test(self, operation: int, left: Any, right: Any) -> bool:
        question = operation, self.slot_of(left), self.slot_of(right)
        if question not in self._tested:
            if len(self._given) < len(self._answers):
                answer = self._answers[len(self._given)]
            else:
                answer = True
                self.forks.append(([*self._given, False], len(self.instructions)))
                self.write(operation, 0, *question[1:])
            self._given.append(answer)
            self._tested[question] = answer
        return self._tested[question]

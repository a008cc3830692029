"""Numbers whose value is known only in play."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from axelrod_ewa.bridge.compilation.programs import program as op

if TYPE_CHECKING:
    from axelrod_ewa.bridge.compilation.programs.recording import Recorder

# Their arithmetic is that of a float64, for whole numbers of a modest size.
WHOLE_TYPES = (bool, int, np.int64)
NUMBER_TYPES = (*WHOLE_TYPES, float, np.float64)
_MAX_CASES = 64
_ANY = (-math.inf, math.inf)
_OPERATORS: dict[np.ufunc, Callable[[Any, Any], Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}


def is_whole(number: Any) -> bool:
    return number.whole if type(number) is Unknown else type(number) in WHOLE_TYPES


def is_numpy(number: Any) -> bool:
    return number.numpy if type(number) is Unknown else isinstance(number, np.generic)


def _as_numpy(number: Any) -> Any:
    if type(number) is not Unknown:
        return np.asarray(number)[()]
    return Unknown(number.recorder, number.slot, number.whole, number.offset, numpy=True)


class Unknown:
    """A number that is known only in play. Comparing it forks the path.

    A ``whole`` one is an integer for certain: its slot's value plus an ``offset``. The path keeps
    bounds on such slots, which rule out most of the paths that no match can take. A ``numpy``
    one is certainly one of NumPy's numbers, such as a payoff, which divide by zero with no error.
    """

    __slots__ = ("numpy", "offset", "recorder", "slot", "whole")

    def __init__(
        self,
        recorder: Recorder,
        slot: int,
        whole: bool = False,
        offset: int = 0,
        numpy: bool = False,
    ) -> None:
        self.recorder, self.slot, self.whole, self.offset = recorder, slot, whole, offset
        self.numpy = numpy

    @property
    def bounds(self) -> tuple[float, float]:
        if self.slot in self.recorder.negations:
            low, high = (-self).bounds
            return -high, -low
        low, high = self.recorder.bounds.get(self.slot, _ANY)
        return low + self.offset, high + self.offset

    def within(self, low: float, high: float) -> Unknown:
        """Note bounds that hold on this path."""
        if self.slot in self.recorder.negations:
            (-self).within(-high, -low)
        else:
            known = self.bounds
            narrowed = max(low, known[0]) - self.offset, min(high, known[1]) - self.offset
            self.recorder.bounds[self.slot] = narrowed
        return self

    def _is_below(self, limit: float) -> bool:
        """For a whole number, and a limit that is whole or infinite."""
        low, high = self.bounds
        if high < limit or low >= limit or math.isinf(limit):
            return low < limit
        below = self.recorder.test(op.IF_LESS, self - self.offset, limit - self.offset)
        self.within(*((low, limit - 1) if below else (limit, high)))
        return below

    def _has_bounds_for(self, other: Any) -> bool:
        return self.whole and type(other) in NUMBER_TYPES and not math.isnan(other)

    def _shares_slot(self, other: Any) -> bool:
        return self.whole and type(other) is Unknown and other.whole and other.slot == self.slot

    def __lt__(self, other: Any) -> bool:
        if self._has_bounds_for(other):
            return self._is_below(float(np.ceil(float(other))))
        if self._shares_slot(other):
            return bool(self.offset < other.offset)
        return self.recorder.test(op.IF_LESS, self, other)

    def __gt__(self, other: Any) -> bool:
        if self._has_bounds_for(other):
            return not self._is_below(float(np.floor(float(other))) + 1)
        if self._shares_slot(other):
            return bool(self.offset > other.offset)
        return self.recorder.test(op.IF_LESS, other, self)

    def __le__(self, other: Any) -> bool:
        if self._has_bounds_for(other) or self._shares_slot(other):
            return not self > other
        return self.recorder.test(op.IF_AT_MOST, self, other)

    def __ge__(self, other: Any) -> bool:
        if self._has_bounds_for(other) or self._shares_slot(other):
            return not self < other
        return self.recorder.test(op.IF_AT_MOST, other, self)

    def __eq__(self, other: object) -> bool:
        if other is None or isinstance(other, str):
            return False
        if self._has_bounds_for(other) or self._shares_slot(other):
            return self >= other and self <= other
        return self.recorder.test(op.IF_EQUAL, self, other)

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        low, high = self.bounds
        if not self.whole or high - low > _MAX_CASES:
            self._needs_value()
        return next(case for case in range(int(low), int(high) + 1) if self <= case)

    def __hash__(self) -> int:
        return hash(self.__index__())

    def __add__(self, other: Any) -> Any:
        if self.whole and type(other) in WHOLE_TYPES:
            return Unknown(self.recorder, self.slot, True, self.offset + int(other))
        return _arithmetic(op.ADD, self, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if self._shares_slot(other):
            return self.offset - other.offset
        if self.whole and type(other) in WHOLE_TYPES:
            return self + -int(other)
        return _arithmetic(op.SUBTRACT, self, other)

    def __rsub__(self, other: Any) -> Any:
        if self.whole and type(other) in WHOLE_TYPES:
            return -self + other
        if self.whole and type(other) is float and math.isinf(other):
            return other  # the turns left in a match of unknown length
        return _arithmetic(op.SUBTRACT, other, self)

    def __neg__(self) -> Any:
        if not self.whole:
            return _arithmetic(op.MULTIPLY, self, -1)
        if (slot := self.recorder.negations.get(self.slot)) is None:
            slot = self.recorder.compute(op.SUBTRACT, 0, self - self.offset).slot
            self.recorder.negations[slot] = self.slot
        return Unknown(self.recorder, slot, True, -self.offset)

    def __abs__(self) -> Unknown:
        return self.recorder.compute(op.ABSOLUTE, self, whole=self.whole)

    def truncated(self) -> Unknown:
        if self.whole:
            return Unknown(self.recorder, self.slot, True, self.offset)
        return self.recorder.compute(op.TRUNCATE, self, whole=True)

    def _needs_value(self, *_: Any) -> NoReturn:
        self.recorder.needed = self.slot
        self.recorder.refuse("it needs the exact value of a count")

    def __array_ufunc__(self, function: np.ufunc, _: str, *operands: Any) -> Any:
        """NumPy's functions, and the operators of its numbers."""
        if function is np.sqrt:
            return _as_numpy(self.recorder.compute(op.ROOT, self))
        if function is np.floor:
            return _as_numpy(self) // 1.0
        plain = [_as_numpy(each) for each in operands]
        if function not in _OPERATORS or not {*map(type, plain)} <= {Unknown, *NUMBER_TYPES}:
            self.recorder.refuse(f"it applies {function.__name__} to a count")
        return _OPERATORS[function](
            *(each if type(each) is Unknown else each.item() for each in plain)
        )

    __float__ = __int__ = __round__ = __repr__ = __format__ = __reduce_ex__ = _needs_value


def _arithmetic(operation: int, left: Any, right: Any) -> Any:
    recorder = (left if type(left) is Unknown else right).recorder
    whole = is_whole(left) and is_whole(right) and operation not in (op.DIVIDE, op.POWER)
    divides = operation in (op.DIVIDE, op.FLOOR_DIVIDE, op.MODULO)
    if divides and not is_numpy(left) and not is_numpy(right) and right == 0:
        recorder.need_types(left, right)
        raise ZeroDivisionError
    if divides and whole and right == 0:
        return 0  # as NumPy's integers have it
    result = recorder.compute(operation, left, right, whole)
    if whole and operation != op.SUBTRACT and all(_lowest(each) >= 0 for each in (left, right)):
        is_remainder = operation == op.MODULO and type(right) is int
        result.within(0, right - 1 if is_remainder else math.inf)
    return result


def _lowest(number: Any) -> float:
    return number.bounds[0] if type(number) is Unknown else number


def least(left: Any, right: Any) -> Any:
    """``min`` of whole numbers. It forks the path only where that teaches it about the turn."""
    unknown = [each for each in (left, right) if type(each) is Unknown]
    if all(each.slot == op.TURNS_PLAYED for each in unknown):
        return min(left, right)
    return unknown[0].recorder.compute(op.MINIMUM, left, right, whole=True)


def _operator(operation: int, reflected: bool) -> Callable[[Unknown, Any], Unknown]:
    if reflected:
        return lambda self, other: _arithmetic(operation, other, self)
    return lambda self, other: _arithmetic(operation, self, other)


def _keeping_numpy(operate: Callable[..., Any]) -> Callable[..., Any]:
    def typed(*operands: Any) -> Any:
        result = operate(*operands)
        return _as_numpy(result) if any(map(is_numpy, operands)) else result

    return typed


for _name in ("__add__", "__radd__", "__sub__", "__rsub__", "__neg__", "__abs__"):
    setattr(Unknown, _name, _keeping_numpy(getattr(Unknown, _name)))
for _name, _operation in {
    "mul": op.MULTIPLY,
    "truediv": op.DIVIDE,
    "floordiv": op.FLOOR_DIVIDE,
    "mod": op.MODULO,
    "pow": op.POWER,
}.items():
    setattr(Unknown, f"__r{_name}__", _keeping_numpy(_operator(_operation, reflected=True)))
    setattr(Unknown, f"__{_name}__", _keeping_numpy(_operator(_operation, reflected=False)))

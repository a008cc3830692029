"""Arithmetic, comparisons and truth."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial, reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
    calls,
    flow,
    folding,
    lowering,
    mutation,
    prelude,
    sequences,
    windows,
)
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Cases,
    Count,
    Draw,
    Items,
    Lazy,
    Primitive,
    Slot,
    Special,
    Test,
    Value,
    Window,
    is_same,
)
from axelrod_ewa.translation.running.pure_functions import IN_ARRAYS, NUMBER_KINDS, PURE_FUNCTIONS

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

Function = Callable[..., Any]

_ARITHMETIC: dict[Function, int] = {
    operator.add: op.ADD,
    operator.sub: op.SUBTRACT,
    operator.mul: op.MULTIPLY,
    operator.truediv: op.DIVIDE,
    operator.floordiv: op.FLOOR_DIVIDE,
    operator.mod: op.MODULO,
    operator.pow: op.POWER,
}
_MIRRORED: dict[Function, Function] = {operator.lt: operator.gt, operator.le: operator.ge}
_MIRRORED |= {after: before for before, after in _MIRRORED.items()} | {operator.eq: operator.eq}
_LARGEST_OFFSET = 2**40
_NOT_ARRAYS = *range(op.TEXT, op.VECTOR), *range(op.SET, op.DEFAULT_DICT + 1)


def _is_number(value: Any) -> bool:
    kind = lowering.kind_of(value)
    return kind is not None and kind < op.OBJECT


def _kind_of_result(*operands: Any) -> int | None:
    kinds = [lowering.kind_of(each) or 0 for each in operands]
    return reduce(operator.or_, kinds, op.INT) if all(map(_is_number, operands)) else None


def _is_sequence(value: Any) -> bool:
    return op.TEXT <= (lowering.kind_of(value) or 0) <= op.LIST


def _need_cases(*values: Any) -> bool:
    """Whether a cell would lose what is known of a value that is one of several."""
    return any(isinstance(each, Cases) and not lowering.is_scalar(each) for each in values)


def number_cell(t: Translation, value: Any) -> int:
    if not lowering.is_scalar(value) or isinstance(value, str):
        raise t.refusal(f"arithmetic on {described(value)}")
    return lowering.cell_of(t, value)


def described(value: Any) -> str:
    if type(value) is np.ndarray:
        return f"a NumPy array of {value.size:,} {value.dtype}"
    return value.description if isinstance(value, Value) else f"a {type(value).__name__}"


def computed(
    t: Translation, operation: int, first: int, second: int, kind: int | None, third: int = 0
) -> Slot:
    """The result of an instruction, which this path may already have worked out."""
    versions = (t.stores_to.get(each) for each in (first, second, third))
    key = operation, first, second, third, *versions
    if key not in t.path.facts:
        t.path.facts[key] = t.compute(operation, first, second, third, kind=kind)
    return t.path.facts[key]


def binary(t: Translation, function: Function, left: Any, right: Any) -> Any:
    if (result := folding.fold(t, function, left, right, new=True)) is not UNFOLDED:
        return result
    left, right = flow.narrowed(t, left), flow.narrowed(t, right)
    if _need_cases(left, right):
        return folding.by_cases(t, lambda t, *both: binary(t, function, *both), left, right)
    if arrays.dimensions(left) or arrays.dimensions(right):
        return arrays.mapped(t, _on_items(t, function, right), left, right)
    if (result := _on_count(t, function, left, right)) is not UNFOLDED:
        return result
    if _is_sequence(left) or _is_sequence(right):
        return _on_sequences(t, function, left, right)
    if function not in _ARITHMETIC:
        return pure_call(t, function, left, right)
    operation = _ARITHMETIC[function]
    if op.DIVIDE <= operation <= op.MODULO and flow.catches(t, ZeroDivisionError):
        calls.call(t, prelude.numbers.check_divisor, left, right)
    kind = None if operation == op.POWER else _kind_of_result(left, right)
    if kind is not None and operation == op.DIVIDE:
        kind |= op.FLOAT
    return computed(t, operation, number_cell(t, left), number_cell(t, right), kind)


def _on_items(t: Translation, function: Function, right: Any) -> Function:
    """What an operator does to the items of an array. Other powers are rounded in other ways."""
    if function is operator.pow and is_same(right, 2):
        return lambda t, item, _: binary(t, operator.mul, item, item)
    if _ARITHMETIC.get(function, op.POWER) > op.DIVIDE:
        raise t.refusal(f"the operator {function.__name__} on a NumPy array that varies in play")
    return lambda t, *both: binary(t, function, *both)


def _on_count(t: Translation, function: Function, left: Any, right: Any) -> Any:
    """Arithmetic after which it is still plain how much of a count matters."""
    if isinstance(right, Count) and function in (operator.add, operator.sub):
        if type(left) is float and math.isinf(left):
            return left
        if function is operator.add:
            left, right = right, left
    if not (isinstance(left, Count) and type(right) is int and abs(right) < _LARGEST_OFFSET):
        return UNFOLDED
    if function in (operator.add, operator.sub):
        return Count(left.cell, function(left.offset, right))
    if function is not operator.mod or right <= 0:
        return UNFOLDED
    t.reach.periods[left.cell] = math.lcm(t.reach.periods[left.cell], right)
    cells = lowering.count_cell(t, left), lowering.constant(t, right)
    remainder = computed(t, op.MODULO, *cells, op.INT)
    return Cases(remainder, {each: each for each in range(right)}) if right <= 8 else remainder


def _on_sequences(t: Translation, function: Function, left: Any, right: Any) -> Any:
    if function is operator.mul:
        sequence, times = (left, right) if _is_sequence(left) else (right, left)
        if isinstance(sequence, Items) and type(times) is int:
            return mutation.made(t, Items(_plain_type(sequence), sequence.items * times))
        return calls.call(t, prelude.containers.repeated, sequence, times)
    if function is not operator.add:
        raise t.refusal("this operator on a sequence or on text")
    kind = lowering.kind_of(left) if _is_sequence(left) else lowering.kind_of(right)
    parts: Any = sequences.static_items(t, left), sequences.static_items(t, right)
    if kind != op.TEXT and lowering.kind_of(left) == lowering.kind_of(right) and None not in parts:
        return mutation.made(t, Items(list if kind == op.LIST else tuple, parts[0] + parts[1]))
    kinds = op.kind_mask(kind or 0)
    result = lowering.new_container(t, lowering.cell_of(t, left, escapes=False), kind, kinds)
    sequences.extend(t, result, right, None, None, kinds)
    return result


def _plain_type(sequence: Items) -> type:
    return list if sequence.type is list else tuple


def in_place(t: Translation, function: Function, left: Any, right: Any) -> Any:
    """``left += right`` and the like, which change a list or a set rather than replace it."""
    left = flow.narrowed(t, left)
    if isinstance(left, Cases) and not lowering.is_scalar(left):
        return flow.each_case(t, left, lambda each: in_place(t, function, each, right))
    kind = lowering.kind_of(left)
    if function is operator.add and (kind or lowering.kind_of(right)) in (op.LIST, op.DEQUE):
        if arrays.dimensions(right):  # whose own addition comes before a list's
            return binary(t, function, left, right)
        if isinstance(right, Slot | Cases):
            flow.require(t, has_kind(t, right, *_NOT_ARRAYS))
        calls.call(t, prelude.methods.extend, mutation.changeable(t, left), right)
        return left
    if arrays.dimensions(left):
        work, left = Primitive(_on_items(t, function, right)), mutation.changeable(t, left)
        calls.call(t, prelude.arrays.update, work, left, right)
        return left
    if (kind or 0) >= op.LIST or isinstance(left, np.ndarray):
        raise t.refusal(f"this operator in place on {described(left)}")
    if kind is None and function is operator.add and _is_sequence(right):
        flow.require(t, has_kind(t, left, op.TEXT, op.TUPLE))
    return binary(t, function, left, right)


def unary(t: Translation, function: Function, value: Any) -> Any:
    if (result := folding.fold(t, function, value)) is not UNFOLDED:
        return result
    if arrays.dimensions(value):
        return arrays.mapped(t, lambda t, item, _: unary(t, function, item), value)
    if function is operator.invert:
        return pure_call(t, function, value)
    # With False, one of NumPy's truth values is still refused, as it is in Python.
    operation = op.SUBTRACT if function is operator.neg else op.ADD
    kind = _kind_of_result(value)
    return computed(t, operation, lowering.constant(t, False), number_cell(t, value), kind)


def converted(t: Translation, value: Any, kind: int, operation: int = op.CONVERT) -> Slot:
    """A function of one number, whose result is of this kind."""
    cell = number_cell(t, value)
    return computed(t, operation, cell, cell, kind, kind)


def pure_call(t: Translation, function: Function, first: Any, second: Any = None) -> Any:
    if function not in PURE_FUNCTIONS:
        raise t.refusal(f"the operator {function.__name__} on values that vary in play")
    if (
        result := folding.fold(t, function, *[first, second][: 2 - (second is None)])
    ) is not UNFOLDED:
        return result
    if function in IN_ARRAYS and (arrays.dimensions(first) or arrays.dimensions(second)):

        def work(t: Translation, one: Any, other: Any) -> Any:
            return pure_call(t, IN_ARRAYS[function], one, None if second is None else other)

        return arrays.mapped(t, work, first, 0 if second is None else second)
    cells = number_cell(t, first), number_cell(t, second)
    return computed(t, op.CALL, *cells, None, PURE_FUNCTIONS.index(function))


def has_kind(t: Translation, value: Any, *kinds: int) -> Any:
    value = flow.narrowed(t, value)
    if isinstance(value, Cases):
        return flow.each_case(t, value, lambda each: has_kind(t, each, *kinds))
    if isinstance(value, Slot) and not (value.is_own and value.kind) and not _is_number(value):
        return Test(value, op.kind_mask(*kinds))
    if value is None or isinstance(value, Enum | type):
        return (op.NONE if value is None else op.OBJECT) in kinds
    return lowering.kind_of(value) in kinds


def truth(t: Translation, value: Any) -> Any:
    """A value with the same truth, which ``flow`` can fork on."""
    value = flow.narrowed(t, flow.resolved(t, value))
    if type(value) is bool or isinstance(value, Slot | Test):
        return value
    if isinstance(value, Cases):
        return flow.each_case(t, value, lambda each: truth(t, each))
    if isinstance(value, Count):
        return Test(Count(value.cell), -value.offset, -value.offset, holds=False)
    if (
        isinstance(value, Items | Window)
        or folding.is_container(value)
        or (isinstance(value, Lazy) and value.source is not MISSING)
    ):
        return truth(t, sequences.length(t, value))
    if isinstance(value, Value):
        return truth(t, value.truth(t)) if isinstance(value, Special) else True
    if (result := folding.fold(t, bool, value)) is not UNFOLDED:
        return result
    for name in ("__bool__", "__len__"):
        if method := attributes.special_method(t, value, name):
            return truth(t, calls.call(t, method))
    return True


def negated(t: Translation, value: Any) -> Any:
    value = truth(t, value)
    if isinstance(value, Test):
        return Test(value.subject, value.low, value.high, not value.holds)
    if isinstance(value, Cases):
        return flow.each_case(t, value, lambda each: negated(t, each))
    if isinstance(value, Slot):
        yes, no = flow.fork(t, value)
        return flow.join_values(
            t, [*((each, False) for each in yes), *((each, True) for each in no)]
        )
    return not value


def unequal(t: Translation, left: Any, right: Any) -> Any:
    """Unlike ``not left == right``, it keeps NumPy's kind of truth value."""
    if (result := folding.fold(t, operator.ne, left, right)) is not UNFOLDED:
        return result
    result = flow.narrowed(t, compare(t, operator.eq, left, right))
    if arrays.dimensions(result):
        return compare(t, operator.eq, result, False)
    if (
        type(result) is Slot
        and result.producer
        and t.path.block.instructions[-1:] == [result.producer]
        and result.producer[0] == op.EQUAL
    ):
        result.producer[0] = op.UNEQUAL
        return result
    if isinstance(result, Slot):
        return compare(t, operator.eq, result, False)
    return flow.resolved(t, negated(t, result))


def compare(t: Translation, function: Function, left: Any, right: Any) -> Any:
    if (result := folding.fold(t, function, left, right)) is not UNFOLDED:
        return result
    left, right = flow.narrowed(t, left), flow.narrowed(t, right)
    if _need_cases(left, right):
        return folding.by_cases(t, lambda t, *both: compare(t, function, *both), left, right)
    if arrays.dimensions(left) or arrays.dimensions(right):

        def work(t: Translation, *both: Any) -> Slot:
            return converted(t, flow.resolved(t, compare(t, function, *both)), op.BOOL | op.NUMPY)

        return arrays.mapped(t, work, left, right)
    if isinstance(right, Count) and not isinstance(left, Count):
        left, right, function = right, left, _MIRRORED[function]
    if isinstance(left, Count) and (result := _count_test(function, left, right)) is not UNFOLDED:
        return result
    if function is operator.eq and not (lowering.is_scalar(left) and lowering.is_scalar(right)):
        if (result := _structures_equal(t, left, right)) is not UNFOLDED:
            return result
    elif function in (operator.gt, operator.ge):
        left, right, function = right, left, _MIRRORED[function]
    # A draw is at most a chance just when it is less than the next float.
    if function is operator.le and isinstance(left, Draw) and _is_chance(right):
        function, right = operator.lt, math.nextafter(right, 1)
    if function is operator.lt and isinstance(right, Draw) and _is_chance(left):
        function, left = operator.le, math.nextafter(left, 1)
    if function is operator.lt and isinstance(left, Draw) and left is not right:
        return t.compute(op.TOSS, left.cell, number_cell(t, right))
    if (
        function is operator.le
        and isinstance(right, Draw)
        and lowering.kind_of(left) in (op.INT, op.FLOAT)
    ):
        return flow.resolved(t, negated(t, compare(t, operator.lt, right, left)))
    if function is not operator.eq and op.SET in (lowering.kind_of(left), lowering.kind_of(right)):
        raise t.refusal("comparing sets by inclusion")
    operation = {operator.eq: op.EQUAL, operator.lt: op.LESS, operator.le: op.AT_MOST}[function]
    return t.compute(
        operation,
        lowering.cell_of(t, left, escapes=False),
        lowering.cell_of(t, right, escapes=False),
    )


def _is_chance(value: Any) -> bool:
    return type(value) is float and 0 < value < 1


def _count_test(function: Function, count: Count, other: Any) -> Any:
    if isinstance(other, Count) and other.cell == count.cell:
        return function(count.offset, other.offset)
    if type(other) not in (int, float) or other != other:
        return UNFOLDED
    if abs(other) > _LARGEST_OFFSET**2:
        return function(0, other)
    below, above = math.floor(other) - count.offset, math.ceil(other) - count.offset
    low, high = {
        operator.eq: (above, below),
        operator.lt: (0, above - 1),
        operator.le: (0, below),
        operator.gt: (below + 1, math.inf),
        operator.ge: (above, math.inf),
    }[function]
    return Test(Count(count.cell), low, high)


def _structures_equal(t: Translation, left: Any, right: Any) -> Any:
    for one, other in (left, right), (right, left):
        if isinstance(one, Special):
            return calls.call(t, one.attribute(t, "__eq__"), other)
        if isinstance(one, Lazy):
            raise t.refusal("comparing an iterator")
    for one, other in (left, right), (right, left):
        if isinstance(one, Window) and (result := windows.equal(t, one, other)) is not UNFOLDED:
            return result
        if (lowering.kind_of(one) or 0) >= op.SET:
            return calls.call(t, prelude.containers.have_same_entries, one, other)
        if (
            lowering.kind_of(one) is None
            and not isinstance(one, Value | Enum | type)
            and one is not None
        ):
            if attributes.special_method(t, one, "__eq__"):
                raise t.refusal(f"comparing {described(one)}")
            if not isinstance(other, Value) and not attributes.special_method(t, other, "__eq__"):
                return one is other
    parts: Any = sequences.static_items(t, left), sequences.static_items(t, right)
    if None in parts or not {lowering.kind_of(left), lowering.kind_of(right)} <= {
        op.TUPLE,
        op.LIST,
    }:
        return UNFOLDED
    if lowering.kind_of(left) != lowering.kind_of(right) or len(parts[0]) != len(parts[1]):
        return False
    return all_hold(
        t, [partial(compare, t, operator.eq, *pair) for pair in zip(*parts, strict=True)]
    )


def all_hold(t: Translation, conditions: Sequence[Callable[[], Any]], holding: bool = True) -> Any:
    """Whether each is true in turn or, without ``holding``, whether any is."""
    going, stopped = [t.path], []
    for condition in conditions:
        going, stops = flow.fork_on(t, going, condition)[:: 1 if holding else -1]
        stopped += stops
    arrivals = flow.on(t, going, lambda: holding) + flow.on(t, stopped, lambda: not holding)
    return flow.resolved(t, flow.join_values(t, arrivals))


def identical(t: Translation, left: Any, right: Any) -> Any:
    left, right = flow.narrowed(t, left), flow.narrowed(t, right)
    if (result := folding.by_cases(t, identical, left, right)) is not UNFOLDED:
        return result
    for one, other in (left, right), (right, left):
        if isinstance(one, Slot) and other is None and not _is_number(one):
            return Test(one, op.kind_mask(op.NONE))
        if one is None or (lowering.kind_of(one) is None and not isinstance(one, Slot | Special)):
            is_unknown = isinstance(other, Slot) and not _is_number(other)
            if not is_unknown or isinstance(one, Value):
                return one is other
    if isinstance(left, Special) or isinstance(right, Special):
        return left is right
    if (
        not isinstance(left, Value)
        and not isinstance(right, Value)
        and bool in map(type, (left, right))
    ):
        return left is right
    for each in left, right:
        is_number = type(each) in NUMBER_KINDS and type(each) is not bool
        if is_number or not (lowering.is_scalar(each) or isinstance(each, Enum)):
            raise t.refusal("`is` between numbers or containers")
    return t.compute(op.SAME, lowering.cell_of(t, left), lowering.cell_of(t, right), kind=op.BOOL)

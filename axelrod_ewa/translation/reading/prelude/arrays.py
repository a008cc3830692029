"""NumPy's arrays. One of several dimensions holds its rows, so a row is a view, as in NumPy."""

from typing import Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import primitives

_TRUTHS, _FLOATS = (op.BOOL, op.BOOL | op.NUMPY), (op.FLOAT, op.FLOAT | op.NUMPY)
_WHOLE = op.INT, op.INT | op.NUMPY
_FLAT = op.TUPLE, op.LIST, op.DEQUE, op.VECTOR
_LANES, _BLOCK = 8, 128  # of NumPy's pairwise summation


def new(items: Any, /) -> Any:
    """A copy of an array, or a sequence of numbers as the widest of their types."""
    if primitives.dimensions(items):
        return mapped(lambda item, _: item, items, 0)
    primitives.expect_kind(items, *_FLAT)
    primitives.expect(len(items))
    widest: Any = np.False_
    for item in items:
        if not primitives.has_kind(item, *_TRUTHS):
            primitives.expect_kind(item, *_WHOLE, *_FLOATS)
            widest = widest + (0.0 if primitives.has_kind(item, *_FLOATS) else 0)
    result = primitives.new_array(1)
    for item in items:
        primitives.append(result, widest)
        result[-1] = item
    return result


def _operand(value: Any) -> Any:
    return new(value) if primitives.is_expected(value, op.TUPLE, op.LIST) else value


def mapped(function: Any, left: Any, right: Any) -> Any:
    """It gives up where NumPy would stretch a dimension of length 1."""
    left, right = _operand(left), _operand(right)
    left_depth, right_depth = primitives.dimensions(left), primitives.dimensions(right)
    if not (depth := max(left_depth, right_depth)):
        for each in left, right:
            primitives.expect_kind(each, *_TRUTHS, *_WHOLE, *_FLOATS)
        return function(left, right)
    primitives.expect(left_depth != right_depth or len(left) == len(right))
    result = primitives.new_array(depth)
    for at in range(len(left if left_depth == depth else right)):
        one = left[at] if left_depth == depth else left
        other = right[at] if right_depth == depth else right
        primitives.append(result, mapped(function, one, other))
    return result


def assign(array: Any, value: Any, /) -> None:
    """``array[:] = value``."""
    value = _operand(value)
    is_alike = primitives.dimensions(value) >= primitives.dimensions(array)
    primitives.expect(not is_alike or len(value) == len(array))
    for at in range(len(array)):
        array[at] = value[at] if is_alike else value


def update(function: Any, array: Any, operand: Any) -> None:
    """``array += operand`` and the like, where a result of a wider type is an error."""

    def checked(item: Any, other: Any) -> Any:
        result = function(item, other)
        if not primitives.has_kind(item, *_FLOATS):
            primitives.expect_kind(item, *_WHOLE)
            primitives.expect_kind(result, *_WHOLE)
        return result

    assign(array, mapped(checked, array, operand))


def part(array: Any, key: Any) -> Any:
    """For a key that may be a tuple of any length."""
    for index in key if primitives.has_kind(key, op.TUPLE) else (key,):
        array = primitives.row(array, index)
    return array


def set_part(array: Any, key: Any, value: Any) -> None:
    if primitives.has_kind(key, op.TUPLE):
        primitives.put(part(array, key[:-1]), key[-1], value, op.VECTOR)
    else:
        array[key,] = value


def shape(array: Any) -> Any:
    return (len(array), *(shape(array[0]) if primitives.dimensions(array) > 1 else ()))


def outer(left: Any, right: Any, /) -> Any:
    result, row = primitives.new_array(2), new(_flat(right))
    for item in new(_flat(left)):
        primitives.append(result, row * item)
    return result


def flatnonzero(items: Any, /) -> Any:
    return new([at for at, item in enumerate(new(_flat(items))) if item])


def _flat(items: Any) -> Any:
    if primitives.dimensions(items) < 2:
        primitives.expect_kind(items, *_FLAT)
        return primitives.held(items)
    result = primitives.new_array(1)
    for row in items:
        primitives.extend(result, _flat(row))
    return result


def reduced(reduce: Any, items: Any, /, axis: Any = None) -> Any:
    if axis is None:
        return reduce(_flat(items))
    depth = primitives.dimensions(items)
    primitives.expect_kind(axis, op.INT)
    primitives.expect(axis in (0, -1) if depth < 2 else depth == 2 and -2 <= axis < 2)
    if depth < 2:
        return reduce(_flat(items))
    result = primitives.new_array(1)
    if axis % 2:
        for row in items:
            primitives.append(result, reduce(row))
    else:
        primitives.expect(len(items) < _LANES)  # NumPy adds more rows in another order.
        for at in range(len(items[0])):
            primitives.append(result, reduce([row[at] for row in items]))
    return result


def total(items: Any) -> Any:
    """In NumPy's order, which halves a stretch until it is short. -1 joins two halves."""
    if len(items) < _LANES:
        return _in_turn(items, 0, len(items), np.int64(0) if len(items) else np.float64(0))
    waiting, sums, start = primitives.new([0]), primitives.new([]), 0
    waiting[0] = len(items)
    for _ in range(len(items)):
        if (size := waiting.pop()) < 0:
            sums.append(sums.pop() + sums.pop())
        elif size > _BLOCK:
            half = size // 2 - size // 2 % _LANES
            waiting += -1, size - half, half
        else:
            sums.append(_in_lanes(items, start, start + size))
            start += size
        if not waiting:
            break
    return sums[0]


def _in_turn(items: Any, start: Any, stop: Any, result: Any, step: int = 1) -> Any:
    for at in range(start, stop, step):
        result = result + items[at]
    return result


def _in_lanes(items: Any, start: Any, stop: Any) -> Any:
    end, lanes = stop - (stop - start) % _LANES, primitives.new([])
    for lane in range(start, start + _LANES):
        lanes.append(_in_turn(items, lane, end, np.int64(0), _LANES))
    a, b, c, d, e, f, g, h = lanes
    return _in_turn(items, end, stop, ((a + b) + (c + d)) + ((e + f) + (g + h)))


def mean(items: Any) -> Any:
    return total(items) / len(items)


def variance(items: Any) -> Any:
    return mean((new(items) - mean(items)) ** 2)


def deviation(items: Any) -> Any:
    return np.sqrt(variance(items))


def largest(items: Any) -> Any:
    return max(items if primitives.dimensions(items) else new(items))


def smallest(items: Any) -> Any:
    return min(items if primitives.dimensions(items) else new(items))


def position_of_largest(items: Any) -> Any:
    return max(range(len(items)), key=lambda at: items[at] + 0) + np.int64(0)


def position_of_smallest(items: Any) -> Any:
    return min(range(len(items)), key=lambda at: items[at] + 0) + np.int64(0)

"""Comparing values of any kind, and finding them in containers.

Nested containers wait in a queue in the free part of the heap, since numba cannot cache recursion.
"""

import numpy as np

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation.program import (
    CAPACITY,
    DATA,
    FREE,
    INDEXED,
    INT,
    LENGTH,
    LIMIT,
    LIST,
    NUMPY,
    OBJECT,
    OPAQUE,
    SET,
    TEXT,
    TUPLE,
    VECTOR,
)
from axelrod_ewa.translation.running.cells import (
    bits_of,
    kind_of,
    set_cell,
    value_of,
    whole_of,
)

ABSENT, UNSURE = -1, -2


@lean_kernel(forceinline=False)
def equal(cells: int, first: int, second: int, count: int) -> int:
    """Whether so many cells from ``first`` on equal those from ``second`` on, or ``UNSURE``."""
    waiting = end = whole_of(cells, FREE)
    while True:
        for at in range(count):
            kind, other_kind = kind_of(cells, first + at), kind_of(cells, second + at)
            low, high = min(kind, other_kind), max(kind, other_kind)
            differ = value_of(cells, first + at) != value_of(cells, second + at)
            # NumPy would compare with each item of a sequence, or of its own array.
            is_numpys = NUMPY <= low < OBJECT < TEXT < high or VECTOR <= high < SET
            if low == OPAQUE or high == OPAQUE or low >= VECTOR or is_numpys:
                return UNSURE
            if (low != high and high >= OBJECT) or (differ and low < TEXT):
                return 0
            if differ:
                one, other = whole_of(cells, first + at), whole_of(cells, second + at)
                if whole_of(cells, one + LENGTH) != whole_of(cells, other + LENGTH):
                    return 0
                if low == TEXT:
                    letters, others = whole_of(cells, one + DATA), whole_of(cells, other + DATA)
                    for letter in range(whole_of(cells, one + LENGTH)):
                        if value_of(cells, letters + letter) != value_of(cells, others + letter):
                            return 0
                    continue
                if end + 2 > whole_of(cells, LIMIT):
                    return UNSURE
                set_cell(cells, end, INT, one)
                set_cell(cells, end + 1, INT, other)
                end += 2
        if waiting == end:
            return 1
        one, other = whole_of(cells, waiting), whole_of(cells, waiting + 1)
        first, second = whole_of(cells, one + DATA), whole_of(cells, other + DATA)
        count, waiting = whole_of(cells, one + LENGTH), waiting + 2


@lean_kernel(forceinline=False)
def order(cells: int, first: int, second: int) -> int:
    """0 if the first is less, 1 if they are equal, 2 if it is greater, or ``UNSURE``."""
    kind, count, tie = kind_of(cells, first), 1, 1
    if TEXT <= kind <= LIST and kind == kind_of(cells, second):
        one, other = whole_of(cells, first), whole_of(cells, second)
        length, other_length = whole_of(cells, one + LENGTH), whole_of(cells, other + LENGTH)
        first, second = whole_of(cells, one + DATA), whole_of(cells, other + DATA)
        count, tie = min(length, other_length), (length > other_length) + (length >= other_length)
    for at in range(count):
        kind, other_kind = kind_of(cells, first + at), kind_of(cells, second + at)
        value, other_value = value_of(cells, first + at), value_of(cells, second + at)
        are_moves = kind == OBJECT and other_kind == OBJECT and value <= 1 and other_value <= 1
        if kind | other_kind >= OBJECT and not are_moves:
            return UNSURE
        if value != other_value:
            return 2 * (value > other_value)
    return tie


@lean_kernel(forceinline=False)
def _hash(cells: int, first: int) -> int:
    """Above 0, or ``UNSURE``."""
    is_container = TEXT <= kind_of(cells, first) <= TUPLE
    kept = whole_of(cells, first) + INDEXED
    if is_container and value_of(cells, kept):
        return whole_of(cells, kept)
    waiting = end = whole_of(cells, FREE)
    count, mixed = 1, 0
    while True:
        for cell in range(first, first + count):
            kind = kind_of(cells, cell)
            if kind == OPAQUE or kind > TUPLE or end == whole_of(cells, LIMIT):
                return UNSURE
            if kind >= TEXT:
                set_cell(cells, end, INT, value_of(cells, cell))
                end += 1
            else:
                bits = bits_of(value_of(cells, cell) + 0.0)  # which makes -0.0 into 0.0
                mixed = (mixed + (bits >> 40) + bits + 1) * 0x2545F4914F6CDD1D
        if waiting == end:
            mixed = 1 + (mixed >> 32 & 0x7FFFFFFF)
            if is_container:
                set_cell(cells, kept, INT, mixed)
            return mixed
        header, waiting = whole_of(cells, waiting), waiting + 1
        first, count = whole_of(cells, header + DATA), whole_of(cells, header + LENGTH)


@lean_kernel(forceinline=False)
def find(cells: int, container: int, item: int) -> int:
    """The first position of an item, a key or a piece of text, or else ``ABSENT`` or ``UNSURE``."""
    kind, header = kind_of(cells, container), whole_of(cells, container)
    length, data = whole_of(cells, header + LENGTH), whole_of(cells, header + DATA)
    if kind < SET:
        count = np.int64(1)
        if kind == TEXT:
            if kind_of(cells, item) != TEXT:
                return UNSURE
            piece = whole_of(cells, item)
            item, count = whole_of(cells, piece + DATA), whole_of(cells, piece + LENGTH)
        for position in range(length - count + 1):
            is_equal = equal(cells, data + position, item, count)
            if is_equal:
                return position if is_equal > 0 else UNSURE
        return ABSENT
    # The index is brought up to date only here. Its buckets hold positions, counted from 1.
    buckets = 2 * whole_of(cells, header + CAPACITY)
    for position in range(whole_of(cells, header + INDEXED), length + 1):
        bucket = _hash(cells, data + 2 * position if position < length else item)
        if bucket < 0:
            return UNSURE
        while whole_of(cells, data + buckets + (bucket & buckets - 1)):
            if position == length:
                held = whole_of(cells, data + buckets + (bucket & buckets - 1)) - 1
                is_equal = equal(cells, data + 2 * held, item, np.int64(1))
                if is_equal:
                    return held if is_equal > 0 else UNSURE
            bucket += 1
        if position < length:
            set_cell(cells, data + buckets + (bucket & buckets - 1), INT, position + 1)
            set_cell(cells, header + INDEXED, INT, position + 1)
    return ABSENT

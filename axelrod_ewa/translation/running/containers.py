"""The instructions that work on text, tuples, lists, deques, arrays, sets and dicts."""

import numpy as np

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.program import (
    CAPACITY,
    COUNTER,
    DATA,
    DEFAULT_DICT,
    DEQUE,
    EXTRA,
    HEADER,
    INDEXED,
    INT,
    LENGTH,
    LETTER,
    LIST,
    NUMPY,
    SET,
    TEXT,
)
from axelrod_ewa.translation.running.cells import copy_cell, kind_of, set_cell, value_of, whole_of
from axelrod_ewa.translation.running.comparison import ABSENT, UNSURE, find
from axelrod_ewa.translation.running.heap import duplicate, give_room
from axelrod_ewa.translation.running.history import slice_bound


@lean_kernel(forceinline=False)
def open_gap(cells: int, container: int, position: int, count: int) -> int:
    """Make room for so many items or entries at a position. It gives the gap's cell, or 0."""
    kind, header = kind_of(cells, container), whole_of(cells, container)
    length, capacity = whole_of(cells, header + LENGTH), whole_of(cells, header + CAPACITY)
    is_full = length + count > capacity
    if is_full and not give_room(cells, header, kind, max(2 * capacity, length + count, 4)):
        return 0
    data = whole_of(cells, header + DATA)
    for at in range(length - position):
        copy_cell(cells, data + length + count - 1 - at, data + length - 1 - at)
    set_cell(cells, header + LENGTH, INT, length + count)
    return data + position * (1 + (kind >= SET))


@lean_kernel(forceinline=False)
def _close_gap(cells: int, container: int, position: int) -> None:
    width, header = 1 + (kind_of(cells, container) >= SET), whole_of(cells, container)
    length, data = whole_of(cells, header + LENGTH) - 1, whole_of(cells, header + DATA)
    for cell in range(data + width * position, data + width * length):
        copy_cell(cells, cell, cell + width)
    end = length + 1 if width == 1 else 4 * whole_of(cells, header + CAPACITY)  # with the index
    for cell in range(data + width * length, data + end):
        set_cell(cells, cell, INT, 0)
    set_cell(cells, header + LENGTH, INT, length)
    set_cell(cells, header + INDEXED, INT, 0)


@lean_kernel(forceinline=False)
def _by_key(cells: int, operation: int, target: int, container: int, key: int) -> bool:
    """GET, PUT and REMOVE. PUT stores what is in the target."""
    kind, header = kind_of(cells, container), whole_of(cells, container)
    length = whole_of(cells, header + LENGTH)
    position = whole_of(cells, key) if kind < SET else find(cells, container, key)
    if kind < SET:
        position += length * (position < 0)
        key_kind = kind_of(cells, key)
        is_index = key_kind | NUMPY == INT | NUMPY or (key_kind == op.BOOL and kind < op.VECTOR)
        if not (is_index and 0 <= position < length) or (operation != op.GET and kind < LIST):
            return False
        cell = whole_of(cells, header + DATA) + position
    elif position >= 0:
        cell = whole_of(cells, header + DATA) + 2 * position + 1
    elif position == UNSURE or operation == op.REMOVE or (operation == op.GET and kind < COUNTER):
        return False
    elif operation == op.GET and kind == COUNTER:
        cell = header + EXTRA
    else:
        cell = open_gap(cells, container, length, np.int64(1))
        if not cell:
            return False
        copy_cell(cells, cell, key)
        cell += 1
        if operation == op.GET and kind == DEFAULT_DICT:
            copy_cell(cells, cell, header + EXTRA)
            if kind_of(cells, cell) >= LIST and not duplicate(cells, cell, cell):
                return False
    if operation == op.PUT and op.VECTOR <= kind < SET:
        # A number takes the type of the one that it replaces.
        held, value = kind_of(cells, cell), value_of(cells, target)
        if held != op.FLOAT | NUMPY:
            value = np.trunc(value) if held & INT else np.float64(value != 0)
        set_cell(cells, cell, held, value)
        is_exact = held == op.FLOAT | NUMPY or abs(value) < op.EXACT_BELOW
        return is_exact and held | kind_of(cells, target) < op.OBJECT
    if operation == op.PUT:
        copy_cell(cells, cell, target)
    else:
        copy_cell(cells, target, cell)
    if operation == op.REMOVE:
        _close_gap(cells, container, position)
    return True


@lean_kernel(forceinline=False)
def work_on_container(
    cells: int, operation: int, target: int, container: int, second: int, third: int, kinds: int
) -> bool:
    """Carry out an instruction on a container of one of these kinds. False means to give up."""
    kind, header = kind_of(cells, container), whole_of(cells, container)
    if not kinds >> kind & 1:
        return False
    length, data = whole_of(cells, header + LENGTH), whole_of(cells, header + DATA)
    if operation == op.SIZE:
        set_cell(cells, target, INT, length)
    elif operation == op.FIND:
        position = find(cells, container, second)
        set_cell(cells, target, INT, position)
        return position >= ABSENT
    elif operation == op.DUPLICATE:
        return duplicate(cells, target, container)
    elif operation == op.APPEND or operation == op.INSERT:
        position = length if operation == op.APPEND else slice_bound(whole_of(cells, third), length)
        cell = open_gap(cells, container, position, np.int64(1))
        if not cell:
            return False
        copy_cell(cells, cell, second)
        if kind == DEQUE and length == whole_of(cells, header + EXTRA):
            _close_gap(cells, container, length * (operation == op.INSERT))
    elif operation == op.EXTEND:
        # It adds a slice of the container to the one that is in the target.
        start = slice_bound(whole_of(cells, second), length)
        count = max(slice_bound(whole_of(cells, third), length) - start, 0)
        end = whole_of(cells, whole_of(cells, target) + LENGTH)
        cell = open_gap(cells, target, end, count)
        if not cell:
            return False
        for at in range(count):
            copy_cell(cells, cell + at, data + start + at)
    elif operation == op.ENTRY:
        # ``third`` holds the size that it must have, and ``second`` a position below that.
        if length != whole_of(cells, third):
            return False
        copy_cell(cells, target, data + whole_of(cells, second) * (1 + (kind >= SET)))
    elif not _by_key(cells, operation, target, container, second):
        return False
    if kind == TEXT and op.ENTRY <= operation <= op.GET:
        # An item of text is text.
        letter = whole_of(cells, target)
        if not duplicate(cells, target, LETTER):
            return False
        set_cell(cells, whole_of(cells, target) + HEADER, INT, letter)
    return True

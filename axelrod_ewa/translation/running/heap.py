"""Room for containers, in one half of a heap. Between turns, those in use move to the other."""

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation.program import (
    CAPACITY,
    COLLECT_AT,
    DATA,
    EXTRA,
    FREE,
    HALF_SIZE,
    HEADER,
    INDEXED,
    INT,
    LENGTH,
    LIMIT,
    MOVED,
    ROOTS,
    SET,
    SPARE_HALF,
    TEXT,
)
from axelrod_ewa.translation.running.cells import copy_cell, kind_of, set_cell, whole_of

_LEAST_GARBAGE = 512  # little enough for a program's heap to stay in the processor's cache


@lean_kernel(forceinline=False)
def give_room(cells: int, header: int, kind: int, capacity: int) -> bool:
    """Move a container's contents to new room for so many. False means that there is none."""
    width = 1 + (kind >= SET)
    data, old = whole_of(cells, FREE), whole_of(cells, header + DATA)
    size, used = capacity * width * width, whole_of(cells, header + LENGTH) * width
    if data + size > whole_of(cells, LIMIT):
        return False
    for at in range(used):
        copy_cell(cells, data + at, old + at)
    for at in range(used, size):
        set_cell(cells, data + at, INT, 0)
    set_cell(cells, FREE, INT, data + size)
    set_cell(cells, header + CAPACITY, INT, capacity)
    set_cell(cells, header + DATA, INT, data)
    set_cell(cells, header + INDEXED, INT, 0)
    return True


@lean_kernel(forceinline=False)
def duplicate(cells: int, target: int, source: int) -> bool:
    """Put a shallow copy of one cell's container in another."""
    kind, old, header = kind_of(cells, source), whole_of(cells, source), whole_of(cells, FREE)
    if header + HEADER > whole_of(cells, LIMIT):
        return False
    for part in range(EXTRA + 1):
        copy_cell(cells, header + part, old + part)
    set_cell(cells, FREE, INT, header + HEADER)
    set_cell(cells, target, kind, header)
    return give_room(cells, header, kind, whole_of(cells, old + CAPACITY))


@lean_kernel(forceinline=False)
def collect_garbage(cells: int) -> None:
    """Cheney's algorithm. Constants lie below the heap, and stay where they are."""
    size, start = whole_of(cells, HALF_SIZE), whole_of(cells, SPARE_HALF)
    old_start, roots = whole_of(cells, LIMIT) - size, whole_of(cells, ROOTS)
    set_cell(cells, SPARE_HALF, INT, old_start)
    set_cell(cells, FREE, INT, start)
    set_cell(cells, LIMIT, INT, start + size)
    scanned = start - whole_of(cells, roots + LENGTH)
    while scanned < whole_of(cells, FREE):
        cell = (
            scanned if scanned >= start else whole_of(cells, roots + HEADER + start - scanned - 1)
        )
        kind, header = kind_of(cells, cell), whole_of(cells, cell)
        if kind >= TEXT and header >= old_start:
            if kind_of(cells, header) == MOVED:
                set_cell(cells, cell, kind, whole_of(cells, header))
            else:
                duplicate(cells, cell, cell)
                set_cell(cells, header, MOVED, whole_of(cells, cell))
        scanned += 1
    kept = scanned - start
    set_cell(cells, COLLECT_AT, INT, scanned + min(kept + _LEAST_GARBAGE, (size - kept) >> 2))

"""Blocks of instructions, laid end to end."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.translation import program as op

NOTHING = -1  # in place of an operation that turned out not to be needed


@dataclass(eq=False)
class BasicBlock:
    """It goes on to ``next``, unless its last instruction jumps to other blocks or ends the turn.

    An instruction here has its place in the source as a last part.
    """

    instructions: list[list[Any]] = field(default_factory=list)
    next: BasicBlock | None = None


def assembled(
    entries: list[BasicBlock],
) -> tuple[NDArray[np.int64], list[int], list[tuple[str, int]]]:
    """The instructions that can be reached, where each entry begins, and their places."""
    rows: list[list[Any]] = []
    starts: dict[BasicBlock, int] = {}
    waiting = entries[::-1]
    while waiting:
        block: BasicBlock | None = _past_empty(waiting.pop())
        while block and block not in starts:
            starts[block] = len(rows)
            for instruction in block.instructions:
                if 0 <= instruction[0] < op.JUMP and instruction[4] == 0:  # it is only a value
                    instruction[4:6] = len(rows) + 1, len(rows) + 1
                if instruction[0] != NOTHING:
                    rows.append(instruction)
            if block.next is None:
                waiting += [each for each in rows[-1][5:3:-1] if isinstance(each, BasicBlock)]
                break
            if (block := _past_empty(block.next)) in starts:
                rows.append([op.JUMP, 0, 0, 0, block, 0, ("", 0)])
    table = [
        [
            starts[_past_empty(each)] if type(each) is BasicBlock else each
            for each in row[: op.WIDTH]
        ]
        for row in rows
    ]
    places = [row[op.WIDTH] for row in rows]
    return np.array(table, np.int64), [starts[_past_empty(each)] for each in entries], places


def _past_empty(block: BasicBlock) -> BasicBlock:
    while block.next and all(each[0] == NOTHING for each in block.instructions):
        block = block.next
    return block

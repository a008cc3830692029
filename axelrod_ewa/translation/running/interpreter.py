"""The loop that carries out a program's instructions."""

import math

import numpy as np

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.native.mersenne import GENERATOR_LENGTH, next_below, next_fraction, seed_generator
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.program import (
    BOOL,
    DATA,
    EVERY_OUTCOME,
    EXACT_BELOW,
    FLOAT,
    HEADER,
    INT,
    LENGTH,
    LINK,
    NONE,
    NUMPY,
    OBJECT,
    OPAQUE,
    SET,
    TEXT,
    TOSS_CHANCE,
    TOSSES,
    TUPLE,
    UNSET,
    WIDTH,
)
from axelrod_ewa.translation.running.cells import (
    copy_cell,
    either,
    generator_at,
    kind_of,
    set_cell,
    value_of,
    whole_of,
    word_of,
)
from axelrod_ewa.translation.running.comparison import equal, order
from axelrod_ewa.translation.running.containers import open_gap, work_on_container
from axelrod_ewa.translation.running.history import RECORDED, occurrences, outcome_in, slice_bound
from axelrod_ewa.translation.running.pure_functions import QUESTION_WORDS, call_pure

GENERATOR_WORDS = GENERATOR_LENGTH // 2
_MAX_LOOPS = 10_000_000  # in one turn


@lean_kernel(forceinline=False)
def run(
    code: int, at: int, cells: int, history: int, generators: int, memo: int, opponent: int
) -> int:
    """Run from an instruction to an END, and return its move. If it gives up at one, return ~at.

    All but ``at`` are addresses. Room for a question lies just before the history.
    """
    loops = 0
    while True:
        instruction = code + 8 * WIDTH * at
        operation, target = word_of(instruction, 0), word_of(instruction, 1)
        first, second = word_of(instruction, 2), word_of(instruction, 3)
        third, fourth = word_of(instruction, 4), word_of(instruction, 5)
        kind, left = kind_of(cells, first), value_of(cells, first)

        if operation == op.AMONG:
            at = either(second >> whole_of(cells, first) & 1, third, fourth)
        elif operation == op.BETWEEN:
            at = either(target <= whole_of(cells, first) <= second, third, fourth)
        elif operation == op.HAS_KIND:
            at = either(second >> kind & 1, third, fourth)
        elif operation == op.IS_TRUE:
            if kind == OPAQUE or op.VECTOR <= kind < SET:
                return ~at
            if kind >= TEXT:
                left = value_of(cells, whole_of(cells, first) + LENGTH)
            at = either(left != 0 or kind == OBJECT, third, fourth)
        elif operation == op.LESS or operation == op.AT_MOST:
            kind, right = kind | kind_of(cells, second), value_of(cells, second)
            if kind < OBJECT:
                answer = np.int64(left < right if operation == op.LESS else left <= right)
            else:
                answer = order(cells, first, second)
                if answer < 0:
                    return ~at
                answer = np.int64(answer <= (operation == op.AT_MOST))
            set_cell(cells, target, kind & NUMPY * (kind < OBJECT), answer)
            at = either(answer, third, fourth)
        elif operation == op.EQUAL or operation == op.UNEQUAL:
            kind, answer = kind | kind_of(cells, second), np.int64(left == value_of(cells, second))
            are_objects = kind == OBJECT and kind_of(cells, first) == kind_of(cells, second)
            if kind >= OBJECT and not are_objects:
                answer = equal(cells, first, second, np.int64(1))
                if answer < 0:
                    return ~at
            answer ^= operation == op.UNEQUAL
            set_cell(cells, target, kind & NUMPY * (kind < OBJECT), answer)
            at = either(answer, third, fourth)
        elif operation == op.SAME:
            # Which equal numbers, texts and containers are one object is Python's own business.
            answer = np.int64(kind == kind_of(cells, second))
            if answer and kind != BOOL and not OBJECT <= kind <= OPAQUE:
                return ~at
            answer &= left == value_of(cells, second)
            set_cell(cells, target, BOOL, answer)
            at = either(answer, third, fourth)
        elif operation == op.TOSS:
            if kind_of(cells, second) >= OBJECT:
                return ~at
            answer = np.int64(left < value_of(cells, second))
            set_cell(cells, target, kind_of(cells, second) & NUMPY, answer)
            set_cell(cells, TOSSES, INT, value_of(cells, TOSSES) + 1)
            set_cell(cells, TOSS_CHANCE, FLOAT, value_of(cells, second))
            at = either(answer, third, fourth)
        elif operation == op.JUMP:
            at = third
        elif operation == op.LOOP:
            set_cell(cells, target, kind, left + second)  # a counter, or else a step of 0
            loops += 1
            if loops > _MAX_LOOPS:
                return ~at
            at = third
        elif operation == op.END:
            return whole_of(cells, first) if kind == OBJECT and left <= 1 else ~at
        elif operation == op.COPY:
            set_cell(cells, target, kind, left)
            at += 1
        elif operation == op.SELECT:
            copy_cell(cells, target, second + HEADER + whole_of(cells, first))
            at += 1
        elif operation == op.OUTCOME:
            # The item of a slice, whose bounds are in the next two cells named.
            length, index = word_of(history, RECORDED), whole_of(cells, first)
            start = slice_bound(whole_of(cells, second), length)
            stop = slice_bound(whole_of(cells, third), length)
            turn = index + (stop if index < 0 else start)
            if kind | NUMPY != INT | NUMPY or not start <= turn < stop:
                return ~at
            set_cell(cells, target, INT, outcome_in(history, turn))
            at += 1
        elif operation == op.COUNT:
            length = word_of(history, RECORDED)
            start = slice_bound(whole_of(cells, first), length)
            stop = max(slice_bound(whole_of(cells, second), length), start)
            count = stop - start
            if third != EVERY_OUTCOME:
                count = occurrences(history, third, stop) - occurrences(history, third, start)
            set_cell(cells, target, INT, count)
            at += 1
        elif operation == op.ADD or operation == op.SUBTRACT or operation == op.MULTIPLY:
            kind, right = kind | kind_of(cells, second), value_of(cells, second)
            if operation == op.MULTIPLY:
                left *= right
            else:
                left += right if operation == op.ADD else -right
            if kind >= OBJECT or kind == BOOL | NUMPY or not _is_exact(kind, left):
                return ~at
            set_cell(cells, target, kind | INT, left)
            at += 1
        elif operation == op.ENTRY and TUPLE <= kind < SET:
            header = whole_of(cells, first)
            if value_of(cells, header + LENGTH) != value_of(cells, third):
                return ~at
            copy_cell(cells, target, whole_of(cells, header + DATA) + whole_of(cells, second))
            at += 1
        elif operation == op.SPELL:
            # It fills an empty container with a table's item for each outcome in a slice.
            length = word_of(history, RECORDED)
            start = slice_bound(whole_of(cells, first), length)
            count = max(slice_bound(whole_of(cells, second), length) - start, 0)
            gap = open_gap(cells, target, np.int64(0), count)
            if not gap:
                return ~at
            for turn in range(count):
                copy_cell(cells, gap + turn, third + HEADER + outcome_in(history, start + turn))
            at += 1
        elif operation >= op.SIZE:
            if not work_on_container(cells, operation, target, first, second, third, fourth):
                return ~at
            at += 1
        elif operation == op.CALL:
            question = history - 8 * QUESTION_WORDS
            if not call_pure(memo, question, cells, target, first, second, third):
                return ~at
            at += 1
        elif operation >= op.DIVIDE:
            if not _calculate(cells, operation, target, first, second, third):
                return ~at
            at += 1
        elif operation == op.READ_OPPONENT:
            if kind == LINK:
                theirs = opponent + 8 * whole_of(cells, first)
                kind, left = kind_of(theirs, 0), value_of(theirs, 0)
                # Its objects and containers mean nothing here.
                if kind >= OBJECT + (left <= 1) and kind != NONE and kind != UNSET:
                    return ~at
            if kind == UNSET and not second:
                return ~at
            set_cell(cells, target, kind, left)
            at += 1
        elif operation == op.GIVE_UP:
            return ~at
        else:
            generator = generator_at(generators + 8 * GENERATOR_WORDS * third)
            if operation == op.DRAW:
                set_cell(cells, target, FLOAT, next_fraction(generator))
            elif kind | NUMPY != INT | NUMPY or not (operation == op.DRAW_BELOW) <= left < 2**32:
                return ~at
            elif operation == op.DRAW_BELOW:
                set_cell(cells, target, INT, next_below(generator, whole_of(cells, first)))
                set_cell(cells, TOSSES, INT, value_of(cells, TOSSES) + left - 1)
                set_cell(
                    cells, TOSS_CHANCE, FLOAT, 0.5 if left > 1 else value_of(cells, TOSS_CHANCE)
                )
            else:
                seed_generator(generator, np.uint32(whole_of(cells, first)))
            at += 1


@lean_kernel(forceinline=True)
def _is_exact(kind: int, value: float) -> bool:
    """Not a number is never kept, as it would have to be unequal to itself."""
    return abs(value) < EXACT_BELOW or (kind & FLOAT == FLOAT and value == value)


@lean_kernel(forceinline=True)
def _calculate(cells: int, operation: int, target: int, first: int, second: int, to: int) -> bool:
    """Arithmetic that can raise an error. A conversion gives the kind ``to``."""
    kind, left = kind_of(cells, first), value_of(cells, first)
    right = value_of(cells, second)
    if operation <= op.POWER:
        kind |= kind_of(cells, second)
    if kind >= OBJECT or (kind == BOOL | NUMPY and operation != op.CONVERT):
        return False
    kind |= INT
    if operation == op.DIVIDE:
        kind, result = kind | FLOAT, left / right
    elif operation == op.FLOOR_DIVIDE or operation == op.MODULO:
        if right == 0:
            return False
        if kind & FLOAT == FLOAT:
            quotient, remainder = divmod(left, right)
        else:
            quotient, remainder = divmod(whole_of(cells, first), whole_of(cells, second))
        result = remainder if operation == op.MODULO else quotient
    elif operation == op.POWER:
        if right < 0 and kind == INT | NUMPY:
            return False
        kind, result = kind | FLOAT * (right < 0), left**right
    elif operation == op.ABSOLUTE:
        result = abs(left)
    else:
        kind = to
        if operation == op.CONVERT:
            result = left if to & FLOAT == FLOAT else np.trunc(left)
        elif operation == op.FLOOR:
            result = np.floor(left)
        elif operation == op.ROUND:
            result = np.rint(left)
        elif operation == op.ROOT:
            result = math.sqrt(left)
        elif operation == op.EXPONENTIAL:
            result = math.exp(left)
        else:
            result = math.log(left)
    set_cell(cells, target, kind, result)
    # An infinity that was not there before stands for an error.
    return _is_exact(kind, result) and (
        abs(result) < math.inf or (abs(left) == math.inf and right != 0)
    )

"""What a program is: instructions that work on cells, each of which holds a value and its kind.

A value is a float, so whole numbers are exact below 2⁵³. An instruction that cannot do exactly as
Python would, for any reason, *gives up*, and the match is then played in Python.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Kinds. Those of two numbers combine by "or", and NUMPY marks NumPy's scalars, whose truth values
# and errors are not Python's.
BOOL, INT, FLOAT, NUMPY = 0, 1, 3, 4
# An OBJECT is equal only to itself, and an OPAQUE one may have its own ideas. Their value is a
# position in the translator's list of objects, which begins with the moves C and D.
OBJECT, NONE, OPAQUE, UNSET, LINK, MOVED = range(8, 14)
# An attribute that holds a history or the opponent, and one whose history may have been replaced.
KEPT, STALE = 14, 15
# The value of a container is the position of its header.
TEXT, TUPLE, LIST, DEQUE = range(16, 20)
ARRAYS = tuple(range(20, 26))  # NumPy's, by their number of dimensions
VECTOR = ARRAYS[0]
SET, DICT, COUNTER, DEFAULT_DICT = range(26, 30)
# A header. EXTRA is a deque's longest length or a dict's default. A set or a dict has a key and a
# value for each entry, and after those a hash index of the first INDEXED of them. Text and tuples
# keep their own hash there, once it is known.
LENGTH, CAPACITY, DATA, INDEXED, EXTRA, HEADER = range(6)
EXACT_BELOW = 2.0**53
EVERY_OUTCOME = 0b1111  # as a mask

# The first cells of every program. The counts come first.
TURNS, OWN_COOPERATIONS, OTHER_COOPERATIONS, OWN_DEFECTIONS, OTHER_DEFECTIONS = COUNTS = range(5)
LAST_OUTCOME, SEED, TOSSES, TOSS_CHANCE, ROOTS, LETTER = range(5, 11)
FREE, LIMIT, COLLECT_AT, SPARE_HALF, HALF_SIZE, FIRST_OWN_CELL = range(11, 17)

# An instruction is an operation, a target cell, two operands and two more numbers. A test stores
# its answer in the target, and jumps to the first of those numbers if it is true, or to the second.
WIDTH = 6
AMONG, BETWEEN, IS_TRUE, HAS_KIND, EQUAL, UNEQUAL, LESS, AT_MOST, SAME, TOSS = range(10)
JUMP, LOOP, END, GIVE_UP = range(10, 14)
COPY, SELECT, OUTCOME, SPELL, COUNT, READ_OPPONENT, SEED_GENERATOR, DRAW, DRAW_BELOW = range(14, 23)
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER = range(23, 30)
CONVERT, ABSOLUTE, FLOOR, ROUND, ROOT, EXPONENTIAL, LOGARITHM, CALL = range(30, 38)
SIZE, ENTRY, FIND, GET, REMOVE = range(38, 43)
DUPLICATE, APPEND, EXTEND, INSERT, PUT = range(43, 48)


class Reach(NamedTuple):
    """How much of the history can matter. By seat, the player's own comes first."""

    recent: list[int]  # [seat]: how many of the last moves
    opening: list[int]  # [seat]: how many of the first
    caps: list[float]  # [count]: from where on only its remainder by the period matters
    periods: list[int]  # [count]
    obstacles: list[str]  # why the program can have no table


class Program(NamedTuple):
    """A strategy in closed form. An entry of -1 means that there is nothing to do."""

    instructions: NDArray[np.int64]  # [instruction, part]
    cells: NDArray[np.int64]  # [cell]: the bits of its first value, and its kind
    begin: int
    choose: int
    update: int
    generators: int
    state: list[int]  # the cells that last from one turn to the next
    reach: Reach
    places: list[tuple[str, int]]  # [instruction]: its file and line

    def uses(self, first: int, last: int) -> bool:
        """Whether it has any operation in this range."""
        operations = self.instructions[:, 0]
        return bool(((first <= operations) & (operations <= last)).any())


def kind_mask(*kinds: int) -> int:
    return sum(1 << kind for kind in set(kinds))


ANY_CONTAINER = kind_mask(*range(TEXT, DEFAULT_DICT + 1))
ANY_ARRAY = kind_mask(*ARRAYS)

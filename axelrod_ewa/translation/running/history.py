"""A match's history as bits, from which any stretch is counted in constant time.

The first word is its length. Each block of 64 turns then has a word for each seat's defections, and
the count of each outcome before the block.
"""

from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation.running.cells import ones_in, set_word, word_of

RECORDED, OWN_BITS, OTHER_BITS, _COUNTS = range(4)
_BLOCK_WORDS = 6


def history_words(turns: int) -> int:
    return 1 + _BLOCK_WORDS * (turns // 64 + 1)


@lean_kernel(forceinline=False)
def occurrences(history: int, outcomes: int, turns: int) -> int:
    """How many of the first so many turns had one of these outcomes, which are given as bits."""
    block, total = _BLOCK_WORDS * (turns >> 6), 0
    own, other = word_of(history, block + OWN_BITS), word_of(history, block + OTHER_BITS)
    for outcome in range(4):
        if outcomes >> outcome & 1:
            matching = (own ^ (outcome >> 1) - 1) & (other ^ (outcome & 1) - 1)
            total += ones_in(matching & ~(-1 << (turns & 63)))
            total += word_of(history, block + _COUNTS + outcome)
    return total


@lean_kernel(forceinline=True)
def record(history: int, own: int, other: int) -> None:
    turn = word_of(history, RECORDED)
    block, bit = _BLOCK_WORDS * (turn >> 6), turn & 63
    set_word(history, block + OWN_BITS, word_of(history, block + OWN_BITS) | own << bit)
    set_word(history, block + OTHER_BITS, word_of(history, block + OTHER_BITS) | other << bit)
    set_word(history, RECORDED, turn + 1)
    if bit == 63:
        block += _BLOCK_WORDS
        set_word(history, block + OWN_BITS, 0)
        set_word(history, block + OTHER_BITS, 0)
        for outcome in range(4):
            total = occurrences(history, 1 << outcome, turn) + (outcome == 2 * own + other)
            set_word(history, block + _COUNTS + outcome, total)


@lean_kernel(forceinline=True)
def outcome_in(history: int, turn: int) -> int:
    block, bit = _BLOCK_WORDS * (turn >> 6), turn & 63
    own, other = word_of(history, block + OWN_BITS), word_of(history, block + OTHER_BITS)
    return 2 * (own >> bit & 1) + (other >> bit & 1)


@lean_kernel(forceinline=True)
def slice_bound(bound: int, length: int) -> int:
    """Where a bound of a slice falls, as Python has it."""
    return max(bound + length, 0) if bound < 0 else min(bound, length)

"""Functions of numbers that the interpreter has Python work out, and whose answers it remembers.

NumPy's logarithm, say, can differ from the C library's in the last bit, so only NumPy will do.
"""

import _thread
import ctypes
import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from axelrod_ewa.agents.extensions import call_c
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation.program import BOOL, EXACT_BELOW, FLOAT, INT, NONE, NUMPY, OBJECT
from axelrod_ewa.translation.running.cells import kind_of, set_word, word_of

NUMBER_KINDS: dict[type, int] = {bool: BOOL, int: INT, float: FLOAT}
NUMBER_KINDS |= {np.bool_: BOOL | NUMPY, np.int64: INT | NUMPY, np.float64: FLOAT | NUMPY}
_TYPES = {kind: number_type for number_type, kind in NUMBER_KINDS.items()}


def chi_squared_tail(freedom: float, statistic: float) -> Any:
    from scipy.special import chdtrc

    return chdtrc(freedom, statistic)


def _in_array(function: np.ufunc, *numbers: Any) -> Any:
    return function(*(np.full(2, each) for each in numbers))[0]


# NumPy may work out an array's items by other code than a lone number.
IN_ARRAYS = {
    each: partial(_in_array, each)
    for each in (np.exp, np.log, np.log2, np.tanh, np.sqrt, np.abs, np.minimum, np.maximum)
}
_SHARED = "sqrt exp expm1 log log2 log10 log1p sin cos tan sinh cosh tanh floor ceil trunc fabs"
_MATH = f"{_SHARED} pow atan erf isinf isnan isfinite isclose gcd comb"
_NUMPY = f"{_SHARED} abs sign power round heaviside minimum maximum isinf isnan isfinite"
PURE_FUNCTIONS: tuple[Callable[..., Any], ...] = (
    *(getattr(math, name) for name in _MATH.split()),
    *(getattr(np, name) for name in _NUMPY.split()),
    *(operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift, operator.invert),
    round,
    chi_squared_tail,
    *IN_ARRAYS.values(),
)

# A question is the function with its arguments' kinds, and their bits. An entry adds the answer,
# and a checksum, by which threads share the memo without a lock.
_ENTRIES, _ENTRY_WORDS, _UNANSWERED = 1 << 16, 6, -1
QUESTION_WORDS = 5
_memo = np.zeros(_ENTRIES * _ENTRY_WORDS + 1, np.int64)  # The callback's address comes last.


@ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)
def _answer(address: int) -> float:
    words = (ctypes.c_int64 * QUESTION_WORDS).from_address(address)
    values = (ctypes.c_double * QUESTION_WORDS).from_address(address)
    try:
        kinds = words[0] >> 8 & 255, words[0] & 255
        given = [_TYPES[kind](values[at]) for at, kind in enumerate(kinds, 1) if kind != NONE]
        with np.errstate(all="raise"):
            answer = PURE_FUNCTIONS[words[0] >> 16](*given)
        kind = NUMBER_KINDS[type(answer)]
        if abs(float(answer)) < EXACT_BELOW or (kind & FLOAT == FLOAT and answer == answer):
            values[3], words[4] = answer, kind
    except KeyboardInterrupt:
        _thread.interrupt_main()
    except Exception:  # Python raises it again when it plays the match.
        pass
    return 0.0


def memo_address() -> int:
    _memo[-1] = ctypes.cast(_answer, ctypes.c_void_p).value or 0
    return _memo.ctypes.data


@lean_kernel(forceinline=False)
def call_pure(
    memo: int, question: int, cells: int, target: int, first: int, second: int, function: int
) -> bool:
    """``question`` is the address of room for one. False means to give up."""
    kind, other_kind = kind_of(cells, first), kind_of(cells, second)
    if kind >= OBJECT or other_kind == OBJECT or other_kind > NONE:
        return False
    set_word(question, 0, function << 16 | kind << 8 | other_kind)
    set_word(question, 1, word_of(cells, 2 * first))
    set_word(question, 2, word_of(cells, 2 * second))
    mixed, is_known = 1, True
    for at in range(3):
        mixed = (mixed ^ mixed >> 32 ^ word_of(question, at)) * 0x2545F4914F6CDD1D
    entry = _ENTRY_WORDS * (mixed >> 48 & _ENTRIES - 1)
    for at in range(3):
        is_known &= word_of(memo, entry + at) == word_of(question, at)
    bits, kind = word_of(memo, entry + 3), word_of(memo, entry + 4)
    if not is_known or word_of(memo, entry + 5) != mixed ^ bits ^ kind:
        set_word(question, 4, _UNANSWERED)
        call_c(word_of(memo, _ENTRIES * _ENTRY_WORDS), question)
        bits, kind = word_of(question, 3), word_of(question, 4)
        if kind == _UNANSWERED:
            return False
        for at in range(QUESTION_WORDS):
            set_word(memo, entry + at, word_of(question, at))
        set_word(memo, entry + 5, mixed ^ bits ^ kind)
    set_word(cells, 2 * target, bits)
    set_word(cells, 2 * target + 1, kind)
    return True

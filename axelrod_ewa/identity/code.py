"""What a function's code mentions."""

from functools import cache
from types import CodeType


@cache
def names_in(code: CodeType) -> frozenset[str]:
    """The globals and attributes that it names, in its inner functions too."""
    inner = (names_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return frozenset(code.co_names).union(*inner)

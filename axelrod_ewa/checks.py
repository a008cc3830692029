"""Checks on users' input. Each returns a clean value or raises an error that names the cause."""

import dataclasses
import difflib
import math
import numbers
import re
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

Rule = TypeVar("Rule")

MAX_TURNS = 1_000_000_000
MAX_WORKERS = 4096
MAX_BYTES = 8 * 2**30


class InputError(ValueError, TypeError):
    """What every function raises for input that it refuses. The message names the cause.

    It is a ``ValueError`` and, as the fault may be in a value's type, a ``TypeError`` too. Any
    other error comes from the system, from your own code or from a fault in this package.

    Parameters
    ----------
    message : str
        What is wrong with the input.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> try:
    ...     ewa.expected_payoffs("Tit-for-Tat", "All-D", noise=2)
    ... except ewa.InputError as error:
    ...     print(error)
    noise must be a number from 0 to 1, not 2
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)


def count(name: str, value: object, minimum: int = 1, maximum: int = MAX_TURNS) -> int:
    """A whole number from ``minimum`` to ``maximum``."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InputError(f"{name} must be a whole number, not {reprlib.repr(value)}")
    if not minimum <= int(value) <= maximum:
        raise InputError(f"{name} must be from {minimum:,} to {maximum:,}, not {int(value):,}")
    return int(value)


def number(name: str, value: object, minimum: float = -1e100, maximum: float = 1e100) -> float:
    """A real number from ``minimum`` to ``maximum``; infinite only if a bound is."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise InputError(f"{name} must be a number, not {reprlib.repr(value)}")
    if not (value <= maximum and not value < minimum):
        span = f"{minimum:g} or more" if math.isinf(maximum) else f"from {minimum:g} to {maximum:g}"
        raise InputError(f"{name} must be a number {span}, not {reprlib.repr(value)}")
    return float(value)


def probability(name: str, value: object) -> float:
    return number(name, value, 0, 1)


def option(name: str, value: object, options: Iterable[str]) -> str:
    """The option that ``value`` spells, whatever its letter case and punctuation."""
    known = list(options)
    if not isinstance(value, str):
        raise InputError(f"{name} must be a name such as {known[0]!r}, not {reprlib.repr(value)}")
    if value in known:
        return value
    by_spelling = {spelling(each): each for each in reversed(known)}
    if spelling(value) in by_spelling:
        return by_spelling[spelling(value)]
    problem = f"unknown {name} {reprlib.repr(value)}"
    if len(known) <= 8:
        raise InputError(f"{problem}; choose from {', '.join(known)}")
    for nearest in difflib.get_close_matches(spelling(value)[:80], by_spelling, n=1):
        raise InputError(f"{problem}; did you mean {by_spelling[nearest]!r}?")
    raise InputError(f"{problem}; there are {len(known):,}, such as {', '.join(known[:4])}")


def with_settings(rule: Rule, settings: Mapping[str, Any], arguments: Iterable[str] = ()) -> Rule:
    """A dataclass with ``settings`` replaced. A misspelt one may be among the ``arguments``."""
    given: Any = rule
    fields = dataclasses.fields(given) if dataclasses.is_dataclass(given) else ()
    known = [field.name for field in fields if field.init]
    for name in settings:
        if name not in known:
            nearest = difflib.get_close_matches(name, [*known, *arguments], n=1)
            listed = f"its settings are {', '.join(known)}" if known else "it has none"
            raise InputError(
                f"{reprlib.repr(name)} is neither an argument nor a setting of "
                f"{type(rule).__name__}; {f'did you mean {nearest[0]!r}?' if nearest else listed}"
            )
    return dataclasses.replace(given, **settings) if settings else rule


def fits_in_memory(what: str, size_in_bytes: float, advice: str) -> None:
    """Refuse a job before it allocates more than ``MAX_BYTES``."""
    if size_in_bytes > MAX_BYTES:
        raise InputError(
            f"{what} would take {size_in_bytes / 2**30:,.0f} GB, "
            f"over the limit of {MAX_BYTES // 2**30} GB; {advice}"
        )


def spelling(name: object) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def distinct_names(names: Iterable[object], count: int) -> list[str]:
    """The names as text. The second of a kind ends in " (2)", and so on."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError(f"names must be a list, not {reprlib.repr(names)}")
    given = [str(name) for name in names]
    if len(given) != count:
        raise InputError(f"there are {len(given):,} names for {count:,} strategies")
    taken, copies, distinct = set(given), dict.fromkeys(given, 0), []
    for name in given:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        distinct.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return distinct

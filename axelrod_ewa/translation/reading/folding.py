"""Working out before play what depends only on constants, or on a few cases."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation.reading import flow, mutation
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, NAMED, SCALARS, members
from axelrod_ewa.translation.reading.values import UNFOLDED, Cases, Count, Items, Value

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

_MAX_CASES = 64


def is_plain(t: Translation, value: Any) -> bool:
    """Whether it is constant data, on which Python's own functions run none of the user's code."""
    kind = type(value)
    if isinstance(value, Enum):
        if id(kind) not in t.plain:
            t.plain[id(kind)] = not any(map(_reads_outside, vars(kind).items())), kind
        return t.plain[id(kind)][0]
    if kind in SCALARS or isinstance(value, (*NAMED, np.generic)):
        return True
    if kind is np.ndarray:
        return not value.dtype.hasobject and not mutation.changes(t, value)
    if not is_container(value) or id(value) in t.findings.containers:
        return False
    if id(value) not in t.plain:
        t.plain[id(value)] = all(is_plain(t, each) for each in members(value)), value
    return t.plain[id(value)][0]


def _reads_outside(member: tuple[str, Any]) -> bool:
    """Whether it is a special method that names a global or has a closure."""
    name, method = member
    if not name.startswith("__") or type(method) is not FunctionType or method.__module__ == "enum":
        return False
    return bool(method.__closure__ or method.__globals__.keys() & method.__code__.co_names)


def is_immutable(t: Translation, value: Any) -> bool:
    """Whether it is plain, and can be hashed."""
    if isinstance(value, tuple):
        return is_container(value) and all(is_immutable(t, each) for each in value)
    return not is_container(value) and not isinstance(value, np.ndarray) and is_plain(t, value)


def is_container(value: Any) -> bool:
    """Whether it is a known one of Python's own containers, or a named tuple."""
    kind = type(value)
    return kind in MUTABLE_KINDS or kind in (tuple, frozenset) or is_named_tuple(kind)


def is_named_tuple(kind: Any) -> bool:
    return isinstance(kind, type) and kind.__bases__ == (tuple,) and hasattr(kind, "_fields")


def fold(
    t: Translation,
    function: Callable[..., Any],
    *arguments: Any,
    new: bool = False,
    most: int = _MAX_CASES,
) -> Any:
    """A pure function's result, or UNFOLDED. A result that is ``new`` is no part of an argument."""
    selectors: dict[Any, list[Cases]] = {}
    settled = [_settled(t, each, selectors) for each in arguments]
    if any(each is UNFOLDED for each in settled):
        return UNFOLDED
    if selectors:
        if math.prod(map(_distinct_cases, selectors.values())) > most:
            return UNFOLDED
        cases = next(iter(selectors.values()))[0]
        return flow.each_case(t, cases, lambda _: _fold_case(t, function, arguments, new))
    try:
        with np.errstate(all="raise", under="ignore"):
            result = function(*settled)
    except FloatingPointError:  # which would only have been a warning
        flow.give_up(t)
    except Exception as error:
        flow.throw(t, type(error))
    return mutation.made(t, result) if new else mutation.known(t, result)


def _distinct_cases(alike: list[Cases]) -> int:
    """Of some that have the same selector."""
    return len({tuple(id(each.values.get(key)) for each in alike) for key in alike[0].values})


def _fold_case(t: Translation, function: Any, arguments: tuple[Any, ...], new: bool) -> Any:
    if (result := fold(t, function, *arguments, new=new)) is UNFOLDED:
        raise t.refusal("an expression with too many cases")
    return result


def _settled(t: Translation, value: Any, selectors: dict[Any, list[Cases]]) -> Any:
    """The object itself, provided that it adds no cases to ``selectors``."""
    if isinstance(value, Cases | Count):
        value = flow.narrowed(t, value)
    if not isinstance(value, Value):
        return value if is_plain(t, value) else UNFOLDED
    if isinstance(value, Cases):
        selectors.setdefault(value.selector, []).append(value)
        parts = [_settled(t, each, selectors) for each in value.values.values()]
    elif isinstance(value, Items):
        parts = [_settled(t, each, selectors) for each in value.items]
    else:
        return UNFOLDED
    if any(each is UNFOLDED for each in parts):
        return UNFOLDED
    if not isinstance(value, Items):
        return None
    sequence = getattr(value.type, "_make", value.type)(parts)
    t.sites[id(sequence)] = value.site, sequence
    return sequence


def by_cases(t: Translation, work: Callable[..., Any], *arguments: Any) -> Any:
    """``work(t, *arguments)`` for each case of the first argument that has any, or UNFOLDED."""
    for at, argument in enumerate(arguments):
        if isinstance(argument, Cases):
            before, after = arguments[:at], arguments[at + 1 :]
            return flow.each_case(t, argument, lambda each: work(t, *before, each, *after))  # noqa: B023
    return UNFOLDED


def fold_call(
    t: Translation, function: Callable[..., Any], given: Any, named: Any, is_new: bool
) -> Any:
    """As ``fold``, with keywords. A function among the arguments might be called, so none is."""
    arguments = *given, *named.values()
    if any(callable(each) for each in arguments) or named.keys() & {"out", "copy"}:
        return UNFOLDED

    def plain_call(*values: Any) -> Any:
        return function(
            *values[: len(given)], **dict(zip(named, values[len(given) :], strict=True))
        )

    return fold(t, plain_call, *arguments, new=is_new)

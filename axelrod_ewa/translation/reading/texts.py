"""Values as text."""

from __future__ import annotations

import operator
import re
import string
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    attributes,
    calls,
    flow,
    lowering,
    operators,
    prelude,
)
from axelrod_ewa.translation.reading.values import (
    Cases,
    Count,
    Items,
    Slot,
    Special,
    Test,
    Window,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

Function = Callable[..., Any]


def as_text(t: Translation, value: Any, /, *, convert: Function) -> Any:
    """``convert`` is ``str`` or ``repr``."""
    name = f"__{convert.__name__}__"
    if isinstance(value := flow.narrowed(t, value), Cases | Test):
        cases = (
            value if isinstance(value, Cases) else calls.call(t, bool, lowering.slot_of(t, value))
        )
        return flow.each_case(t, cases, lambda each: calls.call(t, convert, each))
    if isinstance(value, Special):
        return value.text(t, name)
    is_built = isinstance(value, Slot) and value.is_own and value.kind == op.TUPLE
    if is_built or (isinstance(value, Items | Window) and value.type in (list, tuple)):
        return calls.call(t, prelude.text.of_sequence, value, lowering.kind_of(value) == op.TUPLE)
    if isinstance(value, Slot | Count) and (lowering.kind_of(value) or 0) & 0b10011 != op.FLOAT:
        return calls.call(t, prelude.text.of_cell, value, convert)
    for each in (name, "__repr__"):
        if own := attributes.special_method(t, value, each):
            return calls.call(t, own)
    raise t.refusal(f"{operators.described(value)} as text")


def formatted(t: Translation, value: Any, layout: Any = "", /) -> Any:
    if type(layout) is str and not layout and not attributes.special_method(t, value, "__format__"):
        return calls.call(t, str, value)
    found = type(layout) is str and re.fullmatch(r"d|\.(\d)f", layout)
    if not found or lowering.kind_of(value) not in (op.INT, op.INT | op.NUMPY):
        raise t.refusal("this format, of a value that varies in play")
    return calls.call(t, prelude.text.digits, value, int(found[1] or 0))


def filled_in(t: Translation, template: str, given: Any, named: Any) -> Any:
    """``str.format``, with fields that are in turn or have a keyword."""
    result, waiting = "", list(given)
    for literal, field, layout, conversion in string.Formatter().parse(template):
        result = operators.binary(t, operator.add, result, literal)
        if field is not None:
            if conversion or not (field in named if field else waiting):
                raise t.refusal("this template, for values that vary in play")
            value = named[field] if field else waiting.pop(0)
            result = operators.binary(t, operator.add, result, calls.call(t, format, value, layout))
    return result

"""The methods of containers, of text and of numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    calls,
    flow,
    folding,
    iteration,
    lowering,
    mutation,
    operators,
    prelude,
    sequences,
    texts,
    windows,
)
from axelrod_ewa.translation.reading.values import (
    UNFOLDED,
    Lazy,
    Primitive,
    Slot,
    Window,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

Function = Callable[..., Any]

_CHANGING = "append appendleft insert extend add pop popleft remove discard clear reverse sort"
CHANGING_METHODS = {*_CHANGING.split(), "update", "setdefault"}
READING_METHODS = {
    "get",
    "copy",
    "index",
    "count",
    "most_common",
    "join",
    "startswith",
    "endswith",
}
_OF_ARRAYS = {"sum", "mean", "var", "std", "max", "min", "argmax", "argmin"}
METHODS = CHANGING_METHODS | READING_METHODS | _OF_ARRAYS | {"keys", "values", "items"}
_OF_CONSTANTS = READING_METHODS | _OF_ARRAYS | {"item", "total"}


def method(t: Translation, owner: Any, name: str) -> Primitive:
    """A method of a container, of text or of a number."""
    return Primitive(lambda t, *given, **named: _method_called(t, owner, name, given, named))


def _method_called(t: Translation, owner: Any, name: str, given: Any, named: Any) -> Any:
    if name in CHANGING_METHODS and lowering.kind_of(owner) != op.TEXT:
        owner = mutation.changeable(t, owner)
    elif name in ("keys", "values", "items") and not given:
        return _view(t, owner, name)
    elif name == "count" and isinstance(owner, Window) and len(given) == 1:
        if (result := sequences.occurrences(t, owner, *given)) is not UNFOLDED:
            return result
    elif name == "get" and type(owner) is dict:
        if (result := folding.fold_call(t, owner.get, given, named, False)) is not UNFOLDED:
            return result
    elif name in _OF_CONSTANTS or type(owner) in (str, int, float):
        is_new = name != "get"
        result = folding.fold_call(
            t,
            lambda *each, **named: getattr(each[0], name)(*each[1:], **named),
            (owner, *given),
            named,
            is_new,
        )
        if result is not UNFOLDED:
            return result
        is_plain_join = name == "join" and type(owner) is str and not owner and len(given) == 1
        if is_plain_join and (window := windows.iterated_window(t, *given)):
            if (result := windows.spelt(t, window, "")) is not UNFOLDED:
                return result
            given = (window,)
        if name == "format" and type(owner) is str:
            return texts.filled_in(t, owner, given, named)
    if name in _OF_ARRAYS and isinstance(owner, Slot):
        return calls.call(t, getattr(np, name), owner, *given, **named)
    if name not in METHODS - _OF_ARRAYS or isinstance(owner, np.ndarray | Lazy):
        raise t.refusal(f"the method {name} of {operators.described(owner)}")
    return calls.call_lazily(t, getattr(prelude.methods, name), (owner, *given), named)


def _view(t: Translation, mapping: Any, name: str) -> Lazy:
    flow.require(t, operators.has_kind(t, mapping, *prelude.containers.MAPPINGS))
    if name == "keys":
        return iteration.view(t, mapping)
    return iteration.view(
        t, mapping, lambda: calls.call(t, getattr(prelude.iterators, f"{name}_of"), mapping)
    )

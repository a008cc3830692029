"""An ``axl.History``, as a view of the history that a program keeps."""

from __future__ import annotations

import operator
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import PLAYS
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import attributes, calls, flow, operators, windows
from axelrod_ewa.translation.reading.translation import Translation
from axelrod_ewa.translation.reading.values import (
    Cases,
    Primitive,
    Special,
    Window,
    is_same,
)

_C, _D = axl.Action.C, axl.Action.D
OWN_MOVES, OTHER_MOVES = (_C, _C, _D, _D), (_C, _D, _C, _D)  # by outcome
# Facts on a path through ``update_history``.
UPDATING, APPENDED = object(), object()


@dataclass(eq=False)
class History(Special):
    plays: tuple[axl.Action, ...]
    coplays: tuple[axl.Action, ...]
    flipped: History | None = None
    has_shown_coplays: bool = False

    description = "a history"
    lifetime = "turn"  # A dual player replaces its history in each.

    def window(self, t: Translation) -> Window:
        if UPDATING in t.path.facts and APPENDED not in t.path.facts:
            raise t.refusal("reading the history in update_history, before it is updated")
        return Window(self.plays)

    def truth(self, t: Translation) -> Any:
        return self.window(t)

    def attribute(self, t: Translation, name: str) -> Any:
        if name in ("cooperations", "defections"):
            move = _C if name == "cooperations" else _D
            return windows.count(t, self.window(t), lambda each: each is move)
        if name in ("coplays", "state_distribution"):
            pairs = Window(tuple(zip(self.window(t).values, self.coplays, strict=True)))
            self.has_shown_coplays = True
            return _growing(Window(self.coplays)) if name == "coplays" else _Distribution(pairs)
        if name in (PLAYS, "__class__"):
            return _growing(self.window(t)) if name == PLAYS else axl.History
        if name in ("append", "flip_plays", "__eq__"):
            return Primitive(getattr(self, f"_{name.strip('_')}"))
        if not hasattr(axl.History(), name):
            flow.throw(t, AttributeError)
        return super().attribute(t, name)

    def text(self, t: Translation, method: str) -> Any:
        if method != "__str__":
            return super().text(t, method)
        return calls.call(t, axl.History.__str__, self)

    def _flip_plays(self, t: Translation) -> History:
        if any(isinstance(each, History) for each in t.findings.kept.values()):
            raise t.refusal("flipping a history while one is kept in an attribute")
        plays = tuple(_D if each is _C else _C for each in self.plays)
        self.flipped = self.flipped or History(plays, self.coplays, self)
        return self.flipped

    def _append(self, t: Translation, play: Any, coplay: Any) -> None:
        """The program has noted the turn already, so this has only to be that very turn."""
        is_due = UPDATING in t.path.facts and APPENDED not in t.path.facts and not t.loop
        if not (is_due and self.plays == OWN_MOVES and _are_last_moves(t, play, coplay)):
            raise t.refusal("changing a history")
        t.path.facts[APPENDED] = True

    def _eq(self, t: Translation, other: Any) -> Any:
        if not isinstance(other, History):
            flow.require(t, operators.has_kind(t, other, op.LIST))
            return operators.compare(t, operator.eq, self.window(t), other)
        self.has_shown_coplays = other.has_shown_coplays = True
        parts = self.window(t).values, self.coplays, other.plays, other.coplays
        differing = windows.count(
            t, Window(tuple(zip(*parts, strict=True))), lambda each: each[:2] != each[2:]
        )
        return operators.compare(t, operator.eq, differing, 0)


def _growing(window: Window) -> Window:
    window.is_growing = True
    return window


def last_moves(t: Translation) -> list[Cases]:
    return [Cases(t.last_outcome, dict(enumerate(each))) for each in (OWN_MOVES, OTHER_MOVES)]


def _are_last_moves(t: Translation, *moves: Any) -> bool:
    same = (
        calls.idle_result(t, partial(operators.compare, t, operator.eq, *pair))
        for pair in zip(moves, last_moves(t), strict=True)
    )
    return all(each is True for each in same)


@dataclass(eq=False)
class _Distribution(Special):
    """A history's ``state_distribution``."""

    pairs: Window

    description = "a state distribution"

    def item(self, t: Translation, key: Any) -> Any:
        return calls.call(t, attributes.attribute(t, self.pairs, "count"), key)

    def attribute(self, t: Translation, name: str) -> Any:
        if name == "get":
            return Primitive(self._get)
        if name not in ("keys", "values", "items", "most_common", "copy"):
            return super().attribute(t, name)
        return attributes.attribute(t, calls.call(t, Counter, self.pairs), name)

    def _get(self, t: Translation, key: Any, default: Any = None, /) -> Any:
        count = self.item(t, key)
        return (
            count if is_same(default, 0) else flow.choose(t, count, lambda: count, lambda: default)
        )

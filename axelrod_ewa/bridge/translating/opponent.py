"""The opponent, as a program sees it.

Beyond its history, whatever the code wants to know is a *question*. The program then holds against
every opponent that gives the same answers. A number that the opponent keeps is read in play,
through a *link* that is made for each pair.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, TypeAlias

import axelrod as axl

from axelrod_ewa.bridge.axelrod_internals import GENERATOR, HISTORY, SEED
from axelrod_ewa.bridge.conduct.reachable import is_library_code
from axelrod_ewa.bridge.translating.history import OTHER_MOVES, OWN_MOVES, History
from axelrod_ewa.identity.code import names_in
from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import attributes, calls, flow, folding, lowering
from axelrod_ewa.translation.reading.outside import in_class, snapshot
from axelrod_ewa.translation.reading.translation import Translation
from axelrod_ewa.translation.reading.values import MISSING, Restart, Slot, Special, Test, is_same
from axelrod_ewa.translation.running.pure_functions import NUMBER_KINDS

Question: TypeAlias = tuple[Callable[[axl.Player, Any], Any], Any]

_LINKED = object()
FROM_SET_UP = ("classifier", "init_kwargs", "match_attributes")


def held_by(player: axl.Player, name: str) -> Any:
    return vars(player).get(name, in_class(type(player), name))


def cell_content(value: Any) -> tuple[float, int] | None:
    """A value that means the same in every program, as a cell holds it."""
    if value is None or value is MISSING:
        return 0, op.NONE if value is None else op.UNSET
    if type(value) is axl.Action:
        return value.value, op.OBJECT
    is_exact = type(value) in NUMBER_KINDS and (
        abs(value) < op.EXACT_BELOW or isinstance(value, float)
    )
    return (float(value), NUMBER_KINDS[type(value)]) if is_exact and value == value else None


def same_answer(first: Any, second: Any) -> bool:
    is_data = type(first) is type(second) and isinstance(first, dict | tuple | frozenset)
    return is_same(first, second) or (is_data and snapshot(first) == snapshot(second))


def _class_member(player: axl.Player, name: str) -> Any:
    """What its class has, unless that is a mere value."""
    found = in_class(type(player), name)
    return found if hasattr(type(found), "__get__") else MISSING


def _value(player: axl.Player, name: str) -> Any:
    return _LINKED if cell_content(value := held_by(player, name)) else value


def _type(player: axl.Player, _: None) -> type:
    return type(player)


def _printed(player: axl.Player, method: str) -> str:
    return str(player) if method == "__str__" else repr(player)


@dataclass(eq=False)
class SeenOpponent(Special):
    player: axl.Player
    history: History = field(default_factory=lambda: History(OTHER_MOVES, OWN_MOVES))
    answers: dict[Question, Any] = field(default_factory=dict)
    fixed: set[str] = field(default_factory=set)  # the attributes that were taken for constants
    written: set[str] = field(default_factory=set)  # those that the program sets, and so keeps
    links: dict[str, int] = field(default_factory=dict)  # the cell for each number that is read

    description = "the opponent"
    lifetime = "match"

    @property
    def looks_inside(self) -> bool:
        """Whether the program uses the opponent's attributes, and not just its class."""
        return bool(self.links or self.fixed)

    def begin(self, t: Translation) -> None:
        """Start a new attempt. An attribute that it has after a reset begins each match afresh."""
        self.links = {}
        for name in sorted(self.written):
            link, home = Slot(self._link(t, name)), attributes.home_of(t, self, name, MISSING)
            is_unset = Test(link, op.kind_mask(op.UNSET))
            flow.choose(t, is_unset, lambda: None, lambda: lowering.put(t, home.cell, link))  # noqa: B023

    def _ask(self, *question: Any) -> Any:
        if question not in self.answers:
            self.answers[question] = question[0](self.player, question[1])
        return self.answers[question]

    def _link(self, t: Translation, name: str) -> int:
        if name not in self.links:
            self.links[name] = t.new_cell()
        return self.links[name]

    def attribute(self, t: Translation, name: str) -> Any:
        if name in ("history", HISTORY):
            return self.history
        if name in ("cooperations", "defections", "state_distribution"):
            return self.history.attribute(t, name)
        if name == "__class__":
            return self._ask(_type, None)
        self._check_usual(t, name, "__getattribute__", "__getattr__")
        member = self._ask(_class_member, name)
        if type(member) is property:
            return calls.call(t, member.fget, self)
        if (value := self._ask(_value, name)) is _LINKED:
            if name in self.written:
                return attributes.loaded(t, attributes.home_of(t, self, name, MISSING))
            may_lack = flow.catches(t, AttributeError)
            number = t.compute(op.READ_OPPONENT, self._link(t, name), may_lack)
            if may_lack:
                flow.require(t, Test(number, op.kind_mask(op.UNSET), holds=False), AttributeError)
            return number
        self.fixed.add(name)
        if value is member and isinstance(member, FunctionType) and name != "strategy":
            return attributes.bound(t, member, self, axl.Player)
        if value is member or not (
            folding.is_immutable(t, value) or (name in FROM_SET_UP and isinstance(value, dict))
        ):
            raise t.refusal(f"reading the opponent's {name}")
        return value

    def _check_usual(self, t: Translation, name: str, *hooks: str) -> None:
        if (
            name in (GENERATOR, SEED)
            or name.startswith("__")
            or any(
                self._ask(_class_member, each) is not vars(object).get(each, MISSING)
                for each in hooks
            )
        ):
            raise t.refusal(f"the opponent's {name}")

    def store(self, t: Translation, name: str, value: Any) -> None:
        self._check_usual(t, name, "__setattr__")
        if self._ask(_class_member, name) is not MISSING or self._ask(_value, name) is not _LINKED:
            raise t.refusal(f"setting the opponent's {name}")
        if name not in self.written:
            self.written.add(name)
            raise Restart
        attributes.stored(t, attributes.home_of(t, self, name, MISSING), value)

    def is_instance(self, t: Translation, classes: Any) -> bool:
        return self._ask(isinstance, classes)

    def truth(self, t: Translation) -> bool:
        self._check_usual(t, "truth", "__bool__", "__len__")
        return True

    def text(self, t: Translation, method: str) -> Any:
        own = self._ask(_class_member, method)
        if not isinstance(own, FunctionType):
            own = self._ask(_class_member, "__repr__")
        if not is_library_code(own):
            return calls.call(t, own, self)
        self.fixed |= {"name", *names_in(own.__code__)}
        return self._ask(_printed, method)

"""Attributes, looked up as Python looks them up."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    calls,
    flow,
    folding,
    library,
    lowering,
    methods,
    mutation,
    operators,
    prelude,
)
from axelrod_ewa.translation.reading.outside import SCALARS, in_class, in_instance
from axelrod_ewa.translation.reading.translation import Home
from axelrod_ewa.translation.reading.values import (
    MISSING,
    Cases,
    Items,
    Primitive,
    Restart,
    Slot,
    Special,
    Test,
    Value,
    Window,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

_LABELS = {"__name__", "__qualname__", "__module__", "__doc__"}  # of a class or a function
_DIMENSIONS = {"shape", "size", "ndim", "T", "maxlen"}  # of an array or a deque


@dataclass(eq=False)
class Super(Special):
    """``super(after, instance)``."""

    after: type
    instance: Any

    description = "super()"

    def attribute(self, t: Translation, name: str) -> Any:
        kind = (
            self.instance
            if isinstance(self.instance, type)
            else attribute(t, self.instance, "__class__")
        )
        for each in kind.__mro__[kind.__mro__.index(self.after) + 1 :]:
            if (found := t.outside.read(each, name, in_instance)) is not MISSING:
                return bound(t, found, self.instance, kind)
        return flow.throw(t, AttributeError)


def attribute(t: Translation, owner: Any, name: str) -> Any:
    owner = flow.narrowed(t, owner)
    if isinstance(owner, Special):
        return owner.attribute(t, name)
    if isinstance(owner, Cases):
        return flow.each_case(t, owner, lambda each: attribute(t, each, name))
    if isinstance(owner, Items) and name in getattr(owner.type, "_fields", ()):
        return owner.items[owner.type._fields.index(name)]
    if isinstance(owner, Items | Window) and not hasattr(owner.type, name):
        flow.throw(t, AttributeError)
    if isinstance(owner, Slot):
        if name == "shape" and arrays.dimensions(owner):
            return calls.call(t, prelude.arrays.shape, owner)
        if name not in methods.METHODS:
            return attribute(t, as_object(t, owner, name), name)
        kinds = (kind for each, kind in library.TYPES_AND_KINDS if hasattr(each, name))
        flow.require(t, operators.has_kind(t, owner, *(each for each in kinds if each >= op.TEXT)))
    if isinstance(owner, Value):
        return methods.method(t, owner, name)
    if name == "__class__":
        return type(owner)
    if isinstance(owner, ModuleType):
        found = t.outside.read(owner, name, lambda module, name: getattr(module, name, MISSING))
        return flow.throw(t, AttributeError) if found is MISSING else found
    if isinstance(owner, enum.Enum) and name in ("name", "value"):
        return t.outside.read(owner, f"_{name}_", in_instance)
    if isinstance(owner, type):
        return _of_class(t, owner, name)
    if (
        folding.is_container(owner)
        or type(owner) in SCALARS
        or isinstance(owner, np.ndarray | np.generic)
    ):
        if not hasattr(owner, name):
            flow.throw(t, AttributeError)
        if name in _DIMENSIONS or name in getattr(owner, "_fields", ()):
            return mutation.known(t, getattr(owner, name))
        return methods.method(t, owner, name)
    return of_instance(t, owner, type(owner), name, lambda default: _held(t, owner, name, default))


def _of_class(t: Translation, kind: type, name: str) -> Any:
    if name in _LABELS or (isinstance(kind, enum.EnumType) and name in kind.__members__):
        return t.outside.read(kind, name, getattr)
    if (found := t.outside.read(kind, name, in_class)) is MISSING:
        if hasattr(type(kind), name) or hasattr(type(kind), "__getattr__"):
            raise t.refusal(f"the attribute {name} of a class")
        flow.throw(t, AttributeError)
    return bound(t, found, kind, kind)


def of_instance(
    t: Translation, owner: Any, kind: type, name: str, held: Callable[[Any], Any]
) -> Any:
    """``held`` gives what the instance itself holds, or else the class's value that it is given."""
    if (
        t.outside.read(kind, "__getattribute__", in_class) not in _USUAL_LOOK_UPS
        or name == "__dict__"
    ):
        raise t.refusal(f"reading the attributes of a {kind.__name__} in an unusual way")
    found = t.outside.read(kind, name, in_class)
    if name in _LABELS and isinstance(owner, FunctionType):
        return t.outside.read(owner, name, getattr)
    if hasattr(type(found), "__set__") and not isinstance(found, enum.Enum):
        return bound(t, found, owner, kind)
    if found is MISSING and t.outside.read(kind, "__getattr__", in_class) is not MISSING:
        raise t.refusal(f"the attribute {name} of a class that has __getattr__")
    return held(MISSING if found is MISSING else bound(t, found, owner, kind))


_USUAL_LOOK_UPS = (
    object.__getattribute__,
    vars(FunctionType).get("__getattribute__"),
    vars(functools.partial).get("__getattribute__"),
)


def bound(t: Translation, found: Any, owner: Any, kind: type) -> Any:
    """What a member of a class gives when it is reached through an instance or the class."""
    if isinstance(found, FunctionType):
        if owner is kind:
            return found
        if isinstance(owner, Value):
            return Primitive(
                lambda t, *given, **named: calls.call_lazily(t, found, (owner, *given), named)
            )
        return MethodType(found, owner)
    if type(found) is staticmethod:
        return found.__func__
    if type(found) is classmethod:
        return MethodType(found.__func__, kind)
    if type(found) is property and owner is not kind:
        return calls.call(t, found.fget, owner)
    if hasattr(type(found), "__get__") and not (owner is kind and kind.__module__ == "builtins"):
        raise t.refusal(f"using {getattr(found, '__qualname__', f'a {type(found).__name__}')}")
    return found


def special_method(t: Translation, value: Any, name: str) -> Any:
    """A known object's own way to be called, indexed and so on, if it is not one of Python's."""
    if isinstance(value, Value) or folding.is_container(value) or folding.is_plain(t, value):
        return None
    found = t.outside.read(type(value), name, in_class)
    if found is MISSING or found is vars(object).get(name):
        return None
    if not isinstance(found, FunctionType):
        raise t.refusal(f"this use of {operators.described(value)}")
    return MethodType(found, value)


def as_object(t: Translation, slot: Slot, name: str) -> Cases:
    """A cell's value as one of the objects that have such an attribute."""
    t.listed_attributes.add(name)
    objects = {at: each for at, each in enumerate(t.findings.objects) if has_member(each, name)}
    if not objects:
        raise t.refusal(f"the attribute {name} of a value that varies in play")
    return _among(t, slot, objects)


def _among(t: Translation, slot: Slot, objects: dict[int, Any]) -> Cases:
    flow.require(t, Test(slot, op.kind_mask(op.OBJECT, op.OPAQUE)))
    flow.require(t, Cases(slot, {at: at in objects for at in range(flow.MAX_KEY + 1)}))
    return Cases(slot, objects)


def has_member(value: Any, name: str) -> bool:
    holder = value if isinstance(value, type) else type(value)
    return in_class(holder, name) is not MISSING or in_instance(value, name) is not MISSING


def _can_change(t: Translation, owner: Any) -> bool:
    return owner is t.outside.player or id(owner) in t.outside.own


def _held(t: Translation, owner: Any, name: str, default: Any) -> Any:
    if (
        special := t.path.variables.get(((id(owner), name), ""), t.specials.get((id(owner), name)))
    ) is not None:
        return flow.resolved(t, special)
    value = t.outside.read(owner, name, in_instance)
    value = default if value is MISSING else value
    if _can_change(t, owner):
        if name in t.findings.attributes:
            return loaded(t, home_of(t, owner, name, value))
        t.constant_attributes.add(name)
    return flow.throw(t, AttributeError) if value is MISSING else mutation.known(t, value)


def home_of(t: Translation, owner: Any, name: str, first_value: Any) -> Home:
    if (id(owner), name) not in t.homes:
        t.homes[id(owner), name] = Home(t.new_cell(), first_value, t.place, owner, name)
        if lowering.kind_of(first_value) is None:
            lowering.constant(t, first_value)  # so that any refusal names a line that uses it
    return t.homes[id(owner), name]


def loaded(t: Translation, home: Home) -> Any:
    if home not in t.path.facts:
        home.first_read = min(home.first_read, t.path.bounds[op.TURNS][0])
        if home.first_value is MISSING and (home, "checked") not in t.path.facts:
            block = t.path.block
            flow.require(
                t, Test(Slot(home.cell), op.kind_mask(op.UNSET), holds=False), AttributeError
            )
            home.checks.append(block)
            t.path.facts[home, "checked"] = True
    kind = lowering.kind_of(home.first_value)
    slot = lowering.load(t, home, kind if kind and kind >= op.TEXT else None)
    if kept := t.findings.kept.get(home.name):
        flow.require(t, Test(slot, op.kind_mask(op.STALE), holds=False))
        other = slot if home.name in t.findings.mixed else mutation.known(t, home.first_value)
        is_kept = Test(slot, op.kind_mask(op.KEPT))
        return flow.choose(
            t, is_kept, lambda: kept, lambda: flow.give_up(t) if other is MISSING else other
        )
    if isinstance(home.first_value, enum.Enum) and isinstance(home.first_value, int | str):
        return _as_member(t, slot, type(home.first_value))
    return slot


def _as_member(t: Translation, slot: Slot, kind: Any) -> Cases:
    """Members that are numbers or text as well, as of an ``IntEnum``, are taken case by case."""
    members = {int(t.cells[lowering.constant(t, each)][0]): each for each in kind}
    return _among(t, slot, members)


def forget_histories(t: Translation) -> None:
    for home in t.homes.values():
        if (kept := t.findings.kept.get(home.name)) and kept.lifetime == "turn":
            forget = functools.partial(lowering.put, t, home.cell, Slot(t.new_cell(0, op.STALE)))
            flow.choose(t, Test(Slot(home.cell), op.kind_mask(op.KEPT)), forget, lambda: None)


def stored(t: Translation, home: Home, value: Any) -> None:
    kept, mixed = t.findings.kept, t.findings.mixed
    if isinstance(value, Special):
        if not value.lifetime or kept.get(home.name, value) is not value:
            raise t.refusal(f"keeping {value.description} in {home.name}")
        if home.name not in kept:
            kept[home.name] = value
            raise Restart
        value = Slot(t.new_cell(0, op.KEPT))
    elif home.name in kept.keys() - mixed:
        raise t.found_changing(mixed, home.name)
    lowering.store(t, home, value)
    home.is_stored = t.path.facts[home] = True


def expect_changes(t: Translation, names: frozenset[str]) -> None:
    """Take attributes of these names for variables, from now on and in any new attempt."""
    if new := names - t.findings.attributes:
        restart = t.found_changing(t.findings.attributes, *new)
        if new & t.constant_attributes:
            raise restart


def store(t: Translation, owner: Any, name: str, value: Any) -> None:
    owner = flow.narrowed(t, owner)
    if isinstance(owner, Special):
        return owner.store(t, name, value)
    if isinstance(owner, Slot):
        owner = as_object(t, owner, name)
    if isinstance(owner, Cases):
        flow.each_case(t, owner, lambda each: store(t, each, name, value))
        return None
    if isinstance(owner, Value) or not _can_change(t, owner) or not hasattr(owner, "__dict__"):
        what = "a class" if isinstance(owner, type) else "an object that outlasts the match"
        raise t.refusal(f"setting {name} on {what}")
    found = t.outside.read(type(owner), name, in_class)
    if type(found) is property and found.fset:
        calls.call(t, found.fset, owner, value)
    elif (
        hasattr(type(found), "__set__")
        or t.outside.read(type(owner), "__setattr__", in_class) is not object.__setattr__
    ):
        raise t.refusal(f"setting {name}, which its class controls")
    elif (isinstance(value, Special) and t.is_beginning) or (id(owner), name) in t.specials:
        _store_special(t, owner, name, value)
    elif owner is t.outside.player and name in t.outside.reserved:
        raise t.refusal(f"replacing {name}")
    else:
        expect_changes(t, frozenset([name]))
        first_value = t.outside.read(owner, name, in_instance)
        if first_value is MISSING and found is not MISSING:
            first_value = bound(t, found, owner, type(owner))
        home = home_of(t, owner, name, first_value)
        if isinstance(value := flow.narrowed(t, value), Cases) and any(
            isinstance(each, Special) for each in value.values.values()
        ):
            flow.each_case(t, value, functools.partial(stored, t, home))
        else:
            stored(t, home, value)
    return None


def _store_special(t: Translation, owner: Any, name: str, value: Any) -> None:
    """One that is stored as a match begins stays. Another must be put back before the turn ends."""
    if not isinstance(value, Special) or t.loop:
        raise t.refusal(f"keeping {operators.described(value)} in {name}")
    t.path.variables[(id(owner), name), ""] = value


def attribute_or(t: Translation, owner: Any, name: Any, *default: Any) -> Any:
    """``getattr``."""
    if isinstance(name := flow.narrowed(t, name), Cases):
        return flow.each_case(t, name, lambda each: attribute_or(t, owner, each, *default))
    if type(name) is not str:
        raise t.refusal("an attribute whose name varies in play")
    if not default:
        return attribute(t, owner, name)
    getter = Primitive(lambda t: attribute(t, owner, name))
    return calls.call(t, prelude.builtins.result_or, getter, *default)

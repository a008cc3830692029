"""Which containers change in play.

Each is taken for a constant until the code is seen to change it. Translation then starts again,
with that container on the program's heap.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation.reading import arrays, flow, lowering, operators
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, SCALARS, members
from axelrod_ewa.translation.reading.translation import Home
from axelrod_ewa.translation.reading.values import Cases, Items, Slot, Value, Window

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation


_CHANGEABLE = {*MUTABLE_KINDS, np.ndarray}


def changes(t: Translation, value: Any) -> bool:
    """Whether a known object is one that set-up made and play changes, or a view of one."""
    return id(_owner(value)) in t.findings.containers


def _owner(value: Any) -> Any:
    return [value, *arrays.bases(value)][-1] if type(value) is np.ndarray else value


def known(t: Translation, value: Any) -> Any:
    """An object as the program sees it."""
    if not changes(t, value):
        return value
    if arrays.bases(value):
        raise t.refusal("a view, made in set-up, of a NumPy array that changes")
    if id(value) not in t.homes:
        t.homes[id(value)] = Home(t.new_cell(), value, t.place)
    return Slot(t.homes[id(value)].cell, lowering.kind_of(value), is_own=True)


def made(t: Translation, value: Any) -> Any:
    """A value that the present expression has just made, and so may be changed like any other."""
    if isinstance(value, Items | Window) and value.type is list:
        value.site = t.site
    elif type(value) in _CHANGEABLE:
        t.sites[id(value)] = t.site, value
    else:
        return value
    return lowering.built(t, value) if t.site in t.findings.sites else value


def is_fixed(t: Translation, value: Any) -> bool:
    """Whether neither a known value nor any container in it changes."""
    return not changes(t, value) and has_fixed_members(t, value)


def has_fixed_members(t: Translation, value: Any) -> bool:
    if type(value) in SCALARS or not t.findings.containers:
        return True
    if id(value) not in t.fixed:
        t.fixed[id(value)] = all(is_fixed(t, each) for each in members(value)), value
    return t.fixed[id(value)][0]


def changeable(t: Translation, value: Any) -> Slot:
    """A container that is about to be changed."""
    value = flow.narrowed(t, value)
    if isinstance(value, Cases):
        value = flow.each_case(t, value, lambda each: changeable(t, each))
        return Slot(lowering.cell_of(t, value), lowering.kind_of(value), is_own=True)
    if not isinstance(value, Slot):
        raise _now_changing(t, [_owner(value)])
    t.changes_unknown_container |= not value.is_own
    return value


def expose(t: Translation, value: Any, only_members: bool = False) -> None:
    """Note the lists and dicts in a value that goes into a cell, where anything can reach it."""
    if type(value) in SCALARS:
        return
    if isinstance(value, Window) and value.is_growing and not only_members:
        raise t.refusal("keeping a history's own list, which grows with each turn")
    if not isinstance(value, Value) and not has_fixed_members(t, value):
        raise _now_changing(t, [value])
    is_list = isinstance(value, Items | Window) and value.type is list
    only_members &= arrays.dimensions(value) < 2  # whose rows are views of it
    if not only_members and (is_list or type(value) in _CHANGEABLE or type(value) is frozenset):
        t.exposed.append((_owner(value), t.place))
        t.changes_unknown_container |= hasattr(value, "default_factory")  # reading one adds to it
    for each in members(value):
        expose(t, each)


def check_exposed(t: Translation) -> None:
    """If the code changes a container that might be any, none that a cell can hold is constant."""
    if t.changes_unknown_container and t.exposed:
        for value, place in t.exposed:
            t.place = place
            if not (_site(t, value) or id(value) in t.outside.own):
                raise _now_changing(t, [value])
        raise _now_changing(t, [value for value, _ in t.exposed])


def _site(t: Translation, value: Any) -> Any:
    return value.site if isinstance(value, Items | Window) else t.sites.get(id(value), [None])[0]


def _now_changing(t: Translation, values: list[Any]) -> Exception:
    if sites := {site for each in values if (site := _site(t, each))}:
        return t.found_changing(t.findings.sites, *sites)
    for value in values:
        if type(value) not in _CHANGEABLE or lowering.kind_of(value) is None:
            return t.refusal(f"changing {operators.described(value)}")
        if id(value) not in t.outside.own:
            return t.refusal(f"changing {operators.described(value)} that outlasts the match")
    return t.found_changing(t.findings.containers, *map(id, values))

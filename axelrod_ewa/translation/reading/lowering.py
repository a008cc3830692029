"""Putting values into cells."""

from __future__ import annotations

import math
from enum import Enum
from functools import partial
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
    calls,
    flow,
    folding,
    mutation,
    prelude,
    sequences,
    windows,
)
from axelrod_ewa.translation.reading.assembly import NOTHING
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, members
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Carried,
    Cases,
    Count,
    Draw,
    Items,
    Merged,
    Restart,
    Slot,
    Test,
    Value,
    Window,
)
from axelrod_ewa.translation.running.pure_functions import NUMBER_KINDS

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.flow import Path
    from axelrod_ewa.translation.reading.translation import Home, Translation


def kind_of(value: Any) -> int | None:
    """The kind of number that it certainly is, or of container that it is expected to be."""
    if isinstance(value, Slot):
        return value.kind
    if isinstance(value, Count | Test):
        return op.INT if isinstance(value, Count) else op.BOOL
    if isinstance(value, Cases):
        return _common_kind(value.values.values())
    if type(value) is np.ndarray:
        return arrays.kind_of(value)
    kind = value.type if isinstance(value, Items | Window) else type(value)
    if kind is str or kind is np.str_ or issubclass(kind, tuple):
        return op.TUPLE if issubclass(kind, tuple) else op.TEXT
    return op.SET if kind is frozenset else NUMBER_KINDS.get(kind, MUTABLE_KINDS.get(kind))


def _common_kind(values: Any) -> int | None:
    kinds = set(map(kind_of, values))
    return kinds.pop() if len(kinds) == 1 else None


def is_scalar(value: Any) -> bool:
    """Whether a cell holds it as it is, with nothing to build and nothing lost."""
    if isinstance(value, Cases):
        return all(map(is_scalar, value.values.values()))
    if isinstance(value, Enum):
        return not isinstance(value, int | str) and value is not MISSING
    is_known = type(value) in NUMBER_KINDS or type(value) is str or value is None
    return is_known or isinstance(value, Slot | Count | Test)


def cell_of(t: Translation, value: Any, escapes: bool = True) -> int:
    """A cell that holds the value. If it ``escapes``, other cells may come to hold it too."""
    value = flow.narrowed(t, value)
    if isinstance(value, Slot):
        if isinstance(value, Draw):
            t.reach.obstacles.append("it draws random numbers for more than its next move")
        if value.deferred_copy:
            copy, stores, loops = value.deferred_copy
            if loops != t.loops_begun or stores != t.stores_to[value.cell]:
                copy[:3] = op.COPY, t.new_cell(), value.cell
                value.cell, value.deferred_copy = copy[1], None
        return value.cell
    if isinstance(value, Count):
        if t.path.bounds[value.cell][1] == math.inf:
            t.reach.caps[value.cell] = math.inf
        return count_cell(t, value)
    if isinstance(value, Test):
        return cell_of(t, flow.choose(t, value, lambda: True, lambda: False))
    if isinstance(value, Cases):
        return _selected(t, value, escapes).cell
    if isinstance(value, Items) and value.type is tuple and all(map(is_scalar, value.items)):
        # As one of a few constants, a key need not be built and hashed in each turn.
        cases = folding.fold(t, lambda each: each, value, most=4)
        if cases is not UNFOLDED:
            return cell_of(t, cases, escapes)
    if isinstance(value, Items | Window) or (
        isinstance(value, tuple) and not mutation.is_fixed(t, value)
    ):
        if escapes:
            mutation.expose(t, value)
        return built(t, value).cell
    if isinstance(value, Value):
        raise t.refusal(f"keeping {value.description} in an attribute, a container or a loop")
    mutation.expose(t, value, only_members=not escapes)
    return constant(t, value)


def count_cell(t: Translation, count: Count) -> int:
    if not count.offset:
        return count.cell
    if count not in t.path.facts:
        t.path.facts[count] = t.compute(op.ADD, count.cell, constant(t, count.offset), kind=op.INT)
    return cell_of(t, t.path.facts[count])


def slot_of(t: Translation, value: Any, escapes: bool = True) -> Slot:
    value = flow.narrowed(t, value)
    if isinstance(value, Cases):
        return _selected(t, value, escapes)
    return value if isinstance(value, Slot) else Slot(cell_of(t, value, escapes), kind_of(value))


def _selected(t: Translation, cases: Cases, escapes: bool) -> Slot:
    values, kind = cases.values, kind_of(cases)
    if cases.selector.kind == op.INT == kind and all(
        type(v) is int and k == v for k, v in values.items()
    ):
        return Slot(cell_of(t, cases.selector), kind)
    if all(folding.is_immutable(t, each) and each is not MISSING for each in values.values()):
        table = constant(t, tuple(values.get(key) for key in range(max(values) + 1)))
        return t.compute(op.SELECT, cell_of(t, cases.selector), int(t.cells[table][0]), kind=kind)
    cell = t.new_cell()
    flow.each_case(t, cases, lambda each: put(t, cell, each, escapes))
    return Slot(cell, kind)


def put(t: Translation, cell: int, value: Any, escapes: bool = True) -> None:
    t.emit(op.COPY, cell, cell_of(t, value, escapes))


def load(t: Translation, home: Home, kind: int | None = None) -> Slot:
    copy = t.emit(NOTHING), t.stores_to[home.cell], t.loops_begun
    return Slot(home.cell, kind, deferred_copy=copy)


def store(t: Translation, home: Home, value: Any) -> None:
    instructions = t.path.block.instructions
    producer = value.producer if type(value) is Slot else None
    if instructions and instructions[-1] is producer and op.ADD <= producer[0] <= op.POWER:
        producer[1] = home.cell
        t.stores_to[home.cell] += 1
        vars(value).update(vars(load(t, home, value.kind)))
    else:
        put(t, home.cell, value)
        t.stores_to[home.cell] += 1


def merge(t: Translation, merged: Merged) -> None:
    """Numbers share a cell. Anything else stays as it is, and the cell names the path."""
    arrivals = [(path, flow.resolved(t, value)) for path, value in merged.arrivals]
    values, cell = [value for _, value in arrivals], t.new_cell()
    if all(map(is_scalar, values)) and (
        len(values) > flow.MAX_KEY
        or any(isinstance(each, Slot) or (kind_of(each) or op.TEXT) < op.OBJECT for each in values)
    ):
        is_own = all(isinstance(each, Slot) and each.is_own for each in values)
        merged.resolved = Slot(cell, _common_kind(values), is_own)
    else:
        merged.resolved = Cases(Slot(cell, op.INT), dict(enumerate(values)))
        arrivals = [(path, key) for key, (path, _) in enumerate(arrivals)]
    for path, value in arrivals:
        flow.on_arrival(t, path, partial(put, t, cell, value))


def carry(t: Translation, carried: Carried) -> None:
    (before, first), *rounds = carried.arrivals
    kind, cell = kind_of(first := flow.resolved(t, first)), t.new_cell()
    carried.resolved = Slot(cell, kind if kind and kind >= op.TEXT else None)
    carried.cells.add(cell)
    flow.on_arrival(t, before, lambda: put(t, cell, first))
    for path, value in rounds:
        go_round(t, carried, path, value)


def go_round(t: Translation, carried: Carried, path: Path, value: Any) -> None:
    """Every new value is worked out before any is stored, since one may be another's old value."""

    def prepare() -> None:
        if (source := cell_of(t, value)) in carried.cells:
            source = t.compute(op.COPY, source).cell
        carried.tail.insert(0, [op.COPY, carried.resolved.cell, source, 0, 0, 0, t.place])

    if carried.resolved is UNFOLDED:
        carried.arrivals.append((path, value))
    elif (value := flow.resolved(t, value)) is not carried.resolved:
        flow.on_arrival(t, path, prepare)


def built(t: Translation, value: Any) -> Slot:
    """A new container that is equal to this one."""
    if isinstance(value, Window):
        if (result := windows.spelt(t, value, value.type())) is not UNFOLDED:
            return result
        return calls.call(t, prelude.containers.filled, value.type(), value)
    kind = kind_of(value)
    if arrays.dimensions(value) > 1:
        return calls.call(t, prelude.arrays.new, Slot(constant(t, value), kind))
    if not isinstance(value, Value) and mutation.has_fixed_members(t, value):
        mutation.expose(t, value, only_members=True)
        return new_container(t, constant(t, value), kind)
    items = value.items if isinstance(value, Items) else list(value)
    result = new_container(t, container(t, value, [], len(items)), kind)
    for item in items:
        if kind is not None and kind >= op.SET:
            held = mutation.known(t, value[item]) if kind > op.SET else None
            sequences.put_item(t, result, item, held)
        else:
            cell = cell_of(t, mutation.known(t, item))
            t.emit(op.APPEND, 0, result.cell, cell, 0, op.ANY_CONTAINER)
    return result


def new_container(
    t: Translation, model: int, kind: int | None, kinds: int = op.ANY_CONTAINER
) -> Slot:
    """A copy of the container in a cell."""
    return Slot(t.compute(op.DUPLICATE, model, 0, 0, kinds).cell, kind, is_own=True)


def constant(t: Translation, value: Any) -> int:
    key = (type(value), value) if type(value) in NUMBER_KINDS or type(value) is str else id(value)
    if key not in t.constants:
        t.constants[key] = _new_constant(t, value), value
    return t.constants[key][0]


def _new_constant(t: Translation, value: Any) -> int:
    kind = kind_of(value)
    if value is None or value is MISSING:
        return t.new_cell(0, op.NONE if value is None else op.UNSET)
    if kind is None:
        return _object(t, value)
    if kind < op.OBJECT:
        if value != value or (kind & op.FLOAT != op.FLOAT and abs(value) >= op.EXACT_BELOW):
            raise t.refusal(f"the number {value}")
        return t.new_cell(float(value), kind)
    if kind == op.TEXT:
        return container(t, value, [(ord(each), op.INT) for each in value])
    if kind >= op.SET:
        parts = [(key, value[key] if kind > op.SET else None) for key in value]
    else:
        parts = [(each,) for each in value]
    return container(t, value, [t.cells[constant(t, each)] for part in parts for each in part])


def container(t: Translation, like: Any, contents: list[tuple[float, int]], room: int = 0) -> int:
    """A constant of the same kind as another container."""
    kind = kind_of(like) or 0
    length = len(contents) // (2 if kind >= op.SET else 1)
    capacity = size = max(length, room)
    if kind >= op.SET:
        capacity = 1 << max(capacity - 1, 0).bit_length()
        size = 4 * capacity
    extra = t.cells[constant(t, _extra(t, like, kind))]
    cell = t.new_cell(len(t.cells) + 1, kind)
    header = [(each, op.INT) for each in (length, capacity, cell + 1 + op.HEADER, 0)]
    t.cells += [*header, extra, *contents, *[(0, op.INT)] * (size - len(contents))]
    return cell


def _extra(t: Translation, like: Any, kind: int) -> Any:
    if kind == op.DEQUE:
        return -1 if like.maxlen is None else like.maxlen
    if kind != op.DEFAULT_DICT:
        return 0
    older = set(t.sites)
    default = calls.idle_result(t, lambda: calls.call(t, like.default_factory))
    is_new_and_flat = (
        id(default) in t.sites.keys() - older
        and arrays.dimensions(default) < 2
        and all(folding.is_immutable(t, each) for each in members(default))
    )
    if default is UNFOLDED or not (is_new_and_flat or folding.is_immutable(t, default)):
        raise t.refusal("a defaultdict whose default is not a constant or a new, flat container")
    return default


def _object(t: Translation, value: Any) -> int:
    """Numbers and containers of other types would need arithmetic of their own."""
    kind, objects = type(value), t.findings.objects
    is_special = isinstance(value, Enum | type | FunctionType | MethodType)
    if not is_special and (
        isinstance(value, int | float | str | list | dict | set)
        or kind.__module__.partition(".")[0] not in t.outside.packages
    ):
        raise t.refusal(f"a value of type {kind.__name__} that varies in play")
    position = next(
        (
            at
            for at, each in enumerate(objects)
            if each is value or (kind is MethodType and each == value)
        ),
        None,
    )
    if position is None:
        position = len(objects)
        objects.append(value)
        if position > flow.MAX_KEY:
            raise t.refusal(f"keeping over {flow.MAX_KEY} different objects")
        if any(attributes.has_member(value, name) for name in t.listed_attributes):
            raise Restart
    overridden = {name for each in kind.__mro__[:-1] for name in vars(each)}
    is_plain = not overridden & {"__eq__", "__ne__", "__bool__", "__len__"}
    return t.new_cell(position, op.OBJECT if is_plain else op.OPAQUE)

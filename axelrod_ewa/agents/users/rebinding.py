"""Assigning an array to an attribute, which in Python copies nothing.

After ``self.values = new``, other names for the old array must keep its numbers, and a change to
``new`` must show in ``self.values``. So the attribute only points to the new array until the step
ends, when no other names are left, and its numbers are then copied into the agent's memory.
"""

import itertools
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from axelrod_ewa.agents.extensions import MemoryType, extending, word_at
from axelrod_ewa.agents.users.arrays import TUPLES, check_store
from axelrod_ewa.agents.users.numba_ir import cgutils
from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.checks import InputError

# An attribute's slot holds where its new array is, what owns that, and a status for the line.
_DATA, _OWNER, _STATUS = range(3)
_WORD, _BYTES = ir.IntType(64), ir.IntType(8).as_pointer()


def slots_for(attributes: Mapping[str, Any], assigned: Collection[str]) -> dict[str, Any]:
    """More attributes, which are all zeros between steps."""
    arrays = (name for name, value in attributes.items() if isinstance(value, np.ndarray))
    return {_slot_name(name): (0, 0, 0) for name in arrays if name in assigned}


def _slot_name(name: str) -> str:
    return f"_new {name}"


class UsersMemory(MemoryType):
    """Its ``written`` attributes are those whose arrays the code changes in place."""

    written: Collection[Any] = ()

    def has_slot(self, name: str) -> bool:
        return _slot_name(name) in self.kinds

    def slot(self, builder: Any, memory: Any, name: str) -> list[Any]:
        first = self.first_words[_slot_name(name)]
        return [word_at(builder, memory, _WORD(first + each)) for each in (_DATA, _OWNER, _STATUS)]

    def load(self, context: Any, builder: Any, memory: Any, name: str) -> Any:
        array = self.current(context, builder, memory, name)
        if self.has_slot(name) and context.enable_nrt:
            context.nrt.incref(builder, self.kinds[name], array)
        return array

    def home(self, context: Any, builder: Any, memory: Any, name: str) -> Any:
        return super().load(context, builder, memory, name)

    def current(self, context: Any, builder: Any, memory: Any, name: str) -> Any:
        """The attribute, without a reference of its own."""
        held = self.home(context, builder, memory, name)
        if not self.has_slot(name):
            return held
        array = context.make_array(self.kinds[name])(context, builder, held)
        data, owner, _ = map(builder.load, self.slot(builder, memory, name))
        is_new = builder.icmp_unsigned("!=", data, _WORD(0))
        array.data = builder.select(is_new, builder.inttoptr(data, array.data.type), array.data)
        array.meminfo = builder.inttoptr(owner, array.meminfo.type)
        return array._getvalue()


extending.register_model(UsersMemory)(extending.models.OpaqueModel)


def assign(name: str, site: Site, owner: Operand, value: Operand) -> None:
    """Carry out ``self.name = value``."""
    memory, context, builder = owner.type, site.context, site.builder
    held = memory.kinds[name]
    if isinstance(held, (TUPLES, MemoryType)) or name in memory.constants:
        site.refuse(f"assigns to self.{name}, which is a tuple or a constant")
    if isinstance(held, types.Array):
        _point_to(name, site, owner, value)
        return
    if not value.is_number:
        site.refuse(f"stores {value.type} in self.{name}, which began as a number")
    number = getattr(held, "dtype", held)  # of an IntEnum
    check_store(site, f"self.{name}", number, value)
    store = context.get_setattr(name, types.none(memory, held))
    store(builder, (owner.value, site.cast(value, number)))


def _point_to(name: str, site: Site, owner: Operand, value: Operand) -> None:
    memory, context, builder = owner.type, site.context, site.builder
    held, kind = memory.kinds[name], value.type
    if not value.is_array or (kind.dtype, kind.ndim, kind.layout) != (held.dtype, held.ndim, "C"):
        site.refuse(
            f"replaces self.{name}, an {held}, with {kind}; give both one type and layout, "
            f"or fill it instead, as in self.{name}[:] = ..."
        )
    if not kind.mutable:
        site.findings.borrowed.setdefault(name, site.line)
    current = memory.current(context, builder, owner.value, name)
    old, new = site.array(Operand(held, value=current)), site.array(value)
    for lengths in zip(site.shape(Operand(held, value=current)), site.shape(value), strict=True):
        reason = f"changes the shape of self.{name}, which must keep the one that setup gave it"
        site.stop_if(builder.icmp_signed("!=", *lengths), InputError, reason)
    reason = (
        f"leaves self.{name} sharing its numbers with another attribute, and one of the two is "
        "changed in place; store a .copy(), or an index"
    )
    words = (
        builder.ptrtoint(new.data, _WORD),
        builder.ptrtoint(new.meminfo, _WORD),
        _WORD(site.status(InputError, reason)),
    )
    with builder.if_then(builder.icmp_unsigned("!=", old.data, new.data)):
        context.nrt.incref(builder, kind, value.value)
        context.nrt.decref(builder, held, current)
        for word, place in zip(words, memory.slot(builder, owner.value, name), strict=True):
            builder.store(word, place)


@extending.intrinsic
def settle(_: Any, memory: Any) -> Any:
    """Copy the new arrays in. It returns 0, or the status of a line that made two overlap."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return _Settlement(context, builder, memory, values[0]).generate()

    return types.int64(memory), generate


class _Settlement:
    def __init__(self, context: Any, builder: Any, kind: UsersMemory, memory: Any) -> None:
        self.context, self.builder, self.kind, self.memory = context, builder, kind, memory
        self.names = [name for name in kind.kinds if kind.has_slot(name)]

    def generate(self) -> Any:
        status = self._overlap_status()
        self._copy_in()
        return status

    def _current(self, name: str) -> Any:
        return self.kind.current(self.context, self.builder, self.memory, name)

    def _spans(self, kind: Any, value: Any) -> Iterator[tuple[Any, Any]]:
        """The first byte and the number of bytes of each array in a value."""
        if isinstance(kind, TUPLES):
            for position, each in enumerate(kind):
                yield from self._spans(each, self.builder.extract_value(value, position))
        elif isinstance(kind, types.Array):
            array = self.context.make_array(kind)(self.context, self.builder, value)
            size = self.builder.mul(array.nitems, array.itemsize)
            yield self.builder.bitcast(array.data, _BYTES), size

    def _overlap_status(self) -> Any:
        """Copies would part two arrays that overlap, which matters if either is ever written."""
        builder, kinds, status = self.builder, self.kind.kinds, _WORD(0)
        for name, other in itertools.product(self.names, kinds):
            if name == other or not {name, other} & set(self.kind.written):
                continue
            ((start, size),) = self._spans(kinds[name], self._current(name))
            line = builder.load(self.kind.slot(builder, self.memory, name)[_STATUS])
            for others_start, others_size in self._spans(kinds[other], self._current(other)):
                overlaps = builder.and_(
                    builder.icmp_unsigned("<", start, builder.gep(others_start, [others_size])),
                    builder.icmp_unsigned("<", others_start, builder.gep(start, [size])),
                )
                is_new = builder.icmp_unsigned("!=", line, _WORD(0))
                status = builder.select(builder.and_(overlaps, is_new), line, status)
        return status

    def _copy_in(self) -> None:
        """One new array may lie where another is to go, so all are set aside before any goes in."""
        context, builder, kind = self.context, self.builder, self.kind
        spares = []
        for name in self.names:
            ((start, size),) = self._spans(kind.kinds[name], self._current(name))
            spares.append(cgutils.alloca_once(builder, _BYTES))
            with builder.if_then(self._is_new(name)):
                builder.store(context.nrt.allocate_unchecked(builder, size), spares[-1])
                cgutils.raw_memcpy(builder, builder.load(spares[-1]), start, size, 1)
        for name, spare in zip(self.names, spares, strict=True):
            with builder.if_then(self._is_new(name)):
                home = kind.home(context, builder, self.memory, name)
                ((start, size),) = self._spans(kind.kinds[name], home)
                cgutils.raw_memcpy(builder, start, builder.load(spare), size, 1)
                context.nrt.free(builder, builder.load(spare))
                context.nrt.decref(builder, kind.kinds[name], self._current(name))
                for place in kind.slot(builder, self.memory, name):
                    builder.store(_WORD(0), place)

    def _is_new(self, name: str) -> Any:
        data = self.builder.load(self.kind.slot(self.builder, self.memory, name)[_DATA])
        return self.builder.icmp_unsigned("!=", data, _WORD(0))

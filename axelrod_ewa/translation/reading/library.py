"""The functions of Python and NumPy that translate."""

from __future__ import annotations

import ast
import copy
import inspect
import itertools
import math
import operator
import statistics
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import cache, partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

import numpy as np

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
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
from axelrod_ewa.translation.reading.outside import MUTABLE_KINDS, cycled_items
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Cases,
    Closure,
    Count,
    Items,
    Lazy,
    Primitive,
    Slot,
    Special,
    Test,
    Value,
    Window,
)
from axelrod_ewa.translation.running.pure_functions import NUMBER_KINDS, PURE_FUNCTIONS

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

Function = Callable[..., Any]

# On constants these are simply called. The first make a new container.
_MAKERS: tuple[Any, ...] = (sorted, set, frozenset, dict, OrderedDict, Counter, deque, copy.copy)
_MAKERS += (np.array, np.zeros, np.ones, np.full, np.outer)
_PURE: tuple[Any, ...] = (
    *(abs, all, any, bool, divmod, float, format, int, max, min, pow, range, repr, round, str, sum),
    *(each for each in vars(math).values() if inspect.isbuiltin(each)),
    *(np.sum, np.mean, np.var, np.std, np.max, np.min, np.argmax, np.argmin, np.clip, np.dot),
    np.int64,
    np.float64,
    *PURE_FUNCTIONS,
)
_ZERO = np.int64(0)
_FOLDED = {id(each): each in _MAKERS for each in (*_MAKERS, *_PURE)}


def called(t: Translation, function: Any, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """The result of a function that is not translated from its own source, or else UNFOLDED."""
    if id(function) in _FOLDED:
        result = folding.fold_call(t, function, given, named, _FOLDED[id(function)])
        if result is not UNFOLDED:
            return result
    if type(function) is np.vectorize and function.otypes is None and len(given) == 1:
        return _vectorized(t, function.pyfunc, *given)
    if (model := t.outside.models.get(id(function)) or _models().get(id(function))) is None:
        return UNFOLDED
    if isinstance(model, FunctionType) and model.__module__.startswith(prelude.__name__):
        return calls.call_lazily(t, model, given, named)
    return carried_out(t, model, given, named)


def carried_out(t: Translation, model: Function, given: tuple[Any, ...], named: Any) -> Any:
    try:
        return model(t, *given, **named)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise calls.unusual_arguments(t) from None


def _total(t: Translation, items: Any, /, *start: Any, **named: Any) -> Any:
    if not start and not named and (window := windows.iterated_window(t, items)):
        if (result := windows.total(t, window)) is not UNFOLDED:
            return result
        items = window
    return calls.call(t, prelude.builtins.total, items, *start, **named)


def _reduced(reduce: Function, t: Translation, items: Any, /, axis: Any = None) -> Any:
    """NumPy's sum and the like. Those of a window need no loop, if the order cannot matter."""
    window = items if isinstance(items, Window) and axis is None else None
    is_sum = reduce in (prelude.arrays.total, prelude.arrays.mean)
    if window and is_sum and (total := windows.total(t, window)) is not UNFOLDED:
        size, total = windows.length(t, window), operators.binary(t, operator.add, total, _ZERO)
        if reduce is prelude.arrays.mean:
            return operators.binary(t, operator.truediv, total, size)
        return flow.choose(t, size, lambda: total, lambda: np.float64(0))
    return calls.call(t, prelude.arrays.reduced, reduce, items, axis)


def _new_array(t: Translation, items: Any, /) -> Any:
    parts = items.values if isinstance(items, Window) else getattr(items, "items", ())
    if isinstance(items, Window | Items) and not all(
        each is MISSING or arrays.may_be_number(each) for each in parts
    ):
        raise t.refusal("making a NumPy array of anything but numbers")
    return calls.call(t, prelude.arrays.new, items)


def _all_or_any(t: Translation, items: Any, /, *, is_any: bool) -> Any:
    if window := windows.iterated_window(t, items):
        found = windows.count(t, window, lambda each: bool(each) == is_any)
        return operators.compare(t, operator.gt if is_any else operator.eq, found, 0)
    return calls.call_lazily(
        t, prelude.builtins.some if is_any else prelude.builtins.every, (items,), {}
    )


def _extreme(
    t: Translation, *given: Any, is_largest: bool, key: Any = None, default: Any = MISSING
) -> Any:
    items = given[0] if len(given) == 1 else sequences.sequence(t, tuple, given)
    if not given or (default is not MISSING and len(given) > 1):
        flow.throw(t, TypeError)
    if len(given) == 2 and key is None:
        is_second = operators.compare(t, operator.gt if is_largest else operator.lt, *given[::-1])
        return flow.choose(t, is_second, lambda: given[1], lambda: given[0])
    defaults = () if default is MISSING else (default,)
    return calls.call(t, prelude.builtins.extreme, is_largest, items, key, *defaults)


def _next(t: Translation, iterator: Any, /, *default: Any) -> Any:
    if isinstance(iterator, Lazy) and iterator.source is MISSING:
        return calls.call(t, prelude.builtins.first, iterator, *default)
    if id(iterator) not in t.outside.own or not (items := cycled_items(iterator)):
        raise t.refusal(f"taking the next item of {operators.described(iterator)}")
    home = attributes.home_of(t, iterator, "position", 0)
    position = lowering.load(t, home, op.INT)
    following = operators.binary(t, operator.add, position, 1)
    attributes.stored(t, home, operators.binary(t, operator.mod, following, len(items)))
    return sequences.item(t, items, position)


def _reversed(t: Translation, items: Any, /) -> Any:
    if isinstance(items := flow.narrowed(t, items), Cases):
        return folding.by_cases(t, _reversed, items)
    if window := windows.as_window(t, items):
        return iteration.iterator_over(t, replace(window, is_reversed=not window.is_reversed))
    if type(items) is range:
        return iteration.iterator_over(t, items[::-1])
    if (static := sequences.static_items(t, items)) is not None and not isinstance(items, set):
        return iteration.iterator_over(t, sequences.sequence(t, tuple, static[::-1]))
    return replace(calls.call(t, prelude.iterators.backwards, items), is_pure=True)


def _is_instance(t: Translation, value: Any, classes: Any, /) -> Any:
    value, listed = flow.narrowed(t, value), classes if type(classes) is tuple else (classes,)
    if isinstance(value, Cases) or isinstance(classes, Cases):
        return folding.by_cases(t, _is_instance, value, classes)
    if not all(isinstance(each, type) for each in listed):
        raise t.refusal("isinstance with something other than classes")
    if isinstance(value, Special):
        return value.is_instance(t, classes)
    if not isinstance(value, Slot):
        return issubclass(_type(t, value), classes)
    if any(
        issubclass(each, str | tuple | dict | set | frozenset) and each not in (str, tuple, dict)
        for each in listed
    ):
        raise t.refusal("isinstance with this class, of a value that varies in play")
    kinds = [kind for each, kind in TYPES_AND_KINDS if issubclass(each, classes)]
    return flow.choose(
        t,
        operators.has_kind(t, value, op.OBJECT, op.OPAQUE),
        lambda: _is_instance(t, attributes.as_object(t, value, "__class__"), classes),
        lambda: operators.has_kind(t, value, *kinds),
    )


TYPES_AND_KINDS: list[tuple[Any, int]] = [*NUMBER_KINDS.items(), *MUTABLE_KINDS.items()]
TYPES_AND_KINDS += [(type(None), op.NONE), (str, op.TEXT), (tuple, op.TUPLE)]
TYPES_AND_KINDS += [(np.ndarray, kind) for kind in op.ARRAYS]


def _type(t: Translation, value: Any, /) -> Any:
    if isinstance(value := flow.narrowed(t, value), Cases):
        return folding.by_cases(t, _type, value)
    if isinstance(value, Special):
        return value.attribute(t, "__class__")
    if isinstance(value, Items | Window):
        return value.type
    if isinstance(value, Count | Test):
        return int if isinstance(value, Count) else bool
    if isinstance(value, Value):
        raise t.refusal(f"the type of {value.description} that varies in play")
    return type(value)


def _converted(t: Translation, value: Any, /, *, kind: int, operation: int = op.CONVERT) -> Any:
    if kind == op.INT and isinstance(value, Count):
        return value
    if operation == op.ROOT and kind & op.NUMPY and arrays.dimensions(value):
        return operators.pure_call(t, np.sqrt, value)
    return operators.converted(t, value, kind, operation)


def _rounded(t: Translation, number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return operators.converted(t, number, op.INT, op.ROUND)
    return operators.pure_call(t, round, number, ndigits)


def _logarithm(t: Translation, number: Any, /, *base: Any) -> Any:
    if base:
        return operators.pure_call(t, math.log, number, *base)
    return operators.converted(t, number, op.FLOAT, op.LOGARITHM)


def _absolute(t: Translation, number: Any, /) -> Any:
    if arrays.dimensions(number):
        return operators.pure_call(t, np.abs, number)
    cell = operators.number_cell(t, number)
    return operators.computed(t, op.ABSOLUTE, cell, cell, None)


def _truth_value(t: Translation, value: Any, /) -> Any:
    if isinstance(value := operators.truth(t, value), Slot | Cases):
        return flow.choose(t, value, lambda: True, lambda: False)
    return value


def _dict(t: Translation, entries: Any = (), /, *, kind: type = dict) -> Any:
    """Constant keys with any known values make a known dict."""
    if isinstance(entries, Lazy) and entries.is_pure and not entries.as_window():
        entries = iteration.collected(t, tuple, entries)
    if type(entries) in (tuple, list) and all(
        type(each) is tuple and len(each) == 2 and folding.is_immutable(t, each[0])
        for each in entries
    ):
        return mutation.made(t, kind(entries))
    return calls.call(t, prelude.containers.new_dict, kind(), entries)


def _default_dict(t: Translation, factory: Any, /) -> Any:
    if isinstance(factory, Closure) and any(
        isinstance(each, ast.Name) and each.id != "self" and factory.frame.owner_of(each.id)
        for each in ast.walk(factory.definition)
    ):
        raise t.refusal("a defaultdict whose default reads a variable")
    return lowering.built(t, defaultdict(Primitive(lambda t: calls.call(t, factory))))


def _vectorized(t: Translation, function: Any, items: Any) -> Any:
    """For a window of objects, which NumPy hands over as they are."""
    window = items if isinstance(items, Window) and not windows.is_filtered(items) else None
    if window and all(isinstance(each, Enum) for each in window.values):
        results = windows.mapped(t, window, lambda each: calls.call(t, function, each))
        if results and {type(each) for each in results.values} in ({int}, {float}, {bool}):
            flow.require(t, windows.length(t, window))
            return iteration.view(t, replace(results, values=tuple(np.array(results.values))))
    raise t.refusal("this use of np.vectorize")


def _product(t: Translation, *iterables: Any, repeat: int = 1) -> Any:
    parts: list[Any] = [sequences.static_items(t, each) for each in iterables]
    if None in parts or type(repeat) is not int:
        raise t.refusal("a product of sequences whose lengths vary")
    rows = [sequences.sequence(t, tuple, row) for row in itertools.product(*parts, repeat=repeat)]
    return iteration.iterator_over(t, sequences.sequence(t, tuple, rows))


def _has_attribute(t: Translation, owner: Any, name: Any, /) -> Any:
    getter = Primitive(lambda t: attributes.attribute_or(t, owner, name))
    return calls.call_lazily(t, prelude.builtins.succeeds, (getter,), {})


def _set_attribute(t: Translation, owner: Any, name: Any, value: Any, /) -> None:
    if type(name) is not str:
        raise t.refusal("an attribute whose name varies in play")
    attributes.store(t, owner, name, value)


def _is_subclass(t: Translation, *classes: Any) -> Any:
    if (result := folding.fold(t, issubclass, *classes)) is UNFOLDED:
        raise t.refusal("issubclass of values that vary in play")
    return result


def _pure(function: Function) -> Function:
    return lambda t, first, second=None, /: operators.pure_call(t, function, first, second)


@cache
def _models() -> dict[int, Function]:
    """By the id of a function, what carries it out: a function of the prelude, or one of ``t``."""
    conversions = {
        int: (op.INT, op.CONVERT),
        float: (op.FLOAT, op.CONVERT),
        np.int64: (op.INT | op.NUMPY, op.CONVERT),
        np.float64: (op.FLOAT | op.NUMPY, op.CONVERT),
        math.floor: (op.INT, op.FLOOR),
        math.sqrt: (op.FLOAT, op.ROOT),
        np.sqrt: (op.FLOAT | op.NUMPY, op.ROOT),
        math.exp: (op.FLOAT, op.EXPONENTIAL),
    }
    models: dict[Any, Function] = {each: _pure(each) for each in PURE_FUNCTIONS}
    models |= {
        each: partial(_converted, kind=kind, operation=how)
        for each, (kind, how) in conversions.items()
    }
    models |= {
        abs: _absolute,
        all: partial(_all_or_any, is_any=False),
        any: partial(_all_or_any, is_any=True),
        bool: _truth_value,
        dict: _dict,
        divmod: prelude.numbers.quotient_and_remainder,
        enumerate: prelude.iterators.numbered,
        filter: prelude.iterators.filtered,
        format: texts.formatted,
        getattr: attributes.attribute_or,
        hasattr: _has_attribute,
        isinstance: _is_instance,
        issubclass: _is_subclass,
        iter: iteration.iterator_over,
        len: sequences.length,
        list: lambda t, items=(), /: iteration.collected(t, list, items),
        map: prelude.iterators.mapped,
        max: partial(_extreme, is_largest=True),
        min: partial(_extreme, is_largest=False),
        next: _next,
        pow: lambda t, base, power, /: operators.binary(t, operator.pow, base, power),
        range: iteration.VaryingRange.of,
        repr: partial(texts.as_text, convert=repr),
        reversed: _reversed,
        round: _rounded,
        set: prelude.containers.new_set,
        setattr: _set_attribute,
        sorted: prelude.builtins.in_order,
        str: partial(texts.as_text, convert=str),
        sum: _total,
        super: lambda t, after, instance, /: attributes.Super(after, instance),
        tuple: lambda t, items=(), /: iteration.collected(t, tuple, items),
        type: _type,
        zip: iteration.zipped,
        Counter: prelude.containers.new_counter,
        OrderedDict: partial(_dict, kind=OrderedDict),
        defaultdict: _default_dict,
        deque: prelude.containers.new_deque,
        copy.copy: prelude.methods.copy,
        itertools.chain: prelude.iterators.chained,
        itertools.pairwise: prelude.iterators.in_pairs,
        itertools.product: _product,
        itertools.takewhile: prelude.iterators.taken_while,
        math.ceil: prelude.numbers.ceiling,
        math.log: _logarithm,
        np.argmax: partial(_reduced, prelude.arrays.position_of_largest),
        np.argmin: partial(_reduced, prelude.arrays.position_of_smallest),
        np.array: _new_array,
        np.clip: prelude.numbers.clipped,
        np.flatnonzero: prelude.arrays.flatnonzero,
        np.heaviside: prelude.numbers.step_function,
        np.max: partial(_reduced, prelude.arrays.largest),
        np.mean: partial(_reduced, prelude.arrays.mean),
        np.min: partial(_reduced, prelude.arrays.smallest),
        np.outer: prelude.arrays.outer,
        np.std: partial(_reduced, prelude.arrays.deviation),
        np.sum: partial(_reduced, prelude.arrays.total),
        np.var: partial(_reduced, prelude.arrays.variance),
        np.vectorize: lambda t, function, /: Primitive(
            lambda t, items: _vectorized(t, function, items)
        ),
        statistics.fmean: lambda t, data, /: calls.call(
            t, float, calls.call(t, prelude.numbers.exact_mean, data)
        ),
        statistics.mean: prelude.numbers.exact_mean,
        operator.itemgetter: lambda t, key, /: Primitive(
            lambda t, items: sequences.item(t, items, key)
        ),
    }
    return {id(function): model for function, model in models.items()}

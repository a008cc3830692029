"""Calls, each of which is translated in place."""

from __future__ import annotations

import ast
import functools
import sys
from collections.abc import Callable
from enum import EnumType
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation.reading import (
    attributes,
    expressions,
    flow,
    folding,
    library,
    mutation,
    prelude,
    sequences,
    statements,
)
from axelrod_ewa.translation.reading.scopes import Frame, stores_in
from axelrod_ewa.translation.reading.translation import INSTALLED, PRELUDE
from axelrod_ewa.translation.reading.values import (
    MISSING,
    UNFOLDED,
    Body,
    Cases,
    Closure,
    Items,
    Lazy,
    Merged,
    Primitive,
    Slot,
    Value,
    Variable,
)
from axelrod_ewa.translation.source import Definition, definition_of

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

MAX_DEPTH = 32


class Keywords(Value):
    """``**keywords``, which can only be passed on."""

    description = "keyword arguments"

    def __init__(self, named: dict[str, Any]) -> None:
        self.named = named


def call(t: Translation, function: Any, /, *given: Any, **named: Any) -> Any:
    return flow.resolved(t, call_lazily(t, function, given, named))


def call_lazily(
    t: Translation, function: Any, given: tuple[Any, ...], named: dict[str, Any]
) -> Any:
    """A call whose result may need to be ``resolved``."""
    function = flow.narrowed(t, function)
    if isinstance(function, Primitive):
        return library.carried_out(t, function.carry_out, given, named)
    if isinstance(function, Slot):
        function = attributes.as_object(t, function, "__call__")
    if isinstance(function, Cases):
        return flow.each_case(t, function, lambda each: call(t, each, *given, **named))
    if isinstance(function, Closure):
        frame = function.frame
        defaults = function.defaults, function.keyword_defaults
        return _inlined(t, function.definition, frame.function, frame, *defaults, given, named)
    if isinstance(function, Value):
        raise t.refusal(f"calling {function.description}")
    if isinstance(function, MethodType) and isinstance(function.__func__, FunctionType):
        if not _is_readable(t, function.__func__):
            raise t.refusal(f"a call of {_title(function)}")
        return call_lazily(t, function.__func__, (function.__self__, *given), named)
    if (result := library.called(t, function, given, named)) is not UNFOLDED:
        return result
    if isinstance(function, FunctionType) and _is_readable(t, function):
        return _function_called(t, function, given, named)
    if type(function) is functools.partial:
        return call_lazily(t, function.func, (*function.args, *given), function.keywords | named)
    if folding.is_named_tuple(function):
        return _named_tuple(t, function, given, named)
    if isinstance(function, EnumType) and len(given) == 1 and not named:
        return call(t, prelude.builtins.member_with, tuple(function), *given)
    if not isinstance(function, type | FunctionType) and type(function).__module__ != "builtins":
        method = t.outside.read(type(function), "__call__", attributes.in_class)
        if isinstance(method, FunctionType) and _is_readable(t, method):
            return call_lazily(t, method, (function, *given), named)
    raise t.refusal(f"a call of {_title(function)}")


def _title(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    module = (getattr(function, "__module__", None) if owner is None else None) or getattr(
        owner, "__name__", type(owner).__module__
    )
    name = getattr(function, "__name__", None) or f"a {type(function).__name__}"
    return name if module in ("builtins", "__main__") or " " in name else f"{module}.{name}"


def _is_readable(t: Translation, function: FunctionType) -> bool:
    """Other libraries' code would only lead to a refusal that is harder to understand."""
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    file = function.__code__.co_filename
    is_library = INSTALLED in file or (
        package in sys.stdlib_module_names and file.startswith((sys.base_prefix, "<frozen"))
    )
    return not is_library or package in t.outside.packages


def _function_called(t: Translation, function: FunctionType, given: Any, named: Any) -> Any:
    if not function.__code__.co_filename.startswith(PRELUDE):
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            t.outside.read(function, part, getattr)
    if (definition := definition_of(function)) is None:
        t.place = function.__code__.co_filename, function.__code__.co_firstlineno
        raise t.refusal(
            f"the source of {function.__qualname__} is missing, or has changed since it was loaded"
        )
    defaults = list(function.__defaults__ or ()), function.__kwdefaults__ or {}
    return _inlined(t, definition, function, None, *defaults, given, named)


def _inlined(
    t: Translation,
    definition: Definition,
    function: FunctionType,
    outer: Frame | None,
    defaults: list[Any],
    keyword_defaults: dict[str, Any],
    given: tuple[Any, ...],
    named: dict[str, Any],
) -> Any:
    if t.depth > MAX_DEPTH:
        raise t.refusal("recursion, or calls that nest too deeply")
    stores, site = stores_in(definition), t.site
    attributes.expect_changes(t, stores.attributes)
    arguments = _bound_arguments(t, definition.args, defaults, keyword_defaults, given, named)
    if arguments is None:
        if function.__code__.co_filename.startswith(PRELUDE):  # The real function may take them.
            raise unusual_arguments(t)
        flow.throw(t, TypeError)

    def run(consume: Body | None = None, assigned: frozenset[Variable] = frozenset()) -> Any:
        frame = Frame(
            function, stores.variables, outer, site, consume=consume and t.resumption(consume)
        )
        t.nonlocals |= frame.variables(stores.nonlocals)
        frame.first_argument, frame.consumed_into = given[0] if given else MISSING, assigned
        for name, value in arguments.items():  # A default may be a container that changes.
            t.path.variables[frame, name] = mutation.known(t, value)
        with t.within(frame):
            if isinstance(definition, ast.Lambda):
                frame.returns += flow.on(
                    t, [t.path], lambda: expressions.evaluate(t, definition.body)
                )
            else:
                frame.returns += flow.on(t, [t.path], lambda: statements.run(t, definition.body))
        for path, value in frame.returns:
            if consume:
                forget(path, frame)
            elif not _may_read_variables(value):
                variables = path.variables.items()
                path.variables = {
                    key: each
                    for key, each in variables
                    if not key[1] or key[0].number < frame.number
                }
        return flow.join_values(t, frame.returns)

    return Lazy(run, t.loop) if stores.yields else run()


def unusual_arguments(t: Translation) -> Exception:
    callee = f" of {ast.unparse(t.call.func)}" if t.call else ""
    return t.refusal(f"a call{callee} with these arguments")


def _may_read_variables(value: Any) -> bool:
    """Whether a result may yet need those of the call that made it."""
    if isinstance(value, Items | Cases):
        return any(
            map(
                _may_read_variables,
                value.items if isinstance(value, Items) else value.values.values(),
            )
        )
    if isinstance(value, Merged):
        return any(_may_read_variables(each) for _, each in value.arrivals)
    return isinstance(value, Lazy | Closure | Primitive | Keywords)


def forget(path: flow.Path, frame: Frame) -> None:
    for name in frame.names:
        path.variables.pop((frame, name), None)


def _bound_arguments(
    t: Translation,
    declared: ast.arguments,
    defaults: list[Any],
    keyword_defaults: dict[str, Any],
    given: tuple[Any, ...],
    named: dict[str, Any],
) -> dict[str, Any] | None:
    names = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    by_keyword = [each.arg for each in (*declared.args, *declared.kwonlyargs)]
    bound = dict(zip(names, given, strict=False))
    others = {name: value for name, value in named.items() if name not in by_keyword}
    if (len(given) > len(names) and not declared.vararg) or (others and not declared.kwarg):
        return None
    if bound.keys() & named.keys() - others.keys():
        return None
    usual = dict(zip(names[::-1], defaults[::-1], strict=False)) | keyword_defaults
    bound = usual | bound | {name: named[name] for name in by_keyword if name in named}
    if not bound.keys() >= {*names, *by_keyword}:
        return None
    if declared.vararg:
        bound[declared.vararg.arg] = sequences.sequence(t, tuple, given[len(names) :])
    if declared.kwarg:
        bound[declared.kwarg.arg] = Keywords(others)
    return bound


def _named_tuple(t: Translation, kind: Any, given: tuple[Any, ...], named: dict[str, Any]) -> Any:
    try:
        return sequences.sequence(t, kind, kind(*given, **named))
    except TypeError:
        flow.throw(t, TypeError)


def idle_result(t: Translation, work: Callable[[], Any]) -> Any:
    """What some work gives, if it takes no code and changes nothing. Otherwise, UNFOLDED."""
    start, handlers, trial = t.path, t.handlers, t.path.branch()
    block, t.handlers = trial.block, ()
    try:
        arrivals = flow.on(t, [trial], work)
    finally:
        t.path, t.handlers = start, handlers
    return arrivals[0][1] if arrivals and flow.is_idle(start, block, arrivals[0][0]) else UNFOLDED

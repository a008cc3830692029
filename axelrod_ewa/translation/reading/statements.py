"""Statements."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
    calls,
    expressions,
    flow,
    iteration,
    mutation,
    operators,
    prelude,
    sequences,
)
from axelrod_ewa.translation.reading.outside import in_dict
from axelrod_ewa.translation.reading.scopes import stores_in
from axelrod_ewa.translation.reading.values import MISSING, Unreachable, Value, Variable

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation


def run(t: Translation, body: list[ast.stmt]) -> None:
    for statement in body:
        t.at_line(statement)
        if not (translate := _STATEMENTS.get(type(statement))):
            raise t.refusal(f"`{ast.unparse(statement).split()[0].rstrip(':')}`")
        translate(t, statement)


def _run_on(t: Translation, paths: list[flow.Path], body: list[ast.stmt]) -> list[flow.Path]:
    return [path for path, _ in flow.on(t, paths, lambda: run(t, body))] if body else paths


def assign(t: Translation, target: ast.expr, value: Any) -> None:
    if isinstance(target, ast.Name):
        set_variable(t, target.id, value)
    elif isinstance(target, ast.Attribute):
        attributes.store(
            t, expressions.evaluate(t, target.value), t.frame.mangled(target.attr), value
        )
    elif isinstance(target, ast.Subscript):
        container = expressions.evaluate(t, target.value)
        if isinstance(target.slice, ast.Slice):
            _replace_slice(t, container, target.slice, value)
        else:
            sequences.set_item(t, container, expressions.evaluate(t, target.slice), value)
    elif isinstance(target, ast.Tuple | ast.List):
        t.node = target
        for each, item in zip(
            target.elts, iteration.unpacked(t, value, len(target.elts)), strict=True
        ):
            assign(t, each, item)
    else:
        raise t.refusal(f"assigning to `{ast.unparse(target)}`")


def _replace_slice(t: Translation, container: Any, part: ast.Slice, *value: Any) -> None:
    """Without a value, it is deleted."""
    bounds = [each and expressions.evaluate(t, each) for each in (part.lower, part.upper)]
    is_array = arrays.dimensions(container := mutation.changeable(t, container))
    if part.step or (is_array and (part.lower or part.upper or not value)):
        raise t.refusal(f"changing the slice `{ast.unparse(part)}`")
    if is_array:
        calls.call(t, prelude.arrays.assign, container, *value)
    else:
        calls.call(t, prelude.containers.replace_slice, container, *bounds, *value)


def set_variable(t: Translation, name: str, value: Any) -> None:
    if (owner := t.frame.owner_of(name)) is None:
        raise t.refusal(f"changing {name}, which outlasts the match")
    t.path.variables[owner, name], t.last_join = value, None


def _assign(t: Translation, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = expressions.evaluate(t, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(t, target, value)


def _augmented_assign(t: Translation, node: ast.AugAssign) -> None:
    def updated(old: Any) -> Any:
        change = expressions.evaluate(t, node.value)
        t.node = node
        return operators.in_place(t, expressions.OPERATORS[type(node.op)], old, change)

    target = node.target
    if isinstance(target, ast.Name):
        set_variable(t, target.id, updated(expressions.variable(t, target.id)))
    elif isinstance(target, ast.Attribute):
        owner, name = expressions.evaluate(t, target.value), t.frame.mangled(target.attr)
        attributes.store(t, owner, name, updated(attributes.attribute(t, owner, name)))
    else:
        container, key = (
            expressions.evaluate(t, target.value),
            expressions.evaluate(t, target.slice),
        )
        sequences.set_item(t, container, key, updated(sequences.item(t, container, key)))


def _delete(t: Translation, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise t.refusal(f"`del {ast.unparse(target)}`")
        container = mutation.changeable(t, expressions.evaluate(t, target.value))
        if isinstance(target.slice, ast.Slice):
            _replace_slice(t, container, target.slice)
        else:
            calls.call(t, prelude.methods.pop, container, expressions.evaluate(t, target.slice))


def _if(t: Translation, node: ast.If) -> None:
    yes, no = expressions.branch(t, node.test)
    flow.join(t, _run_on(t, yes, node.body) + _run_on(t, no, node.orelse))


def _return(t: Translation, node: ast.Return) -> None:
    value = expressions.evaluate_lazily(t, node.value) if node.value else None
    t.frame.returns += flow.arrivals_of(t, value)
    raise Unreachable


def assigned_in(t: Translation, node: ast.AST) -> frozenset[Variable]:
    """The variables that a loop may change, through inner functions and ``yield`` too."""
    stores, frame = stores_in(node), t.frame
    own = frame.variables(stores.variables) | t.nonlocals
    return own | frame.consumed_into if stores.yields else own


def _round(t: Translation, body: list[ast.stmt], breaks: list[flow.Path]) -> None:
    outer, t.exits = t.exits, (breaks, [])
    ends = _run_on(t, [t.path], body) + t.exits[1]
    t.exits = outer
    flow.join(t, ends)


def _for(t: Translation, node: ast.For) -> None:
    iterable, breaks = expressions.evaluate(t, node.iter), list[flow.Path]()

    def body(item: Any) -> None:
        assign(t, node.target, item)
        _round(t, node.body, breaks)

    resumed, assigned = t.resumption(body), assigned_in(t, node)
    ends = flow.on(t, [t.path], lambda: iteration.iterate(t, iterable, resumed, assigned))
    flow.join(t, _run_on(t, [path for path, _ in ends], node.orelse) + breaks)


def _while(t: Translation, node: ast.While) -> None:
    breaks, ends = list[flow.Path](), list[flow.Path]()

    def one_round() -> None:
        going, done = expressions.branch(t, node.test)
        ends.extend(done)
        flow.join(t, going)
        _round(t, node.body, breaks)

    # The first round stands by itself, since many such loops never reach a second.
    one_more = flow.on(t, [t.path], one_round)
    if one_more:
        flow.loop(t, assigned_in(t, node), one_round)
    flow.join(t, _run_on(t, ends, node.orelse) + breaks)


def _leave(t: Translation, node: ast.Break | ast.Continue) -> None:
    t.exits[isinstance(node, ast.Continue)].append(t.path)
    raise Unreachable


def _try(t: Translation, node: ast.Try) -> None:
    if node.finalbody:
        raise t.refusal("`finally`")
    caught = [
        expressions.evaluate(t, each.type) if each.type else BaseException for each in node.handlers
    ]
    if any(isinstance(each, Value) for each in caught):
        raise t.refusal("catching errors that vary in play")
    outer, handlers = t.handlers, [flow.Handler(each, []) for each in caught]
    t.handlers = (*outer, *reversed(handlers))
    ends = _run_on(t, [t.path], node.body)
    t.handlers = outer
    ends = _run_on(t, ends, node.orelse)
    for clause, handler in zip(node.handlers, handlers, strict=True):
        if clause.name:
            for path in handler.paths:
                path.variables[t.frame, clause.name] = _CaughtError()
        ends += _run_on(t, handler.paths, clause.body)
    flow.join(t, ends)


class _CaughtError(Value):
    description = "an exception"


def _raise(t: Translation, node: ast.Raise) -> None:
    """The arguments matter only to Python, unless the program itself catches the error."""
    if node.exc is None and t.handlers:
        raise t.refusal("raising an error again inside `try`")
    if node.exc is None:
        flow.give_up(t)
    error = expressions.evaluate(t, node.exc.func if isinstance(node.exc, ast.Call) else node.exc)
    if not (isinstance(error, type) and issubclass(error, BaseException)):
        raise t.refusal("raising something other than a class of error")
    if flow.catches(t, error):
        for argument in getattr(node.exc, "args", ()):
            expressions.evaluate(t, argument)
    flow.throw(t, error)


def _assert(t: Translation, node: ast.Assert) -> None:
    if __debug__:
        yes, no = expressions.branch(t, node.test)
        flow.on(t, no, lambda: flow.throw(t, AssertionError))
        flow.join(t, yes)


def _define(t: Translation, node: ast.FunctionDef) -> None:
    decorators = [expressions.evaluate(t, each) for each in node.decorator_list]
    function = expressions.closure(t, node)
    for decorator in reversed(decorators):
        function = calls.call(t, decorator, function)
    set_variable(t, node.name, function)


def _loaded_module(t: Translation, name: str | None) -> Any:
    """Loading one can do anything, so it must be loaded already."""
    if not name or (module := t.outside.read(sys.modules, name, in_dict)) is MISSING:
        raise t.refusal(f"importing {name or 'relatively'}")
    return module


def _import(t: Translation, node: ast.Import) -> None:
    for alias in node.names:
        module, package = _loaded_module(t, alias.name), alias.name.partition(".")[0]
        set_variable(t, alias.asname or package, module if alias.asname else sys.modules[package])


def _import_from(t: Translation, node: ast.ImportFrom) -> None:
    module = _loaded_module(t, None if node.level else node.module)
    for alias in node.names:
        set_variable(t, alias.asname or alias.name, attributes.attribute(t, module, alias.name))


def _match(t: Translation, node: ast.Match) -> None:
    subject = expressions.evaluate(t, node.subject)
    going, ends = [t.path], []
    for case in node.cases:
        yes, going = flow.fork_on(t, going, partial(_fits, t, case.pattern, subject))
        if case.guard and yes:
            yes, no = flow.fork_on(t, yes, partial(expressions.evaluate, t, case.guard))
            going += no
        ends += _run_on(t, yes, case.body)
    flow.join(t, ends + going)


def _fits(t: Translation, pattern: ast.pattern, subject: Any) -> Any:
    if isinstance(pattern, ast.MatchValue):
        return expressions.COMPARISONS[ast.Eq](t, subject, expressions.evaluate(t, pattern.value))
    if isinstance(pattern, ast.MatchSingleton):
        return operators.identical(t, subject, pattern.value)
    if isinstance(pattern, ast.MatchAs) and pattern.pattern is None and pattern.name is None:
        return True
    if isinstance(pattern, ast.MatchOr):
        options = [partial(_fits, t, each, subject) for each in pattern.patterns]
        return operators.all_hold(t, options, holding=False)
    if isinstance(pattern, ast.MatchSequence):
        parts = pattern.patterns

        def part_fits(at: int) -> Any:
            return _fits(t, parts[at], sequences.item(t, subject, at))

        if not any(isinstance(each, ast.MatchStar) for each in parts):
            is_long = partial(calls.call, t, prelude.containers.is_sequence_of, subject, len(parts))
            return operators.all_hold(
                t, [is_long, *(partial(part_fits, at) for at in range(len(parts)))]
            )
    raise t.refusal(f"the pattern `{ast.unparse(pattern)}`")


def _nothing(t: Translation, node: ast.stmt) -> None:
    pass


_STATEMENTS: dict[type, Callable[[Translation, Any], object]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augmented_assign,
    ast.Delete: _delete,
    ast.Expr: lambda t, node: expressions.evaluate_lazily(t, node.value),
    ast.If: _if,
    ast.Match: _match,
    ast.Return: _return,
    ast.For: _for,
    ast.While: _while,
    ast.Break: _leave,
    ast.Continue: _leave,
    ast.Try: _try,
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.FunctionDef: _define,
    ast.Import: _import,
    ast.ImportFrom: _import_from,
    ast.Pass: _nothing,
    ast.Nonlocal: _nothing,
}

"""Expressions."""

from __future__ import annotations

import ast
import builtins
import operator
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading import (
    arrays,
    attributes,
    calls,
    flow,
    iteration,
    mutation,
    operators,
    sequences,
    statements,
    windows,
)
from axelrod_ewa.translation.reading.outside import in_cell, in_dict
from axelrod_ewa.translation.reading.scopes import Frame, stores_in
from axelrod_ewa.translation.reading.translation import PRELUDE
from axelrod_ewa.translation.reading.values import (
    MISSING,
    Body,
    Carried,
    Cases,
    Closure,
    Lazy,
    Merged,
    Slot,
    Test,
    Variable,
    Window,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.translation import Translation

PRINTED = object()  # a fact on a path, whose value is the refusal
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.MatMult: operator.matmul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
COMPARISONS: dict[type, Callable[[Translation, Any, Any], Any]] = {
    ast.Eq: lambda t, left, right: operators.compare(t, operator.eq, left, right),
    ast.Lt: lambda t, left, right: operators.compare(t, operator.lt, left, right),
    ast.LtE: lambda t, left, right: operators.compare(t, operator.le, left, right),
    ast.Gt: lambda t, left, right: operators.compare(t, operator.gt, left, right),
    ast.GtE: lambda t, left, right: operators.compare(t, operator.ge, left, right),
    ast.NotEq: lambda t, left, right: operators.unequal(t, left, right),
    ast.Is: lambda t, left, right: operators.identical(t, left, right),
    ast.IsNot: lambda t, left, right: operators.negated(t, operators.identical(t, left, right)),
    ast.In: lambda t, left, right: sequences.contains(t, right, left),
    ast.NotIn: lambda t, left, right: operators.negated(t, sequences.contains(t, right, left)),
}


def evaluate(t: Translation, node: ast.expr) -> Any:
    value = evaluate_lazily(t, node)
    return flow.resolved(t, value) if isinstance(value, Merged) else value


def evaluate_lazily(t: Translation, node: ast.expr) -> Any:
    """A value that may need to be ``resolved``."""
    if not (translate := _EXPRESSIONS.get(type(node))):
        raise t.refusal(f"`{ast.unparse(node)}`")
    return translate(t, node)


def branch(t: Translation, node: ast.expr) -> flow.Fork:
    """Fork on a condition, whose own value is not needed."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return flow.Fork(*branch(t, node.operand)[::-1])
    if not isinstance(node, ast.BoolOp):
        return flow.fork_on(t, [t.path], lambda: evaluate_lazily(t, node))
    order = 1 if isinstance(node.op, ast.And) else -1
    going, stopped = [t.path], []
    for part in node.values:
        if going:
            flow.join(t, going)
            going, stops = branch(t, part)[::order]
            stopped += stops
    return flow.Fork(*(going, stopped)[::order])


def variable(t: Translation, name: str) -> Any:
    if owner := t.frame.owner_of(name):
        held = t.path.variables.get((owner, name), MISSING)
        return _if_bound(t, held) if held is MISSING or isinstance(held, Merged) else held
    function = t.frame.function
    if function.__code__.co_filename.startswith(PRELUDE):
        return function.__globals__.get(name, vars(builtins).get(name))
    value = _outer_variable(t, function, t.frame.mangled(name))
    return flow.throw(t, NameError) if value is MISSING else mutation.known(t, value)


def _outer_variable(t: Translation, function: FunctionType, name: str) -> Any:
    if function.__closure__ and name in (free := function.__code__.co_freevars):
        return t.outside.read(function.__closure__[free.index(name)], name, in_cell)
    value = t.outside.read(function.__globals__, name, in_dict)
    return t.outside.read(vars(builtins), name, in_dict) if value is MISSING else value


def _if_bound(t: Translation, held: Any) -> Any:
    value = flow.narrowed(t, flow.resolved(t, held))
    return _checked_bound(t, value) if _may_be_unbound(held) else value


def _checked_bound(t: Translation, value: Any) -> Any:
    if isinstance(value, Cases):
        return flow.each_case(t, value, lambda each: _checked_bound(t, each))
    if isinstance(value, Slot):
        flow.require(t, Test(value, op.kind_mask(op.UNSET), holds=False), UnboundLocalError)
    return flow.throw(t, UnboundLocalError) if value is MISSING else value


def _may_be_unbound(held: Any) -> bool:
    """A variable that is bound when a loop begins stays so."""
    if not isinstance(held, Merged):
        return held is MISSING
    if held.may_be_unbound is None:
        arrivals = held.arrivals[:1] if isinstance(held, Carried) else held.arrivals
        held.may_be_unbound = any(_may_be_unbound(value) for _, value in arrivals)
    return held.may_be_unbound


def _arguments(t: Translation, nodes: list[ast.expr]) -> list[Any]:
    values = list[Any]()
    for node in nodes:
        if isinstance(node, ast.Starred):
            iterable, t.node = evaluate(t, node.value), node
            values += iteration.unpacked(t, iterable)
        else:
            values.append(evaluate(t, node))
    return values


def _call(t: Translation, node: ast.Call) -> Any:
    if (function := evaluate(t, node.func)) is print:
        return _print(t, node)
    given = _arguments(t, node.args)
    named = dict[str, Any]()
    for keyword in node.keywords:
        value = evaluate(t, keyword.value)
        if keyword.arg is None and not (isinstance(value, calls.Keywords) or type(value) is dict):
            raise t.refusal("`**` of a dict that varies in play")
        more = {keyword.arg: value} if keyword.arg else getattr(value, "named", value)
        if named.keys() & more.keys():
            flow.throw(t, TypeError)
        named |= {name: mutation.known(t, each) for name, each in more.items()}
    if function is super and not given:
        frame = t.frame
        given = [_outer_variable(t, frame.function, "__class__"), frame.first_argument]
    t.at_line(node)
    t.node = node
    return calls.call_lazily(t, function, tuple(given), named)


def _print(t: Translation, node: ast.Call) -> None:
    """It gives up, so that Python prints. What follows is still read, for what it may change."""
    t.at_line(node)
    refusal = t.refusal("a call of print")
    if any(each.arg not in ("sep", "end", "flush") for each in node.keywords):
        raise refusal
    t.emit(op.GIVE_UP)
    waiting = [*node.args, *(each.value for each in node.keywords)]
    for part in waiting:
        if isinstance(part, ast.JoinedStr):
            waiting += [each.value for each in part.values if isinstance(each, ast.FormattedValue)]
        else:
            evaluate(t, part)
    t.path.facts.setdefault(PRINTED, refusal)


def _binary(t: Translation, node: ast.BinOp) -> Any:
    left, right, t.node = evaluate(t, node.left), evaluate(t, node.right), node
    return operators.binary(t, OPERATORS[type(node.op)], left, right)


def _unary(t: Translation, node: ast.UnaryOp) -> Any:
    if isinstance(node.op, ast.Not):
        return operators.negated(t, evaluate(t, node.operand))
    operand = evaluate(t, node.operand)
    if isinstance(node.op, ast.USub) and type(operand) is int:
        return -operand
    return operators.unary(t, OPERATORS[type(node.op)], operand)


def _short_circuit(t: Translation, parts: Sequence[Callable[[], Any]], stops_if: bool) -> Any:
    """The first part whose truth is ``stops_if``, or else the last."""
    going, arrivals = [t.path], list[tuple[flow.Path, Any]]()
    for part in parts[:-1]:
        if not (reached := flow.on(t, going, part)):
            return flow.join_values(t, arrivals)
        value = flow.narrowed(t, reached[0][1])
        going, stops = flow.fork(t, value)[:: -1 if stops_if else 1]
        result = stops_if if isinstance(value, Test) else value
        arrivals += flow.on(t, stops, partial(flow.narrowed, t, result))
    return flow.join_values(t, arrivals + flow.on(t, going, parts[-1]))


def _boolean(t: Translation, node: ast.BoolOp) -> Any:
    parts = [partial(evaluate, t, each) for each in node.values]
    return _short_circuit(t, parts, isinstance(node.op, ast.Or))


def _compare(t: Translation, node: ast.Compare) -> Any:
    operands = [evaluate(t, node.left)]

    def link(at: int) -> Any:
        operands.append(evaluate(t, node.comparators[at]))
        t.node = node
        result = COMPARISONS[type(node.ops[at])](t, *operands[-2:])
        return flow.resolved(t, result) if len(node.ops) > 1 else result

    if len(node.ops) == 1:
        return link(0)
    links = [partial(link, at) for at in range(len(node.ops))]
    return _short_circuit(t, links, False)


def _conditional(t: Translation, node: ast.IfExp) -> Any:
    if isinstance(node.test, ast.BoolOp):
        yes, no = branch(t, node.test)
    else:
        # Where the test is one of a few cases, the result may be too, and then takes no code.
        test = operators.truth(t, evaluate_lazily(t, node.test))
        if isinstance(test, Cases) and all(type(each) is bool for each in test.values.values()):
            return flow.each_case(
                t, test, lambda each: evaluate(t, node.body if each else node.orelse)
            )
        yes, no = flow.fork(t, test)
    arms = flow.on(t, yes, lambda: evaluate(t, node.body))
    return flow.join_values(t, arms + flow.on(t, no, lambda: evaluate(t, node.orelse)))


def _subscript(t: Translation, node: ast.Subscript) -> Any:
    container, index = evaluate(t, node.value), node.slice
    if not isinstance(index, ast.Slice):
        key, t.node = evaluate(t, index), node
        return sequences.item(t, container, key)
    bounds = [each and evaluate(t, each) for each in (index.lower, index.upper, index.step)]
    t.node = node
    return sequences.sliced(t, container, *bounds)


def _colon(t: Translation, node: ast.Slice) -> arrays.Colon:
    if node.lower or node.upper or node.step:
        raise t.refusal(f"the slice `{ast.unparse(node)}` here")
    return arrays.Colon()


def _sequence(t: Translation, node: ast.Tuple | ast.List) -> Any:
    items, t.node = _arguments(t, node.elts), node
    return sequences.sequence(t, list if isinstance(node, ast.List) else tuple, items)


def _set(t: Translation, node: ast.Set) -> Any:
    items, t.node = _arguments(t, node.elts), node
    return calls.call(t, set, sequences.sequence(t, tuple, items))


def _dict(t: Translation, node: ast.Dict) -> Any:
    pairs = []
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            raise t.refusal("`**` in a dict")
        pairs.append(sequences.sequence(t, tuple, _arguments(t, [key, value])))
    t.node = node
    return calls.call(t, dict, sequences.sequence(t, tuple, pairs))


def closure(t: Translation, node: ast.FunctionDef | ast.Lambda) -> Closure:
    declared = node.args
    keywords = zip(declared.kwonlyargs, declared.kw_defaults, strict=True)
    defaults = [evaluate(t, each) for each in declared.defaults]
    return Closure(
        node, t.frame, defaults, {name.arg: evaluate(t, each) for name, each in keywords if each}
    )


def _generator(t: Translation, node: Any) -> Lazy:
    """Any comprehension, as an iterator. Its first iterable is evaluated at once, as in Python."""
    clauses = node.generators
    first, outer = evaluate(t, clauses[0].iter), t.frame
    names = {
        each.id
        for clause in clauses
        for each in ast.walk(clause.target)
        if isinstance(each, ast.Name)
    }
    frame = Frame(outer.function, frozenset(names), outer, outer.callers, outer.first_argument)
    element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

    def produce(body: Body, assigned: frozenset[Variable]) -> None:
        assigned |= t.nonlocals | outer.variables(stores_in(node).variables)  # by ``:=``

        def from_clause(at: int, iterable: Any) -> None:
            def take(item: Any) -> None:
                statements.assign(t, clauses[at].target, item)
                going, skipped = _passing(t, clauses[at].ifs)
                done = flow.on(
                    t,
                    going,
                    lambda: (
                        body(evaluate(t, element))
                        if at + 1 == len(clauses)
                        else from_clause(at + 1, evaluate(t, clauses[at + 1].iter))
                    ),
                )
                flow.join(t, [path for path, _ in done] + skipped)

            iteration.iterate(t, iterable, t.resumption(take), assigned)

        body = t.resumption(body)
        with t.within(frame):
            from_clause(0, first)
        calls.forget(t.path, frame)

    def one_item(item: Any) -> Any:
        with t.within(frame):
            statements.assign(t, clauses[0].target, item)
            going, skipped = _passing(t, clauses[0].ifs)
            flow.join(t, going + skipped)
            value = evaluate(t, element) if going else MISSING
        calls.forget(t.path, frame)
        return value

    def as_window() -> Window | None:
        is_simple = len(clauses) == 1 and result not in t.path.used_up and result.loop is t.loop
        used_up = t.path.used_up
        source = windows.iterated_window(t, first) if is_simple else None
        if window := source and windows.mapped(t, source, one_item):
            iteration.use_up(t, result)
        else:
            t.path.used_up = used_up
        return window

    result = Lazy(produce, t.loop, as_window)
    return result


def _passing(t: Translation, conditions: list[ast.expr]) -> flow.Fork:
    return branch(t, ast.BoolOp(ast.And(), conditions))


def _comprehension(t: Translation, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Any:
    items, t.node = _generator(t, node), node
    return calls.call(
        t, {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}[type(node)], items
    )


def _yield(t: Translation, node: ast.Yield | ast.YieldFrom) -> None:
    value, frame = evaluate(t, node.value) if node.value else None, t.frame
    assert frame.consume
    if isinstance(node, ast.Yield):
        frame.consume(value)
    else:
        iteration.iterate(t, value, frame.consume, frame.consumed_into)


def _named(t: Translation, node: ast.NamedExpr) -> Any:
    statements.set_variable(t, node.target.id, value := evaluate(t, node.value))
    return value


def _joined_text(t: Translation, node: ast.JoinedStr) -> Any:
    result = ""
    for part in node.values:
        result = operators.binary(t, operator.add, result, evaluate(t, part))
    return result


def _formatted(t: Translation, node: ast.FormattedValue) -> Any:
    value = evaluate(t, node.value)
    if node.conversion >= 0:
        value = calls.call(t, {"s": str, "r": repr, "a": ascii}[chr(node.conversion)], value)
    return calls.call(t, format, value, evaluate(t, node.format_spec) if node.format_spec else "")


_EXPRESSIONS: dict[type, Callable[[Translation, Any], Any]] = {
    ast.Constant: lambda t, node: node.value,
    ast.Name: lambda t, node: variable(t, node.id),
    ast.Attribute: lambda t, node: attributes.attribute(
        t, evaluate(t, node.value), t.frame.mangled(node.attr)
    ),
    ast.Subscript: _subscript,
    ast.Slice: _colon,
    ast.Call: _call,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Tuple: _sequence,
    ast.List: _sequence,
    ast.Set: _set,
    ast.Dict: _dict,
    ast.Lambda: closure,
    ast.GeneratorExp: _generator,
    ast.ListComp: _comprehension,
    ast.SetComp: _comprehension,
    ast.DictComp: _comprehension,
    ast.Yield: _yield,
    ast.YieldFrom: _yield,
    ast.NamedExpr: _named,
    ast.JoinedStr: _joined_text,
    ast.FormattedValue: _formatted,
}

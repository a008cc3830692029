"""A user's functions, with checks put in wherever numba and Python could part ways."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.extending import is_jitted

from axelrod_ewa.agents.own_steps import jit_ours
from axelrod_ewa.agents.survey import MISSING, is_ours, member_of, plain_function
from axelrod_ewa.agents.users import (
    arithmetic,
    arrays,
    compensation,
    functions,
    interrupts,
    library,
    numba_ir,
    rebinding,
)
from axelrod_ewa.agents.users.facts import Facts, is_data, of_value, united
from axelrod_ewa.agents.users.flow import (
    COMPARISONS,
    Flow,
    Member,
    Method,
    Routine,
    is_dtype,
    is_namespace,
    outside_member,
)
from axelrod_ewa.agents.users.numba_ir import ir, operation_of
from axelrod_ewa.agents.users.numpy_calls import NumpyCall
from axelrod_ewa.agents.users.sites import Findings, Operand, Site
from axelrod_ewa.agents.users.stops import Line, Stop, status_of
from axelrod_ewa.checks import InputError


class Rewritten:
    """The jitted functions of one agent."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.findings = Findings(transposes=bool(flow.survey.names & library.TRANSPOSING))
        self._jitted: dict[Any, Any] = {}

    def jitted(self, function: Any, caller: Line | None = None, is_built_in: bool = False) -> Any:
        key = function, caller if is_built_in else None
        if key not in self._jitted:
            self._jitted[key] = None
            if is_ours(function) and not is_built_in:
                self._jitted[key] = jit_ours(function)
            else:
                routine = self.flow.routine(*key)
                _Rewriter(self, routine).rewrite()
                status_at = partial(_status_at, routine)
                self._jitted[key] = numba_ir.compiled(function, routine.code, status_at)
        if caller and not self._jitted[key]:
            reason = f"makes {function.__name__} call itself, which could crash; use a loop"
            raise caller.error(InputError, reason)
        return self._jitted[key]


def _status_at(routine: Routine, statement: Any) -> int:
    """For an error that numba raises by itself."""
    is_item = isinstance(statement, ir.SetItem | ir.StaticSetItem)
    if is_item or operation_of(statement) in ("getitem", "static_getitem"):
        kind, reason = IndexError, "uses an index that is out of range, or a shape that is wrong"
        return status_of(Stop(routine.line(statement), kind, reason, is_vague=True))
    return status_of(Stop(routine.line(statement), InputError, "raises an error", is_vague=True))


class _Rewriter:
    """It builds each block's ``body`` anew, a statement at a time."""

    def __init__(self, program: Rewritten, routine: Routine) -> None:
        self.program, self.flow, self.routine = program, program.flow, routine
        self.code = routine.code
        assignments = [each for each in routine.statements() if isinstance(each, ir.Assign)]
        counts = Counter(each.target.name for each in assignments)
        # The value of each variable that is assigned in only one place.
        self.definitions = {
            each.target.name: each.value for each in assignments if counts[each.target.name] == 1
        }
        self.afterwards: Callable[[], None] | None = None  # checks the statement's result

    def rewrite(self) -> None:
        blocks, first = self.code.blocks, min(self.code.blocks)
        self.scope, self.statement = blocks[first].scope, blocks[first].body[0]
        self.body: list[Any] = []
        unbound = sorted(name for name in numba_ir.maybe_unbound(self.code) if name[0] != "$")
        flags = {name: self._keep(ir.Const(False, self.loc)) for name in unbound}
        rounds = self._keep(ir.Const(0, self.loc))
        opening = self.body
        for label, block in blocks.items():
            self.body = []
            for self.statement in block.body:
                target = self.statement.target if isinstance(self.statement, ir.Assign) else None
                used = self.statement.value if target else self.statement
                for name in sorted(_names_in(used) & flags.keys()):
                    self._check(partial(_check_bound, name), flags[name])
                # Every loop has a jump to a block that is no later than its own.
                if self.statement is block.terminator and any(
                    each <= label for each in self.statement.get_targets()
                ):
                    count = self._operation(interrupts.count_round, _whole_type, rounds)
                    self.body.append(ir.Assign(count, rounds, self.loc))
                self._statement()
                if target and target.name in flags:
                    self.body.append(
                        ir.Assign(ir.Const(True, self.loc), flags[target.name], self.loc)
                    )
            block.body = self.body
        blocks[first].body[:0] = opening

    @property
    def loc(self) -> Any:
        return self.statement.loc

    @property
    def line(self) -> Line:
        return self.routine.line(self.statement)

    @property
    def _unusable(self) -> Any:
        """What stands for a function or a module. None would be taken for an omitted argument."""
        return ir.Const(..., self.loc)

    def _keep(self, value: Any, facts: Facts | None = None) -> Any:
        """A new variable with this value."""
        variable = self.scope.redefine("$checked", self.loc)
        self.body.append(ir.Assign(value, variable, self.loc))
        self.routine.variables[variable.name] = facts or Facts()
        return variable

    def _call(
        self, callee: Any, arguments: Sequence[Any], keywords: Any = (), spread: Any = None
    ) -> Any:
        function = self._keep(ir.Global("callee", callee, self.loc))
        return ir.Expr.call(function, list(arguments), keywords, self.loc, vararg=spread)

    def _operation(self, generate: Any, result_type: Any, *variables: Any) -> Any:
        facts = [self.routine.facts(each) for each in variables]
        site = Site(self.line, self.program.findings)
        operands = self._keep(ir.Expr.build_tuple(list(variables), self.loc))
        return self._call(site.intrinsic(generate, result_type, facts), [operands])

    def _check(self, generate: Callable[..., None], *variables: Any) -> None:
        self._keep(self._operation(generate, None, *variables))

    def _thing(self, variable: Any) -> Any:
        """The one function, module or the like that a variable holds, or None."""
        facts = self.routine.facts(variable)
        things = facts.things - facts.lists
        if len(things) > 1:
            raise self.line.error(InputError, "uses a name that may be one of several functions")
        return next(iter(things), None)

    def _statement(self) -> None:
        statement = self.statement
        if isinstance(statement, ir.SetAttr):
            self._set_attribute(statement.target, statement.attr, statement.value)
            return
        if isinstance(statement, ir.SetItem):
            self._check(arrays.check_index, statement.target, statement.index)
            self._check(arrays.check_item_store, statement.target, statement.value)
            statement.value = self._apart_from(statement.target, statement.value)
        if not isinstance(statement, ir.Assign):
            self.body.append(statement)
            return
        self.afterwards = None
        statement.value = self._value(statement.value)
        self.body.append(statement)
        if self.afterwards:
            self.afterwards()

    def _value(self, value: Any) -> Any:
        if isinstance(value, ir.Global | ir.FreeVar):
            return self._outside(value.name, value.value)
        match operation_of(self.statement):
            case "getattr":
                return self._attribute(value)
            case "call":
                return self._checked_call(value)
            case "binop" | "inplace_binop":
                return self._binary(value)
            case "unary" if value.fn is not operator.not_:
                return self._operation(*functions.operator_for(value.fn), value.value)
            case "getitem":
                self._check(arrays.check_index, value.value, value.index)
            case "make_function":  # Its calls have been written out.
                return self._unusable
        return value

    def _outside(self, name: str, value: Any) -> Any:
        """Calls and members are resolved here, so numba has no use for a module or a function."""
        is_usable = is_data(value) or isinstance(value, np.dtype) or library.is_allowed(value)
        return ir.Global(name, _copied(value), self.loc) if is_usable else self._unusable

    def _attribute(self, read: Any) -> Any:
        name, survey = read.attr, self.flow.survey
        if any(map(is_namespace, self.routine.facts(read.value).things)):
            return self._outside(name, outside_member(self._thing(read.value), name))
        if not self.routine.facts(read.value).is_self or name in self.flow.attributes:
            return read
        if name in survey.properties:
            getter = self.program.jitted(survey.properties[name].fget, self.line)
            return self._call(getter, [read.value])
        if name in survey.methods:
            return read.value
        if plain_function(member_of(survey.kind, name)):
            return self._unusable
        raise self._unknown(name)

    def _unknown(self, name: str) -> Exception:
        kind = self.flow.survey.kind
        is_known = member_of(kind, name) is not MISSING or name in kind.__dataclass_fields__
        if is_known:
            reason = f"cannot use self.{name} in play; store numbers or an array for it in setup"
            return self.line.error(InputError, reason)
        reason = f"finds that {kind.__name__} has no attribute {name!r}; make each one in setup"
        return self.line.error(AttributeError, reason)

    def _set_attribute(self, owner: Any, name: str, value: Any) -> None:
        member = self.flow.survey.properties.get(name)
        if not self.routine.facts(owner).is_self:
            raise self.line.error(InputError, f"assigns to {name}, which is not the agent's own")
        if member and not member.fset:
            raise self.line.error(AttributeError, f"assigns to {name}, which has no setter")
        if member:
            self._keep(self._call(self.program.jitted(member.fset, self.line), [owner, value]))
        elif name in self.flow.attributes:
            self._check(partial(rebinding.assign, name), owner, value)
        else:
            raise self._unknown(name)

    def _binary(self, operation: Any) -> Any:
        function, first, second = operation.fn, operation.lhs, operation.rhs
        narrow = united(map(self.routine.facts, (first, second))).narrow
        if function in (operator.is_, operator.is_not):
            self._check(functions.check_identity, self._boxed(first), self._boxed(second))
            return operation
        if function is operator.contains or (function in COMPARISONS and not narrow):
            return operation
        in_place = None
        if operation.op == "inplace_binop":
            function, in_place = operation.immutable_fn, operation.fn
            second = self._apart_from(first, second)
        if function is operator.pow and self._is_negated(second):
            facts = self.routine.facts(second)
            second = self._keep(self._operation(*functions.NEGATED_EXPONENT, first, second), facts)
        return self._operation(*functions.operator_for(function, in_place), first, second)

    def _boxed(self, variable: Any) -> Any:
        """In a tuple, a value that may be None is let through as it is."""
        return self._keep(ir.Expr.build_tuple([variable], self.loc), self.routine.facts(variable))

    def _constant(self, variable: Any = None) -> Any:
        value = variable and self.definitions.get(variable.name)
        return value.value if isinstance(value, ir.Const) else None

    def _is_negated(self, variable: Any) -> bool:
        if isinstance(constant := self._constant(variable), int):
            return constant < 0
        value = self.definitions.get(variable.name)
        return isinstance(value, ir.Expr) and value.op == "unary" and value.fn is operator.neg

    def _apart_from(self, target: Any, value: Any) -> Any:
        facts = self.routine.facts(value)
        if not facts.origins & self.routine.facts(target).origins:
            return value
        return self._keep(self._operation(arrays.unshared, arrays.unshared_type, value), facts)

    def _checked_call(self, call: Any) -> Any:
        callee, jitted = self._thing(call.func), partial(self.program.jitted, caller=self.line)
        if isinstance(callee, Method):
            return self._call(
                jitted(callee.function), [call.func, *call.args], call.kws, call.vararg
            )
        if isinstance(callee, FunctionType) and plain_function(callee):
            return self._call(jitted(callee), call.args, call.kws, call.vararg)
        if is_jitted(callee):  # one of the package's kernels
            return self._call(callee, call.args, call.kws, call.vararg)
        is_narrow_clip = callee is np.clip and united(map(self.routine.facts, call.args)).narrow
        if not (call.kws or call.vararg or is_narrow_clip):
            if function := library.written_out(callee, len(call.args)):
                return self._built_in(callee, jitted(function, is_built_in=True), *call.args)
            if callee is float and isinstance(text := self._constant(*call.args), str):
                return ir.Const(float(text), self.loc)
            if call.args and (replacement := functions.replacement_for(callee, len(call.args))):
                return self._operation(*replacement, *call.args)
        name = callee.name if isinstance(callee, Member) else getattr(callee, "__name__", "this")
        is_allowed = (
            name in library.METHODS if isinstance(callee, Member) else library.is_allowed(callee)
        )
        is_unusual = call.vararg or "key" in dict(call.kws) or (callee is enumerate and call.kws)
        if not is_allowed or is_unusual or functions.replacement_for(callee, len(call.args)):
            manner = " with these arguments" if is_allowed else ""
            reason = f"cannot call {name}{manner} in compiled code; use a loop, math or NumPy"
            raise self.line.error(InputError, reason)
        if isinstance(callee, Member | np.ufunc) or library.numpy_name(callee):
            return self._numpys(call, callee, name)
        if callee is sorted:
            self.afterwards = partial(self._check, arrays.check_sorted, self.statement.target)
        return call

    def _built_in(self, callee: Any, written_out: Any, first: Any, *others: Any) -> Any:
        items = self.flow.items(self.routine.facts(first))
        first = self._keep(self._operation(*functions.EVENED, first), items)
        call = self._call(written_out, [first, *others])
        if callee is not sum or not compensation.IS_COMPENSATED:
            return call
        start = others[0] if others else self._keep(ir.Const(0, self.loc), of_value(0))
        correcting = compensation.corrected, compensation.result_type
        return self._operation(*correcting, self._keep(call), first, start)

    def _numpys(self, call: Any, callee: Any, name: str) -> Any:
        """A call of one of NumPy's functions, or of a method of an array or a list."""
        is_method, keywords = isinstance(callee, Member), dict(call.kws)
        given = [ir.Var(self.scope, callee.owner, self.loc)] if is_method else []
        given += call.args
        self._check_arguments(callee, name, given, keywords)
        operands = [*given, *keywords.values()]
        function = partial(_method, name) if is_method else callee
        narrow = united(map(self.routine.facts, operands)).narrow
        if library.is_left_to_numpy(callee, name, "axis" in keywords, "float32" in narrow):
            function = getattr(np, name) if is_method else callee
            numpys = NumpyCall(function, tuple(keywords), self._fixed(operands))
            return self._operation(numpys.generate, numpys.result_type, *operands)
        if is_method and name in library.LIST_WRITES:
            self.afterwards = partial(self._check, arrays.check_item_store, given[0], given[-1])
            return call

        def check(site: Site, *operands: Operand) -> None:
            arrays.check_same_type(site, NumpyCall(function, tuple(keywords)).call, *operands)
            if name not in library.VIEWS and not (is_method and name == "copy"):
                arrays.note_order(site, *operands)

        if narrow or self.program.findings.transposes:
            self.afterwards = partial(self._check, check, self.statement.target, *operands)
        return call

    def _fixed(self, variables: Sequence[Any]) -> dict[int, Any]:
        """The values of those that are constants or types, by position."""
        fixed = {}
        for at, variable in enumerate(variables):
            if isinstance(value := self.definitions.get(variable.name), ir.Const):
                fixed[at] = value.value
            for dtype in filter(is_dtype, self.routine.facts(variable).things):
                fixed[at] = dtype
        return fixed

    def _check_arguments(
        self, callee: Any, name: str, given: list[Any], keywords: dict[str, Any]
    ) -> None:
        is_method = isinstance(callee, Member)
        most = {"clip": 3, "round": 2, "around": 2, "dot": 2}.get(name, len(given))
        if "out" in keywords or len(given) > getattr(callee, "nin", most):
            raise self.line.error(InputError, f"gives {name} an array to fill; assign its result")
        if name in ("fill", "fill_diagonal") and len(given) > 1:
            self._check(arrays.check_item_store, *given[:2])
        elif name == "fill_diagonal" or (is_method and name in library.WRITES):
            self._check(arrays.check_write, given[0])
        if isinstance(callee, np.ufunc):
            self._check(partial(arithmetic.check_ufunc, callee), *given)
        if isinstance(callee, np.ufunc) and callee.nin == 2:
            self._check(partial(arrays.check_second_operand, callee), *given)
        if name == "sort" and is_method:
            self._check(arrays.check_sorted, given[0])
        if name == "diag" and given:
            self._check(arrays.check_diagonal, given[0])


def _method(name: str, owner: Any, *arguments: Any, **keywords: Any) -> Any:
    return getattr(owner, name)(*arguments, **keywords)


def _names_in(value: Any) -> set[str]:
    if isinstance(value, ir.Var):
        return {value.name}
    return {each.name for each in value.list_vars()} if hasattr(value, "list_vars") else set()


def _copied(value: Any) -> Any:
    """Numba refers to a large array by its address, where it might later change."""
    return value.copy() if isinstance(value, np.ndarray) else value


def _whole_type(site: Site, *operands: Operand) -> Any:
    return types.int64


def _check_bound(name: str, site: Site, is_bound: Operand) -> None:
    reason = f"reads {name.partition('.')[0]} before it has a value"
    site.stop_if(site.builder.not_(is_bound.value), UnboundLocalError, reason)

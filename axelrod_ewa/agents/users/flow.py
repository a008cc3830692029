"""The facts about each variable of a user's agent, followed through attributes and calls."""

from __future__ import annotations

import enum
import inspect
import operator
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from axelrod_ewa.agents.agent import PROTOCOL
from axelrod_ewa.agents.survey import MISSING, Survey, is_ours, member_of, plain_function
from axelrod_ewa.agents.users import library
from axelrod_ewa.agents.users.facts import (
    NUMPY,
    PYTHON,
    Facts,
    Made,
    Marker,
    is_data,
    kind_of,
    of_kinds,
    of_origin,
    of_thing,
    of_value,
    promoted,
    united,
    widened,
)
from axelrod_ewa.agents.users.numba_ir import code_of, ir
from axelrod_ewa.agents.users.stops import Line, gist_of, line_in, lines_with
from axelrod_ewa.checks import InputError
from axelrod_ewa.identity.code import names_in

COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)
_ANY_NUMBER = of_kinds(PYTHON, NUMPY)
# Numba gets these wrong, or passes over them.
_REFUSED = {
    ("PUSH_EXC_INFO",): "uses try or with, which compiled code cannot follow; test with if instead",
    ("DELETE_FAST", "DELETE_ATTR", "DELETE_SUBSCR"): "uses del, which compiled code cannot",
    ("STORE_GLOBAL",): "assigns to a global; keep state in an attribute that setup makes",
    ("IMPORT_NAME",): "imports a module; import it at the top of the file",
    ("YIELD_VALUE",): "uses a generator; write a loop, or a list in square brackets",
    ("BUILD_SET",): "makes a set, whose order differs in compiled code; use a tuple or an array",
}


class Method(NamedTuple):
    """One of the agent's methods, bound to it."""

    function: FunctionType


class Member(NamedTuple):
    """A method of an array, a list or the like, bound to the variable of this name."""

    name: str
    owner: str


class Routine:
    """One of the user's functions or, with the line that calls it, a built-in written out."""

    def __init__(self, function: FunctionType, called_at: Line | None) -> None:
        for operations, reason in _REFUSED.items():
            for line in lines_with(function, operations):
                raise line.error(InputError, reason)
        code = function.__code__
        for line in lines_with(function, ["LOAD_GLOBAL"], "super"):
            raise line.error(InputError, "uses super(); name the class, as in Parent.act(self)")
        for name in code.co_freevars:
            for line in lines_with(function, ["STORE_DEREF"], name):
                raise line.error(InputError, f"assigns to {name}; keep state in an attribute")
        if code.co_flags & inspect.CO_VARARGS and code.co_kwonlyargcount:
            raise line_in(function).error(InputError, "has a parameter after *args; put it before")
        try:
            self.code = code_of(function)
        except Exception as error:  # Numba raises many kinds for what it cannot read.
            raise gist_of(error, [function]) from None
        self.function, self.called_at = function, called_at
        self.variables: dict[str, Facts] = defaultdict(Facts)
        self.arguments: dict[str, Facts] = defaultdict(Facts)
        self.results: dict[str, Facts] = defaultdict(Facts)

    def line(self, statement: Any) -> Line:
        return self.called_at or line_in(self.function, statement.loc.line)

    def facts(self, variable: Any) -> Facts:
        return self.variables[variable.name]

    def statements(self) -> Iterator[Any]:
        for block in self.code.blocks.values():
            yield from block.body


class Flow:
    """It takes no account of the order of statements, so it finds all that a value may ever be."""

    def __init__(self, survey: Survey, attributes: Mapping[str, Any]) -> None:
        self.survey, self.routines = survey, dict[Hashable, Routine]()
        unseen = _ANY_NUMBER if survey.inherited else Facts()
        self.attributes: dict[Hashable, Facts] = {
            name: of_value(value) | of_origin(name) | unseen for name, value in attributes.items()
        }
        self._lists = defaultdict[Made, Facts](Facts)  # what each may hold
        called = set(PROTOCOL).union(*(names_in(each.__code__) for each in survey.inherited))
        self.entries = {name: survey.methods[name] for name in called & survey.methods.keys()}
        for name, method in self.entries.items():
            others = of_kinds(PYTHON) if name in PROTOCOL else _ANY_NUMBER
            self._call(method, [of_thing(Marker.SELF)], {}, others)
        self._has_changed = True
        while self._has_changed:
            self._has_changed = False
            for routine in list(self.routines.values()):
                for statement in routine.statements():
                    self._follow(routine, statement)

    def routine(self, function: FunctionType, called_at: Line | None = None) -> Routine:
        if (function, called_at) not in self.routines:
            self.routines[function, called_at] = Routine(function, called_at)
            self._has_changed = True
        return self.routines[function, called_at]

    def _add(self, table: dict[Any, Facts], name: Hashable, facts: Facts) -> None:
        if (more := table[name] | facts) != table[name]:
            table[name], self._has_changed = more, True

    def _follow(self, routine: Routine, statement: Any) -> None:
        if isinstance(statement, ir.Assign):
            self._add(routine.variables, statement.target.name, self._value(routine, statement))
        elif isinstance(statement, ir.Return):
            self._add(routine.results, "return", _passed(routine.facts(statement.value)))
        elif isinstance(statement, ir.SetAttr):
            value = routine.facts(statement.value)
            if setter := getattr(self.survey.properties.get(statement.attr), "fset", None):
                self._call(setter, [routine.facts(statement.target), value], {})
            elif statement.attr in self.attributes:
                self._add(self.attributes, statement.attr, replace(value, things=frozenset()))
        elif isinstance(statement, ir.SetItem):
            self._put(routine.facts(statement.target), routine.facts(statement.value))

    def _put(self, holder: Facts, items: Facts) -> None:
        for each in holder.lists:
            self._add(self._lists, each, items)

    def _new_list(self, statement: Any, items: Facts) -> Facts:
        made = of_thing(Made(id(statement)))
        self._put(made, items)
        return self.items(made)

    def items(self, facts: Facts) -> Facts:
        return facts | united(self._lists[each] for each in facts.lists)

    def _value(self, routine: Routine, statement: Any) -> Facts:
        value = statement.value
        if isinstance(value, ir.Var):
            return routine.facts(value)
        if isinstance(value, ir.Arg):
            return routine.arguments[value.name]
        if not isinstance(value, ir.Expr):
            return _of_outside(value.value, routine.line(statement))
        operands = [routine.facts(each) for each in value.list_vars()]
        match value.op:
            case "getattr":
                return self._attribute(routine, statement)
            case "call":
                callees = routine.facts(value.func).things
                return united(self._result(routine, statement, each) for each in callees)
            case "getitem" | "static_getitem":
                return self.items(routine.facts(value.value))
            case "build_list" | "build_map":
                return self._new_list(statement, united(operands))
            case "binop" | "inplace_binop" | "unary":
                return self._operation(routine, statement, operands)
        return self.items(united(operands))

    def _operation(self, routine: Routine, statement: Any, operands: list[Facts]) -> Facts:
        value = statement.value
        if value.fn in (operator.not_, operator.is_, operator.is_not, operator.contains):
            return of_kinds(PYTHON)
        result = promoted(*operands) | of_origin(id(statement))
        if value.fn in COMPARISONS:
            return widened(result) | of_origin(id(statement))
        result |= Facts(things=united(operands).lists)
        if value.op == "inplace_binop":
            self._put(routine.facts(value.lhs), self.items(routine.facts(value.rhs)))
            result |= Facts(origins=routine.facts(value.lhs).origins)
        return result

    def _attribute(self, routine: Routine, statement: Any) -> Facts:
        variable, name = statement.value.value, statement.value.attr
        owner = routine.facts(variable)
        if owner.is_self:
            if name in self.attributes:
                return self.attributes[name]
            if name in self.survey.properties:
                return self._call(self.survey.properties[name].fget, [owner], {})
            if name in self.survey.methods:
                return of_thing(Method(self.survey.methods[name]))
            function = plain_function(member_of(self.survey.kind, name))
            return of_thing(function) if function else Facts()
        if namespaces := [each for each in owner.things if is_namespace(each)]:
            line = routine.line(statement)
            return united(_of_outside(outside_member(each, name), line) for each in namespaces)
        if name in ("shape", "size", "ndim"):
            return of_kinds(PYTHON)
        things = owner.lists | {Member(name, variable.name)}
        return replace(owner, things=things)

    def _result(self, routine: Routine, statement: Any, callee: Any) -> Facts:
        call = statement.value
        arguments = [routine.facts(each) for each in call.args]
        keywords = {name: routine.facts(each) for name, each in call.kws}
        spread = call.vararg and self.items(routine.facts(call.vararg))
        if isinstance(callee, Method):
            arguments = [of_thing(Marker.SELF), *arguments]
            return self._call(callee.function, arguments, keywords, spread)
        if function := plain_function(callee):
            return self._call(function, arguments, keywords, spread)
        if function := library.written_out(callee, len(arguments)):
            return self._call(function, arguments, keywords, None, routine.line(statement))
        given = [*arguments, *keywords.values()]
        if isinstance(callee, Member):
            owner = routine.variables[callee.owner]
            if callee.name in ("item", "index", "count"):
                return of_kinds(PYTHON)
            if owner.lists:
                if callee.name in library.LIST_WRITES:
                    self._put(owner, self.items(given[-1]))
                return self.items(owner) | of_kinds(PYTHON) | united(given)
            return self._numpys(callee.name, [owner, *given]) | of_origin(id(statement))
        if callee in library.TO_PYTHON or (callee is round and len(given) == 1):
            return of_kinds(PYTHON)
        if library.is_number_type(callee):
            return of_kinds(kind_of(callee))
        if isinstance(callee, np.ufunc) and given:
            kinds = promoted(*map(self.items, given)).kinds
            numpys = of_kinds(*(NUMPY if each == PYTHON else each for each in kinds))
            return numpys | of_origin(id(statement))
        if name := library.numpy_name(callee):
            return self._numpys(name, given) | of_origin(id(statement))
        held = self.items(united(given[:1] if callee is round else given))
        if callee in (list, sorted):
            return self._new_list(statement, held)
        return held | of_kinds(PYTHON) if callee is enumerate else held

    def _numpys(self, name: str, given: list[Facts]) -> Facts:
        """What one of NumPy's functions returns."""
        total = self.items(united(given))
        dtypes = [each for each in total.things if is_dtype(each)]
        kinds = set(map(kind_of, dtypes)) or total.kinds - {PYTHON} or {NUMPY}
        if name in library.COUNTS:
            kinds = {NUMPY, PYTHON} if name in library.MAYBE_PYTHONS else {NUMPY}
        elif name in library.SUMS and not dtypes:
            kinds = {{"i": NUMPY, "u": "uint64"}.get(each[0], each) for each in kinds}
        return Facts(frozenset(kinds), total.origins if name in library.VIEWS else frozenset())

    def _call(
        self,
        function: Any,
        arguments: list[Facts],
        keywords: dict[str, Facts],
        spread: Facts | None = None,
        called_at: Line | None = None,
    ) -> Facts:
        """What a function returns. ``spread`` may be any of the arguments that are not given."""
        if is_ours(function) and not called_at:
            if function.__name__ == "random":
                return of_kinds(PYTHON)
            return _ANY_NUMBER | Facts(origins=frozenset(self.attributes))
        routine = self.routine(function, called_at)
        parameters = inspect.signature(function, follow_wrapped=False).parameters
        for position, (name, parameter) in enumerate(parameters.items()):
            if parameter.kind == parameter.VAR_POSITIONAL:
                facts = united(arguments[position:]) | (spread or Facts())
            elif position < len(arguments) or name in keywords:
                facts = keywords[name] if name in keywords else arguments[position]
            else:
                has_default = parameter.default is not parameter.empty
                facts = (
                    _of_outside(parameter.default, line_in(function)) if has_default else Facts()
                )
                facts |= spread or Facts()
            self._add(routine.arguments, name, _passed(facts))
        return routine.results["return"]


def is_namespace(thing: Any) -> bool:
    """Whether it is a module or a class that serves only to hold names."""
    is_used_itself = is_dtype(thing) or library.is_allowed(thing)
    return isinstance(thing, ModuleType | type) and not is_used_itself


def outside_member(namespace: Any, name: str) -> Any:
    member = member_of(namespace, name)
    is_choice = isinstance(namespace, enum.EnumMeta) and name in namespace.__members__
    return namespace[name] if is_choice else member


def is_dtype(thing: Any) -> bool:
    is_pythons = any(thing is each for each in (bool, int, float))
    return is_pythons or isinstance(thing, np.dtype) or library.is_number_type(thing)


def _passed(facts: Facts) -> Facts:
    """What holds in another function. The survey does not follow a module from one to the next."""
    kept = (
        each for each in facts.things if not isinstance(each, Member) and not is_namespace(each)
    )
    return replace(facts, things=frozenset(kept))


def _of_outside(value: Any, line: Line) -> Facts:
    """The facts about a constant, a global or a member of a module."""
    if library.is_unseeded(value):
        reason = "draws random numbers that no seed would fix; call self.random(), "
        raise line.error(InputError, reason + "or return a chance from act")
    if value is MISSING or value is ir.UNDEFINED:
        raise line.error(NameError, "uses a name that is not defined")
    if is_data(value):
        return of_value(value)
    if callable(value) or isinstance(value, ModuleType | np.dtype):
        return of_thing(plain_function(value) or value)
    if isinstance(value, CodeType):
        return Facts()
    reason = f"uses a {type(value).__name__} from outside; use numbers, tuples or NumPy arrays"
    raise line.error(InputError, reason)

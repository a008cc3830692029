"""An agent's methods, compiled into one function that the match loop calls by its address."""

from __future__ import annotations

import inspect
import itertools
import math
import os
import threading
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np

from axelrod_ewa.agents import mistakes
from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.memory import SEED, Layout
from axelrod_ewa.agents.native import (
    STEP_SIGNATURE,
    MemoryType,
    allow_calls_of,
    attempt,
    memory_at,
)
from axelrod_ewa.agents.steps import END_OF_MATCH, NEW_MATCH
from axelrod_ewa.identity.code import names_in
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.runs.kernels import OPTIONS, source_digest
from axelrod_ewa.runs.numba_internals import (
    CALLEE,
    NO_REFERENCE_COUNTS,
    NO_WRAPPERS,
    REFERENCE_COUNTS,
    address_of,
)

_PROTOCOL = ("reset", "act", "observe", "finish")
_PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
# Our own methods allocate nothing.
_OUR_METHOD = OPTIONS | NO_REFERENCE_COUNTS | CALLEE
_USERS_FUNCTION: dict[str, Any] = OPTIONS | REFERENCE_COUNTS | NO_WRAPPERS | {"boundscheck": True}
_STEP = OPTIONS | NO_REFERENCE_COUNTS | NO_WRAPPERS
_steps: dict[tuple[Any, ...], tuple[Any, int]] = {}
_attempts = itertools.count()  # numba takes types of one name for one type
_one_at_a_time = threading.RLock()

# Each kind gets a copy of ``_step`` in which these are its own.
MEMORY_TYPE: Any = None
reset: Any = None
act: Any = None
observe: Any = None
finish: Any = None


def _step(address: Any, event: int, acts: int) -> np.int64:
    self, failed, chance = memory_at(address, MEMORY_TYPE), False, 0.0
    if event < NEW_MATCH:
        failed = attempt(observe, (self, event >> 1, event & 1))[0]
    elif event == NEW_MATCH:
        failed = attempt(reset, (self,))[0]
    elif event == END_OF_MATCH:
        failed = attempt(finish, (self,))[0]
    if failed:
        chance = -math.inf
    elif acts:
        failed, returned = attempt(act, (self,))
        chance = math.nan if failed else returned
    # An integer comes back through memory sooner than a float does.
    return np.float64(chance).view(np.int64)


def compiled_methods(kind: type[Agent]) -> tuple[dict[str, FunctionType], set[str]]:
    """The methods that run in play, and every name that they mention."""
    is_lasting = kind.__module__.startswith("axelrod_ewa.")  # a user may yet change a class
    return (_remembered_methods if is_lasting else _found_methods)(kind)


def _found_methods(kind: type[Agent]) -> tuple[dict[str, FunctionType], set[str]]:
    methods: dict[str, FunctionType] = {}
    names, waiting = set(_PROTOCOL), list(_PROTOCOL)
    while waiting:
        name = waiting.pop()
        if isinstance(method := inspect.getattr_static(kind, name, None), FunctionType):
            methods[name] = method
            # The base class's other methods run in Python, and may only share a name with a field.
            found = names_in(method.__code__) - (vars(Agent).keys() - {"random"}) - names
            waiting += sorted(found)
            names |= found
    if methods.get("act") is Agent.act:
        raise TypeError(f"{kind.__name__} needs a method act, which returns its chance of C")
    return methods, names


_remembered_methods: Any = cache(_found_methods)


def is_ours(function: FunctionType) -> bool:
    return function.__code__.co_filename.startswith(_PACKAGE)


def step_address(agent: Agent, methods: dict[str, FunctionType], layout: Layout) -> int:
    """Where the agent's step is. Ours are kept on disk, and a user's for as long as the process."""
    # Numba reads a global's value once, so a change to one needs new code.
    users = tuple(each for each in methods.values() if not is_ours(each))
    key = *methods.items(), layout.signature, users and digest(users)
    with _one_at_a_time:
        if key not in _steps:
            try:
                compiled = _compile(agent, methods, layout, trusted=not users)
            except numba.NumbaError as error:
                raise mistakes.not_compilable(agent, error) from None
            _steps[key] = compiled, address_of(compiled, STEP_SIGNATURE)
        return _steps[key][1]


def _compile(agent: Agent, methods: dict[str, FunctionType], layout: Layout, trusted: bool) -> Any:
    jitted: dict[FunctionType, Any] = {}
    compiled = {name: _jit(method, jitted) for name, method in methods.items()}
    for name in methods:
        allow_calls_of(name)
    machinery = _step, Layout.read, allow_calls_of.__wrapped__, address_of  # one from each file
    code: list[Any] = [*machinery, *methods.values()]
    version = [source_digest(each) for each in code] if trusted else next(_attempts)
    identity = repr(([each.__qualname__ for each in code], version))
    memory_type = MemoryType(identity, layout.attributes, layout.constants, compiled, SEED)
    if not trusted:
        mistakes.check_compiled(agent, memory_type, jitted)
    scope = globals() | {name: compiled[name] for name in _PROTOCOL} | {"MEMORY_TYPE": memory_type}
    function = FunctionType(_step.__code__, scope)
    function.__qualname__ = f"step_{memory_type.name}"  # numba names its cache files by this
    return numba.njit(STEP_SIGNATURE, cache=trusted, **_STEP)(function)


def _outside_values(function: FunctionType) -> dict[str, Any]:
    """The globals and the closure's variables that a function names."""
    scope = function.__globals__
    named = {name: scope[name] for name in sorted(names_in(function.__code__)) if name in scope}
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return named | {name: cell.cell_contents for name, cell in cells}


def _is_plain_function(value: Any) -> bool:
    """Whether it is a Python function that numba does not already know."""
    return isinstance(value, FunctionType) and not value.__module__.startswith(("numpy", "numba"))


def _jit(function: FunctionType, jitted: dict[FunctionType, Any]) -> Any:
    """A user's function has its indices checked, and may call other plain functions."""
    if is_ours(function):
        return numba.njit(
            function, forceinline=function.__name__ in ("act", "observe"), **_OUR_METHOD
        )
    if function not in jitted:
        scope = dict(function.__globals__)
        cells = tuple(type(cell)(cell.cell_contents) for cell in function.__closure__ or ())
        twin = FunctionType(function.__code__, scope, None, function.__defaults__, cells)
        twin.__qualname__ = function.__qualname__
        jitted[function] = numba.njit(twin, **_USERS_FUNCTION)
        closure = dict(zip(function.__code__.co_freevars, cells, strict=True))
        for name, value in _outside_values(function).items():
            if _is_plain_function(value):
                scope[name] = _jit(value, jitted)
                if name in closure:
                    closure[name].cell_contents = scope[name]
    return jitted[function]

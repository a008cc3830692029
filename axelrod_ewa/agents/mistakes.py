"""Mistakes in a user's agent, as errors that say what to change."""

import math
import random
import re
import reprlib
from collections.abc import Mapping
from types import FunctionType
from typing import Any

import numpy as np
from numba import types

from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.memory import is_storable
from axelrod_ewa.agents.native import MemoryType
from axelrod_ewa.runs.numba_internals import modules_and_functions_in, stores_in

_GLOBAL_GENERATORS = (random.Random, np.random.RandomState)
_ARGUMENTS = {"reset": (), "act": (), "observe": ("own", "other"), "finish": ()}
_TUPLES = (types.BaseTuple, MemoryType)
_TRIAL_OUTCOMES = (0, 1, 2, 3, 3, 2, 1, 0)


def check_state(agent: Agent, attributes: Mapping[str, Any]) -> None:
    for name, value in attributes.items():
        if not is_storable(value):
            raise TypeError(
                f"{agent.name}.setup made self.{name} = {reprlib.repr(value)}, but state must be "
                "numbers or NumPy arrays of numbers, such as np.zeros(2)"
            )


def check_compiled(agent: Agent, memory: MemoryType, jitted: Mapping[FunctionType, Any]) -> None:
    """Refuse what numba would compile, but not to what the author meant."""
    for name, moves in _ARGUMENTS.items():
        method = memory.methods[name]
        if method.py_func.__code__.co_argcount != 1 + len(moves):
            raise TypeError(f"{agent.name}.{name} must take ({', '.join(['self', *moves])})")
        try:
            method.compile((memory, *[types.int64] * len(moves)))
        except AssertionError as error:  # numba's only word on a cast between two kinds of array
            raise TypeError(
                f"{agent.name}.{name} may replace an array with one of another type or layout; "
                "fill it instead, as in self.values[:] = ..."
            ) from error
    (returned,) = {each.return_type for each in memory.methods["act"].nopython_signatures}
    if not isinstance(returned, types.Float):  # 0 could be meant as the move C, or as its chance
        raise TypeError(
            f"{agent.name}.act must always return a float, its chance of playing C: "
            "1.0 for C and 0.0 for D"
        )
    for function, dispatcher in jitted.items():
        _check_code(function.__qualname__, dispatcher, memory)


def _check_code(where: str, function: Any, memory: MemoryType) -> None:
    for used in modules_and_functions_in(function):
        owner = getattr(used, "__self__", None)
        if used is random or used is np.random or isinstance(owner, _GLOBAL_GENERATORS):
            raise TypeError(
                f"{where} draws random numbers that no seed would fix; call self.random(), "
                "or return a chance from act"
            )
    for held, attribute, value, line in stores_in(function):
        what = "an array"
        if attribute:
            is_field = held != memory
            held, what = held.kinds[attribute], attribute if is_field else f"self.{attribute}"
            if is_field or isinstance(held, _TUPLES) or attribute in memory.constants:
                raise TypeError(f"{where} assigns to {what}, which is a tuple or a constant")
        if _breadth(value) > _breadth(held):
            raise TypeError(
                f"{where}, line {line}, stores a {_NUMBERS[_breadth(value)]} in "
                f"{what} that began as a {_NUMBERS[_breadth(held)]}, which would round it; "
                "begin with 0.0 rather than 0 or False, or convert it with int() or bool()"
            )


_NUMBERS = ("truth value", "whole number", "fraction")


def _breadth(kind: Any) -> int:
    kind = getattr(kind, "dtype", kind)
    return 0 if isinstance(kind, types.Boolean) else 1 if isinstance(kind, types.Integer) else 2


def not_compilable(working: Agent, error: Exception) -> Exception:
    """Python's own error, if a few turns in Python raise one, or else the gist of numba's."""
    try:
        with np.errstate(all="ignore"):
            working.reset()
            for outcome in _TRIAL_OUTCOMES:
                working.act()
                working.observe(*divmod(outcome, 2))
            working.finish()
    except Exception as plain:
        return plain
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    causes = [
        line.strip() for line in text.splitlines() if line.strip() and "mode pipeline" not in line
    ]
    place = re.search(r'File "(.+?)", line (\d+)', text)
    where = f" at line {place[2]} of {place[1]}" if place else ""
    return TypeError(
        f"numba cannot compile {working.name}{where}: {causes[0]}"
        "\nreset, act and observe can use numbers, NumPy arrays, loops, math, and their own "
        "methods and functions, but not super(). Make each attribute in setup."
    )


def failed_step(working: Agent, event: int, chance: float) -> Exception:
    """Compiled code keeps no traceback, so the method that failed runs again in Python."""
    method = ("observe", "reset", "finish")[max(event - 3, 0)] if chance == -math.inf else "act"
    try:
        with np.errstate(all="ignore"):
            getattr(working, method)(*divmod(event, 2) if method == "observe" else ())
    except Exception as plain:
        plain.add_note(f"in {working.name}.{method}")
        return plain
    if method != "act":
        return ValueError(f"{working.name}.{method} raised an error, or changed an array's shape")
    return ValueError(f"{working.name}.act must return a chance of C from 0 to 1, not {chance:g}")

"""The state that a user's ``setup`` makes, and the mistakes in it."""

import copy
import itertools
import random
import reprlib
import sys
import time
from collections.abc import Mapping
from functools import cached_property
from types import FunctionType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import HEADER, UNSET, Agent, MatchAttributes, working_copy
from axelrod_ewa.agents.memory import Layout, is_our_record, is_storable, leaves
from axelrod_ewa.agents.survey import Survey, is_ours, member_of
from axelrod_ewa.agents.users.sites import Findings
from axelrod_ewa.agents.users.stops import Line, line_in, lines_with
from axelrod_ewa.checks import InputError
from axelrod_ewa.identity.code import names_in

_REPEATS, _SECONDS = 30, 0.02
_DRAW_IN_RESET = "; make the attribute in setup, and draw it in reset with self.random()"


def set_up(agent: Agent, match: MatchAttributes) -> Agent:
    working = working_copy(agent)
    vars(working)["random"] = _refuse_to_draw
    working.setup(match)
    if vars(working)["random"] is _refuse_to_draw:
        del vars(working)["random"]
    return working


def _refuse_to_draw() -> float:
    caller = sys._getframe(1)
    line = Line(caller.f_code.co_qualname, caller.f_code.co_filename, caller.f_lineno)
    raise line.error(InputError, "draws in setup, which runs once for all matches" + _DRAW_IN_RESET)


def attributes_of(agent: Agent, working: Agent, survey: Survey) -> dict[str, Any]:
    """What setup made, and then the parameters and class attributes that play mentions."""
    made = {name: value for name, value in vars(working).items() if name not in vars(agent)}
    for name, value in made.items():
        if not _is_state(value):
            raise line_of(survey, name).error(
                InputError,
                f"makes self.{name} = {reprlib.repr(value)}, but state must be numbers that fit "
                "in 64 bits or plain NumPy arrays of numbers, such as np.zeros(2)",
            )
    named = {
        name: getattr(working, name, None)
        for name in sorted(survey.names - made.keys() - survey.methods.keys())
        if not _runs_users_code(member_of(survey.kind, name))
    }
    attributes = (
        _header(made, survey)
        | made
        | {name: value for name, value in named.items() if _is_state(value)}
    )
    constants = {
        name: _read_only(attributes[name]) for name in agent.constants if name in attributes
    }
    return attributes | constants


def _header(made: Mapping[str, Any], survey: Survey) -> dict[str, Any]:
    """The first attributes. One that nothing needs gives up its name, if setup has taken it."""
    needed = {"_stream"}.union(*(names_in(each.__code__) for each in survey.inherited))
    taken = {name for name in HEADER if made[name] is not UNSET} - needed
    return {f"{name} of every agent" if name in taken else name: UNSET for name in HEADER}


def header_names(layout: Layout) -> list[str]:
    return list(layout.attributes)[: len(HEADER)]


def _is_state(value: Any) -> bool:
    return is_storable(value) and all(map(_is_held_exactly, leaves(value)))


def _is_held_exactly(leaf: Any) -> bool:
    if isinstance(leaf, np.ndarray | np.generic):
        is_plain = isinstance(leaf, np.generic) or (type(leaf) is np.ndarray and leaf.ndim > 0)
        is_usual = leaf.dtype.kind != "f" or leaf.dtype.itemsize in (4, 8)
        return is_plain and is_usual and leaf.dtype.isnative
    return not isinstance(leaf, int) or -(2**63) <= leaf < 2**63


def _runs_users_code(member: Any) -> bool:
    """Whether it is a property or the like, whose value could change in play."""
    getter = member.func if isinstance(member, cached_property) else getattr(member, "fget", None)
    return hasattr(member, "__get__") and not (isinstance(getter, FunctionType) and is_ours(getter))


def _read_only(value: Any) -> Any:
    if isinstance(value, tuple) and not is_our_record(value):
        return getattr(value, "_make", tuple)(map(_read_only, value))
    if isinstance(value, np.ndarray):
        value = np.ascontiguousarray(value).view()
        value.flags.writeable = False
    return value


def _own_methods(kind: type) -> list[FunctionType]:
    members = (each for base in kind.__mro__ for each in vars(base).values())
    return [each for each in members if isinstance(each, FunctionType) and not is_ours(each)]


def line_of(survey: Survey, name: str, first: str = "setup") -> Line:
    """A line that assigns to an attribute, if possible in the method of this name."""
    method = member_of(survey.kind, first)
    methods = [method, *_own_methods(survey.kind)]
    lines = (line for each in methods for line in lines_with(each, ["STORE_ATTR"], name))
    return next(lines, line_in(method))


def check_class(survey: Survey, layout: Layout) -> None:
    for method in [*_own_methods(survey.kind), *survey.users_functions]:
        for name in header_names(layout):
            for line in lines_with(method, ["STORE_ATTR"], name):
                raise line.error(InputError, f"assigns to {name}, which every Agent has; rename it")
        if method.__name__ in ("__getattr__", "__getattribute__", "__setattr__"):
            raise line_in(method).error(InputError, "would be passed over by compiled code")


def _arrays(survey: Survey, working: Agent) -> list[tuple[str, NDArray[Any]]]:
    """Each with the name of its attribute. A global has none."""
    held = {name: member_of(survey.kind, name) for name in sorted(survey.names)} | vars(working)
    named = ((name, leaf) for name, value in held.items() for leaf in leaves(value))
    arrays = [(name, leaf) for name, leaf in named if isinstance(leaf, np.ndarray)]
    return arrays + [("", each) for each in survey.arrays]


def check_order(survey: Survey, working: Agent, findings: Findings) -> None:
    """NumPy adds up an array in the order of its memory, which compiled code does not keep."""
    if findings.reordering and (adding := findings.ordered.get(2)):
        raise findings.reordering.error(
            InputError,
            f"may make an array that lies by columns, so that line {adding.number} would add in "
            "another order when compiled; use a .copy() of a transpose, and np.take for columns",
        )
    for name, array in _arrays(survey, working):
        adding = findings.ordered.get(min(array.ndim, 2))
        if adding and not array.flags.c_contiguous and (not name or name in survey.names):
            line, what = (line_of(survey, name), f"self.{name}") if name else (adding, "a global")
            raise line.error(
                InputError,
                f"has a transpose or a strided slice as {what}, so that line {adding.number} "
                "would add in another order when compiled; store a .copy()",
            )


def check_sharing(survey: Survey, working: Agent, written: Mapping[Any, Line]) -> None:
    """Memory holds each array apart, which matters if one that is shared is ever written."""
    for (other, others), (name, array) in itertools.combinations(_arrays(survey, working), 2):
        line = written.get(name) or written.get(other)
        if line and np.shares_memory(array, others):
            both = f"self.{other} and {f'self.{name}' if name else 'a global'}"
            raise line_of(survey, name or other).error(
                InputError,
                f"makes {both} share their numbers, and line {line.number} changes them; "
                "store a .copy(), or an index",
            )


def check_repeats(agent: Agent, match: MatchAttributes, survey: Survey) -> None:
    """Setup runs once for all matches, so a draw in it would not follow their seeds."""
    first, generators = _snapshot(set_up(agent, match)), _global_generators()
    deadline = time.thread_time() + _SECONDS
    for _ in range(_REPEATS):
        again = _snapshot(set_up(agent, match))
        differing = [name for name in first if first[name] != again.get(name)]
        if differing or generators != _global_generators():
            line = _line_that_draws(agent, match) or (differing and line_of(survey, differing[0]))
            if line:  # Otherwise it was another thread that drew.
                reason = "draws random numbers that no seed would fix" + _DRAW_IN_RESET
                raise line.error(InputError, reason)
        if time.thread_time() > deadline:
            return


def _snapshot(working: Agent) -> dict[str, list[bytes]]:
    state = {name: value for name, value in vars(working).items() if is_storable(value)}
    return {name: [np.asarray(x).tobytes() for x in leaves(each)] for name, each in state.items()}


def _global_generators() -> tuple[Any, ...]:
    _, key, *position = np.random.get_state()  # noqa: NPY002
    return random.getstate(), np.asarray(key).tobytes(), position


def _line_that_draws(agent: Agent, match: MatchAttributes) -> Line | None:
    """Follow the class's own methods through setup, until a global generator moves."""
    methods = {each.__code__: each for each in _own_methods(type(agent))}
    before, lines = _global_generators(), list[Line]()

    def follow(frame: Any, event: str, _: Any) -> Any:
        if frame.f_code not in methods or _global_generators() != before:
            return None
        lines.append(line_in(methods[frame.f_code], frame.f_lineno))
        return follow

    usual = sys.gettrace()
    sys.settrace(follow)
    try:
        set_up(agent, match)
    finally:
        sys.settrace(usual)
    return lines[-1] if lines and _global_generators() != before else None


def plain_copy(working: Agent, attributes: Mapping[str, Any]) -> Agent:
    """The agent for Python to play, whose arrays are shared as setup left them, but its own."""
    plain = working_copy(working)
    vars(plain).update(
        copy.deepcopy(
            {name: getattr(working, name) for name in attributes if hasattr(working, name)}
        )
    )
    return plain

"""What a player's ``reset`` does, which runs in Python and is not translated."""

import ast
import re
from collections.abc import Collection, Iterator
from types import FunctionType
from typing import Any, NoReturn

import axelrod as axl
import numpy as np

from axelrod_ewa.bridge.axelrod_internals import HISTORY, is_unpatched, quick_clone
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conduct.reachable import Reachable, is_library_code
from axelrod_ewa.bridge.conduct.side_effects import bound_names, changed_containers
from axelrod_ewa.bridge.conduct.tampering import SHOWN, parents_in
from axelrod_ewa.bridge.conduct.verdicts import mentioned_by
from axelrod_ewa.identity.digest import digest
from axelrod_ewa.play.python_play import generator_states
from axelrod_ewa.translation.reading.outside import in_class, reachable, snapshot
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.source import Definition, definition_of

SETTING_UP: tuple[str, ...] = ("reset", "__init__", "__new__", "_post_init", "clone")
SETTING_UP += ("set_match_attributes", "receive_match_attributes")


def ready_clone(player: axl.Player, settings: AxelrodSettings) -> axl.Player:
    """A clone that has been reset for this match, if the player is one that may be compiled."""
    check_usual(player)
    # One that counts or logs its resets must not be reset before its matches.
    for name in own_set_up(type(player)):
        if isinstance(method := in_class(type(player), name), FunctionType) and (
            any(bound_names(method, False)) or any(changed_containers(method, Reachable(player)))
        ):
            place = place_of(type(player), name)
            raise NotCompilable(f"{place}: set-up that changes something outside the player")
    try:
        ready = settings.make_ready(quick_clone(player))
    except Exception as error:
        raise NotCompilable(f"setting up its match raised {error!r}") from error
    if type(ready) is not type(player) or is_stochastic(ready) != is_stochastic(player):
        raise NotCompilable("its class, or whether it is stochastic, changes when it is reset")
    if type(getattr(ready, HISTORY, None)) is not axl.History or ready.history:
        raise NotCompilable("it does not begin a match with an empty, ordinary history")
    return ready


def check_usual(player: axl.Player) -> None:
    """Opponents must see in it what a compiled match shows them."""
    if not is_unpatched(axl.Player, axl.History, axl.RandomGenerator, axl.Action):
        raise NotCompilable("Axelrod's Player, History, RandomGenerator or Action was patched")
    for name in (*SHOWN, "__getattribute__"):
        if in_class(type(player), name) is not in_class(axl.Player, name):
            raise NotCompilable(f"{place_of(type(player), name)}: its own {name} hides Axelrod's")
    if "clone" in vars(player):
        raise NotCompilable("its clone method was replaced")
    if not axl.Classifiers.obey_axelrod(player):
        raise NotCompilable("its classifier says that it inspects or alters other players")


def own_set_up(kind: type) -> list[str]:
    return [name for name in SETTING_UP if not is_library_code(in_class(kind, name))]


def run_in_set_up(code: Reachable) -> Iterator[FunctionType]:
    """The user's functions that set-up may call, going by their names."""
    called, waiting = {*SETTING_UP}, list(code.users)
    while run := [each for each in waiting if each.__name__ in called]:
        waiting = [each for each in waiting if each not in run]
        called = called.union(*map(mentioned_by, run))
        yield from run


def place_of(kind: type, name: str) -> str:
    """The file and line of a method or, for any other member, of the class's first method.

    The user's own code comes before a library's.
    """
    members = [
        in_class(kind, name),
        *(each for base in kind.__mro__ for each in vars(base).values()),
    ]
    methods = [each for each in members if isinstance(each, FunctionType)]
    code = min(methods, key=lambda each: is_library_code(each) or not definition_of(each)).__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def placed(reason: object, player: axl.Player) -> str:
    """A refusal with a file and a line, which are its strategy's if it has none of its own."""
    has_place = re.search(r", line \d+: ", str(reason))
    return str(reason) if has_place else f"{place_of(type(player), 'strategy')}: {reason}"


def check_repeatable(player: axl.Player, settings: AxelrodSettings) -> None:
    """Refuse a set-up of the user's that might come out differently for another match."""
    kind = type(player)
    own = own_set_up(kind)
    if not own and not Reachable(player, with_class=False).users:
        return
    before = digest(player), generator_states()
    ready = settings.make_ready(quick_clone(player))
    place = place_of(kind, [*own, "__init__"][0])
    if before[0] is None or before != (digest(player), generator_states()):
        raise NotCompilable(
            f"{place}: set-up that may draw at random, or use something outside the player"
        )
    if _has_second_name_for_state(ready):
        raise NotCompilable(f"{place}: set-up that keeps the history, or an object's __dict__")


def _has_second_name_for_state(spare: axl.Player) -> bool:
    """A program holds the history and the attributes in cells, where no other name finds them."""
    history, before = vars(spare).pop(HISTORY), snapshot(spare)
    history.append(axl.Action.C, axl.Action.D)
    held = reachable(spare)
    namespaces = {id(vars(each)) for each in held if hasattr(each, "__dict__")}
    return snapshot(spare) != before or any(id(each) in namespaces for each in held)


class _Leftover:
    """Stands for whatever a match has left in an attribute. Any use of it is an error."""

    was_used = False

    def _used(self, *_: Any) -> NoReturn:
        self.was_used = True  # in case the error is caught
        raise TypeError

    __bool__ = __eq__ = __getattr__ = __reduce_ex__ = __repr__ = __getitem__ = __len__ = _used
    __lt__ = __gt__ = __le__ = __ge__ = _used


@np.errstate(all="ignore")  # as in make_ready
def made_afresh(ready: axl.Player, settings: AxelrodSettings) -> dict[int, str]:
    """Reset a player again, and give the id of each object that this makes, with its attribute.

    Any other object that the player holds outlasts the match.
    """
    before = reachable(ready)
    ready.reset()
    ready.set_match_attributes(**settings.attributes)
    lasting = {id(each) for each in before}
    return {
        id(each): name
        for name, value in vars(ready).items()
        for each in reachable(value, stop_at=lasting)
    }


@np.errstate(all="ignore")
def kept_by_reset(
    player: axl.Player, settings: AxelrodSettings, names: Collection[str]
) -> set[str]:
    """One clone plays every repetition, so what ``reset`` leaves alone carries over."""
    clone = settings.make_ready(quick_clone(player))
    fresh, expected, leftover = dict(vars(clone)), snapshot(clone), _Leftover()
    vars(clone).update(dict.fromkeys([*names, HISTORY], leftover))
    try:
        clone.reset()
        clone.set_match_attributes(**settings.attributes)
    except Exception:
        leftover.was_used = True
    kept = {name for name in names if vars(clone).get(name) is leftover}
    for name in kept - fresh.keys():
        del vars(clone)[name]
    vars(clone).update({name: fresh[name] for name in kept & fresh.keys()})
    if leftover.was_used or snapshot(clone) != expected or _may_identify(player, names):
        place = place_of(type(player), [*own_set_up(type(player)), "reset"][0])
        raise NotCompilable(f"{place}: set-up that depends on the matches before")
    return kept


def _may_identify(player: axl.Player, names: Collection[str]) -> bool:
    """Whether set-up may ask what a leftover is, which the leftover cannot notice."""
    if not (names and own_set_up(type(player))):
        return False
    found = [*filter(None, map(definition_of, run_in_set_up(Reachable(player))))]
    return any(not _read_before_set(each).isdisjoint(names) for each in found) and any(
        isinstance(node, ast.Is | ast.IsNot | ast.Match)
        or getattr(node, "id", "") in ("isinstance", "type", "callable")
        for each in found
        for node in parents_in(each)
    )


def _read_before_set(definition: Definition) -> set[str]:
    read, stored = set[str](), set[str]()
    for statement in definition.body if isinstance(definition, ast.FunctionDef) else [definition]:
        nodes = list(ast.walk(statement))
        named = [each for each in nodes if isinstance(each, ast.Attribute)]
        read |= {each.attr for each in named if isinstance(each.ctx, ast.Load)} - stored
        read |= {str(each.value) for each in nodes if isinstance(each, ast.Constant)} - stored
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            stored |= {each.attr for each in named if isinstance(each.ctx, ast.Store)}
    return read

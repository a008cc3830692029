"""Every use of a private name of Axelrod's, apart from ``self._random``, which its manual shows.

The shortcuts are not taken past a method that someone has replaced. The rest fails with a message
if the name has gone.
"""

import enum
import functools
import os
from collections import Counter
from collections.abc import Callable
from operator import attrgetter, is_
from pathlib import Path
from types import FunctionType
from typing import Any

import axelrod as axl
from axelrod.strategy_transformers import makes_use_of_reclassifier

TESTED_VERSIONS = ("4.13.1", "4.14.0")
AXELROD_FOLDER = f"{Path(axl.__file__).parent}{os.sep}"
_INSTALLED = AXELROD_FOLDER, enum.__file__, functools.__file__  # which add methods to Action
_C, _D = axl.Action.C, axl.Action.D
MOVES = [(own, other) for own in (_C, _D) for other in (_C, _D)]  # by outcome
# The attributes in which a player keeps its history, its generator and that generator's seed.
HISTORY, GENERATOR, SEED = "_history", "_random", "_seed"
PLAYS = "_plays"  # of a history
HISTORY_PRIVATES = (HISTORY, PLAYS, "_coplays", "_actions", "_state_distribution")
# The members that each class had when it was last found unpatched.
_unpatched: dict[type, list[Any]] = {}


def untested_axelrod(difference: str) -> RuntimeError:
    return RuntimeError(
        f"Axelrod {axl.__version__} {difference} than the versions that axelrod_ewa was tested "
        f"with; upgrade axelrod_ewa, or install axelrod=={TESTED_VERSIONS[-1]}"
    )


def is_unpatched(*classes: type) -> bool:
    """Whether every function that these classes themselves hold is from Axelrod's own files."""
    for kind in classes:
        members, earlier = vars(kind).values(), _unpatched.get(kind, ())
        if len(members) != len(earlier) or not all(map(is_, members, earlier)):
            if not all(map(_is_as_installed, members)):
                return False
            _unpatched[kind] = list(members)
    return True


def _is_as_installed(member: Any) -> bool:
    if isinstance(member, property):
        return all(map(_is_as_installed, (member.fget, member.fset, member.fdel)))
    if isinstance(member, staticmethod | classmethod):
        member = member.__func__
    if isinstance(member, FunctionType):
        return member.__code__.co_filename.startswith(_INSTALLED)
    is_built_in = isinstance(member, type) or type(member).__module__ == "builtins"
    return not callable(member) or (is_built_in and not hasattr(member, "__func__"))


def result_builder(attribute: str) -> Callable[[axl.ResultSet], Any]:
    """Axelrod's own definition of an attribute that follows from a result's other attributes."""

    def build(result: axl.ResultSet) -> Any:
        if not (method := getattr(axl.ResultSet, f"_build_{attribute}", None)):
            raise untested_axelrod(f"works out {attribute} in another way")
        return method(result)

    return build


def seed_of(player: axl.Player) -> int:
    """The seed that a match gave it. Without one, it draws one and warns, as Axelrod's do."""
    if SEED not in vars(player):
        player.set_seed(None)
    if SEED not in vars(player):
        raise untested_axelrod("keeps a player's seed in another place")
    return int(vars(player)[SEED])


def set_seed_alone(player: axl.Player, seed: int) -> None:
    """For a player that makes its generator only when it first draws."""
    vars(player).pop(GENERATOR, None)
    vars(player)[SEED] = seed


def reseed(player: axl.Player, seed: int, spare: Any) -> Any:
    """``set_seed``, reusing the ``spare`` generator that the last call returned.

    A new generator first seeds itself from the system, which costs as much as a hundred turns.
    """
    is_usual = getattr(player.set_seed, "__func__", None) is axl.Player.set_seed
    if spare and is_usual and is_unpatched(axl.Player, axl.RandomGenerator):
        spare.seed(seed)
        player._seed = spare.original_seed = seed
        player._random = spare
    else:
        player.set_seed(seed)
    return getattr(player, GENERATOR, None)


def without_reading_source(classifier: dict[str, Any], *_: Any) -> dict[str, Any]:
    """In place of ``makes_use_of_reclassifier``, whose label has no effect on play."""
    return {"makes_use_of": set(), **classifier}


def quick_clone(player: axl.Player) -> axl.Player:
    """``clone``, except that a transformed player does not parse its whole file for a label."""
    kind = type(player)
    is_usual = getattr(player.clone, "__func__", None) is axl.Player.clone and type(kind) is type(
        axl.Player
    )
    if not (is_usual and getattr(kind, "_reclassifiers", None) and is_unpatched(axl.Player)):
        return player.clone()
    clone = type.__call__(kind, **player.init_kwargs)
    clone._post_init()
    for reclassify, given, named in kind._reclassifiers:
        step = without_reading_source if reclassify is makes_use_of_reclassifier else reclassify
        clone.classifier = step(clone.classifier, *given, **named)
    return clone


def give_new_history(player: Any) -> None:
    setattr(player, HISTORY, history := quickened(axl.History()))
    if player.history is not history:
        raise untested_axelrod("keeps a player's history in another place")


class QuickHistory(axl.History):
    """A history that is cheap to append to, which is most of the cost of a simple player's turn.

    It counts defections alone. When asked for more, it becomes an ordinary history for good.
    """

    _defections: int
    defections = property(attrgetter("_defections"))
    cooperations = property(lambda self: len(self._plays) - self._defections)
    state_distribution = property(lambda self: self._made_ordinary().state_distribution)

    def append(self, play: axl.Action, coplay: axl.Action) -> None:
        self._plays.append(play)
        self._coplays.append(coplay)
        self._defections += play is _D

    def _made_ordinary(self) -> axl.History:
        del self._defections
        self.__class__ = axl.History
        self._actions: Counter[axl.Action] = Counter(self._plays)
        self._state_distribution = Counter(zip(self._plays, self._coplays, strict=True))
        return self


def _once_ordinary(name: str) -> Callable[..., Any]:
    return lambda self, *given, **named: getattr(self._made_ordinary(), name)(*given, **named)


for _name in ("copy", "flip_plays", "extend", "reset", "__reduce_ex__"):
    setattr(QuickHistory, _name, _once_ordinary(_name))
QuickHistory.__name__ = "History"  # for the messages of errors in a strategy


def keeps_usual_history(player: axl.Player) -> bool:
    """Whether it does no more with a turn than ``axl.Player`` does."""
    update = getattr(player.update_history, "__func__", None)
    return update is axl.Player.update_history


def appended_to_both(player: axl.Player, opponent: Any, outcome: int) -> bool:
    """Add a turn to both histories in one call, provided that both are still quick."""
    own, others = player._history, opponent._history
    if type(own) is not QuickHistory or type(others) is not QuickHistory:
        return False
    move, reply = MOVES[outcome]
    own._plays.append(move)
    own._coplays.append(reply)
    own._defections += outcome >> 1
    others._plays.append(reply)
    others._coplays.append(move)
    others._defections += outcome & 1
    return True


def quickened(history: axl.History) -> axl.History:
    """The same object, made quick if it is ordinary and still empty. History must be unpatched."""
    if type(history) is axl.History and not history:
        history.__class__ = QuickHistory
        # Python 3.11 reads a new dict's items far sooner than those that a change of class leaves.
        history.__dict__ = dict(vars(history).items(), _defections=0)
    return history

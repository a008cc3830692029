"""Pickling players whole, with the classes and functions of a script or a notebook."""

import io
from functools import partial
from typing import Any, NamedTuple

import axelrod as axl
import cloudpickle
from axelrod.strategy_transformers import makes_use_of_reclassifier

from axelrod_ewa.bridge.axelrod_internals import without_reading_source
from axelrod_ewa.bridge.in_python.live_seat import Performer

_READ_FROM_SOURCE = ("runs_users_code", "shows_usual_history")


def pickled(value: object) -> bytes:
    _Pickler(stream := io.BytesIO()).dump(_as_cloned(value))
    return stream.getvalue()


class _CloneArguments(NamedTuple):
    """Clones as its player does, and leaves behind the player's state, such as a generator."""

    kind: type
    arguments: dict[str, Any]
    name: str

    def clone(self) -> axl.Player:
        return self.kind(**self.arguments)

    def __str__(self) -> str:
        return self.name


def _as_cloned(value: Any) -> Any:
    if getattr(getattr(value, "clone", None), "__func__", None) is axl.Player.clone:
        return _CloneArguments(type(value), value.init_kwargs, str(value))
    return value


class _Pickler(cloudpickle.Pickler):
    """Sends a transformed class whole. Axelrod's own way looks it up by name, and loses parts."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Performer):
            # Its code is read here, since the source stays behind.
            known = {name: getattr(value, name) for name in _READ_FROM_SOURCE}
            state = vars(value) | known | {"player": _as_cloned(value.player)}
            return object.__new__, (Performer,), state
        if isinstance(value, axl.Player) and hasattr(value, "decorator"):
            return object.__new__, (type(value),), vars(value)
        if type(value).__qualname__ == "StrategyTransformerFactory.<locals>.Decorator":
            # Rebuilding one adds to its keywords, which the transformed strategy shares.
            rebuild, (factory, arguments, keywords, prefix) = value.__reduce__()
            return rebuild, (factory, arguments, dict(keywords), prefix)
        if value is makes_use_of_reclassifier:
            # It reads source code, which stays behind, for a label that has no effect on play.
            return partial, (without_reading_source,)
        return super().reducer_override(value)

"""Pickling a transformed player, which Axelrod can do only for one that takes no arguments."""

import sys
from collections.abc import Callable
from typing import Any

import axelrod as axl

Transformer = Callable[[type], type]


def reduced(player: axl.Player) -> tuple[Any, ...]:
    """What ``__reduce__`` returns: the class that was transformed, its transformers, the state."""
    kind, transformers = type(player), list[Transformer]()
    while "decorator" in vars(kind) and not _is_importable(kind):
        transformers.insert(0, kind.decorator)
        kind = kind.original_class
    return _rebuilt, (kind, transformers), vars(player)


def _is_importable(kind: type) -> bool:
    return getattr(sys.modules.get(kind.__module__), kind.__name__, None) is kind


def _rebuilt(kind: type, transformers: list[Transformer]) -> axl.Player:
    for transformer in transformers:
        kind = transformer(kind)
    return object.__new__(kind)

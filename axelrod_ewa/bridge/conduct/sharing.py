"""What a player in Python may change behind the back of a compiled one, as teams of entries do."""

from collections.abc import Iterator, Sequence
from types import FunctionType
from typing import Any

import axelrod as axl

from axelrod_ewa.bridge.conduct.reachable import Reachable
from axelrod_ewa.bridge.conduct.side_effects import bound_names, containers_at_risk, named_values
from axelrod_ewa.bridge.conduct.verdicts import mentioned_by
from axelrod_ewa.bridge.in_python.live_seat import Performer
from axelrod_ewa.bridge.translating.set_up import run_in_set_up
from axelrod_ewa.bridge.translating.versions import Version
from axelrod_ewa.translation.reading.outside import reachable


class Meddling:
    """The names that these players may bind outside themselves, and the objects they may change."""

    def __init__(self, in_python: Sequence[Performer]) -> None:
        self.names, self.objects = dict[str, Performer](), dict[int, Performer]()
        for performer in in_python:
            code = Reachable(performer.player)
            helpers = {
                member
                for kind in code.classes
                if not issubclass(kind, axl.Player)
                for member in vars(kind).values()
                if isinstance(member, FunctionType)
            }
            for function in code.users:
                self.names |= dict.fromkeys(bound_names(function, function in helpers), performer)
                self.objects |= dict.fromkeys(
                    containers_at_risk(function, code, performer.player), performer
                )

    def with_program(self, version: Version) -> str:
        """Why a program cannot rely on what it has read, or no text."""
        return self._with(version.outside.shared())

    def with_set_up(self, player: axl.Player, is_black_box: bool) -> str:
        """The same for the code that was run and not translated."""
        return self._with(_read_in_python(player, is_black_box))

    def _with(self, readings: Iterator[tuple[str, Any]]) -> str:
        for name, value in readings if self.names or self.objects else ():
            changers = (self.objects.get(id(each)) for each in reachable(value))
            if meddler := self.names.get(name) or next(filter(None, changers), None):
                return f"it reads {name}, which {meddler.player} may change in Python"
        return ""


def _read_in_python(player: axl.Player, is_black_box: bool) -> Iterator[tuple[str, Any]]:
    code = Reachable(player)
    for function in code.users if is_black_box else run_in_set_up(code):
        yield from named_values(function, mentioned_by(function), code)

"""What a player in Python may change behind the back of a compiled one, as teams of entries do."""

from collections.abc import Sequence
from types import FunctionType

import axelrod as axl

from axelrod_ewa.bridge.players.live_seat import Performer
from axelrod_ewa.bridge.players.reachable import Reachable
from axelrod_ewa.bridge.players.side_effects import bound_names, changed_containers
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
                    changed_containers(function, code, performer.player), performer
                )

    def with_program(self, version: Version) -> str:
        """Why a program cannot rely on what it has read, or no text."""
        for name, value in version.outside.shared() if self.names or self.objects else ():
            changers = (self.objects.get(id(each)) for each in reachable(value))
            if meddler := self.names.get(name) or next(filter(None, changers), None):
                return f"it reads {name}, which {meddler.player} may change in Python"
        return ""

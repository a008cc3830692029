"""What an expression stands for during translation.

Anything that is not a ``Value`` is *known*: it is the very object that Python would have.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

import numpy as np

from axelrod_ewa.machines.tables import NoTableError

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.flow import Path
    from axelrod_ewa.translation.reading.scopes import Frame
    from axelrod_ewa.translation.reading.translation import Translation

Instruction: TypeAlias = list[Any]
Variable: TypeAlias = tuple[Any, str]  # a frame and a name
Site: TypeAlias = tuple[ast.AST | None, tuple[Any, ...]]
Body: TypeAlias = Callable[[Any], None]


class NotCompilable(NoTableError):
    """A player has no program or no table. The message says why."""


class Unreachable(Exception):
    """No path goes on from here, as after a ``return``."""


class Restart(Exception):
    """Something that was taken for a constant turns out to change."""


class Absent(Enum):
    MISSING = "missing"  # a variable or an attribute that has no value
    UNFOLDED = "unfolded"  # a result that is not known before play


MISSING, UNFOLDED = Absent


class Value:
    """Something that is known only in part."""

    description = "a value"


@dataclass(eq=False)
class Slot(Value):
    """What a cell holds. A ``kind`` of number is certain, and one of container only expected."""

    cell: int
    kind: int | None = None
    is_own: bool = False  # whether it is certainly a container that play may change
    producer: Instruction | None = None
    # If it reads an attribute's cell in place: the copy that must be made after all if that cell
    # may have changed, which the counts of stores to it and of loops tell.
    deferred_copy: tuple[Instruction, int, int] | None = None


@dataclass(eq=False)
class Draw(Slot):
    """A random fraction. A table can hold it only if it is just compared with a chance."""


@dataclass(frozen=True)
class Count(Value):
    """One of the counts of turns and moves, plus a constant."""

    cell: int
    offset: int = 0


@dataclass(frozen=True)
class Test(Value):
    """A truth value that an instruction of the form of BETWEEN or HAS_KIND will give."""

    subject: Count | Slot
    low: float  # or the mask of kinds
    high: float = 0
    holds: bool = True


@dataclass(eq=False)
class Cases(Value):
    """One of a few values, by the whole number in a cell."""

    selector: Slot
    values: dict[int, Any]


@dataclass(eq=False)
class Merged(Value):
    """What paths bring to the place where they join. It gets a cell only if it is read."""

    arrivals: list[tuple[Path, Any]]
    resolved: Any = UNFOLDED
    may_be_unbound: bool | None = None


@dataclass(eq=False)
class Carried(Merged):
    """The same at the head of a loop. A round's end may arrive after it has been read."""

    # These are shared by all that a loop carries: their cells, and the last steps of a round.
    cells: set[int] = field(default_factory=set)
    tail: list[Instruction] = field(default_factory=list)


@dataclass(eq=False)
class Items(Value):
    """A tuple or a list of a known length. ``site`` is the expression that made it."""

    type: Any
    items: tuple[Any, ...]
    site: Site | None = None

    description = "a sequence"


@dataclass(eq=False)
class Window(Value):
    """A slice of the history, with a value for each outcome. A MISSING one is filtered out."""

    values: tuple[Any, ...]
    start: Any = None
    stop: Any = None
    type: type = list
    is_reversed: bool = False
    site: Site | None = None
    is_growing: bool = field(default=False, init=False)  # the history's own list, and not a copy

    description = "a history"


@dataclass(eq=False)
class Lazy(Value):
    """An iterator, which is run in place where it is used. ``source`` is what a view looks at."""

    produce: Callable[[Body, frozenset[Variable]], None]
    loop: object
    as_window: Callable[[], Window | None] = lambda: None
    is_pure: bool = False  # whether it may as well run to its end at once
    source: Any = MISSING

    description = "an iterator"


@dataclass(eq=False)
class Closure(Value):
    """A function that is defined during play."""

    definition: ast.FunctionDef | ast.Lambda
    frame: Frame
    defaults: list[Any]
    keyword_defaults: dict[str, Any]

    description = "an inner function"


@dataclass(eq=False)
class Primitive(Value):
    """A function that the translator carries out itself."""

    carry_out: Callable[..., Any]

    description = "a method"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        raise TypeError("only translated code can call a primitive")


class Special(Value):
    """An object that says for itself what can be done with it, such as the opponent."""

    lifetime: ClassVar[Literal["turn", "match"] | None] = None  # in an attribute

    def attribute(self, t: Translation, name: str) -> Any:
        raise t.refusal(f"the attribute {name} of {self.description}")

    def store(self, t: Translation, name: str, value: Any) -> None:
        raise t.refusal(f"setting {name} on {self.description}")

    def is_instance(self, t: Translation, classes: Any) -> bool:
        return issubclass(self.attribute(t, "__class__"), classes)

    def text(self, t: Translation, method: str) -> Any:
        raise t.refusal(f"printing {self.description}")

    def length(self, t: Translation) -> Any:
        raise t.refusal(f"the length of {self.description}")

    def item(self, t: Translation, key: Any) -> Any:
        raise t.refusal(f"an item of {self.description}")

    def truth(self, t: Translation) -> Any:
        raise t.refusal(f"the truth of {self.description}")

    def window(self, t: Translation) -> Window | None:
        """Its items, if it is a history."""
        return None


_COMPARED_BY_VALUE = {int, float, str, np.int64, np.float64, Count}


def is_same(first: Any, second: Any) -> bool:
    """Whether nothing could tell the two apart."""
    kind = type(first)
    return first is second or (
        kind is type(second) and kind in _COMPARED_BY_VALUE and bool(first == second)
    )

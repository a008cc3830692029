"""The state of a translation."""

from __future__ import annotations

import ast
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import TYPE_CHECKING, Any, cast

from axelrod_ewa.translation import program as op
from axelrod_ewa.translation.reading.scopes import Frame
from axelrod_ewa.translation.reading.values import (
    Instruction,
    Merged,
    NotCompilable,
    Restart,
    Site,
    Slot,
    Variable,
)

if TYPE_CHECKING:
    from axelrod_ewa.translation.reading.assembly import BasicBlock
    from axelrod_ewa.translation.reading.flow import Handler, Path
    from axelrod_ewa.translation.reading.outside import Outside

MAX_INSTRUCTIONS, MAX_CELLS = 50_000, 1_000_000
PRELUDE = os.path.join(os.path.dirname(__file__), "prelude")  # noqa: PTH118, PTH120
INSTALLED = f"-packages{os.sep}"


@dataclass
class FoundChanging:
    """What earlier attempts found to change. Each new finding starts the translation again."""

    attributes: set[str] = field(default_factory=set)
    containers: set[int] = field(default_factory=set)  # the ids of some that set-up makes
    sites: set[Site] = field(default_factory=set)  # expressions that make a container in play
    # By name, what ``Special`` each of some attributes is given, and which get other values too.
    kept: dict[str, Any] = field(default_factory=dict)
    mixed: set[str] = field(default_factory=set)
    objects: list[Any] = field(default_factory=list)  # those that cells can hold


@dataclass(eq=False)
class Home:
    """The cell of an attribute or a container that lasts from turn to turn."""

    cell: int
    first_value: Any
    place: tuple[str, int]  # where it is first used
    owner: Any = None
    name: str = ""
    is_stored: bool = False
    # The earliest turn on which it may be read before that turn has set it.
    first_read: float = float("inf")
    checks: list[BasicBlock] = field(
        default_factory=list
    )  # which end by testing that it has a value


class Translation:
    """One attempt to translate a player."""

    path: Path

    def __init__(self, outside: Outside, findings: FoundChanging) -> None:
        self.outside, self.findings = outside, findings
        self.cells: list[tuple[float, int]] = [(0, op.INT)] * op.FIRST_OWN_CELL
        self.constants: dict[Any, tuple[int, Any]] = {}
        self.homes: dict[Any, Home] = {}
        self.stores_to: Counter[int] = Counter()  # by cell
        self.reach = op.Reach([0] * 3, [0] * 3, [0] * len(op.COUNTS), [1] * len(op.COUNTS), [])
        self.counts = [Slot(cell, op.INT) for cell in op.COUNTS]
        self.last_outcome = Slot(op.LAST_OUTCOME, op.INT)
        self.generators, self.is_beginning = 0, False
        # Attributes that were read as constants, and those that hold a ``Special`` for all a match.
        self.constant_attributes: set[str] = set()
        self.specials: dict[tuple[int, str], Any] = {}
        # Where play made each container that is still known, and those that cells can refer to.
        self.sites: dict[int, tuple[Site | None, Any]] = {}
        self.exposed: list[tuple[Any, tuple[str, int]]] = []
        self.changes_unknown_container = False
        self.listed_attributes: set[str] = set()  # those sought among the objects that cells hold
        # By id, whether each container is free of those that change, and whether it is plain.
        self.fixed: dict[int, tuple[bool, Any]] = {}
        self.plain: dict[int, tuple[bool, Any]] = {}

        self.handlers: tuple[Handler, ...] = ()
        self.exits: tuple[list[Path], list[Path]] = [], []  # by ``break`` and by ``continue``
        self.loop: object = None
        self.nonlocals: frozenset[Variable] = frozenset()  # which any call may change
        self.loops_begun, self.emitted = 0, 0
        self.last_join: Merged | None = None
        self.frame = Frame(cast(FunctionType, Translation.emit), frozenset())
        self.node: ast.AST | None = None
        self.place, self.depth = ("", 0), 0
        # The last place and the last call that were met in the user's code.
        self.last_place, self.call = self.place, cast(ast.Call | None, None)

    @property
    def site(self) -> Site:
        """The present expression, by way of the calls that led to it."""
        return self.node, self.frame.callers

    def emit(self, operation: int, target: int = 0, *operands: Any) -> Instruction:
        instruction = [operation, target, *operands, *[0] * (4 - len(operands)), self.place]
        self.path.block.instructions.append(instruction)
        self.emitted, self.last_join = self.emitted + 1, None
        if self.emitted > MAX_INSTRUCTIONS:
            raise self.refusal(f"code that unfolds to over {MAX_INSTRUCTIONS:,} steps")
        return instruction

    def compute(self, operation: int, *operands: int, kind: int | None = None) -> Slot:
        """The result of a new instruction."""
        cell = self.new_cell()
        return Slot(cell, kind, producer=self.emit(operation, cell, *operands))

    def new_cell(self, value: float = 0, kind: int = op.UNSET) -> int:
        self.cells.append((value, kind))
        if len(self.cells) > MAX_CELLS:
            raise self.refusal(f"tables of over {MAX_CELLS:,} items")
        return len(self.cells) - 1

    def at_line(self, node: ast.stmt | ast.expr) -> None:
        """Note the place for messages, which stays in the user's code while it calls a library."""
        file = self.frame.function.__code__.co_filename
        is_library = INSTALLED in file and self.place[0] and INSTALLED not in self.place[0]
        if not (is_library or file.startswith(PRELUDE)):
            self.place = self.last_place = file, node.lineno
            self.call = node if isinstance(node, ast.Call) else None

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        outer = self.frame, self.place, self.node, self.depth
        self.frame, self.depth = frame, self.depth + 1
        try:
            yield
        finally:
            self.frame, self.place, self.node, self.depth = outer

    def resumption(self, work: Callable[[Any], None]) -> Callable[[Any], None]:
        """Work that is to be done in the present surroundings, from inside a generator."""
        surroundings = self.frame, self.handlers, self.exits, self.place

        def resume(item: Any) -> None:
            inner = self.frame, self.handlers, self.exits, self.place
            self.frame, self.handlers, self.exits, self.place = surroundings
            try:
                work(item)
            finally:
                self.frame, self.handlers, self.exits, self.place = inner

        return resume

    def refusal(self, construct: str) -> NotCompilable:
        file, line = self.place if self.place[0] else self.last_place
        return NotCompilable(f"{file}, line {line}: {construct}" if file else construct)

    def found_changing(self, found: set[Any], *new: Any) -> Restart:
        if found.issuperset(new):
            raise self.refusal("a container that is changed in a way that cannot be followed")
        found.update(new)
        return Restart()

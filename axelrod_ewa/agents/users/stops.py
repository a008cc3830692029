"""The lines at which compiled code can stop, and the errors that name them.

Compiled code keeps no traceback. Each way to stop at each line has a number, which a function
returns as its status and a step returns inside a NaN.
"""

import linecache
import re
from collections.abc import Collection, Iterator, Sequence
from types import FunctionType
from typing import NamedTuple

from axelrod_ewa.agents.survey import instructions
from axelrod_ewa.checks import InputError

# A NaN that no arithmetic makes, with room for a status.
STOPPED, STATUS_BITS = 0x7FFC << 48, 0xFFFFFFFF
_FIRST_STATUS = 2  # numba's own errors are 1


class Line(NamedTuple):
    function: str
    file: str
    number: int

    def error(self, kind: type[Exception], reason: str) -> Exception:
        source = linecache.getline(self.file, self.number).strip()
        shown = f"\n    {source}" if source else ""
        return kind(f"{self.function}, line {self.number} of {self.file}, {reason}{shown}")


class Stop(NamedTuple):
    line: Line
    kind: type[Exception]
    reason: str
    is_vague: bool = False  # numba raised an error here, and Python may say more about it

    def error(self) -> Exception:
        return self.line.error(self.kind, self.reason)


_statuses: dict[Stop, int] = {}


def status_of(stop: Stop) -> int:
    return _statuses.setdefault(stop, _FIRST_STATUS + len(_statuses))


def stop_in(bits: int) -> Stop | None:
    """Where a step stopped, from what it returned."""
    stops = {STOPPED | status: stop for stop, status in _statuses.copy().items()}
    return stops.get(bits)


def line_in(function: FunctionType, number: int | None = None) -> Line:
    code = function.__code__
    name = code.co_qualname.rpartition("<locals>.")[2]
    return Line(name, code.co_filename, number or code.co_firstlineno)


def lines_with(
    function: FunctionType, operations: Collection[str], name: str | None = None
) -> Iterator[Line]:
    """The lines of a function that have one of these instructions, with this name if given."""
    number = None
    for step in instructions(function.__code__):
        number = (step.positions and step.positions.lineno) or number
        if step.opname in operations and name in (None, step.argval):
            yield line_in(function, number)


def gist_of(error: Exception, functions: Sequence[FunctionType]) -> Exception:
    """Numba's first word on the cause, and the first line of these functions that it names."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    causes = (each.strip() for each in text.splitlines() if "mode pipeline" not in each)
    lines = (
        line_in(function, int(number))
        for file, number in re.findall(r'File "(.+?)", line (\d+)', text)
        for function in functions
        if function.__code__.co_filename.endswith(file.lstrip("./\\"))
        and any(
            each.positions[0] == int(number)
            for each in instructions(function.__code__)
            if each.positions
        )
    )
    cause = next(filter(None, causes), repr(error))
    return next(lines, line_in(functions[0])).error(InputError, f"cannot be compiled: {cause}")

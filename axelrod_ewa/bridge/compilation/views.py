"""Stand-ins for the history, which hold only a bounded summary of it.

A strategy under exploration sees nothing else, so whatever it does is a function of the summary.
When it asks for something that the summary lacks, the summary is widened and exploration restarts.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import axelrod as axl

from axelrod_ewa.bridge.players.machine_player import ACTIONS

MAX_REMEMBERED_MOVES = 12
# A count whose limit keeps rising is being compared with a moving number, so it is kept whole.
_MAX_WIDENINGS = 6
Moves = tuple[axl.Action, ...]


class Summary(NamedTuple):
    """What is kept of one player's moves. Each count stops rising at its limit."""

    recent: Moves = ()
    opening: Moves = ()
    cooperations: int = 0
    defections: int = 0
    turns: int = 0


class Interruption(BaseException):
    """Ends a call of a strategy. It is no ``Exception``, so the strategy will not catch it."""


class Reader:
    """How much of one player's history a strategy has been seen to need.

    ``interrupted`` and ``refusal`` outlive the exception, which NumPy can swallow.
    """

    def __init__(self) -> None:
        self.limits: dict[str, float] = dict.fromkeys(Summary._fields, 0)
        self._widenings: Counter[str] = Counter()
        self.interrupted = False
        self.refusal: str | None = None

    def widen(self, part: str, limit: float) -> NoReturn:
        self._widenings[part] += 1
        if part not in ("recent", "opening"):
            limit = limit if self._widenings[part] <= _MAX_WIDENINGS else math.inf
        elif limit > MAX_REMEMBERED_MOVES:
            self.refuse(f"it reads over {MAX_REMEMBERED_MOVES} past moves")
        self.limits[part] = max(self.limits[part], limit)
        self.interrupted = True
        raise Interruption

    def refuse(self, reason: str) -> NoReturn:
        self.interrupted, self.refusal = True, reason
        raise Interruption

    def after(self, summary: Summary, move: int) -> Summary:
        recent, opening, cooperations, defections, turns = summary
        limits, played = self.limits, (ACTIONS[move],)
        return Summary(
            (recent + played)[len(recent) == limits["recent"] :],
            opening + played if len(opening) < limits["opening"] else opening,
            cooperations + (not move and cooperations < limits["cooperations"]),
            defections + (move and defections < limits["defections"]),
            turns + (turns < limits["turns"]),
        )


class AtLeast:
    """A count that has reached its limit, plus an offset. It answers what a lower bound can."""

    def __init__(self, reader: Reader, part: str, offset: int = 0) -> None:
        self._reader, self._part, self._offset = reader, part, offset

    def _exceeds(self, number: Any, or_equals: bool = False) -> bool:
        if type(number) not in (int, float) or not math.isfinite(number):
            self._needs_value()
        needed = math.ceil(number) if or_equals else math.floor(number) + 1
        if self._reader.limits[self._part] + self._offset < needed:
            self._reader.widen(self._part, needed - self._offset)
        return True

    def _needs_value(self, *_: Any) -> NoReturn:
        self._reader.widen(self._part, math.inf)

    def __gt__(self, number: Any) -> bool:
        return self._exceeds(number)

    def __ge__(self, number: Any) -> bool:
        return self._exceeds(number, or_equals=True)

    def __lt__(self, number: Any) -> bool:
        return not self >= number

    def __le__(self, number: Any) -> bool:
        return not self > number

    def __eq__(self, number: Any) -> bool:
        return not self > number

    def __bool__(self) -> bool:
        return self > 0

    def __add__(self, number: Any) -> "AtLeast":
        if type(number) is not int:
            self._needs_value()
        return AtLeast(self._reader, self._part, self._offset + number)


_ARITHMETIC = ("sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "and", "or", "xor")
_OTHER_USES = (
    *("radd", "neg", "pos", "abs", "index", "int", "float", "round", "hash"),
    *("repr", "format", "getattr", "reduce_ex"),
)
for _use in (*_ARITHMETIC, *(f"r{operation}" for operation in _ARITHMETIC), *_OTHER_USES):
    setattr(AtLeast, f"__{_use}__", AtLeast._needs_value)


class HistoryView:
    """Stands in for an ``axl.History``."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.summary = reader, Summary()

    def count_of(self, part: str) -> Any:
        count = getattr(self.summary, part)
        return count if count < self.reader.limits[part] else AtLeast(self.reader, part)

    @property
    def cooperations(self) -> Any:
        return self.count_of("cooperations")

    @property
    def defections(self) -> Any:
        return self.count_of("defections")

    def __len__(self) -> int:
        return int(self.count_of("turns"))

    def __bool__(self) -> bool:
        return bool(self.count_of("turns"))

    def __contains__(self, move: Any) -> bool:
        return bool(self.defections if ACTIONS.index(move) else self.cooperations)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            part, depth = ("recent", -key) if key < 0 else ("opening", int(key) + 1)
        elif key.step is None and (key.start or 0) < 0 and (key.stop is None or key.stop < 0):
            part, depth = "recent", -key.start
        elif key.step is None and (key.start or 0) >= 0 and key.stop is not None and key.stop >= 0:
            part, depth = "opening", int(key.stop)
        else:
            self._reads_everything()
        if depth > self.reader.limits[part]:
            self.reader.widen(part, depth)
        return list(getattr(self.summary, part))[key]

    def _reads_everything(self, *_: Any) -> NoReturn:
        self.reader.refuse("it reads the whole history")

    __getattr__ = __eq__ = __repr__ = __reduce_ex__ = _reads_everything


class OpponentView:
    """Stands in for the opponent."""

    cooperations = property(lambda self: self.history.cooperations)
    defections = property(lambda self: self.history.defections)

    def __init__(self, history: HistoryView) -> None:
        self.history = history

    def _inspects(self, *_: Any) -> NoReturn:
        self.history.reader.refuse("it inspects its opponent")

    __getattr__ = __eq__ = __repr__ = __reduce_ex__ = _inspects


class Coin:
    """Stands in for a player's random generator: notes each toss and lands on ``side``."""

    def __init__(self, refuse: Callable[[str], NoReturn]) -> None:
        self.refuse, self.side = refuse, ACTIONS[0]
        self.chances: list[float] = []

    def random_choice(self, p: Any = 0.5) -> axl.Action:
        if p == 0 or p == 1:
            return ACTIONS[int(p == 0)]
        self.chances.append(float(p))
        return self.side

    def __getattr__(self, name: str) -> NoReturn:
        self.refuse("it draws random numbers for more than its next move")

    __reduce_ex__ = __getattr__  # type: ignore[assignment]


def bounded_len(sized: Any) -> Any:
    """``len``, which for a view need not settle on a number as the built-in must."""
    return sized.count_of("turns") if isinstance(sized, HistoryView) else len(sized)

"""What a strategy sees while it is traced: histories, chance and functions of unknown numbers."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any, NoReturn

import axelrod as axl
import numpy as np
from scipy.special import chdtrc

from axelrod_ewa.bridge.compilation.programs import program as op
from axelrod_ewa.bridge.compilation.programs.recording import Recorder
from axelrod_ewa.bridge.compilation.programs.unknowns import Unknown, is_whole, least
from axelrod_ewa.bridge.players.machine_player import ACTIONS

C, D = ACTIONS
_MAX_LISTED = 12


class Stretch:
    """Stands in for a list of one player's moves, from the turn ``start`` up to ``stop``."""

    def __init__(self, recorder: Recorder, side: int, start: Any, stop: Any) -> None:
        self._recorder, self._side, self._start, self._stop = recorder, side, start, stop

    @property
    def length(self) -> Any:
        return self._stop - self._start

    def count(self, move: axl.Action) -> Any:
        defections = self._defections_before(self._stop)
        if type(self._start) is Unknown or self._start:
            defections -= self._defections_before(self._start)
        counted = defections if ACTIONS.index(move) else self.length - defections
        return counted.within(0, math.inf) if type(counted) is Unknown else counted

    def _defections_before(self, turn: Any) -> Unknown:
        recorder = self._recorder
        behind = Unknown(recorder, op.TURNS_PLAYED, whole=True) - turn
        recorder.depth = max(
            recorder.depth, behind.bounds[1] if type(behind) is Unknown else behind
        )
        return recorder.compute(op.DEFECTIONS, turn, self._side, whole=True)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            if key.step is not None:
                return list(self)[key]
            start = self._start if key.start is None else self._clipped(key.start)
            stop = self._stop if key.stop is None else self._clipped(key.stop)
            if key.start is not None and key.stop is not None:
                start = least(start, stop)
            return Stretch(self._recorder, self._side, start, stop)
        key = key if is_whole(key) else operator.index(key)
        if self.length < -key if key < 0 else self.length <= key:
            raise IndexError
        turn = (self._stop if key < 0 else self._start) + key
        return D if self._defections_before(turn + 1) > self._defections_before(turn) else C

    def _clipped(self, index: Any) -> Any:
        index = index if is_whole(index) else operator.index(index)
        if index < 0:
            return self._start if self.length < -index else self._stop + index
        return least(self._stop, self._start + index)

    def __len__(self) -> int:
        if type(self.length) is Unknown and self.length.bounds[1] > _MAX_LISTED:
            self._unsupported()
        if self.length > _MAX_LISTED:
            self._recorder.refuse(f"it reads over {_MAX_LISTED} past moves one by one")
        return operator.index(self.length)

    def __iter__(self) -> Iterator[axl.Action]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        return bool(self.length > 0)

    def __contains__(self, move: axl.Action) -> bool:
        return bool(self.count(move) > 0)

    def __eq__(self, other: object) -> bool:
        if type(other) not in (list, Stretch):
            self._unsupported()
        return self.length == _length(other) and all(map(operator.eq, self, other))  # type: ignore[call-overload]

    def _unsupported(self, *_: Any) -> NoReturn:
        self._recorder.refuse("it reads the whole history")

    __getattr__ = __repr__ = __reduce_ex__ = _unsupported


class TracedHistory(Stretch):
    """Stands in for an ``axl.History``."""

    cooperations = property(lambda self: self.count(C))
    defections = property(lambda self: self.count(D))

    def __init__(self, recorder: Recorder, side: int) -> None:
        super().__init__(recorder, side, 0, Unknown(recorder, op.TURNS_PLAYED, whole=True))


class TracedOpponent:
    cooperations = property(lambda self: self.history.cooperations)
    defections = property(lambda self: self.history.defections)

    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self.history = recorder, TracedHistory(recorder, 1)

    def _inspects(self, *_: Any) -> NoReturn:
        self._recorder.refuse("it inspects its opponent")

    __getattr__ = __eq__ = __repr__ = __reduce_ex__ = _inspects


class TracedGenerator:
    """Stands in for an ``axl.RandomGenerator``."""

    random_choice = axl.RandomGenerator.random_choice
    random_flip = axl.RandomGenerator.random_flip

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def random(self) -> Any:
        return self._recorder.compute(op.DRAW_FRACTION, 0)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> Any:
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> Any:
        if (cases := operator.index(high - low)) < 1:
            raise ValueError("low >= high")
        return low + self._recorder.compute(op.DRAW_BELOW, cases, whole=True).within(0, cases - 1)

    def __getattr__(self, name: str) -> NoReturn:
        self._recorder.refuse(f"it draws random numbers with {name}")


class _PValue:
    """That of a chi-squared statistic with one degree of freedom, to be compared with a level."""

    def __init__(self, statistic: Any) -> None:
        self.statistic = statistic

    def __ge__(self, level: float) -> bool:
        return bool(self.statistic <= _largest_statistic(level))


@cache
def _largest_statistic(level: float) -> float:
    """The last float whose p-value reaches the level, found by bisecting its bits."""
    low, high = -1, int(np.float64(math.inf).view(np.int64))
    while high - low > 1:
        middle = (low + high) // 2
        reaches = chdtrc(1, np.int64(middle).view(np.float64)) >= level
        low, high = (middle, high) if reaches else (low, middle)
    return float(np.int64(low).view(np.float64)) if low >= 0 else -1.0


def _chisquare(counts: list[Any]) -> Any:
    first, second = counts
    expected = (first + second) / 2
    gap = first - expected
    return SimpleNamespace(pvalue=_PValue(2 * (gap * gap / expected)))


def _float(number: Any) -> Any:
    return number.recorder.compute(op.COPY, number) if type(number) is Unknown else float(number)


def _length(sized: Any) -> Any:
    return sized.length if isinstance(sized, Stretch) else len(sized)


# By the global name that each replaces.
FUNCTIONS = {
    "len": _length,
    "int": lambda number: number.truncated() if type(number) is Unknown else int(number),
    "float": _float,
    "heaviside": lambda number, at_zero: 0.0 if number < 0 else 1.0 if number > 0 else at_zero,
    "chisquare": _chisquare,
}

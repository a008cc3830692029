"""A user's compiled agent does what its Python does, or stops at the line that it cannot."""

import builtins
import linecache
import math
import random
import re
from functools import cached_property
from types import ModuleType

import numpy as np
import pytest

from axelrod_ewa import Agent, QLearning
from axelrod_ewa.agents.users import compensation, trial
from tests.agents.playing import shown

TABLE = np.zeros(2)


def after(agent, outcomes=(1,)):
    return shown(agent, outcomes)[0].state()


def named_line(error):
    """The source of the line that an error names."""
    text = "\n".join([str(error), *getattr(error, "__notes__", [])])
    return linecache.getline(__file__, int(re.search(r"line (\d+)", text)[1]))


class Rises(Agent):
    def setup(self, match):
        self._level = 0.25

    @property
    def level(self):
        return self._level

    @level.setter
    def level(self, value):
        self._level = min(value, 0.75)

    def act(self):
        return self.level

    def observe(self, own, other):
        self.level += 0.375


def test_a_property_follows_the_state():
    assert shown(Rises(), [0, 0])[1] == [0.25, 0.625, 0.75]


class Arrays(Agent):
    def setup(self, match):
        self.q, self.old, self.late = np.ones(2), np.zeros(2), np.zeros(2)
        self.a, self.b, self.sums = np.zeros(2), np.ones(2), np.ones(3)

    def act(self):
        return 0.5

    def observe(self, own, other):
        old = self.q
        self.q = self.q + 1
        self.old = old
        self.a, self.b = self.b, self.a
        self.late = fresh = np.zeros(2)
        fresh[0] = 7
        tail = self.sums[1:]
        tail += self.sums[:-1]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "old": [3, 3],
        "a": [1, 1],
        "b": [0, 0],
        "late": [7, 0],
        "sums": [1, 4, 7],
    }.items(),
)
def test_assigning_an_array_copies_nothing(name, expected):
    assert getattr(after(Arrays(), [0, 0, 0]), name).tolist() == expected


VALUES = np.random.default_rng(0).random((120, 40))
WITH_NAN = np.array([1, 2, 3, 4, math.nan])
LONG = np.random.default_rng(1).normal(size=20_000)
# Each of these squares, or square roots, differs from what C's ``pow`` gives on some systems.
SQUARED = next((x for x in LONG.tolist() if x**2 != x * x), 0.5)
ROOTED = np.array([next((n for n in range(10_000) if n**0.5 != math.sqrt(n)), 2)])


class Rounds(Agent):
    """It waits until the trial before the job has ended, which would only stop it."""

    def setup(self, match):
        self.turn, self.x, self.found = 0, SQUARED, np.zeros((len(VALUES), 33))

    def act(self):
        return 0.5

    def observe(self, own, other):
        self.turn += 1
        for at in range(len(VALUES) if self.turn == 50 else 0):
            for column, value in enumerate(self.results(at)):
                self.found[at, column] = value

    def results(self, at):
        v, w, table = VALUES[at, : 2 + at % 38], VALUES[at - 1, : 2 + at % 38], VALUES[: at + 1]
        x, y = float(v[0]), float(v[1])
        sums = (
            v.sum(), np.mean(table[:, 1]), table.std(), np.var(v), LONG[at:].sum(),
            table.sum(axis=1)[0], table.mean(0)[1], table[:, ::2].sum(), table.T.sum(),
            v @ w, np.dot(table, VALUES[0])[at], (table.T @ table[:, 0])[1], np.linalg.norm(v),
            sum((x, y, x * y, 0.1)), sum(v),
        )  # fmt: skip
        return sums + (  # noqa: RUF005
            np.exp(x), np.log(v)[1], np.tanh(v)[0], (v**y)[0], (v**w)[0], (v**0.5)[0],
            self.x**2, math.pow(2, x), ROOTED[0] ** 0.5, math.lgamma(x), math.hypot(x, y),
            np.arange(x, 3, 0.1)[7], table.max(axis=0)[0], 1.0 * np.argsort(np.floor(4 * v))[1],
            np.clip(v, x, y)[0], ((v - 1) // math.inf)[0],
            1.0 * np.fmod(-at, 3), 1.0 * np.isnan(np.median(WITH_NAN)),
        )  # fmt: skip


def test_floats_are_pythons_to_the_last_digit_so_that_ties_break_alike():
    state = after(Rounds(), [0] * 50)
    vars(state).update(x=SQUARED)
    assert state.found.tolist() == [list(state.results(at)) for at in range(len(VALUES))]


@pytest.mark.parametrize(("last", "expected"), [(0.0, 0.6), (np.float64(0), None)])
def test_the_sum_of_python_3_12_is_compensated_or_else_stops(monkeypatch, last, expected):
    class Adds(Agent):
        def setup(self, match):
            self.last = last

        def act(self):
            return sum([0.1, 0.2, 0.3, self.last])

    monkeypatch.setattr(compensation, "IS_COMPENSATED", True)
    monkeypatch.setattr(trial, "compare_with_python", lambda *_: None)
    if expected:
        assert shown(Adds(), [])[1] == [expected] != [0.1 + 0.2 + 0.3]
    else:
        with pytest.raises(ValueError, match=r"line \d+ .* use np.sum"):
            shown(Adds(), [])


class Numbers(Agent):
    def setup(self, match):
        self.n, self.yes, self.x, self.nan = 2, True, 0.285, math.nan
        self.zeros, self.single, self.found = np.zeros(1), np.full(1, 0.1, np.float32), np.zeros(12)

    def act(self):
        found = self.found
        found[0], found[1] = self.n**-1, 2**-self.n
        found[2], found[3] = self.yes + self.yes, -7 >> 32 * self.n + 1
        found[4], found[5] = round(self.x + 2.39, 2), round(self.n / 40, 1)
        found[6], found[7] = max(self.nan, 1.0), min((1.0, self.nan, 0.5))
        found[8], found[9] = 1 / self.zeros[0], self.single[0] == 0.1
        found[10], found[11] = self.single[0] * 3, (-self.n) ** 3
        squares = [each**2 / max(each, 1) for each in range(self.n + 1)]
        return sum(squares) / 4


def test_arithmetic_is_pythons():
    plain = after(Numbers(), [])
    compiled, plain.found = plain.found.copy(), np.zeros(12)
    vars(plain).update(n=2, yes=True, x=0.285, nan=math.nan)
    with np.errstate(all="ignore"):
        assert [plain.act()] == shown(Numbers(), [])[1] == [0.75]
    np.testing.assert_array_equal(compiled, plain.found)
    assert compiled[[0, 1, 2, 3, 5, 8, 9]].tolist() == [0.5, 0.25, 2, -1, 0.1, math.inf, 1]


class Risky(Agent):
    """It takes its risk after the trial before the job has ended."""

    risk: int = 0

    def setup(self, match):
        self.turn, self.zero, self.big, self.doubled = 0, 0, 2**62, 1
        self.small, self.q, self.row = np.full(2, 100, np.int8), np.ones((2, 2)), np.ones(2)

    def act(self):
        return 0.5

    def observe(self, own, other):
        self.turn += 1
        if self.risk == 0 and self.turn > 4937:
            self.doubled *= 2  # OverflowError 0
        if self.turn == 60:
            self.row[1] = self.take_risk(self.risk, self.zero, self.big)

    def take_risk(self, risk, zero, big):
        if risk == 1:
            return 1 / zero  # ZeroDivisionError 1
        if risk == 2:
            return 1 % zero  # ZeroDivisionError 2
        if risk == 3:
            return math.log(zero)  # ValueError 3
        if risk == 4:
            return math.sqrt(zero - 1)  # ValueError 4
        if risk == 5:
            return 1 / (1 + math.exp(big))  # OverflowError 5
        if risk == 6:
            return big + big  # OverflowError 6
        if risk == 7:
            return big << 2  # OverflowError 7
        if risk == 8:
            return big**2  # OverflowError 8
        if risk == 9:
            return 2 ** (zero - 1)  # ValueError 9
        if risk == 10:
            return int(big * 4.0)  # OverflowError 10
        if risk == 11:
            return self.small[0] + 100  # OverflowError 11
        if risk == 12:
            self.small[0] = zero + 300  # OverflowError 12
        if risk == 13:
            return [1.0, 2.0][zero - 3]  # IndexError 13
        if risk == 14:
            return (self.q[0, 0] > 0) + (self.q[0, 1] > 0)  # ValueError 14
        if risk == 15:
            self.row = self.q[0]  # ValueError 15
        if risk == 16:
            return (zero - 8.0) ** 0.5  # ValueError 16
        if risk == 17:
            return self.q[0, zero - 3]  # IndexError 17
        if risk == 18:
            return self.row[self.small][0]  # IndexError 18
        if risk == 20:
            self.row += np.ones(3)  # ValueError 20
        if risk == 21:
            return np.linalg.inv(self.q)[0, 0]  # ValueError 21
        if risk == 22:
            return self.row @ np.ones(3)  # ValueError 22
        if risk == 23:
            return np.multiply(big, 2)  # OverflowError 23
        if risk != 19:
            late = 1.0
        return late  # UnboundLocalError 19


@pytest.mark.parametrize("risk", range(24))
def test_a_late_error_stops_at_its_line(risk):
    with pytest.raises((ArithmeticError, LookupError, NameError, TypeError, ValueError)) as caught:
        shown(Risky(risk), [0] * (60 if risk else 5000))
    *_, kind, number = named_line(caught.value).split()
    assert (int(number), caught.errisinstance(getattr(builtins, kind))) == (risk, True)


class Plain(Agent):
    k: int = 5

    def setup(self, match):
        self.q, self.counts = np.zeros((2, 2)), np.zeros(2, int)

    def act(self):
        return 0.5


class SharesARow(Plain):
    def setup(self, match):
        self.q = np.zeros((2, 2))
        self.row = self.q[0]  # share their numbers

    def reset(self):
        self.row[0] = 1


class NamesOneArrayTwice(SharesARow):
    def setup(self, match):
        self.q = self.row = np.zeros(2)  # share their numbers


class Tries(Plain):
    def act(self):
        try:
            return 1 / (self.k - 5)
        except Exception:  # uses try
            return 0.5


class KeepsAStream(Plain):
    def setup(self, match):
        self._stream = 0  # every Agent has


class DrawsInSetup(Plain):
    def setup(self, match):
        self.bias = self.random()  # draw it in reset


class DrawsFromNumpy(Plain):
    def setup(self, match):
        draw = np.random.rand()  # noqa: NPY002  # no seed would fix
        self.is_rare = draw < 1e-9


class DrawsFromPython(Plain):
    def setup(self, match):
        self.bias = random.random()  # no seed would fix


class DrawsFromItsOwn(Plain):
    def setup(self, match):
        self.bias = np.random.default_rng().random()  # no seed would fix


class WritesAConstant(Plain):
    constants = ("q",)

    def reset(self):
        row = self.q[0]
        row[0] += 1  # is a constant


class BorrowsAGlobal(SharesARow):
    def setup(self, match):
        self.row = np.zeros(2)

    def finish(self):
        self.row = TABLE  # a constant or a global


class ChangesAGlobal(Plain):
    def setup(self, match):
        self.row = TABLE  # share their numbers

    def reset(self):
        self.row[0] = TABLE[0] + 1


class ExtendsAList(Plain):
    def act(self):
        chances = [0]
        chances += [0.5]  # stores a fraction
        return 1.0 * chances[1]


class ScalesCounts(Plain):
    def reset(self):
        self.counts *= 0.9  # stores a fraction


class IndexesByTruth(Plain):
    def act(self):
        return self.q[0, self.k > 0]  # is a mask


class Remembers(Plain):
    @cached_property
    def first(self):
        return self.q[0, 0]

    def act(self):
        return self.first  # cannot use self


class KeepsATranspose(Plain):
    def setup(self, match):
        self.q = np.ones((2, 2)).T  # store a .copy()

    def act(self):
        return self.q.mean()


class ScalesATranspose(Plain):
    def act(self):
        scaled = -self.q.T  # lies by columns
        return scaled.mean()


class Settings(dict):
    __getattr__ = dict.__getitem__


SETTINGS = Settings(chance=0.5)


class ReadsADict(Plain):
    def act(self):
        return SETTINGS.chance  # from outside


class SortsByAKey(Plain):
    def act(self):
        return 1.0 * sorted([0, 1], key=lambda at: self.counts[at])[0]  # with these arguments


class Recurs(Plain):
    def act(self):
        return self.act()  # call itself


@pytest.mark.parametrize("kind", [*Plain.__subclasses__(), *SharesARow.__subclasses__()])
def test_what_cannot_be_done_exactly_is_refused_at_its_line(kind):
    with pytest.raises((TypeError, ValueError)) as caught:
        shown(kind(), [])
    assert named_line(caught.value).rpartition("  # ")[2].strip() in str(caught.value)


def halved(number):
    return number / 2


class Ordinary(Agent):
    """Its state has the names of ours, it makes a float of a truth, and it passes a function."""

    def setup(self, match):
        self._clock, self._opponent = 0, 0

    def act(self):
        return self.changed(self._clock / 2 + float(self._opponent > 0) / 4, halved)

    def changed(self, number, change=None):
        return number if change is None else change(number)

    def observe(self, own, other):
        self._clock, self._opponent = self._clock + 1, other


def test_ordinary_python_compiles():
    assert shown(Ordinary(), [1, 0])[1] == [0, 0.375, 0.5]


def test_a_new_default_needs_no_annotation():
    class Mixin:
        k = 30

    direct, mixed = type("Direct", (Plain,), {"k": 20}), type("Mixed", (Mixin, Plain), {})
    assert (direct().k, mixed().k, direct(k=3).k, Plain().k) == (20, 30, 3, 5)


def test_code_without_source_follows_a_module_that_cannot_be_identified():
    config = ModuleType("config")
    exec("K = 0.25\ndef load(path): return open(path)", vars(config))
    scope = {"__name__": "__main__", "Agent": Agent, "config": config}
    exec("class Mine(Agent):\n    def act(self): return config.K", scope)
    assert shown(scope["Mine"](), [])[1] == [0.25]
    config.K = 0.75
    assert shown(scope["Mine"](), [])[1] == [0.75]


def test_a_difference_that_no_check_knows_of_is_caught_before_the_job():
    class Masks(Plain):
        def setup(self, match):
            self.last, self.counts = 0, np.zeros(2)

        def observe(self, own, other):
            self.last = other == 1  # which is a mask in Python, and 0 or 1 when compiled
            self.counts[self.last] += 1

    with pytest.raises(RuntimeError, match=r"self\.counts as .* in Python, but .* when compiled"):
        shown(Masks(), [])


def test_a_subclass_of_our_rule_can_call_it():
    class Timid(QLearning):
        def act(self):
            return 0.5 * QLearning.act(self)

    outcomes = [1, 3, 1, 0, 1]
    assert shown(Timid(), outcomes)[1] == [0.5 * x for x in shown(QLearning(), outcomes)[1]]

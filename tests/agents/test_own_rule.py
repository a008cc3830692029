import pickle
from dataclasses import FrozenInstanceError, dataclass
from random import random

import numpy as np
import pytest

from axelrod_ewa import Agent, simulate, sweep
from tests.agents.playing import shown

BIAS = 0.0


def squashed(lead):
    return 1 / (1 + np.exp(-lead - BIAS))


class Tally(Agent):
    """Uses each thing that the protocol offers."""

    sharpness: float = 1
    start: tuple = (0.0, 0.0)

    constants = ("payoffs",)

    def setup(self, match):
        self.payoffs, self.totals = match.payoffs, np.array(self.start, float)
        self.turns, self.was_crossed, self.draw = 0, False, 0.0

    def act(self):
        return squashed(self.lead())

    def lead(self):
        return self.sharpness * (self.totals[0] - self.totals[1]) / (1 + self.turns)

    def observe(self, own, other):
        self.totals = 0.5 * self.totals + self.payoffs[:, other]
        self.turns += 1
        self.was_crossed |= other == 1
        self.draw = self.random()


def test_compiled_methods_do_what_they_do_in_python():
    outcomes = [0, 1, 3, 2, 2, 0]
    seated, chances = shown(Tally(2, [1, 0]), outcomes, "3,0,5,1,2,7,-1,0.5", seat=1)
    plain = shown(Tally(2, [1, 0]), [], "3,0,5,1,2,7,-1,0.5", seat=1)[0].state()
    assert plain.payoffs.tolist() == [[2, -1], [7, 0.5]]
    expected = [plain.act()]
    for outcome in outcomes:
        plain.observe(*divmod(outcome, 2))
        expected.append(plain.act())
    assert chances == expected
    compiled = seated.state()
    assert (compiled.turns, compiled.was_crossed, compiled.draw) == (6, True, plain.draw)
    assert 0 < plain.draw < 1
    assert pickle.loads(pickle.dumps(seated)) == seated != shown(Tally(2, [1, 0]), [])[0]


def test_a_changed_global_is_not_served_by_old_code(monkeypatch):
    agent = rule(act=lambda self: squashed(0.0))
    assert shown(agent, [])[1] == [0.5]
    monkeypatch.setitem(globals(), "BIAS", 100.0)
    assert shown(agent, [])[1] == [1]


def test_parameters_are_checked_frozen_and_swept():
    assert Tally(1, [0, 0]) == Tally()
    assert repr(Tally(3)) == "Tally(sharpness=3)"
    with pytest.raises(FrozenInstanceError):
        Tally().sharpness = 2
    with pytest.raises(TypeError, match="sharpness must be a number"):
        Tally("keen")
    grid = {"sharpness": [0, 1000]}
    frame = sweep(simulate, grid, game="axelrod", rule=Tally(), pairs=200, turns=50, seed=1)
    assert frame.query("measure == 'row_cooperation'")["mean"].tolist() == pytest.approx(
        [0.5, 0.01], abs=0.02
    )


def test_the_habit_of_a_dataclass_does_no_harm():
    @dataclass
    class Coin(Agent):
        chance: float = 0.5

        def act(self):
            return self.chance

    assert shown(Coin(0.25), [0])[1] == [0.25, 0.25]
    assert hash(Coin(1)) == hash(Coin(1.0))


def test_by_default_the_attributes_that_change_are_watched():
    course = simulate("axelrod", Tally(), "All-D", pairs=2, turns=3, seed=1).over_time(pair=1)
    assert set(course.quantity) == {"totals", "turns", "was_crossed", "draw"}
    assert course.query("quantity == 'totals' and label == '1'").value.tolist() == [0, 1, 1.5, 1.75]


def rule(**methods):
    def setup(self, match):
        self.count, self.values = 0, np.zeros(2)

    return type("Mine", (Agent,), {"setup": setup, "act": lambda self: 0.5, **methods})()


def rounds(self, own, other):
    self.count += 0.5


def overruns(self, own, other):
    self.count += 1
    self.values[self.count // 40] = 1


def replaces(self, own, other):
    self.values = np.array([own, other])


def keeps_a_list(self, match):
    self.history = []


MISTAKES = {
    "needs a method act": {"act": Agent.act},
    "no attribute 'valeus'": {"act": lambda self: self.valeus[0]},
    "must always return a float": {"act": lambda self: None},
    "1.0 for C and 0.0 for D": {"act": lambda self: self.count},
    "fill it instead": {"observe": replaces},
    "from 0 to 1, not 2": {"act": lambda self: 2.0},
    "from 0 to 1, not nan": {"act": lambda self: self.values[0] / self.values[1]},
    "stores a fraction in self.count": {"observe": rounds},
    "index 2 is out of bounds": {"observe": overruns},
    r"call self\.random": {"act": lambda self: np.random.random()},  # noqa: NPY002
    "no seed would fix": {"act": lambda self: random()},
    r"must take \(self, own, other\)": {"observe": lambda self, outcome: None},
    r"self.history = \[\], but state must be": {"setup": keeps_a_list},
    r"line \d+ of .*test_own_rule.py, cannot call dir": {"act": lambda self: len(dir(self)) * 0},
    "must not define __init__": {"__init__": lambda self: None},
    "parameter called noise": {"__annotations__": {"noise": float}},
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_gets_an_error_that_names_it(message):
    with pytest.raises((AttributeError, IndexError, TypeError, ValueError), match=message):
        simulate("axelrod", "All-C", rule(**MISTAKES[message]), pairs=3, turns=100)

"""Classes as people write them, in whole tournaments beside Axelrod's."""

import ast
import enum
import functools
import itertools
import linecache
import random
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass

import axelrod as axl
import numpy as np
import pytest
from axelrod import strategy_transformers as transformers

import axelrod_ewa as ewa
from tests.bridge.translation.replaying import module_of
from tests.oracles.axelrod_tournament import differences, play_both

C, D = axl.Action.C, axl.Action.D
Round = namedtuple("Round", "own other")


class Chancy(axl.Player):
    classifier = axl.Random.classifier

    def __repr__(self):
        return type(self).__name__


def scoring(strategy):
    @functools.wraps(strategy)
    def wrapper(self, opponent):
        if self.history:
            last = self.history[-1], opponent.history[-1]
            self._score += self.match_attributes["game"].score(last)[0]
        return strategy(self, opponent)

    return wrapper


class Envious(Chancy):
    """It reads the score of its own kind, which the column has yet to bring up to date."""

    def __init__(self):
        super().__init__()
        self._score = 0

    @property
    def score(self):
        return self._score

    @scoring
    def strategy(self, opponent):
        if not isinstance(opponent, Envious):
            opponent.score = opponent.score + 2 if self.history else 0
        return D if opponent.score > self.score else self._random.random_choice(0.8)


class Snob(Chancy):
    def strategy(self, opponent):
        if type(opponent) is axl.Cooperator or "Tit" in opponent.name:
            return D
        return C if opponent.classifier["stochastic"] or len(str(opponent)) % 2 else D


class Nosy(Chancy):
    def strategy(self, opponent):
        return D if getattr(opponent, "grudges", 0) % 3 == 1 else C


class Grudging(Chancy):
    """A class attribute as a starting value, which no reset restores."""

    grudges = 0

    def strategy(self, opponent):
        self.grudges += opponent.history[-1:] == [D]
        return D if self.grudges % 5 > 2 else C


class Diarist(Chancy):
    def strategy(self, opponent):
        if not hasattr(self, "diary"):
            self.diary = []
        if opponent.history:
            self.diary.append(Round(self.history[-1], opponent.history[-1])[1])
        return Counter(self.diary[-25:]).most_common(1)[0][0] if self.diary else C


class Mood(enum.Enum):
    CALM, CROSS = 1, 2


@dataclass
class Ledger:
    owed: int = 0

    def settle(self):
        self.owed = max(0, self.owed - 1)
        return self.owed > 0


class Moody(Chancy):
    def __init__(self, patience=2):
        super().__init__()
        self.__patience, self.mood, self.ledger = patience, Mood.CALM, Ledger()
        self.reply, self.beat = self.kindly, itertools.cycle([C, C, D])

    def kindly(self, opponent):
        return next(self.beat)

    def crossly(self, opponent):
        return D if self.ledger.settle() else opponent.history[-1]

    def strategy(self, opponent):
        def runs():
            for one, other in itertools.pairwise(opponent.history[-6:]):
                if one == other == D:
                    yield 1

        if self.mood is Mood.CALM and sum(runs()) >= self.__patience:
            self.mood, self.reply, self.ledger.owed = Mood.CROSS, self.crossly, 4
        return self.reply(opponent)


class Learner(Chancy):
    def __init__(self):
        super().__init__()
        self.values, self.last = {}, None

    def strategy(self, opponent):
        state = str(opponent.history[-2:]), len(self.history) % 2
        values = self.values.setdefault(state, {C: 0.0, D: 0.0})
        if self.last:
            earned = self.match_attributes["game"].scores[self.history[-1], opponent.history[-1]]
            old = self.values[self.last]
            old[self.history[-1]] += 0.3 * (
                earned[0] + 0.5 * max(values.values()) - old[self.history[-1]]
            )
        self.last = state
        return self._random.random_choice(1 / (1 + np.exp(values[D] - values[C])))


class Delegator(Chancy):
    def __init__(self):
        super().__init__()
        self.helpers = [axl.Grudger(), axl.TitFor2Tats()]

    def strategy(self, opponent):
        remaining = self.match_attributes["length"] - len(self.history)
        return D if remaining < 3 else self.helpers[len(self.history) // 4 % 2].strategy(opponent)


class Doubler(Chancy):
    """Its number outgrows a float's exact range, so its matches are played again in Python."""

    def __init__(self):
        super().__init__()
        self.number = 1

    def strategy(self, opponent):
        self.number = self.number * 1021 + opponent.defections
        return D if self.number % 7 < 3 else C


class Tallier(Chancy):
    def __init__(self, depth=2):
        super().__init__()
        self.classifier["memory_depth"] = depth
        self.tally, self.is_deep = defaultdict(lambda: depth), lambda: len(self.history) > depth

    def strategy(self, opponent):
        self.tally[opponent.defections % 3] += 1
        return D if self.is_deep() and self.tally[1] % 2 and self._random.random() > 0.3 else C


COMPILED = [Tallier, Envious, Snob, Nosy, Grudging, Diarist, Moody, Learner, Delegator, Doubler]
COMPILED += [transformers.DualTransformer()(transformers.NoisyTransformer(0.1)(Moody))]
OTHERS = [axl.Cooperator, axl.TitForTat, axl.RiskyQLearner, ewa.EWALite]


@pytest.mark.parametrize(
    "match",
    [{"turns": 24, "noise": 0.1}, {"prob_end": 0.1, "game": axl.Game(3.5, 0, 5.25, 1)}],
    ids=["noise", "prob_end"],
)
def test_ordinary_classes_compile_and_give_axelrods_results(match):
    players = [kind() for kind in COMPILED + OTHERS]
    ours, theirs = play_both(players, repetitions=3, seed=1, **match)
    assert differences(ours, theirs) == []
    ((name, reason),) = ours.not_compiled.items()
    line = Doubler.strategy.__code__.co_firstlineno + 1
    assert (name, reason.partition(": ")[0]) == (str(Doubler()), f"{__file__}, line {line}")


class Steady(axl.Player):
    name, turns = "Steady", 0

    def strategy(self, opponent):
        self.turns += 1
        return D if self.turns % 4 == 0 else C


@pytest.mark.parametrize("match", [{"turns": 6}, {"prob_end": 0.2}, {"turns": 6, "noise": 1}])
def test_what_outlives_a_reset_shows_just_when_axelrod_plays_again(match, tmp_path):
    players = [Steady(), axl.TitForTat(), axl.Random(0.99)]
    ours = ewa.Tournament(players, seed=2, **match).play(filename=tmp_path / "moves.csv")
    assert (
        differences(ours, axl.Tournament(players, seed=2, **match).play(progress_bar=False)) == []
    )


def test_in_a_moran_process_and_in_simulations():
    players = [Envious(), Envious(), Grudging(), Doubler(), axl.TitForTat()]
    ours, theirs = (kind(players, turns=9, seed=1) for kind in (ewa.MoranProcess, axl.MoranProcess))
    assert ours.play() == theirs.play()
    for pair in (Doubler(), axl.Alternator()), (Nosy(), Grudging()), (axl.Cooperator(), Snob()):
        match = axl.Match([each.clone() for each in pair], turns=20, seed=1)
        match.play()
        run = ewa.simulate("axelrod", *pair, turns=20, pairs=2)
        assert run.final_payoffs(20).tolist() == [pytest.approx(match.final_score_per_turn())] * 2


def test_an_error_is_pythons_own():
    class Hasty(axl.Player):
        def strategy(self, opponent):
            return C if len(self.history) < 5 else opponent.history[-len(self.history) / 2 :][0]

    assert ewa.Tournament([Hasty(), axl.Grudger()], turns=5).play().not_compiled == {}
    with pytest.raises(TypeError, match="slice indices"):
        ewa.Tournament([Hasty(), axl.Grudger()], turns=6).play()


def test_a_set_up_that_draws_is_sampled():
    class Fickle(axl.Player):
        def __init__(self):
            super().__init__()
            self.move = C if random.random() < 0.9 else D

        def strategy(self, opponent):
            return self.move

    result = ewa.Tournament([Fickle(), axl.Cooperator()], turns=1, repetitions=100, seed=1).play()
    assert set(result.payoffs[0][1]) == {3, 5}


def test_a_class_that_reads_what_another_entry_changes_stays_with_it():
    notes, tariffs = [], {C: 1}

    class Master(axl.Player):
        name, signal = "Master", C

        def strategy(self, opponent):
            Master.signal = D if len(self.history) % 3 else C
            notes.append(tariffs[C])
            return C

    class Follower(axl.Player):
        name = "Follower"

        def strategy(self, opponent):
            return Master.signal

    class Reader(axl.Player):
        name = "Reader"

        def strategy(self, opponent):
            return D if len(notes) % 2 else C

    class Bystander(axl.Player):
        name = "Bystander"

        def strategy(self, opponent):
            return C if tariffs[C] else D

    players, results = [Master(), Follower(), Reader(), Bystander()], []
    for kind in ewa.Tournament, axl.Tournament:
        notes.clear()
        each = kind(players, turns=6, repetitions=1, edges=[(0, 1), (0, 2), (0, 3)])
        results.append(each.play(progress_bar=False))
    assert results[0].scores == results[1].scores
    assert list(results[0].not_compiled) == ["Master", "Follower", "Reader"]


SOURCE = """\
import axelrod as axl
SETTINGS = {"after": 1}

class Mine(axl.Player):
    def strategy(self, opponent):
        return axl.Action.D if len(self.history) >= SETTINGS["after"] else axl.Action.C
"""


def played(kind):
    result = ewa.Tournament([kind(), axl.Cooperator()], turns=4, repetitions=1).play()
    return result.scores[0][0], list(result.not_compiled.values())


def test_a_program_follows_its_globals_and_never_an_edited_file(tmp_path):
    module = module_of(SOURCE, tmp_path, "edited")
    assert played(module.Mine) == (18, [])
    module.SETTINGS["after"] = 3
    assert played(module.Mine) == (14, [])

    stale = module_of(SOURCE.replace(">=", ">"), tmp_path, "stale")
    (tmp_path / "stale.py").write_text(SOURCE)
    score, (reason,) = played(stale.Mine)
    assert (score, "has changed since it was loaded" in reason) == (16, True)


def test_a_notebooks_class_compiles(monkeypatch):
    """IPython compiles each statement of a cell alone, and leaves the text with ``linecache``."""
    cell, scope = "/nowhere/ipykernel_1/42.py", {"__name__": "__main__"}
    source = SOURCE.replace("len(self.history)", "math.floor(len(self.history))") + "import math\n"
    monkeypatch.setitem(linecache.cache, cell, (len(source), None, source.splitlines(True), cell))
    for statement in ast.parse(source).body:
        exec(compile(ast.Module([statement], []), cell, "exec"), scope)
    assert played(scope["Mine"]) == (18, [])

"""What outlasts a turn or a match: resets, shared objects, and values that change between jobs."""

import enum
import os
from heapq import heappush as push

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa
from tests.oracles.axelrod_tournament import differences, play_both

C, D = axl.Action.C, axl.Action.D


def player(name, strategy, **members):
    return type(name, (axl.Player,), {"name": name, "strategy": strategy, **members})()


class Burnt(axl.Player):
    name, is_burnt = "Burnt", False

    def reset(self):
        self.is_burnt = len(self.history) > 5
        super().reset()

    def strategy(self, opponent):
        return D if self.is_burnt else C


class CountsResets(axl.Player):
    name, resets = "Counts resets", 0

    def reset(self):
        self.resets += 1
        super().reset()

    def strategy(self, opponent):
        return D if self.resets % 2 else C


class Remembers(axl.Player):
    name, last = "Remembers", C
    first = C

    def reset(self):
        self.first = D if self.last is D else C
        super().reset()

    def strategy(self, opponent):
        move, self.last = self.first, D
        return move


class Peeks(axl.Player):
    name = "Peeks"

    def strategy(self, opponent):
        return D if getattr(opponent, "turns_seen", 0) > 5 else C


class Shows(axl.Player):
    name = "Shows"

    def strategy(self, opponent):
        if self.history:
            self.turns_seen = len(self.history)
        return C


@pytest.mark.parametrize(
    "kinds",
    [
        (Burnt, axl.TitForTat),
        (Remembers, axl.TitForTat),
        (CountsResets, axl.Cooperator),
        (Peeks, Shows),
    ],
)
def test_one_match_affects_the_next_as_in_axelrod(kinds):
    players, match = [kind() for kind in kinds], {"turns": 9, "noise": 0.1, "seed": 1}
    assert differences(*play_both(players, repetitions=3, **match)) == []
    runs = [
        run([kind() for kind in kinds * 2], **match) for run in (ewa.MoranProcess, axl.MoranProcess)
    ]
    assert next(runs[0]).score_history == next(runs[1]).score_history


class Board:
    flag, seen = False, []


def raise_flag(board):
    board.flag = True


def sightings():
    return Board.seen


def through_helper(self, opponent):
    raise_flag(Board)
    return C


def through_getter(self, opponent):
    sightings().append(1)
    return C


def through_pair(self, opponent):
    seen, item = Board.seen, 1
    seen.append(item)
    return C


def through_library(self, opponent):
    push(Board.seen, 1)
    return C


def through_anything(self, opponent):
    list.append(min([Board.seen], key=len), 1)
    return C


def through_default(self, opponent, seen=Board.seen):
    seen.append(1)
    return C


def after_asking(self, opponent):
    if isinstance(opponent, axl.Defector):
        Board.flag = True
    return C


class ReadsInPlay(axl.Player):
    def strategy(self, opponent):
        return D if Board.flag or Board.seen else C


class ReadsInSetUp(axl.Player):
    def __init__(self):
        super().__init__()
        self.move = D if Board.flag or Board.seen else C

    def strategy(self, opponent):
        return self.move


@pytest.mark.parametrize("reader", [ReadsInPlay, ReadsInSetUp])
@pytest.mark.parametrize(
    "writer",
    [
        through_helper,
        through_getter,
        through_pair,
        through_library,
        through_anything,
        through_default,
        after_asking,
    ],
)
def test_a_reader_sees_what_an_earlier_match_wrote(reader, writer):
    scores = []
    for kind in ewa.Tournament, axl.Tournament:
        Board.flag, Board.seen[:] = False, []
        players = [player("Writer", writer), axl.Defector(), reader(), axl.Cooperator()]
        each = kind(players, turns=3, repetitions=1, edges=[(0, 1), (2, 3)])
        scores.append(each.play(progress_bar=False).scores)
    assert scores[0] == scores[1]
    assert scores[0][2] == [15]


class Payoff:
    T = 5


WORD = "C"


class Mood(enum.Enum):
    CALM, PATIENT = 0, [2]

    def __str__(self):
        return WORD


@pytest.mark.parametrize(
    "strategy",
    [
        lambda self, other: C if Payoff.T > 4 else D,
        lambda self, other: C if str(Mood.CALM) == "C" else D,
        lambda self, other: C if Mood.PATIENT.value[-1] == 2 else D,
    ],
)
def test_a_value_that_changes_between_jobs_is_read_again(strategy, monkeypatch):
    players = [player("Mine", strategy), axl.Cooperator()]
    assert ewa.Tournament(players, turns=1, repetitions=1).play().scores[0] == [3]
    monkeypatch.setattr(Payoff, "T", 3)
    monkeypatch.setitem(globals(), "WORD", "D")
    Mood.PATIENT.value.append(3)
    scores = ewa.Tournament(players, turns=1, repetitions=1).play().scores
    Mood.PATIENT.value.pop()
    assert scores[0] == [5]


def test_a_class_may_share_a_name_with_an_array_or_a_result(monkeypatch):
    monkeypatch.setitem(globals(), "weights", axl.Tournament([axl.Random()], turns=1, seed=1))
    weights.result = np.random.RandomState, np.random.RandomState(1).rand  # noqa: F821
    mine = player(
        "Mine", lambda self, other: [C][self.weights[os.getpid() * 0]], weights=np.arange(2)
    )
    assert differences(*play_both([mine, axl.Grudger()], turns=2)) == []


def test_a_fixed_seed_is_no_chance():
    def set_seed(self, seed=None):
        axl.Player.set_seed(self, 42)

    mine = player(
        "Mine", axl.Random.strategy, set_seed=set_seed, classifier=axl.Random.classifier, p=0.3
    )
    with pytest.raises(ValueError, match="same numbers in every match"):
        ewa.expected_payoffs(mine, "All-C", turns=6)


@pytest.mark.parametrize(
    "strategy",
    [
        lambda self, other: C if len(self.history) < 99 else Mood.size,
        lambda self, other: C if len(self.history) < 99 else "{".format(other.defections),  # noqa: F521
        lambda self, other: C if len(self.history) < 99 else axl.Game(colour=1),
    ],
)
def test_an_error_in_a_line_that_is_never_reached_does_no_harm(strategy):
    assert differences(*play_both([player("Mine", strategy), axl.Grudger()], turns=5)) == []


class BlackBox(axl.Player):
    def __init__(self):
        super().__init__()
        self.cycle, self.step = [0], self.advance

    def advance(self):
        self.cycle[0] = (self.cycle[0] + 1 + 0 * os.getpid()) % 3

    def strategy(self, opponent):
        self.step()
        return D if self.cycle[0] and isinstance(opponent.history, axl.History) else C


def test_a_black_box_may_hold_itself_but_nothing_twice():
    class Bound(BlackBox):
        compilable = True

    class Aliased(BlackBox):
        compilable = True

        def __init__(self):
            super().__init__()
            self.same = self.cycle

    assert ewa.Machine.from_player(Bound()).respond("CCCCC") == "DDCDDC"
    with pytest.raises(ValueError, match=r"line \d+: .* share an object"):
        ewa.Machine.from_player(Aliased())


def test_a_black_box_with_chance_of_its_own_has_no_table():
    def strategy(self, opponent):
        return D if np.random.default_rng().random() < 0.001 else C

    with pytest.raises(ValueError, match="default_rng"):
        ewa.expected_payoffs(player("Mine", strategy, compilable=True), "TFT", turns=9)


@pytest.mark.parametrize(
    "strategy",
    [
        lambda self, other: D if self._random.random() > 0.25 else C,
        lambda self, other: C if self._random.random() <= 0.25 else D,
    ],
)
def test_a_draw_has_a_table_however_it_is_compared(strategy):
    mine = player("Mine", strategy, classifier=axl.Random.classifier)
    assert ewa.expected_payoffs(mine, "All-C", turns=9) == pytest.approx((4.5, 0.75))
    assert differences(*play_both([mine, axl.Grudger()], turns=9, seed=1)) == []


class KeepsItsFirstOpponent(axl.Player):
    first = None

    def strategy(self, opponent):
        if self.first is None:
            self.first = opponent
        return D if self.first.defections > 2 else C


def test_a_kept_opponent_is_the_live_one_in_matches_of_random_length():
    players = [KeepsItsFirstOpponent(), axl.Alternator()]
    assert differences(*play_both(players, prob_end=0.08, repetitions=9, seed=3)) == []


class KeepsItsHistory(axl.Player):
    def __init__(self):
        super().__init__()
        history = self.history
        self.played = lambda: len(history)

    def strategy(self, opponent):
        return D if self.played() > 3 else C


class KeepsItsNamespace(axl.Player):
    def __init__(self):
        super().__init__()
        self.turn, self.everything = 0, vars(self)

    def strategy(self, opponent):
        self.turn += 1
        return D if self.everything["turn"] > 3 else C


class KeepsTheCoplays(axl.Player):
    def __init__(self):
        super().__init__()
        self.theirs = None

    def strategy(self, opponent):
        if not self.history:
            self.theirs = self.history.coplays
        return D if D in self.theirs else C


class AddsRowsToAList(axl.Player):
    def __init__(self):
        super().__init__()
        self.total, self.payoffs = [0, 0], np.array([[3, 5], [0, 1]])

    def strategy(self, opponent):
        if opponent.history:
            self.total += self.payoffs[opponent.history[-1].value]
        return D if self.total[1] > self.total[0] else C


class AddsAnythingToAList(AddsRowsToAList):
    def strategy(self, opponent):
        self.extra = [] if len(self.history) % 5 < 4 else self.payoffs[0]
        total = [0, 0]
        total += self.extra
        return D if total[1] > total[0] else C


@pytest.mark.parametrize(
    "kind",
    [KeepsItsHistory, KeepsItsNamespace, KeepsTheCoplays, AddsRowsToAList, AddsAnythingToAList],
)
def test_what_changes_under_another_name_or_type_is_followed(kind):
    players = [kind(), axl.Alternator(), axl.Cooperator()]
    assert differences(*play_both(players, turns=12, repetitions=1)) == []

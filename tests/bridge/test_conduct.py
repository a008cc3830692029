"""What reading a player's code makes certain."""

import copy
import random
from operator import attrgetter

import axelrod as axl
import pytest
from axelrod import strategy_transformers as transformers

import axelrod_ewa as ewa
from axelrod_ewa.bridge.conduct import verdicts

C, D = axl.Action.C, axl.Action.D
LOG = []


def mine(strategy, base=axl.Player, **members):
    return type("Mine", (base,), {"strategy": strategy, **members})()


def last_move(player):
    return player.history[-1] if player.history else C


def name_of(player):
    return player.name


def passing_on(function):
    return lambda self, rival: function(self, rival)


class Layered(axl.Adaptive):
    def reset(self):
        super().reset()
        self.seen = []

    def strategy(self, opponent):
        LOG.append(self.helper(2, rival=opponent))
        return super().strategy(opponent)

    @staticmethod
    def helper(turns, rival):
        return [last_move(rival) for _ in range(turns) if rival.state_distribution[C, C]]


class Nosy(Layered):
    def score_last_round(self, opponent):
        self.rival = opponent


def adds_to_an_alias(self, opponent):
    moves = opponent.history
    moves.append(D, D)


def rebinds_its_helper(self, opponent):
    last_move = name_of
    return last_move(opponent)


@pytest.mark.parametrize(
    "player",
    [
        Layered(),
        mine(passing_on(lambda self, other: random.choice([last_move(other), D]))),
        mine(staticmethod(lambda other: axl.Action.D if other.defections else C)),
        mine(lambda self, other: axl.Grudger().strategy(other)),
        transformers.DualTransformer()(transformers.NoisyTransformer(0.1)(Layered))(),
    ],
)
def test_a_reader_of_histories_is_known_through_its_helpers(player):
    assert verdicts.runs_users_code(player)
    assert verdicts.shows_usual_history(player)
    assert verdicts.reads_only_history(player)


@pytest.mark.parametrize(
    "player",
    [
        Nosy(),
        axl.MetaMajority([Nosy, axl.Grudger]),
        transformers.FlipTransformer()(Nosy)(),
        axl.Darwin(),
        mine(passing_on(lambda self, other: name_of(other))),
        mine(rebinds_its_helper),
        mine(lambda self, other: LOG.append(other)),
        mine(lambda self, other: copy.copy(other)),
        mine(lambda self, other: locals()),
        mine(lambda *players: players[1].history),
        mine(eval("lambda self, other: C")),
        mine(adds_to_an_alias),
    ],
)
def test_any_other_use_of_the_opponent_is_found(player):
    assert not verdicts.reads_only_history(player)


@pytest.mark.parametrize(
    "player",
    [
        mine(axl.Cooperator.strategy, defections=0),
        mine(axl.Cooperator.strategy, history=property(attrgetter("moves"))),
        mine(axl.Cooperator.strategy, update_history=lambda self, play, coplay: None),
        mine(axl.Cooperator.strategy, reset=lambda self: None),
        mine(adds_to_an_alias),
        mine(lambda self, other: self.reset()),
        mine(lambda self, other: self.history._plays.pop()),
        mine(lambda self, other: self.history.coplays.pop()),
        mine(lambda self, other: self.state_distribution.clear()),
        mine(lambda self, other: getattr(self.history, "res" + other.name)()),
    ],
)
def test_an_unusual_history_is_found(player):
    assert not verdicts.shows_usual_history(player)


def test_no_built_in_is_taken_for_a_users_code(monkeypatch):
    kinds = [each for each in axl.all_strategies if not issubclass(each, axl.MetaPlayer)]
    players = [kind() for kind in (*kinds, axl.MetaWinner)]
    assert [each.name for each in players if verdicts.runs_users_code(each)] == []
    assert all(map(verdicts.shows_usual_history, players))
    assert verdicts.runs_users_code(axl.SequencePlayer(random.random))
    monkeypatch.setattr(axl.strategies[0], "helper", name_of, raising=False)
    assert verdicts.runs_users_code(axl.strategies[0]())


class Patient(axl.Player):
    patience = 2

    def strategy(self, opponent):
        self.has_played = True
        return axl.Action.D if opponent.defections > self.patience else axl.Action.C


@pytest.mark.parametrize("setting", ["patience", "has_played", "strategy"])
@pytest.mark.parametrize(
    "job",
    [
        lambda player: ewa.expected_payoffs(player, "All-D", turns=10),
        lambda player: ewa.simulate("axelrod", player, "All-D", pairs=1, turns=10),
        lambda player: ewa.MoranProcess([player, "All-D"], turns=10),
        ewa.Machine.from_player,
    ],
)
def test_a_setting_that_a_clone_would_lose_is_refused(job, setting):
    player = Patient()
    setattr(player, setting, 7)
    with pytest.raises(ewa.InputError, match=f"its {setting} set after it was made"):
        job(player)


def test_a_name_and_what_a_match_has_left_are_no_settings():
    player = Patient()
    player.name = "Job"
    axl.Match((player, axl.Defector()), turns=3).play()
    assert ewa.expected_payoffs(player, "All-D", turns=10) == pytest.approx((0.7, 2.2))

"""``fit`` for agents other than EWA."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pickle import dumps, loads
from typing import ClassVar

import numpy as np
import pytest

from axelrod_ewa import Agent, MatchAttributes, QLearning, fit, simulate, strategy_frequencies
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.lab.estimation.derivative_free import maximise
from axelrod_ewa.lab.estimation.replay import Replay
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.native.streams import streams
from tests.oracles.lab import agent_likelihood

GAME = as_payoffs("prisoners-dilemma")
QUIET = {"seed": 1, "workers": 1, "progress_bar": False}


class Trust(Agent):
    """Follows the partner's recent moves, and regains half of its trust between supergames."""

    memory: float = 0.5
    estimated: ClassVar = {"memory": (0, 1)}

    def setup(self, match):
        self.trust = 1.0

    def act(self):
        return self.trust

    def observe(self, own, other):
        self.trust = self.memory * self.trust + (1 - self.memory) * (other == 0)

    def finish(self):
        self.trust = (1 + self.trust) / 2


class Moody(Agent):
    """Draws a mood for each supergame, or keeps the last."""

    change: float = 0.5
    estimated: ClassVar = {"change": (0, 1)}

    def setup(self, match):
        self.is_kind = True

    def reset(self):
        if self.random() < self.change:
            self.is_kind = not self.is_kind

    def act(self):
        return 0.9 if self.is_kind else 0.2


def subjects(rule, pairs, supergames, tremble=0.05):
    """Noise whose flips are taken as meant is a tremble."""
    plays = simulate(GAME, rule, pairs=pairs, supergames=supergames, noise=tremble, **QUIET)
    return plays.to_plays().assign(action=lambda plays: plays.executed)


def replayed(plays, agent, particles=1):
    histories = as_histories(plays)
    everyone = np.arange(histories.subject[-1] + 1)
    replay, own_streams = Replay(histories, agent, GAME, 0), streams(0, 0, len(everyone))
    moves = np.column_stack([histories.action, histories.executed, histories.other_action])
    by_subject = [
        np.split(moves[own], np.flatnonzero(histories.period[own] == 0)[1:])
        for own in histories.subject == everyone[:, None]
    ]
    return replay.by_subject(everyone, {"tremble": 0.1}, particles, own_streams), by_subject


@pytest.mark.parametrize("agent", [QLearning(memory=2), Trust(0.7)], ids=str)
@pytest.mark.parametrize("is_lagged", [False, True])
def test_the_likelihood_against_the_agent_in_python(agent, is_lagged):
    plays = simulate(GAME, 0.5, pairs=2, supergames=[9, 1, 400], noise=0.2, **QUIET).to_plays()
    if is_lagged:
        plays.loc[plays.period.shift(-1, fill_value=1) == 1, ["executed", "other_action"]] = None
    ours, by_subject = replayed(plays, agent)
    plain = [agent_likelihood(agent, MatchAttributes(GAME), each, 0.1) for each in by_subject]
    assert ours == pytest.approx(np.log(plain))


def test_particles_sum_over_an_agents_own_draws():
    agent = Moody(0.3)
    ours, by_subject = replayed(subjects(agent, 2, [4] * 5), agent, 20_000)
    for estimate, moves in zip(ours, by_subject, strict=True):
        exact = sum(
            math.prod(0.7 if draw else 0.3 for draw in draws)
            * agent_likelihood(agent, MatchAttributes(GAME), moves, 0.1, iter(draws).__next__)
            for draws in itertools.product((0, 1), repeat=5)
        )
        assert estimate == pytest.approx(math.log(exact), abs=0.08)


def assert_recovered(result, name, truth):
    for parameter, row in result.estimates.loc[name].iterrows():
        assert abs(row.estimate - truth[parameter]) < row.high - row.low < truth[parameter]


def test_a_users_rule_is_recovered_and_beats_its_rivals():
    plays = subjects(Trust(0.7), 12, [6] * 8)
    result = fit(plays, [Trust(), "TFT", "actions"], GAME, folds=2, **QUIET)
    assert_recovered(result, "Trust", {"memory": 0.7, "tremble": 0.05})
    assert result.rule == Trust(result.parameters["memory"])
    assert result.scores.behind.iloc[1] > 3 * result.scores.behind_error.iloc[1]
    alone = strategy_frequencies(plays, ["TFT"]).log_likelihood
    assert result.scores.log_likelihood["TFT"] == pytest.approx(alone, abs=1e-3)


def test_q_learning_is_recovered_though_its_likelihood_has_steps():
    truth = QLearning(learning_rate=0.3, exploration=0)
    hold = ["discount", "exploration", "exploration_decay"]
    guess = replace(truth, learning_rate=0.9)
    result = fit(subjects(truth, 10, [15] * 4), guess, GAME, hold=hold, folds=2, **QUIET)
    assert result.parameters == pytest.approx({"learning_rate": 0.3, "tremble": 0.05}, abs=0.03)


def test_an_agent_that_draws_is_recovered():
    plays = subjects(Moody(0.3), 10, [4] * 6, tremble=0)
    result = fit(plays, Moody(), GAME, folds=2, particles=16, **QUIET)
    assert result.parameters["change"] == pytest.approx(0.3, abs=0.17)
    assert not result.scores.exact.item()


class Travelling(ThreadPoolExecutor):
    """Sends work as another process would get it, and counts it."""

    sent = 0

    def submit(self, *job):
        self.sent += 1
        return super().submit(*loads(dumps(job)))


def test_resumes_on_an_executor_with_the_same_result(tmp_path):
    plays, rules = subjects("TFT", 10, [5] * 2), ["TFT", "actions"]
    plain = fit(plays, rules, GAME, folds=2, **QUIET)
    options = {"folds": 2, "checkpoint": tmp_path, **QUIET}
    with Travelling(2) as first, Travelling(2) as second:
        fit(plays, rules, GAME, executor=first, **options)
        (tmp_path / "intervals/chunk-1.npz").unlink()
        resumed = fit(plays, rules, GAME, executor=second, **options)
    assert (first.sent, second.sent) == (13, 1)
    assert resumed.estimates.equals(plain.estimates)
    assert resumed.scores.equals(plain.scores)
    for change, message in [
        ((plays, {"TFT": "GRIM", "actions": "actions"}, GAME), "rules was"),
        ((plays.assign(action="C"), rules, GAME), "plays was"),
        ((plays.drop(columns="payoff"), rules, "chicken"), "games was"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(*change, **options)


@pytest.mark.parametrize(
    ("estimated", "message"),
    [
        (["discount"], "must be a dict"),
        ({"memory": (1, 3)}, "not one of its float parameters"),
        ({"discount": 1}, "a pair"),
        ({"discount": (0.9, 0.1)}, "upper bound of discount"),
        ({"discount": (-math.inf, 0)}, "lower bound of discount"),
        ({"discount": (0, 2)}, "discount must be a number from 0"),
    ],
)
def test_bad_bounds(estimated, message):
    kind = type("Bad", (QLearning,), {"estimated": estimated, "__annotations__": {}})
    with pytest.raises((TypeError, ValueError), match=message):
        fit(subjects("TFT", 2, [2]), kind(), GAME)


def test_an_agents_failure_is_its_own_error():
    kind = type("Wild", (Trust,), {"estimated": {"memory": (0, 3)}, "__annotations__": {}})
    with pytest.raises(ValueError, match="must return a chance of C"):
        fit(subjects(0.5, 2, [9]), kind(), GAME, **QUIET)


def test_a_derivative_free_search_finds_the_coin_toss_beside_a_spike():
    def by_unit(point):
        return np.array([0 if point[1] == 0.5 else 5 if point[0] == 1 else -100])

    box, random = np.array([[0.9, 0.9], [0, 0.5]]), np.random.default_rng(0)
    assert list(maximise(by_unit, np.array([1.0, 0]), np.full(2, 1e-3), box, random)) == [0.9, 0.5]

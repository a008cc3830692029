"""The filter against the sum over every sequence of hidden machines."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.simulated_plays import simulated_table
from axelrod_ewa import LearningRule, read_plays
from axelrod_ewa.games import as_payoffs
from axelrod_ewa.lab.estimation.likelihood import Likelihood
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.native.streams import streams
from tests.generators import games, machines
from tests.oracles.lab import learning_log_likelihood

GAME = as_payoffs("prisoners-dilemma")
FIRST = np.array([0])


def frame(supergames):
    rows = [
        (1, number, period, *moves)
        for number, supergame in enumerate(supergames)
        for period, moves in enumerate(supergame)
    ]
    columns = ["subject", "supergame", "period", "action", "executed", "other_action"]
    return read_plays(pd.DataFrame(rows, columns=columns), cooperate=0, defect=1)


def random_moves(seed, *lengths):
    random = np.random.default_rng(seed)
    return [random.integers(2, size=(length, 3)) for length in lengths]


@settings(max_examples=30)
@given(
    st.builds(
        LearningRule,
        machines=st.lists(machines(3), min_size=1, max_size=4),
        cluster_length=st.integers(2, 4),
        sensitivity=st.floats(0, 6),
        decay=st.none() | st.floats(0, 1),
        attention=st.none() | st.floats(0, 1),
    ),
    games(),
    st.integers(0, 1),
    st.floats(0.01, 0.5),
    st.integers(0, 1000),
)
def test_exact_while_there_is_a_lane_for_each_sequence(rule, game, seat, tremble, seed):
    moves = random_moves(seed, 5, 3)  # at most five clusters, some of them cut short
    likelihood = Likelihood(as_histories(frame(moves)), rule, game, seat)
    found = likelihood.by_subject(FIRST, {"tremble": tremble}, len(rule.machines) ** 4)
    wanted = learning_log_likelihood(moves, rule, game.by_outcome(seat), tremble)
    assert found[0] == pytest.approx(wanted, abs=1e-9)


def test_exact_at_any_length_with_full_attention():
    moves, rule = random_moves(0, 12), LearningRule.fictitious_play(0.8, cluster_length=3)
    found = Likelihood(as_histories(frame(moves)), rule, GAME, 0).by_subject(
        FIRST, {"tremble": 0.2}, 26
    )
    assert found[0] == pytest.approx(learning_log_likelihood(moves, rule, GAME.by_outcome(), 0.2))


def test_merging_and_sampling_are_near_for_the_papers_rule():
    rule, subjects = LearningRule(), np.arange(6)
    histories = as_histories(read_plays(simulated_table(GAME, rule, 3, 80, 0.1, seed=0)))
    moves = np.c_[histories.action, histories.executed, histories.other_action].reshape(6, 80, 3)
    wanted = [learning_log_likelihood([each], rule, GAME.by_outcome(), 0.1) for each in moves]
    likelihood = Likelihood(histories, rule, GAME, 0)

    def error(*arguments):
        return abs(likelihood.by_subject(subjects, {"tremble": 0.1}, *arguments) - wanted).mean()

    assert error(26**3) < 1e-9 < error(26**2) < error(26) < 0.1
    assert error(500, streams(0, 0, 6)) < 0.1


def test_sampling_is_unbiased_and_settles_with_more_particles():
    moves = random_moves(1, 14)
    rule = LearningRule.actions(sensitivity=4, decay=0.9, attention=0)
    likelihood = Likelihood(as_histories(frame(moves)), rule, GAME, 0)
    wanted = learning_log_likelihood(moves, rule, GAME.by_outcome(), 0.2)

    def errors(runs, particles):
        own_streams = streams(0, 0, runs)
        return (
            likelihood.by_subject(FIRST.repeat(runs), {"tremble": 0.2}, particles, own_streams)
            - wanted
        )

    ratios = np.exp(errors(20_000, 8))
    assert abs(ratios.mean() - 1) < 4 * ratios.std() / len(ratios) ** 0.5
    # Drawing all like lanes alike would be unbiased too, but no better than one particle.
    assert errors(100, 1000).std() < errors(100, 10).std() / 4


def test_an_unrecorded_last_move_teaches_nothing():
    plays = frame(random_moves(2, 1, 4))
    plays.loc[0, "other_action"] = None
    rule = LearningRule.actions()
    both, second = (
        Likelihood(as_histories(each), rule, GAME, 0).by_subject(FIRST, {"tremble": 0.1}, 16)[0]
        for each in (plays, plays[1:])
    )
    assert both == pytest.approx(second + np.log(0.5))

import numpy as np
import pytest
from scipy import stats

from axelrod_ewa import Machine, Payoffs, expected_payoffs
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.machines.tables import pack
from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.native.streams import streams
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.thesis.against_agents import RunningMeans, reinforce
from axelrod_ewa.training.thesis.lookahead import LENGTH
from axelrod_ewa.training.thesis.reinforcement import MAX_STATES, Reinforcement
from axelrod_ewa.training.thesis.weights import DRAW_LEVELS
from tests.oracles import thesis
from tests.training.jobs import field_of, task_of

AXELROD = [3.0, 0, 5, 1]
plain_rule = kernel(thesis.reinforce)


def trained(opponents, games, rewards=AXELROD, stream=1, **settings):
    learner = Reinforcement(
        pack([*map(as_table, opponents)]), rewards, np.uint64(stream), **settings
    )
    assert sum(learner.train(games)) == games
    return learner


def machine_of(learner):
    return Machine.moore(*(each.tolist() for each in learner.heaviest()))


def test_weights_against_tit_for_tat_settle_where_the_thesis_says():
    learner = trained(["tit-for-tat"], 50_000)
    assert learner.move_weights.mean(axis=0) == pytest.approx([2.81, 1.90], abs=0.01)
    assert expected_payoffs(machine_of(learner), "tit-for-tat", turns=50)[0] == 3


@pytest.mark.parametrize(
    ("opponents", "shares", "rewards", "states", "turns", "games", "noise"),
    [
        ([0.7], [1], AXELROD, 3, 4, 6, 0),
        ([0.4], [1], AXELROD, 3, 50, 200, 0),
        (["tit-for-tat"], [1], [0.3, 0, 0.1, 0.05], 2, 1000, 3, 0),
        (["paper:Grim", 0.2, "all-d"], [3, 1, 0], [1, 0, 40, 0.5], 3, 7, 300, 0.1),
        ([0.98], [1], [0, 0, 1e6, 0], 4, 20, 20, 0),
    ],
)
def test_weights_are_distributed_as_the_plain_rule_gives_them(
    opponents, shares, rewards, states, turns, games, noise
):
    settings = {"shares": shares, "states": states, "turns": turns, "noise": noise}
    arrays = pack([*map(as_table, opponents)]), np.array(shares, float), np.array(rewards, float)
    ours, plain = [], []
    for stream, other_stream in streams(0, 0, 1600).reshape(-1, 2):
        learner = trained(opponents, games, rewards, stream, **settings)
        ours.append([*learner.move_weights.flat, *learner.transition_weights.flat])
        moves, transitions = plain_rule(*arrays, states, turns, games, noise, other_stream)
        plain.append([*moves.flat, *transitions.flat])
    chances = stats.ks_2samp(np.round(ours, 9), np.round(plain, 9), method="asymp").pvalue
    assert chances.min() * len(chances) > 0.001


def test_weights_against_agents_are_distributed_as_the_plain_rule_gives_them():
    tables, shares = [as_table("paper:Grim"), as_table(0.2)], np.array([3.0, 1])
    task = task_of(turns=7, noise=0.1)
    sample = field_of([TableAgent(tables[0]), tables[1]], task, weights=[3, 1]).sample(np.uint64(1))
    ours, plain = [], []
    for stream, other_stream in streams(0, 0, 1600).reshape(-1, 2):
        learnt = RunningMeans(*np.ones((2, 3, 2))), RunningMeans(*np.ones((2, 6, 3)))
        reinforce(sample.arena, task.rewards, *learnt, 30, stream)
        ours.append([weight for each in learnt for weight in each.weight.flat])
        expected = plain_rule(pack(tables), shares, task.rewards, 3, 7, 30, 0.1, other_stream)
        plain.append([weight for each in expected for weight in each.flat])
    chances = stats.ks_2samp(np.round(ours, 9), np.round(plain, 9), method="asymp").pvalue
    assert chances.min() * len(chances) > 0.001


@pytest.mark.parametrize("opponent", [0.6, "tit-for-tat"])
def test_every_turn_played_agrees_with_the_weights_of_that_moment(opponent):
    """Replays each lookahead, so it would see one wrong sample or one misjudged move."""
    states, turns = 3, 16
    learner = Reinforcement(
        pack([as_table(opponent)]), AXELROD, np.uint64(2), states=states, turns=turns
    )
    moves, edges = np.ones((states, 2, 2)), np.ones((states, 2, states, 2))
    for _ in range(40):
        list(learner.train(LENGTH // turns))
        names = "state", "move", "outcome", "move_draw"
        by_game = [learner._lookahead[name][1 : LENGTH + 1].reshape(-1, turns) for name in names]
        for state, move, outcome, draw in zip(*(each.tolist() for each in by_game), strict=True):
            assert state[0] == 0
            if opponent == "tit-for-tat":
                assert [each % 2 for each in outcome] == [0, *move[:-1]]
            for turn in range(turns):
                on_c, on_d = moves[state[turn], :, 0] / moves[state[turn], :, 1]
                deciding = int(DRAW_LEVELS * on_c / (on_c + on_d))
                assert draw[turn] == deciding or move[turn] == (draw[turn] > deciding)
                sample = (AXELROD[outcome[turn - 1]] + AXELROD[outcome[turn]]) / 2, 1
                if turn >= 1:
                    moves[state[turn - 1], move[turn - 1]] += sample
                if turn >= 2:
                    edges[state[turn - 2], outcome[turn - 2] % 2, state[turn - 1]] += sample
    assert learner.move_weights == pytest.approx(moves[..., 0] / moves[..., 1], rel=1e-12)
    assert learner.transition_weights == pytest.approx(edges[..., 0] / edges[..., 1], rel=1e-12)


def test_negative_rewards_are_raised_until_the_lowest_is_zero():
    lowered = trained([0.5], 100, np.array(AXELROD) - 7)
    assert np.array_equal(lowered.move_weights, trained([0.5], 100).move_weights)


@pytest.mark.parametrize(("seat", "best_move"), [(0, "D"), (1, "C")])
def test_each_seat_of_an_asymmetric_game_learns_its_own_best_move(seat, best_move):
    rewards = Payoffs([[1, 1], [2, 2]], [[5, 1], [5, 1]]).by_outcome(seat)
    machine = machine_of(trained([0.5], 500, rewards, states=4))
    assert machine.respond("CDDC") == best_move * 5


def test_the_most_states_all_get_samples():
    learner = trained([0.5], 20_000, states=MAX_STATES)
    assert learner.transition_weights.shape == (MAX_STATES, 2, MAX_STATES)
    assert learner.transition_weights[-1].mean() == pytest.approx(2.2, abs=0.15)


@pytest.mark.parametrize(
    "bad", [{"states": 0}, {"states": MAX_STATES + 1}, {"turns": 1}, {"noise": 2}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        trained([0.5], 1, **bad)

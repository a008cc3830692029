import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from axelrod_ewa import Machine, expected_payoffs
from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.native.streams import streams
from axelrod_ewa.strategies.resolution import as_table
from axelrod_ewa.training.thesis.evolution import evolve_pool
from axelrod_ewa.training.thesis.one_game import MAX_STATES, GameArrays, Pool, play_one_game
from tests import generators
from tests.oracles import thesis

AXELROD = np.array([3.0, 0, 5, 1])
plain_evolve = kernel(thesis.evolve)


def measures(machine, fitness, generations):
    return fitness, generations, len(machine.sinks()), sum(machine.outputs), machine.complexity


@pytest.mark.parametrize(
    ("opponent", "states", "turns", "noise"),
    [(0.65, 6, 20, 0.0), ("tit-for-tat", 3, 8, 0.1), (0.0, 18, 10, 0.0)],
)
def test_runs_are_distributed_as_the_plain_protocol_gives_them(opponent, states, turns, noise):
    table, ours, plain = as_table(opponent), [], []
    for stream, other_stream in streams(0, 0, 1000).reshape(-1, 2):
        pool, best, generations = evolve_pool(
            GameArrays(table, AXELROD, turns, noise), states, stream
        )
        ours.append(measures(pool.machine(best), pool.fitness[best], generations))
        rows, *result = plain_evolve(table, AXELROD, states, turns, noise, other_stream)
        plain.append(measures(Machine.moore(rows[:, 2], rows[:, :2].tolist()), *result))
    ours, plain = np.array(ours), np.array(plain)
    error = np.hypot(stats.sem(ours), stats.sem(plain))
    assert (abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 4 * error).all()


@settings(max_examples=25)
@given(
    st.integers(1, MAX_STATES),
    generators.machines() | st.sampled_from([0.0, 0.05, 0.5, 0.65, 1.0]),
    generators.games(),
    st.sampled_from([0.0, 0.1, 1.0]),
)
def test_one_game_scores_the_exact_payoff_on_average(states, opponent, game, noise):
    random = np.random.default_rng(states)
    moves, targets = random.integers(0, 2, states), random.integers(0, states, (states, 2))
    one = Pool.of(moves, targets)
    machine = Machine.moore(moves, targets.tolist())
    assert one.machine(0) == machine
    pool, scores = Pool(*(part.repeat(64, axis=0) for part in one)), []
    match = GameArrays(as_table(opponent), game.by_outcome(0), 12, noise)
    for stream in streams(states, 0, 100):
        play_one_game(pool, np.arange(64, dtype=np.uint64), match, stream)
        scores.extend(pool.fitness)
    exact = 12 * expected_payoffs(machine, opponent, game, 12, noise=noise)[0]
    assert np.mean(scores) == pytest.approx(exact, abs=4.5 * stats.sem(scores) + 1e-9)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.native.streams import below
from axelrod_ewa.training.thesis.weights import (
    DRAW_LEVELS,
    SAMPLES,
    TRANSITIONS,
    by_row,
    draw_state,
    initial_weights,
    review_moves,
    review_row,
)

STATES = 5


def with_history(seed, rewards, scale):
    weights, random = initial_weights(STATES, np.array(rewards, float)), np.random.default_rng(seed)
    samples = random.integers(0, scale, len(weights.total))
    weights.last_count[:] += samples
    weights.total[:] += samples * random.uniform(0, max(rewards), len(samples))
    return weights


@given(st.integers(0, 2**32), st.sampled_from([0.2, 5, 300]), st.sampled_from([2, 100, 10**8]))
def test_bounds_hold_however_an_allowance_is_spent(seed, best, scale):
    weights = with_history(seed, [0, 0, 0, best], scale)
    low, high = review_moves(weights)
    review_row(weights, TRANSITIONS)
    random = np.random.default_rng(seed)
    for cell in [*range(2 * STATES), *range(TRANSITIONS * STATES, (TRANSITIONS + 1) * STATES)]:
        spare = -(weights.tally[cell] // (SAMPLES[0] - 2)) - 1
        weights.tally[cell] += spare * random.choice([0, SAMPLES[0], SAMPLES[15]])
    assert (weights.tally < 0).all()
    on_c, on_d, _, row, *_ = by_row(weights)
    deciding = (DRAW_LEVELS * on_c / (on_c + on_d)).astype(int)
    assert low <= deciding.min()
    assert deciding.max() <= high
    ceiling = weights.ceiling[TRANSITIONS]
    assert row.max() <= ceiling
    accepted_below = DRAW_LEVELS * (np.arange(STATES) + row / ceiling) / STATES
    marks = weights.pass_mark.reshape(-1, STATES)[TRANSITIONS]
    assert (marks <= np.maximum(accepted_below + 1e-6, 1)).all()


@kernel
def state_counts(weights, draws, stream):
    counts = np.zeros(STATES)
    for _ in range(draws):
        stream, draw = below(stream, DRAW_LEVELS)
        stream, state = draw_state(weights, TRANSITIONS, draw, stream)
        counts[state] += 1
    return counts


@pytest.mark.parametrize("best_reward", [5, 100, 1e30])
def test_states_are_drawn_in_proportion_to_their_weights_under_any_ceiling(best_reward):
    weights = with_history(3, [3, 0, 5, 1], 400)
    weights.rewards[2] = best_reward
    review_row(weights, TRANSITIONS)
    row, counts = by_row(weights)[TRANSITIONS], state_counts(weights, 500_000, np.uint64(1))
    assert stats.chisquare(counts, counts.sum() * row / row.sum()).pvalue > 0.001

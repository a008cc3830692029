import numpy as np
import pytest

from axelrod_ewa.runs import mersenne


@pytest.mark.parametrize("seed", [0, 5489, 2**32 - 2])
def test_draws_are_numpys_in_any_mixture(seed):
    ours, numpys = np.zeros(mersenne.GENERATOR_LENGTH, np.uint32), np.random.RandomState(seed)
    mersenne.seed_generator(ours, np.uint32(seed))
    for turns in (1, 155, 156, 157, 1000, 3, 700, 0, 311):
        assert mersenne.next_seed(ours) == numpys.randint(0, 2**32 - 1, dtype="uint64")
        assert mersenne.next_fraction(ours) == numpys.rand()
        slips = np.zeros(turns, np.uint8)
        mersenne.draw_noise(ours, 0.3, slips)
        assert slips.tolist() == ((numpys.rand(turns, 2) < 0.3) @ [2, 1]).tolist()


def test_whole_numbers_below_a_limit_are_numpys():
    generator, theirs = np.zeros(mersenne.GENERATOR_LENGTH, np.uint32), np.random.RandomState(7)
    mersenne.seed_generator(generator, np.uint32(7))
    for limit in [1, 2, 3, 10, 17, 2**31 + 1] * 100:
        assert mersenne.next_below(generator, limit) == theirs.randint(limit, dtype=np.int64)

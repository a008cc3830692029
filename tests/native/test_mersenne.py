import numpy as np
import pytest

from axelrod_ewa.native import mersenne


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


def test_generators_side_by_side_draw_as_numpys_do():
    seeds = np.linspace(0, 2**32 - 2, mersenne.LANES).astype(np.uint32)
    lanes, positions = mersenne.new_lanes(1400), np.arange(mersenne.LANES, dtype=np.uint32)
    lanes[: len(seeds)] = seeds
    mersenne.fill_lanes(lanes)
    numpys = [np.random.RandomState(seed) for seed in seeds]
    for lane, theirs in enumerate(numpys):
        assert mersenne.next_seed_in_lane(lanes, positions, lane) == theirs.randint(2**32 - 1)
        assert mersenne.next_fraction_in_lane(lanes, positions, lane) == theirs.rand()
    fractions = np.transpose([each.rand(690) for each in numpys])
    for chance in (fractions[5, 5], np.nextafter(fractions[5, 5], 1)):  # a draw's last bit counts
        marks = lanes.copy()
        mersenne.mark_fractions_below(marks, chance)
        assert (marks.reshape(-1, len(seeds))[3::2][:690] == (fractions < chance)).all()


def test_a_lane_rejects_the_largest_word_as_a_seed():
    lanes, positions = mersenne.new_lanes(2), np.zeros(1, np.uint32)
    lanes[[0, mersenne.LANES]] = 2**32 - 1, 7
    assert mersenne.next_seed_in_lane(lanes, positions, 0) == 7
    assert positions[0] == 2 * mersenne.LANES

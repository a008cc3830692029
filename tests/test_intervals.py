import numpy as np
import pytest
from scipy import stats

from axelrod_ewa.intervals import SHARE, mean_interval


def test_each_row_has_students_interval():
    samples = np.random.default_rng(0).normal(size=(3, 7))
    _, *ends = mean_interval(samples, 0.9)
    np.testing.assert_allclose(ends, stats.ttest_1samp(samples, 0, axis=1).confidence_interval(0.9))


def test_an_interval_stays_within_its_limits():
    assert mean_interval([0.1, 0.9], limits=SHARE) == (0.5, 0, 1)


@pytest.mark.parametrize("count", [10, 100, 500])
def test_rare_extremes_are_covered_at_every_rate(count):
    seen = np.arange(count + 1)
    samples = np.arange(count) < seen[:, None]
    rates = np.geomspace(1e-4, 0.5, 200)[:, None]

    def coverage(rare_extremes):
        _, low, high = mean_interval(samples, 0.95, SHARE, rare_extremes)
        return (stats.binom.pmf(seen, count, rates) * ((low <= rates) & (rates <= high))).sum(1)

    assert coverage(True).min() > 0.94
    assert coverage(False).min() < 0.1

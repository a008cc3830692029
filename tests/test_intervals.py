import numpy as np
import pytest
from scipy import stats

from axelrod_ewa import SinkStudy
from axelrod_ewa.intervals import SHARE, UNLIMITED, mean_interval, share_error


def test_each_row_has_students_interval():
    samples = np.random.default_rng(0).normal(size=(3, 7))
    _, *ends = mean_interval(samples, 0.9, (-100, 100))
    np.testing.assert_allclose(ends, stats.ttest_1samp(samples, 0, axis=1).confidence_interval(0.9))


def test_an_interval_stays_within_its_limits():
    assert mean_interval([0.1, 0.9], limits=SHARE) == (0.5, 0, 1)


@pytest.mark.parametrize("count", [10, 100, 500])
def test_rare_extremes_are_covered_at_every_rate(count):
    seen = np.arange(count + 1)
    samples = np.arange(count) < seen[:, None]
    rates = np.geomspace(1e-4, 0.5, 200)[:, None]

    def coverage(low, high):
        return (stats.binom.pmf(seen, count, rates) * ((low <= rates) & (rates <= high))).sum(1)

    assert coverage(*mean_interval(samples, 0.95, SHARE)[1:]).min() > 0.9
    assert coverage(*mean_interval(samples)[1:]).min() < 0.1
    margin = stats.t.ppf(0.975, count - 1) * share_error(seen, count)
    assert coverage(seen / count - margin, seen / count + margin).min() > 0.9


def test_the_unseen_sample_stands_at_each_limit():
    samples = [3] * 8 + [2.9, 3.2]
    low, high = (stats.ttest_1samp([*samples, each], 0).confidence_interval() for each in (0, 5))
    assert mean_interval(samples, limits=(0, 5))[1:] == pytest.approx((low.low, high.high))


def test_equal_samples_without_a_finite_limit_have_no_interval():
    assert np.isnan(mean_interval([150] * 5, limits=UNLIMITED)[1:]).all()


def test_a_sink_study_whose_runs_agree_has_a_width_or_none():
    study = SinkStudy({"opponent": [0.5] * 10, "sinks": 0, "recorded_fitness": 150})
    sinks, fitness = study.summary().itertuples()
    assert sinks.low == 0 and 0.25 < sinks.high < 0.35
    assert np.isnan([fitness.low, fitness.high]).all()

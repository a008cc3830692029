"""The lab's results come back from their files whole."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

import axelrod_ewa as ewa
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.lab.estimation.mixture import search
from axelrod_ewa.runs.encoding import load_values, save_values

QUIET = {"seed": 1, "workers": 1, "progress_bar": False}
STRATEGIES = ["ALLD", "TFT", "SGRIM"]


@pytest.fixture(scope="module")
def plays():
    plays = ewa.read_plays(SIMULATED_PLAYS).query("period <= 30")
    return plays.assign(
        treatment=np.where(plays.subject > 12, "<b>", "$x^$"), age=plays.subject % 5
    )


@pytest.fixture
def reloaded(tmp_path, monkeypatch):
    def reloaded(result):
        result.save(tmp_path / "result.npz")
        with monkeypatch.context() as patch:
            patch.setattr(search, "_MAX_STEPS", 0)  # so that any search would fail
            loaded = ewa.load(tmp_path / "result.npz")
        assert (type(loaded), loaded.settings) == (type(result), result.settings)
        return loaded

    return reloaded


def assert_shown_alike(loaded, result):
    assert (repr(loaded), loaded._repr_html_()) == (repr(result), result._repr_html_())
    assert "<b>" not in loaded._repr_html_()


def assert_works_alike(loaded, estimate):
    assert_shown_alike(loaded, estimate)
    for job in ("bootstrap", "test_fit"):
        ours, theirs = (getattr(each, job)(2, **QUIET) for each in (loaded, estimate))
        assert_frame_equal(ours, theirs, check_exact=True)
    assert_frame_equal(loaded.simulate(seed=1), estimate.simulate(seed=1))


@pytest.mark.parametrize(
    "options",
    [
        {"covariates": ["age", "treatment"], "own_action": "prescribed"},
        {"select": "bic", "trembles": "strategy", "fixed": {"ALLD": 0.1}},
    ],
)
def test_an_estimate(plays, reloaded, options):
    estimate = ewa.strategy_frequencies(plays, STRATEGIES, starts=1, **options)
    loaded = reloaded(estimate)
    assert loaded.settings.items() >= (options | {"strategies": STRATEGIES}).items()
    assert_works_alike(loaded, estimate)
    assert_frame_equal(loaded.posterior, estimate.posterior, check_exact=True)
    like = plays[plays.subject > 18]
    assert_frame_equal(loaded.simulate(like, seed=1), estimate.simulate(like, seed=1))


@pytest.mark.parametrize("pooled", [None, "tremble"])
def test_groups_together_and_alone(plays, reloaded, pooled):
    estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="treatment", pooled=pooled)
    assert_works_alike(reloaded(estimates), estimates)
    assert_works_alike(reloaded(estimates["<b>"]), estimates["<b>"])


def test_other_labels_come_back_as_text(plays, reloaded):
    day = pd.Timestamp(2020, 1, 1) + pd.to_timedelta(plays.subject // 13, unit="D")
    plays = plays.assign(session=day, band=pd.cut(plays.age, [-1, 1, 10]))
    estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="band", covariates="session")
    loaded = reloaded(estimates)
    assert list(loaded) == ["(-1, 1]", "(1, 10]"]
    ours, theirs = (each.bootstrap(2, **QUIET).to_numpy() for each in (loaded, estimates))
    assert np.array_equal(ours, theirs)
    assert loaded.simulate(seed=1).action.equals(estimates.simulate(seed=1).action)


@pytest.mark.parametrize("labels", [("$x^$", "b"), (True, False), (1.0, np.nan)])
def test_each_groups_panel_has_its_own_shares_and_intervals(plays, labels):
    plays = plays.assign(half=np.where(plays.subject > 12, *labels))
    estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="half")
    intervals = estimates.bootstrap(3, **QUIET)
    figure = estimates.plot(Figure(), intervals)
    tables = intervals.to_numpy().reshape(2, 3, 4)[:, :2]
    for ax, table in zip(figure.axes, tables, strict=True):
        assert [bar.get_width() for bar in ax.patches] == list(table[:, 0])
        assert np.array_equal(np.array(ax.collections[0].get_segments())[..., 0], table[:, 2:])
    with pytest.raises(ValueError, match="bootstrap returns"):
        next(iter(estimates.values())).plot(intervals=intervals)


def test_a_comparison(plays, reloaded):
    plays, games = plays.drop(columns="payoff"), {"<b>": "chicken", "$x^$": "0.1,0,1,0.3"}
    comparison = ewa.compare_plays(plays, "TFT", games, pairs=4, resamples=5, **QUIET)
    loaded = reloaded(comparison)
    assert_shown_alike(loaded, comparison)
    assert_frame_equal(loaded.distances, comparison.distances, check_exact=True)
    assert (loaded.games, loaded.settings["game"], loaded.seed) == (comparison.games, games, 1)
    np.testing.assert_equal(loaded.payoffs, comparison.payoffs)


class Stubborn(ewa.Agent):
    def act(self):
        return 1.0


def test_a_fit_has_its_rules_back(plays, reloaded):
    rules = {"<b>": ewa.LearningRule.actions(), "TFT": "TFT"}
    fit = ewa.fit(plays.query("subject <= 4 and period <= 8"), rules, "3,1,4,2", folds=2, **QUIET)
    ours = fit.rules | {"Q": ewa.QLearning(learning_rate=0.123)}
    loaded = reloaded(reloaded(replace(fit, rules=ours | {"mine": Stubborn()})))
    assert_shown_alike(loaded, fit)
    assert str(loaded.rules.pop("mine")) == str(Stubborn())
    assert loaded.rules == ours
    assert loaded.rules["<b>"].sensitivity == fit.estimates.estimate["<b>", "sensitivity"]


def test_a_damaged_estimate_is_refused_by_its_name(plays, tmp_path):
    ewa.strategy_frequencies(plays, ["ALLD", "TFT"]).save(path := tmp_path / "cut.npz")
    values = load_values(path, "strategy-frequencies")
    del values["mixtures"][0]["specification"]["strategies"]["TFT"]
    save_values(path, "strategy-frequencies", values)
    with pytest.raises(ValueError, match=r"cut\.npz: "):
        ewa.load(path)

"""The lab's results come back from their files, and their subjects only if asked for."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

import axelrod_ewa as ewa
from axelrod_ewa.lab import SIMULATED_PLAYS
from axelrod_ewa.lab.estimation.mixture import search
from axelrod_ewa.results.encoding import load_values, save_values
from tests.lab.subjects import about_subjects

QUIET = {"seed": 1, "workers": 1, "progress_bar": False}
STRATEGIES = ["ALLD", "TFT", "SGRIM"]
WHOLE = {"with_subjects": True}
TESTS = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def plays():
    plays = ewa.read_plays(SIMULATED_PLAYS).query("period <= 30")
    return plays.assign(
        treatment=np.where(plays.subject > 12, "<b>", "$x^$"), age=plays.subject % 5
    )


@pytest.fixture
def reloaded(tmp_path, monkeypatch):
    def reloaded(result, **options):
        result.save(tmp_path / "result.npz", **options)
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
    loaded, bare = reloaded(estimate, **WHOLE), reloaded(estimate)
    assert loaded.settings.items() >= (options | {"strategies": STRATEGIES}).items()
    assert_works_alike(loaded, estimate)
    assert_frame_equal(loaded.posterior, estimate.posterior, check_exact=True)
    like = plays[plays.subject > 18]
    for each in (loaded, bare):
        assert_frame_equal(each.simulate(like, seed=1), estimate.simulate(like, seed=1))
    assert_shown_alike(bare, estimate)
    for name in ("aic", "icl", "gamma", "choices", "coefficient_errors", "indistinguishable"):
        assert repr(getattr(bare, name)) == repr(getattr(estimate, name))
    for ask in (bare.bootstrap, bare.test_fit, bare.simulate, lambda: bare.posterior):
        with pytest.raises(ValueError, match="saved without its subjects"):
            ask()


@pytest.mark.parametrize("pooled", [None, "tremble"])
def test_groups_together_and_alone(plays, reloaded, pooled):
    estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="treatment", pooled=pooled)
    assert_works_alike(reloaded(estimates, **WHOLE), estimates)
    assert_works_alike(reloaded(estimates["<b>"], **WHOLE), estimates["<b>"])
    assert_shown_alike(reloaded(reloaded(estimates)), estimates)


def test_by_default_no_file_holds_anything_about_a_single_subject(plays, tmp_path):
    plays = plays.query("subject <= 22 and period <= 13").drop(columns="partner", errors="ignore")
    plays = plays.assign(subject=plays.subject.map("person{}".format), treatment="one")
    kept = {"checkpoint": tmp_path / "fit", **QUIET}
    results = [
        ewa.strategy_frequencies(plays, ["ALLD", "TFT"], covariates="age", starts=1),
        ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="treatment"),
        ewa.compare_plays(plays, "TFT", pairs=4, resamples=5, **QUIET),
        ewa.fit(plays, "actions", folds=2, **kept),
    ]
    results[1].bootstrap(2, **kept | {"checkpoint": tmp_path / "bootstrap"})
    for number, result in enumerate(results):
        result.save(tmp_path / f"{number}.npz")
    assert about_subjects(tmp_path, "person", {22, 11, len(plays)}) == []
    assert ewa.fit(plays, "actions", folds=2, **kept).scores.equals(results[3].scores)


def test_an_estimate_for_each_subject_is_not_saved_unasked(plays, tmp_path):
    estimates = ewa.strategy_frequencies(plays.query("subject < 3"), ["ALLD"], by="subject")
    with pytest.raises(ValueError, match="one subject can be saved only with"):
        estimates.save(tmp_path / "each.npz")


def test_files_of_both_versions_open_with_all_that_they_hold():
    for name in ("strategy-frequencies", "frequencies-by-group"):
        whole, bare = (ewa.load(TESTS / f"version-{n}/{name}.npz") for n in (1, 2))
        assert repr(whole) == repr(bare)
        assert len(whole.simulate(seed=1)) == np.sum(getattr(bare, "summary", bare).choices)
    whole, bare = (ewa.load(TESTS / f"version-{n}/comparison.npz") for n in (1, 2))
    assert_frame_equal(whole.distances, bare.distances)
    titles = [[ax.get_title() for ax in each.plot(Figure()).axes] for each in (whole, bare)]
    assert titles[1] == [title for title in titles[0] if "subjects" not in title] != titles[0]


def test_other_labels_come_back_as_text(plays, reloaded):
    day = pd.Timestamp(2020, 1, 1) + pd.to_timedelta(plays.subject // 13, unit="D")
    plays = plays.assign(session=day, band=pd.cut(plays.age, [-1, 1, 10]))
    estimates = ewa.strategy_frequencies(plays, ["ALLD", "TFT"], by="band", covariates="session")
    loaded = reloaded(estimates, **WHOLE)
    assert list(loaded) == list(reloaded(estimates)) == ["(-1, 1]", "(1, 10]"]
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
    loaded = reloaded(comparison, **WHOLE)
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


@pytest.mark.parametrize("whole", [False, True])
def test_a_damaged_estimate_is_refused_by_its_name(plays, tmp_path, whole):
    path = tmp_path / "cut.npz"
    ewa.strategy_frequencies(plays, ["ALLD", "TFT"]).save(path, with_subjects=whole)
    values = load_values(path, "strategy-frequencies")
    estimate = values["mixtures"][0] if whole else values["estimate"]
    del estimate["specification"]["strategies"]["TFT"]
    save_values(path, "strategy-frequencies", values)
    with pytest.raises(ValueError, match=r"cut\.npz: "):
        ewa.load(path)

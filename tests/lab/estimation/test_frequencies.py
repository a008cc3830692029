import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.simulated_plays import mixture_table
from axelrod_ewa import read_plays, simulate, strategy_frequencies
from axelrod_ewa.lab.estimation.candidates import DEPARTED, Candidates
from axelrod_ewa.lab.estimation.mixture.model import MixtureModel
from axelrod_ewa.lab.estimation.mixture.search import maximum_likelihood
from axelrod_ewa.lab.estimation.mixture.specification import Group, Specification
from axelrod_ewa.lab.reading.histories import as_histories
from axelrod_ewa.lab.strategies import LAB_STRATEGIES
from tests.generators import machines
from tests.lab.subjects import pair_plays
from tests.oracles.lab import em_log_likelihood, prescriptions

SHARES = {"ALLD": 0.3, "TFT": 0.4, "GRIM": 0.2, "WSLS": 0.1}
PLAYS = read_plays(mixture_table(SHARES, 0.1, 12, 2, 6, seed=0))
STUDIES = {
    "dalbo_frechette_2011": {"other_action": "other.choice"},
    "fudenberg_rand_dreber_2012": {
        "last_action": "last.choice",
        "last_other_action": "last.other",
        "treatment": "bc",
    },
}


@pytest.mark.parametrize(
    ("study", "own_action", "entry", "shares"),
    [
        ("dalbo_frechette_2011", "observed", "computed", 36),
        ("dalbo_frechette_2011", "prescribed", "computed_with_prescribed_own_action", 36),
        ("fudenberg_rand_dreber_2012", "observed", "computed", 44),
    ],
)
def test_published_estimates(shared, study, own_action, entry, shares):
    reference = json.loads((shared / "reference/lab.json").read_text())[study]
    path = shared / "lab-data" / reference["file"]
    plays = read_plays(path, subject="id", supergame="game", action="choice", **STUDIES[study])
    names = list(next(iter(reference["fits"].values()))["published_shares"])
    estimates = strategy_frequencies(plays, names, own_action=own_action, by="treatment")
    assert len(estimates) * len(names) == shares
    for treatment, estimate in estimates.items():
        wanted = reference["fits"][str(treatment)][entry]
        assert estimate.shares.to_dict() == pytest.approx(wanted["shares"], abs=2e-4)
        assert estimate.log_likelihood == pytest.approx(wanted["loglik"], abs=1e-3)
        assert estimate.gamma == pytest.approx(wanted["gamma"], abs=1e-3)


@settings(max_examples=25)
@given(machines(), st.booleans())
def test_mismatches_against_the_oracle(machine, prescribed):
    histories = as_histories(PLAYS.assign(executed=PLAYS.action[::-1].array))
    supergame = np.arange(len(PLAYS)) // 6
    counts = Candidates([machine]).count(histories, supergame, histories.period == 0, prescribed)
    moves = (histories.action, histories.executed, histories.other_action)
    wanted = [
        sum(prescriptions(machine, None if prescribed else own, other) != action)
        for action, own, other in zip(*(each.reshape(-1, 6) for each in moves), strict=True)
    ]
    assert list(counts[DEPARTED, :, 0]) == wanted


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 30), st.integers(1, 12))
def test_the_likelihood_is_at_least_that_of_em(seed, subjects, strategies):
    random = np.random.default_rng(seed)
    choices = random.integers(1, 40, subjects)
    mismatches = random.binomial(choices[:, None], random.random((subjects, strategies)))
    named = dict(list(LAB_STRATEGIES.items())[:strategies])
    counts = np.array([choices[:, None] - mismatches, mismatches], float)
    group = Group(None, None, np.zeros((subjects, 0)))
    maximum = maximum_likelihood(
        MixtureModel(Specification(named, False, False, [], [], {}), [group], counts)
    )
    (tremble,), height = maximum.rates, maximum.by_subject.sum()
    joint = tremble**mismatches * (1 - tremble) ** (choices[:, None] - mismatches)
    assert height == pytest.approx(np.log(joint @ maximum.prior[0]).sum(), abs=1e-6)
    assert height >= em_log_likelihood(mismatches, choices, 300) - 1e-6


def test_flawless_subjects_and_strategies_that_fit_alike():
    plays = pair_plays(("CCC", "CCC"), ("DDD", "DDD"), ("CCC", "CCC"))
    estimate = strategy_frequencies(plays, ["ALLD", "CTOD", "TF3T", "ALLC"])
    assert list(estimate.shares) == pytest.approx([1 / 3, 0, 1 / 3, 1 / 3])
    assert estimate.indistinguishable == [["TF3T", "ALLC"]]
    assert list(estimate.posterior.loc[0]) == pytest.approx([0, 0, 0.5, 0.5])
    for shown in (repr(estimate), estimate._repr_html_()):
        assert "fit every subject alike and split one share" in shown
    assert estimate.tremble == pytest.approx(0, abs=1e-9)
    maximum = 4 * math.log(2 / 3) + 2 * math.log(1 / 3)
    assert (estimate.aic, estimate.bic) == pytest.approx(
        (6 - 2 * maximum, 3 * math.log(6) - 2 * maximum)
    )


def test_intervals_cover_the_truth():
    truth, covered = pd.Series(SHARES | {"tremble": 0.1}), []
    for seed in range(12):
        plays = read_plays(mixture_table(SHARES, 0.1, 100, 3, 6, seed))
        table = strategy_frequencies(plays, list(SHARES)).bootstrap(30, seed, workers=1)
        assert (abs(table.estimate - truth) < 4.5 * table.error).all()
        covered += list(truth.between(table.low, table.high))
    assert 0.85 <= np.mean(covered) < 1


def test_a_type_or_a_tremble_that_nobody_showed_has_the_exact_interval():
    plays = simulate("axelrod", "TFT", "ALLD", pairs=20, supergames=[5], seed=0).to_plays()
    table = strategy_frequencies(plays, ["ALLD", "TFT", "ALLC"]).bootstrap(5, 0)
    for name, trials in (("ALLC", 40), ("tremble", 200)):
        ends = table.loc[name, ["low", "high"]].tolist()
        assert ends == pytest.approx([0, 1 - 0.025 ** (1 / trials)], abs=1e-6)
    assert (table.error > 0.001).all()
    held = {"ALLC": 0.1, "tremble": 0.05}
    table = strategy_frequencies(plays, ["ALLD", "TFT", "ALLC"], fixed=held).bootstrap(5, 0)
    assert (table.high - table.low > 1e-9).tolist() == [True, True, False, False]


def test_a_seed_fixes_the_bootstrap():
    estimate = strategy_frequencies(PLAYS)
    first, second, third = (
        estimate.bootstrap(60, s, workers=w) for s, w in [(1, 1), (1, 2), (2, 1)]
    )
    assert first.equals(second)
    assert not first.equals(third)


def test_plays_may_be_shuffled_or_cut_short_but_not_holed():
    shuffled = strategy_frequencies(PLAYS.sample(frac=1, random_state=0))
    assert shuffled.log_likelihood == strategy_frequencies(PLAYS).log_likelihood
    assert strategy_frequencies(PLAYS[PLAYS.period <= 2]).choices == 48
    for plays, message in [(PLAYS[PLAYS.period != 2], "a gap"), (PLAYS[:0], "no rows")]:
        with pytest.raises(ValueError, match=message):
            strategy_frequencies(plays)
    with pytest.raises(TypeError, match="read_plays"):
        strategy_frequencies("plays.csv")

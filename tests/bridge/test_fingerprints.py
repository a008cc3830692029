import io
from pathlib import Path

import axelrod as axl
import numpy as np
import pytest
from axelrod.fingerprint import _create_jossann
from matplotlib import pyplot
from matplotlib.figure import Figure

import axelrod_ewa as ewa
from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.strategies.resolution import as_table

SAVED = Path(__file__).parents[1] / "version-1"


def in_python(kind):
    class Own(kind):
        def strategy(self, opponent):
            np.cumsum([0])  # which does not translate
            return super().strategy(opponent)

    return Own


def values(scores):
    return np.array([*scores.values()])


@pytest.mark.parametrize("probe", [axl.TitForTat, axl.WinStayLoseShift, axl.GTFT(0.3)], ids=str)
def test_exact_scores_agree_with_matches_against_axelrods_probes(probe):
    scores = ewa.AshlockFingerprint(axl.TitFor2Tats, probe).fingerprint(turns=8, step=1 / 3)
    assert len(scores) == 16
    for seed, (point, score) in enumerate(scores.items()):
        match = axl.Match((axl.TitFor2Tats(), _create_jossann(point, probe)), turns=8, seed=seed)
        played = [match.play() and match.final_score_per_turn()[0] for _ in range(40)]
        assert score == pytest.approx(np.mean(played), abs=4 * np.std(played) / 39**0.5 + 1e-12)


@pytest.mark.parametrize(
    ("strategy", "probe", "repetitions"),
    [
        (TableAgent(as_table("WSLS")), axl.Grudger, 2000),
        (in_python(axl.WinStayLoseShift), axl.Grudger, 40),
        (axl.WinStayLoseShift, in_python(axl.Grudger), 20),
    ],
)
def test_sampled_scores_agree_with_exact_ones(strategy, probe, repetitions):
    exact = ewa.AshlockFingerprint(axl.WinStayLoseShift, axl.Grudger)
    sampled = ewa.AshlockFingerprint(strategy, probe)
    for each in (exact, sampled):
        each.fingerprint(turns=6, step=0.5, repetitions=repetitions, seed=0)
    assert values(sampled.errors).any() and not values(exact.errors).any()
    misses = np.abs(values(sampled.data) - values(exact.data))
    assert (misses <= 4 * values(sampled.errors) + 1e-12).all()


def test_the_points_and_the_file_are_axelrods(tmp_path):
    options = {"turns": 3, "repetitions": 2, "step": 0.4, "seed": 1, "progress_bar": False}
    ours = ewa.AshlockFingerprint(axl.Grudger).fingerprint(filename=tmp_path / "ours", **options)
    theirs = axl.AshlockFingerprint(axl.Grudger).fingerprint(
        filename=tmp_path / "theirs", **options
    )
    assert list(ours) == list(theirs)
    moves = [
        axl.interaction_utils.read_interactions_from_file(f, False) for f in tmp_path.iterdir()
    ]
    assert moves[0] == moves[1]


@pytest.mark.parametrize("strategy", [axl.TitFor2Tats, TableAgent(as_table("TF2T"))])
def test_rates_of_cooperation_agree_with_axelrods_matches(strategy):
    opponents = [axl.Random(0.3), axl.Grudger()]
    fingerprint = ewa.TransitiveFingerprint(strategy, opponents)
    rates = fingerprint.fingerprint(turns=5, repetitions=20_000, noise=0.1, seed=0)
    for opponent, expected in zip(opponents, rates, strict=True):
        match = axl.Match((axl.TitFor2Tats(), opponent), turns=5, noise=0.1, seed=0)
        played = [[own == axl.Action.C for own, _ in match.play()] for _ in range(400)]
        margin = 4 * np.sqrt(expected * (1 - expected) / 400)
        assert (np.abs(np.mean(played, axis=0) - expected) < margin).all()
    assert fingerprint.errors.all() == isinstance(strategy, TableAgent)


def test_tit_for_tat_mirrors_the_random_players():
    rates = ewa.TransitiveFingerprint(axl.TitForTat, number_of_opponents=5).fingerprint(turns=3)
    assert rates == pytest.approx(np.array([[1, p, p] for p in np.linspace(0, 1, 5)]))


def test_fingerprints_save_load_and_plot(tmp_path):
    oddly_named = ewa.Machine.moore("C", [[0, 0]], name="$\\x$")
    ashlock, transitive = (
        ewa.AshlockFingerprint("Grim"),
        ewa.TransitiveFingerprint(7, 8 * [oddly_named]),
    )
    for fingerprint, options in ((ashlock, {}), (transitive, {"display_names": True})):
        with pytest.raises(ValueError, match="call fingerprint"):
            fingerprint.plot()
        fingerprint.fingerprint(turns=3)
        fingerprint.save(tmp_path / "saved.npz")
        loaded = type(fingerprint).load(tmp_path / "saved.npz")
        assert np.all(loaded.data == fingerprint.data)
        assert loaded.settings == fingerprint.settings
        assert (repr(loaded), loaded._repr_html_()) == (
            repr(fingerprint),
            fingerprint._repr_html_(),
        )
        loaded.plot(title="$\\nonsense$", **options).savefig(io.BytesIO(), dpi=20)
    pyplot.close("all")


def test_the_pictures_lie_as_axelrods_do():
    ashlock = ewa.AshlockFingerprint("Grim")
    ashlock.fingerprint(turns=3, step=0.5)
    transitive = ewa.TransitiveFingerprint("Grim", number_of_opponents=3)
    transitive.fingerprint(turns=4)
    for ours, kind in ((ashlock, axl.AshlockFingerprint), (transitive, axl.TransitiveFingerprint)):
        image = ours.plot(ax=Figure().add_subplot()).axes[0].images[0]
        from_the_top = image.get_array()[:: -1 if image.origin == "lower" else 1]
        theirs = kind.plot(ours, colorbar=False, labels=False).axes[0].images[0]
        assert from_the_top.tolist() == theirs.get_array().tolist()
    pyplot.close("all")


def test_files_of_version_1_open():
    assert ewa.AshlockFingerprint.load(SAVED / "ashlock-fingerprint.npz").data[1, 0] == 5
    rates = ewa.TransitiveFingerprint.load(SAVED / "transitive-fingerprint.npz").data
    assert rates.tolist() == [[1, 0.5, 0.25]]

import axelrod as axl
import numpy as np
import pytest

import axelrod_ewa as ewa

PLAYERS = [axl.Random(), axl.TitForTat()]


@pytest.fixture(scope="module")
def plays():
    design = {"pairs": 3, "supergames": [6], "partners": "fixed", "seed": 1}
    return ewa.simulate("chicken", 0.3, **design).to_plays().assign(treatment="one")


def simulate(plays, **given):
    return ewa.simulate("chicken", 0.5, pairs=2, turns=20, **given).outcomes


def simulate_populations(plays, **given):
    return ewa.simulate_populations("chicken", size=4, turns=40, **given).outcomes


def sweep(plays, **given):
    fixed = {"game": "chicken", "rule": 0.5, "pairs": 2, "turns": 20}
    return ewa.sweep(ewa.simulate, {"noise": [0]}, **fixed, **given)["mean"]


def tournament(plays, checkpoint, seed=None):
    return ewa.Tournament(PLAYERS, turns=20, seed=seed).play(checkpoint=checkpoint).scores


def moran_runs(plays, checkpoint, seed=None):
    process = ewa.MoranProcess(PLAYERS, turns=2, seed=seed)
    return process.play_many(2, checkpoint=checkpoint).settings["seeds"]


def payoff_matrix(plays, **given):
    return ewa.payoff_matrix([0.5, "TFT"], turns=5, **given).settings["seed"]


def population_runs(plays, **given):
    return ewa.PayoffMatrix([[3, 1], [4, 2]]).simulate(size=5, steps=20, runs=2, **given).counts


def fingerprint(plays, **given):
    drawn = ewa.AshlockFingerprint("TFT")
    drawn.fingerprint(turns=3, step=0.5, **given)
    return drawn.settings["seed"]


def training(plays, **given):
    trained = ewa.EvolutionaryFSM.train(["TFT"], turns=3, states=1, steps=1, population=1, **given)
    return trained.machine.training["seed"]


def sink_study(plays, **given):
    return ewa.sink_study("evolution", [0.5], runs=2, turns=5, **given).settings["seed"]


def bootstrap(plays, **given):
    return ewa.strategy_frequencies(plays, ["ALLC", "TFT"]).bootstrap(4, **given)


def bootstrap_by_group(plays, **given):
    return ewa.strategy_frequencies(plays, ["ALLC", "TFT"], by="treatment").bootstrap(4, **given)


def comparison(plays, **given):
    return ewa.compare_plays(plays, [0.5], "chicken", pairs=4, resamples=4, **given).seed


def fit(plays, **given):
    return ewa.fit(plays, ["TFT"], "chicken", folds=2, **given).seed


JOBS = [simulate, simulate_populations, sweep, tournament, moran_runs, payoff_matrix]
JOBS += [population_runs, fingerprint, training, sink_study, bootstrap, bootstrap_by_group]
JOBS += [comparison, fit]


@pytest.mark.parametrize("job", JOBS)
def test_a_run_without_a_seed_takes_its_checkpoints(job, plays, tmp_path):
    first = np.asarray(job(plays, checkpoint=tmp_path))
    np.testing.assert_array_equal(job(plays, checkpoint=tmp_path), first)
    with pytest.raises(ValueError, match="other settings"):
        job(plays, checkpoint=tmp_path, seed=0)

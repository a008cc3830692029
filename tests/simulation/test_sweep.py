import multiprocessing
import threading
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from tqdm import tqdm

import axelrod_ewa as ewa
from axelrod_ewa.runs import chunks
from axelrod_ewa.runs.chunks import run_chunks

GRID = {"noise": [0, 0.01], "sensitivity": [1, 5, 9]}
SMALL = {"game": "chicken", "pairs": 20, "turns": 60, "seed": 1}
LARGE = {"game": "chicken", "pairs": 70_000, "turns": 20, "seed": 1}


@pytest.fixture(scope="module")
def frame():
    return ewa.sweep(ewa.simulate, GRID, **SMALL)


@pytest.fixture
def no_play(monkeypatch):
    """Call it to make any further play fail the test."""
    return lambda: monkeypatch.setattr(chunks._Watch, "count", lambda *_: pytest.fail("it played"))


def test_each_point_is_what_the_function_gives_alone(frame):
    assert list(frame) == [*GRID, "measure", "mean", "low", "high"]
    points = frame.groupby(list(GRID), sort=False)
    assert list(points.groups) == [(n, s) for n in GRID["noise"] for s in GRID["sensitivity"]]
    for (noise, sensitivity), rows in points:
        alone = ewa.simulate(noise=noise, sensitivity=sensitivity, **SMALL).summary()
        pd.testing.assert_frame_equal(rows.iloc[:, 2:].reset_index(drop=True), alone)


def test_populations_and_the_summarys_options():
    options = {"game": "chicken", "size": 10, "turns": 40, "repetitions": 3, "seed": 2}
    swept = ewa.sweep(ewa.simulate_populations, {"decay": [1]}, final_turns=9, level=0.5, **options)
    alone = ewa.simulate_populations(decay=1, **options).summary(9, 0.5)
    pd.testing.assert_frame_equal(swept.drop(columns="decay"), alone)


def test_values_of_any_kind_get_distinct_labels():
    twins = [[ewa.Machine.moore(move, [[0, 0]], name="twin")] for move in "CD"]
    grid = {
        "game": ["chicken", ewa.Payoffs([[1, 2], [3, 4]])],
        "rule": {"paper": ewa.LearningRule()},
        "machines": twins,
        "cluster_length": [2, (2, 5)],
        "decay": [None, 0.5],
    }
    swept = ewa.sweep(ewa.simulate, grid, pairs=2, turns=10)
    assert [list(swept[name].unique()) for name in grid] == [
        ["chicken", "1,2,3,4"],
        ["paper"],
        ["(twin) (1)", "(twin) (2)"],
        ["2", "(2, 5)"],
        ["None", "0.5"],
    ]
    assert swept[swept.measure == "CC"].groupby("machines")["mean"].mean().tolist() == [1, 0]


@pytest.mark.parametrize("options", [SMALL, LARGE])
def test_workers_do_not_change_the_result(options):
    def run(**running):
        return ewa.sweep(ewa.simulate, {"sensitivity": [1, 5]}, **options, **running)

    with ThreadPoolExecutor(2) as executor:
        assert run(workers=1).equals(run(workers=3))
        assert run(workers=1).equals(run(executor=executor))


@pytest.mark.parametrize(("options", "tasks"), [(SMALL, 2), (LARGE, 2 * 9)])
def test_an_executor_gets_small_points_whole_and_large_ones_in_chunks(options, tasks):
    class Counting(ThreadPoolExecutor):
        def submit(self, *task):
            submitted.append(task)
            return super().submit(*task)

    submitted = []
    with Counting(2) as executor:
        ewa.sweep(ewa.simulate, {"sensitivity": [1, 5]}, executor=executor, **options)
    assert len(submitted) == tasks


def test_points_travel_to_other_processes(frame):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert ewa.sweep(ewa.simulate, GRID, executor=executor, **SMALL).equals(frame)


def test_a_fresh_seed_is_recorded_and_seeds_can_be_swept():
    first = ewa.sweep(ewa.simulate, {"pairs": [20]}, game="chicken", turns=40)
    again = ewa.sweep(
        ewa.simulate, {"seed": [first.attrs["seed"]]}, game="chicken", pairs=20, turns=40
    )
    assert first["mean"].equals(again["mean"])
    assert ewa.sweep(partial(ewa.simulate, "chicken", seed=7), {"pairs": [2]}).attrs["seed"] == 7


def own_function(temptation, seed):
    return ewa.simulate(f"3,1,{temptation},2", pairs=20, turns=40, seed=seed)


def test_a_users_function_shows_one_bar(monkeypatch):
    bars = []
    monkeypatch.setattr(chunks, "ProgressBar", lambda **given: bars.append(given) or tqdm(**given))
    swept = ewa.sweep(own_function, {"temptation": [4, 5]}, seed=3)
    assert [bar["desc"] for bar in bars if not bar["disable"]] == ["Sweeping"]
    assert swept["mean"][8:].tolist() == own_function(5, 3).summary()["mean"].tolist()


def test_a_job_inside_a_chunk_stops_with_the_outer_job():
    begun, stopped = threading.Event(), []

    def tick(_):
        begun.set()
        threading.Event().wait(0.001)
        return {}

    def point(index):
        if index == 0:
            begun.wait()
            raise KeyboardInterrupt
        with pytest.raises(CancelledError):
            list(run_chunks(tick, range(10_000), "Inner", {}, workers=1))
        stopped.append(index)
        return {}

    with pytest.raises(KeyboardInterrupt):
        list(run_chunks(point, range(2), "Outer", {}, workers=2))
    assert stopped == [1]


def test_a_checkpoint_resumes_only_the_same_sweep(frame, tmp_path, no_play):
    def run(grid=GRID, function=ewa.simulate, **changes):
        return ewa.sweep(function, grid, checkpoint=tmp_path, **SMALL | changes)

    run()
    (tmp_path / "chunk-3.npz").unlink()
    assert run().equals(frame)
    no_play()
    assert run(workers=1).equals(frame)
    for change in (
        {"seed": 2},
        {"final_turns": 10},
        {"rule": ewa.LearningRule(decay=1)},
        {"grid": dict(reversed(GRID.items()))},
        {"grid": GRID | {"noise": [0.01, 0]}},
        {"function": lambda **settings: ewa.simulate(**settings)},
    ):
        with pytest.raises(ValueError, match="other settings"):
            run(**change)


def test_a_checkpoint_notices_a_changed_file(tmp_path):
    def play(path, seed):
        return ewa.simulate("chicken", machines=[path], pairs=2, turns=2, seed=seed)

    def run(name):
        ewa.named_machine(name).save(tmp_path / "mine.json")
        ewa.sweep(play, {"path": [tmp_path / "mine.json"]}, seed=1, checkpoint=tmp_path / "kept")

    run("All-C")
    with pytest.raises(ValueError, match="other settings"):
        run("All-D")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"grid": {"noise": [0, 0.1, 2]}}, "at the grid's point {'noise': 2}"),
        ({"game": "chess"}, "unknown game"),
        ({"grid": {"pairs": [2, 10**8]}}, "GB"),
        ({"grid": {"sensitivty": [1]}}, "did you mean 'sensitivity'"),
        ({"grid": {"game": "chicken"}}, "list of values"),
        ({"grid": {"noise": []}}, "number of values of noise"),
        ({"grid": {"noise": [0, 0.0]}}, "repeats"),
        ({"grid": {"pairs": range(1, 999), "turns": range(1, 999)}}, "number of points"),
        ({"grid": {"workers": [1]}}, "cannot vary workers"),
        ({"grid": {}}, "at least one"),
        ({"grid": [0, 1]}, "dict"),
        ({"noise": 0}, "both in the grid and fixed"),
        ({"level": 95}, "level"),
        ({"final_turns": 0}, "final_turns"),
        ({"function": "simulate"}, "function"),
        ({"function": own_function}, "temptation"),
        ({"function": lambda **_: 3}, "summary"),
    ],
)
def test_bad_input_is_refused_before_any_play(arguments, cause, no_play):
    no_play()
    with pytest.raises((TypeError, ValueError), match=cause):
        ewa.sweep(**{"function": ewa.simulate, "grid": GRID, "game": "chicken"} | arguments)


def test_the_heat_map_puts_each_mean_at_its_settings(frame):
    ax = ewa.plot_sweep(frame, "CC", Figure().add_subplot())
    means = frame[frame.measure == "CC"].pivot(index="noise", columns="sensitivity", values="mean")
    np.testing.assert_array_equal(ax.images[0].get_array(), means)
    assert (ax.get_ylabel(), ax.get_xlabel()) == tuple(GRID)
    assert [each.get_text() for each in ax.get_xticklabels()] == ["1", "5", "9"]


def test_one_setting_is_drawn_as_points_and_three_are_refused(frame):
    rows = frame[frame.noise == 0]
    ax = ewa.plot_sweep(rows, ax=Figure().add_subplot())
    payoffs = rows[rows.measure == "row_payoff"][["sensitivity", "mean"]]
    np.testing.assert_array_equal(ax.lines[0].get_xydata(), payoffs)
    with pytest.raises(ValueError, match="at most two"):
        ewa.plot_sweep(pd.concat([frame, frame], keys=[1, 2], names=["run"]).reset_index(level=0))


def test_labels_stay_text():
    grid = {"game": {"$x^$": "chicken", "$y_$": "stag-hunt"}, "sensitivity": [1, np.inf]}
    swept = ewa.sweep(ewa.simulate, grid, pairs=1, turns=2)
    for rows in (swept, swept[swept.sensitivity == 1], swept[swept.game == "$x^$"]):
        ax = ewa.plot_sweep(rows, ax=Figure().add_subplot())
        ax.figure.draw_without_rendering()
    assert [each.get_text() for each in ax.get_xticklabels()] == ["1", "inf"]

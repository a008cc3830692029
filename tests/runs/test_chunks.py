import json
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from axelrod_ewa import simulate
from axelrod_ewa.runs.chunks import report_progress, run_chunks, split
from axelrod_ewa.runs.folders import claim_folder


def square(number):
    return {"square": np.array(number**2)}


def squares(work=square, count=20, settings=None, **options):
    results = run_chunks(work, range(count), "Squaring", settings or {}, **options)
    return [int(result["square"]) for result in results]


def test_split_covers_everything_once():
    assert split(7, 3) == [range(3), range(3, 6), range(6, 7)]


@pytest.mark.parametrize("workers", [1, 3])
def test_results_come_in_order(workers):
    def uneven(number):
        time.sleep(0.01 * (number % 3 == 0))
        return square(number)

    assert squares(uneven, workers=workers) == [number**2 for number in range(20)]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failed_job_resumes_without_repeating_work(tmp_path, workers):
    def failing(number):
        if number == 12:
            raise ZeroDivisionError
        return square(number)

    with pytest.raises(ZeroDivisionError):
        squares(failing, checkpoint=tmp_path, workers=workers)
    kept = {int(file.stem.split("-")[1]) for file in tmp_path.glob("chunk-*")}
    redone = []
    resumed = squares(lambda n: redone.append(n) or square(n), checkpoint=tmp_path, workers=workers)
    assert resumed == squares()
    assert len(kept) >= 5
    assert sorted(redone) == sorted(set(range(20)) - kept)


@pytest.mark.parametrize("workers", [1, 2])
def test_only_damaged_chunks_are_redone(tmp_path, workers):
    squares(checkpoint=tmp_path)
    whole = (tmp_path / "chunk-3.npz").read_bytes()
    (tmp_path / "chunk-3.npz").write_bytes(whole[:-40])
    (tmp_path / "chunk-7.npz").write_bytes(b"")
    (tmp_path / "chunk-9.npz").unlink()
    (tmp_path / "chunk-9 (copy).npz").write_bytes(whole)
    redone = []
    for _ in range(2):
        again = squares(
            lambda n: redone.append(n) or square(n), checkpoint=tmp_path, workers=workers
        )
        assert again == squares()
        assert sorted(redone) == [3, 7, 9]


def test_no_wrong_byte_in_a_chunk_gives_a_wrong_result(tmp_path):
    def resumed():
        result = {"first": np.arange(600), "second": np.arange(3)}
        (found,) = run_chunks(lambda _: result, [0], "Counting", {}, checkpoint=tmp_path)
        return {name: array.tolist() for name, array in found.items()}

    right, file = resumed(), tmp_path / "chunk-0.npz"
    whole = file.read_bytes()
    shape = whole.index(b"(600,)")
    for place in [*range(shape - 8, shape + 8), 3000, *range(len(whole) - 200, len(whole))]:
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        assert resumed() == right


def test_a_chunk_of_a_newer_format_is_refused_and_left_as_it_is(tmp_path):
    squares(checkpoint=tmp_path)
    file = tmp_path / "chunk-3.npz"
    np.savez(file, settings=json.dumps({"format": "axelrod-ewa/chunk", "version": 99}))
    before = file.read_bytes()
    with pytest.raises(ValueError, match="upgrade"):
        squares(checkpoint=tmp_path)
    assert file.read_bytes() == before


def test_of_two_runs_that_find_a_folder_empty_only_one_gets_it(tmp_path, monkeypatch):
    both_are_writing = threading.Barrier(2, timeout=30)
    monkeypatch.setattr("os.fsync", lambda _: both_are_writing.wait())
    with ThreadPoolExecutor(2) as pool:
        claims = [pool.submit(claim_folder, tmp_path, {"seed": seed}) for seed in (0, 1)]
    winner = json.loads((tmp_path / "settings.json").read_text())["seed"]
    assert claims[winner].result() == tmp_path
    assert "other settings" in str(claims[1 - winner].exception())


def test_other_settings_are_refused_and_nothing_is_overwritten(tmp_path):
    squares(settings={"seed": 1}, checkpoint=tmp_path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="seed was 1, not 2"):
        squares(settings={"seed": 2}, checkpoint=tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(ValueError, match="other files"):
        squares(checkpoint=tmp_path)


def test_an_interrupt_stops_chunks_that_report_progress():
    started, finished = threading.Event(), []

    def work(number):
        if number == 0:
            started.wait()
            raise KeyboardInterrupt
        started.set()
        for step in range(2000):
            time.sleep(0.01)
            report_progress(step / 2000)
        finished.append(number)

    with pytest.raises(KeyboardInterrupt):
        squares(work, count=2, workers=2)
    assert not finished


def test_other_processes_give_the_same_simulation():
    local = simulate("prisoners-dilemma", pairs=5000, turns=100, seed=1)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        remote = simulate("prisoners-dilemma", pairs=5000, turns=100, seed=1, executor=pool)
    np.testing.assert_array_equal(remote.outcomes, local.outcomes)

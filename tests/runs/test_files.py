import csv
import errno
import json

import pandas as pd
import pytest

from axelrod_ewa.runs.files import atomic, json_ready, load_json, load_table, save_json, save_table


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "result.txt"
    path.write_text("old")
    with pytest.raises(OSError, match=r"No space left.*/result\.txt"), atomic(path) as draft:
        draft.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("result.txt", "old")]


@pytest.mark.parametrize(
    "error", [FileNotFoundError(errno.ENOENT, "No such file", "weights.txt"), OSError("offline")]
)
def test_an_error_about_something_else_is_not_blamed_on_the_output(tmp_path, error):
    with pytest.raises(OSError) as raised, atomic(tmp_path / "result.txt"):
        raise error
    assert raised.value is error


def test_a_draft_that_cannot_be_renamed_is_reported_by_its_final_name(tmp_path):
    (tmp_path / "result.txt").mkdir()
    with pytest.raises(OSError) as raised, atomic(tmp_path / "result.txt") as draft:
        draft.write_text("new")
    assert raised.value.filename == str(tmp_path / "result.txt")


def test_a_file_that_is_open_in_excel_is_explained_and_kept(tmp_path, monkeypatch):
    def replace_as_windows_does(draft, path):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(path))

    (path := tmp_path / "ranking.csv").write_text("old")
    monkeypatch.setattr("pathlib.Path.replace", replace_as_windows_does)
    with pytest.raises(PermissionError, match=r"ranking\.csv.*open in another program.*Excel"):
        save_table(path, pd.DataFrame({"score": [3]}))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_text_in_a_table_stays_text(tmp_path):
    names = ["=1+1", "+a", "-a", "@a", "'=b", "'plain", 'a"b', "<b>", "NA", "x,y"]
    frame = pd.DataFrame({"=name": names, "score": [-0.1] * len(names)})
    save_table(tmp_path / "table.csv", frame)
    with (tmp_path / "table.csv").open() as file:
        assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(file))
    assert load_table(tmp_path / "table.csv").equals(frame)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "axelrod-ewa/thing", "ver', "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "not a thing file"),
        ('{"format": "axelrod-ewa/other", "version": 1}', "not a thing file"),
        ('{"format": "axelrod-ewa/thing", "version": "1"}', "'version'"),
        ('{"format": "axelrod-ewa/thing", "version": 2}', "upgrade"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_names_its_cause(tmp_path, text, cause):
    (tmp_path / "thing.json").write_text(text)
    with pytest.raises(ValueError, match=cause):
        load_json(tmp_path / "thing.json", "thing")


def test_json_is_strict(tmp_path):
    save_json(tmp_path / "a.json", "thing", json_ready({"λ": float("inf"), "x": [float("nan")]}))
    json.loads((tmp_path / "a.json").read_bytes(), parse_constant=pytest.fail)
    assert load_json(tmp_path / "a.json", "thing") == {"λ": "inf", "x": [None]}

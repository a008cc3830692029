import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axelrod_ewa.results.encoding import load_values, save_values
from axelrod_ewa.runs.files import save_arrays

LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.just("@")
NESTED = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(LEAVES, inner),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def again(tmp_path_factory):
    path = tmp_path_factory.mktemp("values") / "values.npz"

    def saved_and_loaded(value):
        save_values(path, "example", {"value": value})
        json.loads(str(np.load(path)["settings"]), parse_constant=pytest.fail)
        return load_values(path, "example")["value"]

    return saved_and_loaded


@given(value=NESTED)
def test_plain_values_come_back_with_their_types(again, value):
    assert repr(again(value)) == repr(value)


def awkward_frame():
    frame = pd.DataFrame(
        {
            "mixed": [1.0, 1, "1"],
            "text": ["=a", None, "NA"],
            "lists": [["a"], [], ["a"]],
            "number": [0.1 + 0.2, math.nan, -math.inf],
            "small": np.array([1, 2, 3], np.uint8),
            "optional": pd.array([1, None, 3], "Int64"),
            "move": pd.Categorical(["D", None, "C"], ["D", "C"], ordered=True),
            7: [True, False, True],
        }
    )
    frame.attrs = {"seed": 2**64 - 1}
    return frame


@pytest.mark.parametrize("index", [None, "mixed", ["small", "move"]])
def test_a_frame_comes_back_with_its_types(again, index):
    frame = awkward_frame() if index is None else awkward_frame().set_index(index)
    loaded = again(frame)
    pd.testing.assert_frame_equal(loaded, frame, check_exact=True)
    assert [*map(repr, loaded.reset_index()["mixed"])] == ["1.0", "1", "'1'"]
    assert loaded.attrs == {"seed": 2**64 - 1}
    pd.testing.assert_series_equal(again(frame["lists"]), frame["lists"])


def test_what_cannot_be_saved_leaves_no_file(tmp_path):
    with pytest.raises(TypeError, match="a function cannot be saved"):
        save_values(tmp_path / "values.npz", "example", {"value": lambda: 0})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "value",
    [
        {"@": "code", "parts": []},
        {"@": "array", "parts": ["absent"]},
        {"@": "index", "parts": [["object", ["a"], [5]], None]},
    ],
)
def test_a_malformed_value_names_its_file(tmp_path, value):
    save_arrays(tmp_path / "bad.npz", "example", {"values": {"value": value}}, {})
    with pytest.raises(ValueError, match=r"bad\.npz"):
        load_values(tmp_path / "bad.npz", "example")

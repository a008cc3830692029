"""Nested values with frames and arrays in them, saved in one npz file and read back as they were.

The file's JSON holds the structure. Whatever JSON has no form for is an object whose key ``@``
names its kind, and arrays of numbers lie beside the JSON.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError
from axelrod_ewa.runs.files import Arrays, PathLike, fields_of, load_arrays, save_arrays

# These hold only plain JSON and arrays, and give each array its own name for ``numpy.load``.
_FLAT_FORMATS = (
    "simulation",
    "experiment",
    "payoff-matrix",
    "population-runs",
    "ashlock-fingerprint",
    "transitive-fingerprint",
)


def save_values(path: PathLike, kind: str, values: Mapping[str, Any]) -> None:
    """Numbers, text, None, and lists, tuples, dicts, arrays, series and frames of them."""
    arrays: Arrays = {}
    if kind in _FLAT_FORMATS:
        arrays = {name: each for name, each in values.items() if isinstance(each, np.ndarray)}
        content = {name: each for name, each in values.items() if name not in arrays}
    else:
        content = {"values": _encoded(values, arrays)}
    save_arrays(path, kind, content, arrays)


def load_values(path: PathLike, kind: str) -> dict[str, Any]:
    content, arrays = load_arrays(path, kind)
    if kind in _FLAT_FORMATS:
        return content | arrays
    with fields_of(path):
        return dict(_decoded(content["values"], arrays))


def _encoded(value: Any, arrays: Arrays) -> Any:
    def tagged(kind: str, *parts: Any) -> dict[str, Any]:
        return {"@": kind, "parts": _encoded(list(parts), arrays)}

    match value:
        case np.generic():
            return _encoded(value.item(), arrays)
        case float() if not math.isfinite(value):
            return tagged("float", str(value))
        case None | int() | float() | str():
            return value
        case list():
            return [_encoded(each, arrays) for each in value]
        case tuple():
            return tagged("tuple", *value)
        case Mapping() if all(isinstance(key, str) and key != "@" for key in value):
            return {key: _encoded(each, arrays) for key, each in value.items()}
        case Mapping():
            return tagged("dict", *map(list, value.items()))
        case np.ndarray() if not value.dtype.hasobject:
            arrays[name := f"array_{len(arrays)}"] = value
            return {"@": "array", "parts": [name]}
        case pd.DataFrame():
            columns = [_cells(column) for _, column in value.items()]
            return tagged("frame", value.index, value.columns, columns, value.attrs)
        case pd.Series():
            return tagged("series", _cells(value), value.index, value.name)
        case pd.RangeIndex():
            return tagged("range", value.start, value.stop, value.step, value.name)
        case pd.MultiIndex():
            return tagged("levels", *map(value.get_level_values, range(value.nlevels)))
        case pd.Index():
            return tagged("index", _cells(value), value.name)
        case pd.Categorical():
            return tagged("categories", value.codes, value.categories, value.ordered)
        case _ if value is pd.NA:
            return None
    raise InputError(f"a {type(value).__name__} cannot be saved")


def _cells(column: pd.Series | pd.Index) -> Any:
    """An array, categories, or else a type's name, the distinct cells and each row's among them."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    if isinstance(column.dtype, np.dtype) and not column.dtype.hasobject:
        return column.to_numpy()
    cells = column.to_numpy(object)
    # By their reprs, since 1 equals 1.0, and a list has no hash.
    codes = pd.factorize(np.array([*map(repr, cells)], object))[0]
    return [str(column.dtype), cells[np.unique(codes, return_index=True)[1]].tolist(), codes]


def _column(cells: Any) -> pd.Series:
    if not isinstance(cells, list):
        return pd.Series(cells)
    kind, distinct, codes = cells
    # What pandas 3 calls str is held as objects by pandas 2, which would spell a missing cell out.
    return pd.Series(distinct, dtype=None if kind == "str" else kind).take(codes)


def _decoded(content: Any, arrays: Arrays) -> Any:
    if isinstance(content, list):
        return [_decoded(each, arrays) for each in content]
    if not isinstance(content, dict):
        return content
    if "@" not in content:
        return {key: _decoded(each, arrays) for key, each in content.items()}
    match content["@"], _decoded(content["parts"], arrays):
        case "float", [str(text)]:
            return float(text)
        case "tuple", items:
            return tuple(items)
        case "dict", items:
            return dict(items)
        case "array", [name]:
            return arrays[name]
        case "frame", [index, labels, columns, attrs]:
            by_place = {at: _column(each).reset_index(drop=True) for at, each in enumerate(columns)}
            frame = pd.DataFrame(by_place, range(len(index))).set_axis(index)
            frame.columns, frame.attrs = labels, attrs
            return frame
        case "series", [cells, index, name]:
            return _column(cells).set_axis(index).rename(name)
        case "range", [start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=name)
        case "levels", levels:
            return pd.MultiIndex.from_arrays(levels)
        case "index", [cells, name]:
            column = _column(cells)
            return pd.Index(column, column.dtype, name=name, tupleize_cols=False)
        case "categories", [codes, categories, ordered]:
            return pd.Categorical.from_codes(codes, categories, ordered)
    raise InputError(f"it holds a malformed value of the kind {content['@']!r}")

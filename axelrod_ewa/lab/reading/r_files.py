"""The data frames in R's files. Nothing else is converted, since a workspace may hold anything."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from axelrod_ewa.checks import InputError

Convert = Callable[[Any], Any]


def r_frames(path: Path) -> dict[str, pd.DataFrame]:
    try:
        import rdata
    except ImportError:
        raise InputError("reading R's files needs rdata: install the 'r' extra") from None
    try:
        # It warns of each class that it reads as the vector beneath, such as a date.
        with warnings.catch_warnings(action="ignore"):
            held = rdata.parser.parse_file(path)
            convert = partial(
                rdata.conversion.convert, constructor_dict={}, default_encoding=held.extra.encoding
            )
            objects = [(path.stem, held.object), *_members(held.object, convert)]
            return {
                name: _frame(each, convert) for name, each in objects if _is_frame(each, convert)
            }
    except Exception as error:  # a damaged file can fail in any way at all
        raise InputError(f"{path} is not a readable R file: {error}") from None


def _members(node: Any, convert: Convert) -> Iterator[tuple[str, Any]]:
    """By name, what is in a list, or in the chain that holds a workspace or attributes."""
    if node and node.info.type.name == "VEC":
        yield from zip(_attribute(node, "names", convert), node.value, strict=False)
    while node and node.info.type.name == "LIST":
        yield convert(node.tag), node.value[0]
        node = node.value[1]


def _attribute(node: Any, name: str, convert: Convert) -> list[Any]:
    found = dict(_members(node.attributes, convert)).get(name)
    return convert(found).tolist() if found else []


def _is_frame(node: Any, convert: Convert) -> bool:
    return node.info.type.name == "VEC" and "data.frame" in _attribute(node, "class", convert)


def _frame(node: Any, convert: Convert) -> pd.DataFrame:
    columns = [_column(each, convert).rename(name) for name, each in _members(node, convert)]
    return pd.concat(columns, axis=1) if columns else pd.DataFrame()


def _column(node: Any, convert: Convert) -> pd.Series:
    """Empty unless it has one value a row, which is an error only if the column is needed."""
    shape = _attribute(node, "dim", convert)
    if node.info.type.name not in ("LGL", "INT", "REAL", "STR") or np.prod(shape[1:]) != 1:
        return pd.Series()
    values = pd.Series(convert(replace(node, attributes=None)))
    classes = _attribute(node, "class", convert)
    if "factor" not in classes:
        return values
    levels = pd.Series(dict(enumerate(_attribute(node, "levels", convert), 1)))
    return values.map(levels).astype(pd.CategoricalDtype(levels.dropna(), "ordered" in classes))

"""Checks on the arrays, names and starting points that the dynamics take."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

Amounts: TypeAlias = Mapping[str, float] | ArrayLike

MAX_STRATEGIES = 5_000


def checked_array(
    name: str, values: Any, shape: tuple[int, ...] | None = None, minimum: float = -1e100
) -> NDArray[np.float64]:
    """A read-only copy, with this shape or else that of any matrix."""
    try:
        array = np.asarray(values).astype(float, order="C", casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be an array of numbers, not {reprlib.repr(values)}"
        ) from None
    if shape is None and (array.ndim != 2 or not array.size or max(array.shape) > MAX_STRATEGIES):
        raise InputError(
            f"{name} must be a matrix of 1 to {MAX_STRATEGIES:,} rows and columns, "
            f"not of shape {array.shape}"
        )
    if shape is not None and array.shape != shape:
        raise InputError(f"{name} must have shape {shape}, not {array.shape}")
    for extreme in (array.min(), array.max()):
        checks.number(f"each of {name}", float(extreme), minimum)
    array.flags.writeable = False
    return array


def matrix_names(
    values: ArrayLike,
    shape: tuple[int, ...],
    is_symmetric: bool,
    names: Iterable[object] | None,
    column_names: Iterable[object] | None,
) -> tuple[list[str], list[str]]:
    """The names of the rows and of the columns: those given, or a frame's, or else numbers."""
    rows, columns = shape
    if isinstance(values, pd.DataFrame):
        if is_symmetric and set(values.index) == set(values.columns):
            if not values.index.equals(values.columns):
                raise InputError("the frame's columns must be in the order of its rows")
        elif column_names is None and not is_symmetric:
            column_names = values.columns
        names = values.index if names is None else names
    row_names = checks.distinct_names(range(rows) if names is None else names, rows)
    if column_names is None:
        column_names = row_names if rows == columns else range(columns)
    found = row_names, checks.distinct_names(column_names, columns)
    for given, labels in zip(found, getattr(values, "axes", ())[: 2 - is_symmetric], strict=False):
        if given != (own := [*map(str, labels)]) and sorted(given) == sorted(own):
            raise InputError("names has the frame's own labels in another order; leave it out")
    return found


def in_order_of(name: str, values: Any, *labellings: Sequence[Iterable[object]]) -> Any:
    """A frame with its rows and columns in the order of whichever labels it has; or an array as is.

    A labelling is the rows' labels and the columns'. An axis that pandas numbered goes by position.
    """
    if not isinstance(values, pd.DataFrame):
        return values
    for axis, kind in enumerate(("rows", "columns")):
        found = [str(label) for label in values.axes[axis]]
        known = [[str(label) for label in each[axis]] for each in labellings]
        if found in known:
            continue
        matching = [each for each in known if sorted(each) == sorted(set(found))]
        if matching and len(matching[0]) == len(found):
            values = values.take(pd.Index(found).get_indexer(matching[0]), axis=axis)
        elif not values.axes[axis].equals(pd.RangeIndex(len(found))):
            raise InputError(
                f"the {kind} of {name} are labelled {reprlib.repr(found)}, but the strategies are "
                f"{reprlib.repr(known[0])}; give an array to go by position"
            )
    return values


def checked_amounts(name: str, amounts: Amounts, names: Sequence[str]) -> NDArray[np.float64]:
    """An amount of each strategy, from a list or by name. One that goes unnamed has none."""
    if isinstance(amounts, Mapping | pd.Series):
        named = {checks.option("strategy", str(key), names): each for key, each in amounts.items()}
        amounts = [named.get(each, 0) for each in names]
    checked = checked_array(name, amounts, (len(names),), 0)
    if not checked.any():
        raise InputError(f"{name} must give some strategy more than 0")
    return checked


def refuse_negative_fitness(lowest: float, instead: str) -> None:
    if lowest < 0:
        raise InputError(
            f"a payoff can be {lowest:g}, and fitness cannot be negative; {instead}, or add a "
            "constant to every payoff, which weakens selection"
        )

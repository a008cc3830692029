"""Users' labels in a saved result. Any but numbers and text, such as dates, become text."""

from typing import Any

import numpy as np
import pandas as pd


def saveable_label(label: Any) -> Any:
    is_plain = isinstance(label, None | str | int | float | np.number | np.bool_)
    return label if is_plain or label is pd.NA else str(label)


def saveable_column(column: pd.Series) -> pd.Series:
    """Labels that become text keep their order, as categories."""
    is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
    labels = column.cat.categories if is_categorical else column.dropna().unique()
    if all(saveable_label(each) is each for each in labels):
        return column
    return column.astype("category").cat.rename_categories(saveable_label)

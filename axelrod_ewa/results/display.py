"""How results look in a notebook."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def as_html(title: str, *tables: pd.DataFrame) -> str:
    """A heading over some tables. Users' text stays text."""
    import pandas as pd

    shown = [
        table.to_html(
            index=table.index.names != [None] or not isinstance(table.index, pd.RangeIndex),
            formatters={name: _style(table[name]) for name in table.select_dtypes(float)},
            max_rows=40,
            max_cols=20,
            border=0,
        )
        for table in tables
    ]
    # The classes keep MathJax from taking a name between dollar signs for a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<p><strong>{html.escape(title)}</strong></p>{''.join(shown)}</div>"


def _style(column: pd.Series) -> Callable[[float], str]:
    """Three decimals, unless they would show a whole column as 0."""
    return ("{:.1e}" if 0 < column.abs().max() < 0.005 else "{:,.3f}").format

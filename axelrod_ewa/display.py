"""How results look in a notebook."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def as_html(title: str, *tables: pd.DataFrame) -> str:
    """A result's ``_repr_html_``: a heading over its main tables. Users' text stays text."""
    import pandas as pd

    shown = [
        table.to_html(
            index=table.index.names != [None] or not isinstance(table.index, pd.RangeIndex),
            float_format=_number,
            max_rows=40,
            max_cols=20,
            border=0,
        )
        for table in tables
    ]
    # The classes keep MathJax from taking a name between dollar signs for a formula.
    opening = '<div class="tex2jax_ignore mathjax_ignore">'
    return f"{opening}<p><strong>{html.escape(title)}</strong></p>{''.join(shown)}</div>"


def _number(value: float) -> str:
    return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:,.3f}"

"""Finding a table's header, and a name in it."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

import pandas as pd

from axelrod_ewa import checks

HEADER_WITHIN = 100
# The key in a table's ``attrs`` for a column that is not the file's own.
ADDED = "added"
_LETTER = re.compile(r"[^\W\d_]")

spelling = lru_cache(2**16, typed=True)(checks.spelling)


def positions(header: Iterable[object], name: object) -> list[int]:
    """Where ``name`` stands in a header: exactly, or else apart from case and punctuation."""
    cells, spelled = list(map(str, header)), spelling(str(name))
    exact = [at for at, cell in enumerate(cells) if cell == str(name)]
    return exact or [at for at, cell in enumerate(cells) if spelling(cell) == spelled]


def likeness(row: Iterable[object], names: Collection[str]) -> tuple[int, int]:
    """How like a header a row is: how many of ``names`` it holds, and how many other words."""
    words = {spelling(cell) for cell in set(map(str, row))}
    found = words & set(map(spelling, names)) - {""}
    return len(found), sum(bool(_LETTER.search(word)) for word in words)


def under_header(cells: pd.DataFrame) -> pd.DataFrame:
    """The rows below the first, named by it. Files joined end to end repeat their header."""
    grid = cells.to_numpy(object, na_value="")
    header, rows = grid[0], grid[1:]
    fresh = rows[:, 0] != header[0]  # this settles nearly every row
    fresh[~fresh] = (rows[~fresh] != header).any(axis=1)
    names = [str(name).strip() for name in header]
    return pd.DataFrame(rows[fresh], cells.index[1:][fresh], names, dtype=object)

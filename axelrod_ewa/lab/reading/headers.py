"""Finding a table's header, and a name in it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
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


def find_header(
    rows_by_cut: Mapping[str, Sequence[Sequence[object]]], names: Collection[str]
) -> tuple[str, int]:
    """Of the ways to cut a file's first lines into cells, the right one and its header's place.

    Three of ``names`` make a header, where a title or a comment may have one or two. Otherwise the
    cut gives most lines one width, and the header is the first with a word for each cell.
    """
    scores = {}
    for cut, rows in rows_by_cut.items():
        widths = Counter(len(row) for row in rows if len(row) > 2)
        width, alike = max(widths.items(), key=lambda each: each[1], default=(0, 0))
        for line, row in enumerate(rows):
            found, words = likeness(row, names)
            shape = alike, min(words + 1 - width, 0), found, -abs(len(row) - width)
            scores[cut, line] = (found if found > 2 else 0, *shape)
    return max(scores, key=scores.__getitem__)


def has_row_names(lines: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether rows begin as R writes them: with a name, above which the header has nothing.

    A separator at the end of each row makes one cell too many as well, but an empty one.
    """
    body = [at for at in range(1, len(rows)) if "".join(rows[at]).strip()]
    if {len(rows[at]) for at in body} != {len(rows[0]) + 1}:
        return False
    firsts = [rows[at][0].strip() for at in body]
    quoted = all(lines[at].lstrip()[0] == '"' for at in body) and len(set(firsts)) == len(firsts)
    counted = firsts == [str(number + 1) for number in range(len(firsts))]
    ends_in_a_cell = any(rows[at][-1].strip() or lines[at].endswith('""') for at in body)
    return (quoted or counted) and ends_in_a_cell


def under_header(cells: pd.DataFrame) -> pd.DataFrame:
    """The rows below the first, named by it. Files joined end to end repeat their header."""
    grid = cells.to_numpy(object, na_value="")
    header, rows = grid[0], grid[1:]
    fresh = rows[:, 0] != header[0]  # this settles nearly every row
    fresh[~fresh] = (rows[~fresh] != header).any(axis=1)
    names = [str(name).strip() for name in header]
    return pd.DataFrame(rows[fresh], cells.index[1:][fresh], names, dtype=object)

"""z-Tree's own output: tables that interleave, under headers that repeat and widen.

Every line starts with the session, the number of the treatment run, and the table's name.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from axelrod_ewa import checks
from axelrod_ewa.lab.reading.cells import as_text, refuse
from axelrod_ewa.lab.reading.headers import spelling

SESSION, RUN = "ztree.session", "ztree.treatment"


def header_place(rows: Iterable[Sequence[object]]) -> tuple[int, int] | None:
    """The row of the first header of one of z-Tree's own tables, and where its session stands."""
    for above, row in enumerate(rows):
        words = [spelling(str(cell)) for cell in row[:12]]
        for at, (run, table, first) in enumerate(
            zip(words[1:], words[2:], words[3:], strict=False)
        ):
            if run.isdigit() and table in ("globals", "subjects") and first == "period":
                return above, at
    return None


def ztree_table(cells: pd.DataFrame, name: str | None) -> pd.DataFrame:
    """One table, by default ``subjects``, with each row read under the header before it."""
    tables = as_text(cells.iloc[:, 2]).str.casefold()
    name = checks.option("sheet", name or "subjects", [each for each in tables.unique() if each])
    cells = cells[tables == name]
    grid = cells.to_numpy(object, na_value="")
    is_header = as_text(cells.iloc[:, 3]).str.match(r"[^\W\d]").to_numpy(bool)
    block = is_header.cumsum() - 1
    refuse(pd.Series(block < 0, cells.index), lambda _: f"the table {name} has no header yet")

    blocks = defaultdict(list)
    for number, header in enumerate(grid[is_header, 3:]):
        blocks[tuple(str(cell).strip() for cell in header)].append(number)
    columns = {SESSION: grid[:, 0], RUN: grid[:, 1]}
    spelled: dict[str, str] = {}  # z-Tree ignores letter case
    for header, numbers in blocks.items():
        rows = np.isin(block, numbers)
        for at, variable in enumerate(header, 3):
            if variable:
                variable = spelled.setdefault(variable.casefold(), variable)
                columns.setdefault(variable, np.full(len(grid), None))[rows] = grid[rows, at]
    return pd.DataFrame(columns, cells.index, dtype=object)[~is_header]

"""Reading large files, beside pandas' parsing alone: ``python benchmarks/reading.py``."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import best_seconds, report

import axelrod_ewa as ewa

SUBJECTS, PERIODS, FIELDS = 400, 250, 20
MOVES = np.random.default_rng(1).integers(0, 2, (SUBJECTS, PERIODS))
IDS = np.arange(SUBJECTS)


def long_table() -> pd.DataFrame:
    subject, period = np.tile(IDS, PERIODS), np.arange(1, PERIODS + 1).repeat(SUBJECTS)
    columns = {"Period": period, "Subject": subject, "Group": subject // 2}
    return pd.DataFrame(columns | {"Choice": MOVES.T.ravel()})


def otree_wide() -> str:
    random = np.random.default_rng(2)
    columns = {"participant.code": [f"p{each:07}" for each in IDS], "session.code": IDS // 20}
    for period in range(1, PERIODS + 1):
        fields = {f"player.time{at}": random.random(SUBJECTS).round(3) for at in range(FIELDS - 3)}
        fields["player.choice"] = MOVES[:, period - 1]
        fields |= {"group.id_in_subsession": IDS // 2, "subsession.round_number": period}
        columns |= {f"pd.{period}.{name}": values for name, values in fields.items()}
    return pd.DataFrame(columns).to_csv(index=False)


def numbered_wide() -> str:
    columns = {"subject": IDS, "group": IDS // 2}
    for period in range(1, PERIODS + 1):
        for name in ["choice", *(f"time{at}" for at in range(FIELDS - 1))]:
            columns[f"{name}_r{period}"] = MOVES[:, period - 1]
    return pd.DataFrame(columns).to_csv(index=False)


def ztree() -> str:
    return "".join(
        f"990101_0900\t1\tsubjects\t{line}\n"
        for _, rows in long_table().groupby("Period")
        for line in rows.to_csv(sep="\t", index=False).splitlines()
    )


def aligned() -> str:
    table = long_table()
    rows = [table.columns, *table.to_numpy()]
    return "\n".join("".join(f"{cell:>9}" for cell in row) for row in rows)


def main(path: Path) -> None:
    layouts = {
        f"oTree's wide export, {PERIODS * FIELDS:,} columns": (otree_wide, "player.choice", ","),
        f"a numbered wide table, {PERIODS * FIELDS:,} columns": (numbered_wide, "choice", ","),
        "z-Tree's output": (ztree, "choice", "\t"),
        "text aligned by spaces": (aligned, "choice", r"\s+"),
    }
    print(f"{SUBJECTS} subjects, {MOVES.size:,} choices")
    for name, (make, action, separator) in layouts.items():
        path.write_text(make())
        read = partial(ewa.read_plays, path, action=action, cooperate=1)
        assert np.array_equal(
            read().sort_values(["subject", "period"]).action == "C", MOVES.ravel()
        )
        report(f"read_plays, {name}", f"{best_seconds(read):.2f} s")
        parse = partial(pd.read_csv, path, sep=separator, low_memory=False)
        report("  pandas.read_csv alone", f"{best_seconds(parse):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "plays.txt"))

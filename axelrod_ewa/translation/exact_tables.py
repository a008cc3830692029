"""A program's smallest table. A large one takes a second or so to find, and is kept on disk.

A program is closed data, so it identifies its table exactly.
"""

from functools import partial

import numpy as np

from axelrod_ewa.identity.remembered import remembered
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.translation.program import Program
from axelrod_ewa.translation.program_tables import program_table
from axelrod_ewa.translation.reading.values import NotCompilable
from axelrod_ewa.translation.tabulation import Tabulated, minimised

_QUICK_STATES = 2000


def exact_table(program: Program, turns: int, is_noisy: bool) -> Tabulated:
    """Unless ``is_noisy``, it holds only if moves are as intended."""
    try:
        return minimised(program_table(program, turns, is_noisy, False, _QUICK_STATES))
    except NotCompilable as refusal:
        if f"{_QUICK_STATES:,} states" not in str(refusal):
            raise
    sources = program._replace(places=[]), turns, is_noisy
    kept = remembered("table", sources, partial(_searched, *sources))
    if "refusal" in kept:
        raise NotCompilable(kept["refusal"].item())
    return Tabulated(Table(kept["cooperation"], kept["successor"]), int(kept["max_turns"]) or None)


def _searched(program: Program, turns: int, is_noisy: bool) -> Arrays:
    try:
        table, max_turns = minimised(program_table(program, turns, is_noisy, False))
    except NotCompilable as refusal:
        return {"refusal": np.array(str(refusal))}
    return {**table._asdict(), "max_turns": np.array(max_turns or 0)}

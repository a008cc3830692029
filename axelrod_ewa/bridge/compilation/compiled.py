"""The outcome of compiling a player: a table, or the reason why there is none."""

from typing import NamedTuple

from axelrod_ewa.machines.tables import Table


class NotCompilable(ValueError):
    """The player has no exact table. The message says why."""

    reads_match = False


class Compiled(NamedTuple):
    table: Table
    max_turns: int | None = None  # The longest match that the table is exact for, if there is one.
    reads_match: bool = False  # Whether it reads the game, the length or the noise as it plays.

"""The outcome of compiling a player: a table or a program, or the reason why there is none."""

from typing import Generic, NamedTuple, TypeVar

from axelrod_ewa.machines.tables import NoTableError

Form = TypeVar("Form")


class NotCompilable(NoTableError):
    """The player has no exact table. The message says why."""

    reads_match = False


class Compiled(NamedTuple, Generic[Form]):
    form: Form  # a Table or a Program
    max_turns: int | None = None  # The longest match that it is exact for, if there is one.
    reads_match: bool = False  # Whether it reads the game, the length or the noise as it plays.

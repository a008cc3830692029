"""Moves and transition tables as people write them."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError

Rows: TypeAlias = tuple[tuple[int, ...], ...]

MOVES = "CD"
# Written after an opponent's move: on that turn, noise reversed the machine's own move.
NOISE_MARK = "*"
MAX_STATES = 1_000_000


def spelled(moves: Iterable[int]) -> str:
    return "".join(MOVES[move] for move in moves)


def checked_list(name: str, items: Iterable[Any]) -> list[Any]:
    if not isinstance(items, Iterable) or isinstance(items, Mapping):
        raise InputError(f"{name} must be a list, not {reprlib.repr(items)}")
    return list(items)


def checked_moves(name: str, moves: Iterable[Any]) -> tuple[int, ...]:
    """Moves given as letters, as Axelrod's actions, or as 0 for C and 1 for D."""
    codes = {"C": 0, "D": 1, "0": 0, "1": 1}
    try:
        return tuple(codes[str(move).upper()] for move in checked_list(name, moves))
    except KeyError as error:
        raise InputError(f"{name} must hold C or D, not {reprlib.repr(error.args[0])}") from None


def moves_and_noise(name: str, moves: Iterable[Any]) -> list[tuple[int, bool]]:
    """An opponent's moves, each with whether ``NOISE_MARK`` follows it."""
    turns = re.findall(r"(.)(\*?)", "".join(map(str, checked_list(name, moves))), re.DOTALL)
    plain = checked_moves(name, [move for move, _ in turns])
    return [(move, mark == NOISE_MARK) for move, (_, mark) in zip(plain, turns, strict=True)]


def checked_targets(transitions: Iterable[Iterable[int]]) -> Rows:
    rows = checked_list("transitions", transitions)
    last = checks.count("the number of rows in transitions", len(rows), 1, MAX_STATES) - 1
    checked = []
    for state, row in enumerate(rows):
        name = f"transitions[{state}]"
        targets = [
            checks.count(f"each state in {name}", to, 0, last) for to in checked_list(name, row)
        ]
        checked.append(by_outcome(name, targets))
    return tuple(checked)


def by_outcome(name: str, row: Sequence[int]) -> tuple[int, ...]:
    if len(row) not in (2, 4):
        raise InputError(f"{name} must have 2 or 4 entries, not {len(row)}")
    return tuple(row) * (4 // len(row))


def checked_name(name: object) -> str | None:
    if name is not None and not isinstance(name, str):
        raise InputError(f"name must be text, not {reprlib.repr(name)}")
    return name

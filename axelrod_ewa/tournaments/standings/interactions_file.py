"""The CSV file of every match, as ``axl.Tournament`` writes it."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import OUTCOMES
from axelrod_ewa.runs.files import PathLike, as_cell_text, atomic
from axelrod_ewa.tournaments.matches.tally import START, add_turns, new_tally
from axelrod_ewa.tournaments.standings.statistics import PairStatistics

_MOVES_OF_SEAT = [bytes.maketrans(bytes(range(4)), moves) for moves in (b"CCDD", b"CDCD")]
_MATCH_COLUMNS = [
    *("Interaction index", "Player index", "Opponent index", "Repetition"),
    *("Player name", "Opponent name", "Actions"),
]
_STATISTICS = [
    *("Score", "Score difference", "Turns", "Score per turn", "Score difference per turn", "Win"),
    *("Initial cooperation", "Cooperation count"),
    *(f"{outcome} count" for outcome in OUTCOMES),
    *(f"{outcome} to {move} count" for outcome in OUTCOMES for move in "CD"),
    "Good partner",
]


def write_interactions(
    path: PathLike,
    played: Iterable[tuple[int, NDArray[np.uint8]]],
    names: Sequence[str],
    statistics: PairStatistics,
    with_statistics: bool,
) -> None:
    """``played`` gives each pair's position and outcomes, once they are in the ``statistics``."""
    names = [as_cell_text(name) for name in names]
    with atomic(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_MATCH_COLUMNS + _STATISTICS * with_statistics)
        for pair, outcomes in played:
            matches = np.split(outcomes, statistics.tally.counts[pair].sum(axis=1).cumsum()[:-1])
            rows = _rows_of_statistics(matches, statistics)
            edge = statistics.edges[pair].tolist()
            for repetition, match in enumerate(matches):
                for seat, (player, opponent) in enumerate([edge, edge[::-1]]):
                    moves = match.tobytes().translate(_MOVES_OF_SEAT[seat]).decode()
                    row = [pair * len(matches) + repetition, player, opponent, repetition]
                    row += [names[player], names[opponent], moves]
                    writer.writerow([*row, *next(rows)] if with_statistics else row)


def _rows_of_statistics(
    matches: Sequence[NDArray[np.uint8]], statistics: PairStatistics
) -> Iterator[tuple[Any, ...]]:
    """One row a side, from statistics in which each match is a pair of its own."""
    scoring = statistics.scoring._replace(repetitions=1)
    sides = replace(statistics, tally=new_tally(len(matches), scoring), scoring=scoring)
    for index, match in enumerate(matches):
        add_turns(sides.tally, scoring, index, 0, match, 0, START)
    columns = [
        *(sides.scores, sides.score_differences, sides.turns),
        *(sides.scores_per_turn, sides.differences_per_turn, (sides.score_differences > 0) * 1),
        *(sides.replies[:, START, 0] > 0, sides.cooperations),
        *sides.outcomes.T,
        *sides.replies[:, :START].reshape(-1, 8).T,
        sides.good_partner * 1,
    ]
    yield from zip(*(column.ravel().tolist() for column in columns), strict=True)

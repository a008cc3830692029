"""The histories of clusters, with their lessons.

Without noise few histories can occur (196 among the 26 machines, 22,620 among the 1,054), so a
large run draws each lesson once, into a table. A table never changes a result.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.ewa.lessons import Lessons, draw_lesson, new_lessons
from axelrod_ewa.agents.ewa.model import Model
from axelrod_ewa.machines.deterministic import MoveTables, number_histories, play_turn
from axelrod_ewa.runs.chunks import split
from axelrod_ewa.runs.kernels import lean_kernel
from axelrod_ewa.runs.streams import uniform

_MAX_TABLE_BYTES = 400e6
_MAX_NUMBERING_TURNS = 1e8


class Histories(NamedTuple):
    number: NDArray[np.uint32]  # [own machine, the opponent's]; empty unless this is a table
    outcomes: NDArray[np.uint8]  # [history, turn], own move first
    lessons: Lessons


def blank_histories(model: Model, count: int, is_table: bool = False) -> Histories:
    outcomes = np.zeros((count, model.settings.longest_cluster), np.uint8)
    return Histories(np.zeros((0, 0), np.uint32), outcomes, new_lessons(model, count, is_table))


def history_table(model: Model, opponents: MoveTables, updates: int) -> Histories | None:
    """Every history against these machines, unless that costs more than ``updates`` save."""
    length = model.settings.longest_cluster
    _, rivals, machines = model.mean_payoffs.shape
    pairs = machines * len(opponents.start)
    if pairs > updates * rivals or pairs * length > _MAX_NUMBERING_TURNS:
        return None
    number, count = number_histories(model.machines, opponents, length)
    if count > updates or count * (8 * (rivals + machines) + length) > _MAX_TABLE_BYTES:
        return None
    table = blank_histories(model, count, is_table=True)._replace(number=number)
    example = np.empty(count, np.int64)
    example[number.ravel()] = np.arange(pairs)
    # In pieces, so that Ctrl-C is heard.
    for piece in split(count, 1000):
        _fill_table(model, opponents, table, example, piece.start, piece.stop)
    return table


@lean_kernel
def _fill_table(
    model: Model,
    opponents: MoveTables,
    table: Histories,
    example: NDArray[np.int64],
    start: int,
    stop: int,
) -> None:
    for history in range(start, stop):
        own, other = divmod(example[history], len(opponents.start))
        outcomes = table.outcomes[history]
        play_cluster(model.machines, opponents, own, other, 0.0, np.uint64(0), outcomes)
        draw_lesson(model, outcomes, table.lessons, history)


@lean_kernel
def play_cluster(
    machines: MoveTables,
    opponents: MoveTables,
    own: int,
    other: int,
    noise: float,
    stream: np.uint64,
    outcomes: NDArray[np.uint8],
) -> np.uint64:
    """Fill ``outcomes`` with the play of two machines from their start; return the stream."""
    state, other_state = machines.start[own], opponents.start[other]
    for turn in range(len(outcomes)):
        stream, flips = trembles(stream, noise)
        outcomes[turn], state, other_state = play_turn(
            machines, opponents, state, other_state, flips
        )
    return stream


@lean_kernel(forceinline=True)
def trembles(stream: np.uint64, noise: float) -> tuple[np.uint64, int]:
    """The advanced stream, and the bits that noise flips in an outcome."""
    if noise == 0:
        return stream, 0
    stream, first = uniform(stream)
    stream, second = uniform(stream)
    return stream, 2 * (first < noise) + (second < noise)

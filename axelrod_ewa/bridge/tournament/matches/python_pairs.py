"""The pairs that play in Axelrod's own ``Match``."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.bridge.tournament.matches.parcels import Parcel
from axelrod_ewa.bridge.tournament.matches.tally import START, Scoring, add_turns, new_tally
from axelrod_ewa.play.loop import PYTHON_PLAY
from axelrod_ewa.runs.chunks import report_progress
from axelrod_ewa.runs.files import Arrays


class PythonChunk(NamedTuple):
    """Pairs, each a row, a column and a seed, with just the players that they need."""

    pairs: NDArray[np.int64]
    players: dict[int, Parcel]


def python_chunk(pairs: NDArray[np.int64], players: Sequence[Parcel]) -> PythonChunk:
    return PythonChunk(pairs, {index: players[index] for index in pairs[:, :2].ravel().tolist()})


def play_in_python(
    match_settings: Parcel, scoring: Scoring, record: bool, chunk: PythonChunk
) -> Arrays:
    tally, recorded = new_tally(len(chunk.pairs), scoring), bytearray()
    with PYTHON_PLAY:
        settings = match_settings.open()
        opened = {index: parcel.open() for index, parcel in chunk.players.items()}
        for pair, (row, column, seed) in enumerate(chunk.pairs.tolist()):
            players = opened[row], opened[column]
            try:
                match = settings.match(players[0].clone(), players[1].clone(), seed)
                for repetition in range(scoring.repetitions):
                    played = bytearray([2 * a._value_ + b._value_ for a, b in match.play()])
                    outcomes = np.frombuffer(played, np.uint8)
                    add_turns(tally, scoring, pair, repetition, outcomes, 0, START)
                    if record:
                        recorded += played
                    report_progress((pair + repetition / scoring.repetitions) / len(chunk.pairs))
            except Exception as error:
                error.add_note(f"in the match of {players[0]} against {players[1]}")
                raise
    return tally._asdict() | ({"outcomes": np.frombuffer(recorded, np.uint8)} if record else {})

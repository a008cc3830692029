"""The statistics kept of matches, whoever plays them. Outcomes are as the row sees them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.native.kernels import lean_kernel

START = 4  # What comes before the first turn, in place of an outcome.
_LANE_BITS = 16
_LANE_MAX = 2**_LANE_BITS - 1


class Scoring(NamedTuple):
    payoffs: NDArray[np.float64]  # [outcome, seat]
    repetitions: int
    bins: int
    bin_width: int  # turns


class Tally(NamedTuple):
    counts: NDArray[np.int32]  # [pair, repetition, outcome]
    scores: NDArray[np.float64]  # [pair, repetition, seat]
    transitions: NDArray[np.int64]  # [pair, outcome or START, next outcome]
    curves: NDArray[np.int64]  # [pair, bin of turns, outcome]
    chancy: NDArray[np.bool_]  # [pair]: whether chance may play a part, until it is known not to


def new_tally(pairs: int, scoring: Scoring) -> Tally:
    return Tally(
        np.zeros((pairs, scoring.repetitions, 4), np.int32),
        np.zeros((pairs, scoring.repetitions, 2)),
        np.zeros((pairs, START + 1, 4), np.int64),
        np.zeros((pairs, scoring.bins, 4), np.int64),
        np.ones(pairs, np.bool_),
    )


def tally_bytes(scoring: Scoring) -> int:
    """The memory that one pair takes."""
    return 32 * (scoring.repetitions + START + 1 + scoring.bins)


@lean_kernel
def add_turns(
    tally: Tally,
    scoring: Scoring,
    pair: int,
    repetition: int,
    outcomes: NDArray[np.uint8],
    first_turn: int,
    previous: int,
) -> None:
    """Count a stretch of a match, which starts at ``first_turn`` after the outcome ``previous``."""
    transitions, payoffs = tally.transitions[pair], scoring.payoffs
    # Scores are added turn by turn, as Axelrod adds them: rounding can decide who wins.
    row_score, column_score = tally.scores[pair, repetition, 0], tally.scores[pair, repetition, 1]
    done, last = 0, np.uint8(previous)
    while done < len(outcomes):
        time_bin, into_bin = divmod(first_turn + done, scoring.bin_width)
        length = min(len(outcomes) - done, scoring.bin_width - into_bin, _LANE_MAX)
        four_counts = 0
        for outcome in outcomes[done : done + length]:
            four_counts += 1 << _LANE_BITS * outcome
            transitions[last, outcome] += 1
            row_score += payoffs[outcome, 0]
            column_score += payoffs[outcome, 1]
            last = outcome
        for lane in range(4):
            count = four_counts >> _LANE_BITS * lane & _LANE_MAX
            tally.counts[pair, repetition, lane] += count
            tally.curves[pair, time_bin, lane] += count
        done += length
    tally.scores[pair, repetition, 0], tally.scores[pair, repetition, 1] = row_score, column_score


@lean_kernel
def repeat_first_match(tally: Tally, scoring: Scoring, pair: int) -> None:
    """Make every repetition a copy of the first, the only one counted so far."""
    for repetition in range(1, scoring.repetitions):
        for outcome in range(4):
            tally.counts[pair, repetition, outcome] = tally.counts[pair, 0, outcome]
        for seat in range(2):
            tally.scores[pair, repetition, seat] = tally.scores[pair, 0, seat]
    for outcome in range(4):
        for previous in range(START + 1):
            tally.transitions[pair, previous, outcome] *= scoring.repetitions
        for time_bin in range(scoring.bins):
            tally.curves[pair, time_bin, outcome] *= scoring.repetitions

"""The thesis's reinforcement rule."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from axelrod_ewa import checks
from axelrod_ewa.machines.tables import PackedTables
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.training.thesis.lookahead import (
    DOUBTFUL,
    LENGTH,
    ONE,
    SETTLED,
    Lookahead,
    OpponentTables,
    address,
    answer,
    begin,
    blank_lookahead,
    guess,
    is_lone_random_player,
    row_into,
)
from axelrod_ewa.training.thesis.weights import (
    DRAW_LEVELS,
    OPENING,
    SAMPLES,
    TRANSITIONS,
    Weights,
    by_row,
    draw_move,
    draw_state,
    initial_weights,
    review_moves,
    review_row,
)

THESIS_GAMES = 500_000
MAX_STATES = 180  # so that a cell's number fits in 16 bits
MAX_TURNS = 100_000
_SLICE_TURNS = 500_000


class Reinforcement:
    """A Moore machine that draws its moves and transitions in proportion to their weights.

    A weight is (1 + the sum of its samples) / (1 + their number). A turn's move and the transition
    into that turn share one sample: the mean reward of the turn and the next. ``rewards`` are by
    the learner's outcome; if any is negative, all are raised until the lowest is 0. Each game is
    against one of ``opponents``, drawn in proportion to ``shares``.
    """

    def __init__(
        self,
        opponents: PackedTables,
        rewards: ArrayLike,
        stream: np.uint64,
        *,
        shares: ArrayLike | None = None,
        states: int = 18,
        turns: int = 50,
        noise: float = 0.0,
    ) -> None:
        states = checks.count("states", states, 1, MAX_STATES)
        self.turns = checks.count("turns", turns, 2, MAX_TURNS)
        noise = checks.probability("noise", noise)
        rewards = np.array(rewards, dtype=float)
        self._weights = initial_weights(states, rewards - min(rewards.min(), 0))
        cooperation = noise + (1 - 2 * noise) * opponents.cooperation
        deciding_draw = np.minimum(cooperation * DRAW_LEVELS, DRAW_LEVELS - 1).astype(np.uint16)
        cumulative = np.cumsum(np.ones(len(opponents.start)) if shares is None else shares)
        self._opponents = OpponentTables(
            cooperation,
            deciding_draw,
            opponents.successor,
            opponents.start,
            cumulative / cumulative[-1],
            noise,
        )
        self.stream = stream

    def train(self, games: int) -> Iterator[int]:
        """Play ``games`` more games in short slices, yielding the number in each."""
        left = checks.count("games", games)
        self._lookahead, draws = blank_lookahead()
        while left:
            part = min(left, _SLICE_TURNS // self.turns)
            work = self._weights, self._opponents, self._lookahead, draws
            self.stream = np.uint64(_play(*work, part, self.turns, np.uint64(self.stream)))
            left -= part
            yield part

    @property
    def move_weights(self) -> NDArray[np.float64]:
        """Indexed by state, then C or D."""
        return by_row(self._weights)[:OPENING].T

    @property
    def transition_weights(self) -> NDArray[np.float64]:
        """Indexed by state, the opponent's C or D, and the next state."""
        states = self._weights.states
        return by_row(self._weights)[TRANSITIONS:].reshape(states, 2, states)

    def heaviest(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each state's heaviest move and next states; of equal ones, C and the lowest state."""
        return self.move_weights.argmax(axis=-1), self.transition_weights.argmax(axis=-1)


@lean_kernel
def _play(
    weights: Weights,
    opponents: OpponentTables,
    lookahead: Lookahead,
    draws: NDArray[np.uint64],
    games: int,
    turns: int,
    stream: np.uint64,
) -> np.uint64:
    """Write a lookahead, follow it, settle its doubtful turns, and go on to the next."""
    states = weights.states
    unsure = review_moves(weights)
    for row in range(TRANSITIONS, len(weights.ceiling)):
        review_row(weights, row)
    for played in range(0, games * turns, LENGTH):
        stream = begin(lookahead, draws, 1 + -played % turns, turns, stream)
        turn, stop, written = 1, 1 + min(LENGTH, games * turns - played), False
        while turn < stop:
            if not written:
                guess(lookahead, states, unsure, turn, stop)
                stream = answer(lookahead, opponents, turn, stop, stream)
                address(lookahead, states, turn, stop)
                written = True
            turn, spent = _follow(lookahead, weights, np.uint64(turn))
            if spent:
                if weights.tally[lookahead.entry[turn - 2]] >= 0:
                    review_row(weights, lookahead.entry[turn - 2] // states)
                if weights.tally[lookahead.choice[turn - 2]] >= 0:
                    unsure, written = review_moves(weights), False
            elif turn < stop:
                stream = _settle(lookahead, weights, opponents, turn, stop, stream)
    return stream


@lean_kernel(forceinline=True, optimised_alone=True)
def _follow(lookahead: Lookahead, weights: Weights, turn: np.uint64) -> tuple[np.int64, bool]:
    """Play the lookahead and credit its samples, until a turn is in doubt or an allowance is spent.

    Returns the next turn to play, and whether an allowance was the reason.
    """
    tally, entry = weights.tally, lookahead.entry[turn - ONE]
    while lookahead.test[turn] < weights.pass_mark[lookahead.entry[turn]]:
        sample, choice = SAMPLES[lookahead.sample[turn]], lookahead.choice[turn - ONE]
        next_entry = lookahead.entry[turn]
        turn += ONE
        tally[entry] = entry_tally = tally[entry] + sample
        tally[choice] = choice_tally = tally[choice] + sample
        if entry_tally & choice_tally >= 0:  # Negative only while both are.
            return np.int64(turn), True
        entry = next_entry
    return np.int64(turn), False


@lean_kernel(forceinline=True, optimised_alone=True)
def _settle(
    lookahead: Lookahead,
    weights: Weights,
    opponents: OpponentTables,
    turn: int,
    stop: int,
    stream: np.uint64,
) -> np.uint64:
    """Draw a doubtful turn from the weights as they stand, and rewrite what depends on it."""
    here, unchanged = np.uint64(turn), turn + 1
    if not lookahead.opens[here]:
        row, draw = row_into(lookahead, here), np.int64(lookahead.state_draw[here])
        stream, lookahead.state[here] = draw_state(weights, row, draw, stream)
    if lookahead.test[here] == DOUBTFUL:
        stream, move = draw_move(weights, lookahead.state[here], lookahead.move_draw[here], stream)
        if move != lookahead.move[here]:
            lookahead.move[here] = move
            if not is_lone_random_player(opponents):
                while unchanged < stop and not lookahead.opens[unchanged]:
                    unchanged += 1
            stream = answer(lookahead, opponents, turn, unchanged, stream)
    address(lookahead, weights.states, turn, unchanged + 1)
    lookahead.test[here] = SETTLED
    return stream

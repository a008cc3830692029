"""A strategy's table, found by taking it through every state that a match can put it in."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.memory import Memory
from axelrod_ewa.agents.steps import NOTHING, advance
from axelrod_ewa.machines.minimisation import minimal_form
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.kernels import lean_kernel
from axelrod_ewa.translation.reading.values import NotCompilable

MAX_STATES = 100_000
_MAX_WORDS, _DEEPEST = 2**24, 10_000

States = NDArray[np.uint64]  # [state, word]
# From some states, each one's chance of C, and its successor for each outcome in turn.
Turn = Callable[[list[Any]], tuple[Sequence[float], Sequence[Hashable]]]


class Tabulated(NamedTuple):
    table: Table
    max_turns: int | None = None  # the longest match that it is exact for, if there is one


def searched(
    first: Hashable, turn: Turn, turns: int, max_states: int, counts_turns: bool = False
) -> Tabulated:
    """Breadth first, so each state is met on the earliest turn that can see it."""
    number = {first: 0}
    frontier, chances, successors = [first], list[float](), list[int]()
    for played in range(1, turns + 1):
        # Give up early on a search that is heading past the limit. A refusal is never wrong.
        ahead = turns - played if counts_turns or played > _DEEPEST else min(turns - played, played)
        if len(number) + len(frontier) * ahead > max_states:
            raise NotCompilable(f"it would need over {max_states:,} states")
        more_chances, following = turn(frontier)
        chances += more_chances
        frontier = [each for each in dict.fromkeys(following) if each not in number]
        if played < turns:
            number.update(zip(frontier, range(len(number), max_states * 5), strict=False))
        # After the last turn, a new state is never used.
        successors += [
            number.get(each, at // 4) for at, each in enumerate(following, len(successors))
        ]
        if not frontier:
            break
    table = Table(np.array(chances), np.array(successors, np.int32).reshape(-1, 4))
    return Tabulated(table, turns if frontier else None)


def minimised(found: Tabulated) -> Tabulated:
    cooperation, successor = found.table
    kept, targets = minimal_form(cooperation.tolist(), successor.tolist(), 0)
    return found._replace(table=Table(cooperation[kept], np.array(targets, np.int32)))


@lean_kernel
def step_each(
    memory: Memory,
    words: NDArray[np.int64],
    states: States,
    events: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> None:
    """Take a step from each state, which is some words of a memory. NOTHING means to act."""
    for state in range(len(states)):
        for at in range(len(words)):
            memory[words[at]] = states[state, at]
        chances[state] = advance(memory, events[state], events[state] == NOTHING)
        for at in range(len(words)):
            states[state, at] = memory[words[at]]


class Stepper:
    """Takes an agent's steps from many states at once."""

    def __init__(
        self, owner: object, memory: Memory, words: Sequence[int], steps: Any = step_each
    ) -> None:
        """``owner`` keeps alive what the memory points to."""
        self.owner, self.memory, self.words = owner, memory, np.array(words, np.int64)
        self._steps = steps
        self._visited_words = 0

    def step(self, states: States, events: Any) -> NDArray[np.float64]:
        chances = np.empty(len(states))
        self._steps(self.memory, self.words, states, np.full(len(states), events), chances)
        if chances.min() < 0:
            raise NotCompilable("some history makes it raise an error, or go beyond compiled code")
        return chances

    def as_array(self, keys: list[bytes]) -> States:
        self._visited_words += len(keys) * len(self.words)
        if self._visited_words > _MAX_WORDS:
            raise NotCompilable("its states are too many and too large to go through")
        return np.frombuffer(bytearray(b"".join(keys)), np.uint64).reshape(len(keys), -1)

    def as_keys(self, states: States) -> list[bytes]:
        return np.ascontiguousarray(states).view(f"V{8 * len(self.words)}").ravel().tolist()

    def after_each_outcome(
        self, states: States, chances: NDArray[np.float64], is_noisy: bool
    ) -> States:
        """``states`` is ``[state, intended move, word]``. Impossible moves are not tried."""
        outcomes = np.tile(np.arange(4), (len(states), 1))
        if not is_noisy:
            outcomes[chances == 1] &= 1
            outcomes[chances == 0] |= 2
        following = states[np.arange(len(states))[:, None], outcomes >> 1].reshape(
            -1, len(self.words)
        )
        self.step(following, outcomes.ravel())
        return following

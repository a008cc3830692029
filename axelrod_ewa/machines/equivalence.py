"""Whether two machines play alike and, if not, the moves that show it."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING, Any

from axelrod_ewa.machines.notation import MOVES, NOISE_MARK

if TYPE_CHECKING:
    from axelrod_ewa.machines.machine import Machine

# Which machine (0 or 1), its state, and the move that it is about to make.
Position = tuple[int, int, int]


def distinguishing_moves(first: Machine, second: Machine) -> str | None:
    moves = _search((first, second), noises=(0,))
    if moves is None and (first.reads_own_move or second.reads_own_move):
        return _search((first, second), noises=(0, 1))
    return moves


def _search(machines: tuple[Machine, Machine], noises: tuple[int, ...]) -> str | None:
    """Hopcroft and Karp's test: merge positions assumed alike, breadth first, until two differ."""
    merged_into: dict[Position, Position] = {}

    def leader(position: Position) -> Position:
        while (parent := merged_into.get(position, position)) != position:
            merged_into[position] = merged_into.get(parent, parent)
            position = parent
        return position

    def after(position: Position, outcome: int) -> Position:
        side, state, _ = position
        return side, machines[side].targets[state][outcome], machines[side].replies[state][outcome]

    left, right = ((side, each.start, each.first_move) for side, each in enumerate(machines))
    waiting: deque[tuple[Position, Position, Any]] = deque([(left, right, None)])
    while waiting:
        left, right, trail = waiting.popleft()
        if left[2] != right[2]:
            return _spelled_trail(trail)
        if leader(left) != leader(right):
            merged_into[leader(left)] = leader(right)
            for noise in noises:
                for other in (0, 1):
                    outcome = 2 * (left[2] ^ noise) + other
                    step = trail, MOVES[other] + NOISE_MARK * noise
                    waiting.append((after(left, outcome), after(right, outcome), step))
    return None


def _spelled_trail(trail: Any) -> str:
    # Any move will do on the turn when they differ.
    moves = ["C"]
    while trail:
        trail, move = trail
        moves.append(move)
    return "".join(reversed(moves))

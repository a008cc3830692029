"""The machine type."""

from __future__ import annotations

import hashlib
import io
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from axelrod_ewa import checks
from axelrod_ewa.machines import drawing, equivalence, graphs
from axelrod_ewa.machines.minimisation import minimal_form
from axelrod_ewa.machines.notation import (
    MOVES,
    Rows,
    by_outcome,
    checked_moves,
    checked_name,
    checked_targets,
    listed,
    moves_and_slips,
    spelled,
)
from axelrod_ewa.plots.graph import MAX_DRAWN_STATES
from axelrod_ewa.runs.files import PathLike

if TYPE_CHECKING:
    import axelrod as axl
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from axelrod_ewa.explanation.explanation import Explanation
    from axelrod_ewa.games import GameLike, Seat
    from axelrod_ewa.strategies.resolution import Strategies


@dataclass(frozen=True, repr=False)
class Machine:
    """A deterministic strategy with finitely many states. Build one with ``moore`` or ``mealy``.

    In ``state``, after a turn with ``outcome`` (CC, CD, DC, DD as 0 to 3, own move first), it goes
    to ``targets[state][outcome]`` and plays ``replies[state][outcome]`` (0 for C, 1 for D). A
    Moore machine also has ``outputs``, the move of each state, from which its replies follow.
    The name and the record of training play no part in equality.
    """

    targets: Rows
    replies: Rows
    first_move: int
    start: int = 0
    outputs: tuple[int, ...] | None = None
    name: str | None = field(default=None, compare=False)
    training: Mapping[str, Any] | None = field(default=None, compare=False)

    @classmethod
    def moore(
        cls,
        outputs: Iterable[Any],
        transitions: Iterable[Iterable[int]],
        start: int = 0,
        name: str | None = None,
    ) -> Machine:
        """A machine whose states carry its moves: ``Machine.moore("CD", [[0, 1], [1, 1]])``.

        Rows of 2 read the opponent's C, D; rows of 4 read CC, CD, DC, DD.
        """
        targets = checked_targets(transitions)
        moves = checked_moves("outputs", outputs)
        if len(moves) != len(targets):
            raise ValueError(f"outputs has {len(moves)} moves for {len(targets)} states")
        start = checks.count("start", start, 0, len(targets) - 1)
        replies = tuple(tuple(moves[target] for target in row) for row in targets)
        return cls(targets, replies, moves[start], start, moves, checked_name(name))

    @classmethod
    def mealy(
        cls,
        first_move: Any,
        replies: Iterable[Iterable[Any]],
        transitions: Iterable[Iterable[int]],
        start: int = 0,
        name: str | None = None,
    ) -> Machine:
        """A machine whose transitions carry its moves: ``Machine.mealy("C", ["CD"], [[0, 0]])``.

        ``replies`` has a row for each state, read as the rows of ``transitions`` are.
        """
        targets = checked_targets(transitions)
        moves = tuple(
            by_outcome(f"replies[{state}]", checked_moves(f"replies[{state}]", row))
            for state, row in enumerate(listed("replies", replies))
        )
        if len(moves) != len(targets):
            raise ValueError(f"replies has {len(moves)} rows for {len(targets)} states")
        start = checks.count("start", start, 0, len(targets) - 1)
        (first,) = checked_moves("first_move", [first_move])
        return cls(targets, moves, first, start, None, checked_name(name))

    @classmethod
    def from_player(cls, player: axl.Player, **match: Any) -> Machine:
        """The machine that plays as a deterministic Axelrod player does."""
        from axelrod_ewa.bridge.conversion import machine_from_player

        return machine_from_player(player, **match)

    @classmethod
    def load(cls, path: PathLike) -> Machine:
        """The machine in a file written by ``save``. Loading never runs code."""
        from axelrod_ewa.machines.files import load_machine

        return load_machine(path)

    def save(self, path: PathLike) -> None:
        """Write it as readable JSON, with its name and its record of training."""
        from axelrod_ewa.machines.files import save_machine

        save_machine(self, path)

    @property
    def n_states(self) -> int:
        return len(self.targets)

    @property
    def is_moore(self) -> bool:
        return self.outputs is not None

    @property
    def kind(self) -> str:
        return "moore" if self.is_moore else "mealy"

    @cached_property
    def reads_own_move(self) -> bool:
        """Whether its own last move, as carried out, matters as well as the opponent's."""
        return any(row[:2] != row[2:] for row in self.targets + self.replies)

    @property
    def complexity(self) -> int:
        """Ioannou and Romero's R(M): the number of distinct state-to-state edges."""
        return sum(len(set(row)) for row in self.targets)

    @cached_property
    def fingerprint(self) -> str:
        """A short digest that tells unequal machines apart, the same in every process."""
        definition = (self.targets, self.replies, self.first_move, self.start, self.outputs)
        return hashlib.sha256(repr(definition).encode()).hexdigest()[:12]

    def respond(self, opponent_moves: Iterable[Any]) -> str:
        """Its moves against these, and one more. In "CD*C", noise flips its own second move."""
        state, moves = self.start, [self.first_move]
        for other, slip in moves_and_slips("opponent_moves", opponent_moves):
            moves[-1] ^= slip
            outcome = 2 * moves[-1] + other
            moves.append(self.replies[state][outcome])
            state = self.targets[state][outcome]
        return spelled(moves)

    def reachable_states(self) -> list[int]:
        """The states that some run of outcomes leads to from the start."""
        return sorted(graphs.reachable_states(self.targets, self.start))

    def sinks(self) -> list[int]:
        """The states whose every transition loops back. As in Pipes, unreachable ones count."""
        return [state for state, row in enumerate(self.targets) if row == (state,) * 4]

    def reachable_sinks(self) -> list[int]:
        return sorted(set(self.sinks()).intersection(self.reachable_states()))

    def closed_groups(self) -> list[list[int]]:
        """Pipes's looser sinks: the smallest groups of states that play can never leave."""
        return graphs.closed_groups(self.targets)

    def minimised(self) -> Machine:
        """The smallest machine of its kind that plays the same, with or without noise.

        States are numbered in order of discovery, so equivalent machines minimise to equal ones.
        """
        kept, targets = minimal_form(self.outputs or self.replies, self.targets, self.start)
        return replace(
            self,
            targets=targets,
            replies=tuple(self.replies[state] for state in kept),
            start=0,
            outputs=self.outputs and tuple(self.outputs[state] for state in kept),
        )

    def dual(self) -> Machine:
        """The machine that always makes the opposite move, as Axelrod's ``DualTransformer``."""
        return Machine(
            tuple(row[2:] + row[:2] for row in self.targets),
            tuple(tuple(1 - move for move in row[2:] + row[:2]) for row in self.replies),
            1 - self.first_move,
            self.start,
            self.outputs and tuple(1 - move for move in self.outputs),
            self.name and f"Dual {self.name}",
        )

    def is_equivalent(self, other: Machine) -> bool:
        """Whether the two make the same move after every history, with or without noise."""
        return self.distinguishing_moves(other) is None

    def distinguishing_moves(self, other: Machine) -> str | None:
        """The fewest moves of an opponent on whose last turn the two differ, or None.

        They are as ``respond`` takes them, and call on noise only if nothing else will do.
        """
        if not isinstance(other, Machine):
            raise TypeError(f"other must be a Machine, not {reprlib.repr(other)}")
        return equivalence.distinguishing_moves(self, other)

    def explain(
        self,
        field: Strategies | None = None,
        *,
        game: GameLike = "axelrod",
        turns: int = 200,
        noise: float = 0.0,
        seat: Seat | None = None,
        seed: int | None = 0,
        progress_bar: bool = True,
    ) -> Explanation:
        """Say whether it is nice, how it retaliates and forgives, and how it can be exploited.

        Parameters
        ----------
        field : strategies, or the name of a field, optional
            The opponents that show which states matter; by default, the 26 two-state machines.
        game, turns, noise
            The match, of up to 10,000 turns.
        seat : {"row", "column"}, optional
            The machine's seat, which an asymmetric game needs.
        seed : int, optional
            Fixes the matches against the field. Everything else is exact.
        progress_bar : bool
            Whether to show the progress of those matches.

        Returns
        -------
        Explanation
            It prints as sentences, holds the figures, and draws the states that matter.

        Examples
        --------
        >>> import axelrod_ewa as ewa
        >>> round(ewa.named_machine("Tit-for-Tat").explain(turns=10).best_response_payoff, 2)
        3.2
        """
        from axelrod_ewa.explanation.explanation import explain

        return explain(self, field, game, turns, noise, seat, seed, progress_bar)

    def to_dot(self) -> str:
        """Its diagram in Graphviz's language."""
        return drawing.to_dot(self)

    def plot(self, ax: Axes | Figure | None = None, legend: bool = True) -> Axes:
        """Draw its diagram, with the start, sinks and unreachable states marked."""
        from axelrod_ewa.plots.diagram import plot_diagram

        return plot_diagram(drawing.graph_of(self), self.name, ax, legend)

    def _repr_png_(self) -> bytes | None:
        """The picture that a notebook shows."""
        from matplotlib.figure import Figure

        if self.n_states > MAX_DRAWN_STATES:
            return None
        figure, picture = Figure(), io.BytesIO()
        self.plot(figure)
        figure.savefig(picture, format="png")
        return picture.getvalue()

    def definition(self) -> dict[str, Any]:
        """The arguments of ``moore`` or ``mealy`` that build it."""
        width = 4 if self.reads_own_move else 2
        moves: dict[str, Any]
        if self.outputs:
            moves = {"outputs": spelled(self.outputs)}
        else:
            replies = [spelled(row[:width]) for row in self.replies]
            moves = {"first_move": MOVES[self.first_move], "replies": replies}
        transitions = [list(row[:width]) for row in self.targets]
        return {**moves, "transitions": transitions, "start": self.start}

    def __repr__(self) -> str:
        if self.name or self.n_states > 6:
            states = f"{self.n_states} state{'s' * (self.n_states > 1)}"
            return f"<Machine {self.name or self.fingerprint}, {states}>"
        *tables, start = self.definition().values()
        arguments = ", ".join(map(repr, tables)) + (f", start={start}" if start else "")
        return f"Machine.{self.kind}({arguments})"

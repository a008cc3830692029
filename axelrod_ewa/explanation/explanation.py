"""The explanation of a machine, and how it is gathered."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from axelrod_ewa import checks
from axelrod_ewa.agents.table import seated_table
from axelrod_ewa.explanation.provocations import Retaliation, against_constant, retaliations
from axelrod_ewa.explanation.usage import StateUse, key_states, state_use
from axelrod_ewa.explanation.wording import in_words
from axelrod_ewa.games import MIRRORED, SEATS, GameLike, Seat
from axelrod_ewa.machines.drawing import graph_of
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.named import PAPER_MACHINES, named_machine
from axelrod_ewa.machines.notation import spelled
from axelrod_ewa.machines.tables import Table, table_of
from axelrod_ewa.play.best_response import best_response
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.plots.graph import MAX_DRAWN_STATES
from axelrod_ewa.runs.streams import resolve_seed
from axelrod_ewa.strategies.resolution import Strategies
from axelrod_ewa.training.live import Live
from axelrod_ewa.training.task import Task

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Explanation:
    """How a machine behaves, as ``Machine.explain`` finds it. Printing it gives sentences.

    Attributes
    ----------
    against_cooperator, against_defector : str
        Its moves against an opponent who always cooperates, and one who always defects.
    retaliations : list of named tuples
        Its answer to a lone defection on each ``turn``: the number of ``reprisals``, how many
        turns later the ``first`` and the ``last`` come, whether it ``forgives``, and whether it
        ``forgives_tit_for_tat``.
    best_response_payoff, payoff_against_best_response : float
        The most that any opponent can earn a turn, and what the machine then earns.
    best_response_moves : str
        What that opponent plays, if noise does not strike.
    cooperator_payoff, payoff_against_copy : float
        What an opponent who always cooperates earns, and what the machine earns against itself.
    opponents : list of str
        The field.
    states : list of named tuples
        The states that it uses against the field, as in ``to_frame``.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> explanation = ewa.named_machine("Grim").explain()
    >>> explanation.is_nice, explanation.retaliations[0].forgives
    (True, False)
    """

    machine: Machine
    task: Task
    against_cooperator: str
    against_defector: str
    retaliations: list[Retaliation]
    best_response_payoff: float
    payoff_against_best_response: float
    best_response_moves: str
    cooperator_payoff: float
    payoff_against_copy: float
    opponents: list[str]
    seed: int
    states: list[StateUse]

    @property
    def is_nice(self) -> bool:
        """Whether, in this match, it is never the first to defect."""
        return "D" not in self.against_cooperator

    @property
    def field_payoff(self) -> float:
        """Its mean payoff a turn in the matches against the field."""
        return math.fsum(use.share_of_turns * use.payoff for use in self.states)

    def to_frame(self) -> pd.DataFrame:
        """The states that it uses against the field, the most used first.

        Returns
        -------
        pandas.DataFrame
            Each ``state``, its ``share_of_turns``, the ``share_of_matches`` that reach it, the
            machine's ``cooperation`` and ``payoff`` there, the ``typical_opponent`` against which
            it stays longest, and a shortest ``route`` of states that leads there.
        """
        import pandas as pd

        return pd.DataFrame(self.states)

    def to_dict(self) -> dict[str, Any]:
        """Its settings and findings, in the types of JSON."""
        found = {name: each for name, each in vars(self).items() if name not in ("machine", "task")}
        return {
            **{name: self.task.settings[name] for name in ("game", "seat", "turns", "noise")},
            "is_nice": self.is_nice,
            "field_payoff": self.field_payoff,
            **found,
            "retaliations": [each._asdict() for each in self.retaliations],
            "states": [each._asdict() for each in self.states],
        }

    def plot(self, ax: Axes | Figure | None = None, states: int = 24) -> Axes:
        """Draw the states that it uses most against the field, and those on the way to them.

        Parameters
        ----------
        ax : matplotlib Axes or Figure, optional
            Where to draw. An empty figure is sized to suit.
        states : int
            The most states to draw.

        Returns
        -------
        matplotlib.axes.Axes
        """
        from axelrod_ewa.plots.diagram import plot_diagram

        limit = checks.count("states", states, 1, MAX_DRAWN_STATES)
        drawn = key_states(self.machine, self.states, limit)
        shares = {use.state: use.share_of_turns for use in self.states if use.state in drawn}
        title = (
            f"{self.machine.name or 'The machine'}: {len(drawn)} of {self.machine.n_states:,} "
            f"states, with {sum(shares.values()):.0%} of its turns"
        )
        return plot_diagram(graph_of(self.machine).part(shares), title, ax)

    def __repr__(self) -> str:
        return in_words(self)


def explain(
    machine: Machine,
    opponents: Strategies | None,
    game: GameLike,
    turns: int,
    noise: float,
    seat: Seat | None,
    seed: int | None,
    progress_bar: bool,
) -> Explanation:
    task, seed = Task.checked(game, seat, "score", turns, noise, 1, None), resolve_seed(seed)
    named = _field(opponents, task, progress_bar)
    table = table_of(machine)
    response = best_response(table, task.payoffs, turns, None, noise, SEATS[1 - task.seat])
    responder = table_of(response.machine)
    cooperator = outcome_shares(table, table_of(named_machine("All-C")), task)
    return Explanation(
        machine,
        task,
        against_cooperator=spelled(against_constant(table, 0, task.turns).tolist()),
        against_defector=spelled(against_constant(table, 1, task.turns).tolist()),
        retaliations=retaliations(table, task.turns),
        best_response_payoff=response.payoff,
        payoff_against_best_response=float(outcome_shares(table, responder, task) @ task.rewards),
        best_response_moves=_moves(responder, table, task.turns),
        cooperator_payoff=float(cooperator[MIRRORED] @ task.payoffs.by_outcome(1 - task.seat)),
        payoff_against_copy=float(outcome_shares(table, table, task) @ task.rewards),
        opponents=[name for name, _ in named],
        seed=seed,
        states=state_use(machine, named, task, seed, progress_bar and opponents is not None),
    )


def _field(opponents: Strategies | None, task: Task, progress_bar: bool) -> list[tuple[str, Live]]:
    if opponents is None:
        return [(str(each.name), _live(table_of(each))) for each in PAPER_MACHINES]
    from axelrod_ewa.bridge.opponents import as_opponents, weighted_players

    players, named = weighted_players(opponents, None, task), []
    if not players:
        raise ValueError("field must hold at least one opponent")
    for (player, _), (_, found) in zip(
        players, as_opponents(players, task, progress_bar), strict=True
    ):
        if not isinstance(found, Table | Live):
            raise ValueError(f"{found} is an opponent for training only; leave it out of field")
        named.append((str(player), found if isinstance(found, Live) else _live(found)))
    return named


def _live(table: Table) -> Live:
    return Live(seated_table(table), is_slow=False)


def _moves(player: Table, opponent: Table, turns: int) -> str:
    """The first of two deterministic tables' moves, without noise."""
    moves, own, other = [], 0, 0
    for _ in range(turns):
        moves.append(int(player.cooperation[own] == 0))
        outcome = 2 * moves[-1] + int(opponent.cooperation[other] == 0)
        own, other = player.successor[own, outcome], opponent.successor[other, MIRRORED[outcome]]
    return spelled(moves)

"""The protocol that every compiled player follows."""

from __future__ import annotations

import dataclasses
import hashlib
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.games import Payoffs, Seat
from axelrod_ewa.runs.streams import uniform

if TYPE_CHECKING:
    from axelrod_ewa.bridge.players.agent_player import AgentPlayer


_ZERO = np.uint64(0)


class MatchAttributes(NamedTuple):
    """What an agent is told before it plays.

    Attributes
    ----------
    game : Payoffs
        The game.
    seat : int
        0 for the row and 1 for the column.
    length : float
        The number of turns, or infinity if the agent is not told.
    noise : float
        The chance that a move is flipped.
    keeps_learning : bool
        Whether what it learns in one match will carry over to the next.
    """

    game: Payoffs
    seat: int = 0
    length: float = math.inf
    noise: float = 0.0
    keeps_learning: bool = False

    @property
    def payoffs(self) -> NDArray[np.float64]:
        """What the agent earns, by ``[own move, opponent's move]``."""
        return self.game.by_outcome(self.seat).reshape(2, 2)

    @property
    def opponent_payoffs(self) -> NDArray[np.float64]:
        """What the opponent earns, also by ``[own move, opponent's move]``."""
        return self.game.by_outcome(1 - self.seat).reshape(2, 2).T.copy()


@dataclass_transform()
class Agent:
    """The base class of a strategy that plays in compiled code, such as a learning rule.

    A subclass declares its parameters as annotated class attributes, as in a dataclass, and its
    instances are immutable. ``setup`` runs in Python on a working copy, and stores that copy's
    state as attributes. ``reset``, ``act``, ``observe`` and ``finish`` are compiled by numba, with
    any methods and functions that they call. Moves are 0 for C and 1 for D.

    Attributes
    ----------
    name : str
        The name in tables and figures; by default, that of the class.
    constants : tuple of str
        Attributes that play never changes. They are shared rather than copied for each match,
        which matters for large arrays.
    estimated : dict
        The parameters that ``fit`` estimates, each with its bounds, as in ``{"rate": (0, 1)}``.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> class Mirror(ewa.Agent):
    ...     memory: float = 0.9
    ...     def setup(self, match):
    ...         self.trust = 1.0
    ...     def act(self):
    ...         return self.trust
    ...     def observe(self, own, other):
    ...         self.trust = self.memory * self.trust + (1 - self.memory) * (other == 0)
    >>> run = ewa.simulate("axelrod", Mirror(memory=0), "All-D", turns=10, progress_bar=False)
    >>> run.final_payoffs(10).mean(axis=0).round(2).tolist()
    [0.9, 1.4]
    """

    name: ClassVar[str]
    constants: ClassVar[tuple[str, ...]] = ()
    estimated: ClassVar[Mapping[str, tuple[float, float]]] = {}
    # The public name of the Axelrod player that the package offers for one of its own agents.
    player_name: ClassVar[str | None] = None

    if TYPE_CHECKING:
        __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]
        # Its seed, its own random stream, and one that a simulated pair may have in common.
        _seed: np.uint64
        _stream: np.uint64
        _clock: np.uint64

    def __init_subclass__(cls) -> None:
        if "__init__" in vars(cls):
            raise TypeError(
                f"{cls.__name__} must not define __init__: declare each parameter in the class, "
                "as in 'rate: float = 0.1', and make its state in setup"
            )
        if taken := sorted(_RESERVED.intersection(cls.__annotations__)):
            raise TypeError(f"{cls.__name__} cannot have a parameter called {taken[0]}")
        cls.name = vars(cls).get("name", cls.__name__)
        dataclasses.dataclass(cls, repr=False, unsafe_hash=True)

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            vars(self)[field.name] = _checked_parameter(field, getattr(self, field.name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in vars(self) and "_stream" not in vars(self):
            raise dataclasses.FrozenInstanceError(f"cannot change {name}; make a new {self.name}")
        super().__setattr__(name, value)

    def setup(self, match: MatchAttributes) -> None:
        """Store the state of one who has learnt nothing, as numbers and NumPy arrays."""

    def reset(self) -> None:
        """Begin a match. Any earlier matches have been observed, and may be remembered."""

    def act(self) -> float:
        """The chance of playing C on this turn."""
        raise NotImplementedError

    def observe(self, own: int, other: int) -> None:
        """Take in a turn's two moves as they were carried out, after any noise."""

    def finish(self) -> None:
        """End a match, if what it has learnt is to carry over to another."""

    def random(self) -> float:
        """A number in [0, 1) that follows from the seed, for use in the compiled methods."""
        self._stream, draw = uniform(np.uint64(self._stream))
        return draw

    def learnt(self) -> Mapping[str, Mapping[str, float]] | None:
        """What to show of the state: for each quantity, its values by label. It runs in Python.

        By default, every attribute that play changes is shown.
        """
        return None

    def player(self, seat: Seat | None = None, keeps_learning: bool = False) -> AgentPlayer:
        """This agent as an Axelrod player.

        Parameters
        ----------
        seat : {"row", "column"}, optional
            Needed in an asymmetric game, as Axelrod does not tell a player its seat.
        keeps_learning : bool
            Whether what it learns carries over from one match to the next.

        Returns
        -------
        AgentPlayer
        """
        from axelrod_ewa.bridge.players.learners import player_of

        return player_of(self, seat, keeps_learning)

    @property
    def is_stochastic(self) -> bool:
        """Whether chance can play a part in its moves."""
        return True

    @property
    def turn_cost(self) -> float:
        """Roughly how long its turn takes, where a table's takes 1. It sizes chunks of work."""
        return 3

    @property
    def option_labels(self) -> Sequence[str]:
        """The strategies among which it switches, if simulations should note its choices."""
        return ()

    @property
    def choice_period(self) -> tuple[int, int] | None:
        """The fewest and the most turns for which it keeps to one of its options."""
        return None

    def choice_arrays(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """The arrays of its state that hold just the option in play, and the options' weights."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        """The parameters, by name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def describe(self, default: Self | None = None) -> str:
        """The settings that differ from the class's defaults, or from those of ``default``."""
        usual = default or type(self)
        return ", ".join(
            f"{name}={brief(value)}"
            for name, value in self.settings().items()
            if value != getattr(usual, name, dataclasses.MISSING)
        )

    def working_copy(self) -> Self:
        """A copy whose attributes can change."""
        working = object.__new__(type(self))
        vars(working).update(vars(self), _seed=_ZERO, _stream=_ZERO, _clock=_ZERO)
        return working

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.describe()})"


_MAY_BE_ANNOTATED = {"constants", "estimated"}
# The protocol's own names, and the keywords that players and simulations take beside a rule's.
_RESERVED = {name for name in vars(Agent) if not name.startswith("_")} - _MAY_BE_ANNOTATED | {
    *("rule", "seat", "keeps_learning"),
    *("game", "turns", "noise", "seed", "pairs", "prob_end", "supergames", "trace"),
    *("shared_clock", "partners", "session_pairs", "workers", "executor", "checkpoint"),
}


def _checked_parameter(field: dataclasses.Field[Any], value: Any) -> Any:
    """The value as its annotation has it, so that 1 and 1.0 make the same agent."""
    kind = getattr(field.type, "__name__", field.type)
    if kind == "float":
        return checks.number(field.name, value, -math.inf, math.inf)
    if kind == "int":
        return checks.count(field.name, value, -(2**63), 2**63 - 1)
    return _frozen(value.tolist() if isinstance(value, np.ndarray) else value)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def brief(value: Any) -> str:
    """A setting as a name shows it: short, yet different for different values."""
    if type(value) is tuple and len(value) > 2:
        digest = hashlib.sha256(np.array(value).tobytes()).hexdigest()[:12]
        return f"<{len(value)} numbers #{digest}>"
    return repr(value).removesuffix(".0")

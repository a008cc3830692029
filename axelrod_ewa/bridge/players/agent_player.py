"""Any agent as an Axelrod player."""

from __future__ import annotations

import math
import reprlib
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

import axelrod as axl
import numpy as np
from axelrod.random_ import RandomGenerator

from axelrod_ewa import checks
from axelrod_ewa.agents.agent import Agent, MatchAttributes, given_name
from axelrod_ewa.agents.own_steps import is_our_class
from axelrod_ewa.agents.seated import SeatedAgent
from axelrod_ewa.agents.steps import NEW_MATCH, advance, end_match, seed_agent
from axelrod_ewa.agents.watching import learnt_by, watch
from axelrod_ewa.bridge.axelrod_internals import seed_of, set_seed_alone
from axelrod_ewa.bridge.players.machine_player import ACTIONS, PlayerSignature
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import SEATS, Seat, as_payoffs, checked_seat
from axelrod_ewa.machines.notation import checked_name
from axelrod_ewa.results.result import Canvas

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


class AgentPlayer(axl.Player):
    """An Axelrod player that follows any learning rule, in the game of its match.

    It learns from the moves as they were carried out, after any noise, and starts each match afresh
    unless it keeps learning. A subclass that sets ``default_rule`` takes that rule's settings as
    keywords, as ``EWALite`` does.

    Parameters
    ----------
    rule : Agent, optional
        The rule to follow; by default, the class's own. Any settings that are given replace those
        of the rule.
    seat : {"row", "column"}, optional
        Needed in an asymmetric game, as Axelrod does not tell a player its seat.
    keeps_learning : bool, default False
        Whether what it has learnt carries over to its next match, and passes to its clones.
    name : str, optional
        What to call it in results; by default, the rule's name and its unusual settings.
    **settings
        Any of the rule's settings.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> player = ewa.AgentPlayer(ewa.QLearning(), exploration=0, name="Greedy")
    >>> axl.Match((player, axl.Cooperator()), turns=50, seed=1).play()[-1]
    (D, C)
    >>> player.to_frame().columns.tolist()
    ['value_of_C', 'value_of_D']
    >>> player.over_time(every=25)["turn"].unique().tolist()
    [0, 25, 50]
    >>> player.plot().get_suptitle()
    'Greedy'
    """

    __signature__ = PlayerSignature()
    name = "Agent"
    classifier: ClassVar[dict[str, Any]] = {
        "memory_depth": float("inf"),
        "stochastic": True,
        "makes_use_of": {"game"},
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }
    default_rule: ClassVar[Agent | None] = None

    def __init__(
        self,
        rule: Agent | None = None,
        *,
        seat: Seat | None = None,
        keeps_learning: bool = False,
        name: str | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        rule, kind = self.default_rule if rule is None else rule, type(self.default_rule)
        if rule is None or not isinstance(rule, kind if self.default_rule else Agent):
            wanted = f"a {kind.__name__}" if self.default_rule else "an instance of an Agent"
            raise InputError(f"rule must be {wanted}, not {reprlib.repr(rule)}")
        self.rule: Any = checks.with_settings(rule, settings, ("seat", "keeps_learning", "name"))
        self.seat: Seat | None = None if seat is None else SEATS[checked_seat(seat)]
        self.keeps_learning = bool(keeps_learning)
        self._given_name = checked_name(name) or given_name(self.rule)
        if self._given_name:
            self.name = self._given_name
        elif not self.default_rule:
            self.name = type(self).name.removesuffix(AgentPlayer.name) + rule.name
        self._veteran: SeatedAgent | None = None  # as earlier matches left it
        self._opening: SeatedAgent | None = None  # as this match found it
        self._learner: SeatedAgent | None = None
        self._turns_seen, self._first_move, self._chance = 0, 0, 0.0
        # Resets and clones reuse the arguments, so swap in their checked, immutable copies.
        for setting in settings.keys() & self.init_kwargs.keys():
            if self.init_kwargs[setting] is settings[setting]:
                self.init_kwargs[setting] = getattr(self.rule, setting)

    @classmethod
    def init_params(cls, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """The arguments for ``reset`` and ``clone``, with ``**settings`` spread out again."""
        parameters = super().init_params(*args, **kwargs)
        return {**parameters.pop("settings", {}), **parameters}

    def reset(self) -> None:
        veteran = self._passed_on()
        super().reset()
        self._veteran = veteran

    def clone(self) -> Self:
        clone = super().clone()
        clone._veteran = self._passed_on()
        return clone

    def in_seat(self, seat: Seat) -> Self:
        """Make a clone that takes the given seat in an asymmetric game.

        Parameters
        ----------
        seat : {"row", "column"}
            The seat. A subclass whose ``__init__`` has no such argument keeps its own.

        Returns
        -------
        AgentPlayer
            The clone.

        Examples
        --------
        >>> import axelrod_ewa as ewa
        >>> ewa.EWALite().in_seat("column")
        EWA-lite: seat=column
        """
        clone = self.clone()
        if "seat" in clone.init_kwargs:
            clone.seat = clone.init_kwargs["seat"] = SEATS[checked_seat(seat)]
        return clone

    def set_seed(self, seed: int | None) -> None:
        if seed is None:
            super().set_seed(None)
        else:
            set_seed_alone(self, seed)

    @cached_property
    def _random(self) -> RandomGenerator:
        """Many agents never draw from this, and making one costs as much as many turns."""
        return RandomGenerator(seed=seed_of(self))

    def strategy(self, opponent: axl.Player) -> axl.Action:
        # Learning here, not in update_history, lets a transformer rewrite the history first.
        learner, history = self._learner or self._begin(), self.history
        for turn in range(self._turns_seen, len(history)):
            move = history[turn].value
            if not turn:
                self._first_move = move
            self._step(learner, 2 * move + history.coplays[turn].value)
        self._turns_seen = len(history)
        if (chance := self._chance) in (0, 1):
            return ACTIONS[chance == 0]
        return self._random.random_choice(chance)

    def receive_match_attributes(self) -> None:
        if learner := getattr(self, "_learner", None):
            self._learner = learner.moved_to(self._told())

    def _seated(self) -> SeatedAgent:
        """The agent as it would begin the match that this player has been told of."""
        if self._veteran:
            return self._veteran.moved_to(self._told())
        # A user's code can read anything, so only ours is remembered.
        is_ours = is_our_class(type(self.rule))
        return (_remembered if is_ours else SeatedAgent)(self.rule, self._told())

    def to_frame(self) -> pd.DataFrame:
        """Tabulate what it has learnt so far.

        Returns
        -------
        pandas.DataFrame
            A column for each quantity, such as attraction, and a row for each label.
        """
        import pandas as pd

        learnt = learnt_by(self._caught_up())
        columns = {name: pd.Series(values, dtype=float) for name, values in learnt.items()}
        return pd.concat(columns, axis=1, sort=False) if columns else pd.DataFrame()

    def over_time(self, every: int | None = None) -> pd.DataFrame:
        """Tabulate what it had learnt at each point of its latest match.

        Parameters
        ----------
        every : int, optional
            The turns between points; by default, as few as give about 500 points.

        Returns
        -------
        pandas.DataFrame
            The columns are ``turn`` (the number played so far), ``quantity``, ``label``, ``value``.
        """
        if not self._opening:
            raise InputError(
                f"{self} has not played; tournaments play clones, so watch it in an axl.Match"
            )
        return watch(self._opening, self._outcomes(0), every)

    def plot(self, ax: Canvas = None, *, figure: Figure | None = None) -> Figure:
        """Draw ``over_time``, with a panel for each quantity.

        Parameters
        ----------
        ax : matplotlib.axes.Axes or matplotlib.figure.Figure, optional
            The axes or the empty figure to draw in; by default, a new figure.
        figure : matplotlib.figure.Figure, optional
            An empty figure, in place of ``ax``.

        Returns
        -------
        matplotlib.figure.Figure
            The figure that was drawn in.
        """
        from axelrod_ewa.plots.learning import plot_learning

        return plot_learning(self.over_time(), str(self), figure or ax)

    def __repr__(self) -> str:
        if self._given_name:
            return self.name
        details = [
            self.rule.describe(self.default_rule),
            f"seat={self.seat}" if self.seat else "",
            "keeps learning" if self.keeps_learning else "",
        ]
        return ": ".join(filter(None, [self.name, ", ".join(filter(None, details))]))

    def _told(self) -> MatchAttributes:
        told = self.match_attributes
        game, length = as_payoffs(told["game"]), told["length"]
        length = math.inf if length is None or length < 0 else length
        seat = game.seat_index(self.seat)
        return MatchAttributes(game, seat, length, told["noise"] or 0.0, self.keeps_learning)

    def _begin(self) -> SeatedAgent:
        self._opening = self._seated().fresh()
        seed_agent(self._opening.memory, np.uint64(seed_of(self)))
        self._learner = self._opening.fresh()
        self._step(self._learner, NEW_MATCH)
        return self._learner

    def _step(self, learner: SeatedAgent, event: int) -> None:
        self._chance = advance(learner.memory, event, True)
        if self._chance < 0:
            learner.check(learner.memory)

    def _outcomes(self, start: int) -> list[int]:
        """The turns from ``start`` on. Under DualTransformer it sees its own moves flipped."""
        history = self.history
        flip = self._turns_seen and self._first_move ^ history[0].value
        turns = zip(history[start:], history.coplays[start:], strict=True)
        return [2 * (own.value ^ flip) + other.value for own, other in turns]

    def _caught_up(self) -> SeatedAgent:
        """A copy that has also seen the last turn, which no call of ``strategy`` follows."""
        if not self._learner:
            return self._seated()
        learner = self._learner.fresh()
        unseen = self._outcomes(self._turns_seen)
        for count, outcome in enumerate(unseen, 1):
            advance(learner.memory, outcome, count < len(unseen))
            learner.check(learner.memory)
        if self.keeps_learning and not end_match(learner.memory):
            learner.check(learner.memory)
        return learner

    def _passed_on(self) -> SeatedAgent | None:
        """What a reset or a clone would keep of its learning."""
        return self._caught_up() if self.keeps_learning and self._learner else self._veteran


_remembered = lru_cache(maxsize=32)(SeatedAgent)

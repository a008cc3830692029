"""This package's learners as Axelrod players."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.catalogue import our_agents
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.agents.watching import learnt_by
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.games import Seat

if TYPE_CHECKING:
    import pandas as pd


class EWALite(AgentPlayer):
    """Learns which machine to play, by self-tuning EWA (Ioannou and Romero, 2012).

    Parameters
    ----------
    rule : LearningRule, optional
        The rule; by default, the paper's.
    seat : {"row", "column"}, optional
        Needed in an asymmetric game, as Axelrod does not tell a player its seat.
    keeps_learning : bool
        Whether its attractions and beliefs carry over from one match to the next.
    **settings
        Any settings of ``LearningRule``, to replace those of ``rule``.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> learner = ewa.EWALite(cluster_length=10)
    >>> _ = axl.Match((learner, axl.Defector()), turns=500, seed=1).play()
    >>> learner.to_frame()["cumulative_belief"].idxmax()
    'All-D'
    """

    name = "EWA-lite"
    default_rule = LearningRule()

    @property
    def attractions(self) -> NDArray[np.float64]:
        """The attraction of each of ``rule.machines``, after every finished cluster."""
        return self._learnt("attraction")

    @property
    def experience(self) -> float:
        """N, the weight of the attractions against the next cluster."""
        state: Any = self._caught_up().state()
        return float(state.lane.experience[0])

    @property
    def choice_probabilities(self) -> NDArray[np.float64]:
        """The chance of each of ``rule.machines`` at its next choice."""
        return self._learnt("probability")

    @property
    def beliefs(self) -> NDArray[np.float64]:
        """How likely each machine is to be the opponent's; all zero until a cluster has ended."""
        return self._learnt("belief")

    @property
    def cumulative_beliefs(self) -> NDArray[np.float64]:
        """The mean of the beliefs over all clusters."""
        return self._learnt("cumulative_belief")

    def to_frame(self) -> pd.DataFrame:
        """One row a machine: its attraction and probability, and the beliefs about it."""
        return super().to_frame().rename_axis("machine")

    def _learnt(self, quantity: str) -> NDArray[np.float64]:
        return np.array([*learnt_by(self._caught_up())[quantity].values()])


class ActionEWALite(EWALite):
    """The paper's benchmark: learns which move to make, turn by turn. See ``EWALite``."""

    name = "Action EWA-lite"
    default_rule = LearningRule.actions()


def player_of(agent: Agent, seat: Seat | None, keeps_learning: bool) -> AgentPlayer:
    """An agent in the package's own player for it, if there is one."""
    kind: type[AgentPlayer] = AgentPlayer
    if type(agent) is LearningRule:
        kind = ActionEWALite if agent.machines == ActionEWALite.default_rule.machines else EWALite
    elif name := vars(type(agent)).get("player_name"):
        kind = _player_class(name)
    return kind(agent, seat=seat, keeps_learning=keeps_learning)


def __getattr__(name: str) -> type[AgentPlayer]:
    """The player for any other agent of the package, under the agent's ``player_name``."""
    if name.startswith("_") or name not in our_agents():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _player_class(name)


@cache
def _player_class(name: str) -> type[AgentPlayer]:
    agent = our_agents()[name]
    summary = f"``{agent.__name__}`` as an ``AgentPlayer``, with its settings as keywords."
    members = {"name": agent.name, "default_rule": agent(), "__module__": __name__}
    return type(name, (AgentPlayer,), {**members, "__doc__": f"{summary}\n\n    {agent.__doc__}"})

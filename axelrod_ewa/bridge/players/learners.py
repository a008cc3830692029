"""This package's learners as Axelrod players."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.agent import Agent
from axelrod_ewa.agents.catalogue import our_agents
from axelrod_ewa.agents.ewa.rule import LearningRule
from axelrod_ewa.agents.watching import learnt_by
from axelrod_ewa.bridge.players.agent_player import AgentPlayer
from axelrod_ewa.games import Seat
from axelrod_ewa.signatures import describe_parameters, docstring_of, sections

if TYPE_CHECKING:
    import pandas as pd


PlayerClass = TypeVar("PlayerClass", bound=type[AgentPlayer])


def _with_settings_described(kind: PlayerClass) -> PlayerClass:
    """Complete a docstring's parameters from those of the rule and of ``AgentPlayer``."""
    describe_parameters(kind, AgentPlayer, type(kind.default_rule))
    return kind


@_with_settings_described
class EWALite(AgentPlayer):
    """An Axelrod player that learns which strategy to play, by experience-weighted attraction.

    In experience-weighted attraction (EWA) learning, a player keeps a score, called an attraction,
    for each of its options. Here the options are simple strategies such as Tit-for-Tat, which are
    finite state machines. It picks one at random, favouring the attractive ones, and plays it for a
    cluster of turns. It then credits that machine with what it earned, and any that would have done
    at least as well with what they would have earned. Axelrod's usual 200 turns allow only ten such
    updates, so give it longer matches or shorter clusters.

    This is the self-tuning rule, "EWA-lite", of Ioannou and Romero (2012). It takes each setting of
    ``LearningRule`` as a keyword.

    Parameters
    ----------
    rule : LearningRule, optional
        The rule to follow; by default, the paper's. Any settings that are given replace its own.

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
        """The weight of its attractions against the next cluster's payoffs: N, in clusters."""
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
        """Tabulate what it has learnt so far.

        Returns
        -------
        pandas.DataFrame
            A row for each machine, with its ``attraction`` and its ``probability`` of being chosen,
            and the latest ``belief`` and the ``cumulative_belief`` that the opponent plays it.
        """
        return super().to_frame().rename_axis("machine")

    def _learnt(self, quantity: str) -> NDArray[np.float64]:
        return np.array([*learnt_by(self._caught_up())[quantity].values()])


@_with_settings_described
class ActionEWALite(EWALite):
    """An Axelrod player that learns which move to make, by experience-weighted attraction.

    It is an ``EWALite`` whose only options are to cooperate and to defect, and which learns after
    every turn. So it cannot learn to reciprocate. It is the benchmark with which Ioannou and Romero
    (2012) compare learning over strategies.

    Parameters
    ----------
    rule : LearningRule, optional
        The rule to follow; by default, ``LearningRule.actions()``. Any settings that are given
        replace its own.
    machines : list of strategies, optional
        What the learner chooses among; by default, All-C and All-D.
    cluster_length : int or (int, int), default 1
        The turns for which it keeps to one choice before it learns and chooses again.

    Examples
    --------
    >>> import axelrod as axl
    >>> import axelrod_ewa as ewa
    >>> learner = ewa.ActionEWALite()
    >>> _ = axl.Match((learner, axl.Cooperator()), turns=100, seed=1).play()
    >>> learner.to_frame()["attraction"].idxmax()
    'All-D'
    """

    name = "Action EWA-lite"
    default_rule = LearningRule.actions()


def player_of(
    agent: Agent, seat: Seat | None, keeps_learning: bool, name: str | None
) -> AgentPlayer:
    """An agent in the package's own player for it, if there is one."""
    kind: type[AgentPlayer] = AgentPlayer
    if type(agent) is LearningRule:
        kind = ActionEWALite if agent.machines == ActionEWALite.default_rule.machines else EWALite
    elif player_name := vars(type(agent)).get("player_name"):
        kind = _player_class(player_name)
    return kind(agent, seat=seat, keeps_learning=keeps_learning, name=name)


def __getattr__(name: str) -> type[AgentPlayer]:
    """The player for any other agent of the package, under the agent's ``player_name``."""
    if name.startswith("_") or name not in our_agents():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _player_class(name)


@cache
def _player_class(name: str) -> type[AgentPlayer]:
    agent = our_agents()[name]
    parts = {
        "": f"{sections(agent)['']}\n\nThis is ``{agent.__name__}`` as an ``AgentPlayer``.",
        "Parameters": _RULE.format(agent.__name__),
        "Examples": _EXAMPLE.format(name),
    }
    members = {"name": agent.name, "default_rule": agent(), "__module__": __name__}
    kind = type(name, (AgentPlayer,), {**members, "__doc__": docstring_of(parts)})
    return _with_settings_described(kind)


_RULE = """\
rule : {0}, optional
    The rule to follow; by default, ``{0}()``.
    Any settings that are given replace its own."""
_EXAMPLE = """\
It learns to defect on most turns against an opponent who always does.

>>> import axelrod as axl
>>> import axelrod_ewa as ewa
>>> learner = ewa.{0}()
>>> _ = axl.Match((learner, axl.Defector()), turns=500, seed=1).play()
>>> learner.defections > learner.cooperations
True"""

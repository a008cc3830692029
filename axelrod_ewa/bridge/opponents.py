"""Axelrod's players as the opponents of a training run."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import axelrod as axl

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conversion import NotCompilable, table_for_match
from axelrod_ewa.bridge.entries import playable_players
from axelrod_ewa.machines.named import named_machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.strategies.names import OWN_OPPONENTS, is_own_opponent
from axelrod_ewa.strategies.resolution import Strategies, Strategy, as_seated, listed
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.field import Opponent
from axelrod_ewa.training.own_opponents import OwnOpponent
from axelrod_ewa.training.task import TrainingTask

TrainingOpponent: TypeAlias = axl.Player | OwnOpponent

MAX_OPPONENTS = 5000
# Random ones of these take far longer than most. A timer would tell too, but not reproducibly.
_SLOW = (axl.MetaPlayer, axl.FirstByGraaskamp, axl.SecondByTranquilizer)


def weighted_players(
    entries: Strategies, weights: Iterable[float] | None, task: TrainingTask
) -> list[tuple[TrainingOpponent, float]]:
    """Strategies and fields, as players with weights. Each of a field has its weight."""
    if isinstance(entries, Mapping):
        raise TypeError("opponents must be a list, not a dict; give their weights as weights=[...]")
    entries = listed("opponents", entries)
    checks.count("the number of opponents", len(entries), 0, MAX_OPPONENTS)
    if weights is not None and (isinstance(weights, Mapping) or not isinstance(weights, Iterable)):
        raise TypeError("weights must be a list of numbers, one for each opponent")
    weights = [1] * len(entries) if weights is None else list(weights)
    if len(weights) != len(entries):
        raise ValueError(f"weights has {len(weights)} numbers for {len(entries)} opponents")
    return [
        (player, checks.number("each weight", weight, 0))
        for entry, weight in zip(entries, weights, strict=True)
        for player in _players(entry, task)
    ]


def as_opponents(
    players: list[tuple[TrainingOpponent, float]], task: TrainingTask, progress_bar: bool
) -> list[Opponent]:
    opponents = []
    with progress("Compiling opponents", len(players), progress_bar) as bar:
        for player, weight in players:
            opponents.append(Opponent(weight, _strategy(player, task)))
            bar.update()
    return opponents


def _players(entry: Strategy, task: TrainingTask) -> list[TrainingOpponent]:
    if is_own_opponent(entry):
        return [OwnOpponent(checks.option("opponent", entry, OWN_OPPONENTS))]
    players, left_out = playable_players([entry], _match_settings(task))
    if left_out:
        warnings.warn(left_out, stacklevel=2)
    return players


def _strategy(player: TrainingOpponent, task: TrainingTask) -> Table | AgentOpponent | OwnOpponent:
    if isinstance(player, OwnOpponent):
        return player
    try:
        return table_for_match(player, task)
    except NotCompilable:
        # A trainee has no name yet, so an opponent in Python sees a machine's.
        pair = [player, named_machine("All-C")][:: 2 * task.seat - 1]
        is_slow = bool(axl.Classifiers["long_run_time"](player)) or (
            is_stochastic(player) and isinstance(player, _SLOW)
        )
        may_remember = type(player).reset is not axl.Player.reset
        return AgentOpponent(as_seated(pair, task, 1 - task.seat), is_slow, may_remember)


def _match_settings(task: TrainingTask) -> AxelrodSettings:
    return AxelrodSettings(task.payoffs, task.turns, noise=task.noise)

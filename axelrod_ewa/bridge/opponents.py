"""Axelrod's players as the opponents of a training run."""

import warnings
from collections.abc import Iterable, Mapping

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, is_stochastic
from axelrod_ewa.bridge.conversion import NotCompilable, table_for_match
from axelrod_ewa.bridge.entries import playable_players
from axelrod_ewa.bridge.players.machine_player import ACTIONS, MachinePlayer
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.strategies.resolution import Strategies, Strategy, listed
from axelrod_ewa.training.field import Live, Opponent
from axelrod_ewa.training.stand_ins import Records
from axelrod_ewa.training.task import Task

MAX_OPPONENTS = 5000
# Random ones of these take far longer than most. A timer would tell too, but not reproducibly.
_SLOW = (axl.MetaPlayer, axl.FirstByGraaskamp, axl.SecondByTranquilizer)


def weighted_players(
    entries: Strategies, weights: Iterable[float] | None, task: Task
) -> list[tuple[axl.Player, float]]:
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
    players: list[tuple[axl.Player, float]], task: Task, progress_bar: bool
) -> list[Opponent]:
    opponents = []
    with progress("Compiling opponents", len(players), progress_bar) as bar:
        for player, weight in players:
            opponents.append(Opponent(weight, _strategy(player, task)))
            bar.update()
    return opponents


def _players(entry: Strategy, task: Task) -> list[axl.Player]:
    players, left_out = playable_players([entry], _match_settings(task))
    if left_out:
        warnings.warn(left_out, stacklevel=2)
    return players


def _strategy(player: axl.Player, task: Task) -> Table | Live:
    try:
        return table_for_match(player, task)
    except NotCompilable:
        return _LivePlayer(player, _match_settings(task))


def _match_settings(task: Task) -> AxelrodSettings:
    return AxelrodSettings(task.payoffs, task.turns, noise=task.noise)


class _LivePlayer:
    """Plays as ``axl.Match`` does, but keeps the moves that were meant as well as those made."""

    def __init__(self, player: axl.Player, settings: AxelrodSettings) -> None:
        self.player, self.settings = player.clone(), settings
        self.is_random = is_stochastic(player)
        self.is_slow = bool(axl.Classifiers["long_run_time"](player)) or (
            self.is_random and isinstance(player, _SLOW)
        )

    def play(self, machine: Machine, flips: NDArray[np.bool_], seed: int) -> Records:
        player, trainee = self.settings.make_ready(self.player), MachinePlayer(machine)
        if is_stochastic(player):
            player.set_seed(seed)
        record = []
        for flip, trainee_flip in flips.tolist():
            meant = ACTIONS.index(player.strategy(trainee))
            own, other = meant ^ flip, ACTIONS.index(trainee.strategy(player)) ^ trainee_flip
            player.update_history(ACTIONS[own], ACTIONS[other])
            trainee.update_history(ACTIONS[other], ACTIONS[own])
            record.append(4 * meant + 2 * own + other)
        return np.array(record, np.uint8)

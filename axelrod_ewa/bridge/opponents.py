"""Axelrod's players as the opponents of a training run."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import axelrod as axl
import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.bridge.axelrod_settings import AxelrodSettings, checked_player, is_stochastic
from axelrod_ewa.bridge.conversion import NotCompilable, table_from_player
from axelrod_ewa.bridge.playable import describe_failures, failure, playable_built_ins
from axelrod_ewa.bridge.players.machine_player import ACTIONS, MachinePlayer
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.training.field import Live, Opponent
from axelrod_ewa.training.stand_ins import Records
from axelrod_ewa.training.task import Task

Entry: TypeAlias = axl.Player | Machine | str
Entries: TypeAlias = Entry | Iterable[Entry]

MAX_OPPONENTS = 5000
# Random ones of these take far longer than most. A timer would tell too, but not reproducibly.
_SLOW = (axl.MetaPlayer, axl.FirstByGraaskamp, axl.SecondByTranquilizer)


def _listed(entries: Entries) -> list[Entry]:
    if isinstance(entries, Mapping):
        raise TypeError("opponents must be a list, not a dict; give their weights as weights=[...]")
    return (
        [entries] if isinstance(entries, str) or not isinstance(entries, Iterable) else [*entries]
    )


def weighted_players(
    entries: Entries, weights: Iterable[float] | None, task: Task
) -> list[tuple[axl.Player, float]]:
    """Players, machines and names, as players with weights. Each of a field has its weight."""
    entries = _listed(entries)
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


def _players(entry: Entry, task: Task) -> list[axl.Player]:
    if isinstance(entry, Machine):
        return [MachinePlayer(entry)]
    if isinstance(entry, str):
        players, left_out = playable_built_ins([entry], task.payoffs, task.turns)
        if left_out:
            warnings.warn(left_out, stacklevel=2)
        return players
    if error := failure(checked_player(entry), _match_settings(task)):
        raise ValueError(describe_failures({str(entry): error}, task.payoffs))
    return [entry]


def _strategy(player: axl.Player, task: Task) -> Table | Live:
    try:
        return table_from_player(player, task.payoffs, task.turns, task.noise)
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

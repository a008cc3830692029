"""The opponents of a training run, with stand-ins for those too costly to play for real."""

import math
import threading
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.native.streams import streams
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.lineup import ArenaOpponent, Lineup
from axelrod_ewa.training.own_opponents import OwnOpponent
from axelrod_ewa.training.stand_ins import Records, fit_stand_in, with_recall
from axelrod_ewa.training.task import TrainingTask

# The search plays a compiled agent itself if its turn costs no more than this many of a table's.
_AFFORDABLE_TURN = 100
# A stand-in is fitted to the survey and to the latest matches.
_SURVEY, _LATEST = 32, 256
# At most this many stand-ins are fitted again in one step, and each waits at least so many steps.
_REFITS, _REFIT_WAIT = 8, 4
# A slow opponent plays in one step of this many.
_SLOW = 8
# Chances that a probing machine strays from its own moves.
_STRAYING = (0.01, 0.03, 0.1, 0.3)


class Purpose(IntEnum):
    """Each use of the seed has streams of its own."""

    SURVEY, RECORDS, FOUNDING, SEARCH, SCORING, VALIDATION = range(6)


class Opponent(NamedTuple):
    weight: float
    strategy: Table | AgentOpponent | OwnOpponent


def shares_of(opponents: Sequence[Opponent]) -> NDArray[np.float64]:
    weights = np.array([opponent.weight for opponent in opponents])
    return weights / weights.sum()


def is_certain(opponent: AgentOpponent, task: TrainingTask) -> bool:
    """Whether a machine's match against it always goes the same way."""
    return not opponent.is_random and task.noise == 0


def is_affordable(opponent: AgentOpponent) -> bool:
    return not opponent.seated.in_python and opponent.seated.agent.turn_cost <= _AFFORDABLE_TURN


def record_match(
    opponent: AgentOpponent,
    machine: Machine,
    task: TrainingTask,
    stream: np.uint64,
    straying: float = 0,
) -> Records:
    draws = _draws(stream)
    chances = np.full((task.turns, 2), task.noise)
    if straying:
        # Many strategies judge an opponent by its opening, so a probe strays most at first.
        chances[:, 1] = np.maximum(straying, 0.5 * 0.6 ** np.arange(task.turns))
    return opponent.play(
        machine, draws.random_sample(chances.shape) < chances, draws.randint(2**31 - 1)
    )


class Field:
    """The search plays each ``direct`` opponent as it is, and a stand-in for each ``costly`` one.

    Both go by the opponent's place. The stand-ins follow from ``memory`` alone.
    """

    def __init__(
        self,
        task: TrainingTask,
        opponents: Sequence[Opponent],
        seed: int,
        plays_agents: bool = True,
    ) -> None:
        self.task, self.opponents, self.seed = task, opponents, seed
        self.direct: dict[int, ArenaOpponent] = {}
        self.costly: dict[int, AgentOpponent] = {}
        for index, (_, strategy) in enumerate(opponents):
            if not isinstance(strategy, AgentOpponent):
                self.direct[index] = strategy
            elif plays_agents and is_affordable(strategy):
                self.direct[index] = strategy.seated
            else:
                self.costly[index] = strategy
        self._fits: dict[int, tuple[int, Table]] = {}

    def survey(self, progress_bar: bool) -> Arrays:
        """The first memory: each costly opponent's records against small random machines."""
        draws = _draws(streams(self.seed, 0, 1, Purpose.SURVEY)[0])
        probes = [
            (
                Machine.moore("CDCD", draws.randint(1 + match % 4, size=(4, 2)).tolist()),
                draws.choice(_STRAYING),
            )
            for match in range(_SURVEY)
        ]
        memory: Arrays = {}
        with progress("Studying opponents", len(self.costly), progress_bar) as bar:
            for index, opponent in self.costly.items():
                memory[f"records{index}"] = np.empty((0, self.task.turns), np.uint8)
                self._record(memory, index, probes[:: 3 if opponent.is_slow else 1])
                memory[f"fitted{index}"] = np.array(len(memory[f"records{index}"]))
                self._stand_in(memory, index)
                bar.update()
        return memory

    def record_against(self, memory: Arrays, leader: Machine, best: Machine, step: int) -> None:
        """Record the costly opponents against the leader, and mark some for fitting again."""
        repeats = int(np.clip(32 // len(self.costly), 1, 4))
        period = max(math.ceil(len(self.costly) / _REFITS), _REFIT_WAIT)
        for place, (index, opponent) in enumerate(self.costly.items()):
            turn = step + place
            if opponent.is_slow and turn % _SLOW:
                continue
            probes = [(leader, 0.0)] * (1 if is_certain(opponent, self.task) else repeats)
            if repeats > 1 or turn % 4 == 1:
                probes.append((leader, _STRAYING[turn // 4 % len(_STRAYING)]))
            if turn % 64 == 0:
                probes.append((best, 0.0))
            self._record(memory, index, probes)
            if opponent.is_slow or turn % period == 0:
                memory[f"fitted{index}"] = np.array(len(memory[f"records{index}"]))

    def has_records_in(self, memory: Arrays) -> bool:
        """Whether the memory was made with stand-ins for just the same opponents."""
        recorded = {name for name in memory if name.startswith("records")}
        return recorded == {f"records{index}" for index in self.costly}

    def lineup(self, memory: Arrays) -> Lineup:
        played = self.direct | {index: self._stand_in(memory, index) for index in self.costly}
        ordered = [played[index] for index in range(len(played))]
        return Lineup(self.task, ordered, shares_of(self.opponents))

    def _record(self, memory: Arrays, index: int, probes: Sequence[tuple[Machine, float]]) -> None:
        earlier = memory[f"records{index}"]
        match_streams = streams(
            self.seed, len(earlier), len(earlier) + len(probes), Purpose.RECORDS, index
        )
        records = [
            record_match(self.costly[index], machine, self.task, stream, straying)
            for (machine, straying), stream in zip(probes, match_streams, strict=True)
        ]
        memory[f"records{index}"] = np.vstack([earlier, *records])

    def _stand_in(self, memory: Arrays, index: int) -> Table:
        records, fitted = memory[f"records{index}"], int(memory[f"fitted{index}"])
        if index not in self._fits or self._fits[index][0] != fitted:
            self._fits[index] = fitted, fit_stand_in(_remembered(records[:fitted]))
        table = self._fits[index][1]
        if is_certain(self.costly[index], self.task):
            return with_recall(table, _remembered(records))
        return table


def _remembered(records: Records) -> Records:
    return np.vstack([records[:_SURVEY], records[_SURVEY:][-_LATEST:]])


def _draws(stream: np.uint64) -> np.random.RandomState:
    """NumPy's older generator, whose numbers never change. It is valid until the next call."""
    _GENERATORS.own.seed(divmod(int(stream), 2**32))
    return _GENERATORS.own


class _ThreadGenerators(threading.local):
    """Making a generator takes twenty times as long as seeding one."""

    def __init__(self) -> None:
        self.own = np.random.RandomState()


_GENERATORS = _ThreadGenerators()

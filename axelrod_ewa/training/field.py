"""The opponents of a training run, with stand-ins for those too costly to play for real."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.files import Arrays
from axelrod_ewa.runs.streams import streams
from axelrod_ewa.training.lineup import Lineup, Rival
from axelrod_ewa.training.live import Live
from axelrod_ewa.training.own_opponents import OwnOpponent
from axelrod_ewa.training.stand_ins import Records, fit_stand_in, with_recall
from axelrod_ewa.training.task import Task

# The search plays a compiled agent itself if its turn costs no more than this many of a table's.
_AFFORDABLE_TURN = 100
# A stand-in is fitted to the survey and to the latest matches.
_SURVEY, _LATEST = 32, 256
# At most this many stand-ins are fitted again in one step, and each waits at least so many steps.
_REFITS, _REFIT_WAIT = 8, 4
# A slow opponent plays in one step of this many.
_SLOW = 8
# Chances that a probing machine strays from its own moves.
_TREMBLES = (0.01, 0.03, 0.1, 0.3)


class Purpose(IntEnum):
    """Each use of the seed has streams of its own."""

    SURVEY, RECORDS, FOUNDING, SEARCH, SCORING, TRIALS = range(6)


class Opponent(NamedTuple):
    weight: float
    strategy: Table | Live | OwnOpponent


def shares_of(opponents: Sequence[Opponent]) -> NDArray[np.float64]:
    weights = np.array([opponent.weight for opponent in opponents])
    return weights / weights.sum()


def is_certain(live: Live, task: Task) -> bool:
    """Whether a machine's match against it always goes the same way."""
    return not live.is_random and task.noise == 0


def is_affordable(live: Live) -> bool:
    return not live.seated.in_python and live.seated.agent.turn_cost <= _AFFORDABLE_TURN


def play_live(
    live: Live, machine: Machine, task: Task, stream: np.uint64, tremble: float = 0
) -> Records:
    draws = _draws(stream)
    chances = np.full((task.turns, 2), task.noise)
    if tremble:
        # Many strategies judge an opponent by its opening, so a probe strays most at first.
        chances[:, 1] = np.maximum(tremble, 0.5 * 0.6 ** np.arange(task.turns))
    return live.play(
        machine, draws.random_sample(chances.shape) < chances, draws.randint(2**31 - 1)
    )


class Field:
    """The search plays ``rivals`` as they are, and has a stand-in for each of ``live``.

    Both go by the opponent's place. The stand-ins follow from ``memory`` alone.
    """

    def __init__(
        self, task: Task, opponents: Sequence[Opponent], seed: int, plays_agents: bool = True
    ) -> None:
        self.task, self.opponents, self.seed = task, opponents, seed
        self.rivals: dict[int, Rival] = {}
        self.live: dict[int, Live] = {}
        for index, (_, strategy) in enumerate(opponents):
            if not isinstance(strategy, Live):
                self.rivals[index] = strategy
            elif plays_agents and is_affordable(strategy):
                self.rivals[index] = strategy.seated
            else:
                self.live[index] = strategy
        self._fits: dict[int, tuple[int, Table]] = {}

    def survey(self, progress_bar: bool) -> Arrays:
        """The first memory: each live opponent's records against small random machines."""
        draws = _draws(streams(self.seed, 0, 1, Purpose.SURVEY)[0])
        probes = [
            (
                Machine.moore("CDCD", draws.randint(1 + match % 4, size=(4, 2)).tolist()),
                draws.choice(_TREMBLES),
            )
            for match in range(_SURVEY)
        ]
        memory: Arrays = {}
        with progress("Studying opponents", len(self.live), progress_bar) as bar:
            for index, live in self.live.items():
                memory[f"records{index}"] = np.empty((0, self.task.turns), np.uint8)
                self._record(memory, index, probes[:: 3 if live.is_slow else 1])
                memory[f"fitted{index}"] = np.array(len(memory[f"records{index}"]))
                self._stand_in(memory, index)
                bar.update()
        return memory

    def rehearse(self, memory: Arrays, leader: Machine, best: Machine, step: int) -> None:
        """Record the live opponents against the leader, and mark some for fitting again."""
        repeats = int(np.clip(32 // len(self.live), 1, 4))
        period = max(math.ceil(len(self.live) / _REFITS), _REFIT_WAIT)
        for place, (index, live) in enumerate(self.live.items()):
            turn = step + place
            if live.is_slow and turn % _SLOW:
                continue
            probes = [(leader, 0.0)] * (1 if is_certain(live, self.task) else repeats)
            if repeats > 1 or turn % 4 == 1:
                probes.append((leader, _TREMBLES[turn // 4 % len(_TREMBLES)]))
            if turn % 64 == 0:
                probes.append((best, 0.0))
            self._record(memory, index, probes)
            if live.is_slow or turn % period == 0:
                memory[f"fitted{index}"] = np.array(len(memory[f"records{index}"]))

    def has_records_in(self, memory: Arrays) -> bool:
        """Whether the memory was made with stand-ins for just the same opponents."""
        recorded = {name for name in memory if name.startswith("records")}
        return recorded == {f"records{index}" for index in self.live}

    def lineup(self, memory: Arrays) -> Lineup:
        rivals = self.rivals | {index: self._stand_in(memory, index) for index in self.live}
        ordered = [rivals[index] for index in range(len(rivals))]
        return Lineup(self.task, ordered, shares_of(self.opponents))

    def _record(self, memory: Arrays, index: int, probes: Sequence[tuple[Machine, float]]) -> None:
        earlier = memory[f"records{index}"]
        luck = streams(self.seed, len(earlier), len(earlier) + len(probes), Purpose.RECORDS, index)
        records = [
            play_live(self.live[index], machine, self.task, stream, tremble)
            for (machine, tremble), stream in zip(probes, luck, strict=True)
        ]
        memory[f"records{index}"] = np.vstack([earlier, *records])

    def _stand_in(self, memory: Arrays, index: int) -> Table:
        records, fitted = memory[f"records{index}"], int(memory[f"fitted{index}"])
        if index not in self._fits or self._fits[index][0] != fitted:
            self._fits[index] = fitted, fit_stand_in(_remembered(records[:fitted]))
        table = self._fits[index][1]
        if is_certain(self.live[index], self.task):
            return with_recall(table, _remembered(records))
        return table


def _remembered(records: Records) -> Records:
    return np.vstack([records[:_SURVEY], records[_SURVEY:][-_LATEST:]])


def _draws(stream: np.uint64) -> np.random.RandomState:
    """NumPy's older generator, because its numbers never change between versions."""
    return np.random.RandomState(divmod(int(stream), 2**32))

"""A trained machine's score against the real opponents: exact, or else freshly played."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.games import MIRRORED
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, table_of
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.runs.streams import streams
from axelrod_ewa.training.arena import Lineup, match_scores
from axelrod_ewa.training.field import Opponent, Purpose, is_certain, play_live, shares_of
from axelrod_ewa.training.genomes import as_genome
from axelrod_ewa.training.live import Live
from axelrod_ewa.training.task import Task

# Matches are shared among the live opponents that need sampling, within these bounds for each.
_MATCHES, _FEWEST, _MOST = 1000, 10, 200
# A larger joint chain is slower to solve than to sample.
_MOST_EXACT_PAIRS = 200_000


def measure(
    machine: Machine, opponents: Sequence[Opponent], task: Task, seed: int, progress_bar: bool
) -> dict[str, Any]:
    """The objective's weighted mean a turn, its standard error, and its value by opponent."""
    live = [each.strategy for each in opponents if not isinstance(each.strategy, Table)]
    sampled = sum(not is_certain(each, task) for each in live)
    repetitions = int(np.clip(_MATCHES // max(sampled, 1), _FEWEST, _MOST))
    means, variances = np.zeros((2, len(opponents)))
    with progress("Scoring", len(opponents), progress_bar) as bar:
        for index, (_, strategy) in enumerate(opponents):
            luck = streams(seed, 0, repetitions, Purpose.SCORING, index)
            if isinstance(strategy, Table):
                scores = _against_table(machine, strategy, task, luck[0])
            else:
                scores = _against_live(machine, strategy, task, luck)
            means[index], variances[index] = scores.mean(), scores.var() / max(len(scores) - 1, 1)
            bar.update()
    shares = shares_of(opponents)
    return {
        "score": math.fsum(shares * means),
        "standard_error": math.sqrt(math.fsum(shares**2 * variances)),
        "scores": means.tolist(),
    }


def _against_table(
    machine: Machine, opponent: Table, task: Task, stream: np.uint64
) -> NDArray[np.float64]:
    """The exact score alone, or a sample of scores."""
    if 2 * machine.n_states * len(opponent.cooperation) <= _MOST_EXACT_PAIRS:
        shares = outcome_shares(table_of(machine), opponent, task)
        return np.array([shares @ task.rewards])
    lineup = Lineup(task, [opponent], np.ones(1))
    scores = match_scores(lineup.sample(stream, thorough=True), as_genome(machine, task.width))
    return np.array([lineup.objective(score) for score in scores])


def _against_live(
    machine: Machine, opponent: Live, task: Task, luck: NDArray[np.uint64]
) -> NDArray[np.float64]:
    needed = luck[:1] if is_certain(opponent, task) else luck
    records = np.array([play_live(opponent, machine, task, stream) for stream in needed])
    return task.rewards[MIRRORED[records % 4]].mean(axis=1)

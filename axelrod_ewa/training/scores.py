"""A trained machine's score against a field: exact, or else freshly played."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa.agents.table import TableAgent
from axelrod_ewa.intervals import standard_error, unseen_departures
from axelrod_ewa.machines.machine import Machine
from axelrod_ewa.machines.tables import Table, table_of
from axelrod_ewa.native.streams import streams
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.play.possibilities import chance_outcomes, has_trap, mean_limits, repertoire
from axelrod_ewa.runs.chunks import progress
from axelrod_ewa.training.agent_opponent import AgentOpponent
from axelrod_ewa.training.field import Field, Opponent, Playable, Purpose
from axelrod_ewa.training.genomes import genome_of
from axelrod_ewa.training.own_opponents import OwnOpponent
from axelrod_ewa.training.task import TrainingTask

# An opponent in Python gets its share of these matches, within these bounds.
_MATCHES, _FEWEST, _MOST = 1000, 10, 200
# A larger joint chain is slower to solve than to sample.
_MOST_EXACT_PAIRS = 200_000


def measure(machine: Machine, field: Field, progress_bar: bool) -> dict[str, Any]:
    """The objective's weighted mean per turn, its standard error, and its value by opponent."""
    opponents, shares, task, seed = field.opponents, field.shares, field.task, field.seed
    means, variances, rare = np.zeros((3, len(opponents)))
    with progress("Scoring", len(opponents), progress_bar) as bar:
        for index, (_, strategy) in enumerate(opponents):
            stream = streams(seed, 0, 1, Purpose.SCORING, index)[0]
            if isinstance(strategy, Table):
                scores = _against_table(machine, strategy, task, stream)
            elif strategy is OwnOpponent.COPY:
                scores = _against_table(machine, table_of(machine), task, stream)
            elif isinstance(strategy, OwnOpponent) or not strategy.seated.in_python:
                scores = _in_arena(machine, strategy, task, stream)
            else:
                count = int(np.clip(_MATCHES * shares[index], _FEWEST, _MOST))
                count = 1 if strategy.is_certain(task) else count
                matches = streams(seed, 0, count, Purpose.SCORING, index)
                scores = task.rewards[strategy.play(machine, task, matches)].mean(axis=1)
            means[index], variances[index] = scores.mean(), scores.var() / max(len(scores) - 1, 1)
            if len(scores) > 1:
                rare[index] = _error(machine, strategy, task, scores) ** 2 - variances[index]
            bar.update()
    # One unseen event is allowed for in all, against the opponent where it would matter most.
    variance = math.fsum(shares**2 * variances) + max((shares**2 * rare).max(), 0)
    return {
        "score": math.fsum(shares * means),
        "standard_error": math.sqrt(variance),
        "scores": means.tolist(),
    }


def _error(
    machine: Machine, opponent: object, task: TrainingTask, scores: NDArray[np.float64]
) -> float:
    agent = opponent.seated.agent if isinstance(opponent, AgentOpponent) else None
    repertoires = repertoire(TableAgent(table_of(machine))), repertoire(agent)
    possible = chance_outcomes(repertoires, (0, 1), task)
    limits = mean_limits(possible, task.rewards, scores)
    unseen = unseen_departures(scores, limits, has_trap(possible))
    return float(standard_error(scores.var(ddof=1), len(scores), unseen))


def _against_table(
    machine: Machine, opponent: Table, task: TrainingTask, stream: np.uint64
) -> NDArray[np.float64]:
    """The exact score alone, or a sample of scores."""
    if 2 * machine.n_states * len(opponent.cooperation) <= _MOST_EXACT_PAIRS:
        shares = outcome_shares(table_of(machine), opponent, task)
        return np.array([shares @ task.rewards])
    return _in_arena(machine, opponent, task, stream)


def _in_arena(
    machine: Machine, opponent: Playable, task: TrainingTask, stream: np.uint64
) -> NDArray[np.float64]:
    sample = Field(task, [Opponent(1, opponent)], 0).sample(stream, thorough=True)
    return task.objective_of(sample.scores(genome_of(machine, task.width)))

"""Pipes's study: train many machines against each opponent, and count their sink states."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from axelrod_ewa import checks
from axelrod_ewa.checks import InputError
from axelrod_ewa.games import GameLike, Seat
from axelrod_ewa.machines.tables import Table, pack
from axelrod_ewa.match_settings import MatchSettings
from axelrod_ewa.native.streams import streams
from axelrod_ewa.play.exact import outcome_shares
from axelrod_ewa.runs.chunks import RunOptions, joined, report_progress, run_chunks, split
from axelrod_ewa.runs.files import Arrays, PathLike
from axelrod_ewa.runs.folders import resolve_seed
from axelrod_ewa.strategies.resolution import Strategies, Strategy, as_table, label, listed
from axelrod_ewa.training.thesis.evolution import evolve_pool
from axelrod_ewa.training.thesis.one_game import MAX_STATES, GameArrays, Pool, play_one_game
from axelrod_ewa.training.thesis.reinforcement import THESIS_GAMES, Reinforcement

if TYPE_CHECKING:
    from axelrod_ewa.results.frames import SinkStudy

METHODS = ("evolution", "reinforcement")
THESIS_OPPONENTS: tuple[Strategy, ...] = (*(step / 20 for step in range(21)), "tit-for-tat")
MAX_ROWS = 10_000_000
MAX_TURNS = 10_000  # A run of evolution is never split, so this keeps Ctrl-C prompt.


def sink_study(
    method: str,
    opponents: Strategies = THESIS_OPPONENTS,
    runs: int = 1000,
    *,
    games: int | None = None,
    states: int = 18,
    game: GameLike = "axelrod",
    seat: Seat | None = None,
    turns: int = 50,
    noise: float = 0.0,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> SinkStudy:
    """Train many machines against each opponent as Pipes (2022) does, and count their sinks.

    A sink is a state that a machine can never leave. The two methods are the thesis's own, and are
    there to be studied; ``EvolutionaryFSM.train`` finds far better machines.

    Parameters
    ----------
    method : {"evolution", "reinforcement"}
        How the machines are trained.
    opponents : list of strategies, optional
        Each is a random player's chance of defecting, or any other strategy that
        ``expected_payoffs`` takes. By default they are the thesis's 22: random players in steps of
        5%, and Tit-for-Tat.
    runs : int, default 1000
        How many machines to train against each opponent; up to ten million in all.
    games : int, optional
        For reinforcement, how many games each machine trains for; by default, the thesis's 500,000.
    states : int, default 18
        The number of states of each machine, up to 64.
    game : str, Payoffs or axelrod.Game, default "axelrod"
        The game.
    seat : {"row", "column"}, optional
        The machine's seat, which an asymmetric game needs.
    turns : int, default 50
        The length of one game, up to 10,000. Reinforcement needs at least 2.
    noise : float, default 0
        The chance that each move is flipped.
    seed : int, optional
        Fixes the result. Without it, one is drawn and recorded. An opponent's runs do not depend on
        who else is in the list.
    workers, executor, progress_bar, checkpoint : optional
        How to run the job, which never changes its result: the number of threads (by default, one
        for each core), or a ``concurrent.futures.Executor`` in their place; whether to show
        progress; and a folder that keeps finished work, so that the same call resumes.

    Returns
    -------
    SinkStudy
        A pandas frame with a row for each run.

    Examples
    --------
    >>> import axelrod_ewa as ewa
    >>> study = ewa.sink_study("evolution", [0.0, 1.0], runs=10, seed=1)
    >>> study.groupby("opponent").recorded_fitness.max().to_dict()  # 50 turns of defection
    {0.0: 250.0, 1.0: 50.0}
    """
    import pandas as pd

    from axelrod_ewa.results.frames import SinkStudy

    method = checks.option("method", method, METHODS)
    states = checks.count("states", states, 1, MAX_STATES)
    turns = checks.count("turns", turns, 1 if method == "evolution" else 2, MAX_TURNS)
    if method == "reinforcement":
        games = checks.count("games", THESIS_GAMES if games is None else games)
    elif games is not None:
        raise InputError("games is for reinforcement; evolution plays one game with each machine")
    match, seed = MatchSettings.of(game, turns, noise=noise), resolve_seed(seed, checkpoint)
    payoffs, noise = match.payoffs, match.noise
    own_seat = payoffs.seat_index(seat)
    tables = _by_label(opponents, match.from_seat(1 - own_seat))
    runs = checks.count("runs", runs, 1, MAX_ROWS // len(tables))
    chunks = [
        _Chunk(
            GameArrays(table, payoffs.by_outcome(own_seat), turns, noise), states, games, seed, part
        )
        for table in tables.values()
        for part in split(runs, _runs_in_a_chunk(games, states, turns))
    ]
    settings = {
        "method": method,
        "opponents": list(tables),
        "opponent_digests": [_stream_key(table) for table in tables.values()],
        "runs": runs,
        "games": games,
        "states": states,
        "turns": turns,
        "game": payoffs.name,
        "seat": own_seat,
        "noise": noise,
        "seed": seed,
    }
    running = RunOptions(
        workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
    )
    columns = joined(run_chunks(_train, chunks, f"Sink study, {method}", settings, **running))
    labels = pd.Series(list(tables)).repeat(runs).reset_index(drop=True)
    return SinkStudy._of(pd.DataFrame({"opponent": labels, **columns}), settings)


def _by_label(opponents: Strategies, match: MatchSettings) -> dict[float | str, Table]:
    """Namesakes are numbered. A true repeat is refused, since it would have the very same runs."""
    given = listed("opponents", opponents)
    tables = [as_table(each, match) for each in given]
    found = list(zip(map(label, given), tables, strict=True))
    if not found:
        raise InputError("opponents is empty")
    [((commonest, _), copies)] = Counter((name, _stream_key(t)) for name, t in found).most_common(1)
    if copies > 1:
        raise InputError(f"opponents lists {commonest!r} twice")
    numbered = checks.distinct_names([name for name, _ in found], len(found))
    return {
        name if text == str(name) else text: table
        for (name, table), text in zip(found, numbered, strict=True)
    }


def _stream_key(table: Table) -> int:
    """Names an opponent's streams: its runs are the same in any list, and in any release."""
    content = table.cooperation.tobytes() + table.successor.tobytes()
    return int(hashlib.sha256(content).hexdigest()[:12], 16)


def _runs_in_a_chunk(games: int | None, states: int, turns: int) -> int:
    """Roughly half a second's work. A run of reinforcement starts slowly and gathers speed."""
    if games is None:
        nanoseconds = 10_000.0 * turns
    else:
        nanoseconds = 4 * games * turns + 300 * states * (games * turns) ** 0.5
    return max(1, int(5e8 / (nanoseconds + 3e5)))


@dataclass(frozen=True)
class _Chunk:
    match: GameArrays
    states: int
    games: int | None  # None for evolution
    seed: int
    runs: range


def _train(chunk: _Chunk) -> Arrays:
    purpose = _stream_key(chunk.match.opponent), int(chunk.games is None)
    run_streams = streams(chunk.seed, chunk.runs.start, chunk.runs.stop, *purpose)
    rows = list((_evolved if chunk.games is None else _reinforced)(chunk, run_streams))
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def _evolved(chunk: _Chunk, run_streams: NDArray[np.uint64]) -> Iterator[dict[str, float]]:
    for stream in run_streams:
        pool, best, generations = evolve_pool(chunk.match, chunk.states, stream)
        yield {**_measures(pool, best, chunk.match), "generations": generations}


def _reinforced(chunk: _Chunk, run_streams: NDArray[np.uint64]) -> Iterator[dict[str, float]]:
    (opponent, rewards, turns, noise), games, played = chunk.match, chunk.games or 0, 0
    opponents = pack([opponent])
    for stream in run_streams:
        learner = Reinforcement(
            opponents, rewards, stream, states=chunk.states, turns=turns, noise=noise
        )
        for part in learner.train(games):
            played += part
            report_progress(played / (games * len(run_streams)))
        pool = Pool.of(*learner.heaviest())
        play_one_game(pool, np.zeros(1, np.uint64), chunk.match, learner.stream)
        on_c, on_d = learner.move_weights.mean(axis=0)
        yield {**_measures(pool, 0, chunk.match), "weight_c": on_c, "weight_d": on_d}


def _measures(pool: Pool, slot: int, match: GameArrays) -> dict[str, float]:
    machine = pool.machine(slot)
    reachable = machine.reachable_sinks()
    # Much quicker than table_of, which must allow for Mealy machines and other starts.
    table = Table(1.0 - np.array(machine.outputs), np.array(machine.targets, np.int32))
    shares = outcome_shares(
        table, match.opponent, MatchSettings.of(turns=match.turns, noise=match.noise)
    )
    return {
        "sinks": len(machine.sinks()),
        "reachable_sinks": len(reachable),
        "recorded_fitness": pool.fitness[slot],
        "expected_fitness": match.turns * shares @ match.rewards,
        "defecting_sinks": sum(machine.replies[state][0] for state in reachable),
    }

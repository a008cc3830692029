"""``simulate``: many fixed pairs of learners."""

from concurrent.futures import Executor
from functools import partial
from inspect import signature
from typing import Any

from axelrod_ewa import checks
from axelrod_ewa.games import GameLike
from axelrod_ewa.runs.chunks import RunOptions, run_chunks
from axelrod_ewa.runs.files import PathLike
from axelrod_ewa.simulation.design import Design
from axelrod_ewa.simulation.pairs import history_tables, pair_chunks, play_pairs
from axelrod_ewa.simulation.records import gather, new_record
from axelrod_ewa.simulation.result import Simulation
from axelrod_ewa.strategies.resolution import Strategy

MAX_PAIRS = 100_000_000


def simulate(
    game: GameLike = "prisoners-dilemma",
    rule: Strategy | None = None,
    opponent_rule: Strategy | None = None,
    *,
    pairs: int = 500,
    turns: int = 1000,
    noise: float = 0,
    seed: int | None = None,
    trace: int | None = None,
    shared_clock: bool = True,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
    **settings: Any,
) -> Simulation:
    """Play independent pairs of learners, as Ioannou and Romero do.

    The row player follows ``rule``, and the column player ``opponent_rule`` or the same rule.
    Means over pairs are kept for every turn. Each pair's own moves and choices are kept for the
    last ``trace`` turns: by default all of them, and for 0 none. Other keywords, such as
    ``sensitivity=3``, replace settings of ``rule``, and leave an ``opponent_rule`` as it is.
    """
    more: dict[str, Any] = {"settings": settings, "arguments": signature(simulate).parameters}
    design = Design.checked(
        game,
        rule,
        opponent_rule,
        checks.count("turns", turns),
        noise,
        seed,
        trace,
        shared_clock=shared_clock,
        **more,
    )
    pairs = checks.count("pairs", pairs, 1, MAX_PAIRS)
    record = new_record(design.timeline, pairs, design.machine_counts)
    running = design.prepared(
        RunOptions(
            workers=workers, executor=executor, progress_bar=progress_bar, checkpoint=checkpoint
        )
    )
    # Threads share one set of tables. Other processes make their own, which beats sending them.
    tables = None if executor else history_tables(design, pairs)
    work, chunks = partial(play_pairs, design, tables), pair_chunks(design, pairs)
    summary = {**design.summary(), "pairs": pairs}
    gather(record, run_chunks(work, chunks, "Simulating", summary, **running))
    return Simulation(design, record)

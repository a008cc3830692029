"""What the benchmark scripts share."""

import time
from collections.abc import Callable


def best_seconds(
    job: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.process_time
) -> float:
    """The least CPU time of several runs; pass ``time.perf_counter`` for wall time."""
    times = []
    for _ in range(repeats):
        start = clock()
        job()
        times.append(clock() - start)
    return min(times)


def report(what: str, figure: str) -> None:
    print(f"{what:<68}{figure:>26}", flush=True)

"""The one way to run a long job: in chunks, with progress, on any executor, resumably."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import ExitStack, closing
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, TypeVar

import numpy as np
from tqdm import tqdm

from axelrod_ewa import checks
from axelrod_ewa.runs.files import Arrays, PathLike, load_work, save_work
from axelrod_ewa.runs.folders import claim_folder
from axelrod_ewa.runs.progress import ProgressBar

Chunk = TypeVar("Chunk")

# How many chunks may be running or waiting for their turn on a user's executor.
_EXECUTOR_WINDOW = 256
_SHORT_SLICE_SECONDS = 0.02


class RunOptions(TypedDict, total=False):
    """How to run a job. None of these changes its result.

    workers: the number of threads; by default, one a core.
    executor: any ``concurrent.futures.Executor``, in place of the threads.
    progress_bar: whether a job that takes over half a second shows a bar on standard error.
    checkpoint: a folder that keeps finished chunks, so that the same call resumes.
    """

    workers: int | None
    executor: Executor | None
    progress_bar: bool
    checkpoint: PathLike | None


def split(total: int, size: int) -> list[range]:
    """``range(total)`` in pieces of ``size``."""
    return [range(start, min(start + size, total)) for start in range(0, total, size)]


def growing_slices(first: int) -> Iterator[int]:
    """Sizes for slices of work of unknown speed, which grow until each takes a moment."""
    size = first
    while True:
        began = time.perf_counter()
        yield size
        if time.perf_counter() - began < _SHORT_SLICE_SECONDS:
            size = min(4 * size, checks.MAX_TURNS)


def part_of(options: RunOptions, name: str) -> RunOptions:
    """The options for one of several jobs that share a checkpoint folder."""
    folder = options.get("checkpoint")
    return options if folder is None else {**options, "checkpoint": Path(folder) / name}


def discard_chunks(options: RunOptions) -> None:
    """Free the disk, once a job's result is kept elsewhere.

    The folder stays, since another run of the same job may be writing in it.
    """
    if (folder := options.get("checkpoint")) is not None:
        for file in Path(folder).glob("chunk-*.npz"):
            file.unlink(missing_ok=True)


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return checks.count("workers", workers, 1, checks.MAX_WORKERS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def progress(label: str, total: float, shown: bool = True, done: float = 0) -> tqdm:
    """The package's progress bar, with time left. A job inside another's chunk shows none."""
    return ProgressBar(
        desc=label,
        total=total,
        initial=done,
        disable=not shown or _current_watch.get(None) is not None,
        delay=0.5,
        leave=False,
        mininterval=0.1 if sys.stderr.isatty() else 2,  # a log file keeps every redraw
        miniters=0,
        bar_format="{l_bar}{bar}| {elapsed}, {remaining} left{postfix}",
    )


def run_chunks(
    work: Callable[[Chunk], Arrays],
    chunks: Sequence[Chunk],
    label: str,
    settings: Mapping[str, Any],
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    progress_bar: bool = True,
    checkpoint: PathLike | None = None,
) -> Iterator[Arrays]:
    """Yield ``work(chunk)`` for each chunk in order, holding only a few results at a time.

    ``work`` must pickle. So that Ctrl-C answers, it should take under a second or call
    ``report_progress``. The chunks must follow from ``settings`` alone, never from the number of
    workers. One worker is the calling thread.
    """
    workers = min(worker_count(workers), len(chunks))
    if _is_rehearsal.get():
        raise _Rehearsed(len(chunks))
    store = _Checkpoint(checkpoint, {"job": label, **settings, "chunks": len(chunks)})
    waiting = [index for index in range(len(chunks)) if index not in store.earlier]
    with ExitStack() as stack:
        bar = stack.enter_context(progress(label, len(chunks), progress_bar, len(store.earlier)))
        watch = _Watch(bar)
        window = _EXECUTOR_WINDOW
        if not executor:
            work, window = partial(watch.run, work), 4 * workers
            executor = stack.enter_context(ThreadPoolExecutor(workers)) if workers > 1 else None

        def results_of(indices: list[int]) -> Generator[Arrays, None, None]:
            if executor:
                return _in_order(work, chunks, indices, executor, window, store, watch)
            return (watch.count(store.keep(index, work(chunks[index]))) for index in indices)

        results = stack.enter_context(closing(results_of(waiting)))
        stack.callback(watch.stopped.set)
        for index in range(len(chunks)):
            if index not in store.earlier:
                yield next(results)
            elif (kept := store.load(index)) is not None:
                yield kept
            else:
                watch.done -= 1
                yield from results_of([index])


def joined(parts: Iterable[Arrays]) -> Arrays:
    """The chunks' arrays of each name, end to end."""
    chunks = list(parts)
    return {name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}


def rehearse(job: Callable[[], object]) -> int:
    """Have a job check its input, and stop it before its first chunk. Returns how many it has."""
    token = _is_rehearsal.set(True)
    try:
        job()
    except _Rehearsed as stop:
        return int(stop.args[0])
    finally:
        _is_rehearsal.reset(token)
    return 0


class _Rehearsed(BaseException):
    """No ``Exception``, so that the job will not catch it."""


def report_progress(fraction: float) -> None:
    """From inside a long chunk: move the bar, and stop here if the job has been interrupted."""
    if watch := _current_watch.get(None):
        watch.report(fraction)


def _in_order(
    work: Callable[[Chunk], Arrays],
    chunks: Sequence[Chunk],
    indices: list[int],
    pool: Executor,
    window: int,
    store: "_Checkpoint",
    watch: "_Watch",
) -> Generator[Arrays, None, None]:
    waiting = deque(indices)
    running: dict[Future[Arrays], int] = {}
    finished: dict[int, Arrays] = {}

    def collect(futures: Iterable[Future[Arrays]]) -> None:
        for future in futures:
            index = running.pop(future)
            finished[index] = watch.count(store.keep(index, future.result()))

    try:
        for index in indices:
            while index not in finished:
                while waiting and len(running) + len(finished) < window:
                    upcoming = waiting.popleft()
                    running[pool.submit(work, chunks[upcoming])] = upcoming
                collect(wait(running, timeout=1, return_when=FIRST_COMPLETED).done)
                watch.show()
            yield finished.pop(index)
    finally:
        for future in running:
            future.cancel()
        collect([f for f in running if f.done() and not f.cancelled() and not f.exception()])


class _Watch:
    """The progress of a job's chunks in this process, and the signal for them to stop.

    A job that runs inside a chunk of another reports to it, and stops with it.
    """

    def __init__(self, bar: tqdm) -> None:
        self.bar, self.done = bar, bar.n
        self.begun: dict[int, float] = {}  # by thread
        self.stopped = threading.Event()
        self.outer, self.thread = _current_watch.get(None), threading.get_ident()

    def run(self, work: Callable[[Chunk], Arrays], chunk: Chunk) -> Arrays:
        token = _current_watch.set(self)
        try:
            return work(chunk)
        finally:
            _current_watch.reset(token)
            self.begun[threading.get_ident()] = 0

    def report(self, fraction: float, thread: int | None = None) -> None:
        if self.stopped.is_set():
            raise CancelledError
        self.begun[thread or threading.get_ident()] = fraction
        self.show()

    def count(self, result: Arrays) -> Arrays:
        self.done += 1
        self.show()
        return result

    def show(self) -> None:
        done = self.done + sum(self.begun.copy().values())
        if self.outer:
            self.outer.report(done / self.bar.total, self.thread)
        with self.bar.get_lock():
            self.bar.update(max(done - self.bar.n, 0))


_current_watch: ContextVar[_Watch] = ContextVar("watch")
_is_rehearsal = ContextVar("is_rehearsal", default=False)


class _Checkpoint:
    """Finished chunks on disk; it keeps nothing if there is no folder."""

    def __init__(self, folder: PathLike | None, settings: Mapping[str, Any]) -> None:
        self.folder = None if folder is None else claim_folder(folder, settings)
        files = self.folder.glob("chunk-*.npz") if self.folder else []
        numbers = (file.stem.removeprefix("chunk-") for file in files)
        self.earlier = {int(number) for number in numbers if number.isdecimal()}

    def keep(self, index: int, result: Arrays) -> Arrays:
        if self.folder:
            save_work(self.folder / f"chunk-{index}.npz", "chunk", result)
        return result

    def load(self, index: int) -> Arrays | None:
        return load_work(f"{self.folder}/chunk-{index}.npz", "chunk")

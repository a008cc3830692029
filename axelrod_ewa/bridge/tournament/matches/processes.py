"""A pool of processes that ends with its job, even on Ctrl-C or if its parent is killed."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait


@contextmanager
def process_pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    """Started by the user's own start method. A plain pool would wait for its matches to end."""
    alarm, trigger = multiprocessing.Pipe(duplex=False)
    with alarm, trigger, ProcessPoolExecutor(processes, None, _serve_until, (alarm,)) as pool:
        try:
            yield pool
        except BaseException:
            trigger.send(None)
            raise


def _serve_until(alarm: Connection) -> None:
    def exit_on_alarm() -> None:
        parent = multiprocessing.parent_process()
        wait([alarm, parent.sentinel] if parent else [alarm])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_on_alarm, daemon=True).start()

"""A progress bar whose time left does not count the wait for kernels to compile."""

import time
from typing import Any

from tqdm import tqdm


class CompileClock:
    """Runs while numba compiles, which it does in one thread at a time."""

    def __init__(self) -> None:
        self._depth = 0
        # One value, so that another thread never reads half of a change.
        self._reading: tuple[float, float | None] = 0.0, None

    def start(self) -> None:
        self._depth += 1
        self._reading = self.seconds(), time.time()

    def stop(self) -> None:
        self._depth -= 1
        self._reading = self.seconds(), time.time() if self._depth else None

    def seconds(self) -> float:
        earlier, since = self._reading
        return earlier if since is None else earlier + time.time() - since


COMPILING = CompileClock()


class ProgressBar(tqdm):
    def __init__(self, **options: Any) -> None:
        self._compiled_before = COMPILING.seconds()
        super().__init__(**options)

    @property
    def format_dict(self) -> Any:
        values = super().format_dict
        working = values["elapsed"] - (COMPILING.seconds() - self._compiled_before)
        done = values["n"] - values.get("initial", 0)
        return values | {"rate": done / working if working > 0 else 0}

import time

import numba

import axelrod_ewa.native.kernels  # noqa: F401  (it listens to the compiler)
from axelrod_ewa.runs.chunks import progress


def test_the_time_left_does_not_count_compilation(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    monkeypatch.setattr("tqdm.std.time", lambda: now[0])

    def slow_to_compile():
        pass

    @numba.extending.overload(slow_to_compile)
    def _():
        now[0] += 60
        return lambda: None

    with progress("Playing", 12, done=1) as bar:
        numba.njit(lambda: slow_to_compile())()
        now[0] += 2
        bar.update()
        assert str(bar).endswith("01:02, 00:20 left")

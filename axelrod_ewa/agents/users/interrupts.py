"""Every so many rounds, a user's loop asks Python whether it has been interrupted."""

import ctypes
import operator
import threading
from collections.abc import Generator
from functools import partial
from typing import Any

from llvmlite import ir

from axelrod_ewa.agents.users.sites import Operand, Site
from axelrod_ewa.runs.chunks import report_progress

INTERRUPTED = RuntimeError, "was interrupted"
_ROUNDS = 2**16


class _Listener(threading.local):
    """Ctrl-C can strike on a function's first instruction, where nothing would catch it, but a
    generator resumes inside its ``try``.
    """

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.is_interrupted = self._listen().__next__
        self.is_interrupted()

    def _listen(self) -> Generator[bool, None, None]:
        answer = False
        while True:
            try:
                while True:
                    yield answer
                    report_progress(0)  # which tells a worker's thread that its job has stopped
                    answer = False
            except GeneratorExit:
                return
            except BaseException as error:
                self.error, answer = error, True


_listener = _Listener()
_ask = ctypes.CFUNCTYPE(ctypes.c_int32)(partial(operator.methodcaller("is_interrupted"), _listener))


def interruption() -> BaseException | None:
    """What last interrupted a loop in this thread."""
    return _listener.error


def count_round(site: Site, rounds: Operand) -> Any:
    builder, number = site.builder, rounds.value.type
    count = builder.add(rounds.value, number(1))
    is_due = builder.icmp_signed("==", builder.and_(count, number(_ROUNDS - 1)), number(0))
    with builder.if_then(is_due, likely=False):
        address = number(ctypes.c_void_p.from_buffer(_ask).value)
        kind = ir.FunctionType(ir.IntType(32), []).as_pointer()
        answer = builder.call(builder.inttoptr(address, kind), [])
        site.stop_if(builder.icmp_signed("!=", answer, answer.type(0)), *INTERRUPTED)
    return count

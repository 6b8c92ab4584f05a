"""Limit the CPU time of code that runs in this process.

Limits count CPU time, so that a busy machine or a pause in a debugger changes no outcome.
"""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_REPEAT_SECONDS = 0.02
_deadlines: list[float] = []  # in CPU time, of the limits that are in force, outermost first


class TooSlow(BaseException):
    """The code has used up its CPU time. No `except Exception` catches this."""


@contextmanager
def time_limit(cpu_seconds: float) -> Iterator[None]:
    """Raise TooSlow in the block once it has used `cpu_seconds`, and again if it catches that.

    Limits may be nested. Python takes signals only in its main thread and between calls of
    compiled code, so only a watching process can stop everything: see `execution.processes`.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    depth = len(_deadlines)
    _deadlines.append(time.process_time() + cpu_seconds)
    try:
        with _timer() if hasattr(signal, "setitimer") else _watching_thread():
            yield
    finally:
        del _deadlines[depth:]


def _seconds_left() -> float:
    return min(_deadlines, default=float("inf")) - time.process_time()


@contextmanager
def _timer() -> Iterator[None]:
    def interrupt(*_: object) -> None:
        if _seconds_left() <= 0:
            raise TooSlow

    handler = signal.signal(signal.SIGPROF, interrupt)
    outer = signal.setitimer(signal.ITIMER_PROF, max(_seconds_left(), 1e-4), _REPEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        if outer[0]:
            signal.setitimer(signal.ITIMER_PROF, _REPEAT_SECONDS, _REPEAT_SECONDS)


@contextmanager
def _watching_thread() -> Iterator[None]:
    """Stand in for the timer on Windows, which has none, by pressing Ctrl+C."""
    finished, interrupted = threading.Event(), threading.Event()

    def watch() -> None:
        while not finished.wait(_REPEAT_SECONDS):
            if _seconds_left() <= 0:
                interrupted.set()
                _thread.interrupt_main()
                finished.wait(1)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if interrupted.is_set():
            raise TooSlow from None
        raise
    finally:
        finished.set()

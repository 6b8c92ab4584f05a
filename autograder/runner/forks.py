"""Run something in a fork with limits on time and memory, and say how it ended."""

import os
import resource
import select
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import psutil

from shared.execution.limits import MAX_FILE_BYTES, MAX_PROCESSES, MB, ExitReason, Limits
from shared.execution.processes import LOOK_EVERY, Stopwatch, family_of

MAX_CLOCK_SECONDS = 600


class Fork:
    """A copy of this process that does `work`, which reads nothing and prints to nowhere."""

    def __init__(self, work: Callable[[], None], limits: Limits) -> None:
        self.limits = limits
        self.signal: int | None = None  # that ended it
        self._held = psutil.Process().memory_info()
        self._is_reaped = False
        self.pid = os.fork()
        if self.pid == 0:
            _be_child(work, limits, getattr(self._held, "data", 0))

    def look(self) -> ExitReason | None:
        """Return how it has ended, or the limit on memory or processes that it has passed."""
        if self._reap(os.WNOHANG):
            return self.end()
        # An rlimit holds for one process and its private memory. This adds up the whole group.
        sizes = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    sizes.append(max(0, psutil.Process(pid).memory_info().rss - self._held.rss))
        if len(sizes) > MAX_PROCESSES:
            return ExitReason.PROCESSES
        return ExitReason.MEMORY if sum(sizes) > self.limits.memory_mb * MB else None

    def end(self) -> ExitReason:
        """Kill it and all that it started. One that was still running counts as crashed."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        if not self._is_reaped:
            os.kill(self.pid, signal.SIGKILL)  # it may not have made its group yet
            self._reap(0)
        if self.signal == signal.SIGXCPU:
            return ExitReason.TIME
        return ExitReason.CRASHED if self.signal else ExitReason.EXITED

    def _reap(self, options: int) -> bool:
        if not self._is_reaped:
            pid, status = os.waitpid(self.pid, options)
            self._is_reaped = pid != 0
            self.signal = os.WTERMSIG(status) if os.WIFSIGNALED(status) else None
        return self._is_reaped


def run_forked(work: Callable[[], None], limits: Limits) -> ExitReason:
    """Do `work` in a fork under `limits`, and return how it ended."""
    fork = Fork(work, limits)
    watch = Stopwatch(lambda: family_of(fork.pid), limits.seconds, MAX_CLOCK_SECONDS)
    try:
        pause, reason = 0.001, None
        while reason is None:
            time.sleep(pause := min(2 * pause, LOOK_EVERY))
            reason = fork.look() or (watch.look() if pause == LOOK_EVERY else None)
        return reason
    finally:
        fork.end()


def is_readable(descriptor: int, seconds: float) -> bool:
    """Return True as soon as there is something to read, or False after `seconds`."""
    poller = select.poll()  # select() fails on a process with over a thousand open files
    poller.register(descriptor, select.POLLIN)
    return bool(poller.poll(max(seconds, 0) * 1000))


def _be_child(work: Callable[[], None], limits: Limits, data_held: int) -> NoReturn:
    leave = os._exit
    try:
        os.setsid()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")  # noqa: SIM115
        with suppress(OSError):  # if the machine runs out of memory, this process goes first
            Path("/proc/self/oom_score_adj").write_text("1000")
        seconds = int(limits.seconds) + 1  # of CPU time, in case nobody is left to watch
        ceilings = {
            resource.RLIMIT_CORE: (0, 0),
            resource.RLIMIT_FSIZE: (MAX_FILE_BYTES, MAX_FILE_BYTES),
            resource.RLIMIT_CPU: (seconds, seconds + 5),
        }
        if data_held:
            ceilings[resource.RLIMIT_DATA] = (most := data_held + limits.memory_mb * MB, most)
        for name, ceiling in ceilings.items():
            with suppress(ValueError):  # already lower
                resource.setrlimit(name, ceiling)
        work()
    except BaseException:
        leave(1)
    leave(0)

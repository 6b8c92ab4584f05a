"""Time other processes by what they use, so that the machine's load changes no outcome."""

import time
from collections.abc import Callable
from contextlib import suppress

import psutil

from shared.execution.limits import SLEEP_FACTOR, ExitReason

LOOK_EVERY = 0.05  # seconds
_IDLE = (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)


class Stopwatch:
    """Holds `processes` to `cpu_seconds`, and as a last resort to `clock_seconds`.

    Time spent waiting for a free core counts only against the clock. Counting starts at the first
    look, so a quick step is never looked at.
    """

    def __init__(
        self,
        processes: Callable[[], list[psutil.Process]],
        cpu_seconds: float,
        clock_seconds: float,
    ) -> None:
        self._processes = processes
        self._cpu_seconds = cpu_seconds
        self._looked_at = time.monotonic()
        self.deadline = self._looked_at + clock_seconds
        self._cpu_at_start: float | None = None
        self._asleep = 0.0

    def look(self) -> ExitReason | None:
        """Return the limit that the processes have passed, if any. Call it every LOOK_EVERY."""
        cpu, is_idle = 0.0, True
        for process in self._processes():
            with suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])  # its own, and that of children that ended
                is_idle &= process.status() in _IDLE
        now = time.monotonic()
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        elif is_idle:
            self._asleep += min(now - self._looked_at, 2 * LOOK_EVERY)  # we may have slept too
        self._looked_at = now
        if max(cpu - self._cpu_at_start, self._asleep / SLEEP_FACTOR) > self._cpu_seconds:
            return ExitReason.TIME
        return ExitReason.CLOCK if now > self.deadline else None


def family_of(pid: int) -> list[psutil.Process]:
    """Return a process and then its descendants, or nothing if it is gone."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []

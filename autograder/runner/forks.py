"""Run something in a fork with limits on time and memory, and say how it ended."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NoReturn

import psutil

MB = 1024 * 1024
MAX_FILE_BYTES = 32 * MB
MAX_PROCESSES = 24
_LOOK_EVERY = 0.05


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int  # beyond what the libraries hold at the start


class Ending(Enum):
    FINISHED = "finished"
    TIME = "time"
    MEMORY = "memory"
    PROCESSES = "processes"
    CRASHED = "crashed"

    def explain(self, limits: Limits) -> str:
        return {
            Ending.TIME: f"It ran past the time limit of {limits.seconds:.0f} seconds. "
            "Is there a loop that never ends?",
            Ending.MEMORY: f"It went past the memory limit of {limits.memory_mb} MB.",
            Ending.PROCESSES: f"It started more than {MAX_PROCESSES} processes.",
            Ending.CRASHED: "It crashed the Python process, or was killed.",
            Ending.FINISHED: "It exited the Python process before it returned.",
        }[self]


def run_forked(work: Callable[[], None], limits: Limits) -> Ending:
    """`work` has no terminal: it reads nothing, and what it prints goes nowhere."""
    held = psutil.Process().memory_info()
    if (pid := os.fork()) == 0:
        _be_child(work, limits, getattr(held, "data", 0))
    try:
        return _watch(pid, limits, held.rss)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            if os.waitpid(pid, os.WNOHANG)[0] == 0:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _be_child(work: Callable[[], None], limits: Limits, data_held: int) -> NoReturn:
    try:
        os.setsid()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")  # noqa: SIM115
        with suppress(OSError):  # if the machine runs out of memory, this process goes first
            Path("/proc/self/oom_score_adj").write_text("1000")
        ceilings = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_CPU: int(limits.seconds) + 5,  # in case nobody is left to watch
        }
        if data_held:
            ceilings[resource.RLIMIT_DATA] = data_held + limits.memory_mb * MB
        for name, ceiling in ceilings.items():
            with suppress(ValueError):  # already lower
                resource.setrlimit(name, (ceiling, ceiling))
        work()
    except BaseException:
        os._exit(1)
    os._exit(0)


def _watch(pid: int, limits: Limits, rss_held: int) -> Ending:
    start = looked = time.monotonic()
    while (ended := os.waitpid(pid, os.WNOHANG))[0] == 0:
        now = time.monotonic()
        if now - start > limits.seconds:
            return Ending.TIME
        if now - looked > _LOOK_EVERY:
            looked = now
            if excess := _excess(pid, limits, rss_held):
                return excess
        time.sleep(min(0.001 + (now - start) / 20, _LOOK_EVERY))
    return Ending.CRASHED if os.WIFSIGNALED(ended[1]) else Ending.FINISHED


def _excess(pid: int, limits: Limits, rss_held: int) -> Ending | None:
    """An rlimit holds for one process and its private memory. This adds up the whole group."""
    sizes = []
    for other in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(other) == pid:
                sizes.append(max(0, psutil.Process(other).memory_info().rss - rss_held))
    if len(sizes) > MAX_PROCESSES:
        return Ending.PROCESSES
    return Ending.MEMORY if sum(sizes) > limits.memory_mb * MB else None

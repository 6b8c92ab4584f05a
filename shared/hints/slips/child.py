"""Do untrusted work in a copy of this process, which is ended after a time."""

import json
import os
import select
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NoReturn

CPU_SECONDS = 2
WALL_SECONDS = 5.0  # for a busy machine, and for code that sleeps
MAX_BYTES = 900_000


def can_fork() -> bool:
    """Return True if this system can copy a process, as Windows cannot."""
    return hasattr(os, "fork")


def last_from_child(work: Callable[[], Iterable[Any]]) -> Any:
    """Run `work` in a fork, and return the last value that it yielded in time, or None."""
    reading, writing = os.pipe()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about a kernel's threads, which the child never uses
            pid = os.fork()
    except OSError:
        pid = -1
    if pid == 0:
        _be_the_child(work, writing)
    os.close(writing)
    try:
        lines = _read(reading).split(b"\n")[:-1]
    finally:
        os.close(reading)
        if pid > 0:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
    return json.loads(lines[-1]) if lines else None


def _read(descriptor: int) -> bytes:
    deadline, received = time.monotonic() + WALL_SECONDS, b""
    while len(received) < MAX_BYTES and (left := deadline - time.monotonic()) > 0:
        if not select.select([descriptor], [], [], left)[0]:
            break
        if not (chunk := os.read(descriptor, 65_536)):
            break
        received += chunk
    return received


def _be_the_child(work: Callable[[], Iterable[Any]], writing: int) -> NoReturn:
    try:
        import resource  # Windows has none

        # Unlike `time_limit`, this ends the process even inside compiled code.
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
        with open(os.devnull, "r+") as nowhere, open(writing, "w", closefd=False) as pipe:
            _isolate(nowhere)
            for value in work():
                print(json.dumps(value), file=pipe, flush=True)
    finally:
        os._exit(0)


def _isolate(nowhere: Any) -> None:
    for descriptor in range(3):
        os.dup2(nowhere.fileno(), descriptor)
    sys.stdin = sys.stdout = sys.stderr = nowhere
    sys.breakpointhook = lambda *args, **kwargs: None
    # A notebook's `display` would write to the sockets of the parent's kernel.
    ipython = sys.modules.get("IPython")
    if ipython and (shell := ipython.get_ipython()):
        shell.display_pub.publish = shell.display_pub.clear_output = sys.breakpointhook
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # the parent's worker threads were not copied

"""The process that holds the libraries, and forks once for each job.

It never reads a job. The supervisor passes open files, and only the fork looks into them, so no
upload finds another's code, or a hidden input, in the memory that it inherits.
"""

import gc
import importlib
import json
import os
import pickle
import resource
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from autograder.runner.forks import MAX_PROCESSES, Ending, Limits, run_forked
from autograder.runner.jobs import write_outcomes
from autograder.runner.syscalls import guard_this_process, prepare_filter

MAX_MESSAGE = 65_536


def serve(channel: socket.socket, scratch: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # as process 1, it then ignores its forks' signals
    guard_this_process()
    confine = prepare_filter()
    if confine and run_forked(partial(_try_filter, confine), Limits(10, 100)) is not Ending.CRASHED:
        confine = None
    while True:
        message, files, _, _ = socket.recv_fds(channel, MAX_MESSAGE, 2)
        if not message:
            return
        request = json.loads(message)
        _preload(request["preload"])
        folder = Path(tempfile.mkdtemp(dir=scratch))
        work = partial(_work, channel, folder, request["user"], confine, *files)
        ending = run_forked(work, Limits(**request["limits"]))
        for descriptor in files:
            os.close(descriptor)
        _end_orphans()
        reply = {"ending": ending.value, "clean": _emptied(scratch), "filtered": bool(confine)}
        channel.sendall(json.dumps(reply).encode())


def _try_filter(confine: Callable[[], None]) -> None:
    """Dies by a signal if the kernel takes the filter."""
    confine()
    os.kill(os.getpid(), signal.SIGKILL)


def _work(
    channel: socket.socket,
    folder: Path,
    user: int | None,
    confine: Callable[[], None] | None,
    job_file: int,
    result_file: int,
) -> None:
    channel.close()
    gc.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(folder)
    os.environ.update(HOME=str(folder), TMPDIR=str(folder))
    tempfile.tempdir = str(folder)
    if user is not None:
        os.chown(folder, user, user)
        resource.setrlimit(resource.RLIMIT_NPROC, (4 * MAX_PROCESSES, 4 * MAX_PROCESSES))
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    if confine:
        confine()
    with open(job_file, "rb") as file:
        job = pickle.load(file)  # from the supervisor; nothing is ever unpickled the other way
    write_outcomes(job.run(folder), result_file)


def _preload(modules: list[str]) -> None:
    for name in modules:
        if name not in sys.modules:
            with suppress(ImportError):
                importlib.import_module(name)
    # The collector would touch every object, and so copy every page into each fork.
    gc.freeze()


def _end_orphans() -> None:
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for orphan in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        orphan.kill()


def _emptied(scratch: Path) -> bool:
    with suppress(OSError, RecursionError):
        for entry in scratch.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        return True
    return False


def main() -> None:
    gc.disable()
    serve(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
    os._exit(0)  # tearing torch down takes half a second

"""The process that holds the libraries, and forks once for each job.

It never reads a job or its results. The supervisor passes open files, and only the fork looks into
them, so no upload finds another's code, or a hidden input, in the memory that it inherits.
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

from autograder.runner.forks import Fork, is_readable, run_forked
from autograder.runner.syscalls import die_with_parent, guard_this_process, prepare_filter
from shared.execution.limits import MAX_PROCESSES, MAX_SCRATCH_BYTES, ExitReason, Limits
from shared.execution.packages import hide_other_packages, library_folders
from shared.execution.processes import LOOK_EVERY

MAX_MESSAGE = 65_536
CODE = Path(__file__).parents[2]


class Worker:
    """Serves jobs, which may write in `scratch` and in bubblewrap's folders `in_memory`."""

    def __init__(self, channel: socket.socket, scratch: Path, in_memory: list[Path]) -> None:
        self.channel, self.scratch, self.in_memory = channel, scratch, in_memory
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # as process 1, it then ignores its forks
        guard_this_process()
        confine = prepare_filter()
        self.confine = confine if confine and _kernel_takes(confine) else None

    def serve(self) -> None:
        """Run a job for each request. A second message ends the job, and asks how it went."""
        while True:
            message, files, _, _ = socket.recv_fds(self.channel, MAX_MESSAGE, 2)
            if not message:
                return
            request = json.loads(message)
            preload(request["preload"])
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            work = partial(self._work, folder, request["user"], *files)
            fork = Fork(work, Limits(**request["limits"]))
            for descriptor in files:
                os.close(descriptor)
            reason = self._watch(fork)
            is_clean = all(map(_emptied, {self.scratch, *self.in_memory}))
            if not self.channel.recv(1):
                return
            reply = {"reason": reason.value, "clean": is_clean, "filtered": bool(self.confine)}
            self.channel.sendall(json.dumps(reply).encode())

    def _watch(self, fork: Fork) -> ExitReason:
        reason = None
        while reason is None and not is_readable(self.channel.fileno(), LOOK_EVERY):
            # Bubblewrap before 0.7 cannot set the size of a folder in memory.
            used = max((shutil.disk_usage(folder).used for folder in self.in_memory), default=0)
            reason = ExitReason.FILES if used > MAX_SCRATCH_BYTES else fork.look()
        killed = fork.end()
        _end_orphans()
        return reason or killed

    def _work(self, folder: Path, user: int | None, job_file: int, report_pipe: int) -> None:
        self.channel.close()
        gc.enable()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ.update(HOME=str(folder), TMPDIR=str(folder))
        tempfile.tempdir = str(folder)
        if user is not None:
            os.chown(folder, user, user)
            resource.setrlimit(resource.RLIMIT_NPROC, (4 * MAX_PROCESSES, 4 * MAX_PROCESSES))
            os.setgroups([])
            os.setgid(user)
            os.setuid(user)
        die_with_parent()
        if self.confine:
            self.confine()
        with open(job_file, "rb") as file:
            job = pickle.load(file)  # from the supervisor; nothing is ever unpickled the other way
        for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
            del sys.modules[name]  # a module of the student's may have this name
        job.run(folder, CODE / "data", report_pipe)


def preload(modules: list[str]) -> None:
    """Import `modules` here, so that no fork has to."""
    for name in modules:
        if name not in sys.modules:
            with suppress(Exception):  # the notebook meets the same error, and shows it
                importlib.import_module(name)
    # The collector would touch every object, and so copy every page into each fork.
    gc.freeze()


def _kernel_takes(confine: Callable[[], None]) -> bool:
    def trial() -> None:
        confine()
        os.kill(os.getpid(), signal.SIGKILL)  # an error would have made it exit

    return run_forked(trial, Limits(60, 100)) is ExitReason.CRASHED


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
    options = json.loads(sys.argv[1])
    # A Python that the notebook starts has the libraries too.
    os.environ.update(PATH=f"{CODE / 'bin'}:{os.environ['PATH']}", PYTHONPATH=":".join(sys.path))
    channel = socket.socket(fileno=options["channel"])
    worker = Worker(channel, Path(options["scratch"]), [*map(Path, options["in_memory"])])
    importlib.import_module("autograder.runner.warm")  # while it can still be found
    hide_other_packages(options["packages"], library_folders(), str(CODE))
    importlib.import_module("shared.execution.job")
    importlib.import_module("shared.execution.shell").the_shell()  # once, for all the forks
    preload(["numpy.random"])
    worker.serve()
    os._exit(0)  # tearing the libraries down can take half a second
